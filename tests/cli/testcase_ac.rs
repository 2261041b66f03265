//! Problems in testcase.ac's layout.

use crate::support::*;

const ROOT: &str = "testcase/boj/7";
const METADATA: &str = "title: Twice\ntimeLimitMs: 1500\nmemoryLimitMb: 128\n";

/// A clone with one problem, whose answer is its input twice.
fn clone() -> Place {
    let place = Place::new();
    place.write("third_party/testlib/testlib.h", "#include <stdio.h>\n");
    write(&place, "metadata.yaml", METADATA);
    write(&place, "correct_a.sh", script("read n; echo $n $n"));
    write(&place, "sample_1.in", "3\n");
    write(&place, "sample_1.out", "3 3\n");
    place
}

fn write(place: &Place, name: &str, content: impl AsRef<[u8]>) {
    place.write(&format!("{ROOT}/{name}"), content);
}

fn grade(place: &Place, body: &str) -> serde_json::Value {
    place.write("mine.sh", script(body));
    place.run(&format!("run {ROOT} mine.sh --json -")).result()
}

#[test]
fn the_cases_are_the_fixed_ones_and_then_each_generators() {
    let place = clone();
    write(&place, "additional_1.in", "4\n");
    write(&place, "testcase_1.txt", "5\n");
    write(&place, "singlegen_big.sh", script("echo 9$#"));
    write(&place, "generator_a.sh", script("echo $#$1"));
    write(&place, "generator_b.sh", script("echo 5$1"));
    let before = place.snapshot("testcase");
    let result = grade(
        &place,
        "read n; case $n in 90|12|59) n=0;; esac; echo $n $n",
    );
    let names = case_names(&result);
    assert!(names.starts_with("sample_1 additional_1 testcase_1 singlegen_big generator_a-0"));
    let verdicts = verdicts(&result);
    let mut failed: Vec<_> = std::iter::zip(names.split(' '), verdicts.split(' ')).collect();
    assert_eq!(failed.len(), 24);
    failed.retain(|(_, verdict)| *verdict != "AC");
    let expected = ["singlegen_big", "generator_a-2", "generator_b-9"].map(|it| (it, "WA"));
    assert_eq!(failed, expected);
    assert_eq!(place.snapshot("testcase"), before);
}

#[test]
fn a_line_break_equals_one_space_and_no_more() {
    let place = clone();
    for (output, verdict) in [
        (r"3 3 \n\n", "AC"),
        (r"3\n3", "AC"),
        (r"3 \r\n3\n", "AC"),
        (r"3  3", "WA"),
        (r"3\n\n3", "WA"),
        (r" 3 3", "WA"),
        (r"33", "WA"),
    ] {
        let result = grade(&place, &format!("printf '{output}'"));
        assert_eq!(verdicts(&result), verdict, "{output}");
    }
}

#[test]
fn the_checker_has_the_clones_header_and_gets_trimmed_texts() {
    if !installed(&["g++"]) {
        return;
    }
    let place = clone();
    write(&place, "metadata.yaml", "isSpecialJudge: true\n");
    place
        .run(&format!("list {ROOT}"))
        .exits(2)
        .says("no checker.cpp");
    let same_length = r#"#include "testlib.h"
        static_assert(__cplusplus > 202002L);
        long size(char *name) { FILE *it = fopen(name, "r"); fseek(it, 0, SEEK_END); return ftell(it); }
        int main(int, char **files) { return size(files[2]) != size(files[3]); }"#;
    write(&place, "checker.cpp", same_length);
    assert_verdict(&grade(&place, r"printf 'a \r\nb  \n\n'"), "AC");
    assert_verdict(&grade(&place, "echo abcd"), "WA");
}

#[test]
fn verify_holds_the_solutions_to_their_names_and_the_inputs_to_the_validator() {
    if !installed(&["g++"]) {
        return;
    }
    let place = clone();
    let below_100 = r#"#include "testlib.h"
        int main() { int n; return scanf("%d", &n) != 1 || n > 99; }"#;
    write(&place, "validator.cpp", below_100);
    write(&place, "generator.sh", script("echo $1"));
    write(&place, "rejected_same.sh", script("echo 3 3"));
    let verify = format!("verify {ROOT}");
    place.run(&verify).exits(0).says("rejected_same.sh");

    write(&place, "correct_b.sh", script("echo 3 3"));
    place.run(&verify).exits(1);
    place.remove(&format!("{ROOT}/correct_b.sh"));
    write(&place, "testcase_large.txt", "100\n");
    place.run(&verify).exits(1).says("testcase_large");
}

