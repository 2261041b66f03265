//! Output validators, passes, and the files that a package gives to a submission.

use super::{MODERN, THREE_CASES, package};
use crate::support::*;

#[test]
fn the_default_validator_has_its_own_rules_and_flags_by_group() {
    let cases = ["sample/1", "secret/a/1", "secret/b/1"].map(|name| (name, "Yes 1.0\n"));
    let place = package("validator_flags: float_tolerance 1e-3", &cases);
    place.write_all(&[
        (
            "p/data/secret/a/testdata.yaml",
            "output_validator_flags: case_sensitive",
        ),
        (
            "p/data/secret/b/testdata.yaml",
            "output_validator_flags: space_change_sensitive",
        ),
    ]);
    for (printed, expected) in [
        ("yes 1.0001\\n", "AC WA AC"),
        ("Yes\\n\\v1", "AC AC WA"),
        ("Yes 1.01\\n", "WA WA WA"),
        ("Yes\\0 0x1\\n", "AC AC AC"),
    ] {
        let result = place.grade(&format!("-- printf '{printed}'"));
        assert_eq!(verdicts(&result), expected, "{printed}");
    }
}

#[test]
fn a_validator_may_have_build_and_run_scripts() {
    let place = package("validation: custom\nvalidator_flags: 42", &THREE_CASES);
    place.write("p/output_validators/v/build", "cc -o run v.c");
    place.write("p/output_validators/v/v.c", c_main("return atoi(argv[4]);"));
    assert_verdict(&place.grade("-- echo anything"), "AC");
}

/// A multi-pass package whose validator asks for 1, 2 and so on up to `passes`.
fn multi_pass_package(passes: usize) -> Place {
    let yaml = format!("{MODERN}type: multi-pass\nlimits: {{time_limit: 1}}");
    let place = package(&yaml, &[("secret/1", "1\n")]);
    let validator = format!(
        "read out; [ $out = $(cat $1) ] || exit 43; \
         [ -e $3seen ] && [ $out = {passes} ] && exit 42; \
         touch $3seen; echo $((out + 1)) > $3nextpass.in; exit 42"
    );
    place.write("p/output_validator/run", script(&validator));
    place
}

#[test]
fn multi_pass_problems_run_the_submission_again() {
    let place = multi_pass_package(2);
    assert_eq!(verdicts(&place.grade("-- cat")), "AC");
    assert_eq!(verdicts(&place.grade("-- echo 1")), "WA");
}

#[test]
fn a_validator_that_asks_for_too_many_passes_is_our_failure() {
    assert_verdict(&multi_pass_package(3).grade("-- cat"), "JE");
}

#[test]
fn included_files_arguments_and_case_files_reach_the_submission() {
    let yaml = format!("{MODERN}limits: {{time_limit: 1}}");
    let place = package(&yaml, &[("secret/1", "3 arg file\n")]);
    let driver = c_main(
        "int solve(void); char word[9]; fscanf(fopen(\"extra\", \"r\"), \"%8s\", word); \
         printf(\"%d %s %s\", solve(), argv[1], word);",
    );
    place.write_all(&[
        ("p/include/c/main.c", &driver),
        ("p/data/secret/1.yaml", "args: [arg]"),
        ("p/data/secret/1.files/extra", "file"),
    ]);
    let result = place.grade_source("mine.c", "int solve(void) { return 3; }");
    assert_verdict(&result, "AC");
}

#[test]
fn data_files_reach_submissions_and_validators() {
    let validator = c_main(
        "fscanf(fopen(\"../program/table.txt\", \"r\"), \"%ld\", &a); \
         scanf(\"%ld\", &b); return a == b ? 42 : 43;",
    );
    let place = package("validation: custom", &[("secret/1", "7\n")]);
    place.write_all(&[
        ("p/include/c/seven.txt", "7"),
        ("p/output_validators/v/table.txt", "7"),
        ("p/output_validators/v/v.c", &validator),
    ]);
    let source = c_main("fscanf(fopen(\"seven.txt\", \"r\"), \"%ld\", &a); printf(\"%ld\", a);");
    assert_verdict(&place.grade_source("a.c", source), "AC");
}

