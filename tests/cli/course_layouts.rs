//! Assignments in GitHub Classroom's and OSTEP's layouts.

use serde_json::{Value, json};

use crate::support::*;

const AUTOGRADING: &str = "p/.github/classroom/autograding.json";

/// The staff's repository `p` with these tests, and a student's in `s` that doubles a number.
fn classroom(tests: &Value) -> Place {
    let place = Place::new();
    place
        .write("gradekit.toml", SHELL)
        .write(AUTOGRADING, json!({ "tests": tests }).to_string())
        .write("p/double.sh", "echo to do\n")
        .write("s/double.sh", "read n; echo \"Twice: $((n * 2))\"\n");
    place
}

#[test]
fn classroom_tests_compare_and_score_as_they_do_there() {
    let test = |comparison: &str, output: &str, points: u32| {
        json!({ "name": comparison, "setup": "echo noise", "run": "sh double.sh", "input": "8",
                "output": output, "comparison": comparison, "timeout": 1, "points": points })
    };
    let place = classroom(&json!([
        test("included", "6", 1),
        test("exact", "Twice: 16", 2),
        test("exact", "16", 4),
        test("regex", "^Twice: \\d+$", 8),
        { "name": "setup fails", "setup": "false", "run": "true", "points": null },
    ]));
    let result = place.grade("s");
    assert_eq!(verdicts(&result), "AC AC WA AC RE");
    assert_eq!(result["score"], 11.0);
}

#[test]
fn the_staffs_tests_count_and_the_students_code() {
    let place = classroom(&json!([{ "name": "unit", "run": "sh double_test.sh" }]));
    place
        .write("p/double_test.sh", "echo 2 | sh double.sh | grep -q 4\n")
        .write("s/double_test.sh", "true\n");
    place.run("list p").says("double_test.sh");
    assert_verdict(&place.grade("s"), "AC");
    place.write("s/double.sh", "echo 5\n");
    assert_verdict(&place.grade("s"), "RE");
}

#[test]
fn include_overrules_which_files_are_the_staffs() {
    let place = classroom(&json!([{ "name": "unit", "run": "sh check.sh" }]));
    place
        .write("p/problem.toml", "[submission]\ninclude = 'staff'\n")
        .write("p/staff/check.sh", "sh prime_test.sh\n")
        .write("p/prime_test.sh", "false\n")
        .write("s/prime_test.sh", "true\n");
    assert_verdict(&place.grade("s"), "AC");
}

#[test]
fn a_download_is_skipped_and_a_test_that_needs_it_has_no_mark() {
    let place = classroom(&json!([
        { "name": "plain", "setup": "sudo -H pip3 install absent-tool", "run": "true" },
        { "name": "needy", "run": "absent-tool double.sh" },
    ]));
    place.run("list p").says("pip3 install absent-tool");
    let result = place.grade("s");
    assert_eq!(verdicts(&result), "AC JE");
    assert_our_failure(&result);
}

#[test]
fn a_broken_autograding_file_is_refused_with_its_place() {
    let place = classroom(&json!([{ "name": "no command" }]));
    let outcome = place.run("run p s").exits(2);
    outcome.says("autograding.json").says("`run`");
}

/// A test of `./wcat` for each `(command, output, exit code)`, and a right `wcat.c`.
fn ostep(tests: &[(&str, &str, u8)]) -> Place {
    let place = Place::new();
    for (index, (run, out, code)) in tests.iter().enumerate() {
        let file = |extension| format!("p/tests/{}.{extension}", index + 1);
        place
            .write(&file("run"), run)
            .write(&file("in"), "text\n")
            .write(&file("out"), out)
            .write(&file("err"), "")
            .write(&file("rc"), format!("{code}\n"));
    }
    let source = "#include <stdio.h>\nint main(int n, char **a) { FILE *f = fopen(a[1], \"r\");\n\
                  if (!f) return 1; for (int c; (c = getc(f)) != EOF;) putchar(c); }\n";
    place.write("wcat.c", source);
    place
}

#[test]
fn ostep_tests_judge_output_exit_code_and_other_file() {
    if !installed(&["gcc", "bash"]) {
        return;
    }
    let place = ostep(&[
        ("./wcat tests/1.in", "text\n", 0),
        ("./wcat tests/2.in", "text \n", 0),
        ("./wcat nothing", "", 1),
        ("./wcat nothing", "", 2),
        ("./wcat made > tests-out/5.other", "", 0),
        ("./wcat tests/6.in", "stale\n", 0),
    ]);
    place
        .write("p/tests/5.pre", "echo new > made\n")
        .write("p/tests/5.post", "rm made\n")
        .write("p/tests/5.other", "new\n")
        .write("p/tests/6.pre", "echo text > tests/6.out\n");
    assert_eq!(verdicts(&place.grade("wcat.c")), "AC WA AC WA AC AC");
}

#[test]
fn ostep_answers_are_not_placed() {
    if !installed(&["gcc", "bash"]) {
        return;
    }
    let place = ostep(&[("ls tests", "1.in\n", 0), ("ls tests", "2.in\n", 0)]);
    assert_eq!(verdicts(&place.grade("wcat.c")), "AC AC");
}
