//! Making a failing input smaller, one edit at a time.

use std::collections::HashSet;
use std::time::Duration;

use parking_lot::Mutex;

use super::edits::Document;
use super::search::{Failure, MADE_UP, Search};
use crate::error::{Context, Error, Result};
use crate::files::Blob;
use crate::model::results::{CaseResult, Clue};
use crate::model::{Limits, MB, Verdict};
use crate::workflow::generate::complete;

const LARGEST_INPUT: u64 = 16 * MB;

/// What must stay the same for a smaller input to show the same bug.
fn signature(result: &CaseResult) -> impl PartialEq {
    let ending =
        (result.verdict == Verdict::RuntimeError).then_some((result.exit_code, result.signal));
    let mut clues = result.detail.iter().flat_map(|detail| &detail.clues);
    (
        result.verdict,
        ending,
        clues.find_map(|clue| {
            if let Clue::Exception(name, _) = clue {
                Some(name)
            } else {
                None
            }
        }),
    )
}

impl Search<'_> {
    pub fn shrink(&self, failure: Failure) -> Result<Failure> {
        // Without a validator, nothing tells a smaller input from a broken one.
        if self.searcher.judge.problem.authoring.validators.is_empty() {
            return Ok(failure);
        }
        if failure.result.verdict != Verdict::TimeLimit {
            return Ok(self.descend(failure, self.limits)?.swap_remove(0));
        }
        // Each step would cost the whole limit. So steps are judged by a much shorter one, and the
        // smallest that is also too slow for the real one is then found by bisection.
        let brief = Duration::from_millis(if self.starts_slowly() { 500 } else { 40 })
            .min(self.limits.time);
        let steps = self.descend(
            failure,
            Limits {
                time: brief,
                wall: Some(brief * 3),
                ..self.limits
            },
        )?;
        let (mut passes, mut fails, mut best) =
            (None, steps.len() - 1, steps[steps.len() - 1].clone());
        for _ in 0..4 {
            let Some(middle) = Some(passes.map_or(0, |passes: usize| (passes + fails).div_ceil(2)))
                .filter(|middle| *middle < fails)
            else {
                break;
            };
            let confirmed =
                self.run_on(&steps[middle].trial, self.limits, || best.origin.clone())?;
            match confirmed.filter(|confirmed| confirmed.result.verdict == Verdict::TimeLimit) {
                Some(confirmed) => (fails, best) = (middle, confirmed),
                None => passes = Some(middle),
            }
        }
        Ok(best)
    }

    /// Every step that was kept: the smallest first, and `start` last.
    fn descend(&self, start: Failure, limits: Limits) -> Result<Vec<Failure>> {
        let refused = Mutex::new(HashSet::new());
        let mut steps = vec![start];
        let mut resume_at = 0;
        while let current = &steps[0]
            && current.trial.input.len() <= LARGEST_INPUT
            && let Some(document) = Document::parse(
                &current
                    .trial
                    .input
                    .head(LARGEST_INPUT)
                    .trying_to("read an input")?,
            )
        {
            // What came before the last success has just failed, so it waits for its next turn.
            let mut edits = document.edits();
            let turn = resume_at.min(edits.len());
            edits.rotate_left(turn);
            let attempt = |index: usize| {
                let input = document.edited(&edits[index]);
                let key = blake3::hash(&input);
                if refused.lock().contains(&key) {
                    return Ok(None);
                }
                let smaller = self.try_step(current, input.into(), limits)?;
                refused.lock().extend(smaller.is_none().then_some(key));
                Ok(smaller)
            };
            let Some((index, smaller)) = self.first(edits.len(), attempt)? else {
                break;
            };
            resume_at = if smaller.trial.input.len() < current.trial.input.len() * 7 / 8 {
                0
            } else {
                (turn + index) % edits.len()
            };
            steps.insert(0, smaller);
        }
        Ok(steps)
    }

    fn try_step(&self, current: &Failure, input: Blob, limits: Limits) -> Result<Option<Failure>> {
        if self.is_secret(&input) {
            return Ok(None);
        }
        let attempt = || match complete(
            self.searcher.judge,
            &self.searcher.reference,
            MADE_UP,
            input,
        )? {
            Ok(trial) => self.run_on(&trial, limits, || current.origin.clone()),
            Err(_reason) => Ok(None),
        };
        match attempt() {
            // An input that the reference or the checker chokes on is one that the validator should have refused.
            Err(Error::Internal(_)) => Ok(None),
            smaller => {
                Ok(smaller?
                    .filter(|smaller| signature(&smaller.result) == signature(&current.result)))
            }
        }
    }
}
