//! What the tests share: a temporary folder to work in, a way to run gradekit there, and checks on
//! what it printed.

mod browser;
mod class;
mod contents;
mod machine;
mod outcome;
mod place;
mod results;

use std::path::{Path, PathBuf};
use std::process::Child;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal};

pub use browser::*;
pub use class::*;
pub use contents::*;
pub use machine::*;
pub use outcome::*;
pub use place::*;
pub use results::*;

/// The binary under test.
pub const GRADEKIT: &str = env!("CARGO_BIN_EXE_gradekit");

/// Only a test that is going to fail waits this long, even on a crowded machine.
const LONGEST_WAIT: Duration = Duration::from_secs(40);

/// The full path of a file in this repository.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The text of a file in this repository.
pub fn read_repository(path: &str) -> String {
    std::fs::read_to_string(repository(path)).unwrap()
}

/// Polls until a condition holds, and fails the test if it never does.
#[track_caller]
pub fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(
            started.elapsed() < LONGEST_WAIT,
            "gave up waiting until {what}"
        );
        std::thread::sleep(Duration::from_millis(20));
    }
}

pub fn send(child: &Child, signal: Signal) {
    rustix::process::kill_process(Pid::from_child(child), signal).unwrap();
}

#[track_caller]
pub fn assert_contains(text: &str, part: &str) {
    assert!(text.contains(part), "`{part}` is not in:\n{text}");
}

#[track_caller]
pub fn assert_lacks(text: &str, part: &str) {
    assert!(!text.contains(part), "`{part}` is in:\n{text}");
}

/// A report with `…` for its times and sizes, which differ from run to run.
pub fn without_measurements(report: &str) -> String {
    let measurement = regex_lite::Regex::new(r"[\d.]+ m?s(, [\d.]+ [KM]B| on \S+)").unwrap();
    measurement.replace_all(report, "…").into_owned()
}
