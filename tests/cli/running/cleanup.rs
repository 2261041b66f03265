//! No process and no scratch folder outlives its case.

use std::fs;
use std::process::Stdio;

use rustix::process::Signal;

use super::scratch_folders;
use crate::probe::{assert_probe, expect, in_every_setting};
use crate::support::*;

/// Whether the command line of any process starts with this name.
fn is_running(name: &str) -> bool {
    fs::read_dir("/proc")
        .unwrap()
        .flatten()
        .filter_map(|process| fs::read(process.path().join("cmdline")).ok())
        .any(|command_line| command_line.starts_with(name.as_bytes()))
}

/// A name for the probe's child that no other test uses.
fn unique_name(place: &Place) -> String {
    let folder = place.path("");
    format!("detached-from-{}", folder.file_name().unwrap().display())
}

#[test]
fn a_child_in_its_own_session_ends_with_its_case() {
    in_every_setting(|place, level| {
        let name = unique_name(place);
        let table = [
            expect(&format!("detach {name}"), "AC"),
            expect(&format!("detach-and-wait {name}"), "TLE"),
        ];
        assert_probe(place, &format!("{level} --wall-limit 0.8s"), &table);
        assert!(!is_running(&name));
    });
}

/// Sends gradekit a signal while the probe's child runs, and returns gradekit's exit code.
fn stop_during_a_case(place: &Place, level: &str, signal: Signal) -> Option<i32> {
    let name = unique_name(place);
    place.case("1", format!("detach-and-wait {name}"), "yes");
    let arguments = format!("run p probe --time-limit 30s --json r.json {level}");
    let mut gradekit = place
        .command(&arguments)
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    wait_until("the child has started", || is_running(&name));
    send(&gradekit, signal);
    gradekit.wait().unwrap().code()
}

fn wait_until_all_is_gone(place: &Place) {
    let name = unique_name(place);
    wait_until("all is gone", || {
        !is_running(&name) && scratch_folders(place) == 0
    });
}

#[test]
fn an_interrupted_run_says_so_and_leaves_nothing() {
    in_every_setting(|place, level| {
        for signal in [Signal::INT, Signal::TERM] {
            assert_eq!(stop_during_a_case(place, level, signal), Some(130));
            assert!(!is_running(&unique_name(place)));
            assert_eq!(place.json("r.json")["interrupted"], true);
            wait_until_all_is_gone(place);
        }
    });
}

#[test]
fn a_killed_run_leaves_nothing() {
    in_every_setting(|place, level| {
        stop_during_a_case(place, level, Signal::KILL);
        wait_until_all_is_gone(place);
    });
}