#[test]
fn a_legacy_dialogue_has_no_output_limit() {
    let yaml = "validation: custom interactive\nlimits: {output: 1}";
    let place = package(yaml, &[("secret/a", "1\n"), ("secret/a-big", "2\n")]);
    place.write(
        "p/output_validators/v.sh",
        script("cat > /dev/null; exit 42"),
    );
    let result = place.grade("--time-limit 10 -- head -c 2000000 /dev/zero");
    assert_verdict(&result, "AC");
}

#[test]
fn a_legacy_multi_pass_package_verifies() {
    let place = package(
        "validation: custom multi-pass",
        &[("sample/1", "1\n"), ("secret/1", "2\n")],
    );
    let validator = "read out; [ $out = $(cat $1) ] || exit 43; \
                     [ $out = 9 ] || echo 9 > $3nextpass.in; exit 42";
    place
        .write("p/output_validators/v.sh", script(validator))
        .write("p/data/sample/1.ans", "unused\n")
        .write("p/submissions/wrong_answer/once.sh", script("sed s/9/0/"));
    place.run("verify p").exits(0);
}

#[test]
fn a_request_for_a_pass_in_a_single_pass_problem_is_our_failure() {
    for kind in ["pass-fail", "interactive"] {
        let yaml = format!("{MODERN}type: {kind}\nlimits: {{time_limit: 1}}");
        let place = package(&yaml, &[("secret/1", "1\n")]);
        place.write(
            "p/output_validator/run",
            script("echo 2 > $3nextpass.in; exit 42"),
        );
        let result = place.grade("-- true");
        assert_verdict(&result, "JE");
        assert_mentions(&result["cases"][0]["message"], "not multi-pass");
    }
}

#[test]
fn a_validator_gets_files_with_the_formats_extensions() {
    let validator = "import sys\n\
                     given = sys.argv[1]\n\
                     assert given.endswith('.in') and open(given).read() == 'question\\n'\n\
                     sys.exit(42 if open(given[:-3] + '.ans').read() == input() + '\\n' else 43)";
    for kind in ["pass-fail", "interactive"] {
        let yaml = format!("{MODERN}type: {kind}\nlimits: {{time_limit: 1}}");
        let place = package(
            &yaml,
            &[("secret/1", "question\n"), ("secret/2", "question\n")],
        );
        place
            .write("p/data/secret/1.ans", "7\n")
            .write("p/output_validator/v.py", validator);
        for level in ["", "--isolation none"] {
            assert_eq!(
                verdicts(&place.grade(&format!("{level} -- echo 7"))),
                "AC WA"
            );
        }
    }
}

#[test]
fn constants_reach_the_packages_programs_and_settings_but_not_a_students() {
    let yaml = format!("{MODERN}constants: {{five: 5, six: {{value: 6, word: six}}}}");
    let place = package(&yaml, &[("secret/1", "{{five}}\n")]);
    let validator = "read out; [ \"$out $4\" = '{{five}} {{six.word}}' ] && exit 42; exit 43";
    place.remove("p/submissions/accepted/cat.sh").write_all(&[
        ("p/output_validator/run", &script(validator)),
        (
            "p/data/secret/test_group.yaml",
            "output_validator_args: [{{six.word}}]",
        ),
        (
            "p/input_validators/v.py",
            "exit(42 if len(input()) == {{six}} + 2 else 43)",
        ),
        ("p/include/python3/given.py", "FIVE = {{five.value}}"),
        ("p/submissions/accepted/a.py", "print('{{five}}')"),
    ]);
    place.run("verify p").exits(0);
    assert_verdict(
        &place.grade_source("a.py", "import given; print(given.FIVE)"),
        "AC",
    );
    assert_verdict(&place.grade_source("a.py", "print('{{five}}')"), "WA");
}
