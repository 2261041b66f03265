//! Classroom runs all tests in order, in one folder, on a machine with a network. Here each test
//! runs alone and offline.

use std::sync::LazyLock;

use regex_lite::{Captures, Regex};

use crate::text;
use crate::text::pattern;

/// What comes before a command in a line for the shell, and the rest of that command.
const START: &str = r"((?:^|[;&|(\n]|\bthen\b|\bdo\b)\s*)";
const REST: &str = r#"(?:>&|"[^"]*"|'[^']*'|[^;&|)\n])*"#;
const SUDO: &str = r"sudo(?: +-\w+)* +";
const MOST_NAMED: usize = 6;

static DOWNLOAD: LazyLock<Regex> = LazyLock::new(|| {
    let commands = [
        r"apt|apt-get|add-apt-repository|snap|git +clone|(?:curl|wget) [^;&|\n]*https://",
        r"(?:python[\d.]* +-m +)?pip[\d.]* +install|(?:conda|gem|bundle|cargo|composer) +install",
        r"(?:npm|pnpm|yarn) +(?:install|i|ci|add)|go +(?:get|mod +download)|dotnet +restore",
    ];
    let commands = commands.join("|");
    pattern(&format!(
        r"{START}((?:{SUDO})?(?:\w+=\S* +)*(?:{commands})\b{REST})"
    ))
});
static AS_ROOT: LazyLock<Regex> = LazyLock::new(|| pattern(&format!("{START}{SUDO}")));
static BUILD: LazyLock<Regex> = LazyLock::new(|| {
    let tools = r"(?:gcc|g\+\+|cc|c\+\+|clang|clang\+\+|javac|kotlinc|rustc|make|cmake|go +build|cargo +build)";
    pattern(&format!(r"{START}{tools}(?:-\d+)?(?:$|[ \t]{REST}|[;&\n])"))
});
/// These fetch their libraries as they run.
static FETCHES: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\b(?:mvnw?|gradlew?|dotnet|npx|sbt)\b"));

/// Makes the script of one test after the other.
#[derive(Default)]
pub struct Scripts {
    /// The steps so far whose files a later test may count on.
    earlier: Vec<String>,
    skipped: Vec<String>,
    fetching_tools: Vec<String>,
}

impl Scripts {
    /// The next test's script. A test that compiles nothing itself first repeats what the earlier
    /// ones set up and compiled.
    pub fn next(&mut self, setup: &str, run: &str) -> String {
        let setup = self.offline(setup);
        let run = self.offline(run);
        let has_setup = !setup.is_empty() && setup != "true";
        let builds_for_itself = BUILD.is_match(&setup) || BUILD.is_match(&run);

        let mut script = String::new();
        for step in &self.earlier {
            if *step != setup && !(builds_for_itself && BUILD.is_match(step)) {
                script += &format!("{} </dev/null >/dev/null; ", in_subshell(step));
            }
        }
        if has_setup {
            script += &format!("{} </dev/null >&2 || exit; ", in_subshell(&setup));
            add_new(&mut self.earlier, &setup);
        }
        if let Some(last_build) = BUILD.find_iter(&run).last() {
            let building = run[..last_build.end()].trim_end_matches([' ', '&', ';']);
            add_new(&mut self.earlier, building);
        }
        script + &run
    }

    /// The steps that were left out so far.
    pub fn skipped(&self) -> &[String] {
        &self.skipped
    }

    /// What is left to the TA, if anything is.
    pub fn warning(&self) -> Option<String> {
        let mut parts = Vec::new();
        if !self.skipped.is_empty() {
            let steps = text::some_of(self.skipped.iter().map(|it| format!("`{it}`")), MOST_NAMED);
            parts.push(format!("skipped {steps}"));
        }
        for tool in &self.fetching_tools {
            parts.push(format!("`{tool}` cannot download libraries"));
        }
        if parts.is_empty() {
            return None;
        }
        Some(format!(
            "tests run with no network: {}. Install what they need yourself; a test that lacks it is JE",
            parts.join("; ")
        ))
    }

    /// `command` without its downloads, and without `sudo`.
    fn offline(&mut self, command: &str) -> String {
        let command = command.replace("\r\n", "\n");
        let command = DOWNLOAD.replace_all(command.trim(), |found: &Captures<'_>| {
            add_new(&mut self.skipped, found[2].trim());
            format!("{}true ", &found[1])
        });
        for tool in FETCHES.find_iter(&command) {
            add_new(&mut self.fetching_tools, tool.as_str());
        }
        AS_ROOT.replace_all(&command, "$1").trim().to_owned()
    }
}

/// A shell of its own keeps a step's `cd`, comment or syntax error from the next step.
fn in_subshell(step: &str) -> String {
    format!("sh -c {}", text::shell_word(step))
}

fn add_new(list: &mut Vec<String>, item: &str) {
    if !list.iter().any(|it| it == item) {
        list.push(item.to_owned());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_downloads_are_left_out() {
        for (command, offline) in [
            ("sudo -H pip3 install pytest", "true"),
            ("apt-get update 2>&1 && sudo make", "true && make"),
            ("cd a; npm ci; npm test", "cd a; true ; npm test"),
            ("python3 -m pip install 'a>1;b' || exit", "true || exit"),
            (
                "npm init && ./apt && echo pip install",
                "npm init && ./apt && echo pip install",
            ),
        ] {
            assert_eq!(Scripts::default().offline(command), offline);
        }
    }

    #[test]
    fn a_test_that_compiles_nothing_repeats_the_earlier_builds() {
        let mut scripts = Scripts::default();
        scripts.next("", "gcc a.c && ./a.out 1");
        assert_eq!(
            scripts.next("", "./a.out 2"),
            "sh -c 'gcc a.c' </dev/null >/dev/null; ./a.out 2"
        );
        assert_eq!(scripts.next("", "gcc b.c"), "gcc b.c");
    }
}
