//! What shells, runtimes and build tools say when this machine lacks something that they need.

use std::sync::LazyLock;

use regex_lite::Regex;

/// How `sh` and `bash` say that there is no such command. On a Mac they give no line number.
static NO_COMMAND: LazyLock<Regex> = LazyLock::new(|| {
    let shell = r"\S*sh: (?:line )?\d+|(?:/bin/)?(?:ba)?sh";
    Regex::new(&format!(
        r"^(?:{shell}): (?:exec: )?(\S+): (?:command )?not found"
    ))
    .expect("the pattern is valid")
});
/// How runtimes say that they have nothing to start. Its name follows.
const BEFORE_NAME: [&str; 4] = [
    "No module named ",
    "Could not find or load main class ",
    "Unable to access jarfile ",
    "Cannot find module ",
];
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

/// The line of `stderr` that says that something which `command` names is not installed. What only
/// the tests or the tested code ask for does not count.
pub fn missing_tool<'a>(stderr: &'a str, command: &[String]) -> Option<&'a str> {
    stderr.lines().find(|line| {
        let missing = missing_command(line).or_else(|| missing_entry(line));
        missing.is_some_and(|name| names(command, name))
    })
}

/// The line of `output` that blames the machine for the failure of a case's `command`. Unlike a
/// test tool, what such a command has a runtime start is the hand-in's own. Where steps that install
/// things were skipped, any missing command or package counts.
pub fn machine_lack<'a>(
    output: &'a str,
    command: &[String],
    has_skipped_steps: bool,
) -> Option<&'a str> {
    output.lines().find(|line| {
        let says_any = |signs: &[&str]| signs.iter().any(|sign| line.contains(sign));
        let lacks_command =
            missing_command(line).is_some_and(|name| has_skipped_steps || names(command, name));
        lacks_command || says_any(&CANNOT_WORK) || (has_skipped_steps && says_any(&NO_PACKAGE))
    })
}

/// A tool that only the student's own script calls is the student's slip.
fn names(command: &[String], name: &str) -> bool {
    let is_separator = |it: char| it.is_whitespace() || "\"';&|()".contains(it);
    let mut words = command.iter().flat_map(|word| word.split(is_separator));
    words.any(|word| word == name)
}

/// The command that a shell did not find. One in the working folder is the hand-in's to provide.
fn missing_command(line: &str) -> Option<&str> {
    let name = NO_COMMAND.captures(line)?.get(1)?.as_str();
    let is_local = name.contains('/') && !name.starts_with('/');
    if is_local { None } else { Some(name) }
}

/// The module, class or archive that a runtime did not find, unless it is in the working folder.
fn missing_entry(line: &str) -> Option<&str> {
    let (_, rest) = BEFORE_NAME.iter().find_map(|sign| line.split_once(sign))?;
    let name = rest.split_whitespace().next()?.trim_matches(['\'', '"']);
    if name.starts_with("./") {
        None
    } else {
        Some(name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_the_command_names_is_a_tool() {
        for (command, stderr, is_missing) in [
            (
                "python3 -m pytest",
                "/bin/python3: No module named pytest",
                true,
            ),
            ("python3 -m pytest", "E: No module named 'stack'", false),
            (
                "java -jar /j.jar",
                "Error: Unable to access jarfile /j.jar",
                true,
            ),
            ("make;ctest", "sh: 1: ctest: not found", true),
            ("make; ./tests", "sh: 1: ./tests: not found", false),
            ("ctest", "key: not found", false),
        ] {
            let found = missing_tool(stderr, &[command.to_owned()]);
            assert_eq!(found.is_some(), is_missing, "{stderr}");
        }
    }

    #[test]
    fn a_case_blames_the_machine_only_for_what_no_hand_in_provides() {
        for (command, output, has_skipped_steps, is_lack) in [
            ("make; ctest", "sh: 1: ctest: not found", false, true),
            ("make; ctest", "sh: ctest: command not found", false, true),
            ("./run", "./run.sh: 2: gawk: not found", false, false),
            ("./run", "./run.sh: 2: gawk: not found", true, true),
            ("bin/a", "sh: 1: bin/a: not found", true, false),
            ("./hash key", "hash: key: not found", false, false),
            ("python3 -m stack", "No module named stack", false, false),
        ] {
            let found = machine_lack(output, &[command.to_owned()], has_skipped_steps);
            assert_eq!(found.is_some(), is_lack, "{output}");
        }
    }
}
