//! The facts about one run of a program.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::disturbance::Disturbance;
use crate::os;

/// A shell exits with this plus the number of the signal that ended its child.
const SIGNAL_EXIT_BASE: i32 = 128;

/// How a program's first process ended.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Status {
    Exited(i32),
    Signaled(i32),
}

impl Default for Status {
    fn default() -> Self {
        Self::Exited(0)
    }
}

impl Status {
    /// It touched memory that it may not, which is also how a native stack overflows.
    pub fn is_bad_memory_access(self) -> bool {
        matches!(self, Self::Signaled(signal) if os::is_bad_memory_access(signal))
    }

    /// The signal that ended it, or else the one that its exit code reports of a child.
    pub fn signal_or_childs(self) -> Option<i32> {
        match self {
            Self::Signaled(signal) => Some(signal),
            Self::Exited(code) => (code > SIGNAL_EXIT_BASE).then(|| code - SIGNAL_EXIT_BASE),
        }
    }

    /// It made a system call that its cell has a trap for.
    pub fn is_trapped(self) -> bool {
        self.signal_or_childs().is_some_and(os::is_trap)
    }

    /// What happened, in words.
    pub fn describe(self) -> String {
        match self {
            Self::Exited(code) => format!("exited with code {code}"),
            Self::Signaled(signal) => format!(
                "killed by {}: {}",
                os::signal_name(signal),
                os::usual_cause(signal)
            ),
        }
    }
}

/// Why the sandbox stopped a program.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Breach {
    /// It used too much CPU time.
    Time,
    /// It took too long by the clock.
    Wall,
    /// The wall clock ran out many times over while the program waited for a core.
    Starved,
    Memory,
    Output,
    /// It had too many processes and threads.
    Tasks,
    /// It kept too much in its folders.
    Folder,
    /// No breach: the case was decided while the program still ran.
    Dismissed,
}

/// What one run did and used. It holds no verdict: a program can end past a limit before the
/// sandbox stops it, so the judge compares these numbers with the limits too.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Execution {
    pub status: Status,
    /// `None` where the program ended by itself.
    pub breach: Option<Breach>,
    /// What may have made it fail, if it did, through no fault of its own.
    pub disturbance: Option<Disturbance>,
    /// Of all its processes together.
    pub cpu: Duration,
    pub wall: Duration,
    /// Peak resident bytes.
    pub memory: u64,
    /// Most of the memory was stack when the program was stopped.
    pub deep_stack: bool,
    pub output_bytes: u64,
    /// It left files in a folder that lies on the machine's own disk.
    pub used_disk: bool,
    /// Its standard error; only the start and the end, where that was long.
    pub stderr: Vec<u8>,
}
