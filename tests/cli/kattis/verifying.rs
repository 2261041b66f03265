//! `verify` on a package, by each version's rules.

use super::{MODERN, THREE_CASES, package};
use crate::support::*;

/// A package with a solution in this folder that is wrong twice, and crashes on the last case.
fn with_wrong_then_crashing(yaml: &str, folder: &str) -> Place {
    let place = package(yaml, &THREE_CASES);
    let solution = script("read line; [ \"$line\" = b ] && exit 1; echo x");
    place.write(&format!("p/submissions/{folder}/a.sh"), solution);
    place
}

#[test]
fn a_legacy_solution_is_held_to_its_first_failure_only() {
    let place = with_wrong_then_crashing("", "wrong_answer");
    place.run("verify p").exits(0);
}

#[test]
fn the_legacy_grader_picks_which_failure_counts() {
    let place = with_wrong_then_crashing("", "run_time_error");
    place.write("p/data/testdata.yaml", "on_reject: continue");
    place.run("verify p").exits(0);
    place.write(
        "p/data/testdata.yaml",
        "on_reject: continue\ngrader_flags: first_error",
    );
    place.run("verify p").exits(1);
}

#[test]
fn a_modern_solution_is_held_to_every_case() {
    let place = with_wrong_then_crashing(MODERN, "wrong_answer");
    place.run("verify p").exits(1).says("got RE on secret/9");
}

#[test]
fn submissions_yaml_can_permit_more_verdicts() {
    let place = with_wrong_then_crashing(MODERN, "wrong_answer");
    let rules = "wrong_answer:\n  permitted: [AC, WA, RTE]";
    place.write("p/submissions/submissions.yaml", rules);
    place.run("verify p").exits(0);
}

#[test]
fn submissions_yaml_can_have_a_rule_for_one_group() {
    let place = with_wrong_then_crashing(MODERN, "wrong_answer");
    let rules = "wrong_answer:\n  permitted: [WA, RTE]\n\
                 '*/a.{sh,py}':\n  sample:\n    permitted: [AC]";
    place.write("p/submissions/submissions.yaml", rules);
    place.run("verify p").exits(1).says("got WA on sample/1");
}

#[test]
fn an_input_that_a_validator_rejects_is_named() {
    let place = package("", &THREE_CASES);
    place.write("p/input_validators/v.sh", script("grep -q a || exit 42"));
    place
        .run("verify p")
        .exits(1)
        .says("secret/10 is not a valid input");
}

/// Only a sample, a stray answer, no solution, and an output validator that rejects everything.
fn broken_package(yaml: &str) -> Place {
    let place = package(yaml, &THREE_CASES[..1]);
    place
        .write("p/data/sample/2.ans", "")
        .write("p/output_validators/v.sh", script("exit 43"))
        .remove("p/submissions/accepted/cat.sh");
    place
}

#[test]
fn what_breaks_the_format_is_named() {
    broken_package("")
        .run("verify p --time-limit 1")
        .exits(1)
        .says("2.ans has no input")
        .says("secret has no cases")
        .says("has no solution")
        .says("is not used");
}

#[test]
fn an_answer_that_the_output_validator_rejects_is_named() {
    broken_package("validation: custom")
        .run("verify p --time-limit 1")
        .says("rejects the answer of sample/1");
}
