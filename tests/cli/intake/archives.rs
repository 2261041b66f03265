//! Zip files as they really come, and bad ones.

use std::io::Cursor;

use zip::write::SimpleFileOptions;

use crate::support::*;

/// The bytes with each `from` overwritten by `to`, which is as long.
fn overwritten(mut bytes: Vec<u8>, from: &[u8], to: &[u8]) -> Vec<u8> {
    let starts: Vec<usize> = memchr::memmem::find_iter(&bytes, from).collect();
    for start in starts {
        bytes[start..start + to.len()].copy_from_slice(to);
    }
    bytes
}

#[test]
fn names_in_a_zip_may_be_cp949() {
    // The zip crate writes only UTF-8 names, so these are put in afterwards.
    let archive = zip([("QQQQ-1.sh", RIGHT), ("QQQQ-2\\a.sh", RIGHT)]);
    let place = course();
    place.write("all.zip", overwritten(archive, b"QQQQ", &cp949("학생")));
    let report = grade_class(&place, "p all.zip").json();
    assert_eq!(marks(&report), ["학생-1:AC", "학생-2:AC"]);
}

/// Adds a right hand-in to a class that has a bad one. The bad one must be named with this reason
/// and get no score, and the right one must get its own.
#[track_caller]
fn assert_set_aside(place: &Place, reason: &str) {
    place.write("class/1-fine.sh", RIGHT);
    let report = grade_class(place, "p class").exits(0).says(reason).json();
    assert_eq!(each(&report["results"], "score"), "100.0 null");
}

#[test]
fn a_torn_zip_stops_nobody() {
    let place = course();
    place.write("class/2-torn.zip", &zip([("a.sh", RIGHT)])[..40]);
    assert_set_aside(&place, "not a readable zip");
}

#[test]
fn a_zip_writes_nothing_outside_itself() {
    let place = course();
    let outside = place.path("escaped.sh");
    let names = ["../../../../escaped.sh", outside.to_str().unwrap()];
    place.write("class/3-escapes.zip", zip(names.map(|name| (name, RIGHT))));
    assert_set_aside(&place, "leads out of the archive");
    assert!(!outside.exists());
}

#[test]
fn a_link_in_a_zip_is_not_followed() {
    let place = course();
    let target = place.path("right.sh").display().to_string();
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    archive
        .add_symlink("a.sh", target, SimpleFileOptions::default())
        .unwrap();
    place.write("class/4-link.zip", archive.finish().unwrap().into_inner());
    assert_set_aside(&place, "it is a link");
}

#[test]
fn a_link_in_a_folder_is_not_followed() {
    let place = course();
    place.write("class/7-link/x.md", "");
    place.link("class/7-link/a.sh", place.path("right.sh"));
    assert_set_aside(&place, "it is a link");
}

#[test]
fn a_zip_bomb_stops_nobody() {
    let padding = vec![b'#'; 30 << 20];
    let entries = (0..9).map(|index| (format!("{index}.txt"), &padding));
    let place = course();
    place.write("class/5-bomb.zip", zip(entries));
    assert_set_aside(&place, "unpacks to more than 256 MB");
}

#[test]
fn zips_nested_too_deep_stop_nobody() {
    let mut archive = zip([("a.sh", RIGHT)]);
    for _ in 0..4 {
        archive = zip([("inner.zip", archive)]);
    }
    let place = course();
    place.write("class/6-deep.zip", archive);
    assert_set_aside(&place, "nested more than 3 deep");
}

#[test]
fn an_upload_that_holds_only_a_zip_gets_no_score() {
    let place = course();
    place.write("upload/a.zip", zip([("a.sh", RIGHT)]));
    let export = place.run("run p upload --gradescope -").exits(2).json();
    assert_eq!(export.get("score"), None);
}
