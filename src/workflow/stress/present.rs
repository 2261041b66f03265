//! From the smallest failure to a counterexample that can be shown.

use super::FailingInput;
use super::search::{Failure, Search};
use crate::error::{Context, Result};
use crate::files::Blob;
use crate::judge::Judged;
use crate::model::Verdict;
use crate::model::results::Counterexample;
use crate::text;

const SHOWN_BYTES: u64 = 64 * 1024;
/// How often the program is run again, to see whether it always fails in the same way.
const REPEATS: usize = 6;
const REPEATS_FOR_SLOW_STARTS: usize = 2;
/// In an answer as short as this, nobody needs to be told where the first difference is.
const SHORT_ANSWER: u64 = 20;

fn shown(content: &Blob) -> Result<String> {
    let mut text = text::escape_controls(content.head(SHOWN_BYTES).trying_to("read an input")?);
    if content.len() > SHOWN_BYTES {
        text.push('…');
    }
    Ok(text)
}

/// Only a wrong answer's output is compared: that of a crash may end anywhere.
fn behaves_alike(failure: &Failure, again: &Judged) -> bool {
    let verdict = failure.result.verdict;
    again.result.verdict == verdict
        && (verdict != Verdict::WrongAnswer
            || again.output.digest().ok() == failure.output.digest().ok())
}

impl Search<'_> {
    pub(super) fn present(&self, failure: Failure) -> Result<FailingInput> {
        let Failure { trial, result, .. } = &failure;
        let detail = result.detail.as_deref().cloned().unwrap_or_default();
        let is_plain_to_see = detail.difference.is_some() && trial.expected.len() <= SHORT_ANSWER;
        let counterexample = Counterexample {
            input: shown(&trial.input)?,
            expected: shown(&trial.expected)?,
            actual: match detail.dialogue {
                Some(dialogue) => dialogue,
                None => shown(&failure.output)?,
            },
            verdict: result.verdict,
            message: if is_plain_to_see {
                None
            } else {
                result.message.clone()
            },
            stderr: detail.stderr,
            picture: self.judge.picture(&trial.input),
            unstable: self.survive(self.is_unstable(&failure))? == Some(true),
            basis: Some(failure.basis),
            secret: self.gives_away_a_case(&failure),
        };
        Ok(FailingInput {
            counterexample,
            input: failure.trial.input,
            expected: failure.trial.expected,
            origin: failure.origin,
            original_size: failure.original_size,
        })
    }

    fn is_unstable(&self, failure: &Failure) -> Result<bool> {
        // Each repeat would cost the whole limit.
        if failure.is_timeout() {
            return Ok(false);
        }
        let repeats = if self.starts_slowly(failure)? {
            REPEATS_FOR_SLOW_STARTS
        } else {
            REPEATS
        };
        let judge = self.judge;
        let runs = judge.engine.map(&vec![(); repeats], |()| {
            judge.judge_within(self.program, self.limits, &failure.trial)
        })?;
        Ok(runs.iter().any(|again| !behaves_alike(failure, again)))
    }
}
