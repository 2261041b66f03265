//! Finding the problems and the programs that a command line names.

use crate::support::*;

#[test]
fn a_program_that_cannot_be_run_is_named_with_its_cause() {
    let place = Place::as_ordinary_user();
    place.echo_problem().write("notes", "hello");
    for (command, message) in [
        ("run p nowhere", "nowhere: No such file"),
        ("run p notes", "notes is not executable"),
        ("run p -- ./notes", "not executable"),
    ] {
        place.run(command).exits(2).says(message);
    }
}

#[test]
fn an_unknown_problem_is_named() {
    Place::new()
        .run("run nowhere")
        .exits(2)
        .says("there is no problem nowhere");
}

#[test]
fn the_bundled_problem_needs_no_folder() {
    let result = Place::new().run("run 2178 --json -").exits(0).result();
    assert!(result["total"].as_u64().unwrap() >= 34);
}

#[test]
fn a_folder_under_problems_outranks_the_bundled_problem() {
    let place = Place::new();
    place.write("problems/2178/1.in", "a\n");
    place.write("problems/2178/1.out", "a\n");
    let result = place.run("run 2178 --json - -- cat").exits(0).result();
    assert_eq!(result["total"], 1);
}

/// `set`, with the problems `one` and `two`, and `mine`, which solves only `two`.
fn problem_set() -> Place {
    let place = Place::new();
    for name in ["one", "two"] {
        let settings = "reference = '../../right.sh'";
        place
            .write(&format!("set/{name}/problem.toml"), settings)
            .write(&format!("set/{name}/1.in"), name)
            .write(&format!("set/{name}/1.out"), name);
    }
    place.write("right.sh", script("cat"));
    place.write("mine/two.sh", script("cat"));
    place
}

#[test]
fn a_folder_of_problems_stands_for_all_of_them() {
    let report = problem_set().run("run set --json -").exits(0).json();
    assert_eq!(each(&report["results"], "problem"), "one two");
}

#[test]
fn a_folder_of_programs_is_matched_to_the_problems_by_name() {
    let report = problem_set().run("run set mine --json -").exits(1).json();
    assert_eq!(each(&report["results"], "verdict"), "MISSING AC");
}

#[test]
fn one_program_is_graded_on_its_own_problem_only() {
    let outcome = problem_set().run("run set mine/two.sh --json -").exits(0);
    assert_eq!(each(&outcome.json()["results"], "problem"), "two");
}
