//! `run --watch`, which grades again on each save.

use std::fs::{self, File};
use std::process::Child;

use rustix::process::Signal;

use crate::support::*;

/// Starts `gradekit run p ARGUMENTS --watch`, with its reports going to `report.log`.
fn watch(place: &Place, arguments: &str) -> Child {
    let log = File::create(place.path("report.log")).unwrap();
    let mut command = place.command(&format!("run p {arguments} --watch -q"));
    command.stdout(log).spawn().unwrap()
}

fn wait_for_rounds(place: &Place, rounds: usize) {
    wait_until("a round has ended", || {
        place.read("report.log").matches("watching").count() == rounds
    });
}

fn wait_for_text(place: &Place, text: &str) {
    wait_until(text, || place.read("report.log").contains(text));
}

/// A script that reads `n`, adds it to `ran.log`, and goes on with `rest`.
fn logging_script(place: &Place, rest: &str) -> String {
    let log = place.path("ran.log");
    script(&format!("read n; echo $n >> {}; {rest}", log.display()))
}

#[test]
fn each_save_grades_again_with_the_last_failures_first_and_outdated_runs_dropped() {
    let place = Place::new();
    place.echo_problem().write("ran.log", "");
    // Wrong on the last case only, whose input is 300.
    place.write("work/a.sh", logging_script(&place, "echo ${n%00}"));
    let mut watcher = watch(&place, "work/a.sh -j 1 --isolation none --time-limit 60s");
    wait_for_rounds(&place, 1);

    // Saved as many editors save: under another name, and then renamed.
    place.write("ran.log", "");
    place.write("work/.a.sh.new", logging_script(&place, "sleep 50"));
    fs::rename(place.path("work/.a.sh.new"), place.path("work/a.sh")).unwrap();
    wait_until("the last failure runs first", || {
        place.read("ran.log") == "300\n"
    });

    place.write("work/a.sh", logging_script(&place, "echo $n"));
    wait_for_rounds(&place, 2);

    send(&watcher, Signal::INT);
    assert_eq!(watcher.wait().unwrap().code(), Some(130));
    let report = place.read("report.log");
    let summaries: Vec<&str> = report
        .lines()
        .filter_map(|line| line.split_once(" passed"))
        .map(|(summary, _)| summary)
        .collect();
    assert_eq!(summaries, ["WA  2/3", "AC  3/3"]);
}

#[test]
fn a_header_in_another_folder_and_the_course_settings_are_watched_too() {
    let source = format!("#include \"include/word.h\"\n{}", c_main("puts(WORD);"));
    let place = Place::new();
    place
        .case("1", "\n", "yes\n")
        .write("gradekit.toml", "")
        .write("work/include/word.h", "#define WORD \"no\"")
        .write("work/a.c", source);
    let mut watcher = watch(&place, "work/a.c");
    wait_for_text(&place, "watching");

    place.write("gradekit.toml", "points = 7");
    wait_for_text(&place, "score 0/7");
    place.write("work/include/word.h", "#define WORD \"yes\"");
    wait_for_text(&place, "score 7/7");

    send(&watcher, Signal::INT);
    watcher.wait().unwrap();
}
