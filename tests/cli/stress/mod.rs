//! Small failing inputs.

mod exhaustive;
mod warm;
mod without_tools;

use serde_json::Value;

use crate::small_bugs::SMALL_BUGS;
use crate::support::*;
use exhaustive::fewest_failing_cells;

/// A place with the maze problem's solutions in `s`.
fn maze_place() -> Place {
    let place = Place::new();
    place.copy_in("problems/2178/submissions", "s");
    place
}

/// A place with the running totals problem as `p`.
fn totals_place() -> Place {
    let place = Place::new();
    place.copy_in("problems/running-totals", "p");
    place
}

/// Runs `stress` with far more time than it needs, so that a slow machine finds the same.
fn stress(place: &Place, arguments: &str) -> Outcome {
    place.run(&format!("stress {arguments} --budget 120s --json -"))
}

/// The failing input that a search must have found, with all that is known of it.
#[track_caller]
fn counterexample(outcome: Outcome) -> Value {
    outcome.exits(1).result()["counterexample"].take()
}

fn cells_of(maze: &str) -> usize {
    let sides = maze.split_whitespace().take(2);
    sides.map(|side| side.parse::<usize>().unwrap()).product()
}

#[test]
fn each_wrong_solution_gets_a_maze_of_at_most_twice_the_fewest_cells() {
    let mut solutions: Vec<String> = SMALL_BUGS
        .iter()
        .map(|name| format!("s/wrong_answer/{name}"))
        .collect();
    if installed(&["python3"]) {
        solutions.push("s/wrong_answer/negative-index.py".to_owned());
        solutions.push("s/run_time_error/row-as-number.py".to_owned());
    }
    let place = maze_place();
    for solution in solutions {
        let found = counterexample(stress(&place, &format!("2178 {solution}")));
        let cells = cells_of(found["input"].as_str().unwrap());
        let much_smaller = fewest_failing_cells(&place, &solution, cells.div_ceil(2));
        assert_eq!(much_smaller, None, "{solution} got {cells} cells");
    }
}

#[test]
fn the_exhaustive_search_finds_what_there_is() {
    let fewest = fewest_failing_cells(&maze_place(), "s/wrong_answer/diagonal-steps.c", 9);
    assert_eq!(fewest, Some(4));
}

#[test]
fn a_seed_finds_the_same_input_at_any_job_count() {
    let place = maze_place();
    let [one_job, two_jobs, seven_jobs] = [1, 2, 7].map(|jobs| {
        let arguments = format!("2178 s/wrong_answer/never-up.c --seed 5 -j {jobs}");
        counterexample(stress(&place, &arguments))
    });
    assert_eq!(two_jobs, one_job);
    assert_eq!(seven_jobs, one_job);
    assert_mentions(&one_job["picture"], "<svg");
}

#[test]
fn a_failing_run_draws_the_maze_and_suggests_stress() {
    maze_place()
        .run("run 2178 s/wrong_answer/never-up.c")
        .says("gradekit stress 2178 s/wrong_answer/never-up.c")
        .says("o: a shortest path, 15 cells");
}

/// A solution of the running totals whose total overflows.
const INT_TOTAL: &str = "p/submissions/wrong_answer/int-total.c";

#[test]
fn forty_numbers_come_down_to_a_few_and_can_be_saved_once() {
    let place = totals_place();
    let arguments = format!("p {INT_TOTAL} --save secret/large-tiny");
    let found = counterexample(stress(&place, &arguments));
    let input = found["input"].as_str().unwrap();
    let count = input.lines().next().unwrap();
    assert!(["2", "3"].contains(&count), "{input}");

    assert_eq!(place.read("p/secret/large-tiny.in"), input);
    place.run("run p --case secret/large-tiny").exits(0);
    place
        .run(&format!("stress {arguments}"))
        .exits(2)
        .says("exists already");
}

#[test]
fn without_a_validator_shrinking_keeps_to_what_the_generator_shows() {
    let place = totals_place();
    place.edit("p/problem.toml", "validator = \"validator.c\"", "");
    place.edit("p/problem.toml", "max_size = 2000", "max_size = 50");
    let found = counterexample(stress(&place, &format!("p {INT_TOTAL}")).says("inferred"));
    let input = found["input"].as_str().unwrap();
    // The generator never prints fewer numbers, but its own are rarely 0.
    assert!(input.starts_with("40\n"), "{input}");
    assert!(input.contains(" 0 0 "), "{input}");
}

