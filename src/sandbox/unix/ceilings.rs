//! The hard limits that gradekit was started under, and how they compare with what it promises.

use rustix::process::{Resource as Rlimit, getrlimit};

use crate::model::{Limits, MB};
use crate::sandbox::disturbance::{Ceiling, Resource};
use crate::sandbox::{FOLDER_BYTES, MOST_TASKS};

/// For each process; the usual default of Linux.
pub const MOST_OPEN_FILES: u64 = 1024;
/// Runtimes that are told to use a deep stack expect this much under any memory limit.
const LEAST_STACK: u64 = 128 * MB;

/// The bytes of stack that a program gets.
pub fn stack_bytes(limits: &Limits) -> u64 {
    limits.memory.max(LEAST_STACK)
}

/// The size that one of its files may reach, standard output too.
pub fn file_bytes(limits: &Limits) -> u64 {
    (limits.output + 1).max(FOLDER_BYTES)
}

/// Every hard limit of this process. Soft ones are lifted for programs, and do not count.
pub fn inherited() -> Vec<Ceiling> {
    let kinds = [
        (Resource::CpuTime, Rlimit::Cpu),
        (Resource::FileSize, Rlimit::Fsize),
        (Resource::Stack, Rlimit::Stack),
        (Resource::AddressSpace, Rlimit::As),
        (Resource::Data, Rlimit::Data),
        (Resource::OpenFiles, Rlimit::Nofile),
        (Resource::Tasks, Rlimit::Nproc),
    ];
    let mut ceilings = Vec::new();
    for (on, limit) in kinds {
        if let Some(amount) = getrlimit(limit).maximum {
            ceilings.push(Ceiling { on, amount });
        }
    }
    ceilings
}

/// Whether it leaves a program less than `limits` promise.
pub fn is_too_low(ceiling: Ceiling, limits: &Limits) -> bool {
    let promised = match ceiling.on {
        Resource::Stack => stack_bytes(limits),
        // Runtimes and threads reserve gigabytes that they never touch.
        Resource::AddressSpace | Resource::Data => u64::MAX,
        Resource::FileSize => file_bytes(limits),
        Resource::CpuTime => limits.stop_time().as_secs() + 1,
        // The user's other processes count towards it too.
        Resource::Tasks => 2 * MOST_TASKS,
        Resource::OpenFiles => MOST_OPEN_FILES,
    };
    ceiling.amount < promised
}
