//! The facts about one run of a program.

use std::time::Duration;

use serde::{Deserialize, Serialize};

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

/// Why the sandbox stopped a program.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Breach {
    Time,
    Wall,
    /// The wall clock ran out many times over while the program waited for a core.
    Starved,
    Memory,
    Output,
    Tasks,
    Folder,
    /// No breach: the case was decided while the program still ran.
    Dismissed,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Execution {
    pub status: Status,
    pub breach: Option<Breach>,
    pub cpu: Duration,
    pub wall: Duration,
    /// Peak resident bytes.
    pub memory: u64,
    /// Most of the memory was stack when the program was stopped.
    pub deep_stack: bool,
    pub output_bytes: u64,
    /// It left files in a folder that lies on the machine's own disk.
    pub used_disk: bool,
    /// Its start and its end, where it was long.
    pub stderr: Vec<u8>,
}

impl Status {
    /// It touched memory that it may not, which is also how a native stack overflows.
    pub fn is_bad_memory_access(self) -> bool {
        self == Self::Signaled(libc::SIGSEGV)
    }

    /// It got one of the signals by which a person or the kernel ends a process.
    pub fn is_killed(self) -> bool {
        matches!(self, Self::Signaled(libc::SIGKILL | libc::SIGTERM))
    }

    /// What happened, in words.
    pub fn describe(self) -> String {
        let signal = match self {
            Self::Exited(code) => return format!("exited with code {code}"),
            Self::Signaled(signal) => signal,
        };
        let cause = match signal {
            libc::SIGSEGV => {
                "a bad memory access, such as an index out of range, a null pointer or endless recursion"
            }
            libc::SIGABRT => {
                "it aborted, as after a failed assertion, an uncaught exception or a damaged heap"
            }
            libc::SIGFPE => "an integer division by zero",
            libc::SIGBUS => "a bad memory access",
            libc::SIGILL | libc::SIGTRAP => {
                "an illegal instruction, often from a function that ends without its `return`"
            }
            libc::SIGPIPE => "it wrote to a pipe that nobody reads",
            libc::SIGXFSZ => "it wrote a file that is too large",
            _ => "the signal came from the program itself or from outside the grader",
        };
        let name = signal_hook::low_level::signal_name(signal)
            .map_or_else(|| format!("signal {signal}"), str::to_owned);
        format!("killed by {name}: {cause}")
    }
}

/// What a running program uses at one moment.
#[derive(Default)]
pub struct Usage {
    pub cpu: Duration,
    /// What it certainly holds: pages that its processes share count once.
    pub memory: u64,
    /// What it holds at most.
    pub resident: u64,
    pub tasks: u64,
}
