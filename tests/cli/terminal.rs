//! The report in the terminal.

use std::process::Stdio;

use unicode_width::UnicodeWidthStr;

use crate::support::*;

/// `p` and `w.sh`, which gets one word of three lines wrong.
fn one_wrong_word() -> Place {
    let program = script("printf 'one\\ntwo or two\\nthree\\n'; echo oops >&2");
    let place = Place::new();
    place.case("1", "3\n", "one\ntwo and two\nthree\n");
    place.write("w.sh", program);
    place
}

#[test]
fn a_failure_is_shown_with_all_that_explains_it() {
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
    let outcome = one_wrong_word().run("run p w.sh").exits(1);
    assert_eq!(without_measurements(&outcome.stdout), expected);
}

#[test]
fn the_diff_can_be_side_by_side() {
    one_wrong_word()
        .run("run p w.sh --diff side-by-side")
        .says("2 two and two | 2 two or two");
}

#[test]
fn the_diff_can_be_left_out() {
    one_wrong_word()
        .run("run p w.sh --diff none")
        .never_says("two or two");
}

#[test]
fn a_quiet_report_is_one_line() {
    let outcome = one_wrong_word().run("run p w.sh -q");
    assert_eq!(outcome.stdout.lines().count(), 1);
}

/// Thirty cases whose answer is `y`. The last has the smallest input.
fn thirty_cases() -> Place {
    let place = Place::new();
    for case in 1..=30 {
        place.case(&case.to_string(), "x\n".repeat(40 - case), "y\n");
    }
    place
}

#[test]
fn thirty_failures_leave_the_smallest_in_view() {
    let report = thirty_cases()
        .run("run p -- echo z")
        .exits(1)
        .says("--case 30 -- echo z")
        .says("and 15 more (15 WA)")
        .stdout;
    assert_eq!(report.matches("again:").count(), 3, "{report}");
    assert!(report.lines().count() < 70, "{report}");
}

#[test]
fn a_verbose_report_shows_every_failure() {
    let report = thirty_cases().run("run p -v -- echo z").stdout;
    assert_eq!(report.matches("again:").count(), 30);
}

#[test]
fn wide_text_fits_eighty_columns_and_keeps_the_difference_in_view() {
    let padding = "미로 탐색 ".repeat(30);
    let line_around = |middle: &str| format!("{padding}{middle}{padding}\n");
    let place = Place::new();
    place.case("가나다", line_around(""), line_around("참"));
    place.write("printed", line_around("거짓"));
    for style in ["unified", "side-by-side"] {
        let outcome = place
            .run(&format!("run p --diff {style} -- cat printed"))
            .says("참")
            .says("거짓")
            .says("column 181");
        for line in outcome.stdout.lines() {
            assert!(line.width() <= 80, "{}", outcome.stdout);
        }
    }
}

#[test]
fn the_suggested_command_runs_just_that_case_the_same_way() {
    let place = Place::new();
    place
        .case("a [1] $(x)'", "1 \n", "1\n")
        .case("b", "1\n", "1\n")
        .write("my prog.sh", script("cat"));
    let report = place.run("run p 'my prog.sh' --compare exact").stdout;
    let unwrapped = report.replace("\\\n", "");
    let again = unwrapped
        .lines()
        .find_map(|line| line.strip_prefix("  again: gradekit "))
        .unwrap();
    place.run(again).exits(1).says("0/1 passed");
}

fn has_colour(flags: &str, variables: &[(&str, &str)]) -> bool {
    let place = Place::new();
    place.echo_problem();
    let outcome = place.run_with_variables(&format!("run p wrong.sh {flags}"), variables);
    outcome.stdout.contains('\x1b')
}

#[test]
fn colour_is_only_where_it_is_wanted() {
    assert!(has_colour("--color always", &[]));
    assert!(has_colour("", &[("CLICOLOR_FORCE", "1")]));
    assert!(!has_colour("", &[]));
    assert!(!has_colour(
        "",
        &[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]
    ));
}

#[test]
fn progress_is_only_for_terminals() {
    let place = Place::new();
    place.echo_problem();
    assert_eq!(place.run("run p wrong.sh --isolation none").stderr, "");
}

#[test]
fn a_closed_pipe_changes_nothing() {
    let place = Place::new();
    place.echo_problem();
    let mut child = place
        .command("run p --json r.json -- echo 0")
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert_eq!(output.stderr, b"");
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
