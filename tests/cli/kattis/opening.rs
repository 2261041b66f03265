//! A package's cases and limits, and what is refused.

use super::{MODERN, THREE_CASES, package};
use crate::support::*;

#[test]
fn a_package_opens_as_a_folder_or_zip_with_its_own_order_and_limits() {
    let place = package("name: Echo\nlimits:\n  memory: 300\n", &THREE_CASES);
    place.write("p/data/invalid_input/x.in", "");
    let files = place.snapshot("p").into_iter();
    let entries = files.map(|(name, content)| (format!("echo/{name}"), content));
    place.write("echo.zip", zip(entries));

    for problem in ["p", "echo.zip"] {
        let outcome = place.run(&format!("run {problem} --json -")).exits(0);
        assert_eq!(case_names(&outcome.result()), "sample/1 secret/10 secret/9");
        place
            .run(&format!("list {problem}"))
            .says("limits.memory 300 MB the package")
            .says("limits.output 8 MB");
    }
}

#[test]
fn each_version_has_its_own_order_of_cases() {
    let cases = [("secret/a", "1\n"), ("secret/a-big", "2\n")];
    let legacy = package("", &cases).grade("-- cat");
    assert_eq!(case_names(&legacy), "secret/a-big secret/a");
    let modern = package(MODERN, &cases).grade("-- cat");
    assert_eq!(case_names(&modern), "secret/a secret/a-big");
}

#[test]
fn a_timelimit_file_outranks_domjudges_settings() {
    let place = package("name: Echo", &THREE_CASES);
    place.write("p/domjudge-problem.ini", "timelimit='4'\n");
    place.run("list p").says("limits.time 4 s");
    place.write("p/.timelimit", "2.5\n");
    place.run("list p").says("limits.time 2.5 s");
}

/// A C program that starts with `first`, and answers the sample after 0.15 s of CPU time.
fn slow_solution(first: &str) -> String {
    let body = format!("{first} while (clock() < CLOCKS_PER_SEC * 0.15) {{}} puts(\"Yes 1.0\");");
    format!("#include <time.h>\n{}", c_main(&body))
}

#[test]
fn the_time_limit_is_inferred_from_the_accepted_solutions_once() {
    let limits = "limits:\n  time_resolution: 0.5\n  time_multipliers: {ac_to_time_limit: 4}\n";
    let place = package(&format!("{MODERN}{limits}"), &THREE_CASES[..1]);
    let logs_each_run = format!("echo >> {}; cat", place.path("log").display());
    place.write("p/submissions/accepted/cat.sh", script(&logs_each_run));
    place.write("p/submissions/accepted/slow.c", slow_solution(""));
    for _ in 0..2 {
        place
            .run("run p --isolation none -- sleep 30")
            .says("idle")
            .says("in 3");
    }
    assert_eq!(place.read("log"), "\n");
}

#[test]
fn the_time_limit_heeds_a_rule_for_one_group_and_does_without_unknown_languages() {
    let limits = "limits: {time_multipliers: {ac_to_time_limit: 8}}";
    let place = package(&format!("{MODERN}{limits}"), &THREE_CASES);
    let passes_only_the_sample = slow_solution("if (getchar() != 'Y') for (;;);");
    let rule = "time_limit_exceeded/slow.c: {sample: {permitted: [AC]}}";
    place
        .write(
            "p/submissions/time_limit_exceeded/slow.c",
            passes_only_the_sample,
        )
        .write("p/submissions/submissions.yaml", rule)
        .write("p/submissions/accepted/a.hs", "main = interact id")
        .write("spin.c", c_main("for (;;);"));
    place
        .run("run p spin.c --fail-fast")
        .says("without accepted/a.hs")
        .says("the limit is 2 s");
}

#[test]
fn a_case_needs_its_answer_even_with_a_validator() {
    let place = package("validation: custom", &[("secret/1", "7\n")]);
    place
        .write("p/output_validators/v.sh", script("exit 42"))
        .write("a.sh", script("cat"))
        .remove("p/data/secret/1.ans");
    place
        .run("run p a.sh")
        .exits(2)
        .says("has no expected output");
}

#[test]
fn a_key_that_changes_no_verdict_is_at_most_a_warning() {
    let keys = "source_url: https://example.org\nauthor: Staff\ndifficulty: 3\n";
    let place = package(&format!("{MODERN}{keys}"), &THREE_CASES);
    let outcome = place.run("run p -- cat").exits(0);
    outcome.says("the unknown key `difficulty`, which is ignored");
}

