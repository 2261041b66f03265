//! Small failing inputs.

use serde_json::Value;

use crate::intake::grade_class;
use crate::support::*;

/// Far more than is needed, so that a slow machine finds the same.
const AMPLE: &str = "--budget 120s --json -";

fn maze_place() -> Place {
    let place = Place::new();
    place.copy_in("problems/2178/submissions", "s");
    place
}

fn found(outcome: Outcome) -> Value {
    outcome.exits(1).result()["counterexample"].take()
}

fn cells(found: &Value) -> usize {
    found["input"]
        .as_str()
        .unwrap()
        .split_whitespace()
        .take(2)
        .map(|side| side.parse::<usize>().unwrap())
        .product()
}

/// The fewest cells of a maze that `solution` fails on, by trying every maze with fewer than `below`.
fn fewest_cells(place: &Place, solution: &str, below: usize) -> Option<usize> {
    let sizes = |cells: usize| {
        (2..=cells / 2)
            .filter(move |rows| cells.is_multiple_of(*rows))
            .map(move |rows| (rows, cells / rows))
    };
    (4..below).find(|cells| {
        let problem = format!("all-{cells}");
        for (rows, columns) in
            sizes(*cells).filter(|_| !place.path(&format!("{problem}/problem.toml")).exists())
        {
            for inner in 0..1_u32 << (cells - 2) {
                let grid = format!("1{inner:0width$b}1", width = cells - 2).into_bytes();
                if let Some(answer) = shortest(&grid, columns) {
                    let input = [format!("{rows} {columns}").as_bytes()]
                        .into_iter()
                        .chain(grid.chunks(columns))
                        .collect::<Vec<_>>()
                        .join(&b'\n');
                    place
                        .write(&format!("{problem}/{rows}-{inner}.in"), input)
                        .write(&format!("{problem}/{rows}-{inner}.out"), answer.to_string());
                }
            }
        }
        sizes(*cells).next().is_some()
            && place
                .write(&format!("{problem}/problem.toml"), "")
                .run(&format!("run {problem} {solution} --fail-fast -q"))
                .code
                == Some(1)
    })
}

/// A flood fill, which shares nothing with the built-in solver.
fn shortest(grid: &[u8], columns: usize) -> Option<usize> {
    let mut reached = vec![0_usize];
    let touches = |a: usize, b: usize| {
        (a / columns).abs_diff(b / columns) + (a % columns).abs_diff(b % columns) <= 1
    };
    (1..=grid.len()).find(|_| {
        let is_there = reached.contains(&(grid.len() - 1));
        reached = (0..grid.len())
            .filter(|cell| grid[*cell] == b'1' && reached.iter().any(|near| touches(*near, *cell)))
            .collect();
        is_there
    })
}

#[test]
fn each_wrong_solution_gets_a_maze_of_at_most_twice_the_fewest_cells() {
    let place = maze_place();
    let in_c = [
        "never-up",
        "never-left",
        "right-and-down",
        "diagonal-steps",
        "counts-steps",
        "rows-for-columns",
        "wraps-rows",
        "strict-bounds",
        "stack-for-queue",
    ];
    let in_python = [
        "wrong_answer/negative-index.py",
        "run_time_error/row-as-number.py",
    ]
    .map(String::from);
    for solution in in_c
        .map(|name| format!("wrong_answer/{name}.c"))
        .into_iter()
        .chain(in_python.into_iter().filter(|_| installed(&["python3"])))
    {
        let cells = cells(&found(
            place.run(&format!("stress 2178 s/{solution} {AMPLE}")),
        ));
        assert_eq!(
            fewest_cells(&place, &format!("s/{solution}"), cells.div_ceil(2)),
            None,
            "{solution} got {cells} cells"
        );
    }
    assert_eq!(
        fewest_cells(&place, "s/wrong_answer/diagonal-steps.c", 9),
        Some(4),
        "the exhaustive search finds what there is"
    );
}

#[test]
fn a_seed_finds_the_same_input_at_any_job_count() {
    let place = maze_place();
    let inputs = [1, 2, 7].map(|jobs| {
        found(place.run(&format!(
            "stress 2178 s/wrong_answer/never-up.c --seed 5 -j {jobs} {AMPLE}"
        )))
    });
    assert!(
        inputs[0] == inputs[1] && inputs[0] == inputs[2],
        "{inputs:#?}"
    );
    assert_mentions(&inputs[0]["picture"], "<svg");
    place
        .run("run 2178 s/wrong_answer/never-up.c")
        .says("gradekit stress 2178 s/wrong_answer/never-up.c")
        .says("o: a shortest path, 15 cells");
}