#[test]
fn stress_takes_turns_with_the_generators_and_gives_each_only_a_seed() {
    let place = clone();
    // Its first seeds all give one input, which is no reason for a warning.
    write(&place, "generator_a.sh", script("echo $(($1 / 50 % 2))"));
    let beyond_the_cases = "[ $# = 1 ] && echo $(($1 < 100 ? $1 : 777))";
    write(&place, "generator_b.sh", script(beyond_the_cases));
    place.write("mine.sh", script("read n; echo $n ${n#777}"));
    place
        .run(&format!("stress {ROOT} mine.sh --seed 1"))
        .exits(1)
        .says("777 777")
        .says("generator_b.sh")
        .never_says("and size")
        .never_says("warning");
}

#[test]
fn an_output_only_problem_has_one_empty_input() {
    let place = clone();
    write(&place, "metadata.yaml", "outputOnly: true\n");
    write(&place, "correct_a.sh", script("echo hello; cat"));
    assert_eq!(verdicts(&grade(&place, "echo hello")), "AC");
    assert_eq!(verdicts(&grade(&place, "echo bye")), "WA");
}

#[test]
fn codes_choose_a_files_language() {
    if !installed(&["g++"]) {
        return;
    }
    let place = clone();
    let metadata = "outputOnly: true\ncodes:\n  correct.cpp: cpp14\n";
    write(&place, "metadata.yaml", metadata);
    let version = "#include <stdio.h>\nint main() { printf(\"%ld\", __cplusplus); }";
    write(&place, "correct.cpp", version);
    assert_verdict(&grade(&place, "echo 201402"), "AC");
}

#[test]
fn only_baekjoons_problems_give_languages_more_time() {
    if !installed(&["python3"]) {
        return;
    }
    let place = clone();
    let busy = "import time\nwhile time.process_time() < 0.4: pass\nprint('3 3')";
    place.write("busy.py", busy);
    for (root, verdict) in [(ROOT, "AC"), ("testcase/koi/2020/1", "TLE")] {
        place.write(&format!("{root}/metadata.yaml"), "timeLimitMs: 100\n");
        place.write(&format!("{root}/sample_1.in"), "3\n");
        place.write(&format!("{root}/sample_1.out"), "3 3\n");
        let result = place.run(&format!("run {root} busy.py --json -")).result();
        assert_verdict(&result, verdict);
    }
}

#[test]
fn without_a_reference_only_the_cases_with_answers_are_graded() {
    let place = clone();
    place.remove(&format!("{ROOT}/correct_a.sh"));
    write(&place, "generator.sh", script("echo $1"));
    place
        .run(&format!("run {ROOT} -- echo 3 3"))
        .says("1/1 passed")
        .says("has no correct_* solution");
}

#[test]
fn the_metadata_is_optional_and_its_faults_are_named() {
    let place = clone();
    let list = format!("list {ROOT}");
    for (metadata, said) in [
        (METADATA, "limits.time 1.5 s"),
        ("timeLimitMs: 0", "limits.time 2 s"),
        ("timeLimitMs: soon", "`timeLimitMs` must be a number"),
        ("timeLimitMS: 5", "did you mean `timeLimitMs`"),
        ("outputOnly: 3", "true or false"),
        ("codes: {correct_a.sh: cobol}", "must be one of cpp23"),
        ("codes: {gone.c: c99}", "gone.c` must be a file"),
    ] {
        write(&place, "metadata.yaml", metadata);
        place.run(&list).says(said);
    }
    place.remove(&format!("{ROOT}/metadata.yaml"));
    place.run(&list).says("limits.memory 256 MB");
}

#[test]
fn a_plain_problem_with_like_names_stays_plain() {
    let place = Place::new();
    place
        .echo_problem()
        .write("p/metadata.yaml", "title: Echo\nweek: 3\n")
        .write("p/correct.sh", script("cat"));
    assert_eq!(verdicts(&place.grade("right.sh")), "AC AC AC");
}