#[test]
fn a_name_that_starts_with_a_dash_is_ignored() {
    let cases = [
        ("secret/1", "1\n"),
        ("secret/-2", "2\n"),
        ("secret/-old/3", "3\n"),
    ];
    let place = package("validation: custom", &cases);
    place
        .write("p/output_validators/v.sh", script("exit 42"))
        .write("p/output_validators/-v.sh", script("exit 43"))
        .write("p/submissions/accepted/-old.sh", script("exit 1"));
    assert_eq!(case_names(&place.grade("-- cat")), "secret/1");
    place
        .run("verify p")
        .exits(0)
        .says("data/secret/-2.in is ignored");
}

#[test]
fn a_program_in_a_language_that_is_not_allowed_gets_no_mark() {
    let place = package(
        &format!("{MODERN}languages: [python3, cpp]"),
        &[("secret/1", "1\n")],
    );
    let in_c = c_main("puts(\"1\");");
    place.write("p/submissions/accepted/own.c", &in_c);
    assert_verdict(&place.grade_source("a.py", "print(1)"), "AC");
    place.write("a.c", &in_c);
    place
        .run("run p a.c")
        .exits(2)
        .says("`languages` are only python, cpp");
    place.run("run p p/submissions/accepted/own.c").exits(0);
}

#[test]
fn a_legacy_map_gives_flags_to_the_input_validator_that_it_names() {
    let place = package("", &THREE_CASES);
    let settings = "input_validator_flags: {name: strict, flags: up to 9}";
    place
        .write("p/data/testdata.yaml", settings)
        .write(
            "p/input_validators/strict.sh",
            script("[ \"$*\" = 'up to 9' ] && exit 42"),
        )
        .write(
            "p/input_validators/plain.sh",
            script("[ $# = 0 ] && exit 42"),
        );
    place.run("verify p").exits(0);
}

#[test]
fn a_globs_braces_may_have_spaces() {
    let place = package(MODERN, &THREE_CASES);
    place.write("p/submissions/other/cat.sh", script("cat"));
    let rules = "p/submissions/submissions.yaml";
    place.write(rules, "other/*: {'secret/{ 8, 9 }': {required: [AC]}}");
    place.run("verify p").exits(0);
    place.write(rules, "'other/{ dog, cat }.sh': {required: [WA]}");
    place.run("verify p").exits(1);
}

/// A file that uses a feature which gradekit lacks, and how the refusal names the feature.
struct Unsupported {
    file: &'static str,
    content: &'static str,
    named: &'static str,
}

const UNSUPPORTED: &[Unsupported] = &[
    Unsupported {
        file: "problem.yaml",
        content: "problem_format_version: 2031-01",
        named: "format version `2031-01`",
    },
    Unsupported {
        file: "problem.yaml",
        content: "problem_format_version: 2025-09\ntype: submit-answer",
        named: "`submit-answer`",
    },
    Unsupported {
        file: "problem.yaml",
        content: "problem_format_version: 2025-09\nvalidator_flags: case_sensitive",
        named: "`validator_flags`",
    },
    Unsupported {
        file: "problem.yaml",
        content: "validaton: custom",
        named: "did you mean `validation`",
    },
    Unsupported {
        file: "problem.yaml",
        content: "time_limit: 3",
        named: "`time_limit`",
    },
    Unsupported {
        file: "problem.yaml",
        content: "type: scoring\nscoring: {objective: min}",
        named: "`objective: min`",
    },
    Unsupported {
        file: "problem.yaml",
        content: "validator_flags: ignore_order",
        named: "`ignore_order`",
    },
    Unsupported {
        file: "problem.yaml",
        content: "limits: {memroy: 1}",
        named: "did you mean `memory`",
    },
    Unsupported {
        file: "data/testdata.yaml",
        content: "grading: custom",
        named: "a custom grader",
    },
    Unsupported {
        file: "data/testdata.yaml",
        content: "grader_flags: always_accept",
        named: "`always_accept`",
    },
    Unsupported {
        file: "static_validator/run",
        content: "",
        named: "a static validator",
    },
    Unsupported {
        file: "domjudge-problem.ini",
        content: "special_run=x",
        named: "`special_run`",
    },
];

#[test]
fn what_we_lack_is_refused_by_name() {
    for feature in UNSUPPORTED {
        let place = package("", &THREE_CASES);
        place.write(&format!("p/{}", feature.file), feature.content);
        place
            .run("run p -- cat")
            .exits(2)
            .says(feature.named)
            .says("does not support");
    }
}
