//! Searches from plain pairs and a reference, and from flags alone.

use serde_json::Value;

use super::{counterexample, stress};
use crate::support::*;

/// A program that reads `a` and `b`, and then does this.
fn of_two(body: &str) -> String {
    script(&format!("read a b; {body}"))
}

const LARGER: &str = "echo $((a > b ? a : b))";
const WRONG_ON_TIES: &str = "echo $((a > b ? a : b > a ? b : -99))";

/// The problem `p`, which asks for the larger of two numbers. No case has a tie or a zero.
fn pairs() -> Place {
    let place = Place::new();
    place
        .case("sample/1", "1 9\n", "9\n")
        .case("secret/1", "8 2\n", "8\n")
        .case("secret/2", "3 4\n", "4\n")
        .case("secret/3", "9 1\n", "9\n")
        .write("p/problem.toml", "reference = '../right.sh'")
        .write("right.sh", of_two(LARGER));
    place
}

/// Fails the case `secret/2`, and otherwise only where `condition` holds.
fn fails_a_case_and(condition: &str) -> String {
    of_two(&format!(
        "if [ \"$a $b\" = '3 4' ] || {condition}; then echo no; else {LARGER}; fi"
    ))
}

fn explained(place: &Place, budget: &str) -> (Value, Outcome) {
    let outcome = grade_class(place, &format!("p class --explain --budget {budget}")).exits(0);
    (outcome.json()["results"][0].take(), outcome)
}

#[test]
fn plain_pairs_are_enough_to_find_a_forgotten_tie() {
    let place = pairs();
    place.write("a.sh", of_two(WRONG_ON_TIES));
    let found = counterexample(stress(&place, "p a.sh").says("inferred"));
    assert_eq!(found["input"], "1 1\n");
    assert_eq!(found["basis"], "inferred");
}

#[test]
fn a_written_format_outranks_what_the_cases_show() {
    let place = pairs();
    place.write("a.sh", of_two(WRONG_ON_TIES));
    place.write("p/input.format", "a:0..9 b:0..9\n");
    let found = counterexample(stress(&place, "p a.sh"));
    assert_eq!(found["input"], "0 0\n");
    assert_eq!(found["basis"], "format");
}

#[test]
fn a_guessed_input_that_the_reference_fails_on_is_dropped() {
    let place = pairs();
    place.write("a.sh", of_two(WRONG_ON_TIES));
    place.write(
        "right.sh",
        of_two(&format!("[ $a = $b ] && exit 1; {LARGER}")),
    );
    place
        .run("stress p a.sh --budget 1s")
        .exits(0)
        .says("no failure");
}

#[test]
fn a_finding_beyond_the_cases_is_marked() {
    let place = pairs();
    let wrong_from_zero_down = format!("[ $a -le 0 ] && echo no; {LARGER}");
    place.write("a.sh", of_two(&wrong_from_zero_down));
    let found = counterexample(stress(&place, "p a.sh").says("beyond what the cases show"));
    assert_eq!(found["basis"], "beyond");
}

#[test]
fn explain_shows_an_inferred_input_and_says_so() {
    let place = pairs();
    place.write("class/student-01.sh", fails_a_case_and("[ $a = $b ]"));
    let (result, outcome) = explained(&place, "60s");
    outcome.says("inferred from its cases");
    assert_eq!(result["counterexample"]["input"], "1 1\n");
    assert_contains(&place.read("graded/feedback/student-01.html"), "inferred");
}

#[test]
fn explain_shows_no_secret_case_and_says_why() {
    let place = pairs();
    place.write("class/student-01.sh", fails_a_case_and("false"));
    let (result, outcome) = explained(&place, "60s");
    outcome.says("no input for student-01");
    assert_eq!(result["counterexample"], Value::Null);
    assert_eq!(result["unexplained"], "secret");
}

#[test]
fn a_guessed_input_does_not_count_where_the_passing_programs_disagree() {
    let place = pairs();
    place.write("class/student-01.sh", fails_a_case_and("[ $a = $b ]"));
    place.write("class/student-02.sh", of_two(WRONG_ON_TIES));
    let (result, _) = explained(&place, "60s");
    assert_eq!(result["counterexample"], Value::Null);
}

#[test]
fn explain_shows_the_verdict_of_most_cases_and_not_a_lone_timeout() {
    let place = pairs();
    place.write("p/input.format", "a:1..9 b:1..9\n");
    place.write(
        "p/problem.toml",
        "reference = '../right.sh'\nlimits.time = '0.1s'",
    );
    let program = of_two("while [ $a = 1 ]; do :; done; echo no");
    place.write("class/student-01.sh", program);
    let (result, _) = explained(&place, "60s");
    assert_eq!(result["counterexample"]["verdict"], "WA");
}

/// Three programs and no problem. `sol.sh` is wrong on any list with a 7.
fn bare_folder(generator: &str) -> Place {
    let place = Place::new();
    place
        .write("sol.sh", script("tr 7 8"))
        .write("brute.sh", script("cat"))
        .write("gen.sh", script(generator));
    place
}

const BARE: &str = "sol.sh --reference brute.sh --generator gen.sh";
const LISTS: &str = "n=$(($1 % 9 + 1)); x=$1; list=; i=0; while [ $i -lt $n ]; do \
    x=$(((x * 75 + 74) % 65537)); list=\"$list $((x % 9 + 1))\"; i=$((i + 1)); done; \
    echo $n; echo $list";

#[test]
fn three_files_in_a_bare_folder_give_a_shrunk_input() {
    let outcome = stress(&bare_folder(LISTS), BARE).never_says("repeatable");
    assert_eq!(counterexample(outcome)["input"], "1\n7\n");
}

#[test]
fn a_validator_flag_bounds_the_shrinking() {
    let place = bare_folder("echo 4; echo 1 7 $(($1 % 9 + 1)) 2");
    place.write(
        "valid.sh",
        script("read n; read l; set -- $l; [ $n = $# -a $n -ge 2 ]"),
    );
    let found = counterexample(stress(&place, &format!("{BARE} --validator valid.sh")));
    assert!(
        found["input"].as_str().unwrap().starts_with("2\n"),
        "{found}"
    );
    assert_eq!(found["basis"], "validator");
}

#[test]
fn a_generator_that_does_not_follow_its_seed_is_noticed_and_still_used() {
    for (generator, warning) in [
        ("echo 7", "same input for different seeds"),
        (
            "echo 7 $(od -An -N4 -tu4 /dev/urandom)",
            "different inputs for one seed",
        ),
    ] {
        stress(&bare_folder(generator), BARE).exits(1).says(warning);
    }
}

#[test]
fn a_finding_outlives_a_generator_that_fails_later() {
    let place = bare_folder("[ $1 -gt 1000 ] && exit 4; echo 7 $1");
    let outcome = stress(&place, &format!("{BARE} --seed 0")).says("ended early");
    assert_eq!(counterexample(outcome)["verdict"], "WA");
}

#[test]
fn without_a_problem_both_flags_are_needed_and_nothing_is_saved() {
    let place = bare_folder(LISTS);
    place
        .run("stress sol.sh --reference brute.sh")
        .exits(2)
        .says("--generator");
    place
        .run(&format!("stress {BARE} --save tiny"))
        .exits(2)
        .says("name one");
}

#[test]
fn without_a_reference_each_search_says_how_to_give_one() {
    let place = course();
    place.write("class/student-01.sh", WRONG);
    place
        .run("stress p wrong.sh")
        .exits(2)
        .says("give a right program with --reference FILE");
    grade_class(&place, "p class --explain").says("it needs a reference solution; name one");
}
