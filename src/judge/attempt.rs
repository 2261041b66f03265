//! One run of a program on an input, before its output is looked at.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::Judge;
use super::ending::ExpectedEnd;
use super::ruling::Ruling;
use super::trial::{Trial, WorkingFile, working_files};
use crate::build::{Attempted, Call, Program};
use crate::error::{Context, Result, refuse};
use crate::files::{self, Blob};
use crate::language::Trace;
use crate::model::results::Clue;
use crate::model::{Limits, Verdict};
use crate::problem::CaseOptions;
use crate::sandbox::Execution;

/// What a program did on a trial, and what it deserves as far as is known.
pub(super) struct Attempt {
    pub execution: Execution,
    pub output: Blob,
    /// Those of the files in the case's `writes` that it left.
    pub written: BTreeMap<PathBuf, Blob>,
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
        let options = &trial.options;
        if options.needs_working_folder() && !program.is_sandboxed() {
            refuse!(
                "the case {} needs a working folder, which a built-in program or a command after \
                 `--` does not get; name the program's file or folder instead",
                trial.name
            );
        }
        let Some(command) = &options.command else {
            return self.execute_as_it_is(program, limits, trial);
        };
        let in_folder = program.in_built_folder(&self.engine.builder, command)?;
        self.execute_as_it_is(&in_folder, limits, trial)
    }

    fn execute_as_it_is(
        &self,
        program: &Program,
        limits: Limits,
        trial: &Trial<'_>,
    ) -> Result<Attempt> {
        let options = &trial.options;
        let output_file = &self.problem.rules.output_file;
        let awaited: Vec<_> = options.writes.keys().chain(output_file).collect();
        let call = Call {
            awaited: &awaited,
            args: &options.args,
            replies_by_exit_code: !self.problem.rules.exit_for(options).allows(0),
            stdin: trial.input.clone(),
            placed: &self.files_to_place(program, trial)?,
            ..Call::default()
        };
        let run = program.run_once(&self.engine.builder, limits, &call)?;
        let mut attempt = Attempt {
            execution: run.execution,
            output: run.stdout,
            written: BTreeMap::new(),
            ruling: Ruling::accepted(),
        };
        if let Some(mut cell) = run.cell {
            if let Some(name) = &self.problem.rules.output_file
                && (!options.ignores_output || options.awaits_answer())
            {
                attempt.take_output_file(cell.working_folder()?, name)?;
            }
            for name in options.writes.keys() {
                attempt.take_written_file(cell.working_folder()?, name)?;
            }
        }
        if let Some(failure) = self.failure(program, options, &attempt.execution, &limits) {
            attempt.ruling = failure;
        }
        Ok(attempt)
    }

    /// The broken limit or the crash in a run of `program` on a case with these options.
    pub(super) fn failure(
        &self,
        program: &Program,
        options: &CaseOptions,
        execution: &Execution,
        limits: &Limits,
    ) -> Option<Ruling> {
        let expected = ExpectedEnd {
            exit: self.problem.rules.exit_for(options),
            is_command: options.command.is_some(),
            may_be_shell: options.command.is_some() || program.language.is_none(),
        };
        // Reading a trace takes time, and only a crash needs one.
        let trace = if expected.is_plain_success(execution.status) {
            Trace::default()
        } else {
            program.trace(execution)
        };
        expected.failure(execution, limits, &trace)
    }

    pub(super) fn files_to_place(
        &self,
        program: &Program,
        trial: &Trial<'_>,
    ) -> Result<Vec<WorkingFile>> {
        let mut placed = working_files(program, &trial.options)?;
        if let Some(name) = &self.problem.rules.input_file {
            placed.push((name.clone(), trial.input.clone()));
        }
        if let Some(name) = program.input_path {
            placed.push((name.into(), trial.input.clone()));
        }
        // A program may write into a folder that its own project has, so an empty file makes it.
        let output_file = &self.problem.rules.output_file;
        for name in trial.options.writes.keys().chain(output_file) {
            let keeper = name.with_file_name(".keep");
            if name.components().count() > 1 && placed.iter().all(|(it, _)| *it != keeper) {
                placed.push((keeper, Blob::default()));
            }
        }
        Ok(placed)
    }
}

impl Attempt {
    fn take_written_file(&mut self, folder: &Path, name: &Path) -> Result<()> {
        if let Some(file) = files::open_left_behind(folder, name) {
            let content = Blob::from_file(file).trying_to("read a file that a program wrote")?;
            self.execution.output_bytes = self.execution.output_bytes.max(content.len());
            self.written.insert(name.to_owned(), content);
        }
        Ok(())
    }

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
