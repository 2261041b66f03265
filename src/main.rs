//! The `gradekit` command.

fn main() -> std::process::ExitCode {
    gradekit::command_line()
}
