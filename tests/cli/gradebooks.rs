//! What must not go wrong on the way from verdicts to a gradebook.

use crate::support::*;

const WORKSHEET: &str = "Identifier,Full name,Grade,Maximum Grade\nParticipant 1,student-01,,100\n";
const CLASS: &str = "p class --roster sheet.csv";
const IMPORT: &str = "graded/moodle-import.csv";
const NOTICE: &str = "partial run";

/// A class whose one student passes only the sample, graded in full.
fn graded_class() -> Place {
    let place = course();
    place.write("class/student-01_1_assignsubmission_file/a.sh", WRONG);
    place.write("sheet.csv", WORKSHEET);
    grade_class(&place, CLASS).exits(0).never_says(NOTICE);
    assert!(place.path(IMPORT).exists());
    place
}

fn grade_the_sample(place: &Place, flags: &str) -> Outcome {
    grade_class(place, &format!("{CLASS} --case sample/1 {flags}")).exits(0)
}

#[test]
fn every_output_of_a_partial_run_says_so() {
    let place = graded_class();
    let outcome = grade_the_sample(&place, "--junit a.xml --markdown a.md --gradescope g.json")
        .says(NOTICE)
        .never_says("Marks that moved");
    assert_eq!(outcome.json()["partial"], true);
    for name in [
        "graded/gradebook.csv",
        "graded/index.html",
        "graded/feedback/student-01_1.html",
        "a.xml",
        "a.md",
        "g.json",
    ] {
        assert_contains(&place.read(name), NOTICE);
    }
    grade_the_sample(&place, "--quiet").says(NOTICE);
    place.run("report graded --csv b.csv").says(NOTICE);
    assert_contains(&place.read("b.csv"), NOTICE);
}

#[test]
fn a_partial_run_leaves_no_import_file() {
    let place = graded_class();
    grade_the_sample(&place, "").never_says("moodle-import.csv");
    assert!(!place.path(IMPORT).exists());
}

#[test]
fn a_partial_run_moves_an_edited_import_file_aside() {
    let place = graded_class();
    place.write(IMPORT, "edited");
    grade_the_sample(&place, "").says("edited by hand");
    assert!(!place.path(IMPORT).exists());
    assert_eq!(place.read(&format!("{IMPORT}.edited-1")), "edited");
}

#[test]
fn the_full_run_comes_back_after_a_partial_one_without_running_again() {
    let place = course();
    for number in 3..10 {
        place.case(&format!("secret/{number}"), format!("{number}\n"), "0\n");
    }
    place.write("class/student-01_1_assignsubmission_file/a.sh", WRONG);
    place.write("sheet.csv", WORKSHEET);
    grade_class(&place, CLASS).exits(0);
    let import = place.read(IMPORT);
    grade_the_sample(&place, "");
    grade_class(&place, CLASS)
        .says("ran 0 cases")
        .never_says(NOTICE);
    assert_eq!(place.read(IMPORT), import);
}

#[test]
fn a_case_under_secret_is_not_shown_whatever_its_name() {
    let place = course();
    place.case("secret/sample-times-1000", "86421\n", "86421\n");
    place.write("class/student-01.sh", WRONG);
    grade_class(&place, "p class").exits(0);
    assert_lacks(&place.read("graded/feedback/student-01.html"), "86421");
}

/// The gradebook's cells after `id`, on a scored package that stops at its first lost group.
fn group_columns(file: &str, program: &str) -> Vec<String> {
    let place = Place::new();
    place.write_all(&[
        ("gradekit.toml", SHELL),
        ("p/problem.yaml", "type: scoring"),
        ("p/.timelimit", "5"),
    ]);
    for group in ["a", "b", "c"] {
        place.write(&format!("p/data/secret/{group}/1.in"), group);
        place.write(&format!("p/data/secret/{group}/1.ans"), group);
    }
    place.write(&format!("class/{file}"), program);
    grade_class(&place, "p class").exits(0);
    let gradebook = place.read("graded/gradebook.csv");
    let rows = gradebook
        .lines()
        .map(|row| row.splitn(10, ',').last().unwrap());
    rows.map(str::to_owned).collect()
}

#[test]
fn a_group_that_nobody_reached_has_its_column() {
    let columns = group_columns("student-01.sh", "echo a");
    assert_eq!(columns, ["secret/a,secret/b,secret/c", "1,0,0"]);
}

#[test]
fn groups_have_their_columns_where_no_program_ran() {
    if installed(&["cc"]) {
        let columns = group_columns("student-01.c", "?");
        assert_eq!(columns, ["secret/a,secret/b,secret/c", "0,0,0"]);
    }
}

#[test]
fn strict_passes_a_class_with_wrong_and_absent_students() {
    let place = course();
    place.write("class/student-01.sh", WRONG);
    place.write("roster.csv", "name\nstudent-01\nstudent-02\n");
    grade_class(&place, "p class --roster roster.csv --strict").exits(0);
}

#[test]
fn only_strict_fails_where_a_mark_needs_a_decision() {
    let unclear = [
        ("class/student-02/a.sh", RIGHT),
        ("class/student-02/b.py", "print(1)"),
    ];
    let not_on_the_roster = [("class/student-03.sh", RIGHT)];
    let no_program = [("class/student-02/essay.pdf", "%PDF")];
    for (files, student) in [
        (&unclear[..], "student-02"),
        (&not_on_the_roster, "student-02, student-03"),
        (&no_program, "student-02"),
    ] {
        let place = course();
        place.write("class/student-01.sh", RIGHT).write_all(files);
        place.write("roster.csv", "name\nstudent-01\nstudent-02\n");
        grade_class(&place, "p class --roster roster.csv").exits(0);
        grade_class(&place, "p class --roster roster.csv --strict")
            .exits(1)
            .says(&format!("your decision is needed on {student}"));
    }
}

#[test]
fn our_failure_outranks_strict() {
    let place = course();
    place.write("class/student-01.sh", RIGHT);
    place.write("p/problem.toml", "compare.checker = 'check.sh'");
    place.write("p/check.sh", script("exit 3"));
    grade_class(&place, "p class --strict").exits(3);
}
