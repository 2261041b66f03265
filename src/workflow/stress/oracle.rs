//! Which inputs count against a program, and what their answers are.

use super::source::Candidate;
use crate::build::Program;
use crate::error::{Error, Result};
use crate::files::Blob;
use crate::judge::{Judge, Tool, Trial};
use crate::model::Verdict;
use crate::problem::Problem;
use crate::workflow::regen::checked_answer;

/// What errors call an input that is no case.
pub const MADE_UP: &str = "a made-up input";

/// Answers valid inputs. It gives the same reply on every call and on any thread.
pub trait Oracle: Sync {
    /// The input with its answer, or `None` if it does not count.
    fn trial(&self, candidate: &Candidate) -> Result<Option<Trial<'static>>>;

    /// A quicker answer that may be wrong. It can show that a program passes, and nothing else.
    fn draft(&self, _candidate: &Candidate) -> Result<Option<Trial<'static>>> {
        Ok(None)
    }

    /// A costlier test of whether an input counts. It is put only to an input whose basis is a
    /// guess, and only once a program has failed on it.
    fn confirms(&self, _trial: &Trial<'_>) -> Result<bool> {
        Ok(true)
    }
}

/// A trial of `input` under the problem's usual options, with an empty answer.
pub fn trial_without_answer(problem: &Problem, input: Blob) -> Trial<'static> {
    Trial {
        name: MADE_UP,
        input,
        expected: Blob::default(),
        options: problem.usual_options(),
    }
}

/// The reference answers, and other right programs may outvote it.
pub struct ReferenceOracle<'a> {
    pub judge: &'a Judge<'a>,
    pub reference: &'a Tool,
    /// Programs that pass every case. Where most of them differ from the reference on an input,
    /// the task probably leaves that input open.
    pub peers: &'a [Program],
    /// The inputs are our own guesses, so one that the reference fails on is no fault of its own.
    pub is_lenient: bool,
}

impl ReferenceOracle<'_> {
    /// The reference's answer, if it ends with 0 whatever the problem says of exit codes.
    fn clean_answer(&self, trial: &Trial<'_>) -> Result<Option<Blob>> {
        let judged = self.judge.run_reference(self.reference, trial)?;
        if judged.result.exit_code.is_some_and(|code| code != 0) {
            return Ok(None);
        }
        if self.judge.problem.rules.checking.compares() {
            return Ok(Some(judged.output));
        }
        checked_answer(self.judge, self.reference, trial).map(Some)
    }

    /// The trial, if the reference handles it cleanly.
    fn clean_trial(&self, mut trial: Trial<'static>) -> Result<Option<Trial<'static>>> {
        if !self.judge.problem.rules.checking.is_batch() {
            let dialogue = self.judge.judge(&self.reference.program, &trial)?;
            return Ok((dialogue.result.verdict == Verdict::Accepted).then_some(trial));
        }
        let Some(answer) = self.clean_answer(&trial)? else {
            return Ok(None);
        };
        trial.expected = answer;
        Ok(Some(trial))
    }
}

impl Oracle for ReferenceOracle<'_> {
    fn trial(&self, candidate: &Candidate) -> Result<Option<Trial<'static>>> {
        let problem = self.judge.problem;
        let mut trial = trial_without_answer(problem, candidate.input.clone());
        if self.is_lenient || candidate.basis.is_guessed() {
            return match self.clean_trial(trial) {
                Err(Error::Internal(_)) => Ok(None),
                other => other,
            };
        }
        // A dialogue has no answer that could be written down beforehand.
        if problem.rules.checking.is_batch() {
            trial.expected = checked_answer(self.judge, self.reference, &trial)?;
        }
        Ok(Some(trial))
    }

    fn confirms(&self, trial: &Trial<'_>) -> Result<bool> {
        let majority = self.peers.len() / 2 + 1;
        let mut agreeing = 0;
        for peer in self.peers {
            if self.judge.judge(peer, trial)?.result.verdict == Verdict::Accepted {
                agreeing += 1;
            }
            if agreeing == majority {
                return Ok(true);
            }
        }
        Ok(self.peers.is_empty())
    }
}
