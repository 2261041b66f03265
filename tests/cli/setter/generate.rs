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

/// `p`, with a format and no case.
fn problem_with_format(format: &str, settings: &str) -> Place {
    let place = Place::new();
    place.write_all(&[
        ("p/problem.toml", settings),
        ("p/input.format", format),
        ("p/r.sh", &script("cat")),
        ("p/v.sh", &script("grep -q 7")),
    ]);
    place
}

#[test]
fn gen_prints_an_input_of_the_format_and_writes_nothing() {
    let place = problem_with_format("N:1..9\nN values: a:42..42", "");
    let before = place.snapshot("p");
    place.run("gen p --print --size 1").exits(0).says("1 42");
    assert_eq!(place.snapshot("p"), before);
}

#[test]
fn gen_prints_an_input_of_the_generator() {
    problem_with_generator()
        .run("gen p --print --seed 5")
        .exits(0)
        .says("5 9 a b");
}

#[test]
fn a_validator_filters_the_inputs_of_a_format() {
    let settings = "reference = 'r.sh'\nvalidator = 'v.sh'\n[[generate]]\nname = 'g'";
    let place = problem_with_format("a:6..8", settings);
    place.run("gen p").exits(0);
    assert_eq!(place.read("p/g.in"), "7\n");
    place.run("gen p --check").exits(0);
}

#[test]
fn gen_names_the_rule_that_it_cannot_meet() {
    problem_with_format("5 values: a:1..3\ndistinct(a)", "")
        .run("gen p --print")
        .exits(2)
        .says("distinct(a)");
}

fn problem_with_command(arguments: &str) -> Place {
    let place = problem_with_generator();
    place.edit(
        "p/problem.toml",
        "generator = 'g.sh'",
        &format!("command = ['g.sh', {arguments}]"),
    );
    place.edit("p/problem.toml", "args = ['a b']", "");
    place
}

#[test]
fn a_command_places_the_seed_and_the_size() {
    let place = problem_with_command("'{size}', 'seed={seed}'");
    place.run("gen p").exits(0);
    assert_eq!(place.read("p/secret/g-3.in"), "9 seed=12\n");
}

#[test]
fn gen_warns_of_a_generator_that_ignores_its_seed() {
    problem_with_command("'{size}'")
        .run("gen p")
        .exits(0)
        .says("may ignore its seed");
}

#[test]
fn a_command_beside_args_is_refused() {
    let place = problem_with_generator();
    place.edit("p/problem.toml", "generator = 'g.sh'", "command = ['g.sh']");
    place.run("gen p").exits(2).says("stands in place of");
}
