//! Whether a failed build is the student's doing, or that of a tool which this machine lacks.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::tools::{is_known, names_in};
use super::{LARGEST_SCRIPT, is_script};
use crate::build::Run;
use crate::error::Error;
use crate::language::Languages;
use crate::language::builds::{ASKS_FOR_MORE, TOOL_IS_MISSING};
use crate::sandbox::Breach;
use crate::submission::{NoProgram, Project};
use crate::{files, text};

/// How `make`, shells and `env` say that there is no such command. The one group that matches is its
/// name.
static NOT_FOUND: LazyLock<Regex> = LazyLock::new(|| {
    let by_make = r"^g?make(?:\[\d+\])?: ([\w.+-]+): No such file or directory";
    let by_shell = r": ([\w.+-]+): (?:[Cc]ommand )?not found";
    let by_env = r"env: \W+([\w.+-]+)\W+ No such file or directory";
    Regex::new(&format!("(?m){by_make}|{by_shell}|{by_env}")).expect("the pattern is valid")
});
const MOST_FILES_NAMED: usize = 4;

/// An error where the build that has failed in `run` lacked something of this machine's. A command
/// counts if it is a known tool or the staff name it; a student's misspelt one is the student's.
pub fn check_machine(
    run: &Run<'_>,
    project: &Project,
    languages: &Languages,
) -> Result<(), NoProgram> {
    // The author's machine has no such limits, and a course's libraries count towards them.
    if !matches!(
        run.execution.breach,
        None | Some(Breach::Time | Breach::Wall | Breach::Output)
    ) {
        return Err(NoProgram::Unclear(
            "the build needs more memory, room or processes than a build gets here".into(),
        ));
    }
    let stdout = run.stdout.head(LARGEST_SCRIPT).unwrap_or_default();
    let output = text::escape_controls([&run.execution.stderr[..], b"\n", &stdout].concat());
    let instructions = staffs_instructions(project);
    let named_by_staff = names_in(&instructions);
    for name in commands_not_found(&output) {
        // `make` says the same of a file that it cannot include.
        if !is_script(name) && (is_known(name, languages) || named_by_staff.contains(name)) {
            return Err(missing_tool(name).into());
        }
    }
    let line_with = |signs: &[&str]| {
        let line = output
            .lines()
            .find(|line| signs.iter().any(|it| line.contains(it)));
        line.map(|line| text::one_line(line.trim()))
    };
    if let Some(line) = line_with(&TOOL_IS_MISSING) {
        return Err(Error::internal(format!("the build lacks a tool; install it ({line})")).into());
    }
    if let Some(line) = line_with(&ASKS_FOR_MORE) {
        return Err(NoProgram::Unclear(format!(
            "the build asks for a newer tool or for a download ({line})"
        )));
    }
    Ok(())
}

pub fn missing_tool(name: &str) -> Error {
    Error::internal(format!(
        "this problem needs `{}`, which was not found; install it",
        text::one_line(name)
    ))
}

/// A build that has failed is no mark where it may have needed a file that we left out.
pub fn failed_build(project: &Project, errors: String) -> NoProgram {
    if project.left_out.is_empty() {
        return NoProgram::DoesNotCompile(errors);
    }
    NoProgram::Unclear(format!(
        "the build fails, perhaps for a link or a file that could not be taken: {}",
        text::some_of(&project.left_out, MOST_FILES_NAMED)
    ))
}

fn commands_not_found(output: &str) -> impl Iterator<Item = &str> {
    NOT_FOUND
        .captures_iter(output)
        .filter_map(|found| Some(found.iter().skip(1).flatten().next()?.as_str()))
}

fn staffs_instructions(project: &Project) -> String {
    let mut parts = project.commands.build.clone().unwrap_or_default();
    for file in &project.staff {
        if is_script(&file.name)
            && let Ok(bytes) = files::read(&file.path, LARGEST_SCRIPT)
        {
            parts.push(String::from_utf8_lossy(&bytes).into_owned());
        }
    }
    parts.join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_command_is_read_from_each_tools_words() {
        for (line, name) in [
            ("make: clang: No such file or directory", Some("clang")),
            ("make[1]: g++-13: Command not found", Some("g++-13")),
            ("/bin/sh: 1: flex: not found", Some("flex")),
            ("bash: line 1: mvn: command not found", Some("mvn")),
            (
                "/usr/bin/env: ‘ruby’: No such file or directory",
                Some("ruby"),
            ),
            ("make: ./gen: No such file or directory", None),
            ("cc1: fatal error: a.c: No such file or directory", None),
        ] {
            assert_eq!(commands_not_found(line).next(), name, "{line}");
        }
    }
}
