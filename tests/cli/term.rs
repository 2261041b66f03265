//! A term's gradebook, from several assignments.

use std::collections::HashMap;

use crate::support::*;

/// Passes every case of the second assignment, whose answers are all "2".
const PRINTS_TWO: &str = "#!/bin/sh\necho 2\n";
const PRINTS_THREE: &str = "#!/bin/sh\necho 3\n";

/// `hw1/tests` wants the input back, and `hw2/tests` wants "2".
fn term() -> Place {
    let place = Place::new();
    place.write_all(&[
        ("gradekit.toml", SHELL),
        ("hw1/tests/1.in", "7\n"),
        ("hw1/tests/1.out", "7\n"),
        ("hw2/tests/1.in", "7\n"),
        ("hw2/tests/1.out", "2\n"),
    ]);
    place
}

/// Puts a program where Moodle would, for a student written as "NAME_ID".
fn hand_in_to_moodle(place: &Place, assignment: &str, student: &str, program: &str) {
    let path = format!("{assignment}/download/{student}_assignsubmission_file/a.sh");
    place.write(&path, program);
}

fn grade_into(place: &Place, assignment: &str, out: &str, flags: &str) {
    let out = class_flags(out);
    place
        .run(&format!(
            "class {assignment}/tests {assignment}/download {out} {flags}"
        ))
        .exits(0);
}

fn grade_both(place: &Place) {
    grade_into(place, "hw1", "hw1/graded", "");
    grade_into(place, "hw2", "hw2/graded", "");
}

/// Each row of the term's gradebook, as "student: hw1 + hw2 = score".
fn totals(place: &Place) -> Vec<String> {
    place
        .run("report hw1/graded hw2/graded --out term")
        .exits(0);
    let gradebook = place.read("term/gradebook.csv");
    let mut reader = csv::Reader::from_reader(gradebook.as_bytes());
    let mut lines = Vec::new();
    for row in reader.deserialize() {
        let row: HashMap<String, String> = row.unwrap();
        lines.push(format!(
            "{}: {} + {} = {}",
            row["student"], row["hw1"], row["hw2"], row["score"]
        ));
    }
    lines
}

const TOTALS: [&str; 2] = ["student a: 100 + 100 = 200", "student b: 0 + 100 = 100"];

fn moodle_term() -> Place {
    let place = term();
    hand_in_to_moodle(&place, "hw1", "student a_11", RIGHT);
    hand_in_to_moodle(&place, "hw1", "student b_12", WRONG);
    hand_in_to_moodle(&place, "hw2", "student b_11", PRINTS_TWO);
    hand_in_to_moodle(&place, "hw2", "student a_22", PRINTS_TWO);
    place
}

/// Makes saved results like the released ones, which do not name their assignment.
fn forget_assignment(place: &Place, file: &str) {
    let mut results = place.json(file);
    results["class"]
        .as_object_mut()
        .unwrap()
        .remove("assignment");
    place.write(file, results.to_string());
}

#[test]
fn a_student_has_one_row_whatever_ids_moodle_gave() {
    let place = moodle_term();
    grade_both(&place);
    assert_eq!(totals(&place), TOTALS);
}

#[test]
fn results_that_name_no_assignment_are_told_apart_by_their_folders() {
    let place = term();
    place.write_all(&[
        ("hw1/download/student a.sh", RIGHT),
        ("hw1/download/student b.sh", WRONG),
        ("hw2/download/student a.sh", PRINTS_TWO),
        ("hw2/download/student b.sh", PRINTS_TWO),
    ]);
    grade_both(&place);
    forget_assignment(&place, "hw1/graded/results.json");
    forget_assignment(&place, "hw2/graded/results.json");
    assert_eq!(totals(&place), TOTALS);
}

#[test]
fn a_student_who_is_absent_from_one_assignment_has_no_total() {
    let place = moodle_term();
    hand_in_to_moodle(&place, "hw2", "student c_23", PRINTS_TWO);
    grade_both(&place);
    assert_eq!(totals(&place)[2], "student c:  + 100 = ");
    assert_contains(
        &place.read("term/gradebook.csv"),
        "not in the results of hw1",
    );
}

#[test]
fn namesakes_with_no_lasting_id_are_named_and_never_joined() {
    let place = moodle_term();
    hand_in_to_moodle(&place, "hw1", "student c_13", RIGHT);
    hand_in_to_moodle(&place, "hw1", "student c_14", WRONG);
    hand_in_to_moodle(&place, "hw2", "student c_13", PRINTS_THREE);
    grade_both(&place);
    let apart = [
        "student c: 100 +  = ",
        "student c:  + 0 = ",
        "student c: 0 +  = ",
    ];
    assert_eq!(totals(&place)[2..], apart);
    assert_contains(
        &place.read("term/index.html"),
        "no total: student c; grade each assignment again with a --roster",
    );
}

#[test]
fn a_run_before_a_correction_is_not_taken_for_another_assignment() {
    let place = moodle_term();
    grade_into(&place, "hw1", "before", "");
    place.write("hw1/tests/1.out", "1\n");
    grade_into(&place, "hw1", "after", "");
    place
        .run("report before after")
        .exits(2)
        .says("different versions");

    forget_assignment(&place, "before/results.json");
    forget_assignment(&place, "after/results.json");
    place
        .run("report before after")
        .exits(2)
        .says("different versions");
}

#[test]
fn an_assignment_is_never_counted_twice() {
    let place = moodle_term();
    grade_both(&place);
    place
        .run("report hw1/graded hw2/graded hw1/graded")
        .exits(2)
        .says("give each part once");
    assert_eq!(totals(&place), TOTALS);
    place
        .run("report term hw1/graded")
        .exits(2)
        .says("a term's gradebook already");
}

#[test]
fn nothing_of_a_term_can_go_back_to_the_lms() {
    let place = moodle_term();
    place.write(
        "sheet.csv",
        "Identifier,Full name,Email address,Status,Grade,Maximum Grade,Feedback comments\n\
         Participant 11,student a,a@example.org,Submitted for grading,,100.00,\n\
         Participant 12,student b,b@example.org,Submitted for grading,,100.00,\n",
    );
    grade_into(&place, "hw1", "hw1/graded", "--roster sheet.csv");
    grade_into(&place, "hw2", "hw2/graded", "");
    assert!(place.path("hw1/graded/moodle-import.csv").exists());

    assert_eq!(totals(&place), TOTALS);
    for (name, _) in place.snapshot("term") {
        assert_lacks(&name, "import");
        assert_lacks(&name, ".zip");
    }
    assert_lacks(&place.read("term/index.html"), "Download adjustments.csv");
}

#[test]
fn the_term_adds_up_final_marks() {
    let place = moodle_term();
    place.write("hw1/graded/adjustments.csv", "student,add\n12,15\n");
    grade_both(&place);
    assert_eq!(totals(&place)[1], "student b: 15 + 100 = 115");
}
