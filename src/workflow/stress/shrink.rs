//! Making a failing input smaller, one edit at a time.

use std::collections::HashSet;
use std::time::Duration;

use parking_lot::Mutex;

use super::edits::{FormatShrinker, GuessingShrinker, Shrinker};
use super::search::{Failure, Search};
use super::source::LARGEST_INPUT;
use crate::error::{Context, Error, Result};
use crate::model::results::CaseResult;
use crate::model::{Limits, Verdict};

/// While a timeout is shrunk, a run that takes this long counts as one.
const BRIEF_LIMIT: Duration = Duration::from_millis(40);
const BRIEF_LIMIT_FOR_SLOW_STARTS: Duration = Duration::from_millis(500);
/// Each of these runs may cost the whole time limit.
const MOST_CONFIRMATIONS: usize = 4;

/// Whether two failures look like one bug: the same verdict, and the same kind of crash.
fn fails_alike(a: &CaseResult, b: &CaseResult) -> bool {
    let ends_alike = a.exit_code == b.exit_code && a.signal == b.signal;
    a.verdict == b.verdict
        && (a.verdict != Verdict::RuntimeError || ends_alike)
        && a.exception().map(|it| &it.name) == b.exception().map(|it| &it.name)
}

impl Search<'_> {
    /// By the input's format first, and then by guesses where a validator program checks them.
    pub(super) fn shrink(&self, mut failure: Failure) -> Result<Failure> {
        if let Some(format) = self
            .source
            .format_for(&failure.trial.input, failure.basis)?
        {
            failure = self.shrink_with(&FormatShrinker(&format), failure)?;
        }
        if !self.judge.problem.authoring.validators.is_empty() {
            failure = self.shrink_with(&GuessingShrinker, failure)?;
        }
        Ok(failure)
    }

    fn shrink_with(&self, shrinker: &dyn Shrinker, failure: Failure) -> Result<Failure> {
        let smaller = if failure.is_timeout() {
            self.shrink_timeout(shrinker, failure.clone()).map(Some)
        } else {
            let steps = self.descend(shrinker, &failure, self.limits);
            steps.map(|mut steps| steps.pop())
        };
        Ok(self.survive(smaller)?.flatten().unwrap_or(failure))
    }

    /// Each step would cost the whole limit. So steps are judged by a much shorter one, and the
    /// smallest that is also too slow for the real one is then found by bisection.
    fn shrink_timeout(&self, shrinker: &dyn Shrinker, failure: Failure) -> Result<Failure> {
        let brief = if self.starts_slowly(&failure)? {
            BRIEF_LIMIT_FOR_SLOW_STARTS
        } else {
            BRIEF_LIMIT
        };
        let time = brief.min(self.limits.time);
        let brief_limits = Limits {
            time,
            wall: Some(time * 3),
            ..self.limits
        };
        let steps = self.descend(shrinker, &failure, brief_limits)?;

        // The later a step, the smaller it is. Those before `undecided` are too slow for the real
        // limit, and those after it are not.
        let mut best = failure;
        let mut undecided = 0..steps.len();
        for round in 0..MOST_CONFIRMATIONS {
            if undecided.is_empty() {
                break;
            }
            // An endless loop is too slow even on the smallest, so that is tried first.
            let last = undecided.end - 1;
            let index = if round == 0 {
                last
            } else {
                undecided.start.midpoint(last)
            };
            let step = &steps[index];
            match self.try_input(
                step.trial.clone(),
                self.limits,
                step.origin.clone(),
                step.basis,
            )? {
                Some(confirmed) if confirmed.is_timeout() => {
                    best = Failure {
                        original_size: step.original_size,
                        ..confirmed
                    };
                    undecided.start = index + 1;
                }
                _ => undecided.end = index,
            }
        }
        Ok(best)
    }

    /// Takes the first edit that still fails alike, again and again, until none does. Returns the
    /// failure after each of those steps, so the smallest is the last.
    fn descend(
        &self,
        shrinker: &dyn Shrinker,
        start: &Failure,
        limits: Limits,
    ) -> Result<Vec<Failure>> {
        if start.size() > LARGEST_INPUT {
            return Ok(Vec::new());
        }
        let refused = Mutex::new(HashSet::new());
        let mut steps: Vec<Failure> = Vec::new();
        let mut first_edit = 0;
        loop {
            let current = steps.last().unwrap_or(start);
            let input = current
                .trial
                .input
                .head(LARGEST_INPUT)
                .trying_to("read an input")?;
            let edits = shrinker.edits(&input);
            let count = edits.count();
            let edit_at = |turn: usize| (first_edit.min(count) + turn) % count;
            let hit = self.first(count, |turn| {
                let Some(edited) = edits.apply(edit_at(turn)) else {
                    return Ok(None);
                };
                let digest = blake3::hash(&edited);
                if refused.lock().contains(&digest) {
                    return Ok(None);
                }
                let smaller = self.try_step(current, edited, limits)?;
                if smaller.is_none() {
                    refused.lock().insert(digest);
                }
                Ok(smaller)
            })?;
            let Some((turn, smaller)) = hit else { break };
            // The edits before this one have just failed, so they wait for their next turn. But once
            // an eighth of the input has gone, the largest cuts deserve another try.
            let is_large_step = smaller.size() < current.size() * 7 / 8;
            first_edit = if is_large_step { 0 } else { edit_at(turn) };
            steps.push(smaller);
        }
        Ok(steps)
    }

    /// The failure on `input`, if that is valid and shows the same bug as `current`.
    fn try_step(
        &self,
        current: &Failure,
        input: Vec<u8>,
        limits: Limits,
    ) -> Result<Option<Failure>> {
        let attempt = match self.source.admit(input, current.origin.clone()) {
            Ok(Some(candidate)) if !self.must_avoid(&candidate.input) => {
                self.try_candidate(&candidate, limits)
            }
            Ok(_) => Ok(None),
            Err(failure) => Err(failure),
        };
        match attempt {
            Ok(Some(smaller)) if fails_alike(&smaller.result, &current.result) => {
                Ok(Some(Failure {
                    original_size: current.original_size,
                    ..smaller
                }))
            }
            Ok(_) => Ok(None),
            // An input that the reference or the checker chokes on is one that the validator
            // should have refused.
            Err(Error::Internal(_)) => Ok(None),
            Err(other) => Err(other),
        }
    }
}
