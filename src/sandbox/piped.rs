//! A running program whose standard input and output pass through the grader, for a dialogue.
//! Nothing here blocks, except [`Pipes::wait_for_any`].

use std::collections::VecDeque;
use std::ffi::OsString;
use std::fs::File;
use std::time::Duration;

use super::backend::{Awaited, BackendCell, BackendPipes};
use super::cell::{Cell, NativeCell};
use crate::error::Result;
use crate::model::{Limits, MB};

/// The longest wait, after which the caller looks at its clocks again.
const TICK: Duration = Duration::from_millis(20);
/// A program that is this far behind is not reading, and what else is sent to it is dropped.
const LONGEST_QUEUE: usize = 64 * MB as usize;

/// The grader's ends of one program's standard input and output.
pub struct Pipes {
    native: <NativeCell as BackendCell>::Pipes,
    /// What was sent, and did not yet fit into the pipe.
    queue: VecDeque<u8>,
}

impl Cell {
    /// Starts a program on pipes. It can read `attached` as `/dev/fd/3` and on.
    pub fn start_piped(
        &mut self,
        command: Vec<OsString>,
        limits: Limits,
        attached: &[&File],
    ) -> Result<Pipes> {
        Ok(Pipes {
            native: self.begin_run()?.start_piped(command, limits, attached)?,
            queue: VecDeque::new(),
        })
    }
}

impl Pipes {
    /// What the program has printed since the last call.
    pub fn receive(&mut self) -> Vec<u8> {
        self.native.read_available()
    }

    /// Whether the program has closed its output, and all of that has been received.
    pub fn is_output_closed(&self) -> bool {
        self.native.is_output_closed()
    }

    /// Queues `bytes` for the program's input, and passes on as much of the queue as fits.
    pub fn send(&mut self, bytes: &[u8]) {
        if self.queue.len() < LONGEST_QUEUE {
            self.queue.extend(bytes);
        }
        if !self.queue.is_empty() {
            let (oldest, _) = self.queue.as_slices();
            let written = self.native.write_some(oldest);
            self.queue.drain(..written);
        }
    }

    /// Lets the program read the end of its input, unless some of that is still queued.
    pub fn close_input_if_sent(&mut self) {
        if self.queue.is_empty() {
            self.native.close_input();
        }
    }

    /// Waits, for one tick at most, until one of the programs has printed, can take more of its
    /// queue, or has ended. A program whose end is known already is given without its cell.
    pub fn wait_for_any(programs: &[(&Self, Option<&Cell>)]) {
        let awaited: Vec<_> = programs
            .iter()
            .map(|(pipes, cell)| Awaited {
                pipes: &pipes.native,
                running_in: cell.map(Cell::native),
                has_input_waiting: !pipes.queue.is_empty(),
            })
            .collect();
        NativeCell::wait_for_any(&awaited, TICK);
    }
}
