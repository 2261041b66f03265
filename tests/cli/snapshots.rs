//! The whole text of each report and export. A change to any of them shows here first.
//!
//! After a change that is meant, `INSTA_UPDATE=always cargo test --test cli snapshots::` writes
//! them again.

use regex_lite::Regex;

use crate::support::*;

const EXPORTS: [&str; 6] = ["json", "junit", "html", "csv", "markdown", "gradescope"];
/// Gradescope's file describes one submission, so a report of many has none.
const EXPORTS_OF_MANY: [&str; 5] = ["json", "junit", "html", "csv", "markdown"];

/// What differs from run to run or has tests of its own, and what stands in its place.
const MASKS: [(&str, &str); 8] = [
    (r"slowest [\d.]+ m?s on \S+", "slowest [TIME] on [CASE]"),
    (r"[\d.]+ m?s(, [\d.]+ MB)?\b", "[USAGE]"),
    (r"uses \d+% of", "uses [SHARE] of"),
    (r#""(cpu_ms|wall_ms|memory_kib)": [\d.]+"#, r#""$1": 0"#),
    (r#""version": "\w+""#, r#""version": "[DIGEST]""#),
    (r#" time="[\d.]+""#, ""),
    (r"(?s)<style>.*?</style>", "<style></style>"),
    (r"(?s)<script>.*?</script>", "<script></script>"),
];

fn masked(text: &str) -> String {
    let mut text = text.to_owned();
    for (pattern, mask) in MASKS {
        let pattern = Regex::new(pattern).unwrap();
        text = pattern.replace_all(&text, mask).into_owned();
    }
    text
}

/// A copy of `tests/fixtures/course`.
fn fixture_course() -> Place {
    let place = Place::new();
    place.copy_in("tests/fixtures/course", ".");
    place
}

/// Runs a command with `exports`, and holds each of them and the terminal's text against its
/// snapshot.
fn assert_outputs(place: &Place, name: &str, arguments: &str, exports: &[&str], code: i32) {
    let mut command = place.command(arguments);
    command.args(["--isolation", "none"]).env("COLUMNS", "100");
    for export in exports {
        command.arg(format!("--{export}")).arg(export);
    }
    let outcome = Outcome::of(&mut command).exits(code);
    let printed = outcome.stdout + &outcome.stderr;
    insta::assert_snapshot!(format!("{name}-terminal"), masked(&printed));
    for export in exports {
        insta::assert_snapshot!(format!("{name}-{export}"), masked(&place.read(export)));
    }
}

#[test]
fn run_of_a_wrong_program() {
    let arguments = "run sum sum/submissions/wrong_answer/one-more.sh";
    assert_outputs(&fixture_course(), "run", arguments, &EXPORTS, 1);
}

#[test]
fn run_of_a_crash_with_every_case_shown() {
    let arguments = "run sum sum/submissions/run_time_error/crash.sh --verbose --fail-fast";
    assert_outputs(&fixture_course(), "run-crash", arguments, &["json"], 1);
}

#[test]
fn run_of_a_program_that_does_not_compile() {
    let arguments = "run sum download/student-04_104_assignsubmission_file_/typo.chk";
    assert_outputs(
        &fixture_course(),
        "run-compile-error",
        arguments,
        &EXPORTS,
        1,
    );
}

#[test]
fn run_with_a_checker_that_fails() {
    let place = fixture_course();
    let settings = place.read("sum/problem.toml") + "[compare]\nchecker = 'checker.sh'\n";
    place.write("sum/problem.toml", settings);
    place.write("sum/checker.sh", script("echo FAIL no answer >&2; exit 3"));
    assert_outputs(&place, "run-judge-error", "run sum", &EXPORTS, 3);
}

#[test]
fn class_from_a_moodle_download() {
    let place = fixture_course();
    // With more jobs a case may start before its group is lost, which adds to the cases that ran.
    let arguments =
        "class sum download --roster worksheet.csv --explain --budget 5m --out graded -j 1";
    assert_outputs(&place, "class", arguments, &EXPORTS_OF_MANY, 0);

    for (in_folder, export) in [
        ("results.json", "json"),
        ("index.html", "html"),
        ("gradebook.csv", "csv"),
    ] {
        let written = place.read(&format!("graded/{in_folder}"));
        // An export may be put anywhere, so it does not link to the inputs.
        let link = Regex::new(r#""link":"[^"]+""#).unwrap();
        let written = link.replace_all(&written, r#""link":null"#);
        assert_eq!(written, place.read(export), "{in_folder}");
    }
    insta::assert_snapshot!("class-import", place.read("graded/moodle-import.csv"));
    let mut feedback = String::new();
    for (name, page) in place.snapshot("graded/feedback") {
        feedback += &format!("== {name}\n{}\n", String::from_utf8(page).unwrap());
    }
    insta::assert_snapshot!("class-feedback", masked(&feedback));
}

#[test]
fn stress_that_finds_an_input() {
    let arguments = "stress sum sum/submissions/wrong_answer/stops-at-20.sh --budget 5m";
    assert_outputs(&fixture_course(), "stress", arguments, &EXPORTS, 1);
}

#[test]
fn verify_that_finds_a_fault() {
    assert_outputs(
        &fixture_course(),
        "verify",
        "verify sum",
        &EXPORTS_OF_MANY,
        1,
    );
}

#[test]
fn list_of_a_problem() {
    assert_outputs(
        &fixture_course(),
        "list",
        "list sum --config gradekit.toml",
        &[],
        0,
    );
}

#[test]
fn schema_of_the_results() {
    insta::assert_snapshot!("schema", Place::new().run("schema results").exits(0).stdout);
}
