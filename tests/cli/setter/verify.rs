//! `verify`, which holds a problem's cases against its solutions.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use rustix::process::Signal;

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

/// The verdicts of each solution on each case.
fn table(outcome: &Outcome) -> Vec<String> {
    let report = outcome.json();
    report["results"]
        .as_array()
        .unwrap()
        .iter()
        .map(verdicts)
        .collect()
}

#[test]
fn fail_fast_ends_each_solution_at_its_first_failure() {
    let place = problem_with_solutions();
    place.write("p/submissions/wrong_answer/one.sh", script("echo 1"));
    let outcome = place.run("verify p --fail-fast --json -").exits(0);
    assert_eq!(table(&outcome), ["AC AC AC", "AC AC WA", "AC WA SKIP"]);
    outcome.never_says("one.sh is caught only");
}

#[test]
fn max_timeouts_ends_a_slow_solution_and_spares_it_the_timing() {
    let place = problem_with_solutions();
    place.write("p/submissions/tle/slow.sh", script("while :; do :; done"));
    let outcome = place.run("verify p --max-timeouts 1 --json -").exits(0);
    assert_eq!(table(&outcome)[1], "TLE SKIP SKIP");
    outcome.never_says("too-slow");
}

#[test]
fn the_cases_that_are_left_out_make_no_fault_and_hide_none() {
    let place = problem_with_solutions();
    place
        .run("verify p --case secret/1")
        .exits(0)
        .says("partial run")
        .says("too few cases were run to tell")
        .never_says("meant to be wrong");
    place.write("p/submissions/accepted/one.sh", script("echo 1"));
    place
        .run("verify p --case secret/1")
        .exits(1)
        .says("one.sh should get AC, but got WA on secret/1");
}

#[test]
fn verbose_shows_each_failure() {
    let place = problem_with_solutions();
    place.run("verify p").never_says("301");
    place.run("verify p -v --diff unified").says("+ 301");
}

#[test]
fn rows_come_as_solutions_finish_and_an_interruption_keeps_what_is_known() {
    let place = problem_with_solutions();
    place.write("p/submissions/accepted/b.sh", script("echo 1"));
    place.write("p/submissions/tle/waits.sh", script("exec sleep 100"));
    let mut command = place.command("verify p --time-limit 50s --json r.json");
    let mut gradekit = command.stdout(Stdio::piped()).spawn().unwrap();
    let stdout = BufReader::new(gradekit.stdout.take().unwrap());
    let mut lines = stdout.lines().map(Result::unwrap);
    assert!(lines.any(|line| line.starts_with("accepted/b.sh")));
    send(&gradekit, Signal::INT);
    let rest = lines.collect::<Vec<_>>().join("\n");
    assert_eq!(gradekit.wait().unwrap().code(), Some(130));
    assert_contains(&rest, "accepted/b.sh should get AC, but got WA");
    assert_contains(&rest, "interrupted: ");
    assert_contains(&rest, "p: not verified, 1 fault");
    let report = place.json("r.json");
    assert_eq!(report["interrupted"], true);
    assert_eq!(report["results"][0]["verdict"], "AC");
}

#[test]
fn a_long_row_goes_on_in_the_next_line() {
    let place = problem_with_solutions();
    for number in 10..40 {
        place.case(
            &format!("secret/{number}"),
            format!("{number}1\n"),
            format!("{number}1\n"),
        );
    }
    let outcome = place.run_with_variables("verify p", &[("COLUMNS", "44")]);
    outcome.says(&format!(
        "case 1 11 21 31 accepted/a.sh AC {} {}",
        ".".repeat(20),
        ".".repeat(13)
    ));
}
