//! The programs that are part of gradekit. Nothing outside this module knows what they solve.

mod maze;

use serde::Serialize;

/// The name that settings and the command line use, after `builtin:`.
pub const NAME: &str = "2178";

/// What a program does for a problem.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub enum Role {
    Solver,
    Validator,
    Generator,
    Visualizer,
}

/// Runs a built-in program. An `Err` is what it would print on standard error.
pub fn run(role: Role, args: &[String], input: &[u8]) -> Result<String, String> {
    match role {
        Role::Solver => maze::solve(input).map(|cells| format!("{cells}\n")),
        Role::Validator => maze::validate(input).map(|()| String::new()),
        Role::Generator => maze::generate(args),
        Role::Visualizer => maze::draw_text(input),
    }
}

/// The built-in visualizer's picture for web pages.
pub fn draw_svg(input: &[u8]) -> Option<String> {
    maze::draw_svg(input).ok()
}
