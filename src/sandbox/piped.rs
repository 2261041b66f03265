//! A running program whose standard input and output pass through the grader, for a dialogue.
//! Nothing here blocks, except [`Pipes::wait_for_any`].

use std::collections::VecDeque;
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::AsFd;

use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::{Cell, Launch};
use crate::error::{Context, Result};
use crate::model::{Limits, MB};

/// The longest wait, after which the caller looks at its clocks again.
const TICK: Timespec = Timespec {
    tv_sec: 0,
    tv_nsec: 20_000_000,
};
/// A program that is this far behind is not reading, and what else is sent to it is dropped.
const LONGEST_QUEUE: usize = 64 * MB as usize;

/// The grader's ends of one program's standard input and output.
pub struct Pipes {
    output: PipeReader,
    /// `None` once the program has been told that nothing more will come.
    input: Option<PipeWriter>,
    /// What was sent, and did not yet fit into the pipe.
    queue: VecDeque<u8>,
    /// The program's own ends, held so that no write of ours or theirs meets a closed pipe.
    stdin: PipeReader,
    stdout: PipeWriter,
}

impl Cell {
    /// Starts a program on pipes. It can read `attached` as `/dev/fd/3` and on.
    pub fn start_piped(
        &mut self,
        command: Vec<OsString>,
        limits: Limits,
        attached: &[&File],
    ) -> Result<Pipes> {
        let pipes = Pipes::new().trying_to("connect an interactor")?;
        let mut descriptors = vec![pipes.stdin.as_fd(), pipes.stdout.as_fd()];
        descriptors.extend(attached.iter().map(|file| file.as_fd()));
        self.start(Launch {
            command,
            limits,
            descriptors: &descriptors,
        })?;
        Ok(pipes)
    }

    /// Starts a program on `files`: its standard input, its standard output, and up to three more
    /// that it can read as `/dev/fd/3` and on.
    pub fn start_on_files(
        &mut self,
        command: Vec<OsString>,
        limits: Limits,
        files: &[&File],
    ) -> Result<()> {
        let descriptors: Vec<_> = files.iter().map(|file| file.as_fd()).collect();
        self.start(Launch {
            command,
            limits,
            descriptors: &descriptors,
        })
    }

    /// Whether the running program has ended, so that [`Cell::finish`] returns at once.
    pub fn has_ended(&self) -> bool {
        let now = Timespec::default();
        self.has_finished() || poll(&mut [PollFd::new(self, PollFlags::IN)], Some(&now)) == Ok(1)
    }
}

impl Pipes {
    fn new() -> io::Result<Self> {
        let (stdin, input) = io::pipe()?;
        let (output, stdout) = io::pipe()?;
        rustix::io::ioctl_fionbio(&input, true)?;
        rustix::io::ioctl_fionbio(&output, true)?;
        // Lets a program that runs as another user open `/dev/stdin` and `/dev/stdout`.
        for end in [stdin.as_fd(), stdout.as_fd()] {
            let _ = rustix::fs::fchmod(end, rustix::fs::Mode::from_raw_mode(0o666));
        }
        Ok(Self {
            output,
            input: Some(input),
            queue: VecDeque::new(),
            stdin,
            stdout,
        })
    }

    /// What the program has printed since the last call.
    pub fn receive(&mut self) -> Vec<u8> {
        let waiting = rustix::io::ioctl_fionread(&self.output).unwrap_or(0);
        let mut printed = vec![0; waiting as usize];
        let length = self.output.read(&mut printed).unwrap_or(0);
        printed.truncate(length);
        printed
    }

    /// Queues `bytes` for the program's input, and passes on as much of the queue as fits.
    pub fn send(&mut self, bytes: &[u8]) {
        if self.queue.len() < LONGEST_QUEUE {
            self.queue.extend(bytes);
        }
        if let Some(input) = &mut self.input
            && !self.queue.is_empty()
        {
            let written = input.write(self.queue.as_slices().0).unwrap_or(0);
            self.queue.drain(..written);
        }
    }

    /// Lets the program read the end of its input, unless some of that is still queued.
    pub fn close_input_if_sent(&mut self) {
        if self.queue.is_empty() {
            self.input = None;
        }
    }

    /// Waits, for one tick at most, until one of the programs has printed, can take more of its
    /// queue, or has ended. A program whose end is known already is given without its cell.
    pub fn wait_for_any(programs: &[(&Self, Option<&Cell>)]) {
        let mut events = Vec::new();
        for (pipes, running) in programs {
            events.push(PollFd::new(&pipes.output, PollFlags::IN));
            let Some(cell) = running else { continue };
            events.push(PollFd::new(*cell, PollFlags::IN));
            if let Some(input) = &pipes.input
                && !pipes.queue.is_empty()
            {
                events.push(PollFd::new(input, PollFlags::OUT));
            }
        }
        // A signal only ends the wait early.
        let _ = poll(&mut events, Some(&TICK));
    }
}
