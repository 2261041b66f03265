//! The contract of a cell, tried with real processes on whichever backend is built.

use std::ffi::OsString;
use std::time::Duration;

use super::*;
use crate::cancel::Cancel;

/// So wide that no test meets them on a busy machine.
const LIMITS: Limits = Limits {
    time: Duration::from_secs(30),
    wall: None,
    memory: 256 * MB,
    output: MB,
};

fn sandbox() -> Sandbox {
    Sandbox::new(Policy::Auto, Vec::new())
}

fn shell(script: &str) -> Vec<OsString> {
    vec!["/bin/sh".into(), "-c".into(), script.into()]
}

/// Runs `script` in `cell`, and returns what it printed.
fn output_of(sandbox: &Sandbox, cell: &mut Cell, script: &str, input: &str) -> String {
    let stdin = sandbox.input_file(&Vec::from(input).into()).unwrap();
    let stdout = sandbox.output_file(LIMITS.output).unwrap();
    cell.start_on_files(shell(script), LIMITS, &[&stdin, &stdout])
        .unwrap();
    let execution = cell.finish(&Cancel::default()).unwrap();
    assert_eq!(execution.status, Status::Exited(0), "{execution:?}");
    let printed = Blob::from_file(stdout).unwrap().head(MB).unwrap();
    String::from_utf8(printed).unwrap()
}

#[test]
fn a_clean_cell_runs_case_after_case() {
    let sandbox = sandbox();
    let mut cell = sandbox.open(&View::default()).unwrap();
    for input in ["first\n", "second\n"] {
        assert_eq!(output_of(&sandbox, &mut cell, "cat", input), input);
        assert!(cell.is_clean());
    }
}

#[test]
fn a_file_left_behind_spends_the_cell() {
    let sandbox = sandbox();
    let mut cell = sandbox.open(&View::default()).unwrap();
    output_of(&sandbox, &mut cell, "cat > left", "text");
    assert!(!cell.is_clean());
    let left = cell.working_folder().unwrap().join("left");
    assert_eq!(std::fs::read(left).unwrap(), b"text");
}

#[test]
fn a_program_that_cannot_start_is_an_error_and_no_exit_code() {
    let sandbox = sandbox();
    let mut cell = sandbox.open(&View::default()).unwrap();
    let _pipes = cell.start_piped(vec!["/no/such".into()], LIMITS, &[]);
    let error = cell.finish(&Cancel::default()).unwrap_err().to_string();
    assert!(error.starts_with("cannot start such: "), "{error}");
}

#[test]
fn pipes_carry_more_than_fits_into_them_at_once() {
    let sandbox = sandbox();
    let mut cell = sandbox.open(&View::default()).unwrap();
    let mut pipes = cell.start_piped(shell("cat"), LIMITS, &[]).unwrap();
    let sent = b"0123456789".repeat(50_000);
    pipes.send(&sent);

    let mut received = Vec::new();
    while !cell.has_ended() {
        Pipes::wait_for_any(&[(&pipes, Some(&cell))]);
        received.extend(pipes.receive());
        pipes.send(&[]);
        pipes.close_input_if_sent();
    }
    received.extend(pipes.receive());
    assert!(received == sent, "{} bytes came back", received.len());
}

#[test]
fn a_stopped_program_has_the_reason_as_its_breach() {
    let sandbox = sandbox();
    let mut cell = sandbox.open(&View::default()).unwrap();
    let _pipes = cell.start_piped(shell("cat"), LIMITS, &[]).unwrap();
    cell.stop(Breach::Dismissed).unwrap();
    let execution = cell.finish(&Cancel::default()).unwrap();
    assert_eq!(execution.breach, Some(Breach::Dismissed));
}

#[test]
fn root_runs_programs_as_nobody() {
    let sandbox = sandbox();
    let drops_root = sandbox.resources().unwrap().backend.drops_root();
    if !drops_root || sandbox.protection().level == Isolation::None {
        // The test harness would swallow what `eprintln!` prints.
        writeln!(io::stderr(), "skipped: this needs root and isolation").unwrap();
        return;
    }
    let mut cell = sandbox.open(&View::default()).unwrap();
    assert_eq!(output_of(&sandbox, &mut cell, "id -u", ""), "65534\n");
}
