//! Searching in a warm runtime. Each program notes in a log how it was started, and goes wrong
//! once that log is long. So a search ends by its runs, and not by a clock.

use super::{counterexample, stress};
use crate::support::*;

const PYTHON: &str = r#"
import os, sys
is_warm = os.path.exists("gradekit_warm.py")
with open("LOG", "a") as log:
    log.write("w" if is_warm else "f")
number = int(input())
is_late = os.path.getsize("LOG") > 40
QUIRK
print(-1 if is_late else number)
"#;

const JAVA: &str = r#"
import java.io.*;
public class Main {
    static int runs;
    public static void main(String[] args) throws Exception {
        boolean isWarm = new File("GradekitWarm.java").exists();
        try (Writer log = new FileWriter("LOG", true)) {
            log.write(++runs > 1 ? "stale" : isWarm ? "w" : "f");
        }
        String number = new BufferedReader(new InputStreamReader(System.in)).readLine();
        String answer = new File("LOG").length() > 45 ? "-1" : number;
        QUIRK
    }
}"#;

/// The problem `p`, whose answer is its input.
fn echo_place() -> Place {
    let place = Place::new();
    place
        .case("sample/1", "1\n", "1\n")
        .write("p/input.format", "N:1..1000000")
        .write("p/right.sh", script("exec cat"))
        .write("p/problem.toml", "reference = 'right.sh'")
        .write("gradekit.toml", SHELL)
        .write("log", "");
    place
}

fn write_program(place: &Place, name: &str, source: &str, quirk: &str) {
    let log = place.path("log").display().to_string();
    place.write(name, source.replace("LOG", &log).replace("QUIRK", quirk));
}

/// The program's runs in order: `w` for a warm one, and `f` for a fresh one.
fn runs_of(name: &str, source: &str, quirk: &str, flags: &str) -> String {
    let place = echo_place();
    write_program(&place, name, source, quirk);
    let arguments = format!("p {name} --isolation none -j 1 --no-diagnosis {flags}");
    let found = counterexample(stress(&place, &arguments));
    assert_eq!(found["actual"], "-1\n");
    let runs = place.read("log");
    assert!(runs.ends_with("ff"), "not confirmed: {runs}");
    runs
}

#[track_caller]
fn assert_falls_back(runs: &str) {
    assert!((1..=3).contains(&runs.matches('w').count()), "{runs}");
}

#[test]
fn python_is_forked_for_each_input_unless_fresh_starts_are_asked_for() {
    if installed(&["python3"]) {
        assert_contains(&runs_of("a.py", PYTHON, "", ""), "ww");
        assert_lacks(&runs_of("a.py", PYTHON, "", "--fresh"), "w");
    }
}

#[test]
fn what_goes_wrong_only_in_a_warm_run_is_no_finding() {
    if installed(&["python3"]) {
        assert_falls_back(&runs_of("a.py", PYTHON, "if is_warm: number = -2", ""));
    }
}

#[test]
fn a_program_that_leaves_a_file_falls_back() {
    if installed(&["python3"]) {
        assert_falls_back(&runs_of("a.py", PYTHON, "open('left', 'x')", ""));
    }
}

#[test]
fn java_gets_new_static_fields_and_time_for_its_threads() {
    if installed(&["javac"]) {
        let on_a_thread = "new Thread(() -> System.out.println(answer)).start();";
        let runs = runs_of("Main.java", JAVA, on_a_thread, "");
        assert_contains(&runs, "ww");
        assert_lacks(&runs, "stale");
    }
}

#[test]
fn java_that_would_disturb_the_next_run_falls_back() {
    if !installed(&["javac"]) {
        return;
    }
    for quirk in [
        "System.out.println(answer); System.exit(0);",
        "new PrintStream(new FileOutputStream(FileDescriptor.out), true).println(answer);",
        "new java.util.Timer(true).schedule(new java.util.TimerTask() { public void run() {} }, 60000);
         System.out.println(answer);",
    ] {
        assert_falls_back(&runs_of("Main.java", JAVA, quirk, ""));
    }
}

#[test]
fn an_answer_from_a_warm_reference_accuses_nobody() {
    if !installed(&["python3"]) {
        return;
    }
    let place = echo_place();
    place.write("p/problem.toml", "reference = 'right.py'");
    let quirk = "is_late = is_warm";
    write_program(&place, "p/right.py", PYTHON, quirk);
    // It is right until the reference has run often enough.
    let student = r#"[ $(wc -c < LOG) -gt 30 ] && echo late || cat"#;
    write_program(&place, "a.sh", student, "");
    let found = counterexample(stress(&place, "p a.sh --isolation none -j 1"));
    assert_eq!(found["actual"], "late\n");
    assert_eq!(found["expected"], found["input"]);
    assert_falls_back(&place.read("log"));
}

#[test]
fn the_reference_answers_each_input_once_for_a_class() {
    let place = echo_place();
    write_program(&place, "p/right.sh", "#!/bin/sh\ntee -a LOG", "");
    place.case("secret/1", "424242\n", "424242\n");
    // Each fails on its own stretch of numbers, so no input of one explains another.
    for (student, pattern) in [(1, "4?????"), (2, "?2????"), (3, "??4???")] {
        let source = format!("read n; case $n in {pattern}) echo no;; *) echo $n;; esac");
        place.write(&format!("class/student-{student}.sh"), source);
    }
    let flags = "--explain --budget 120s --isolation none -j 1 --json -";
    let report = place
        .run(&format!("class p class --out graded {flags}"))
        .json();
    assert_eq!(report["results"][2]["counterexample"]["actual"], "no\n");
    let log = place.read("log");
    let mut asked: Vec<&str> = log.lines().collect();
    let runs = asked.len();
    asked.sort_unstable();
    asked.dedup();
    assert!(runs > 10 && asked.len() == runs, "{log}");
}
