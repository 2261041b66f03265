//! Hand-ins that are no plain sources: tar and 7z files, notebooks, and what cannot be opened.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::{Value, json};
use tar::{Builder, EntryType, Header};

use crate::support::*;

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(repository(&format!("tests/fixtures/archives/{name}"))).unwrap()
}

/// A header is written by hand, since the library refuses to make a bad one.
fn header(name: &str, kind: EntryType, size: u64) -> Header {
    let mut header = Header::new_gnu();
    header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
    header.set_entry_type(kind);
    header.set_size(size);
    header.set_mode(0o644);
    header.set_cksum();
    header
}

fn tar(files: &[(&str, &str)]) -> Vec<u8> {
    let mut tar = Builder::new(Vec::new());
    for (name, content) in files {
        let header = header(name, EntryType::Regular, content.len() as u64);
        tar.append(&header, content.as_bytes()).unwrap();
    }
    tar.into_inner().unwrap()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn notebook(cells: &[&str]) -> String {
    let mut all = vec![json!({"cell_type": "markdown", "source": ["# Sum\n", "Adds."]})];
    for code in cells {
        let lines: Vec<_> = code.split_inclusive('\n').collect();
        all.push(json!({"cell_type": "code", "source": lines, "outputs": []}));
    }
    json!({"cells": all, "metadata": {}, "nbformat": 4}).to_string()
}

fn results(place: &Place) -> Value {
    grade_class(place, "p class").exits(0).json()["results"].take()
}

#[test]
fn every_kind_of_archive_is_graded_under_its_students_name() {
    let plain = tar(&[("./work/a.sh", RIGHT)]);
    let place = course();
    place
        .write("class/student-1.tar", &plain)
        .write("class/student-2.tar.gz", gzip(&plain))
        .write("class/student-3.tgz", gzip(&plain))
        .write("class/student-4.tar.xz", fixture("right.tar.xz"))
        .write("class/student-5.tar.bz2", fixture("right.tar.bz2"))
        .write("class/student-6.7z", fixture("right.7z"))
        .write("class/student-7.zip", fixture("deflate64.zip"))
        .write("class/student-8.zip", fixture("right.7z"))
        .write("class/student-9.zip", zip([("a.tgz", gzip(&plain))]));
    let expected: Vec<_> = (1..=9).map(|n| format!("student-{n}:AC")).collect();
    assert_eq!(marks(&grade_class(&place, "p class").json()), expected);
}

#[test]
fn run_grades_an_archive() {
    let result = course().grade_source("work.7z", fixture("right.7z"));
    assert_verdict(&result, "AC");
}

#[test]
fn a_data_file_comes_out_of_a_tar_file() {
    let place = course();
    let source = "grep -q key \"k.dat\" && exec cat";
    let work = tar(&[("k.dat", "key"), ("a.sh", source)]);
    place.write("class/student-01.tar.gz", gzip(&work));
    assert_verdict(&results(&place)[0], "AC");
}

#[test]
fn what_tools_left_in_an_archive_does_not_count_against_its_limit() {
    let stored =
        zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    let mut work = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for index in 0..20_001 {
        let name = format!("node_modules/m/{index}.js");
        work.start_file(name, stored).unwrap();
    }
    work.start_file("a.sh", stored).unwrap();
    work.write_all(RIGHT.as_bytes()).unwrap();
    let place = course();
    place.write("class/student-01.zip", work.finish().unwrap().into_inner());
    assert_verdict(&results(&place)[0], "AC");
}

#[test]
fn what_cannot_be_opened_is_named_and_gets_no_score() {
    let right = tar(&[("a.sh", RIGHT)]);
    let mut link = header("a.sh", EntryType::Symlink, 0);
    link.set_link_name("../../right.sh").unwrap();
    link.set_cksum();
    let mut damaged = gzip(&right);
    let checksum = damaged.len() - 8;
    damaged[checksum] ^= 1;
    let huge = header("a.mov", EntryType::Regular, 3 << 30);
    let long_name = header("n", EntryType::GNULongName, 1 << 30);
    let long_name = gzip(&[&long_name.as_bytes()[..], &vec![b'n'; 2 << 20]].concat());
    let many: Vec<_> = (0..20_001).map(|index| format!("{index}.md")).collect();
    let many: Vec<_> = many.iter().map(|name| (name.as_str(), "")).collect();

    let table: [(&str, &[u8], &str); 12] = [
        ("1.rar", b"Rar!", "does not open this kind of file"),
        ("2.docx", b"PK", "does not open this kind of file"),
        ("3.tar.gz", &gzip(&right)[..40], "not a readable tar file"),
        ("4.tar.gz", &damaged, "not a readable tar file"),
        ("5.tar", &tar(&[("../a.sh", RIGHT)]), "leads out"),
        ("6.tar", link.as_bytes(), "it is a link"),
        ("7.tar", huge.as_bytes(), "unpacks to more than"),
        ("8.tgz", &long_name, "header is too long"),
        ("9.tar", &tar(&many), "more than 20000 entries"),
        ("10.7z", &fixture("right.7z")[..60], "not a readable 7z"),
        ("11.7z", &fixture("locked.7z"), "has a password"),
        ("12.ipynb", b"{", "not a readable notebook"),
    ];
    let place = course();
    for (name, content, _) in table {
        place.write(&format!("class/student-{name}"), content);
    }
    let results = results(&place);
    for (index, (name, _, reason)) in table.into_iter().enumerate() {
        assert_mentions(&results[index]["message"], name);
        assert_mentions(&results[index]["message"], reason);
        assert_eq!(results[index]["score"], Value::Null, "{name}");
    }
}

#[test]
fn a_source_with_txt_added_is_graded() {
    let place = course();
    place.write("class/student-01.sh.txt", RIGHT);
    let report = grade_class(&place, "p class").json();
    assert_eq!(marks(&report), ["student-01:AC"]);
    let note = "read student-01.sh.txt as the source student-01.sh";
    assert_eq!(report["results"][0]["notes"], json!([note]));
    assert_verdict(&place.grade("class/student-01.sh.txt"), "AC");
}

#[test]
fn a_plain_program_outranks_the_drafts_and_backups_beside_it() {
    let place = course();
    place
        .write("class/student-01/a.sh", RIGHT)
        .write("class/student-01/old.sh.txt", WRONG)
        .write("class/student-01/scratch.ipynb", "{")
        .write("class/student-01/backup.tar", tar(&[("a.sh", WRONG)]));
    let results = results(&place);
    assert_verdict(&results[0], "AC");
    assert_mentions(&results[0]["notes"], "passed over backup.tar/a.sh");
}

#[test]
fn a_notebooks_code_cells_are_one_program() {
    if !installed(&["python3"]) {
        return;
    }
    let cells = [
        "%matplotlib inline\n!pip install nothing",
        "a, b = map(int, input().split())",
        "print(a + b)",
    ];
    let with_module = ["import adding", cells[1], "print(adding.add(a, b))"];
    let place = Place::new();
    place
        .sum_problem()
        .write("class/student-01.ipynb", notebook(&cells))
        .write("class/student-02.zip", zip([("a.ipynb", notebook(&cells))]))
        .write("class/student-03/sum.ipynb", notebook(&with_module))
        .write("class/student-03/adding.py", "def add(a, b): return a + b");
    assert_eq!(each(&results(&place), "verdict"), "AC AC AC");
    assert_verdict(&place.grade("class/student-01.ipynb"), "AC");
}

#[test]
fn a_failing_file_that_outranked_another_program_gives_no_mark() {
    let place = course();
    place
        .write("class/student-01/helper.sh", WRONG)
        .write("class/student-01/work.tar", tar(&[("a.sh", RIGHT)]))
        .write("class/student-02/a.sh", WRONG)
        .write("class/student-02/backup.tar", tar(&[("a.sh", RIGHT)]));
    let results = results(&place);
    assert_eq!(results[0]["score"], Value::Null);
    assert_mentions(&results[0]["message"], "work.tar/a.sh could be the program");
    assert_verdict(&results[1], "WA");
}

#[test]
fn a_tar_file_that_was_updated_is_not_graded_on_its_old_copy() {
    let place = course();
    place
        .write(
            "class/student-01.tar",
            tar(&[("a.sh", WRONG), ("./a.sh", RIGHT)]),
        )
        .write("class/student-02.sh", RIGHT);
    let results = results(&place);
    assert_eq!(results[0]["score"], Value::Null);
    assert_mentions(&results[0]["message"], "two versions of ./a.sh");
}

#[test]
fn a_notebook_that_only_jupyter_takes_gets_no_mark() {
    if !installed(&["python3"]) {
        return;
    }
    let place = course();
    place.write(
        "class/student-01.ipynb",
        notebook(&["pip install numpy", "print(input())"]),
    );
    let results = results(&place);
    assert_eq!(results[0]["score"], Value::Null);
    assert_mentions(&results[0]["message"], "outside Jupyter");
}
