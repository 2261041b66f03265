//! What a program is to see of the machine.

use std::path::PathBuf;

use super::disturbance::Trap;

/// The program's own files, as seen from its working folder.
pub const PROGRAM_DIR: &str = "../program";
/// The most that is ever kept of a program's standard error: half of its start, half of its end.
pub const LONG_STDERR: usize = 8 * 1024 * 1024;

/// What a program needs beyond the system's own programs and libraries.
#[derive(Debug, Clone, Default)]
pub struct View {
    /// Shown read-only as [`PROGRAM_DIR`].
    pub program: Option<PathBuf>,
    /// Shown read-only where they are.
    pub toolchain: Vec<PathBuf>,
    /// Searched before the system's programs.
    pub search_path: Vec<PathBuf>,
    /// Variables that add to, or replace, the few that every program gets.
    pub env: Vec<(String, String)>,
    /// A command of the user's own: their folder, their environment and no isolation.
    pub users_own: bool,
    /// Calls that end the program. Where the system cannot trap them, the cell fails to open.
    pub trap: Option<Trap>,
    /// Up to [`LONG_STDERR`] of standard error is kept, as a person wants to read it all.
    pub keeps_long_stderr: bool,
}

impl View {
    /// Gives the variable `name` this value, in place of any that it had.
    pub fn set(&mut self, name: &str, value: &str) {
        self.env.retain(|(earlier, _)| earlier != name);
        self.env.push((name.to_owned(), value.to_owned()));
    }
}
