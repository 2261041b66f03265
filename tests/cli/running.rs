//! Limits and measurements: at each level of isolation, as root and as an ordinary user.

use std::process::Stdio;

use rustix::process::Signal;
use serde_json::Value;

use crate::support::*;

/// Calls `test` with a folder that holds the probe, and the flag for one level.
pub fn in_every_setting(test: impl Fn(&Place, &str)) {
    let levels: &[&str] = if isolates() {
        &["none", "partial", "auto"]
    } else {
        &["none"]
    };
    for place in is_root()
        .then(Place::new)
        .into_iter()
        .chain([Place::as_ordinary_user()])
    {
        place.compile("probe.c", "probe", &[]);
        for level in levels {
            let _ = std::fs::remove_dir_all(place.path("p"));
            println!("isolation {level}, user {:?}", place.user);
            test(&place, &format!("--isolation {level}"));
        }
    }
}

/// Runs the probe on each order, expecting `yes`.
pub fn probe(place: &Place, flags: &str, orders: &[&str]) -> Vec<Value> {
    orders
        .iter()
        .enumerate()
        .for_each(|(index, order)| _ = place.case(&index.to_string(), order, "yes\n"));
    place.write("p/problem.toml", "compare.mode = 'tokens'");
    let result = place.grade(&format!("probe {flags}"));
    result["cases"].as_array().unwrap().clone()
}

#[track_caller]
fn expect(place: &Place, flags: &str, table: &[(&str, &str, &str)]) -> Vec<Value> {
    let cases = probe(place, flags, &Vec::from_iter(table.iter().map(|row| row.0)));
    for ((order, verdict, words), case) in table.iter().zip(&cases) {
        assert_eq!(case["verdict"], *verdict, "{:.40}: {case:#}", order);
        assert_mentions(case, words);
    }
    cases
}

fn number(case: &Value, field: &str) -> f64 {
    case[field].as_f64().unwrap()
}

#[test]
fn streams_never_deadlock_and_crashes_are_put_in_words() {
    let padding = "x\n".repeat(2_500_000);
    in_every_setting(|place, level| {
        let table = [
            (&*format!("print-then-read 5\n{padding}"), "AC", ""),
            (&*format!("burn 0\n{padding}"), "AC", ""),
            ("complain 80", "AC", ""),
            ("print 900", "OLE", "printed more than 8 MB"),
            ("input-three-ways", "AC", ""),
            ("by-name", "AC", ""),
            ("exit 1", "RE", "exited with code 1"),
            ("exit 127", "RE", "exited with code 127"),
            ("raise 11", "RE", "SIGSEGV: a bad memory access"),
            ("raise 8", "RE", "SIGFPE: an integer division by zero"),
        ];
        expect(place, &format!("{level} --output-limit 8MB"), &table);
    });
}

#[test]
fn time_is_that_of_the_whole_tree() {
    in_every_setting(|place, level| {
        let table = [
            ("burn 100", "AC", ""),
            ("burn-in-children 60", "AC", ""),
            ("burn-in-children 250", "TLE", "CPU time"),
            ("burn-in-unwaited 250", "TLE", "CPU time"),
            ("burn 30000", "TLE", "still busy"),
            ("sleep 30000", "TLE", "idle"),
        ];
        let cases = expect(
            place,
            &format!("{level} --time-limit 0.3s --wall-limit 1s"),
            &table,
        );
        // The probe reads the same clock that is charged, so load does not move these.
        assert!(
            (100.0..110.0).contains(&number(&cases[0], "cpu_ms"))
                && (120.0..135.0).contains(&number(&cases[1], "cpu_ms")),
            "{cases:#?}"
        );
        assert!(
            cases[4]["rerun"].is_null(),
            "an endless loop is not run twice"
        );
    });
}

#[test]
fn memory_is_that_of_the_whole_tree_and_only_what_is_touched() {
    in_every_setting(|place, level| {
        let table = [
            ("touch 0", "AC", ""),
            ("touch 100", "AC", ""),
            ("touch 170", "AC", "\"close\":true"),
            ("touch 900", "MLE", "the limit is 192 MB"),
            ("touch-in-children 80", "MLE", ""),
            ("share-with-children 100", "AC", ""),
            ("reserve 8000", "AC", ""),
            ("recurse 100", "AC", ""),
            ("recurse 900", "MLE", "deep-stack"),
        ];
        let cases = expect(
            place,
            &format!("{level} --memory-limit 192MB --time-limit 10s"),
            &table,
        );
        let megabytes = |case: usize| number(&cases[case], "memory_kib") / 1024.0;
        assert!(
            megabytes(0) < 2.5 && (100.0..103.0).contains(&megabytes(1)) && megabytes(3) < 450.0,
            "{cases:#?}"
        );
    });
}