#[test]
fn a_bug_that_only_a_case_shows_is_shrunk_from_that_case() {
    let crashes_on_777 = c_main(
        "scanf(\"%*d\"); \
         while (scanf(\"%ld\", &a) == 1) { if (a == 777) abort(); printf(\"%ld\\n\", b += a); }",
    );
    let place = totals_place();
    place.case(
        "secret/large-rare",
        "5\n1 2 777 4 5\n",
        "1\n3\n780\n784\n789\n",
    );
    place.write("a.c", crashes_on_777);
    let found = counterexample(stress(&place, "p a.c").says("the case secret/large-rare"));
    assert_eq!(found["input"], "1\n777\n");
    assert_eq!(found["verdict"], "RE");
}

#[test]
fn a_slow_program_gets_a_smaller_input_on_which_it_is_still_too_slow() {
    let hangs_from_three_numbers = c_main(
        "scanf(\"%ld\", &a); for (volatile long n = a; n >= 3;) {} \
         while (scanf(\"%ld\", &a) == 1) printf(\"%ld\\n\", b += a);",
    );
    let place = totals_place();
    place.write("a.c", hangs_from_three_numbers);
    let found = counterexample(stress(&place, "p a.c --time-limit 0.2s"));
    assert_eq!(found["input"], "3\n0 0 0\n");
    assert_eq!(found["verdict"], "TLE");
}

#[test]
fn a_right_program_is_told_how_much_was_tried() {
    let outcome = maze_place()
        .run("stress 2178 s/accepted/bfs.c --budget 1s --json -")
        .exits(0)
        .says("no failure on")
        .says("generated input");
    assert_eq!(outcome.result()["counterexample"], Value::Null);
}

#[test]
fn a_program_with_random_output_is_told_so() {
    let place = Place::new();
    place.write("random.sh", script("od -An -N8 -tu8 /dev/urandom"));
    let outcome = stress(&place, "2178 random.sh").says("changes from run to run");
    assert_eq!(counterexample(outcome)["unstable"], true);
}

#[test]
fn a_broken_generator_is_our_failure() {
    let settings = "reference = '../right.sh'\nstress.generator = 'make.sh'";
    let place = Place::new();
    place
        .echo_problem()
        .write("p/problem.toml", settings)
        .write("p/make.sh", script("echo no way >&2; exit 4"));
    place
        .run("stress p wrong.sh --seed 0")
        .exits(3)
        .says("no way")
        .says("p/make.sh 0 1");
}

#[test]
fn explain_gives_each_failing_student_an_input_that_is_no_secret() {
    let place = maze_place();
    place.copy_in("problems/2178", "p");
    let solutions = [
        "s/wrong_answer/never-up.c",
        "s/wrong_answer/right-and-down.c",
        "s/wrong_answer/counts-steps.c",
        "s/wrong_answer/small-infinity.c",
        "s/accepted/bfs.c",
    ];
    for (student, solution) in solutions.iter().enumerate() {
        place.write(&format!("class/student-{student}.c"), place.read(solution));
    }
    let report = grade_class(&place, "p class --explain --budget 4s")
        .exits(0)
        .json();
    let input_of = |student: usize| report["results"][student]["counterexample"]["input"].as_str();

    let shared = input_of(0).expect("the first student gets an input");
    assert_eq!(input_of(1), Some(shared), "those who fail alike share one");
    assert_eq!(input_of(2), Some(shared), "those who fail alike share one");
    assert_eq!(
        input_of(3),
        None,
        "a barely shrunk secret case is not shown"
    );
    assert_eq!(input_of(4), None, "a right program has no failing input");
    for (name, secret) in place.snapshot("p/secret") {
        assert_ne!(secret, shared.as_bytes(), "{name} is given away");
    }

    let page = place.read("graded/feedback/student-0.html");
    assert_contains(&page, shared);
    assert_contains(&page, "data:image/svg+xml");
    let overview = place.read("graded/index.html");
    // The third fails on that input too, but prints something else.
    assert_contains(&overview, "2 students: wrong answer on “");
}
