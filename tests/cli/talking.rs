//! Comparing the output of programs that talk.

use crate::support::*;

const ASKS_AND_ADDS: &str =
    "printf 'Enter a: '; read a; printf 'Enter b: '; read b; echo $((a + b))";

/// The problem `p` with one sum, and the program `talks`, which asks for its numbers.
fn sum_with(settings: &str, expected: &str) -> Place {
    let place = Place::new();
    place
        .write("p/problem.toml", format!("[compare]\n{settings}\n"))
        .write("p/1.in", "7\n8\n")
        .write("p/1.out", expected)
        .write_executable("talks", ASKS_AND_ADDS);
    place
}

#[test]
fn each_rule_lets_prompts_pass_and_no_wrong_answer() {
    for (settings, right, wrong) in [
        ("mode = 'contains'", "15\n", "5\n"),
        ("mode = 'numbers'", "15.0\n", "-15\n"),
        ("mode = 'regex'", ": 1\\d$\n", ": \\d$\n"),
        ("ignore = ['Enter [^:]*: *']", "15\n", "5\n"),
    ] {
        sum_with(settings, right).run("run p talks").exits(0);
        sum_with(settings, wrong).run("run p talks").exits(1);
    }
}

#[test]
fn a_bad_pattern_in_the_settings_is_pointed_at() {
    let place = sum_with("ignore = ['fine', '(open']", "15\n");
    let outcome = place.run("run p talks").exits(2);
    outcome.says("problem.toml:2").says("unclosed group");
}

#[test]
fn a_bad_pattern_in_an_expected_file_is_refused() {
    let place = sum_with("mode = 'regex'", "sum [15\n");
    let outcome = place.run("run p talks").exits(2);
    outcome.says("1.out").says("column 5");
}

#[test]
fn an_expected_text_that_tests_nothing_gets_a_warning() {
    let place = sum_with("mode = 'contains'", "\n");
    place.run("run p talks").says("wrong outputs pass");
}

#[test]
fn the_class_report_names_the_rule_that_would_pass_many() {
    let place = sum_with("", "15\n");
    place.write("gradekit.toml", SHELL);
    for (student, printed) in ["Sum: 15", "is 15", "15 it is", "Sum: 150"]
        .iter()
        .enumerate()
    {
        place.write(
            &format!("in/student-0{student}.sh"),
            format!("echo {printed}\n"),
        );
    }
    place
        .run(&format!("class p in {}", class_flags("graded")))
        .says("`mode = \"contains\"` accepts every failing output of 3 students")
        .never_says("mode = \"numbers\"");
}
