//! `regen`, which writes the answers from a solution.

use std::os::unix::fs::MetadataExt;

use crate::support::*;

/// An echo problem whose first answer is right, whose second is stale and whose third is missing.
fn outdated_problem() -> Place {
    let place = Place::new();
    place.write_all(&[
        ("right.sh", &script("cat")),
        ("p/1.in", "1\n"),
        ("p/1.out", "1\r\n"),
        ("p/2.in", "2\n"),
        ("p/2.ans", "old\n"),
        ("p/3.in", "3\n"),
    ]);
    place
}

/// Runs gradekit, and checks that it changed no file of `p`.
#[track_caller]
fn run_changing_nothing(place: &Place, arguments: &str) -> Outcome {
    let before = place.snapshot("p");
    let outcome = place.run(arguments);
    assert_eq!(place.snapshot("p"), before);
    outcome
}

#[test]
fn regen_needs_a_solution() {
    run_changing_nothing(&outdated_problem(), "regen p")
        .exits(2)
        .says("no reference");
}

#[test]
fn regen_refuses_a_solution_that_prints_nothing() {
    let place = outdated_problem();
    place.write("silent.sh", script("cat > output.txt"));
    run_changing_nothing(&place, "regen p --with silent.sh")
        .exits(3)
        .says("printed nothing");
}

#[test]
fn regen_check_names_stale_and_missing_answers() {
    run_changing_nothing(&outdated_problem(), "regen p --with right.sh --check")
        .exits(1)
        .says("stale 2.ans")
        .says("missing 3.out");
}

#[test]
fn regen_writes_only_what_changed_and_keeps_extensions() {
    let place = outdated_problem();
    let inode_of_first = || place.path("p/1.out").metadata().unwrap().ino();
    let inode_before = inode_of_first();
    place
        .run("regen p --with right.sh")
        .exits(0)
        .says("changed 2.ans")
        .says("1 - old 1 + 2")
        .says("new 3.out")
        .never_says("1.out");
    assert_eq!(place.read("p/1.out"), "1\r\n");
    assert_eq!(inode_of_first(), inode_before);
    assert_eq!(place.read("p/2.ans"), "2\n");
    assert_eq!(place.read("p/3.out"), "3\n");
    assert_eq!(place.snapshot("p").len(), 6);
    place.run("regen p --with right.sh --check").exits(0);
}

#[test]
fn regen_changes_nothing_when_one_case_crashes() {
    let crashes = script("read n; [ $n = 20 ] && echo broke >&2 && exit 1; echo new");
    let place = Place::new();
    place.echo_problem().write("crash.sh", crashes);
    run_changing_nothing(&place, "regen p --with crash.sh")
        .exits(3)
        .says("on secret/1")
        .says("broke")
        .says("no file was changed");
}
