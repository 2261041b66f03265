use crate::support::*;

const MODERN: &str = "problem_format_version: 2025-09\nname: {en: Echo}\n";

/// `p`, whose cases are named with their input, which is also their answer.
fn package(yaml: &str, cases: &[(&str, &str)]) -> Place {
    let place = Place::new();
    place
        .write("p/problem.yaml", yaml)
        .write("p/submissions/accepted/cat.sh", script("cat"));
    cases.iter().for_each(|(name, text)| {
        _ = place
            .write(&format!("p/data/{name}.in"), text)
            .write(&format!("p/data/{name}.ans"), text)
    });
    place
}

const THREE: [(&str, &str); 3] = [
    ("sample/1", "Yes 1.0\n"),
    ("secret/10", "a\n"),
    ("secret/9", "b\n"),
];

#[test]
fn a_package_opens_as_a_folder_or_zip_with_its_own_order_and_limits() {
    let place = package("name: Echo\nlimits:\n  memory: 300\n", &THREE);
    place.write("p/data/invalid_input/x.in", "").write(
        "echo.zip",
        zip(place
            .snapshot("p")
            .into_iter()
            .map(|(name, content)| (format!("echo/{name}"), content))),
    );
    for problem in ["p", "echo.zip"] {
        assert_eq!(
            each(
                &place
                    .run(&format!("run {problem} --json -"))
                    .exits(0)
                    .result()["cases"],
                "name"
            ),
            "sample/1 secret/10 secret/9"
        );
        place
            .run(&format!("list {problem}"))
            .says("limits.memory 300 MB the package")
            .says("limits.output 8 MB");
    }
    place
        .write("p/domjudge-problem.ini", "timelimit='4'\n")
        .run("list p")
        .says("limits.time 4 s");
    place
        .write("p/.timelimit", "2.5\n")
        .run("list p")
        .says("limits.time 2.5 s");
}

#[test]
fn the_time_limit_is_inferred_from_the_accepted_solutions_once() {
    let place = package(
        &format!(
            "{MODERN}limits:\n  time_resolution: 0.5\n  time_multipliers: {{ac_to_time_limit: 4}}\n"
        ),
        &THREE[..1],
    );
    let slow = c_main("while (clock() < CLOCKS_PER_SEC * 0.15) {} puts(\"Yes 1.0\");");
    place.write(
        "p/submissions/accepted/slow.c",
        format!("#include <time.h>\n{slow}"),
    );
    place.write(
        "p/submissions/accepted/cat.sh",
        script(&format!("echo >> {}; cat", place.path("log").display())),
    );
    for _ in 0..2 {
        place
            .run("run p --isolation none -- sleep 30")
            .says("idle")
            .says("in 3");
    }
    assert_eq!(place.read("log"), "\n");
}

#[test]
fn the_default_validator_has_its_own_rules_and_flags_by_group() {
    let place = package(
        "validator_flags: float_tolerance 1e-3",
        &[
            ("sample/1", "Yes 1.0\n"),
            ("secret/a/1", "Yes 1.0\n"),
            ("secret/b/1", "Yes 1.0\n"),
        ],
    );
    place
        .write(
            "p/data/secret/a/testdata.yaml",
            "output_validator_flags: case_sensitive",
        )
        .write(
            "p/data/secret/b/testdata.yaml",
            "output_validator_flags: space_change_sensitive",
        );
    for (printed, expected) in [
        ("yes 1.0001\\n", "AC WA AC"),
        ("Yes\\n\\v1", "AC AC WA"),
        ("Yes 1.01\\n", "WA WA WA"),
        ("Yes\\0 0x1\\n", "AC AC AC"),
    ] {
        assert_eq!(
            verdicts(&place.grade(&format!("-- printf '{printed}'"))),
            expected,
            "{printed}"
        );
    }
}

#[test]
fn a_validator_may_have_build_and_run_scripts() {
    let place = package("validation: custom\nvalidator_flags: 42", &THREE);
    place
        .write("p/output_validators/v/build", "cc -o run v.c")
        .write("p/output_validators/v/v.c", c_main("return atoi(argv[4]);"));
    assert_verdict(&place.grade("-- echo anything"), "AC");
}

