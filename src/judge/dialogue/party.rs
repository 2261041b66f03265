//! One side of a dialogue.

use std::ffi::OsString;
use std::fs::File;
use std::time::Instant;

use super::transcript::{Speaker, Transcript};
use crate::build::Lease;
use crate::cancel::Cancel;
use crate::error::Result;
use crate::model::Limits;
use crate::sandbox::{Breach, Cell, Execution, PauseClock, Pipes};

/// One look at a process can fall between two of its steps. So a side has nothing left to do only
/// after this many looks in a row.
pub const CALM_LOOKS: usize = 3;

/// A program on pipes, which may still run or have ended.
pub struct Party<'a> {
    pub cell: Lease<'a>,
    pub pipes: Pipes,
    speaker: Speaker,
    /// All that it has printed so far.
    pub printed_bytes: u64,
    /// How it ended, once we have noticed.
    pub end: Option<Execution>,
    /// The looks in a row that found it waiting for input with its output closed.
    listening_looks: usize,
}

impl<'a> Party<'a> {
    pub fn start(
        speaker: Speaker,
        mut cell: Lease<'a>,
        command: Vec<OsString>,
        limits: Limits,
        attached: &[&File],
    ) -> Result<Self> {
        let pipes = cell.start_piped(command, limits, attached)?;
        Ok(Self {
            cell,
            pipes,
            speaker,
            printed_bytes: 0,
            end: None,
            listening_looks: 0,
        })
    }

    /// Whether it was running when we last looked.
    pub fn is_running(&self) -> bool {
        self.end.is_none()
    }

    /// Looks whether it has ended, and if so fills in [`Party::end`].
    pub fn notice_end(&mut self, cancel: &Cancel) -> Result<()> {
        if self.is_running() && self.cell.has_ended() {
            self.end = Some(self.cell.finish(cancel)?);
        }
        Ok(())
    }

    /// Looks whether it has closed its output and waits for the other side. A closed output alone
    /// does not count, since it may be part of an end that we have yet to notice.
    pub fn only_listens(&mut self) -> Result<bool> {
        if self.listening_looks < CALM_LOOKS {
            if self.is_running() && self.pipes.is_output_closed() && self.cell.is_reading()? {
                self.listening_looks += 1;
            } else {
                self.listening_looks = 0;
            }
        }
        Ok(self.listening_looks == CALM_LOOKS)
    }

    /// What it has printed since the last call, which also goes into the transcript.
    pub fn receive(&mut self, transcript: &mut Transcript) -> Vec<u8> {
        let printed = self.pipes.receive();
        self.printed_bytes += printed.len() as u64;
        transcript.add(self.speaker, &printed);
        printed
    }

    /// Gives it as much of `bytes`, and of what is still queued for it, as it takes.
    pub fn send(&mut self, bytes: &[u8]) {
        if self.is_running() {
            self.pipes.send(bytes);
        }
    }

    /// This side as [`Pipes::wait_for_any`] takes it.
    pub fn watched(&self) -> (&Pipes, Option<&Cell>) {
        (&self.pipes, self.is_running().then_some(&*self.cell))
    }

    /// Lets it read the end of its input and end by itself, or stops it at one of `limits`.
    pub fn await_end(
        mut self,
        limits: &Limits,
        transcript: &mut Transcript,
        cancel: &Cancel,
    ) -> Result<Execution> {
        let started = Instant::now();
        let mut pauses = PauseClock::since(started);
        while self.is_running() && !self.cell.has_ended() {
            cancel.check()?;
            self.send(&[]);
            self.pipes.close_input_if_sent();
            Pipes::wait_for_any(&[self.watched()]);
            pauses.tick();
            self.receive(transcript);
            if self.printed_bytes > limits.output {
                return self.stop(Breach::Output, cancel);
            }
            if started.elapsed() > limits.wall() {
                let mut execution = self.stop(Breach::Wall, cancel)?;
                execution.disturbance = pauses.disturbance().or(execution.disturbance);
                return Ok(execution);
            }
        }
        self.finish(cancel)
    }

    /// Stops it if it still runs, because the case is decided.
    pub fn dismiss(self, cancel: &Cancel) -> Result<Execution> {
        self.stop(Breach::Dismissed, cancel)
    }

    fn stop(self, reason: Breach, cancel: &Cancel) -> Result<Execution> {
        if self.is_running() {
            self.cell.stop(reason)?;
        }
        self.finish(cancel)
    }

    fn finish(mut self, cancel: &Cancel) -> Result<Execution> {
        let mut execution = match self.end {
            Some(execution) => execution,
            None => self.cell.finish(cancel)?,
        };
        // The sandbox can measure a file, but not what went through a pipe.
        execution.output_bytes = self.printed_bytes;
        Ok(execution)
    }
}
