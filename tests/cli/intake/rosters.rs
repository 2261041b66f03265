//! Matching hand-ins to the students on a roster.

use crate::support::*;

/// Grades `class` with this as the roster.
fn grade_with_roster(place: &Place, roster: impl AsRef<[u8]>) -> Outcome {
    place.write("roster.csv", roster);
    grade_class(place, "p class --roster roster.csv")
}

#[test]
fn a_roster_may_be_saved_in_any_way() {
    let place = course();
    place.write_all(&[
        ("class/학생가.sh", RIGHT),
        ("class/20250002_x.sh", WRONG),
        ("class/guest.sh", RIGHT),
    ]);
    let rows = "학번,이름\r\n20250001,학생가\r\n,\r\n20250002,학생나\r\n20250003,학생다\r\n";
    let titled = format!("자료구조, 2분반\r\n\r\n{}", rows.replace(',', ";"));
    let expected = [
        "20250002_x/20250002:WA",
        "guest:AC",
        "학생가/20250001:AC",
        "학생다/20250003:SKIP",
    ];
    for roster in [
        format!("\u{feff}{rows}").into_bytes(),
        cp949(&titled),
        utf16(&rows.replace(',', "\t")),
    ] {
        let outcome = grade_with_roster(&place, roster).says("guest: not on the roster");
        assert_eq!(marks(&outcome.json()), expected);
    }
}

#[test]
fn a_roster_with_no_known_heading_is_refused() {
    let place = course();
    place.write("class/guest.sh", RIGHT);
    grade_with_roster(&place, "a,b\n1,2")
        .exits(2)
        .says("roster.csv: no column is headed");
}

#[test]
fn namesakes_on_a_roster_are_never_guessed_between() {
    let place = course();
    place.write("class/student one.sh", RIGHT);
    let report = grade_with_roster(&place, "name,id\nStudent One,1\nStudent One,2\n")
        .says("does not tell which")
        .json();
    assert_eq!(each(&report["results"], "score"), "null null 100.0");
}

#[test]
fn a_login_is_not_matched_to_a_word_of_someones_name() {
    let place = course();
    place.write("class/Student Guest.sh", RIGHT);
    let report = grade_with_roster(&place, "name,login\nOne,student").json();
    assert_eq!(marks(&report), ["One/student:SKIP", "Student Guest:AC"]);
}

#[test]
fn a_login_is_not_matched_to_the_end_of_a_longer_one() {
    let place = course();
    place.write("class/maze-one.sh", RIGHT);
    place.write("class/maze-no-one.sh", WRONG);
    let report = grade_with_roster(&place, "login\none\nno-one").json();
    assert_eq!(marks(&report), ["maze-no-one/no-one:WA", "maze-one/one:AC"]);
}

#[test]
fn moodles_number_is_not_matched_to_an_equal_student_id() {
    let place = course();
    place.write("class/Student A_2_assignsubmission_file/a.sh", RIGHT);
    let report = grade_with_roster(&place, "id,name\n1,Student A\n2,Student B").json();
    assert_eq!(marks(&report), ["Student A/2:AC", "Student B/2:MISSING"]);
}

#[test]
fn a_korean_name_in_two_columns_is_joined() {
    let place = course();
    place.write("class/학생가.sh", RIGHT);
    let report = grade_with_roster(&place, "성,이름,ID 번호\n학,생가,7").json();
    assert_eq!(marks(&report), ["학생가/7:AC"]);
}
