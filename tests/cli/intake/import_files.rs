//! An LMS's own export as the roster, which comes back with the marks filled in.

use crate::support::*;

const CANVAS_EXPORT: &str = concat!(
    "Student,ID,SIS User ID,SIS Login ID,Section,Other (7),P (8),Final Score\n",
    "    Points Possible,,,,,5,30,(read only)\n",
    "\"One, Student\",11,s1,l1,A,4,,80\n",
    "\"Two, Student\",12,s2,l2,A,3,,60\n",
);

const MOODLE_WORKSHEET: &str = concat!(
    "Identifier,Full name,Grade,Maximum Grade,Feedback comments\n",
    "Participant 101,Student One,,10.00,\n",
    "Participant 102,Student One,,10.00,\n",
);

/// Grades a Canvas download in which student 11 is wrong.
fn grade_canvas(place: &Place, export: &str) -> Outcome {
    place.write("canvas/onestudent_11_900_a.sh", WRONG);
    place.write("canvas.csv", export);
    grade_class(place, "p canvas --roster canvas.csv")
}

/// Grades a Moodle download in which one participant, such as `One_1`, is right.
fn grade_moodle(place: &Place, participant: &str, worksheet: &str) -> Outcome {
    place.write(
        &format!("moodle/{participant}_assignsubmission_file/a.sh"),
        RIGHT,
    );
    place.write("moodle.csv", worksheet);
    grade_class(place, "p moodle --roster moodle.csv")
}

#[test]
fn a_canvas_export_comes_back_filled_in() {
    let place = course();
    grade_canvas(&place, CANVAS_EXPORT).exits(0);
    let expected = concat!(
        "\u{feff}Student,ID,SIS User ID,SIS Login ID,Section,P (8)\r\n",
        "    Points Possible,,,,,30\r\n",
        "\"One, Student\",11,s1,l1,A,10\r\n",
        "\"Two, Student\",12,s2,l2,A,0\r\n",
    );
    assert_eq!(place.read("graded/canvas-import.csv"), expected);
}

#[test]
fn a_moodle_worksheet_comes_back_filled_in() {
    let place = course();
    grade_moodle(&place, "Student One_101", MOODLE_WORKSHEET).exits(0);
    let import = place.read("graded/moodle-import.csv");
    assert_contains(&import, "Participant 101,Student One,10,10.00,");
    assert_contains(&import, "Participant 102,Student One,0,10.00,");
}

#[test]
fn the_import_file_of_an_earlier_roster_is_removed() {
    let place = course();
    grade_canvas(&place, CANVAS_EXPORT).exits(0);
    grade_moodle(&place, "Student One_101", MOODLE_WORKSHEET).exits(0);
    assert!(!place.path("graded/canvas-import.csv").exists());
}

#[test]
fn a_canvas_import_spares_what_staff_have_entered() {
    let place = course();
    let export = "Student,ID,Section,P (8)\nOne,11,A,EX\nTwo,12,A,7\n";
    grade_canvas(&place, export).says("for the assignment \"P (8)\"");
    let import = place.read("graded/canvas-import.csv");
    assert!(
        import.ends_with("One,11,A,EX\r\nTwo,12,A,7\r\n"),
        "{import}"
    );
}

#[test]
fn a_canvas_assignment_with_a_similar_name_is_left_alone() {
    let export = "Student,ID,Section,Quiz P (8)\nOne,11,A,4\n";
    grade_canvas(&course(), export).says("for the assignment \"p\"");
}

#[test]
fn a_moodle_import_replaces_our_marks_and_spares_what_staff_have_entered() {
    let worksheet = concat!(
        "Identifier,Full name,Grade,Feedback comments\n",
        "Participant 1,One,0,\"p: wrong answer, 0 of 3 cases passed\"\n",
        "Participant 2,Two,7.00,\"- by mail\n- \"\"ok\"\"\"\n",
    );
    let place = course();
    grade_moodle(&place, "One_1", worksheet).exits(0);
    let ending = concat!(
        "One,100,\"p: accepted, 3 of 3 cases passed\"\r\n",
        "Participant 2,Two,7.00,\"- by mail\n- \"\"ok\"\"\"\r\n",
    );
    let import = place.read("graded/moodle-import.csv");
    assert!(import.ends_with(ending), "{import}");
}
