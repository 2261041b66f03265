//! A 0 for nothing handed in, only where that is sure.

use crate::support::*;

const ROSTER: &str = "name\nstudent-01\nstudent-02\n";
/// In German, with a decimal comma. Participant 502 has submitted, and 503 has not.
const WORKSHEET: &str = concat!(
    "ID,Vollständiger Name,Status,Bewertung,Bestwertung,Bewertung kann geändert werden,",
    "Zuletzt geändert (Abgabe),Zuletzt geändert (Bewertung)\n",
    "Teilnehmer/in501,Student A,Abgegeben,,\"10,00\",Ja,\"Montag, 5. Oktober 2026, 21:26\",-\n",
    "Teilnehmer/in502,Student B,Abgegeben,,\"10,00\",Ja,\"Montag, 5. Oktober 2026, 21:30\",-\n",
    "Teilnehmer/in503,Student C,Keine Abgabe,,\"10,00\",Ja,-,-\n",
);

/// Grades right programs of these names, and gives each student's score in the order of names.
fn scores(place: &Place, files: &[&str], roster: &str) -> String {
    for file in files {
        place.write(&format!("class/{file}"), RIGHT);
    }
    place.write("roster.csv", roster);
    let report = grade_class(place, "p class --roster roster.csv").json();
    each(&report["results"], "score")
}

#[test]
fn a_document_beside_the_hand_ins_leaves_the_zero() {
    let files = ["student-01.sh", "notes.pdf"];
    assert_eq!(scores(&course(), &files, ROSTER), "100.0 0.0");
}

#[test]
fn work_from_nobody_on_the_roster_withholds_the_zero() {
    let files = ["student-01.sh", "unknown.sh"];
    assert_eq!(scores(&course(), &files, ROSTER), "100.0 null 100.0");
}

#[test]
fn a_program_that_fits_no_name_of_the_layout_withholds_the_zero() {
    let files = ["student-01_7_assignsubmission_file/a.sh", "by-mail.sh"];
    assert_eq!(scores(&course(), &files, ROSTER), "100.0 null");
}

#[test]
fn the_import_file_leaves_alone_who_submitted_by_the_worksheet() {
    let place = course();
    let files = ["Student A_501_assignsubmission_file/a.sh"];
    assert_eq!(scores(&place, &files, WORKSHEET), "100.0 null 0.0");
    let import = place.read("graded/moodle-import.csv");
    assert_contains(&import, "Student B,Abgegeben,,");
}

#[test]
fn an_anonymous_moodle_download_is_matched_by_its_ids() {
    let files = [
        "Teilnehmerin_501_assignsubmission_file/a.sh",
        "Teilnehmerin_502_assignsubmission_file/a.sh",
    ];
    assert_eq!(scores(&course(), &files, WORKSHEET), "0.0 100.0 100.0");
}

#[test]
fn a_gradebook_that_awaits_a_mark_withholds_the_zero() {
    let roster = "name,lab\nstudent-01,\nstudent-02,Needs Grading\nstudent-03,\n";
    let found = scores(&course(), &["student-01.sh"], roster);
    assert_eq!(found, "100.0 null 0.0");
}

#[test]
fn a_canvas_group_with_unknown_members_costs_nobody_a_zero() {
    let export = "Student,ID,Section\n\"One, Student\",11,A\n\"Two, Student\",12,A\n";
    let found = scores(&course(), &["redteam_11_900_a.sh"], export);
    assert_eq!(found, "null 100.0");
}

#[test]
fn a_roster_of_bare_ids_cannot_rule_out_canvas_groups() {
    let place = course();
    place.write("in/redteam_1234567_900_a.sh", RIGHT);
    place.write("roster.csv", "id\n1234567\n1234568\n");
    let outcome = grade_class(&place, "p in --roster roster.csv");
    let report = outcome.says("may be groups'").json();
    assert_eq!(each(&report["results"], "score"), "null 100.0");
}

#[test]
fn a_submission_that_gradescope_lists_but_lacks_earns_no_zero() {
    let place = course();
    let entry =
        |number| format!("submission_{number}:\n  :submitters:\n  - :name: student-0{number}\n");
    place.write("in/submission_metadata.yml", entry(1) + &entry(2));
    place.write("in/submission_1/a.sh", RIGHT);
    place.write("roster.csv", "name\nstudent-01\nstudent-02\n");
    let report = grade_class(&place, "p in --roster roster.csv").json();
    assert_eq!(each(&report["results"], "score"), "100.0 null");
}

#[test]
fn an_extension_that_still_runs_earns_no_zero_and_a_comment_left_out_is_named() {
    let place = course();
    place.write("in/Student One_1_assignsubmission_file/a.sh", RIGHT);
    let extended =
        |year| format!("No submission - Extension granted until: Friday, 1 May {year}, 9:00 AM");
    let sheet = format!(
        "Identifier,Full name,Status,Grade,Maximum Grade,Feedback comments\n\
         Participant 1,Student One,Submitted for grading,,10.00,\n\
         Participant 2,Student Two,\"{}\",,10.00,\n\
         Participant 3,Student Zed,\"{}\",,10.00,\n",
        extended(2150),
        extended(2020)
    );
    place.write("roster.csv", sheet);
    place.write(
        "graded/adjustments.csv",
        "student,comment\nStudent Two,see me\n",
    );
    let outcome = grade_class(&place, "p in --roster roster.csv");
    let report = outcome.says("Student Two (2): your comment").json();
    assert_eq!(each(&report["results"], "score"), "100.0 null 0.0");
}
