//! What shells and runtimes say when the tool that they are to start is not installed.

/// The tool's name follows these.
const BEFORE_NAME: [&str; 4] = [
    "No module named ",
    "Could not find or load main class ",
    "Unable to access jarfile ",
    "Cannot find module ",
];
/// And a shell puts it before these.
const AFTER_NAME: [&str; 2] = [": not found", ": command not found"];

/// The line of `stderr` that says that something which `command` names is not installed. What only
/// the tests or the tested code ask for does not count.
pub fn missing_tool<'a>(stderr: &'a str, command: &[String]) -> Option<&'a str> {
    let is_separator = |it: char| it.is_whitespace() || "\"';&|()".contains(it);
    let words: Vec<&str> = command
        .iter()
        .flat_map(|it| it.split(is_separator))
        .collect();
    stderr.lines().find(|line| {
        // A file of the working folder is the hand-in's to provide.
        missing_name(line).is_some_and(|name| !name.starts_with("./") && words.contains(&name))
    })
}

fn missing_name(line: &str) -> Option<&str> {
    for sign in BEFORE_NAME {
        if let Some((_, rest)) = line.split_once(sign) {
            return Some(rest.split_whitespace().next()?.trim_matches(['\'', '"']));
        }
    }
    let start = AFTER_NAME.iter().find_map(|sign| line.strip_suffix(sign))?;
    start.rsplit(' ').next()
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
}
