//! A case from start to verdict: once, or for a multi-pass problem as often as its validator asks.

use std::path::Path;

use super::case::Attempt;
use super::{Judge, Trial};
use crate::build::Program;
use crate::error::{Error, Result};
use crate::model::{Limits, Verdict};

pub const NEXT_PASS: &str = "nextpass.in";

impl Judge<'_> {
    pub(super) fn all_passes(
        &self,
        program: &Program,
        limits: Limits,
        trial: &Trial<'_>,
    ) -> Result<Attempt> {
        let mut trial = trial.clone();
        let mut feedback = Vec::new();
        let (mut cpu, mut memory) = Default::default();
        let most = self.problem.rules.checking.passes;
        for _ in 0..most.unwrap_or(1) {
            let mut attempt = match self.interactor()? {
                Some(interactor) => {
                    self.converse(program, limits, interactor, &trial, &mut feedback)?
                }
                None => self.execute(program, limits, &trial)?,
            };
            let judging = &self.problem.rules.checking;
            if attempt.ruling.verdict == Verdict::Accepted
                && (judging.interactor.is_none() || judging.checker.is_some())
            {
                let dialogue = attempt.ruling.detail.dialogue.take();
                attempt.ruling = self.assess(&trial, &attempt.output, &mut feedback)?;
                attempt.ruling.detail.dialogue = dialogue;
            }
            if attempt.ruling.verdict == Verdict::Accepted {
                attempt.ruling.detail.dialogue = None;
            }
            // The limits hold for each pass, so the report shows the largest.
            (cpu, memory) = (
                attempt.execution.cpu.max(cpu),
                attempt.execution.memory.max(memory),
            );
            (attempt.execution.cpu, attempt.execution.memory) = (cpu, memory);
            match feedback
                .iter()
                .position(|(name, _)| name == Path::new(NEXT_PASS))
            {
                Some(next) if most.is_some() && attempt.ruling.verdict == Verdict::Accepted => {
                    trial.input = feedback.remove(next).1
                }
                _ => return Ok(attempt),
            }
        }
        Err(Error::internal(format!(
            "the validator asked for more than {} passes",
            most.unwrap_or(1)
        )))
    }
}
