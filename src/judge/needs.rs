//! Whether a case's own command failed for lack of something that this machine should have.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::attempt::Attempt;
use crate::error::{Context, Error, Result};
use crate::problem::CaseOptions;
use crate::text;

/// Tools say what they lack near the end of their output.
const READ_BYTES: u64 = 64 * 1024;
const QUOTED_COLUMNS: usize = 160;

/// How `sh` and `bash` say that there is no such command.
static NO_COMMAND: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^\S*sh: (?:line )?\d+: ([\w.+-]+): (?:command )?not found")
        .expect("the pattern is valid")
});
/// How Maven, Gradle, npm and NuGet say that there is no network, or that their own files are out
/// of reach.
const CANNOT_WORK: [&str; 7] = [
    "NoSuchFileException: /usr/share/",
    "Could not create local repository",
    "Could not transfer artifact",
    "Could not GET '",
    "UnknownHostException",
    "getaddrinfo EAI_AGAIN",
    "Unable to load the service index",
];
/// How runtimes, compilers and `make` say that a package is not installed.
const NO_PACKAGE: [&str; 8] = [
    "No module named",
    "Cannot find module",
    "Cannot find package",
    "cannot load such file",
    "cannot find -l",
    ".h: No such file or directory",
    ".hpp: No such file or directory",
    "Error 127",
];

/// An error, which gives no mark, where the failed `attempt` tells of such a lack.
pub(super) fn check(options: &CaseOptions, attempt: &Attempt) -> Result<()> {
    let Some(command) = &options.command else {
        return Ok(());
    };
    let end = attempt
        .output
        .skip(attempt.output.len().saturating_sub(READ_BYTES));
    let stdout = end.head(READ_BYTES).trying_to("read a program's output")?;
    let said = text::escape_controls([&attempt.execution.stderr[..], b"\n", &stdout].concat());
    let has_skipped_steps = !options.skipped_steps.is_empty();
    for line in said.lines() {
        let says_any = |signs: &[&str]| signs.iter().any(|sign| line.contains(sign));
        let lacks_command = NO_COMMAND
            .captures(line)
            .is_some_and(|found| has_skipped_steps || calls(command, &found[1]));
        if lacks_command || says_any(&CANNOT_WORK) || (has_skipped_steps && says_any(&NO_PACKAGE)) {
            return Err(lack(line, &options.skipped_steps));
        }
    }
    Ok(())
}

/// A command that only the student's own script calls is the student's slip.
fn calls(command: &[String], name: &str) -> bool {
    let is_separator = |it: char| it.is_whitespace() || ";&|()'\"".contains(it);
    let mut words = command.iter().flat_map(|word| word.split(is_separator));
    words.any(|word| word == name)
}

fn lack(line: &str, skipped_steps: &[String]) -> Error {
    let quoted = text::clip(line.trim(), QUOTED_COLUMNS);
    let advice = match skipped_steps {
        [] => "install it".to_owned(),
        steps => format!("install what `{}` would", steps.join("; ")),
    };
    Error::internal(format!(
        "the test lacks something on this machine ({quoted}); {advice}"
    ))
}
