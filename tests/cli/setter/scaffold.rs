//! `init` and `add`.

use crate::support::*;

/// A place with the `p` that `init` makes, which asks for the largest of N numbers.
fn new_problem() -> Place {
    let place = Place::new();
    place.run("init p").exits(0).never_says("warning:");
    place
}

#[test]
fn init_makes_a_problem_that_works_at_once() {
    let place = new_problem();
    for command in ["run p", "verify p", "regen p --check"] {
        place.run(command).exits(0).never_says("warning:");
    }
    place
        .run("stress p p/submissions/wrong_answer/starts-at-zero.c --budget 120s")
        .exits(1)
        .says("input 1 -1 expected -1 printed 0");
}

#[test]
fn init_never_overwrites() {
    let place = Place::new();
    place.write("q/input.format", "mine");
    place.run("init q").exits(2).says("q/input.format");
    assert_eq!(
        place.snapshot("q"),
        [("input.format".into(), b"mine".to_vec())]
    );
}

#[test]
fn add_saves_a_tidy_input_with_the_references_answer() {
    let place = new_problem();
    place.run_with_input("add p", "2\r\n5 8").exits(0);
    assert_eq!(place.read("p/secret/1.in"), "2\n5 8\n");
    assert_eq!(place.read("p/secret/1.out"), "8\n");
}

#[test]
fn add_takes_a_name_and_an_answer_or_the_next_number_in_a_folder() {
    let place = new_problem();
    place
        .run_with_input("add p sample/2 --answer -4", "1\n-4\n")
        .exits(0);
    assert_eq!(place.read("p/sample/2.out"), "-4\n");
    place
        .run_with_input("add p sample/", "1\n6\n")
        .exits(0)
        .says("sample/3.in");
}

#[test]
fn add_changes_nothing_when_it_refuses() {
    let place = new_problem();
    let before = place.snapshot("p");
    place
        .run_with_input("add p", "3\n1\n")
        .exits(2)
        .says("line 2, column 2: expected a");
    place
        .run_with_input("add p sample/1", "1\n1\n")
        .exits(2)
        .says("exists already");
    place.run_with_input("add p ../x", "1\n1\n").exits(2);
    assert_eq!(place.snapshot("p"), before);
}

#[test]
fn the_bundled_problem_takes_no_new_case() {
    Place::new()
        .run_with_input("add 2178", "2 2\n11\n11\n")
        .exits(2)
        .says("bundled");
}
