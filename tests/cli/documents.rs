//! What the docs and the help say must be so.

use std::path::Path;

use regex_lite::Regex;

use crate::support::*;

/// The text of each fenced block of this kind in a document.
fn blocks(document: &str, kind: &str) -> Vec<String> {
    read_repository(document)
        .split(&format!("```{kind}\n"))
        .skip(1)
        .map(|block| block.split("```").next().unwrap().to_owned())
        .collect()
}

/// A pattern for the output that a document shows, where a line of `...` stands for any lines.
fn output_pattern(shown: &str) -> Regex {
    let mut pattern = String::new();
    for line in without_measurements(shown).trim_end().lines() {
        if line == "..." {
            pattern += "(?:.*\n)*?";
        } else {
            pattern += &regex_lite::escape(line);
            pattern += "\n";
        }
    }
    Regex::new(&format!("^{pattern}$")).unwrap()
}

/// Runs each `$ command` of a document in turn, and checks that it prints what the document shows.
fn follow(document: &str) {
    if !isolates() {
        return;
    }
    let place = Place::new();
    place.copy_in("problems", "problems");
    let binary_folder = Path::new(GRADEKIT).parent().unwrap().display();
    let transcript = blocks(document, "console").concat();
    let Some(steps) = transcript.strip_prefix("$ ") else {
        panic!("{document} has no examples");
    };
    for step in steps.split("\n$ ") {
        let (command, shown) = step.split_once('\n').unwrap_or((step, ""));
        let mut shell = place.program("sh".as_ref(), "-c");
        shell.arg(format!("PATH={binary_folder}:$PATH; {command} 2>&1"));
        let printed = Outcome::of(&mut shell).stdout;
        assert!(
            output_pattern(shown).is_match(&without_measurements(&printed)),
            "{document}: `{command}` printed:\n{printed}"
        );
    }
}

#[test]
fn the_readme_examples_are_real() {
    follow("README.md");
}

#[test]
fn the_walk_for_students_is_real() {
    follow("docs/students.md");
}

#[test]
fn the_walk_for_classes_is_real() {
    follow("docs/classes.md");
}

#[test]
fn the_walk_for_problem_setters_is_real() {
    follow("docs/problem-setters.md");
}

/// Where the recipes stand among the `sh` blocks of docs/automation.md.
const GRADESCOPE_RECIPE: usize = 1;
const CI_RECIPE: usize = 2;

const WRONG_SOLUTION: &str = "problems/2178/submissions/wrong_answer/never-up.c";

/// Runs a recipe with the binary under test, and with `/autograder` inside the place.
fn run_recipe(place: &Place, block: usize) -> Outcome {
    let recipe = blocks("docs/automation.md", "sh")[block]
        .replace("/autograder/source/gradekit", "gradekit")
        .replace("/autograder", "autograder")
        .replace("gradekit ", &format!("{GRADEKIT} "));
    let mut shell = place.program("sh".as_ref(), "-c");
    Outcome::of(shell.arg(recipe).env("GITHUB_STEP_SUMMARY", "summary.md"))
}

#[test]
fn the_gradescope_recipe_gives_a_score() {
    let place = Place::new();
    place
        .copy_in("problems/2178", "autograder/source/problem")
        .write(
            "autograder/submission/maze.c",
            read_repository(WRONG_SOLUTION),
        )
        .write("autograder/results/.keep", "");
    run_recipe(&place, GRADESCOPE_RECIPE).exits(0);
    let results = place.json("autograder/results/results.json");
    let score = results["score"].as_f64().unwrap();
    assert!((1.0..99.0).contains(&score), "{score}");
}

#[test]
fn the_ci_recipe_fails_and_reports_a_wrong_program() {
    let place = Place::new();
    place.write("maze.c", read_repository(WRONG_SOLUTION));
    run_recipe(&place, CI_RECIPE).exits(1);
    assert_contains(&place.read("junit.xml"), "<failure");
    assert_contains(&place.read("summary.md"), "| WA |");
}

/// The commands that `--help` lists from the heading `first` up to the heading `next`.
fn commands_between(first: &str, next: &str) -> Vec<String> {
    let help = Place::new().run("--help").exits(0).stdout;
    let (_, rest) = help.split_once(first).unwrap();
    let (list, _) = rest.split_once(next).unwrap();
    list.lines()
        // A description that wraps goes on further to the right.
        .filter(|line| line.starts_with("  ") && !line.starts_with("   "))
        .filter_map(|line| line.split_whitespace().next())
        .map(String::from)
        .collect()
}

fn commands() -> Vec<String> {
    commands_between("For students:", "Options:")
}

#[test]
fn the_help_groups_the_commands_by_who_uses_them() {
    let for_tas = commands_between("For TAs:", "For problem setters:");
    assert_eq!(for_tas, ["class", "similar", "audit", "report"]);
    assert!(commands_between("Other commands:", "Options:").contains(&"doctor".to_owned()));
    Place::new().run("").exits(2).says("For students:");
}

fn help_of(command: &str) -> Outcome {
    Place::new().run(&format!("{command} --help")).exits(0)
}

#[test]
fn the_help_of_every_command_has_an_example() {
    for command in commands() {
        help_of(&command)
            .says("Example")
            .says(&format!("gradekit {command}"));
    }
}

#[test]
fn every_command_is_in_the_man_page() {
    let man_page = Place::new().run("man").exits(0).stdout;
    for command in commands() {
        assert_contains(&man_page, &format!("GRADEKIT {}", command.to_uppercase()));
    }
}

#[test]
fn every_command_and_flag_is_documented() {
    let reference = read_repository("docs/commands.md");
    let flags = Regex::new(r"--[a-z-]+").unwrap();
    for command in commands() {
        assert!(
            reference.contains(&format!("`{command}")),
            "docs/commands.md lacks {command}"
        );
        for flag in flags.find_iter(&help_of(&command).stdout) {
            let flag = flag.as_str();
            assert!(reference.contains(flag), "docs/commands.md lacks {flag}");
        }
    }
}

#[test]
fn completions_know_the_flags() {
    Place::new()
        .run("completions bash")
        .exits(0)
        .says("--fail-fast");
}

#[test]
fn every_key_of_the_problem_schema_is_documented() {
    let docs = ["configuration", "assignments", "languages"]
        .map(|page| read_repository(&format!("docs/{page}.md")))
        .concat();
    let schema = Place::new().run("schema problem").exits(0).json();
    let inner_tables = schema["$defs"].as_object().unwrap().values();
    for table in inner_tables.chain([&schema]) {
        let Some(properties) = table["properties"].as_object() else {
            continue;
        };
        for key in properties.keys() {
            let mention = Regex::new(&format!(r"[`\[.]{key}[`\].]")).unwrap();
            assert!(mention.is_match(&docs), "{key} is not documented");
        }
    }
}

#[test]
fn the_results_schema_names_required_fields() {
    let schema = Place::new().run("schema results").json();
    assert_mentions(&schema["$defs"]["CaseResult"]["required"], "cpu_ms");
}