#[test]
fn legacy_groups_are_scored_by_the_default_grader() {
    let place = package(
        "type: scoring",
        &[
            ("sample/1", "s\n"),
            ("secret/a/1", "a\n"),
            ("secret/a/2", "a\n"),
            ("secret/b/1", "b\n"),
            ("secret/b/2", "c\n"),
        ],
    );
    place.write_all(&[
        (
            "p/data/testdata.yaml",
            "on_reject: continue\ngrader_flags: ignore_sample",
        ),
        ("p/data/sample/testdata.yaml", "grader_flags: first_error"),
        (
            "p/data/secret/testdata.yaml",
            "grader_flags: first_error accept_if_any_accepted",
        ),
        (
            "p/data/secret/a/testdata.yaml",
            "on_reject: break\naccept_score: 30\ngrader_flags: min",
        ),
        (
            "p/data/secret/b/testdata.yaml",
            "on_reject: break\naccept_score: 70\ngrader_flags: min",
        ),
        ("p/submissions/partially_accepted/a.sh", &script("echo a")),
        ("p/submissions/wrong_answer/x.sh", &script("echo x")),
    ]);
    let result = place.grade("-- echo a");
    assert_eq!(
        (verdicts(&result), &result["score"], &result["max_score"]),
        ("WA AC AC WA SKIP".into(), &30.0.into(), &100.0.into())
    );
    place.run("verify p").exits(0);
}

#[test]
fn modern_groups_have_scores_dependencies_and_multipliers() {
    let place = package(
        &format!("{MODERN}type: scoring"),
        &[
            ("secret/a/1", "1\n"),
            ("secret/b/1", "0.5\n"),
            ("secret/b/2", "1\n"),
            ("secret/c/1", "0.25\n"),
        ],
    );
    place.write_all(&[
        ("p/data/secret/a/test_group.yaml", "max_score: 20"),
        ("p/data/secret/b/test_group.yaml", "max_score: 40\nscore_aggregation: sum\nrequire_pass: secret/a"),
        ("p/data/secret/c/test_group.yaml", "max_score: 40\nscore_aggregation: min"),
        ("p/output_validator/run", &script("read out; [ $out = $(cat $2) ] || exit 43; [ $out = 1 ] || echo $out > $3score_multiplier.txt; exit 42")),
    ]);
    assert_eq!(place.grade("-- cat")["score"], 20.0 + 30.0 + 10.0);
    let result = place.grade("-- sed s/^1/2/");
    assert_eq!(
        (verdicts(&result), &result["score"]),
        ("WA SKIP SKIP PA".into(), &10.0.into())
    );
}

#[test]
fn multi_pass_problems_run_the_submission_again() {
    let place = package(
        &format!("{MODERN}type: multi-pass\nlimits: {{time_limit: 1}}"),
        &[("secret/1", "1\n")],
    );
    let validator = "read out; [ $out = $(cat $1) ] || exit 43; [ -e $3seen ] && [ $out = LAST ] && exit 42; touch $3seen; echo $((out + 1)) > $3nextpass.in; exit 42";
    place.write(
        "p/output_validator/run",
        script(&validator.replace("LAST", "2")),
    );
    assert_eq!(
        ["-- cat", "-- echo 1"].map(|command| verdicts(&place.grade(command))),
        ["AC", "WA"]
    );
    assert_verdict(
        &place
            .write(
                "p/output_validator/run",
                script(&validator.replace("LAST", "3")),
            )
            .grade("-- cat"),
        "JE",
    );
}

