use std::process::Stdio;

use unicode_width::UnicodeWidthStr;

use crate::support::*;

/// Times and sizes differ from run to run.
pub fn without_measurements(report: &str) -> String {
    let measurement = regex_lite::Regex::new(r"[\d.]+ m?s(, [\d.]+ [KM]B| on \S+)").unwrap();
    measurement.replace_all(report, "…").into_owned()
}

#[test]
fn a_failure_is_shown_with_all_that_explains_it() {
    let place = Place::new();
    place.case("1", "3\n", "one\ntwo and two\nthree\n").write(
        "w.sh",
        script("printf 'one\\ntwo or two\\nthree\\n'; echo oops >&2"),
    );
    let expected = "\
p: w.sh

WA wrong answer  1  …
  input
    3
  first difference at line 2, column 5
  diff  - expected  + printed
     1   one
     2 - two and two
     2 + two or two
             ^^
     3   three
  standard error
    oops
  again: gradekit run p w.sh --case 1

WA  0/1 passed, score 0/100, slowest …
";
    assert_eq!(
        without_measurements(&place.run("run p w.sh").exits(1).stdout),
        expected
    );
    place
        .run("run p w.sh --diff side-by-side")
        .says("2 two and two | 2 two or two");
    place.run("run p w.sh --diff none").never_says("two or two");
    assert_eq!(place.run("run p w.sh -q").stdout.lines().count(), 1);
}

#[test]
fn thirty_failures_leave_the_smallest_in_view() {
    let place = Place::new();
    (1..=30).for_each(|case| _ = place.case(&case.to_string(), "x\n".repeat(40 - case), "y\n"));
    let outcome = place
        .run("run p -- echo z")
        .exits(1)
        .says("--case 30 -- echo z")
        .says("and 15 more (15 WA)");
    assert!(
        outcome.stdout.matches("again:").count() == 3 && outcome.stdout.lines().count() < 70,
        "{}",
        outcome.stdout
    );
    assert_eq!(
        place
            .run("run p -v -- echo z")
            .stdout
            .matches("again:")
            .count(),
        30
    );
}

#[test]
fn wide_text_fits_eighty_columns_and_keeps_the_difference_in_view() {
    let place = Place::new();
    let line = |middle: &str| format!("{0}{middle}{0}\n", "미로 탐색 ".repeat(30));
    place
        .case("가나다", line(""), line("참"))
        .write("printed", line("거짓"));
    for style in ["unified", "side-by-side"] {
        let outcome = place
            .run(&format!("run p --diff {style} -- cat printed"))
            .says("참")
            .says("거짓")
            .says("column 181");
        assert!(
            outcome.stdout.lines().all(|line| line.width() <= 80),
            "{}",
            outcome.stdout
        );
    }
}

#[test]
fn the_suggested_command_runs_just_that_case_the_same_way() {
    let place = Place::new();
    place
        .case("a [1] $(x)'", "1 \n", "1\n")
        .case("b", "1\n", "1\n")
        .write("my prog.sh", script("cat"));
    let report = place
        .run("run p 'my prog.sh' --compare exact")
        .stdout
        .replace("\\\n", "");
    let again = report
        .lines()
        .find_map(|line| line.strip_prefix("  again: gradekit "))
        .unwrap();
    place.run(again).exits(1).says("0/1 passed");
}

#[test]
fn colour_is_only_where_it_is_wanted() {
    let place = Place::new();
    place.echo_problem();
    let has_colour = |flags: &str, variables: &[(&str, &str)]| {
        Outcome::of(
            place
                .command(&format!("run p wrong.sh {flags}"))
                .envs(variables.iter().copied()),
        )
        .stdout
        .contains('\x1b')
    };
    assert!(has_colour("--color always", &[]) && has_colour("", &[("CLICOLOR_FORCE", "1")]));
    assert!(!has_colour("", &[]) && !has_colour("", &[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]));
    assert_eq!(
        place.run("run p wrong.sh --isolation none").stderr,
        "",
        "progress is for terminals"
    );
}

#[test]
fn a_closed_pipe_changes_nothing() {
    let place = Place::new();
    let mut child = place
        .echo_problem()
        .command("run p --json r.json -- echo 0")
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!(
        (output.status.code(), &output.stderr[..]),
        (Some(1), &b""[..])
    );
    assert_eq!(place.json("r.json")["results"][0]["passed"], 0);
}

#[test]
fn untidy_inputs_are_mentioned_once() {
    let place = Place::new();
    place
        .case("1", "a \n", "a\n")
        .case("2", "b\n\n", "b\n")
        .case("3", "c\r\n", "c\n");
    let outcome = place
        .run("run p -- cat")
        .exits(0)
        .says("2 inputs of p with trailing blanks");
    assert_eq!(outcome.stderr.matches("warning").count(), 1);
}
