//! When a second look is taken, and who sees what of it.

use crate::support::*;

/// Adds two numbers in a table that only holds sums up to 9.
const SMALL_TABLE: &str = r#"#include <stdio.h>
int main(void) {
    int a, b, table[10];
    for (int i = 0; i < 10; i++) table[i] = i;
    scanf("%d %d", &a, &b);
    printf("%d\n", table[a + b]);
    return 0;
}
"#;
const FAULTY_LINE: u64 = 6;

/// The program fails only on the secret case, whose sum is 4242.
fn place() -> Place {
    let place = Place::new();
    place
        .case("sample/1", "1 2\n", "3\n")
        .case("secret/1", "4200 42\n", "4242\n");
    place.write("class/student-01.c", SMALL_TABLE);
    place
}

fn programs_in_cache(place: &Place) -> usize {
    let files = place.snapshot(".cache");
    files
        .iter()
        .filter(|(_, content)| content.starts_with(b"\x7fELF"))
        .count()
}

#[test]
fn the_verdict_is_printed_before_the_line() {
    let place = place();
    let printed = place.run("run p class/student-01.c").exits(1).stdout;
    let (verdict, hints) = printed.split_once("hint: ").unwrap();
    assert_contains(verdict, "1/2 passed");
    assert_contains(hints, "student-01.c:6\n");
    assert_contains(hints, "| printf(\"%d\\n\", table[a + b]);");
}

#[test]
fn the_flag_turns_it_off_and_changes_no_verdict() {
    let place = place();
    let looked = place.grade("class/student-01.c");
    let plain = place.grade("class/student-01.c --no-diagnosis");
    assert_eq!(looked["hints"][0]["code"], "memory-error");
    assert_eq!(looked["hints"][0]["line"], FAULTY_LINE);
    assert_lacks(&hints(&plain), "memory-error");
    assert_eq!(verdicts(&looked), verdicts(&plain));
    assert_eq!(looked["score"], plain["score"]);
}

#[test]
fn a_passing_program_is_built_no_second_time() {
    let place = place();
    let passing = "run p class/student-01.c --case sample/1";
    place.run(&format!("{passing} --no-diagnosis")).exits(0);
    let before = programs_in_cache(&place);
    place.run(passing).exits(0);
    assert_eq!(programs_in_cache(&place), before);
    place.run("run p class/student-01.c").exits(1);
    assert_ne!(programs_in_cache(&place), before);
}

#[test]
fn a_class_gets_it_only_with_explain_and_under_each_students_own_file_name() {
    let place = place();
    place.write("class/student-02.c", SMALL_TABLE);
    let plain = grade_class(&place, "p class").json();
    assert_lacks(&hints(&plain["results"][0]), "memory-error");

    let explained = grade_class(&place, "p class --explain").json();
    for (index, file) in ["student-01.c", "student-02.c"].into_iter().enumerate() {
        let hint = &explained["results"][index]["hints"][0];
        assert_eq!(hint["file"], file);
        assert_eq!(hint["line"], FAULTY_LINE);
    }
}

#[test]
fn a_second_run_of_a_class_takes_the_findings_from_the_journal() {
    let place = place();
    let first = grade_class(&place, "p class --explain").json();
    place.run("cache clean").exits(0);
    let second = grade_class(&place, "p class --explain").json();
    assert_eq!(first["results"][0]["hints"], second["results"][0]["hints"]);
    assert_eq!(second["results"][0]["hints"][0]["line"], FAULTY_LINE);
    assert_eq!(programs_in_cache(&place), 0);
}

#[test]
fn feedback_names_the_line_but_no_value_of_a_secret_case() {
    let place = place();
    let report = grade_class(&place, "p class --explain").json();
    assert_mentions(&report["results"][0]["hints"][0]["text"], "4242");
    // Pages that are made again from the saved results must keep the secret too.
    place.run("report graded/results.json --out again").exits(0);
    for folder in ["graded", "again"] {
        let pages = place.snapshot(&format!("{folder}/feedback"));
        let page = String::from_utf8_lossy(&pages[0].1);
        assert_contains(&page.to_lowercase(), "line 6");
        assert_lacks(&page, "4242");
    }
}

#[test]
fn stress_names_the_line_on_the_input_that_it_found() {
    let place = place();
    let reference = c_main(r#"scanf("%ld %ld", &a, &b); printf("%ld\n", a + b);"#);
    place
        .write("right.c", reference)
        .write("p/input.format", "a:0..5000 b:0..5000\n");
    let stressed = place.run("stress p class/student-01.c --reference right.c --json -");
    assert_eq!(stressed.exits(1).result()["hints"][0]["line"], FAULTY_LINE);
}
