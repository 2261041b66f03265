//! Limits and measurements.

use serde_json::Value;

use super::scratch_folders;
use crate::probe::{assert_probe, expect, in_every_setting, probe};
use crate::support::*;

fn cpu_ms(case: &Value) -> f64 {
    case["cpu_ms"].as_f64().unwrap()
}

fn megabytes(case: &Value) -> f64 {
    case["memory_kib"].as_f64().unwrap() / 1024.0
}

fn place_with_probe() -> Place {
    let place = Place::new();
    place.compile("probe.c", "probe", &[]);
    place
}

#[test]
fn streams_never_deadlock() {
    let padding = "x\n".repeat(2_500_000);
    let table = [
        expect(&format!("print-then-read 5\n{padding}"), "AC"),
        expect(&format!("burn 0\n{padding}"), "AC"),
        expect("complain 80", "AC"),
        expect("print 900", "OLE").mentioning("printed more than 8 MB"),
        expect("input-three-ways", "AC"),
        expect("by-name", "AC"),
    ];
    in_every_setting(|place, level| {
        assert_probe(place, &format!("{level} --output-limit 8MB"), &table);
    });
}

#[test]
fn crashes_are_put_in_words() {
    let table = [
        expect("exit 1", "RE").mentioning("exited with code 1"),
        expect("exit 127", "RE").mentioning("exited with code 127"),
        expect("raise 11", "RE").mentioning("SIGSEGV: a bad memory access"),
        expect("raise 8", "RE").mentioning("SIGFPE: an integer division by zero"),
    ];
    in_every_setting(|place, level| {
        assert_probe(place, level, &table);
    });
}

#[test]
fn time_is_that_of_the_whole_tree() {
    let table = [
        expect("burn 100", "AC"),
        expect("burn-in-children 60", "AC"),
        expect("burn-in-children 250", "TLE").mentioning("CPU time"),
        expect("burn-in-unwaited 250", "TLE").mentioning("CPU time"),
        expect("burn 30000", "TLE").mentioning("still busy"),
        expect("sleep 30000", "TLE").mentioning("idle"),
    ];
    in_every_setting(|place, level| {
        let flags = format!("{level} --time-limit 0.3s --wall-limit 1s");
        let cases = assert_probe(place, &flags, &table);
        // The probe reads the same clock that is charged, so load does not move these.
        assert!((100.0..110.0).contains(&cpu_ms(&cases[0])), "{cases:#?}");
        assert!((120.0..135.0).contains(&cpu_ms(&cases[1])), "{cases:#?}");
        assert!(
            cases[4]["rerun"].is_null(),
            "an endless loop is not run twice"
        );
    });
}

#[test]
fn memory_is_that_of_the_whole_tree_and_only_what_is_touched() {
    let table = [
        expect("touch 0", "AC"),
        expect("touch 100", "AC"),
        expect("touch 170", "AC").mentioning("\"close\":true"),
        expect("touch 900", "MLE").mentioning("the limit is 192 MB"),
        expect("touch-in-children 80", "MLE"),
        expect("share-with-children 100", "AC"),
        expect("reserve 8000", "AC"),
        expect("recurse 100", "AC"),
        expect("recurse 900", "MLE").mentioning("deep-stack"),
    ];
    in_every_setting(|place, level| {
        let flags = format!("{level} --memory-limit 192MB --time-limit 10s");
        let cases = assert_probe(place, &flags, &table);
        // The floor is the supervisor's relocated data, which is large in an unoptimised build.
        assert!(megabytes(&cases[0]) < 3.0, "{cases:#?}");
        assert!((100.0..103.0).contains(&megabytes(&cases[1])), "{cases:#?}");
        assert!(megabytes(&cases[3]) < 450.0, "{cases:#?}");
    });
}

#[test]
fn the_graders_own_memory_is_not_the_programs() {
    let place = place_with_probe();
    place.case("1", "touch 1", "yes");
    let ballast = std::hint::black_box(vec![1_u8; 300 << 20]);
    let problem = gradekit::Problem::load(place.path("p")).unwrap();
    let report = gradekit::Grader::new()
        .grade(&problem, place.path("probe"))
        .unwrap();
    let case = report.cases().next().unwrap();
    assert_eq!(case.verdict(), gradekit::Verdict::Accepted);
    assert!(
        (1 << 20..4 << 20).contains(&case.memory()),
        "{} bytes beside our {}",
        case.memory(),
        ballast.len()
    );
}

#[test]
fn tasks_open_files_and_the_folder_are_bounded() {
    let within = [
        "threads 60",
        "open-files 900",
        "fill 20",
        "fresh",
        "fresh",
        "fresh",
    ];
    let beyond = ["threads 380", "open-files 2000", "fill 400"];
    let orders = [within.as_slice(), &beyond].concat();
    in_every_setting(|place, level| {
        let cases = probe(place, &format!("{level} --time-limit 10s"), &orders);
        assert_eq!(cases.len(), orders.len());
        for (order, case) in orders.iter().zip(&cases) {
            let passed = case["verdict"] == "AC";
            assert_eq!(passed, within.contains(order), "{order}: {case:#}");
        }
        assert_eq!(scratch_folders(place), 0, "scratch folders are removed");
    });
}

#[test]
fn crowding_changes_no_verdict() {
    let flags = "-j 12 --time-limit 0.25s --wall-limit 0.4s";
    for case in probe(&place_with_probe(), flags, &["burn 150"; 12]) {
        assert_verdict(&case, "AC");
    }
}

#[test]
fn a_narrow_miss_of_the_time_limit_is_run_again() {
    let place = place_with_probe();
    let cases = probe(&place, "-j 2 --time-limit 0.5s", &["burn 520"]);
    assert_verdict(&cases[0], "TLE");
    assert_eq!(cases[0]["rerun"], true);
}

#[test]
fn failing_to_start_is_no_exit_code() {
    let place = Place::new();
    place.echo_problem().write("odd", "\x7fELF of no machine");
    let result = place.run("run p odd --json -").exits(3).result();
    assert_eq!(verdicts(&result), "JE JE JE");
    assert_eq!(result["score"], Value::Null);
    assert_mentions(&result["cases"][0]["message"], "cannot start");
}
