//! `gen`, which makes cases from a generator.

use crate::support::*;

/// `p`, with three cases still to generate. Its generator prints its own arguments, its reference
/// counts them, and its validator rejects 13.
fn problem_with_generator() -> Place {
    let settings = "reference = 'r.sh'\nvalidator = 'v.sh'\n\
                    [[generate]]\nname = 'secret/g'\ngenerator = 'g.sh'\n\
                    count = 3\nsize = 9\nseed = 10\nargs = ['a b']";
    let place = Place::new();
    place.write_all(&[
        ("p/problem.toml", settings),
        ("p/r.sh", &script("wc -w | tr -d ' '")),
        ("p/v.sh", &script("! grep 13")),
        ("p/g.sh", &script("echo $1 $2 $3")),
    ]);
    place
}

fn generated_problem() -> Place {
    let place = problem_with_generator();
    place.run("gen p").exits(0);
    place
}

#[test]
fn gen_check_names_a_missing_case() {
    problem_with_generator()
        .run("gen p --check")
        .exits(1)
        .says("missing secret/g-1.in");
}

#[test]
fn gen_makes_inputs_and_answers() {
    let place = generated_problem();
    assert_eq!(place.read("p/secret/g-3.in"), "12 9 a b\n");
    assert_eq!(place.read("p/secret/g-3.out"), "4\n");
    place.run("gen p --check").exits(0);
}

#[test]
fn gen_changes_nothing_when_one_input_is_invalid() {
    let place = generated_problem();
    let before = place.snapshot("p/secret");
    place.edit("p/problem.toml", "seed = 10", "seed = 11");
    place
        .run("gen p")
        .exits(3)
        .says("invalid input")
        .says("p/g.sh 13 9 'a b'");
    assert_eq!(place.snapshot("p/secret"), before);
}

#[test]
fn gen_rewrites_and_removes_its_own_cases() {
    let place = generated_problem();
    place.edit("p/problem.toml", "count = 3", "count = 2");
    place.edit("p/problem.toml", "size = 9", "size = 8");
    place.run("gen p").exits(0).says("removed secret/g-3.in");
    assert_eq!(place.snapshot("p/secret").len(), 4);
    assert_eq!(place.read("p/secret/g-1.in"), "10 8 a b\n");
}

#[test]
fn gen_never_overwrites_a_case_that_it_did_not_make() {
    let place = problem_with_generator();
    place.case("secret/g-2", "by hand\n", "2\n");
    let before = place.snapshot("p");
    place
        .run("gen p")
        .exits(2)
        .says("g-2.in was not made by gen");
    assert_eq!(place.snapshot("p"), before);
}

#[test]
fn the_shipped_cases_are_what_gen_makes() {
    Place::new()
        .run(&format!("gen {} --check", repository("problems").display()))
        .exits(0)
        .says("2178: every file is up to date");
}
