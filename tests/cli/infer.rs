//! `gradekit infer`.

use crate::support::*;

fn lists() -> Place {
    let place = Place::new();
    place
        .case("1", "3\n40 10 70\n", "")
        .case("2", "2\n90 20", "");
    place
}

#[test]
fn it_prints_the_format_and_what_that_rests_on() {
    lists()
        .run("infer p")
        .exits(0)
        .says("# Inferred from 2 inputs.")
        .says("N:2..3")
        .says("N values: a:10..90");
}

#[test]
fn it_saves_a_format_but_never_over_another() {
    let place = lists();
    place.run("infer p --write").exits(0).never_says("rejects");
    assert_contains(&place.read("p/input.format"), "a:10..90");
    place.edit("p/input.format", "a:10..90", "a:1..99");
    place.run("infer p --write").exits(2).says("exists already");
    assert_contains(&place.read("p/input.format"), "a:1..99");
}

#[test]
fn saving_names_a_case_that_fits_only_once_tidied() {
    let place = lists();
    place.case("untidy", "2 \n30  30\n", "");
    place
        .run("infer p --write")
        .exits(0)
        .says("rejects 1 case, such as untidy");
}

#[test]
fn a_case_with_its_own_arguments_is_left_out() {
    let place = lists();
    let table = "[[case]]\nname = \"help\"\nargs = [\"-h\"]\n";
    place
        .case("help", "no list\n", "")
        .write("p/problem.toml", table);
    place.run("infer p").exits(0).says("from 2 inputs");
}

#[test]
fn it_fails_where_no_format_fits() {
    let place = Place::new();
    place
        .case(
            "1",
            "70 80 90\n70\n70 60\n70 50 90 80\n70\n70\n70 90 50\n70 80\n",
            "",
        )
        .case("2", "90\n80 70 60 50 40\n", "");
    place
        .run("infer p --write")
        .exits(1)
        .says("no format was found");
    assert!(!place.path("p/input.format").exists());
}
