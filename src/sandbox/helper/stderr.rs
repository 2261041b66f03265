//! Draining programs' standard error, and keeping a bounded part.

use std::io::{self, PipeReader, PipeWriter, Read};

/// How much is kept of the start, and as much of the end.
const KEPT: usize = 16 * 1024;

/// One pipe serves all the programs of a cell.
pub struct Pipe {
    pub reader: PipeReader,
    pub writer: PipeWriter,
}

pub struct Capture<'a> {
    reader: &'a PipeReader,
    kept: Vec<u8>,
    dropped: bool,
}

impl Pipe {
    /// Must come before the confinement, under which a mode cannot be changed.
    pub fn new() -> io::Result<Self> {
        let (reader, writer) = io::pipe()?;
        rustix::io::ioctl_fionbio(&reader, true)?;
        // Lets a program that runs as another user open `/dev/stderr`.
        let _ = rustix::fs::fchmod(&writer, rustix::fs::Mode::from_raw_mode(0o622));
        Ok(Self { reader, writer })
    }

    pub fn capture(&self) -> io::Result<Capture<'_>> {
        // The program before may have changed them.
        rustix::fs::fcntl_setfl(&self.writer, rustix::fs::OFlags::empty())?;
        Ok(Capture {
            reader: &self.reader,
            kept: Vec::new(),
            dropped: false,
        })
    }
}

impl Capture<'_> {
    /// Reads once, and tells whether there was anything.
    pub fn drain_some(&mut self) -> bool {
        let mut buffer = [0; KEPT];
        let length = self.reader.read(&mut buffer).unwrap_or(0);
        self.kept.extend_from_slice(&buffer[..length]);
        if self.kept.len() > 2 * KEPT {
            self.kept.drain(KEPT..self.kept.len() - KEPT);
            self.dropped = true;
        }
        length > 0
    }

    pub fn finish(mut self) -> Vec<u8> {
        // Bounded, for a process that escaped where the system offers no way to find it.
        for _ in 0..128 {
            if !self.drain_some() {
                break;
            }
        }
        if self.dropped {
            self.kept.splice(KEPT..KEPT, "\n…\n".bytes());
        }
        self.kept
    }
}