#[test]
fn the_graders_own_memory_is_not_the_programs() {
    let place = Place::new();
    place
        .compile("probe.c", "probe", &[])
        .case("1", "touch 1", "yes");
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
    in_every_setting(|place, level| {
        let orders = [
            "threads 60",
            "open-files 900",
            "fill 20",
            "fresh",
            "fresh",
            "fresh",
            "threads 380",
            "open-files 2000",
            "fill 400",
        ];
        let cases = probe(place, &format!("{level} --time-limit 10s"), &orders);
        let passed = Vec::from_iter(cases.iter().map(|case| case["verdict"] == "AC"));
        assert_eq!(
            passed,
            [true, true, true, true, true, true, false, false, false],
            "{cases:#?}"
        );
        assert_eq!(
            std::fs::read_dir(place.path(".tmp")).unwrap().count(),
            0,
            "scratch folders are removed"
        );
    });
}

#[test]
fn crowding_changes_no_verdict() {
    let place = Place::new();
    place.compile("probe.c", "probe", &[]);
    let cases = probe(
        &place,
        "-j 12 --time-limit 0.25s --wall-limit 0.4s",
        &["burn 150"; 12],
    );
    assert!(
        cases.iter().all(|case| case["verdict"] == "AC"),
        "{cases:#?}"
    );
    let narrow = &probe(&place, "-j 2 --time-limit 0.5s --case 0", &["burn 520"])[0];
    assert_eq!(
        (&narrow["verdict"], &narrow["rerun"]),
        (&"TLE".into(), &true.into())
    );
}

#[test]
fn failing_to_start_is_no_exit_code() {
    let place = Place::new();
    let result = place
        .echo_problem()
        .write("odd", "#!/no/such/interpreter\n")
        .run("run p odd --json -")
        .exits(3)
        .result();
    assert_eq!(
        (verdicts(&result), &result["score"]),
        ("JE JE JE".into(), &Value::Null)
    );
    assert_mentions(&result["cases"][0]["message"], "cannot start");
}

fn is_running(name: &str) -> bool {
    let processes = std::fs::read_dir("/proc").unwrap().flatten();
    processes
        .filter_map(|process| std::fs::read(process.path().join("cmdline")).ok())
        .any(|line| line.starts_with(name.as_bytes()))
}

fn unique_name(place: &Place) -> String {
    format!(
        "detached-from-{}",
        place.path("").file_name().unwrap().display()
    )
}

#[test]
fn a_child_in_its_own_session_ends_with_its_case() {
    in_every_setting(|place, level| {
        let name = unique_name(place);
        expect(
            place,
            &format!("{level} --wall-limit 0.8s"),
            &[
                (&format!("detach {name}"), "AC", ""),
                (&format!("detach-and-wait {name}"), "TLE", ""),
            ],
        );
        assert!(!is_running(&name));
    });
}

#[test]
fn nothing_is_left_however_gradekit_ends() {
    in_every_setting(|place, level| {
        let name = unique_name(place);
        place.case("1", format!("detach-and-wait {name}"), "yes");
        for signal in [Signal::INT, Signal::TERM, Signal::KILL] {
            let mut command = place.command(&format!(
                "run p probe --time-limit 30s --json r.json {level}"
            ));
            let mut gradekit = command.stdout(Stdio::null()).spawn().unwrap();
            wait_until("the child has started", || is_running(&name));
            send(&gradekit, signal);
            let code = gradekit.wait().unwrap().code();
            if signal != Signal::KILL {
                assert_eq!((code, is_running(&name)), (Some(130), false));
                assert_eq!(place.json("r.json")["interrupted"], true);
            }
            wait_until("all is gone", || {
                !is_running(&name) && std::fs::read_dir(place.path(".tmp")).unwrap().count() == 0
            });
        }
    });
}
