//! DMOJ's problems.

use crate::support::*;

/// A problem `p` with the files `a` and `b`, each of which holds its name.
fn problem(settings: &str) -> Place {
    let place = Place::new();
    place.write_all(&[("p/init.yml", settings), ("p/a", "a\n"), ("p/b", "b\n")]);
    place
}

#[test]
fn a_batch_needs_all_its_cases_and_those_that_it_depends_on() {
    let place = problem(
        "points: 5\ntest_cases:\n\
         - {batched: [{in: a, out: a}, {in: a, out: a}], points: 10}\n\
         - {batched: [{in: b, out: b}, {in: a, out: a}], points: 20}\n\
         - {batched: [{in: a, out: a}], points: 40, dependencies: [2]}\n\
         - {in: a, out: a}\n",
    );
    let result = place.grade("-- echo a");
    assert_eq!(verdicts(&result), "AC AC WA SKIP SKIP AC");
    assert_eq!(
        (&result["score"], &result["max_score"]),
        (&15.0.into(), &75.0.into())
    );
}

#[test]
fn nothing_is_earned_after_a_failure_that_is_worth_nothing() {
    let place = problem("pretest_test_cases: [{in: b, out: b}]\ntest_cases: [{in: a, out: a}]");
    assert_eq!(place.grade("-- echo a")["score"], 0.0);
    assert_eq!(place.grade("-- cat")["score"], 1.0);
}

#[test]
fn cases_are_found_in_the_archive_by_their_numbers() {
    let place = problem("archive: data.zip\ntest_cases: {case_points: [30, 70]}");
    let mut entries = Vec::new();
    for (name, text) in [("x.10", "a"), ("x.2-2", "b"), ("x.2-1", "a")] {
        entries.extend([(format!("{name}.in"), text), (format!("{name}.out"), text)]);
    }
    place.write("p/data.zip", zip(entries));
    for flags in ["", "--no-cache"] {
        let result = place.grade(&format!("{flags} -- echo a"));
        assert_eq!(case_names(&result), "batch-1/x.2-1 batch-1/x.2-2 x.10");
        assert_eq!(result["score"], 70.0);
    }
}

#[test]
fn each_case_has_its_own_standard_checker() {
    let place = problem(
        "in: printed\nout: wanted\ntest_cases:\n- {}\n- {checker: floats}\n\
         - {checker: {name: floatsrel, args: {precision: 2}}}\n\
         - {checker: {name: floatsabs, args: {precision: 2}}}\n\
         - {checker: sorted, in: swapped}\n- {checker: identical, in: spaced}\n- {in: spaced}",
    );
    place.write_all(&[
        ("p/wanted", "100 x\n2\n"),
        ("p/printed", "100.5 x\n2\n"),
        ("p/swapped", "2\n100 x\n"),
        ("p/spaced", "100  x\n\n2\n"),
    ]);
    assert_eq!(verdicts(&place.grade("-- cat")), "WA WA AC WA AC WA AC");
}

#[test]
fn a_generator_gives_the_input_and_the_answer() {
    let place =
        problem("generator: make.py\ntest_cases: [{generator_args: [1]}, {generator_args: [2]}]");
    place.write(
        "p/make.py",
        "import sys\nprint(sys.argv[1])\nprint(int(sys.argv[1]) ** 2, file=sys.stderr)",
    );
    assert_eq!(verdicts(&place.grade("-- cat")), "AC WA");
}

#[test]
fn a_bridged_checker_accepts_rejects_or_fails() {
    let place = problem(
        "checker: {name: bridged, args: {files: check.py, lang: PY3}}\ntest_cases: [{in: a}]",
    );
    place.write(
        "p/check.py",
        "import sys\nsys.exit(int(open(sys.argv[2]).read()))",
    );
    assert_eq!(verdicts(&place.grade("-- echo 0")), "AC");
    assert_eq!(verdicts(&place.grade("-- echo 1")), "WA");
    assert_our_failure(&place.grade("-- echo 2"));
}

#[test]
fn neither_side_of_an_unbuffered_dialogue_has_to_flush() {
    let place = problem("unbuffered: true\ninteractive: {files: talk.c}\ntest_cases: [{in: a}]");
    place.write_all(&[
        (
            "p/talk.c",
            &c_main("int n = 0; puts(\"21\"); scanf(\"%d\", &n); puts(\"0\"); return n != 42;"),
        ),
        (
            "right.c",
            &c_main("int n; scanf(\"%d\", &n); printf(\"%d\\n\", 2 * n); scanf(\"%d\", &n);"),
        ),
        (
            "wrong.py",
            "import sys\nprint(sys.stdin.readline())\nsys.stdin.readline()",
        ),
    ]);
    assert_eq!(verdicts(&place.grade("right.c")), "AC");
    assert_eq!(verdicts(&place.grade("wrong.py")), "WA");
}

#[test]
fn a_signature_grader_gives_the_submission_its_header_and_ignores_its_main() {
    let place = problem(
        "signature_grader: {entry: entry.c, header: next.h}\ntest_cases: [{in: a, out: b}]",
    );
    place.write_all(&[
        ("p/next.h", "typedef int letter;\nletter next(letter);"),
        (
            "p/entry.c",
            "#include <stdio.h>\n#include \"next.h\"\nint main() { putchar(next(getchar())); }",
        ),
        (
            "right.cpp",
            "letter next(letter it) { return it + 1; }\nint main() { return 1; }",
        ),
        ("wrong.c", "letter next(letter it) { return it; }"),
    ]);
    assert_eq!(verdicts(&place.grade("right.cpp")), "AC");
    assert_eq!(verdicts(&place.grade("wrong.c")), "WA");
}

#[test]
fn the_lack_of_a_time_limit_is_pointed_out() {
    let place = problem("test_cases: [{in: a, out: a}]");
    place.run("list p").exits(0).says("has no time limit");
    place.write("p/problem.toml", "[limits]\ntime = \"1s\"");
    place.run("list p").exits(0).never_says("has no time limit");
}

#[test]
fn what_cannot_be_graded_as_dmoj_would_is_refused() {
    for (settings, words) in [
        ("custom_judge: judge.py", "`custom_judge`"),
        ("checker: check.py", "`check.py`"),
        ("checker: linecount", "`linecount`"),
        (
            "checker: {name: bridged, args: {files: a, type: peg}}",
            "`peg`",
        ),
        ("binary_data: true", "`binary_data`"),
        ("points+: 1 + 1", "`points+`"),
        ("piont: 2", "`piont`"),
        ("out: ../b", "outside the problem's folder"),
        ("out: c", "no such file"),
        ("archive: a", "p/a"),
    ] {
        let place = problem(&format!("{settings}\ntest_cases: [{{in: a}}]"));
        place.run("list p").exits(2).says(words);
    }
}
