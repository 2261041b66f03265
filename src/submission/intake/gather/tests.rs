use std::fs;
use std::io::{Cursor, Write};

use tempfile::TempDir;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::*;

const SCRIPT: &[u8] = b"#!/bin/sh\n";

fn stored() -> SimpleFileOptions {
    SimpleFileOptions::default().compression_method(CompressionMethod::Stored)
}

fn writer_with(files: &[(&str, &[u8])]) -> ZipWriter<Cursor<Vec<u8>>> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        writer.start_file(*name, stored()).unwrap();
        writer.write_all(content).unwrap();
    }
    writer
}

fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    writer_with(files).finish().unwrap().into_inner()
}

/// Takes one zip for each student through both rounds, with `room` bytes for the whole class.
fn gathered(scratch: &TempDir, zips: &[Vec<u8>], room: u64) -> Vec<HandIn> {
    let mut gatherer = Gatherer::new(scratch.path(), &[], Decoder::default());
    gatherer.bytes_left = room;
    let mut hand_ins = Vec::new();
    for (index, content) in zips.iter().enumerate() {
        let path = scratch.path().join(format!("student-{index}.zip"));
        fs::write(&path, content).unwrap();
        let mut items = vec![Item::on_disk("w.zip".to_owned(), path)];
        gatherer.open_archives(&mut items);
        hand_ins.push(HandIn {
            items,
            ..HandIn::default()
        });
    }
    gatherer.unpack_data(&mut hand_ins);
    hand_ins
}

/// Each file as `+name` where it was unpacked, `-name` where it was left out, and `!name` where it
/// has a trouble.
fn fates(zips: &[Vec<u8>], room: u64) -> String {
    let fate = |item: &Item| {
        let sign = match (&item.trouble, &item.path) {
            (Some(_), _) => '!',
            (None, Some(_)) => '+',
            (None, None) => '-',
        };
        format!("{sign}{}", item.name.trim_start_matches("w.zip/"))
    };
    let hand_ins = gathered(&TempDir::new().unwrap(), zips, room);
    let items = hand_ins.iter().flat_map(|hand_in| &hand_in.items);
    items.map(fate).collect::<Vec<_>>().join(" ")
}

#[test]
fn data_is_unpacked_byte_for_byte_from_an_archive_in_an_archive() {
    let content = b"\xff\x00\r\n";
    let work = zip(&[("inner.zip", &zip(&[("data/words.dat", content)]))]);
    let scratch = TempDir::new().unwrap();
    let hand_ins = gathered(&scratch, &[work], MB);
    let item = &hand_ins[0].items[0];
    assert_eq!(item.name, "w.zip/inner.zip/data/words.dat");
    assert_eq!(fs::read(item.path.as_ref().unwrap()).unwrap(), content);
}

#[test]
fn reports_and_videos_stay_packed() {
    let names = ["Makefile", "a.mk", "a.csv", "a.png", "a.PDF", "a.mov"];
    let work = zip(&names.map(|name| (name, &b"x"[..])));
    assert_eq!(
        fates(&[work], MB),
        "+Makefile +a.mk +a.csv +a.png -a.PDF -a.mov"
    );
}

#[test]
fn a_data_file_that_is_too_large_is_only_left_out() {
    let large = vec![0; LARGEST_FILE as usize + 1];
    let work = zip(&[("large.dat", &large), ("a.sh", SCRIPT), ("b.dat", b"x")]);
    assert_eq!(fates(&[work], 100 * MB), "-large.dat +a.sh +b.dat");
}

#[test]
fn data_gets_only_the_room_that_all_programs_left() {
    let first = zip(&[("a.dat", &[0; 20]), ("b.dat", &[0; 5]), ("a.sh", SCRIPT)]);
    let second = zip(&[("c.dat", &[0; 5]), ("b.sh", SCRIPT)]);
    let room = 2 * SCRIPT.len() as u64 + 9;
    assert_eq!(
        fates(&[first, second], room),
        "-a.dat +b.dat +a.sh -c.dat +b.sh"
    );
}

#[test]
fn a_link_with_the_name_of_data_is_only_left_out() {
    let mut writer = writer_with(&[("a.sh", SCRIPT)]);
    writer.add_symlink("a.dat", "a.sh", stored()).unwrap();
    let work = writer.finish().unwrap().into_inner();
    assert_eq!(fates(&[work], MB), "+a.sh -a.dat");
}

#[test]
fn damaged_data_is_only_left_out() {
    let mut work = zip(&[("a.dat", b"intact"), ("a.sh", SCRIPT)]);
    let content = memchr::memmem::find(&work, b"intact").unwrap();
    work[content] = b'?';
    assert_eq!(fates(&[work], MB), "-a.dat +a.sh");
}

#[test]
fn data_never_takes_the_place_of_a_programs_folder() {
    let work = zip(&[("v1.0", b"x"), ("v1.0/a.sh", SCRIPT)]);
    assert_eq!(fates(&[work], MB), "+v1.0 +v1.0/a.sh");
}

#[test]
fn an_object_file_is_no_rival_to_the_executable() {
    let work = zip(&[("a.out", b"\x7fELF"), ("a.o", b"\x7fELF")]);
    assert_eq!(fates(&[work], MB), "+a.out -a.o");
}
