//! Each LMS's download, and the TA's own pattern.

use super::downloads::assert_recognised;
use crate::support::*;

#[test]
fn canvas_groups_whose_names_end_in_one_number_are_two_hand_ins() {
    let files = [("lab_1_11_900_a.sh", RIGHT), ("tut_1_12_901_a.sh", WRONG)];
    assert_recognised(&files, "Canvas", &["lab_1/11:AC", "tut_1/12:WA"]);
}

#[test]
fn each_anonymous_canvas_id_is_one_student() {
    let files = [
        ("anon_aB3xZ_900_a.sh", RIGHT),
        ("anon_aB3xZ_901_report.pdf", "%PDF"),
        ("LATE_anon_k9Qw2_902_a.sh", WRONG),
    ];
    let expected = ["anon_aB3xZ/anon_aB3xZ:AC", "anon_k9Qw2/anon_k9Qw2:WA"];
    assert_recognised(&files, "Canvas", &expected);
}

#[test]
fn a_canvas_quiz_has_one_hand_in_for_each_student() {
    let files = [
        ("one_student11_question_77_900_a.sh", RIGHT),
        ("two_student12_question_77_901_a.sh", WRONG),
    ];
    let expected = ["one_student/11:AC", "two_student/12:WA"];
    assert_recognised(&files, "Canvas", &expected);
}

#[test]
fn a_header_that_canvas_gave_a_uuid_is_found() {
    let place = course();
    place.write_all(&[
        (
            "class/one_11_900_a-7.c",
            &format!("#include \"k.h\"\n{}", c_main("ECHO")),
        ),
        (
            "class/one_11_901_k-0f8fad5b-d9cb-469f-a165-70867728950e.h",
            "#define ECHO scanf(\"%ld\", &a); printf(\"%ld\", a);",
        ),
    ]);
    assert_eq!(marks(&grade_class(&place, "p class").json()), ["one/11:AC"]);
}

#[test]
fn one_canvas_attempt_may_hold_the_whole_weeks_work() {
    let files = [("one_11_900_p.sh", RIGHT), ("one_11_901_q.sh", WRONG)];
    assert_recognised(&files, "Canvas", &["one/11:AC"]);
}

#[test]
fn a_blackboard_download_in_another_language_is_recognised() {
    let files = [
        ("Week 1_s1_poging_2026-03-01-10-00-00_old.sh", WRONG),
        ("Week 1_s1_poging_2026-03-02-10-00-00_new.sh", RIGHT),
        ("Week 1_s1_poging_2026-03-02-10-00-00.txt", "Naam: S (s1)\n"),
        ("Week 1_s2_poging_2026-03-01-10-00-00_a.sh", WRONG),
    ];
    assert_recognised(&files, "Blackboard", &["s1/s1:AC", "s2/s2:WA"]);
}

#[test]
fn a_brightspace_download_is_recognised_and_the_last_attempt_counts() {
    let files = [
        ("11-7 - Student One - Sep 30, 2026 1159 PM/a.sh", WRONG),
        ("11-7 - Student One - Oct 5, 2026 926 PM/a.sh", RIGHT),
        ("12-7 - Student Two - Oct 5, 2026 926 PM - a.sh", WRONG),
        ("index.html", "<html>"),
    ];
    let expected = ["Student One/11:AC", "Student Two/12:WA"];
    let report = assert_recognised(&files, "Brightspace", &expected);
    assert_eq!(each(&report["class"]["unassigned"], "path"), "");
}

#[test]
fn a_sakai_download_is_recognised_and_feedback_is_no_work() {
    let files = [
        ("HW/One, S(s1)/Submission attachment(s)/a.sh", RIGHT),
        ("HW/One, S(s1)/timestamp.txt", "2026-10-05T12:26:00Z"),
        ("HW/Two, S(s2)/Feedback Attachment(s)/model.sh", RIGHT),
        ("HW/Two, S(s2)/Two, S(s2)_submissionText.html", ""),
        ("HW/Typed, S(s3)/Typed, S(s3)_submissionText.html", "cat"),
        ("HW/grades.csv", ""),
    ];
    let expected = ["One, S/s1:AC", "Two, S/s2:MISSING", "Typed, S/s3:SKIP"];
    assert_recognised(&files, "Sakai", &expected);
}

#[test]
fn an_autolab_download_is_recognised_and_the_last_version_counts() {
    let files = [
        ("s1@example.org_9_handin.sh", WRONG),
        ("s1@example.org_10_handin.sh", RIGHT),
    ];
    assert_recognised(&files, "Autolab", &["s1@example.org/s1@example.org:AC"]);
}

#[test]
fn a_gradescope_export_is_recognised_and_its_metadata_names_the_students() {
    let metadata = "submission_5:\n  :submitters:\n  - :name: Student One\n    :sid: '101'\n";
    let files = [
        ("assignment_3_export/submission_metadata.yml", metadata),
        ("assignment_3_export/submission_5/a.sh", RIGHT),
        ("assignment_3_export/submission_6/a.sh", RIGHT),
    ];
    let expected = ["Student One/101:AC", "submission_6:SKIP"];
    assert_recognised(&files, "Gradescope", &expected);
}

#[test]
fn a_pattern_reads_any_other_download_and_names_what_does_not_fit() {
    let place = course();
    let files = [
        ("week/101+one+v1+old.sh", WRONG),
        ("week/101+one+v2+new.sh", RIGHT),
        ("week/102+two+v1+a.sh", WRONG),
        ("week/102+two+v2+report.pdf", "%PDF"),
        ("week/three.sh", RIGHT),
    ];
    place.write("class.zip", zip(files));
    for folder in ["", "week/"] {
        let pattern = format!("{folder}{{id}}+{{student}}+v{{attempt}}+{{file}}");
        let report = grade_class(&place, &format!("p class.zip --pattern {pattern}")).json();
        assert_eq!(marks(&report), ["one/101:AC", "two/102:WA"]);
        let unassigned = each(&report["class"]["unassigned"], "path");
        assert_eq!(unassigned, format!("{folder}three.sh"));
    }
}

#[test]
fn a_pattern_that_splits_a_name_in_two_ways_is_refused() {
    let place = course();
    place.write("class/one_my_work.sh", RIGHT);
    grade_class(&place, "p class --pattern {student}_{file}")
        .exits(2)
        .says("student \"one\", file \"my_work.sh\"")
        .says("student \"one_my\", file \"work.sh\"");
    let report = grade_class(&place, "p class --pattern {student:short}_{file}").json();
    assert_eq!(marks(&report), ["one:AC"]);
}

#[test]
fn a_pattern_that_fits_nothing_is_refused_with_a_name_to_go_by() {
    let place = course();
    place.write("class/one.sh", RIGHT);
    grade_class(&place, "p class --pattern {student}_{file}")
        .exits(2)
        .says("such as one.sh");
}
