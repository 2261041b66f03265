//! Running a program and judging its output: once, or as often as a multi-pass problem asks.

use std::time::Duration;

use super::attempt::Attempt;
use super::checker::NextPass;
use super::trial::{Trial, WorkingFile};
use super::{Judge, needs};
use crate::build::Program;
use crate::error::{Error, Result};
use crate::model::{Limits, Verdict};

impl Judge<'_> {
    /// The last pass of a trial: the first that fails, or after which the checker asks for no more.
    pub(super) fn run_passes(
        &self,
        program: &Program,
        limits: Limits,
        trial: &Trial<'_>,
    ) -> Result<Attempt> {
        let Some(most_passes) = self.problem.rules.checking.passes else {
            let (attempt, _) = self.run_pass(program, limits, trial, &[])?;
            return Ok(attempt);
        };
        let mut trial = trial.clone();
        let mut checker_files = Vec::new();
        let mut peak_cpu = Duration::ZERO;
        let mut peak_memory = 0;
        for _ in 0..most_passes {
            let (mut attempt, next_pass) =
                self.run_pass(program, limits, &trial, &checker_files)?;
            peak_cpu = peak_cpu.max(attempt.execution.cpu);
            peak_memory = peak_memory.max(attempt.execution.memory);
            let Some(next_pass) = next_pass else {
                // The limits hold for each pass, so the report shows the largest.
                attempt.execution.cpu = peak_cpu;
                attempt.execution.memory = peak_memory;
                return Ok(attempt);
            };
            trial.input = next_pass.input;
            checker_files = next_pass.checker_files;
        }
        Err(Error::internal(format!(
            "the validator asked for more than {most_passes} passes"
        )))
    }

    /// One pass, and the next one if this was accepted and another is asked for.
    fn run_pass(
        &self,
        program: &Program,
        limits: Limits,
        trial: &Trial<'_>,
        checker_files: &[WorkingFile],
    ) -> Result<(Attempt, Option<NextPass>)> {
        let (mut attempt, mut next_pass) = match self.interactor()? {
            Some(interactor) => self.converse(program, limits, interactor, trial, checker_files)?,
            None => (self.execute(program, limits, trial)?, None),
        };

        // An interactor has the last word, unless there is a checker too.
        let checking = &self.problem.rules.checking;
        let needs_assessing = checking.interactor.is_none() || checking.checker.is_some();
        let has_ended_well = attempt.ruling.verdict == Verdict::Accepted;
        if has_ended_well && needs_assessing && !trial.options.ignores_output {
            let mut assessment = self.assess(trial, &attempt.output, checker_files)?;
            assessment.ruling.detail.dialogue = attempt.ruling.detail.dialogue;
            attempt.ruling = assessment.ruling;
            next_pass = assessment.next_pass;
        }
        let is_judged = attempt.ruling.verdict != Verdict::JudgeError;
        if (has_ended_well && is_judged) || attempt.ruling.verdict == Verdict::Partial {
            self.assess_parts(program, &trial.options, &mut attempt)?;
        }

        if attempt.ruling.verdict != Verdict::Accepted {
            needs::check(&trial.options, &attempt)?;
            return Ok((attempt, None));
        }
        // A passing case keeps no excerpt.
        attempt.ruling.detail.dialogue = None;
        Ok((attempt, next_pass))
    }
}
