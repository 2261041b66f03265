//! Draining programs' standard error, and keeping a bounded part.

use std::io::{self, PipeReader, PipeWriter, Read};
use std::os::fd::{AsFd, BorrowedFd};

use rustix::fs::{Mode, OFlags, fchmod, fcntl_setfl};

use crate::sandbox::LONG_STDERR;

/// How much is usually kept of the start, and as much of the end.
const KEPT: usize = 16 * 1024;
/// Enough to empty any pipe. It is bounded for the sake of a process that escaped and still
/// writes, where the system offers no way to find it.
const MOST_FINAL_READS: usize = 128;

/// The one pipe that serves all the programs of a cell.
pub struct StderrPipe {
    reader: PipeReader,
    writer: PipeWriter,
}

impl StderrPipe {
    /// Must come before the confinement, under which a mode cannot be changed.
    pub fn new() -> io::Result<Self> {
        let (reader, writer) = io::pipe()?;
        // Reading never blocks.
        rustix::io::ioctl_fionbio(&reader, true)?;
        // Lets a program that runs as another user open `/dev/stderr`.
        let _ = fchmod(&writer, Mode::from_raw_mode(0o622));
        Ok(Self { reader, writer })
    }

    /// The supervisor's end.
    pub fn reader(&self) -> BorrowedFd<'_> {
        self.reader.as_fd()
    }

    /// The program's end.
    pub fn writer(&self) -> BorrowedFd<'_> {
        self.writer.as_fd()
    }

    /// Readies the pipe for the next program.
    pub fn capture(&self, keeps_long: bool) -> io::Result<Capture<'_>> {
        // The program before may have changed the flags, for example to make writes not block.
        fcntl_setfl(&self.writer, OFlags::empty())?;
        Ok(Capture {
            reader: &self.reader,
            kept: Vec::new(),
            each_end: if keeps_long { LONG_STDERR / 2 } else { KEPT },
            has_gap: false,
        })
    }
}

/// What one program has written.
pub struct Capture<'a> {
    reader: &'a PipeReader,
    kept: Vec<u8>,
    /// How much is kept of the start, and as much of the end.
    each_end: usize,
    /// Something was dropped between the two.
    has_gap: bool,
}

impl Capture<'_> {
    /// Reads once, and tells whether there was anything.
    pub fn drain_some(&mut self) -> bool {
        let mut buffer = [0; KEPT];
        let length = self.reader.read(&mut buffer).unwrap_or(0);
        self.kept.extend_from_slice(&buffer[..length]);
        // Dropping moves the whole end, so it waits until there is as much to drop.
        if self.kept.len() > 3 * self.each_end {
            self.drop_middle();
        }
        length > 0
    }

    fn drop_middle(&mut self) {
        if self.kept.len() > 2 * self.each_end {
            self.kept
                .drain(self.each_end..self.kept.len() - self.each_end);
            self.has_gap = true;
        }
    }

    /// Empties the pipe, and returns what was kept, with a mark where something was dropped.
    pub fn finish(mut self) -> Vec<u8> {
        for _ in 0..MOST_FINAL_READS {
            if !self.drain_some() {
                break;
            }
        }
        self.drop_middle();
        if self.has_gap {
            self.kept
                .splice(self.each_end..self.each_end, "\n…\n".bytes());
        }
        self.kept
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    #[test]
    fn the_middle_of_a_long_text_is_dropped() {
        let pipe = StderrPipe::new().unwrap();
        let mut capture = pipe.capture(false).unwrap();
        for letter in *b"aabbcc" {
            (&pipe.writer).write_all(&[letter; KEPT / 2]).unwrap();
            capture.drain_some();
        }
        let expected = format!("{}\n…\n{}", "a".repeat(KEPT), "c".repeat(KEPT));
        assert!(capture.finish() == expected.as_bytes());
    }
}
