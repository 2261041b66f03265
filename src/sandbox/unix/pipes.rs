//! The two pipes between the grader and a program in a dialogue.

use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::{AsFd, BorrowedFd};

use rustix::event::{PollFd, PollFlags};
use rustix::fs::{Mode, fchmod};
use rustix::io::{ioctl_fionbio, ioctl_fionread};

use crate::sandbox::backend::BackendPipes;

pub struct UnixPipes {
    output: PipeReader,
    /// `None` once the program has been told that nothing more will come.
    input: Option<PipeWriter>,
    // The program's own ends, held so that no write of ours or theirs meets a closed pipe.
    stdin: PipeReader,
    stdout: PipeWriter,
}

impl UnixPipes {
    pub fn new() -> io::Result<Self> {
        let (stdin, input) = io::pipe()?;
        let (output, stdout) = io::pipe()?;
        // Our ends never block.
        ioctl_fionbio(&input, true)?;
        ioctl_fionbio(&output, true)?;
        // Lets a program that runs as another user open `/dev/stdin` and `/dev/stdout`.
        for end in [stdin.as_fd(), stdout.as_fd()] {
            let _ = fchmod(end, Mode::from_raw_mode(0o666));
        }
        Ok(Self {
            output,
            input: Some(input),
            stdin,
            stdout,
        })
    }

    /// The program's standard input and standard output.
    pub fn programs_ends(&self) -> [BorrowedFd<'_>; 2] {
        [self.stdin.as_fd(), self.stdout.as_fd()]
    }

    /// The event that the program has printed something.
    pub fn output_event(&self) -> PollFd<'_> {
        PollFd::new(&self.output, PollFlags::IN)
    }

    /// The event that more input fits, unless the input is closed.
    pub fn room_event(&self) -> Option<PollFd<'_>> {
        Some(PollFd::new(self.input.as_ref()?, PollFlags::OUT))
    }
}

impl BackendPipes for UnixPipes {
    fn read_available(&mut self) -> Vec<u8> {
        let waiting = ioctl_fionread(&self.output).unwrap_or(0);
        let mut printed = vec![0; waiting as usize];
        let length = self.output.read(&mut printed).unwrap_or(0);
        printed.truncate(length);
        printed
    }

    fn write_some(&mut self, bytes: &[u8]) -> usize {
        match &mut self.input {
            Some(input) => input.write(bytes).unwrap_or(0),
            None => 0,
        }
    }

    fn close_input(&mut self) {
        self.input = None;
    }
}
