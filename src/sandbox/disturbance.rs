//! What can keep a program from getting what we promised it, and what to do about each.

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::model::{Size, Time};

/// Something about the machine that may have made a run fail.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Disturbance {
    /// The grader stood still for so long, as after Ctrl-Z.
    Paused(Duration),
    /// The program waited for a core for most of its time.
    Starved,
    /// One of its processes was killed or stopped by this signal, which we did not send.
    Signalled(i32),
    /// It exited with the code by which a shell or a runtime reports such a signal. Any program
    /// can also choose that code.
    ExitedAsIfSignalled,
    /// The user's own limit is lower than ours.
    Ceiling(Ceiling),
    /// The disk under its folder had only this many bytes free.
    ShortOfDisk(u64),
    /// It needs shared memory or named sockets, which `partial` isolation cannot give.
    ShortOfIsolation,
}

/// A hard limit that gradekit was started under, and so cannot raise for its programs.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Ceiling {
    pub on: Resource,
    /// In bytes, seconds or pieces.
    pub amount: u64,
}

/// What `ulimit` can limit, as far as that can make a program fail.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Resource {
    Stack,
    AddressSpace,
    Data,
    FileSize,
    CpuTime,
    Tasks,
    OpenFiles,
}

/// A kind of system call that ends the program at once. A run with a trap shows whether the
/// program makes such calls at all.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Trap {
    /// Sending this signal.
    Signal(i32),
    /// Starting a process or a thread.
    NewTasks,
}

impl Disturbance {
    /// Whether a program that met it ends at once, rather than goes on to a wrong result.
    pub fn only_causes_crashes(self) -> bool {
        matches!(
            self,
            Self::Ceiling(Ceiling {
                on: Resource::AddressSpace | Resource::Data,
                ..
            })
        )
    }
}

/// The cause and the cure.
impl fmt::Display for Disturbance {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Paused(pause) => write!(
                out,
                "gradekit was paused for {} while the program ran; grade again",
                Time(*pause)
            ),
            Self::Starved => write!(
                out,
                "the machine was too busy to give the program its time; grade again when it is quiet"
            ),
            Self::Signalled(_) | Self::ExitedAsIfSignalled => write!(
                out,
                "the program was killed or stopped from outside; if the machine is short of \
                 memory, free some or lower --jobs"
            ),
            Self::Ceiling(ceiling) => write!(
                out,
                "{ceiling}, which may have made the program fail; grade without that limit"
            ),
            Self::ShortOfDisk(free) => write!(
                out,
                "the disk for temporary files is nearly full, with {} free; make room, or set \
                 TMPDIR to a folder on another disk",
                Size(*free)
            ),
            Self::ShortOfIsolation => write!(
                out,
                "the program's processes need shared memory or a named socket, which `partial` \
                 isolation cannot give; `gradekit doctor` says how to get `full`"
            ),
        }
    }
}

impl fmt::Display for Ceiling {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let amount = self.amount;
        let size = Size(amount);
        match self.on {
            Resource::Stack => write!(out, "`ulimit -s` holds the stack to {size}"),
            Resource::AddressSpace => write!(out, "`ulimit -v` holds address space to {size}"),
            Resource::Data => write!(out, "`ulimit -d` holds data to {size}"),
            Resource::FileSize => write!(out, "`ulimit -f` holds a file to {size}"),
            Resource::CpuTime => write!(out, "`ulimit -t` holds CPU time to {amount} s"),
            Resource::Tasks => write!(out, "`ulimit -u` holds processes and threads to {amount}"),
            Resource::OpenFiles => write!(out, "`ulimit -n` holds open files to {amount}"),
        }
    }
}
