//! Telling whose work is whose, in each shape of download.

use serde_json::Value;

use crate::support::*;

/// Checks that the files give these marks as a folder, as a zip, and as a zip of their folder, and
/// that the layout is named. Returns the last report.
#[track_caller]
pub fn assert_recognised(
    files: &[(&str, impl AsRef<[u8]>)],
    layout: &str,
    expected: &[&str],
) -> Value {
    let place = course();
    let mut flat = Vec::new();
    let mut wrapped = Vec::new();
    for (name, content) in files {
        place.write(&format!("folder/{name}"), content);
        flat.push((name, content));
        wrapped.push((format!("week 1/{name}"), content));
    }
    place.write("flat.zip", zip(flat));
    place.write("wrapped.zip", zip(wrapped));

    for download in ["folder", "flat.zip", "wrapped.zip"] {
        let outcome = grade_class(&place, &format!("p {download}"))
            .exits(0)
            .says(layout);
        assert_eq!(marks(&outcome.json()), expected, "{download}");
    }
    place.json("graded/results.json")
}

#[test]
fn a_moodle_download_is_recognised() {
    let project = zip([
        ("project/src/a.sh", RIGHT),
        ("__MACOSX/project/._a.sh", "x"),
        ("project/.idea/x.xml", "x"),
    ]);
    // 학생, in the decomposed form that macOS writes.
    let decomposed = "\u{1112}\u{1161}\u{11a8}\u{1109}\u{1162}\u{11bc}";
    let files: [(&str, &[u8]); 6] = [
        (
            "Student One_101_assignsubmission_file/a.sh",
            RIGHT.as_bytes(),
        ),
        ("Student One_101_assignsubmission_file/report.pdf", b"%PDF"),
        (
            "Student One_102_assignsubmission_file_/a.sh",
            WRONG.as_bytes(),
        ),
        (
            &format!("{decomposed}_103_assignsubmission_file_work.zip"),
            &project,
        ),
        ("Student Four_104_assignsubmission_file/report.pdf", b"%PDF"),
        ("stray.sh", RIGHT.as_bytes()),
    ];
    let expected = [
        "Student Four/104:MISSING",
        "Student One/101:AC",
        "Student One/102:WA",
        "학생/103:AC",
    ];
    let report = assert_recognised(&files, "Moodle", &expected);
    assert_eq!(each(&report["class"]["unassigned"], "path"), "stray.sh");
    assert_mentions(&report["results"][1]["notes"], "report.pdf");
}

#[test]
fn a_canvas_download_is_recognised_with_its_late_uploads() {
    let files = [
        ("onestudent_11_900_a.sh", WRONG),
        ("onestudent_LATE_11_1000_a-1.sh", RIGHT),
        ("twostudent_12_901_my_work.sh", WRONG),
    ];
    let report = assert_recognised(&files, "Canvas", &["onestudent/11:AC", "twostudent/12:WA"]);
    assert_eq!(report["results"][0]["notes"][0], "late");
}

#[test]
fn canvas_uploads_that_could_each_be_the_program_are_not_guessed_between() {
    let includes_header = format!("#include \"io-1.h\"\n{}", c_main("ECHO"));
    let header = "#define ECHO scanf(\"%ld\", &a); printf(\"%ld\", a);";
    let files = [
        ("onestudent_11_900_first.sh", WRONG),
        ("onestudent_11_950_fixed.sh", RIGHT),
        ("threestudent_13_903_p.sh", WRONG),
        ("threestudent_LATE_13_951_fixed.sh", RIGHT),
        ("twostudent_12_901_a.c", &includes_header),
        ("twostudent_12_902_io-1.h", header),
    ];
    let place = course();
    place.write("downloads/all.zip", zip(files));
    let report = grade_class(&place, "p downloads").json();
    assert_eq!(
        marks(&report),
        [
            "onestudent/11:SKIP",
            "threestudent/13:AC",
            "twostudent/12:AC"
        ]
    );
}

