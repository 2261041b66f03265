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

/// A whole worksheet in which `One`, participant 1, has the mark `present`.
fn whole_worksheet(header: &str, participant: &str, present: &str, maximum: &str) -> String {
    let row = "1,One,one@example.org,done";
    format!("{header}\n{participant}{row},{present},\"{maximum}\",yes,-,-,\n")
}

const ENGLISH: &str = "Identifier,Full name,Email address,Status,Grade,Maximum Grade,\
    Grade can be changed,Last modified (submission),Last modified (grade),Feedback comments";

#[test]
fn a_moodle_worksheet_is_filled_in_whatever_its_language() {
    let korean = "식별자,이름,이메일 주소,상태,성적,최대 성적,a,b,c,d";
    let german = "ID,Vollständiger Name,E-Mail-Adresse,Status,Bewertung,Bestwertung,a,b,c,d";
    let spanish = "Identificador,Nombre completo,Correo,Estado,Calificación,Máxima,a,b,c,d";
    let place = course();
    for (header, participant, maximum, mark) in [
        (korean, "참가자", "10.00", "10"),
        (german, "Teilnehmer/in", "7,50", "\"7,5\""),
        (spanish, "Participante", "20,00", "20"),
    ] {
        let worksheet = whole_worksheet(header, participant, "", maximum);
        grade_moodle(&place, "One_1", &worksheet).exits(0);
        let import = place.read("graded/moodle-import.csv");
        assert_contains(&import, &format!("done,{mark},"));
        assert_contains(&import, "-,-,\"p: accepted, 3 of 3 cases passed\"");
    }
}

#[test]
fn a_scale_of_words_is_refused_and_the_rest_is_written() {
    let header = ENGLISH.replace("Maximum Grade", "Scale");
    let worksheet = whole_worksheet(&header, "Participant ", "", "Fail\nPass");
    let place = course();
    grade_moodle(&place, "One_1", &worksheet)
        .exits(0)
        .says("marked on a scale (Fail, Pass)");
    assert!(!place.path("graded/moodle-import.csv").exists());
    assert_contains(&place.read("graded/gradebook.csv"), "One,100,");
}

#[test]
fn a_mark_that_the_import_replaces_is_listed() {
    let worksheet = whole_worksheet(ENGLISH, "Participant ", "9.00", "10.00");
    grade_moodle(&course(), "One_1", &worksheet)
        .says("--keep-marks keeps them")
        .says(": 9.00 → 10");
}

#[test]
fn a_mark_that_is_ours_already_is_not_listed() {
    let worksheet = whole_worksheet(ENGLISH, "Participant ", "10.00", "10.00");
    grade_moodle(&course(), "One_1", &worksheet).never_says("--keep-marks");
}

#[test]
fn keep_marks_leaves_the_row_as_it_is() {
    let place = course();
    place.write("moodle/One_1_assignsubmission_file/a.sh", RIGHT);
    let worksheet = whole_worksheet(ENGLISH, "Participant ", "9.00", "10.00");
    place.write("moodle.csv", worksheet);
    grade_class(&place, "p moodle --roster moodle.csv --keep-marks").says("9.00 (ours: 10)");
    let import = place.read("graded/moodle-import.csv");
    assert_contains(&import, "done,9.00,10.00,yes,-,-,\r\n");
}

#[test]
fn a_canvas_import_has_the_headings_that_canvas_wants() {
    let place = course();
    for (export, expected) in [
        (
            "LastName,FirstName,ID,Section\nOne,Student,11,A\n",
            "LastName,FirstName,ID,Section,p\r\n    Points Possible,,,,100\r\nOne,Student,11,A,33",
        ),
        (
            "STUDENT,id,section\nOne,11,A\n",
            "Student,ID,Section,p\r\n    Points Possible,,,100\r\nOne,11,A,33",
        ),
    ] {
        grade_canvas(&place, export).exits(0);
        assert_contains(&place.read("graded/canvas-import.csv"), expected);
    }
}

#[test]
fn several_problems_go_to_the_canvas_assignment_of_their_folders_name() {
    let place = course();
    for problem in ["ex1", "ex2"] {
        place.write(&format!("lab4/{problem}/problem.toml"), "");
        place.write(&format!("lab4/{problem}/1.in"), "1\n");
        place.write(&format!("lab4/{problem}/1.out"), "1\n");
    }
    place.write("canvas/onestudent_11_900_ex1.sh", RIGHT);
    let export = "Student,ID,Section,lab4 (77)\nPoints Possible,,,10\nOne,11,A,\n";
    place.write("canvas.csv", export);
    grade_class(&place, "lab4 canvas --roster canvas.csv").says("\"lab4 (77)\"");
    assert_contains(&place.read("graded/canvas-import.csv"), "One,11,A,5\r\n");
}

#[test]
fn column_picks_another_canvas_assignment() {
    let place = course();
    place.write("canvas/onestudent_11_900_a.sh", RIGHT);
    place.write("canvas.csv", CANVAS_EXPORT);
    grade_class(&place, "p canvas --roster canvas.csv --column other").exits(0);
    let import = place.read("graded/canvas-import.csv");
    assert_contains(&import, "Section,Other (7)\r\n");
    assert_contains(&import, "11,s1,l1,A,5\r\n");
}

#[test]
fn a_score_that_staff_set_is_entered_for_a_student_without_a_hand_in() {
    let place = course();
    place.write("moodle/One_1_assignsubmission_file/a.sh", RIGHT);
    let absent = "Participant 2,Two,two@example.org,none,3.00,10.00,yes,-,-,\n";
    let worksheet = whole_worksheet(ENGLISH, "Participant ", "", "10.00") + absent;
    place.write("moodle.csv", worksheet);
    place.write("adjust.csv", "student,score,comment\nTwo,80,By <mail>\n");
    grade_class(&place, "p moodle --roster moodle.csv --adjust adjust.csv").exits(0);
    let import = place.read("graded/moodle-import.csv");
    assert_contains(&import, "none,8,10.00,");
    assert_contains(&import, "mark: 80/100; By &lt;mail&gt;]");
}

#[test]
fn a_column_that_is_not_there_is_refused_before_anything_runs() {
    let place = course();
    place.write("canvas/onestudent_11_900_a.sh", RIGHT);
    place.write("canvas.csv", CANVAS_EXPORT);
    grade_class(&place, "p canvas --roster canvas.csv --column nine")
        .exits(2)
        .says("choose from \"Other (7)\", \"P (8)\"");
    assert!(!place.path("graded/results.json").exists());
}