#[test]
fn included_files_arguments_and_case_files_reach_the_submission() {
    let place = package(
        &format!("{MODERN}limits: {{time_limit: 1}}"),
        &[("secret/1", "3 arg file\n")],
    );
    let driver = c_main(
        "int solve(void); char word[9]; fscanf(fopen(\"extra\", \"r\"), \"%8s\", word); printf(\"%d %s %s\", solve(), argv[1], word);",
    );
    place.write_all(&[
        ("p/include/c/main.c", &driver),
        ("p/data/secret/1.yaml", "args: [arg]"),
        ("p/data/secret/1.files/extra", "file"),
    ]);
    assert_verdict(
        &place.grade_source("mine.c", "int solve(void) { return 3; }"),
        "AC",
    );
}

#[test]
fn verify_follows_each_versions_rules() {
    let wrong_then_crashes = script("read line; [ \"$line\" = b ] && exit 1; echo x");
    let legacy = package("", &THREE);
    legacy
        .write("p/submissions/wrong_answer/a.sh", &wrong_then_crashes)
        .run("verify p")
        .exits(0);
    legacy
        .write("p/input_validators/v.sh", script("grep -q a || exit 42"))
        .run("verify p")
        .exits(1)
        .says("secret/10 is not a valid input");

    let modern = package(MODERN, &THREE);
    modern
        .write("p/submissions/wrong_answer/a.sh", &wrong_then_crashes)
        .run("verify p")
        .exits(1)
        .says("got RE on secret/9");
    modern
        .write(
            "p/submissions/submissions.yaml",
            "wrong_answer:\n  permitted: [AC, WA, RTE]",
        )
        .run("verify p")
        .exits(0);
    let by_group =
        "wrong_answer:\n  permitted: [WA, RTE]\n'*/a.{sh,py}':\n  sample:\n    permitted: [AC]";
    modern
        .write("p/submissions/submissions.yaml", by_group)
        .run("verify p")
        .exits(1)
        .says("got WA on sample/1");
}

#[test]
fn what_we_lack_is_refused_by_name() {
    for (file, content, name) in [
        (
            "problem.yaml",
            "problem_format_version: 2031-01",
            "format version `2031-01`",
        ),
        (
            "problem.yaml",
            "problem_format_version: 2025-09\ntype: submit-answer",
            "`submit-answer`",
        ),
        (
            "problem.yaml",
            "problem_format_version: 2025-09\nlanguages: [cpp]",
            "`languages`",
        ),
        (
            "problem.yaml",
            "type: scoring\nscoring: {objective: min}",
            "`objective: min`",
        ),
        (
            "problem.yaml",
            "validator_flags: ignore_order",
            "`ignore_order`",
        ),
        (
            "problem.yaml",
            "limits: {memroy: 1}",
            "did you mean `memory`",
        ),
        ("data/testdata.yaml", "grading: custom", "a custom grader"),
        (
            "data/testdata.yaml",
            "grader_flags: always_accept",
            "`always_accept`",
        ),
        ("static_validator/run", "", "a static validator"),
        ("domjudge-problem.ini", "special_run=x", "`special_run`"),
    ] {
        package("", &THREE)
            .write(&format!("p/{file}"), content)
            .run("run p -- cat")
            .exits(2)
            .says(name)
            .says("does not support");
    }
}

#[test]
fn the_time_limit_heeds_a_rule_for_one_group_and_does_without_unknown_languages() {
    let place = package(
        &format!("{MODERN}limits: {{time_multipliers: {{ac_to_time_limit: 8}}}}"),
        &THREE,
    );
    let slow = c_main(
        "if (getchar() != 'Y') for (;;); while (clock() < CLOCKS_PER_SEC * 0.15) {} puts(\"Yes 1.0\");",
    );
    place.write_all(&[
        (
            "p/submissions/time_limit_exceeded/slow.c",
            &format!("#include <time.h>\n{slow}"),
        ),
        (
            "p/submissions/submissions.yaml",
            "time_limit_exceeded/slow.c: {sample: {permitted: [AC]}}",
        ),
        ("p/submissions/accepted/a.hs", "main = interact id"),
    ]);
    place
        .write("spin.c", c_main("for (;;);"))
        .run("run p spin.c --fail-fast")
        .says("without accepted/a.hs")
        .says("the limit is 2 s");
}