#[test]
fn forty_numbers_come_down_to_a_few_and_can_be_saved() {
    let place = Place::new();
    place.copy_in("problems/running-totals", "p");
    let input = found(place.run(&format!(
        "stress p p/submissions/wrong_answer/int-total.c --save secret/large-tiny {AMPLE}"
    )))["input"]
        .take();
    assert!(
        ["2", "3"].contains(&input.as_str().unwrap().lines().next().unwrap()),
        "{input}"
    );
    assert_eq!(place.read("p/secret/large-tiny.in"), input);
    place.run("run p --case secret/large-tiny").exits(0);
    place
        .run("stress p p/submissions/wrong_answer/int-total.c --save secret/large-tiny")
        .exits(2)
        .says("exists already");

    place
        .write(
            "p/problem.toml",
            place
                .read("p/problem.toml")
                .replace("validator = \"validator.c\"", "")
                .replace("max_size = 2000", "max_size = 50"),
        )
        .remove("p/secret/large-tiny.in");
    let outcome = place
        .run(&format!(
            "stress p p/submissions/wrong_answer/int-total.c {AMPLE}"
        ))
        .says("only smaller generator sizes");
    assert!(
        found(outcome)["input"]
            .as_str()
            .unwrap()
            .starts_with("40\n")
    );
}

#[test]
fn a_bug_that_only_a_case_shows_is_shrunk_from_that_case() {
    let place = Place::new();
    place.copy_in("problems/running-totals", "p").case(
        "secret/large-rare",
        "5\n1 2 777 4 5\n",
        "1\n3\n780\n784\n789\n",
    );
    place.write(
        "a.c",
        c_main(
            "scanf(\"%*d\"); while (scanf(\"%ld\", &a) == 1) { if (a == 777) abort(); printf(\"%ld\\n\", b += a); }",
        ),
    );
    let found = found(
        place
            .run(&format!("stress p a.c {AMPLE}"))
            .says("the case secret/large-rare"),
    );
    assert_eq!(
        (&found["input"], &found["verdict"]),
        (&"1\n777\n".into(), &"RE".into())
    );
}

#[test]
fn a_slow_program_gets_a_smaller_input_on_which_it_is_still_too_slow() {
    let place = Place::new();
    place.copy_in("problems/running-totals", "p");
    place.write("a.c", c_main("scanf(\"%ld\", &a); for (volatile long n = a; n >= 3;) {} while (scanf(\"%ld\", &a) == 1) printf(\"%ld\\n\", b += a);"));
    let found = found(place.run(&format!("stress p a.c --time-limit 0.2s {AMPLE}")));
    assert_eq!(
        (&found["input"], &found["verdict"]),
        (&"3\n0 0 0\n".into(), &"TLE".into())
    );
}

#[test]
fn a_right_program_is_told_how_much_was_tried_and_a_random_one_that_it_is() {
    let place = maze_place();
    let outcome = place
        .run("stress 2178 s/accepted/bfs.c --budget 1s --json -")
        .exits(0)
        .says("no failure on")
        .says("generated input");
    assert!(outcome.result()["counterexample"].is_null());
    place.write("random.sh", script("od -An -N8 -tu8 /dev/urandom"));
    assert_eq!(
        found(
            place
                .run(&format!("stress 2178 random.sh {AMPLE}"))
                .says("changes from run to run")
        )["unstable"],
        true
    );
}

#[test]
fn a_broken_generator_is_our_failure() {
    let place = Place::new();
    place
        .echo_problem()
        .write(
            "p/problem.toml",
            "reference = '../right.sh'\nstress.generator = 'make.sh'",
        )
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
    for (student, solution) in [
        "never-up",
        "right-and-down",
        "counts-steps",
        "small-infinity",
    ]
    .iter()
    .enumerate()
    {
        place.write(
            &format!("class/student-{student}.c"),
            place.read(&format!("s/wrong_answer/{solution}.c")),
        );
    }
    place
        .copy_in("problems/2178", "p")
        .write("class/student-4.c", place.read("s/accepted/bfs.c"));
    let report = grade_class(&place, "p class --explain --budget 4s")
        .exits(0)
        .json();
    let inputs = Vec::from_iter(
        (0..5).map(|student| report["results"][student]["counterexample"]["input"].as_str()),
    );
    assert!(
        inputs[0].is_some() && inputs[1] == inputs[0] && inputs[2] == inputs[0],
        "those who fail alike share one: {inputs:?}"
    );
    assert_eq!(
        inputs[3..],
        [None, None],
        "a barely shrunk secret case is not shown"
    );
    assert!(
        place
            .snapshot("p/secret")
            .iter()
            .all(|(_, case)| !inputs.contains(&str::from_utf8(case).ok()))
    );
    let page = place.read("graded/feedback/student-0.html");
    assert!(page.contains(inputs[0].unwrap()) && page.contains("data:image/svg+xml"));
    assert!(
        place
            .read("graded/index.html")
            .contains("3 students: broken by this input")
    );
}
