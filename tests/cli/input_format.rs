//! A declared format as the validator and the generator.

use crate::support::*;

/// A place whose `p` has this format, and one case for each input.
fn problem(format: &str, inputs: &[&str]) -> Place {
    let place = Place::new();
    place.write("p/input.format", format);
    for (index, input) in inputs.iter().enumerate() {
        place.write(&format!("p/{index}.in"), input);
        place.write(&format!("p/{index}.out"), "1\n");
    }
    place
}

#[test]
fn a_fault_in_the_format_is_shown_in_its_line() {
    problem("N:1..9\nn values: a:1..9\n", &["1\n1\n"])
        .run("list p")
        .exits(2)
        .says("p/input.format:2:1")
        .says("did you mean `N`?");
}

#[test]
fn list_names_the_format() {
    let place = problem("N:1..9\n", &["1\n"]);
    place
        .run("list p")
        .exits(0)
        .says("input.format")
        .never_says("warning:");
}

#[test]
fn verify_names_the_place_where_a_case_departs_from_the_format() {
    problem("\u{feff}a:1..9 b:1..a\r\n", &["2 2\r\n", "2 3\n"])
        .run("verify p")
        .exits(1)
        .says("1 is not a valid input: input.format says: line 1, column 3: b is 3")
        .never_says("0 is not a valid input");
}

#[test]
fn verify_names_only_the_fixed_bounds_that_no_case_comes_near() {
    problem(
        "N:1..50\nN values: a:0..1e9\nk:1..N\n",
        &["1\n0\n1\n", "2\n5 987654321\n1\n"],
    )
    .run("verify p")
    .says("N may be 50 but is at most 2")
    .never_says("a may be")
    .never_says("k may be");
}

#[test]
fn an_input_must_pass_both_the_format_and_the_validator() {
    let place = problem("N:1..9\n", &["1\n"]);
    place.write("p/problem.toml", "validator = \"odd.c\"\n");
    place.write("p/odd.c", c_main("return getchar() % 2 == 0;"));
    for (input, code) in [("11\n", 2), ("2\n", 2), ("3\n", 0)] {
        place.run_with_input("add p --answer 1", input).exits(code);
    }
}
