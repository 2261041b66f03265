//! One program on one input, from the call to the result.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::Judge;
use super::attempt::Attempt;
use super::driver::hide_quoted_driver;
use super::ending::wrong_code;
use super::ruling::Ruling;
use super::trial::Trial;
use super::verdict;
use crate::build::{Attempted, Program, until_undisturbed};
use crate::error::{Error, Result};
use crate::files::Blob;
use crate::language::Trace;
use crate::model::results::CaseResult;
use crate::model::{Limits, Verdict};

/// The result of a trial, and the output that earned it.
pub struct Judged {
    pub result: CaseResult,
    pub output: Blob,
    /// As much of it as the sandbox keeps.
    pub stderr: Vec<u8>,
    /// Those of the files in the case's `writes` that the program left.
    pub written: BTreeMap<PathBuf, Blob>,
    /// It passed in a warm run, where nothing is measured.
    pub is_warm: bool,
}

impl Judge<'_> {
    /// Those that the problem sets for this program on this trial.
    pub fn limits_for(&self, program: &Program, trial: &Trial<'_>) -> Limits {
        program.limits(self.problem.rules.limits_for(&trial.options))
    }

    /// [`Judge::judge_within`] the limits that the problem sets for this program.
    pub fn judge(&self, program: &Program, trial: &Trial<'_>) -> Result<Judged> {
        self.judge_within(program, self.limits_for(program, trial), trial)
    }

    /// Runs `program` and judges its output. Our own failure comes back as a JE, not as an error.
    pub fn judge_within(
        &self,
        program: &Program,
        limits: Limits,
        trial: &Trial<'_>,
    ) -> Result<Judged> {
        let judged = self.judge_as_it_is(program, limits, trial)?;
        // A handed-in file may be no data, but what the author's own last run left behind.
        if judged.result.verdict.is_failure()
            && let Some(bare) = program.without_handed_in_files()
        {
            let without = self.judge_as_it_is(&bare, limits, trial)?;
            if matches!(
                without.result.verdict,
                Verdict::Accepted | Verdict::JudgeError
            ) {
                return Ok(without);
            }
        }
        Ok(judged)
    }

    fn judge_as_it_is(
        &self,
        program: &Program,
        limits: Limits,
        trial: &Trial<'_>,
    ) -> Result<Judged> {
        let concluded = self.run_with_retry(program, &limits, trial, |program| {
            let mut attempt = self.run_passes(program, limits, trial)?;
            if attempt.ruling.verdict == Verdict::WrongAnswer {
                let trace = program.trace(&attempt.execution);
                attempt.ruling =
                    verdict::explain_wrong(attempt.ruling, &attempt.execution, &limits, &trace);
            }
            Ok(attempt)
        });
        or_judge_error(concluded, trial)
    }

    /// Runs `program` for its output. Any output is accepted, unless one of its threads died or its
    /// exit code is wrong.
    pub fn produce(&self, program: &Program, trial: &Trial<'_>) -> Result<Judged> {
        let limits = self.limits_for(program, trial);
        let exit = self.problem.rules.exit_for(&trial.options);
        let concluded = self.run_with_retry(program, &limits, trial, |program| {
            let mut attempt = self.execute(program, limits, trial)?;
            if attempt.ruling.verdict == Verdict::Accepted {
                let trace = program.trace(&attempt.execution);
                if let Some(crash) = verdict::thread_crash(&attempt.execution, &limits, &trace) {
                    attempt.ruling = crash;
                } else if let Some(message) = wrong_code(exit, attempt.execution.status) {
                    attempt.ruling = Ruling::new(Verdict::WrongAnswer, message);
                }
            }
            Ok(attempt)
        });
        or_judge_error(concluded, trial)
    }

    /// Makes the attempt that counts, and its result.
    fn run_with_retry(
        &self,
        program: &Program,
        limits: &Limits,
        trial: &Trial<'_>,
        make_attempt: impl Fn(&Program) -> Result<Attempt>,
    ) -> Result<Judged> {
        let alone = |program: &Program| self.engine.alone(|| make_attempt(program));
        let mut attempt = self.engine.among_others(|| make_attempt(program))?;
        let is_narrow = self.is_narrow_timeout(&attempt);
        let rerun = is_narrow || attempt.excuse().is_some();
        if is_narrow {
            attempt = alone(program)?;
        }
        let again = || alone(program);
        let run_instead = |other: &Program| Ok(alone(other)?.execution);
        let mut attempt = until_undisturbed(program, attempt, again, run_instead)?;

        // A runtime that cannot start at all looks like a crash, but is our failure.
        if attempt.ruling.verdict == Verdict::RuntimeError
            && let Some(language) = &program.language
        {
            self.engine
                .among_others(|| self.engine.builder.check_runtime(language))?;
        }

        let trace = if attempt.ruling.verdict.is_failure() {
            attempt.ruling.detail.command = trial.options.command_line();
            hide_quoted_driver(&mut attempt, program);
            program.trace(&attempt.execution)
        } else {
            Trace::default()
        };
        let mut result = attempt
            .ruling
            .into_result(trial.name, &attempt.execution, limits, &trace);
        result.rerun = rerun;
        Ok(Judged {
            result,
            output: attempt.output,
            stderr: attempt.execution.stderr,
            written: attempt.written,
            is_warm: false,
        })
    }

    /// Whether it missed the time limit so narrowly that it ended by itself, and other programs
    /// may have slowed it.
    fn is_narrow_timeout(&self, attempt: &Attempt) -> bool {
        attempt.ruling.verdict == Verdict::TimeLimit
            && attempt.execution.breach.is_none()
            && self.engine.jobs > 1
    }
}

/// Our own failure is the result of one case, and the other cases go on.
fn or_judge_error(concluded: Result<Judged>, trial: &Trial<'_>) -> Result<Judged> {
    match concluded {
        Err(Error::Internal(cause)) => Ok(Judged {
            result: CaseResult::not_run(trial.name, Verdict::JudgeError, Some(cause.to_string())),
            output: Blob::default(),
            stderr: Vec::new(),
            written: BTreeMap::new(),
            is_warm: false,
        }),
        other => other,
    }
}
