//! Grading again: after a change, after our failure, and after an interruption.

use std::process::Stdio;

use rustix::process::Signal;

use super::class_of;
use crate::support::*;

/// Four students on three cases, graded once.
fn graded_class() -> Place {
    let place = class_of(4);
    grade_class(&place, "p class")
        .says("ran 12 cases")
        .never_says("moved");
    place
}

#[test]
fn with_no_change_nothing_runs_and_no_file_changes() {
    let place = graded_class();
    let first = place.snapshot("graded");
    grade_class(&place, "p class")
        .says("ran 0 cases")
        .never_says("moved");
    assert_eq!(place.snapshot("graded"), first);
}

#[test]
fn a_changed_program_alone_runs_again() {
    let place = graded_class();
    place.write("class/student-01.sh", RIGHT);
    grade_class(&place, "p class")
        .says("ran 3 cases")
        .says("student-01: 33.33 (WA) → 100 (AC)");
}

#[test]
fn a_changed_case_alone_runs_again() {
    let place = graded_class();
    place.write("p/secret/1.out", "1\n");
    grade_class(&place, "p class")
        .says("ran 4 cases")
        .says("student-03: 33.33 (WA) → 66.67 (WA)")
        .says("student-02: 100 (AC) → 66.67 (WA)");
}

#[test]
fn changed_points_move_marks_and_run_nothing() {
    let place = graded_class();
    place.write("p/secret/1.out", "1\n");
    grade_class(&place, "p class").exits(0);
    place.write("p/problem.toml", "points = 30");
    grade_class(&place, "p class")
        .says("ran 0 cases")
        .says("→ 20 (WA)");
}

#[test]
fn a_changed_limit_runs_everything_again() {
    grade_class(&graded_class(), "p class --time-limit 3s").says("ran 12 cases");
}

#[test]
fn no_cache_runs_everything_again() {
    grade_class(&graded_class(), "p class --no-cache").says("ran 12 cases");
}

#[test]
fn our_failure_is_an_empty_cell_and_is_never_kept() {
    let place = class_of(1);
    let language = "[language.odd]\nextensions = ['odd']\nrun = ['./odd', '{entry}']";
    place.write("gradekit.toml", format!("{SHELL}{language}"));
    place.write("class/student-02.odd", RIGHT);
    grade_class(&place, "p class")
        .exits(3)
        .says("JE: our failure")
        .says("student-02: odd needs");
    assert_contains(&place.read("graded/gradebook.csv"), "student-02,,100,JE,");

    place.write_executable("odd", "exec sh \"$1\"");
    grade_class(&place, "p class")
        .exits(0)
        .says("student-02: no score (JE) → 100 (AC)");
}

fn cases_in_journal(place: &Place) -> usize {
    let journal = std::fs::read_to_string(place.path("graded/.gradekit/journal"));
    journal.unwrap_or_default().matches("\"verdict\"").count()
}

/// Stops a run at its last student, and checks that the next run grades only that student. While
/// the first run lasts, a second one must be kept out of its folder.
fn assert_resumes_after(signal: Signal, exit_code: Option<i32>) {
    let place = class_of(3);
    let waits_for_go = format!(
        "while [ ! -e {} ] && [ $((n += 1)) -lt 600 ]; do sleep 0.1; done; cat",
        place.path("go").display()
    );
    place.write("class/student-04.sh", waits_for_go);
    let arguments = "class p class --out graded --isolation none -j 1 --time-limit 60s";
    let mut first = place
        .command(arguments)
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    wait_until("three students are saved", || cases_in_journal(&place) == 9);
    place
        .run(arguments)
        .exits(2)
        .says("another gradekit is writing");

    send(&first, signal);
    assert_eq!(first.wait().unwrap().code(), exit_code);
    assert!(!place.path("graded/gradebook.csv").exists());

    place.write("go", "");
    place
        .run(arguments)
        .exits(0)
        .says("ran 3 cases; 9 more were known")
        .says("2 AC, 2 WA");
}

#[test]
fn an_interrupted_run_is_resumed() {
    assert_resumes_after(Signal::INT, Some(130));
}

#[test]
fn a_killed_run_is_resumed() {
    assert_resumes_after(Signal::KILL, None);
}

#[test]
fn a_problem_that_is_edited_during_a_run_stops_it() {
    course()
        .run("run p -j 1 --fail-fast -- sh -c 'echo 0 > p/secret/2.out; cat'")
        .exits(2)
        .says("p/secret/2.out changed while gradekit was running");
}
