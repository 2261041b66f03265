//! A hand-in as a tree of files, and the repairs that let it build.

use crate::support::*;

/// Adds the first byte of `file` to the sum, or fails where there is no such file.
fn adding_byte_of(file: &str) -> String {
    c_main(&format!(
        "FILE *f = fopen(\"{file}\", \"rb\"); if (!f) return 1;\n\
         int k = fgetc(f); scanf(\"%ld %ld\", &a, &b); printf(\"%ld\", a + b + k - 255);"
    ))
}

fn sums() -> Place {
    let place = Place::new();
    place.sum_problem();
    place
}

#[test]
fn a_data_file_is_in_the_working_folder_byte_for_byte() {
    let place = sums();
    place
        .write("s/main.c", adding_byte_of("data/k.bin"))
        .write("s/data/k.bin", b"\xff\r\n\0");
    assert_verdict(&place.grade("s"), "AC");
}

#[test]
fn a_python_program_opens_the_file_beside_it() {
    if installed(&["python3"]) {
        let place = sums();
        let source = "print(sum(map(int, input().split())) * int(open('k.txt').read()))";
        place.write("s/main.py", source).write("s/k.txt", "1");
        assert_verdict(&place.grade("s"), "AC");
    }
}

#[test]
fn a_single_file_brings_no_data() {
    let place = sums();
    place.write("k.txt", b"\xff");
    assert_verdict(&place.grade_source("a.c", adding_byte_of("k.txt")), "RE");
}

#[test]
fn a_link_is_not_followed_for_data() {
    let place = sums();
    place
        .write("s/main.c", adding_byte_of("k.txt"))
        .write("private.txt", b"\xff");
    std::os::unix::fs::symlink(place.path("private.txt"), place.path("s/k.txt")).unwrap();
    assert_verdict(&place.grade("s"), "RE");
}

#[test]
fn a_data_file_that_is_too_large_is_left_out_and_costs_no_mark() {
    let place = sums();
    let source = c_main(
        "if (fopen(\"big.dat\", \"r\")) return 1;\n\
         scanf(\"%ld %ld\", &a, &b); printf(\"%ld\", a + b);",
    );
    place
        .write("s/main.c", source)
        .write("s/big.dat", vec![b'x'; 9 << 20]);
    assert_verdict(&place.grade("s"), "AC");
}

#[test]
fn a_students_own_test_input_never_stands_in_for_the_case() {
    for name in ["input.txt", "mine.txt"] {
        let place = sums();
        let source = c_main(&format!(
            "if (fopen(\"{name}\", \"r\")) freopen(\"{name}\", \"r\", stdin);\n\
             scanf(\"%ld %ld\", &a, &b); printf(\"%ld\", a + b);"
        ));
        place
            .write("s/main.c", source)
            .write(&format!("s/{name}"), "5 5\n");
        assert_verdict(&place.grade("s"), "AC");
    }
}

#[test]
fn a_handed_in_file_is_never_taken_for_the_output_file() {
    let place = Place::new();
    place
        .case("secret/1", "1 2\n", "3\n")
        .write("p/problem.toml", "io.output = 'sum.txt'")
        .write("s/main.c", c_main("fopen(\"sum.txt\", \"r\");"))
        .write("s/sum.txt", "3\n");
    assert_eq!(hints(&place.grade("s")), "no-output-file");
}

#[test]
fn equal_sources_with_other_data_get_their_own_marks_and_only_unused_files_are_noted() {
    let place = sums();
    for (student, byte) in [("student-01", 255), ("student-02", 254)] {
        place
            .write(&format!("class/{student}/main.c"), adding_byte_of("k.txt"))
            .write(&format!("class/{student}/k.txt"), [byte])
            .write(&format!("class/{student}/notes.txt"), student);
    }
    let report = place.run("class p class --out out --json -").json();
    assert_eq!(each(&report["results"], "verdict"), "AC WA");
    assert_eq!(report["results"][0]["notes"][0], "not graded: notes.txt");
}

#[test]
fn a_define_that_looks_like_a_coding_line_is_left_alone() {
    let place = Place::new();
    place.case("secret/1", "\n", "decoding: failed\n");
    let source = "#include <stdio.h>\n#define MSG \"decoding: failed\"\nint main() { puts(MSG); }";
    assert_verdict(&place.grade_source("a.c", source), "AC");
}

#[test]
fn plain_spaces_leave_a_literal_as_it_is() {
    let place = Place::new();
    place.case("secret/1", "\n", "a\u{3000}b\n");
    let source = c_main("\u{a0}puts(\"a\u{3000}b\");");
    assert_verdict(&place.grade_source("a.c", source), "AC");
}

/// `folder` has a program that prints its header `k.h`, which is a link to the answer.
fn with_link_to_the_answer(folder: &str) -> Place {
    let place = Place::new();
    let source = c_main("printf(\"%d\",\n#include \"k.h\"\n);");
    place
        .case("secret/1", "1 2\n", "3\n")
        .write(&format!("{folder}/main.c"), source)
        .link(&format!("{folder}/k.h"), place.path("p/secret/1.out"));
    place
}

#[test]
fn a_hand_ins_link_is_not_followed_for_a_header() {
    let place = with_link_to_the_answer("s");
    for submission in ["s", "s/main.c"] {
        let result = place.grade(submission);
        assert_verdict(&result, "CE");
        assert_eq!(result["notes"][0], "links are not followed: k.h");
    }
}

#[test]
fn a_link_in_a_problems_own_solution_is_followed() {
    let place = with_link_to_the_answer("p/submissions/accepted/linked");
    assert_verdict(&place.grade("p/submissions/accepted/linked"), "AC");
}

#[test]
fn what_the_authors_own_run_left_behind_costs_no_mark() {
    let place = sums();
    let source = c_main(
        "FILE *f = fopen(\"store.dat\", \"a+\"); scanf(\"%ld %ld\", &a, &b);\n\
         fprintf(f, \"%ld \", a + b); rewind(f); fscanf(f, \"%ld\", &a); printf(\"%ld\", a);",
    );
    place.write("s/main.c", source).write("s/store.dat", "99 ");
    assert_verdict(&place.grade("s"), "AC");
}

#[test]
fn a_script_finds_a_data_file_beside_itself() {
    if installed(&["python3"]) {
        let place = sums();
        let source = "import pathlib\nk = (pathlib.Path(__file__).parent / 'k.txt').read_text()\n\
                      print(sum(map(int, input().split())) * int(k))";
        place
            .write("s/src/main.py", source)
            .write("s/src/k.txt", "1");
        assert_verdict(&place.grade("s"), "AC");
    }
}
