use std::io::{self, PipeReader, PipeWriter, Read};

/// How much is kept of the start, and as much of the end.
const KEPT: usize = 16 * 1024;

/// Drains a program's standard error, and keeps a bounded part.
pub struct Capture {
    pub reader: PipeReader,
    pub writer: PipeWriter,
    kept: Vec<u8>,
    dropped: bool,
}

impl Capture {
    pub fn new() -> io::Result<Self> {
        let (reader, writer) = io::pipe()?;
        rustix::io::ioctl_fionbio(&reader, true)?;
        // Lets a program that runs as another user open `/dev/stderr`.
        let _ = rustix::fs::fchmod(&writer, rustix::fs::Mode::from_raw_mode(0o666));
        Ok(Self { reader, writer, kept: Vec::new(), dropped: false })
    }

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
