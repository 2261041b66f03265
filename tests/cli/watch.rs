//! `run --watch`, which grades again on each save.

use std::fs::{self, File};
use std::process::Child;

use rustix::process::Signal;

use crate::support::*;

/// Starts `gradekit run p ARGUMENTS --watch`, with its reports going to `report.log`.
fn watch(place: &Place, arguments: &str) -> Child {
    watch_in_full(place, &format!("{arguments} -q"))
}

/// [`watch`], with the details of each failure in the reports.
fn watch_in_full(place: &Place, arguments: &str) -> Child {
    let log = File::create(place.path("report.log")).unwrap();
    let mut command = place.command(&format!("run p {arguments} --watch"));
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

#[test]
fn a_tree_the_staffs_files_and_a_cases_files_are_watched() {
    let settings = "[submission]\ninclude = '../staff'\nbuild = ['cp', 'src/a.sh', 'built.sh']\n\
        run = ['sh', 'main.sh']\n\
        [[case]]\nname = 'sample'\nexpected = 'never'\nfiles = { 'in' = 'data/access.log' }\n";
    let place = Place::new();
    place.write_all(&[
        ("p/problem.toml", settings),
        ("p/data/access.log", "file1"),
        ("staff/main.sh", "echo staff1-$(sh built.sh)-$(cat in)"),
        ("work/src/a.sh", "echo tree1"),
    ]);
    let mut watcher = watch_in_full(&place, "work");
    wait_for_text(&place, "staff1-tree1-file1");
    place.edit("work/src/a.sh", "tree1", "tree2");
    wait_for_text(&place, "staff1-tree2-file1");
    place.edit("staff/main.sh", "staff1", "staff2");
    wait_for_text(&place, "staff2-tree2-file1");
    place.write("p/data/access.log", "file2");
    wait_for_text(&place, "staff2-tree2-file2");

    send(&watcher, Signal::INT);
    watcher.wait().unwrap();
}

#[test]
fn a_suite_runs_again_when_its_tests_or_the_hand_in_change() {
    let settings = "[submission]\ninclude = 'staff'\n[[suite]]\nname = 'unit'\nsample = true\n\
        run = ['sh', 'tool.sh']\nreport = 'r.xml'\ntests = ['t']\n";
    let tool = r#"echo "<testsuite><testcase name='t'><failure message='test1-$(sh a.sh)'/>
        </testcase></testsuite>" > r.xml"#;
    let place = Place::new();
    place.write_all(&[
        ("gradekit.toml", SHELL),
        ("p/problem.toml", settings),
        ("p/staff/tool.sh", tool),
        ("work/a.sh", "echo own1"),
    ]);
    let mut watcher = watch_in_full(&place, "work");
    wait_for_text(&place, "test1-own1");
    place.edit("p/staff/tool.sh", "test1", "test2");
    wait_for_text(&place, "test2-own1");
    place.write("work/a.sh", "echo own2");
    wait_for_text(&place, "test2-own2");

    send(&watcher, Signal::INT);
    watcher.wait().unwrap();
}
