//! Whether a program that failed does the same thing each time. One that reads uninitialised
//! memory or draws unseeded random numbers may get another mark when it is graded again.

use std::time::{Duration, Instant};

use super::Judge;
use super::case::Judged;
use super::trial::Trial;
use crate::build::Program;
use crate::error::{Context, Result};
use crate::model::Verdict;

/// A program that tosses a coin gets past this many repeats once in 256 times.
const MOST_REPEATS: usize = 8;
/// No further repeat starts after this long, so a slow program is repeated once.
const TIME_FOR_REPEATS: Duration = Duration::from_millis(100);

/// Whether a verdict follows from what a program does, and not from how long or how much.
pub(super) fn can_be_compared(verdict: Verdict) -> bool {
    matches!(
        verdict,
        Verdict::WrongAnswer | Verdict::RuntimeError | Verdict::Partial
    )
}

impl Judge<'_> {
    /// Whether `program` gets another verdict than `first` or prints something else, when it runs
    /// on the same trial again.
    pub(super) fn is_unstable(
        &self,
        program: &Program,
        trial: &Trial<'_>,
        first: &Judged,
    ) -> Result<bool> {
        // An interactor may ask other questions each time.
        if self.problem.rules.checking.interactor.is_some() {
            return Ok(false);
        }
        let digest = |run: &Judged| run.output.digest().trying_to("read a program's output");
        let first_output = digest(first)?;
        let started = Instant::now();
        for _ in 0..MOST_REPEATS {
            let repeat = self.judge(program, trial)?;
            let verdict = repeat.result.verdict;
            if verdict != Verdict::Accepted && !can_be_compared(verdict) {
                break;
            }
            if verdict != first.result.verdict || digest(&repeat)? != first_output {
                return Ok(true);
            }
            if started.elapsed() > TIME_FOR_REPEATS {
                break;
            }
        }
        Ok(false)
    }
}
