//! Whether the machine could have caused the way that a run ended. Nothing here does any I/O.
//!
//! In doubt it could have. That costs a second look by a person, where the opposite mistake costs
//! a student marks.

#[cfg(test)]
mod tests;

use std::time::Duration;

use crate::model::{Isolation, Limits, MB};
use crate::os;
use crate::sandbox::disturbance::{Ceiling, Disturbance, Resource};
use crate::sandbox::execution::{Breach, Execution, Status};
use crate::sandbox::unix::ceilings;

/// A compiler that meets a full disk removes its half-written files, so the disk is not full
/// afterwards. With this much left, a program that does not complain of the disk had room.
const AMPLE_DISK: u64 = 16 * MB;
/// No single frame is this large, so a program overflows such a stack only by filling it.
const AMPLE_STACK: u64 = 60 * MB;
/// With this many times its memory limit in address space, only reservations can fail.
const AMPLE_ADDRESS_FACTOR: u64 = 4;
/// With fewer, even a program that opens no file of its own can run out.
const AMPLE_OPEN_FILES: u64 = 64;
/// The kernel counts CPU time in ticks.
const CPU_TICK: Duration = Duration::from_millis(100);

// What the system's libraries, compilers and runtimes write when something is refused them.
const CHILD_KILLED: &[&str] = &[
    "Killed signal terminated program",
    "terminated with signal 9",
    "unable to execute command: Killed",
    "signal: killed",
    "(signal: 9,",
    "Signals.SIGKILL",
    "signal: 'SIGKILL'",
    "pool was terminated abruptly",
];
const CHILD_TERMINATED: &[&str] = &[
    "Terminated signal terminated program",
    "terminated with signal 15",
    "unable to execute command: Terminated",
    "signal: terminated",
    "(signal: 15,",
];
/// What a shell adds to the exit code that it passes on.
const SHELLS_CHILD_ENDED: &[&str] = &["Killed", "Terminated", "Hangup"];
const NO_DISK: &[&str] = &[
    "No space left on device",
    "no space left on device",
    "quota exceeded",
];
const NO_STACK: &[&str] = &[
    "overflowed its stack",
    "Segmentation fault",
    "stack level too deep",
];
const NO_ADDRESSES: &[&str] = &[
    "bad_alloc",
    "MemoryError",
    "annot allocate memory",
    "out of memory",
    "memory exhausted",
    "memory allocation of",
    "failed to reserve",
    "failed to map segment",
    "start new thread",
    "Resource temporarily unavailable",
];
const FILE_TOO_LARGE: &[&str] = &["File size limit exceeded", "ile too large", "SIGXFSZ"];
const TOO_MANY_FILES: &[&str] = &["oo many open files"];
const REFUSED_BY_US: &[&str] = &["Function not implemented", "Permission denied"];

/// What is known of a run besides its [`Execution`].
pub struct Surroundings<'a> {
    pub level: Isolation,
    pub ceilings: &'a [Ceiling],
    /// The least free bytes of the machine's disk during the run, where the program wrote to that.
    pub free_disk: Option<u64>,
    /// What lies in its folder, where a limit on the size of files makes that matter.
    pub folder_bytes: u64,
}

