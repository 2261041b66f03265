//! Interactive cases: the student's program and the problem's interactor talk to each other.
//!
//! Every byte passes through the grader, and neither side sees the other's end before we have, so
//! the order in which they failed is never a race. This file starts the two and rules on how they
//! ended. `relay.rs` passes their words on and keeps the student's clock, `party.rs` is one side,
//! and `transcript.rs` keeps the last lines for the report.

mod party;
mod relay;
mod transcript;

use std::collections::BTreeMap;

use self::party::Party;
use self::relay::{Aftermath, Ending, Relay};
use self::transcript::Speaker;
use super::Judge;
use super::attempt::Attempt;
use super::checker::{Assessment, NextPass};
use super::ruling::Ruling;
use super::tools::Tool;
use super::trial::{Trial, WorkingFile, working_files};
use super::verdict::broken_limit;
use crate::build::{Program, Run};
use crate::error::{Context, Error, Result};
use crate::files::Blob;
use crate::model::results::Clue;
use crate::model::{Limits, Verdict};

impl Judge<'_> {
    /// Runs one dialogue, with `checker_files` in the interactor's folder. The attempt's output is
    /// what the interactor wrote for a checker.
    pub(super) fn converse(
        &self,
        program: &Program,
        limits: Limits,
        interactor: &Tool,
        trial: &Trial<'_>,
        checker_files: &[WorkingFile],
    ) -> Result<(Attempt, Option<NextPass>)> {
        let sandbox = self.engine.sandbox();
        let input = sandbox.lend_input(&trial.input)?;
        let answer = sandbox.input_file(&trial.expected)?;
        let output = sandbox.output_file(interactor.limits.output)?;
        // Each may wait for the other, so the sandbox's wall clocks only back up the relay's.
        let both_walls = limits.wall() + interactor.limits.wall();
        let arguments = self.checker_arguments(interactor, trial)?;
        let interactor_side = Party::start(
            Speaker::Interactor,
            interactor
                .program
                .lease(sandbox, &interactor.limits, checker_files)?,
            interactor.program.command(&interactor.limits, &arguments),
            Limits {
                wall: Some(both_walls),
                ..interactor.limits
            },
            &[&input, &answer, &output],
        )?;
        let student_side = Party::start(
            Speaker::Student,
            program.lease(sandbox, &limits, &working_files(program, &trial.options)?)?,
            program.command(&limits, &trial.options.args),
            Limits {
                wall: Some(both_walls * 2),
                ..limits
            },
            &[],
        )?;

        let cancel = self.engine.cancel();
        let relay = Relay::new(student_side, interactor_side, limits, cancel);
        let Aftermath {
            ending,
            student,
            mut transcript,
            disturbance,
        } = relay.run(|execution| self.failure(program, &trial.options, execution, &limits))?;

        let assessment = match ending {
            Ending::StudentFailed(ruling) => Assessment {
                ruling,
                next_pass: None,
            },
            Ending::InteractorEnded { execution, cell } => {
                let run = Run {
                    execution,
                    stdout: Blob::default(),
                    cell: Some(cell),
                };
                match self.read_reply(interactor, run, trial) {
                    // As a failed attempt and not an error, the dialogue is held again.
                    Err(Error::Internal(cause)) if disturbance.is_some() => Assessment {
                        ruling: Ruling::new(Verdict::JudgeError, cause.to_string()),
                        next_pass: None,
                    },
                    reply => reply?,
                }
            }
        };

        // A student who is accepted must still end well. One who is rejected may well crash for
        // lack of an answer, so then only a broken limit overrules the interactor.
        let earns_points = matches!(
            assessment.ruling.verdict,
            Verdict::Accepted | Verdict::Partial
        );
        let mut execution = if earns_points {
            student.await_end(&limits, &mut transcript, cancel)?
        } else {
            student.dismiss(cancel)?
        };
        execution.disturbance = disturbance.or(execution.disturbance);
        let overruling = if earns_points {
            self.failure(program, &trial.options, &execution, &limits)
        } else {
            broken_limit(&execution, &limits)
        };
        let mut ruling = overruling.unwrap_or(assessment.ruling);

        // In a dialogue, a program that is idle waits for an interactor that waits for it.
        if ruling.detail.clues.contains(&Clue::Idle) {
            ruling.detail.clues = vec![Clue::Deadlock];
        }
        ruling.detail.dialogue = Some(transcript.last_lines());
        let attempt = Attempt {
            execution,
            output: Blob::from_file(output).trying_to("read an interactor's output")?,
            written: BTreeMap::new(),
            ruling,
        };
        Ok((attempt, assessment.next_pass))
    }
}
