//! A verdict with what explains it, on its way to being a case's result.

use std::sync::Arc;

use crate::language::Trace;
use crate::model::results::{CaseResult, Clue, Credit, Detail};
use crate::model::{Limits, Time, Verdict};
use crate::protocol::Decision;
use crate::sandbox::{Execution, Status};
use crate::text;

/// A program that passes with more than this share of a limit used may fail on another machine.
const CLOSE_SHARE: f64 = 0.8;
/// The end of standard error that a failing case keeps: room for a short stack trace.
const STDERR_LINES: usize = 12;
const STDERR_COLUMNS: usize = 240;

/// A verdict, with what explains it.
#[derive(Debug, Clone)]
pub struct Ruling {
    pub verdict: Verdict,
    pub message: Option<String>,
    pub credit: Option<Credit>,
    pub detail: Detail,
}

impl Ruling {
    /// An empty message stands for none.
    pub fn new(verdict: Verdict, message: impl Into<String>) -> Self {
        let message = message.into();
        Self {
            verdict,
            message: (!message.is_empty()).then_some(message),
            credit: None,
            detail: Detail::default(),
        }
    }

    pub fn accepted() -> Self {
        Self::new(Verdict::Accepted, "")
    }

    /// The same ruling with one more clue for the hints.
    pub fn with(mut self, clue: Clue) -> Self {
        self.detail.clues.push(clue);
        self
    }

    /// The result of the case `name`. Only a failure keeps any of `trace`.
    pub fn into_result(
        mut self,
        name: &str,
        execution: &Execution,
        limits: &Limits,
        trace: &Trace,
    ) -> CaseResult {
        let has_own_diff = self
            .detail
            .parts
            .iter()
            .any(|part| part.file.is_none() && part.difference.is_some());
        if self.verdict.is_failure() && !has_own_diff && !trace.text.trim().is_empty() {
            self.detail.stderr = Some(text::last_lines(&trace.shown, STDERR_LINES, STDERR_COLUMNS));
        }
        let (exit_code, signal) = match execution.status {
            Status::Exited(code) => (Some(code), None),
            Status::Signaled(signal) => (None, Some(signal)),
        };
        CaseResult {
            cpu_ms: Time(execution.cpu).ms(),
            wall_ms: Time(execution.wall).ms(),
            memory_kib: execution.memory / 1024,
            exit_code,
            signal,
            close: self.verdict == Verdict::Accepted && is_close(execution, limits),
            credit: self.credit,
            detail: (self.detail != Detail::default()).then(|| Arc::new(self.detail)),
            ..CaseResult::not_run(name, self.verdict, self.message)
        }
    }
}

impl From<Decision> for Ruling {
    fn from(decision: Decision) -> Self {
        let mut ruling = Self::new(decision.verdict, decision.message);
        ruling.credit = decision.credit;
        ruling.detail.staff_message = decision.staff_message;
        ruling
    }
}

fn is_close(execution: &Execution, limits: &Limits) -> bool {
    execution.cpu > limits.time.mul_f64(CLOSE_SHARE)
        || execution.memory as f64 > limits.memory as f64 * CLOSE_SHARE
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    const LIMITS: Limits = Limits {
        time: Duration::from_secs(1),
        wall: None,
        memory: 1000,
        output: 1000,
    };

    #[test]
    fn only_a_pass_near_a_limit_is_close() {
        for (verdict, cpu_ms, memory, close) in [
            (Verdict::Accepted, 800, 800, false),
            (Verdict::Accepted, 801, 0, true),
            (Verdict::Accepted, 0, 801, true),
            (Verdict::WrongAnswer, 900, 900, false),
        ] {
            let execution = Execution {
                cpu: Duration::from_millis(cpu_ms),
                memory,
                ..Execution::default()
            };
            let ruling = Ruling::new(verdict, "");
            let result = ruling.into_result("1", &execution, &LIMITS, &Trace::default());
            assert_eq!(result.close, close, "{verdict} with {execution:?}");
        }
    }

    #[test]
    fn only_a_failure_keeps_standard_error() {
        for (verdict, stderr, kept) in [
            (Verdict::WrongAnswer, "debug\n", Some("debug")),
            (Verdict::WrongAnswer, " \n", None),
            (Verdict::Accepted, "debug\n", None),
        ] {
            let trace = Trace::read(stderr.into(), None, &[]);
            let ruling = Ruling::new(verdict, "");
            let result = ruling.into_result("1", &Execution::default(), &LIMITS, &trace);
            let shown = result.detail.and_then(|detail| detail.stderr.clone());
            assert_eq!(shown.as_deref(), kept, "{verdict} with {stderr:?}");
        }
    }
}
