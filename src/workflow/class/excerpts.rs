//! Which of a student's failures keep their excerpts. Nobody reads forty long diffs of one program,
//! and a large class's would not fit into memory. A failure without them keeps its verdict, its
//! message and its clues.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use parking_lot::Mutex;

use crate::model::Verdict;
use crate::model::results::{CaseResult, Detail};
use crate::problem::Problem;

/// A failure keeps its excerpts while those before it have less text than this: some dozens of
/// short failures, or one or two with long lines.
const ALLOWANCE: usize = 4096;
/// What stays of standard error, whose last lines the hints read.
const STDERR_KEPT: usize = 256;

/// What is known so far of one program's failures.
pub struct Allowance<'a> {
    problem: &'a Problem,
    /// By the position of the case.
    failures: Mutex<BTreeMap<usize, Failure>>,
}

#[derive(Clone, Copy)]
struct Failure {
    verdict: Verdict,
    bytes: usize,
    /// Those that the student sees have an allowance of their own.
    is_revealed: bool,
}

impl<'a> Allowance<'a> {
    pub fn new(problem: &'a Problem) -> Self {
        Self {
            problem,
            failures: Mutex::default(),
        }
    }

    /// Notes a result, and says whether it is to keep its excerpts, as the first of each verdict
    /// always does. Results may come in any order: a later one never turns a no into a yes.
    pub fn admits(&self, index: usize, result: &CaseResult) -> bool {
        let Some(detail) = &result.detail else {
            return true;
        };
        let own = Failure {
            verdict: result.verdict,
            bytes: bytes_of(detail) + detail.omitted_bytes,
            is_revealed: self.problem.reveal.shows(self.problem.cases[index].sample),
        };
        let mut failures = self.failures.lock();
        failures.insert(index, own);
        let mut used = 0;
        let mut is_first_of_its_verdict = true;
        for (_, earlier) in failures.range(..index) {
            if earlier.is_revealed == own.is_revealed {
                used += earlier.bytes;
                is_first_of_its_verdict &= earlier.verdict != own.verdict;
            }
            if used >= ALLOWANCE && !is_first_of_its_verdict {
                return false;
            }
        }
        true
    }
}

fn bytes_of(detail: &Detail) -> usize {
    let texts = [
        &detail.output,
        &detail.stderr,
        &detail.dialogue,
        &detail.staff_message,
    ];
    let differences = detail.differences();
    let lines = differences.flat_map(|it| it.expected.lines.iter().chain(&it.actual.lines));
    let all = texts.into_iter().flatten().chain(lines);
    all.map(|text| text.len() + 1).sum()
}

/// The result without its excerpts.
pub fn abridged(result: &CaseResult) -> CaseResult {
    let mut result = result.clone();
    if let Some(detail) = &mut result.detail {
        let detail = Arc::make_mut(detail);
        let before = bytes_of(detail);
        detail.difference = None;
        detail.output = None;
        detail.dialogue = None;
        detail.staff_message = None;
        detail.stderr = detail.stderr.as_deref().map(|it| last_lines(it).to_owned());
        for part in &mut detail.parts {
            part.difference = None;
        }
        detail.omitted_bytes += before - bytes_of(detail);
    }
    result
}

/// As many whole lines as fit.
fn last_lines(stderr: &str) -> &str {
    let mut rest = stderr;
    while rest.len() > STDERR_KEPT {
        rest = rest.split_once('\n').map_or("", |(_, after)| after);
    }
    rest
}

/// Students with one bug fail in the same words, which are then held once.
#[derive(Default)]
pub struct SharedDetails(Mutex<HashSet<Arc<Detail>>>);

impl SharedDetails {
    pub fn share(&self, detail: &mut Arc<Detail>) {
        let mut known = self.0.lock();
        match known.get(detail) {
            Some(same) => *detail = Arc::clone(same),
            None => {
                known.insert(Arc::clone(detail));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn abridging_twice_is_abridging_once() {
        let stderr = "a long trace\n".repeat(100) + "the cause";
        let whole = CaseResult {
            detail: Some(Arc::new(Detail {
                output: Some("wrong".into()),
                stderr: Some(stderr),
                ..Detail::default()
            })),
            ..CaseResult::not_run("1", Verdict::RuntimeError, None)
        };
        let short = abridged(&whole);
        assert!(short.is_abridged());
        assert!(short.stderr().starts_with("a long trace\n"));
        assert!(short.stderr().ends_with("the cause") && short.stderr().len() <= STDERR_KEPT);
        assert_eq!(abridged(&short), short);
    }
}