/// `execution` comes with what was noticed while it ran, such as a pause.
pub fn diagnose(
    execution: &Execution,
    limits: &Limits,
    surroundings: &Surroundings<'_>,
) -> Option<Disturbance> {
    // No disturbance makes a program use more than it would have.
    if execution.cpu > limits.time || execution.memory > limits.memory {
        return None;
    }
    match execution.breach {
        None | Some(Breach::Wall | Breach::Dismissed) => {}
        Some(Breach::Starved) => return execution.disturbance.or(Some(Disturbance::Starved)),
        Some(_) => return None,
    }
    if execution.disturbance.is_some() {
        return execution.disturbance;
    }

    let stderr = String::from_utf8_lossy(&execution.stderr);
    let symptoms = Symptoms {
        execution,
        stderr: &stderr,
        // The end of a program that we stopped says nothing.
        status: execution.breach.is_none().then_some(execution.status),
    };
    if let Some(free) = surroundings.free_disk
        && (free < AMPLE_DISK || symptoms.says(NO_DISK))
    {
        return Some(Disturbance::ShortOfDisk(free));
    }
    // The kernel enforces CPU time by SIGKILL, so that ceiling is asked before any signal.
    let ceiling = symptoms.ceiling_met(limits, surroundings);
    if ceiling.is_none_or(|ceiling| ceiling.on != Resource::CpuTime)
        && let Some(signal) = symptoms.signal_from_outside()
    {
        return Some(signal);
    }
    if let Some(ceiling) = ceiling {
        return Some(Disturbance::Ceiling(ceiling));
    }
    let shares_between_processes = stderr.contains("/multiprocessing/");
    if surroundings.level == Isolation::Partial
        && shares_between_processes
        && symptoms.says(REFUSED_BY_US)
    {
        return Some(Disturbance::ShortOfIsolation);
    }
    None
}

struct Symptoms<'a> {
    execution: &'a Execution,
    stderr: &'a str,
    /// How it ended by itself.
    status: Option<Status>,
}

impl Symptoms<'_> {
    fn says(&self, complaints: &[&str]) -> bool {
        complaints.iter().any(|words| self.stderr.contains(words))
    }

    fn signal(&self) -> Option<i32> {
        self.status?.signal_or_childs()
    }

    fn signal_from_outside(&self) -> Option<Disturbance> {
        let status = self.status?;
        if let Some(signal) = self.signal()
            && os::is_kill(signal)
        {
            if matches!(status, Status::Signaled(_)) || self.says(SHELLS_CHILD_ENDED) {
                return Some(Disturbance::Signalled(signal));
            }
            return Some(Disturbance::ExitedAsIfSignalled);
        }
        if self.says(CHILD_KILLED) {
            return Some(Disturbance::Signalled(libc::SIGKILL));
        }
        self.says(CHILD_TERMINATED)
            .then_some(Disturbance::Signalled(libc::SIGTERM))
    }

    fn ceiling_met(&self, limits: &Limits, surroundings: &Surroundings<'_>) -> Option<Ceiling> {
        let mut ceilings = surroundings.ceilings.iter().copied();
        ceilings.find(|&ceiling| {
            ceilings::is_too_low(ceiling, limits) && self.fit(ceiling, limits, surroundings)
        })
    }

    /// Whether a program that met `ceiling` could look like this.
    fn fit(&self, ceiling: Ceiling, limits: &Limits, surroundings: &Surroundings<'_>) -> bool {
        let execution = self.execution;
        let amount = ceiling.amount;
        let has_crashed = self.status.is_some_and(|it| it != Status::Exited(0));
        let has_faulted = matches!(self.signal(), Some(libc::SIGSEGV | libc::SIGBUS));
        match ceiling.on {
            Resource::Stack => {
                let could_overflow = amount < AMPLE_STACK || execution.memory > amount / 2;
                could_overflow && (has_faulted || self.says(NO_STACK))
            }
            Resource::AddressSpace | Resource::Data => {
                let is_tight = amount < limits.memory.saturating_mul(AMPLE_ADDRESS_FACTOR);
                // In C, a refusal is a null pointer.
                (is_tight && has_crashed) || has_faulted || self.says(NO_ADDRESSES)
            }
            Resource::FileSize => {
                execution.output_bytes.max(surroundings.folder_bytes) >= amount
                    || self.signal() == Some(libc::SIGXFSZ)
                    || self.says(FILE_TOO_LARGE)
            }
            Resource::CpuTime => execution.cpu + CPU_TICK >= Duration::from_secs(amount),
            Resource::OpenFiles => {
                (amount < AMPLE_OPEN_FILES && has_crashed) || self.says(TOO_MANY_FILES)
            }
            // A thread that was refused can show as a crash, a wait or a wrong answer.
            Resource::Tasks => true,
        }
    }
}
