//! Whether a program ended as its case asks, where that is not simply with code 0.
//!
//! A crash is RE whatever is expected, and so is any other code where 0 is. A program that chose
//! the wrong code where a failure is expected has given a wrong answer.

use std::ops::RangeInclusive;

use super::ruling::Ruling;
use super::verdict;
use crate::language::{Trace, crash};
use crate::model::{ExpectedExit, Limits, Verdict};
use crate::sandbox::{Execution, Status};

/// The codes by which a shell reports the usual signals. `exit(-1)` gives 255, which is none.
const SIGNAL_CODES: RangeInclusive<i32> = 129..=159;

/// How a run is meant to end.
#[derive(Clone, Copy)]
pub struct ExpectedEnd {
    pub exit: ExpectedExit,
    /// The case has a command of its own, which may go on after the program has crashed.
    pub is_command: bool,
    /// A shell may stand between us and the program, and turn its signal into a code.
    pub may_be_shell: bool,
}

impl ExpectedEnd {
    /// Whether `status` is a success that needs no look at standard error.
    pub fn is_plain_success(self, status: Status) -> bool {
        status == Status::Exited(0) && !self.is_command
    }

    /// [`verdict::failure`], but an exit code that the program chose may be no failure.
    pub fn failure(self, execution: &Execution, limits: &Limits, trace: &Trace) -> Option<Ruling> {
        let is_usual = self.exit == ExpectedExit::Code(0) && !self.is_command;
        if is_usual || self.is_plain_success(execution.status) {
            return verdict::failure(execution, limits, trace);
        }
        if let Some(ruling) = verdict::broken_limit(execution, limits) {
            return Some(ruling);
        }
        let crash = || verdict::crash(execution, limits, trace);
        let Status::Exited(code) = execution.status else {
            return Some(crash());
        };
        if let Some(message) = self.hidden_crash(code, trace) {
            let mut ruling = crash();
            if ruling.verdict == Verdict::RuntimeError {
                ruling.message = Some(message);
            }
            return Some(ruling);
        }
        let is_failure = code != 0 && (self.exit == ExpectedExit::Code(0) || trace.heap_is_full);
        is_failure.then(crash)
    }

    /// The crash that lies behind an exit with `code`, in words.
    fn hidden_crash(self, code: i32, trace: &Trace) -> Option<String> {
        if self.may_be_shell {
            let is_named = matches!(self.exit, ExpectedExit::Code(_)) && self.exit.allows(code);
            if SIGNAL_CODES.contains(&code) && !is_named {
                let signal = Status::Exited(code).signal_or_childs()?;
                return Some(Status::Signaled(signal).describe());
            }
            if let Some(signal) = crash::signal_reported_by_shell(&trace.text) {
                return Some(format!("it crashed inside the command: {signal}"));
            }
        }
        crash::reports_uncaught_exception(&trace.text)
            .then(|| "it ended with an uncaught exception".to_owned())
    }
}

/// What is wrong with the exit code of a run that did not crash.
pub fn wrong_code(expected: ExpectedExit, status: Status) -> Option<String> {
    let Status::Exited(code) = status else {
        return None;
    };
    match expected {
        _ if expected.allows(code) => None,
        ExpectedExit::Code(wanted) => Some(format!("exited with code {code} instead of {wanted}")),
        _ => Some(format!("exited with code {code} instead of an error code")),
    }
}
