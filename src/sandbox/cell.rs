//! A cell: an isolated place that runs one program on case after case.

use std::ffi::OsString;
use std::fs::File;
use std::path::Path;
use std::time::Duration;

use super::Native;
use super::backend::{Backend, BackendCell};
use super::execution::{Breach, Execution};
use crate::cancel::Cancel;
use crate::error::Result;
use crate::model::Limits;

/// How long a cancellation can go unnoticed while a program runs.
const CANCEL_CHECK: Duration = Duration::from_millis(25);

pub(super) type NativeCell = <Native as Backend>::Cell;

#[derive(Debug, PartialEq)]
enum State {
    SettingUp,
    Clean,
    Running,
    /// Something was left in its folders, or it could not be set up. It serves no other case.
    Spent,
}

/// Runs one program at a time. Dropping it ends the program and all that it started.
#[derive(Debug)]
pub struct Cell {
    native: NativeCell,
    state: State,
}

impl Cell {
    pub(super) fn new(native: NativeCell) -> Self {
        Self {
            native,
            state: State::SettingUp,
        }
    }

    pub(super) fn native(&self) -> &NativeCell {
        &self.native
    }

    pub(super) fn wait_until_ready(&mut self) -> Result<()> {
        if self.state != State::SettingUp {
            return Ok(());
        }
        let ready = self.native.wait_until_ready();
        self.state = if ready.is_ok() {
            State::Clean
        } else {
            State::Spent
        };
        ready
    }

    /// Marks the cell as running, and returns it for the caller to start a program in.
    pub(super) fn begin_run(&mut self) -> Result<&mut NativeCell> {
        self.wait_until_ready()?;
        self.state = State::Running;
        Ok(&mut self.native)
    }

    /// Where the grader finds the program's working folder.
    pub fn working_folder(&mut self) -> Result<&Path> {
        self.wait_until_ready()?;
        Ok(self.native.working_folder())
    }

    /// Whether it can run another case.
    pub fn is_clean(&self) -> bool {
        self.state == State::Clean
    }

    /// Starts a program on `files`: its standard input, its standard output, and up to three more
    /// that it can read as `/dev/fd/3` and on.
    pub fn start_on_files(
        &mut self,
        command: Vec<OsString>,
        limits: Limits,
        files: &[&File],
    ) -> Result<()> {
        self.begin_run()?.start_on_files(command, limits, files)
    }

    /// Whether the running program has ended, so that [`Cell::finish`] returns at once.
    pub fn has_ended(&self) -> bool {
        self.native.wait_for_end(Duration::ZERO)
    }

    /// Whether the running program waits for its standard input, rather than works or sleeps.
    pub fn is_reading(&mut self) -> Result<bool> {
        self.native.is_reading()
    }

    /// Ends the running program for a reason that only the caller can see.
    pub fn stop(&self, reason: Breach) -> Result<()> {
        self.native.stop(reason)
    }

    /// Waits for the end of the program and of all that it started.
    pub fn finish(&mut self, cancel: &Cancel) -> Result<Execution> {
        while !self.native.wait_for_end(CANCEL_CHECK) {
            cancel.check()?;
        }
        let finished = self.native.finish();
        // A signal that ends the grader may have reached the program too, and that is no verdict.
        cancel.check()?;
        let finished = finished?;
        self.state = if finished.is_clean {
            State::Clean
        } else {
            State::Spent
        };
        Ok(finished.execution)
    }
}

impl Drop for Cell {
    fn drop(&mut self) {
        if self.state == State::Running {
            self.native.abandon();
        }
    }
}
