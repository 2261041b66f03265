//! Running a program on many inputs with one start of its runtime. Such a run is not measured and
//! not quite like an ordinary one, so it may spare a search a run, but never decides a verdict.

use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::lease::fill_working_folder;
use super::program::Start;
use super::{Builder, Program};
use crate::error::{Error, Result};
use crate::files::Blob;
use crate::model::Limits;
use crate::sandbox::{Cell, Pipes};

/// On a larger input the start is not what takes the time, and the limits may matter.
const LARGEST_INPUT: usize = 64 * 1024;
/// A slower run gains little from a warm start, and may be near a limit.
const SLOWEST_RUN: Duration = Duration::from_millis(250);
/// A server that takes this long over an input is ended.
const PATIENCE: Duration = Duration::from_secs(1);
const PATIENCE_AT_START: Duration = Duration::from_secs(10);
/// A server's limits cover all of its runs.
const LIFETIME: Duration = Duration::from_secs(3600);
/// A program goes back to ordinary runs after this many misses, and one more for each
/// `RUNS_FOR_A_MISS` warm runs, so that a stall of the machine does not end a long search's speed.
const MISSES_ALLOWED: usize = 2;
const RUNS_FOR_A_MISS: usize = 100;

/// The servers of one program. The default has none, and gives no output.
#[derive(Default)]
pub struct WarmRuntime {
    /// The program, with a server in front of it.
    served: Option<Program>,
    pays_after_inputs: usize,
    idle: Mutex<Vec<Server>>,
    record: Mutex<Record>,
}

#[derive(Default)]
struct Record {
    inputs: usize,
    runs: usize,
    misses: usize,
}

impl Record {
    fn has_fallen_back(&self) -> bool {
        self.misses >= MISSES_ALLOWED + self.runs / RUNS_FOR_A_MISS
    }
}

impl WarmRuntime {
    /// It starts nothing yet.
    pub fn of(program: &Program) -> Self {
        let is_plain = program.is_sandboxed()
            && program.watcher.is_empty()
            && program.input_path.is_none()
            && matches!(program.start, Start::Empty);
        match program.language.as_ref().and_then(|it| it.warm_server()) {
            Some(server) if is_plain => Self {
                served: program.started_by(server.file, server.source, server.options),
                pays_after_inputs: server.pays_after_inputs,
                ..Self::default()
            },
            _ => Self::default(),
        }
    }

    /// Whether it may ever start a server.
    pub fn is_possible(&self) -> bool {
        self.served.is_some()
    }

    /// What the program prints on `input`, if it ends well and quickly in a warm run. With `None`,
    /// only an ordinary run can tell.
    pub fn output(&self, builder: &Builder, limits: Limits, input: &Blob) -> Result<Option<Blob>> {
        let (Some(served), Some(input)) = (&self.served, input.in_memory()) else {
            return Ok(None);
        };
        if input.len() > LARGEST_INPUT || !self.takes_next_input() {
            return Ok(None);
        }
        match self.ask_server(served, builder, limits, input) {
            Err(Error::Internal(_)) => {
                self.note_miss();
                Ok(None)
            }
            outcome => outcome,
        }
    }

    /// For when an ordinary run has shown that a warm one was wrong or of no use.
    pub fn note_miss(&self) {
        let mut record = self.record.lock();
        record.misses += 1;
        if record.has_fallen_back() {
            self.idle.lock().clear();
        }
    }

    fn takes_next_input(&self) -> bool {
        let mut record = self.record.lock();
        record.inputs += 1;
        record.inputs > self.pays_after_inputs && !record.has_fallen_back()
    }

    fn ask_server(
        &self,
        served: &Program,
        builder: &Builder,
        limits: Limits,
        input: &[u8],
    ) -> Result<Option<Blob>> {
        let idle = self.idle.lock().pop();
        let is_first_run = idle.is_none();
        let mut server = match idle {
            Some(server) => server,
            None => Server::start(served, builder, limits)?,
        };
        let started = Instant::now();
        server.send(input);
        let output = server.reply(builder, PATIENCE)?;
        let is_slow = started.elapsed() > SLOWEST_RUN.min(limits.time / 2);
        self.idle.lock().push(server);
        if is_slow {
            // A first run also loads the libraries that the program uses.
            if !is_first_run {
                self.note_miss();
            }
            return Ok(None);
        }
        self.record.lock().runs += 1;
        Ok(output)
    }
}

/// One running server. Dropping it ends it.
struct Server {
    cell: Cell,
    pipes: Pipes,
    most_output: u64,
}

impl Server {
    fn start(served: &Program, builder: &Builder, limits: Limits) -> Result<Self> {
        let mut cell = builder.sandbox.open(&served.view_within(&limits))?;
        fill_working_folder(&mut cell, served.data())?;
        let lasting = Limits {
            time: LIFETIME,
            wall: Some(LIFETIME),
            ..limits
        };
        let mut server = Self {
            pipes: cell.start_piped(served.command(&limits, &[]), lasting, &[])?,
            cell,
            most_output: limits.output,
        };
        server.reply(builder, PATIENCE_AT_START)?;
        Ok(server)
    }

    fn send(&mut self, input: &[u8]) {
        let heading = format!("{}\n", input.len());
        self.pipes.send(&[heading.as_bytes(), input].concat());
    }

    /// `None` where the program did not end well. After an error, the server is of no more use.
    fn reply(&mut self, builder: &Builder, patience: Duration) -> Result<Option<Blob>> {
        let deadline = Instant::now() + patience;
        let mut received = Vec::new();
        loop {
            Pipes::wait_for_any(&[(&self.pipes, Some(&self.cell))]);
            builder.cancel.check()?;
            self.pipes.send(&[]);
            received.extend(self.pipes.receive());
            if received == b"-\n" {
                return Ok(None);
            }
            if let Some(output) = whole_message(&received) {
                return Ok(Some(output.to_vec().into()));
            }
            if self.cell.has_ended()
                || self.pipes.is_output_closed()
                || Instant::now() > deadline
                || received.len() as u64 > self.most_output
            {
                return Err(Error::internal("a warm runtime did not reply"));
            }
        }
    }
}

/// The content, once `received` is exactly one message.
fn whole_message(received: &[u8]) -> Option<&[u8]> {
    let (heading, content) = received.split_at(memchr::memchr(b'\n', received)? + 1);
    (heading == format!("{}\n", content.len()).as_bytes()).then_some(content)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_message_counts_only_when_it_is_whole_and_alone() {
        assert_eq!(whole_message(b"0\n"), Some(&b""[..]));
        assert_eq!(whole_message(b"3\n15\n"), Some(&b"15\n"[..]));
        for other in ["", "3", "3\n15", "3\n15\n0\n", "stray 3\n15\n"] {
            assert_eq!(whole_message(other.as_bytes()), None, "{other:?}");
        }
    }
}