#[test]
fn data_reaches_submissions_and_validators() {
    let place = package("validation: custom", &[("secret/1", "7\n")]);
    let reads = |path: &str| format!("fscanf(fopen(\"{path}\", \"r\"), \"%ld\", &a);");
    place.write_all(&[
        ("p/include/c/seven.txt", "7"),
        ("p/output_validators/v/table.txt", "7"),
        (
            "p/output_validators/v/v.c",
            &c_main(&format!(
                "{} scanf(\"%ld\", &b); return a == b ? 42 : 43;",
                reads("../program/table.txt")
            )),
        ),
    ]);
    assert_verdict(
        &place.grade_source(
            "a.c",
            c_main(&format!("{} printf(\"%ld\", a);", reads("seven.txt"))),
        ),
        "AC",
    );
    place
        .remove("p/data/secret/1.ans")
        .run("run p a.c")
        .exits(2)
        .says("has no expected output");
}

#[test]
fn a_score_beyond_its_bounds_is_our_failure() {
    let place = package(
        &format!("{MODERN}type: scoring\nlimits: {{time_limit: 1}}"),
        &[("secret/a/1", "1\n"), ("secret/b/1", "1\n")],
    );
    place
        .write("p/data/secret/a/test_group.yaml", "max_score: 60")
        .write("p/data/secret/b/test_group.yaml", "max_score: 70");
    assert_mentions(&place.grade("-- cat")["message"], "add up to 130");
    place.write("p/data/secret/b/test_group.yaml", "max_score: 40");
    place.write(
        "p/output_validator/run",
        script("echo 0 > $3score_multiplier.txt; exit 42"),
    );
    assert_verdict(&place.grade("-- cat"), "JE");
}

#[test]
fn a_draft_may_be_scored_by_legacy_keys_and_the_grader_picks_the_failure() {
    let place = package(
        "problem_format_version: 2023-07-draft\ntype: pass-fail\ntype: scoring",
        &THREE,
    );
    place.write(
        "p/data/testdata.yaml",
        "on_reject: continue\naccept_score: 5",
    );
    assert_eq!(place.grade("-- cat")["score"], 15.0);

    let place = package("", &THREE);
    place.write(
        "p/submissions/run_time_error/a.sh",
        script("read line; [ \"$line\" = b ] && exit 1; echo x"),
    );
    place
        .write("p/data/testdata.yaml", "on_reject: continue")
        .run("verify p")
        .exits(0);
    place
        .write(
            "p/data/testdata.yaml",
            "on_reject: continue\ngrader_flags: first_error",
        )
        .run("verify p")
        .exits(1);
}

#[test]
fn verify_names_what_breaks_the_format() {
    let place = package("", &THREE[..1]);
    place
        .write("p/data/sample/2.ans", "")
        .write("p/output_validators/v.sh", script("exit 43"));
    let outcome = place
        .remove("p/submissions/accepted/cat.sh")
        .run("verify p --time-limit 1")
        .exits(1);
    outcome
        .says("2.ans has no input")
        .says("secret has no cases")
        .says("has no solution")
        .says("is not used");
    place
        .write("p/problem.yaml", "validation: custom")
        .run("verify p --time-limit 1")
        .says("rejects the answer of sample/1");
}

#[test]
fn the_legacy_format_has_its_own_order_and_no_output_limit_in_a_dialogue() {
    let cases = [("secret/a", "1\n"), ("secret/a-big", "2\n")];
    assert_eq!(
        each(&package("", &cases).grade("-- cat")["cases"], "name"),
        "secret/a-big secret/a"
    );
    assert_eq!(
        each(&package(MODERN, &cases).grade("-- cat")["cases"], "name"),
        "secret/a secret/a-big"
    );
    let place = package(
        "validation: custom interactive\nlimits: {output: 1}",
        &cases,
    );
    place.write(
        "p/output_validators/v.sh",
        script("cat > /dev/null; exit 42"),
    );
    assert_verdict(
        &place.grade("--time-limit 10 -- head -c 2000000 /dev/zero"),
        "AC",
    );
}
