//! One run of a program, from its call to its end.

use std::fs::File;
use std::io::Seek;
use std::path::PathBuf;
use std::time::Instant;

use super::Builder;
use super::lease::Lease;
use super::program::Program;
use super::repeat::{Attempted, until_undisturbed};
use crate::builtin::{self, Role};
use crate::error::{Context, Result};
use crate::files::Blob;
use crate::model::{Limits, MB};
use crate::os;
use crate::sandbox::{Disturbance, Execution, Status};

/// A built-in program takes its input in memory, and no valid one is larger.
const LARGEST_BUILTIN_INPUT: u64 = 16 * MB;

/// What a program gets for one run.
#[derive(Default)]
pub struct Call<'a> {
    pub args: &'a [String],
    pub stdin: Blob,
    /// Readable as `/dev/fd/3`, `/dev/fd/4` and `/dev/fd/5`.
    pub attached: &'a [&'a File],
    /// Put in the working folder.
    pub placed: &'a [(PathBuf, Blob)],
    /// It is to write these, so the copy of its built folder comes without them.
    pub awaited: &'a [&'a PathBuf],
    /// It replies by its exit code, as a checker does, so one that is not 0 is no crash.
    pub replies_by_exit_code: bool,
}

/// One finished run.
pub struct Run<'a> {
    pub execution: Execution,
    pub stdout: Blob,
    /// Holds what the program left in its working folder.
    pub cell: Option<Lease<'a>>,
}

impl Attempted for Run<'_> {
    fn execution(&self) -> &Execution {
        &self.execution
    }

    fn has_failed(&self) -> bool {
        self.execution.breach.is_some() || self.execution.status != Status::Exited(0)
    }
}

impl Program {
    /// Runs it to its end. That it fails or breaks a limit is in the result, and is no error,
    /// unless the machine is to blame.
    pub fn run(&self, builder: &Builder, limits: Limits, call: Call<'_>) -> Result<Run<'_>> {
        let rewind = || -> Result<()> {
            for mut file in call.attached.iter().copied() {
                file.rewind().trying_to("read a program's files again")?;
            }
            Ok(())
        };
        let again = || {
            rewind()?;
            self.run_once(builder, limits, &call)
        };
        let run_instead = |trapped: &Program| {
            rewind()?;
            Ok(trapped.run_once(builder, limits, &call)?.execution)
        };
        until_undisturbed(
            self,
            self.run_once(builder, limits, &call)?,
            again,
            run_instead,
        )
    }

    /// Whether it chose its exit code, and did not crash.
    fn has_replied(&self, execution: &Execution) -> bool {
        execution.status.signal_or_childs().is_none() && !self.trace(execution).has_crashed
    }

    /// For a caller that alone can tell whether the run failed, and so must repeat a disturbed one.
    pub fn run_once(&self, builder: &Builder, limits: Limits, call: &Call<'_>) -> Result<Run<'_>> {
        builder.cancel.check()?;
        if let Some(role) = self.builtin {
            return run_builtin(role, call);
        }
        let sandbox = &builder.sandbox;
        let stdin = sandbox.lend_input(&call.stdin)?;
        let mut cell = self.lease_without(sandbox, &limits, call.placed, call.awaited)?;
        let stdout = sandbox.output_file(limits.output)?;
        let files = [&[&*stdin, &stdout], call.attached].concat();
        cell.start_on_files(self.command(&limits, call.args), limits, &files)?;
        let mut execution = cell.finish(&builder.cancel)?;
        if call.replies_by_exit_code
            && execution
                .disturbance
                .is_some_and(Disturbance::only_causes_crashes)
            && self.has_replied(&execution)
        {
            execution.disturbance = None;
        }
        sandbox.check_room(&execution, &limits)?;
        let stdout = Blob::from_file_of_size(stdout, execution.output_bytes)
            .trying_to("read a program's output")?;
        Ok(Run {
            execution,
            stdout,
            cell: Some(cell),
        })
    }
}

/// A built-in program runs on the calling thread, and is measured like any other.
fn run_builtin<'a>(role: Role, call: &Call<'_>) -> Result<Run<'a>> {
    let started = Instant::now();
    let cpu_before = os::thread_cpu_time();
    let answer = match call.stdin.in_memory() {
        Some(input) => builtin::run(role, call.args, input),
        None => {
            let input = call
                .stdin
                .head(LARGEST_BUILTIN_INPUT)
                .trying_to("read an input")?;
            builtin::run(role, call.args, &input)
        }
    };
    let mut execution = Execution {
        cpu: os::thread_cpu_time().saturating_sub(cpu_before),
        wall: started.elapsed(),
        ..Execution::default()
    };
    let mut stdout = Blob::default();
    match answer {
        Ok(output) => stdout = output.into_bytes().into(),
        Err(message) => {
            execution.status = Status::Exited(1);
            execution.stderr = message.into_bytes();
        }
    }
    execution.output_bytes = stdout.len();
    Ok(Run {
        execution,
        stdout,
        cell: None,
    })
}
