//! One run of a program on an input, before its output is looked at.

use std::path::Path;

use super::Judge;
use super::ruling::Ruling;
use super::trial::{Trial, WorkingFile, working_files};
use super::verdict;
use crate::build::{Attempted, Call, Program};
use crate::error::{Context, Result};
use crate::files::{self, Blob};
use crate::language::Trace;
use crate::model::results::Clue;
use crate::model::{Limits, Verdict};
use crate::sandbox::{Execution, Status};

/// What a program did on a trial, and what it deserves as far as is known.
pub(super) struct Attempt {
    pub execution: Execution,
    pub output: Blob,
    pub ruling: Ruling,
}

impl Attempted for Attempt {
    fn execution(&self) -> &Execution {
        &self.execution
    }

    fn has_failed(&self) -> bool {
        self.ruling.verdict != Verdict::Accepted
    }
}

impl Judge<'_> {
    /// Runs `program` once. The ruling is "accepted" if it ended well and has an output to judge.
    pub(super) fn execute(
        &self,
        program: &Program,
        limits: Limits,
        trial: &Trial<'_>,
    ) -> Result<Attempt> {
        let call = Call {
            args: &trial.options.args,
            stdin: trial.input.clone(),
            placed: &self.files_to_place(program, trial)?,
            ..Call::default()
        };
        let run = program.run_once(&self.engine.builder, limits, &call)?;
        let mut attempt = Attempt {
            execution: run.execution,
            output: run.stdout,
            ruling: Ruling::accepted(),
        };
        if let Some(name) = &self.problem.rules.output_file
            && let Some(mut cell) = run.cell
        {
            attempt.take_output_file(cell.working_folder()?, name)?;
        }
        if let Some(failure) = failure(program, &attempt.execution, &limits) {
            attempt.ruling = failure;
        }
        Ok(attempt)
    }

    fn files_to_place(&self, program: &Program, trial: &Trial<'_>) -> Result<Vec<WorkingFile>> {
        let mut placed = working_files(program, &trial.options)?;
        if let Some(name) = &self.problem.rules.input_file {
            placed.push((name.clone(), trial.input.clone()));
        }
        if let Some(name) = program.input_path {
            placed.push((name.into(), trial.input.clone()));
        }
        // A program may write into a folder that its own project has, so an empty file makes it.
        if let Some(name) = &self.problem.rules.output_file
            && name.components().count() > 1
        {
            placed.push((name.with_file_name(".keep"), Blob::default()));
        }
        Ok(placed)
    }
}

impl Attempt {
    /// Makes the file `name` in `folder` the output to judge, in place of standard output.
    fn take_output_file(&mut self, folder: &Path, name: &Path) -> Result<()> {
        if let Some(file) = files::open_left_behind(folder, name) {
            self.output = Blob::from_file(file).trying_to("read a program's output file")?;
        } else {
            let message = format!("it did not write {}", name.display());
            self.ruling = Ruling::new(Verdict::WrongAnswer, message).with(Clue::NoOutputFile);
        }
        self.execution.output_bytes = self.execution.output_bytes.max(self.output.len());
        Ok(())
    }
}

/// [`verdict::failure`] for a run of `program`.
pub(super) fn failure(program: &Program, execution: &Execution, limits: &Limits) -> Option<Ruling> {
    // Reading a trace takes time, and only a crash needs one.
    let trace = match execution.status {
        Status::Exited(0) => Trace::default(),
        _ => program.trace(execution),
    };
    verdict::failure(execution, limits, &trace)
}
