//! What the docs and the help say must be so.

use crate::support::*;
use crate::terminal::without_measurements;

fn blocks(document: &str, kind: &str) -> Vec<String> {
    let text = std::fs::read_to_string(repository(document)).unwrap();
    text.split(&format!("```{kind}\n"))
        .skip(1)
        .map(|block| block.split("```").next().unwrap().to_owned())
        .collect()
}

/// Runs each `$ command` of a document in turn. In what it should print, a line of `...` stands for any lines.
fn follow(document: &str) {
    let place = Place::new();
    place.copy_in("problems", "problems");
    let folder = std::path::Path::new(GRADEKIT).parent().unwrap().display();
    let sessions = blocks(document, "console").concat();
    assert!(sessions.starts_with("$ "), "{document} has no examples");
    for step in format!("\n{sessions}").split("\n$ ").skip(1) {
        let (command, shown) = step.split_once('\n').unwrap_or((step, ""));
        let printed = Outcome::of(
            place
                .program("sh".as_ref(), "-c")
                .arg(format!("PATH={folder}:$PATH; {command} 2>&1")),
        )
        .stdout;
        let lines = without_measurements(shown);
        let lines = lines.trim_end().lines().map(|line| {
            if line == "..." {
                "(?:.*\n)*?".into()
            } else {
                regex_lite::escape(line) + "\n"
            }
        });
        let pattern = regex_lite::Regex::new(&format!("^{}$", lines.collect::<String>())).unwrap();
        assert!(
            pattern.is_match(&without_measurements(&printed)),
            "{document}: `{command}` printed:\n{printed}"
        );
    }
}

#[test]
fn the_readme_examples_are_real() {
    if isolates() {
        follow("README.md");
    }
}

#[test]
fn the_walks_are_real() {
    if isolates() {
        [
            "docs/students.md",
            "docs/classes.md",
            "docs/problem-setters.md",
        ]
        .into_iter()
        .for_each(follow);
    }
}

#[test]
fn the_recipes_work() {
    let place = Place::new();
    place
        .copy_in("problems/2178", "autograder/source/problem")
        .copy_in("problems/2178/submissions/wrong_answer", "wrong");
    place
        .write(
            "autograder/submission/maze.c",
            place.read("wrong/never-up.c"),
        )
        .write("autograder/results/.keep", "")
        .write("maze.c", place.read("wrong/never-up.c"));
    let [_setup, gradescope, ci] = &blocks("docs/automation.md", "sh")[..3] else {
        unreachable!()
    };
    let run = |recipe: &str| {
        let recipe = recipe
            .replace("/autograder/source/gradekit", "gradekit")
            .replace("/autograder", "autograder")
            .replace("gradekit ", &format!("{GRADEKIT} "));
        Outcome::of(
            place
                .program("sh".as_ref(), "-c")
                .arg(recipe)
                .env("GITHUB_STEP_SUMMARY", "summary.md"),
        )
    };
    run(gradescope).exits(0);
    assert!(
        (1.0..99.0).contains(
            &place.json("autograder/results/results.json")["score"]
                .as_f64()
                .unwrap()
        )
    );
    run(ci).exits(1);
    assert!(
        place.read("junit.xml").contains("<failure") && place.read("summary.md").contains("| WA |")
    );
}

#[test]
fn every_command_has_an_example_and_is_in_the_manual() {
    let place = Place::new();
    let (help, manual) = (place.run("--help").stdout, place.run("man").exits(0).stdout);
    let reference = std::fs::read_to_string(repository("docs/commands.md")).unwrap();
    let listed = help
        .split("Commands:\n")
        .nth(1)
        .unwrap()
        .lines()
        .take_while(|line| !line.is_empty())
        .filter(|line| !line.starts_with("   "));
    for command in listed
        .filter_map(|line| line.split_whitespace().next())
        .filter(|command| *command != "help")
    {
        let help = place
            .run(&format!("{command} --help"))
            .exits(0)
            .says("Example")
            .says(&format!("gradekit {command}"))
            .stdout;
        assert!(
            manual.contains(&format!("GRADEKIT {}", command.to_uppercase()))
                && reference.contains(&format!("`{command}")),
            "{command}"
        );
        for flag in regex_lite::Regex::new(r"--[a-z-]+")
            .unwrap()
            .find_iter(&help)
            .map(|flag| flag.as_str())
        {
            assert!(reference.contains(flag), "docs/commands.md lacks {flag}");
        }
    }
    place.run("completions bash").exits(0).says("--fail-fast");
}

#[test]
fn the_schemas_come_from_the_code_and_every_key_is_documented() {
    let place = Place::new();
    let documented = ["configuration", "languages"]
        .map(|page| std::fs::read_to_string(repository(&format!("docs/{page}.md"))).unwrap())
        .concat();
    let schema = place.run("schema problem").exits(0).json();
    for table in schema["$defs"]
        .as_object()
        .unwrap()
        .values()
        .chain([&schema])
    {
        for key in table["properties"]
            .as_object()
            .into_iter()
            .flat_map(|keys| keys.keys())
        {
            assert!(
                regex_lite::Regex::new(&format!(r"[`\[.]{key}[`\].]"))
                    .unwrap()
                    .is_match(&documented),
                "{key} is not documented"
            );
        }
    }
    assert_mentions(
        &place.run("schema results").json()["$defs"]["CaseResult"]["required"],
        "cpu_ms",
    );
}
