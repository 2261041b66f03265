//! The two pipes between the grader and a program in a dialogue.

use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::{AsFd, BorrowedFd};

use rustix::event::{PollFd, PollFlags};
use rustix::fs::{Mode, fchmod};
use rustix::io::{ioctl_fionbio, ioctl_fionread};

use crate::sandbox::backend::BackendPipes;

pub struct UnixPipes {
    /// `None` once the program has closed its end, and all that it printed has been read.
    output: Option<PipeReader>,
    /// `None` once the program has been told that nothing more will come.
    input: Option<PipeWriter>,
    /// The program's own end, held so that no write of ours meets a closed pipe.
    stdin: PipeReader,
}

impl UnixPipes {
    /// Also returns the program's standard output. Only the program may keep that open, or we
    /// could not tell when it closes it.
    pub fn new() -> io::Result<(Self, PipeWriter)> {
        let (stdin, input) = io::pipe()?;
        let (output, stdout) = io::pipe()?;
        // Our ends never block.
        ioctl_fionbio(&input, true)?;
        ioctl_fionbio(&output, true)?;
        // Lets a program that runs as another user open `/dev/stdin` and `/dev/stdout`.
        for end in [stdin.as_fd(), stdout.as_fd()] {
            let _ = fchmod(end, Mode::from_raw_mode(0o666));
        }
        let pipes = Self {
            output: Some(output),
            input: Some(input),
            stdin,
        };
        Ok((pipes, stdout))
    }

    /// The program's standard input.
    pub fn programs_input(&self) -> BorrowedFd<'_> {
        self.stdin.as_fd()
    }

    /// The event that the program has printed something, unless its output is closed.
    pub fn output_event(&self) -> Option<PollFd<'_>> {
        Some(PollFd::new(self.output.as_ref()?, PollFlags::IN))
    }

    /// The event that more input fits, unless the input is closed.
    pub fn room_event(&self) -> Option<PollFd<'_>> {
        Some(PollFd::new(self.input.as_ref()?, PollFlags::OUT))
    }
}

impl BackendPipes for UnixPipes {
    fn read_available(&mut self) -> Vec<u8> {
        let Some(output) = &mut self.output else {
            return Vec::new();
        };
        // Only a read with room for a byte tells an empty pipe from a closed one.
        let waiting = ioctl_fionread(&*output).unwrap_or(0).max(1);
        let mut printed = vec![0; waiting as usize];
        let length = output.read(&mut printed);
        if matches!(length, Ok(0)) {
            self.output = None;
        }
        printed.truncate(length.unwrap_or(0));
        printed
    }

    fn is_output_closed(&self) -> bool {
        self.output.is_none()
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
