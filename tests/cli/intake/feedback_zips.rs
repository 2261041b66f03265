//! Feedback as the LMS takes it back.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;

use crate::support::*;

const MOODLE_ZIP: &str = "graded/moodle-feedback.zip";

/// The text of each file in a zip, by its name.
fn unzip(place: &Place, name: &str) -> BTreeMap<String, String> {
    let mut archive = zip::ZipArchive::new(File::open(place.path(name)).unwrap()).unwrap();
    let mut files = BTreeMap::new();
    for index in 0..archive.len() {
        let file = archive.by_index(index).unwrap();
        let name = String::from_utf8(file.name_raw().to_vec()).unwrap();
        files.insert(name, io::read_to_string(file).unwrap());
    }
    files
}

fn moodle_class() -> Place {
    let place = course();
    place.write("moodle/학생_1_assignsubmission_file/a.sh", RIGHT);
    place.write("moodle/학생_2_assignsubmission_file/a.sh", WRONG);
    place
}

#[test]
fn moodle_gets_each_page_in_the_folder_that_the_work_came_in() {
    let place = moodle_class();
    grade_class(&place, "p moodle").says("moodle-feedback.zip");
    let mut expected = BTreeMap::new();
    for id in [1, 2] {
        let name = format!("학생_{id}_assignsubmission_file/feedback.html");
        expected.insert(name, place.read(&format!("graded/feedback/학생_{id}.html")));
    }
    assert_eq!(unzip(&place, MOODLE_ZIP), expected);
}

#[test]
fn canvas_gets_each_page_under_the_name_of_an_upload() {
    let place = course();
    place.write("canvas/one_LATE_11_900_a.sh", RIGHT);
    grade_class(&place, "p canvas").exits(0);
    let files = unzip(&place, "graded/canvas-feedback.zip");
    let page = &files["one_LATE_11_900_a.sh"];
    assert_contains(page, "Rename the file to feedback.html");
    assert!(page.ends_with(&place.read("graded/feedback/one_11.html")));
}

#[test]
fn the_same_results_give_the_same_zip() {
    let place = moodle_class();
    grade_class(&place, "p moodle").exits(0);
    let first = fs::read(place.path(MOODLE_ZIP)).unwrap();
    place.remove(MOODLE_ZIP);
    grade_class(&place, "p moodle").exits(0);
    assert_eq!(fs::read(place.path(MOODLE_ZIP)).unwrap(), first);
}

#[test]
fn a_partial_run_withdraws_the_zip() {
    let place = moodle_class();
    grade_class(&place, "p moodle").exits(0);
    assert!(place.path(MOODLE_ZIP).exists());
    grade_class(&place, "p moodle --case sample/1").exits(0);
    assert!(!place.path(MOODLE_ZIP).exists());
}

#[test]
fn a_folder_of_plain_files_gets_no_zip() {
    let place = course();
    place.write("class/student-01.sh", RIGHT);
    grade_class(&place, "p class").exits(0).never_says(".zip");
}

#[test]
fn a_team_gets_one_page_under_its_own_name() {
    let place = course();
    place.write("moodle/Red_9_assignsubmission_file/a.sh", RIGHT);
    let worksheet = concat!(
        "Identifier,Full name,Group,Grade\n",
        "Participant 1,One,Red,\n",
        "Participant 2,Two,Red,\n",
    );
    place.write("moodle.csv", worksheet);
    grade_class(&place, "p moodle --roster moodle.csv").exits(0);
    let files = unzip(&place, MOODLE_ZIP);
    assert_eq!(files.len(), 1);
    assert_contains(
        &files["Red_9_assignsubmission_file/feedback.html"],
        "<h1>Red</h1>",
    );
}

#[test]
fn a_page_that_the_lms_would_not_deliver_is_listed() {
    let place = course();
    place.write("moodle/One_1_assignsubmission_file/a.sh", RIGHT);
    place.write("roster.csv", "name,group\nOne,red\nTwo,red\n");
    grade_class(&place, "p moodle --roster roster.csv")
        .says("Two: the hand-in is under a teammate's name");
}