#[test]
fn a_blackboard_download_is_recognised_and_the_last_attempt_counts() {
    let files = [
        (
            "Week_1_student_01_attempt_2026-03-01-10-00-00_old.sh",
            WRONG,
        ),
        (
            "Week_1_student_01_attempt_2026-03-01-10-00-00.txt",
            "Name: Student One (student_01)\n",
        ),
        (
            "Week_1_student_01_attempt_2026-03-02-09-00-00_new.sh",
            RIGHT,
        ),
        ("Week_1_student_02_attempt_2026-03-01-11-00-00_a.sh", WRONG),
    ];
    let expected = ["student_01/student_01:AC", "student_02/student_02:WA"];
    assert_recognised(&files, "Blackboard", &expected);
}

#[test]
fn work_pasted_into_blackboards_text_field_gets_no_zero() {
    let place = course();
    place.write(
        "text/Week_student_attempt_2026-03-01-10-00-00.txt",
        "Name: S (student)\nSubmission Field:\nexec cat",
    );
    let report = grade_class(&place, "p text").json();
    assert_eq!(marks(&report), ["student/student:SKIP"]);
}

#[test]
fn classroom_repositories_are_recognised() {
    let place = course();
    place.write_all(&[
        ("all/maze-submissions/maze-student-01/a.sh", RIGHT),
        (
            "all/maze-submissions/maze-student-01/.git/hooks/x.sh",
            WRONG,
        ),
        ("all/maze-submissions/maze-student-02/README.md", ""),
    ]);
    for download in ["all", "all/maze-submissions"] {
        let outcome = grade_class(&place, &format!("p {download}")).says("repositories");
        assert_eq!(
            marks(&outcome.json()),
            ["maze-student-01:AC", "maze-student-02:MISSING"]
        );
    }
}

#[test]
fn each_student_may_have_a_file_a_folder_or_a_zip() {
    let nested = zip([("inner.zip", zip([("a.sh", RIGHT)]))]);
    let files: [(&str, &[u8]); 7] = [
        ("student-1.sh", RIGHT.as_bytes()),
        ("student-2/a.sh", WRONG.as_bytes()),
        ("student-10.zip", &nested),
        ("student-3/a.sh", RIGHT.as_bytes()),
        ("student-3/b.sh", WRONG.as_bytes()),
        ("student-4.rar", b"Rar!"),
        ("notes.pdf", b"%PDF"),
    ];
    let expected = [
        "student-1:AC",
        "student-2:WA",
        "student-3:SKIP",
        "student-4:SKIP",
        "student-10:AC",
    ];
    let report = assert_recognised(&files, "per student", &expected);
    assert_mentions(&report["results"][2]["message"], "a.sh, b.sh");
    assert_eq!(
        each(&report["results"], "score"),
        "100.0 33.333333 null null 100.0"
    );
}

#[test]
fn names_that_only_look_like_an_lms_download_do_not_merge_students() {
    let place = course();
    place.write("class/HW_3_20250001_a.sh", RIGHT);
    place.write("class/HW_3_20250002_a.sh", WRONG);
    let report = grade_class(&place, "p class").json();
    assert_eq!(marks(&report), ["HW_3_20250001_a:AC", "HW_3_20250002_a:WA"]);
}

#[test]
fn work_in_an_odd_place_is_found_or_named() {
    let place = course();
    place.write_all(&[
        ("class/student-01/venv/a.sh", RIGHT),
        ("class/student-01/venv/bin/activate.sh", WRONG),
        ("class/student-02/template.sh", WRONG),
        ("class/student-02/test_1.sh", RIGHT),
    ]);
    place.link("class/student-01/venv/lib64", "lib");
    let outcome = grade_class(&place, "p class")
        .never_says("lib64")
        .says("student-02: graded template.sh and passed over test_1.sh");
    assert_eq!(marks(&outcome.json()), ["student-01:AC", "student-02:WA"]);
}
