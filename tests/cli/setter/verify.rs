//! `verify`, which holds a problem's cases against its solutions.

use crate::support::*;

/// The echo problem, with a validator that rejects `x`, a right solution and a barely wrong one.
fn problem_with_solutions() -> Place {
    let settings = "reference = '../right.sh'\nvalidator = 'v.sh'\nlimits.time = '0.2s'";
    let place = Place::new();
    place.echo_problem().write_all(&[
        ("p/problem.toml", settings),
        ("p/v.sh", &script("! grep x")),
        ("p/submissions/accepted/a.sh", &script("cat")),
        (
            "p/submissions/wrong_answer/barely.sh",
            &script("sed s/300/301/"),
        ),
    ]);
    place
}

#[test]
fn verify_names_each_weakness_and_passes() {
    let place = problem_with_solutions();
    place.case("secret/3", "20\n", "20\n");
    place.write(
        "p/submissions/time_limit_exceeded/slow.c",
        c_main("for (;;) {}"),
    );
    place
        .run("verify p")
        .exits(0)
        .says("wrong_answer/barely.sh WA ..W.")
        .says("barely.sh is caught only by secret/2")
        .says("same input: secret/1, secret/3")
        .says("slow.c, needs more than 300%");
}

#[test]
fn verify_names_each_fault_and_fails() {
    let place = problem_with_solutions();
    place
        .case("secret/3", "x\n", "y\n")
        .write("p/submissions/wrong_answer/passes.sh", script("tr x y"))
        .write("p/submissions/run_time_error/calm.sh", script("echo 1"));
    let report = place
        .run("verify p --json -")
        .exits(1)
        .says("secret/3 is not a valid input")
        .says("the reference does not pass secret/3")
        .says("passes.sh is meant to be wrong")
        .says("calm.sh should get RE or MLE, but got WA")
        .says("a.sh should get AC")
        .json();
    assert_eq!(report["results"].as_array().unwrap().len(), 4);
}
