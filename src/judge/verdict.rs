//! From the facts of a run to a verdict. Nothing here does any I/O.
//!
//! A broken limit comes before a crash, since a program that is stopped also dies of a signal.

#[cfg(test)]
mod tests;

use super::ruling::Ruling;
use crate::language::Trace;
use crate::model::results::{Clue, Exception};
use crate::model::{Limits, Size, Time, Verdict};
use crate::sandbox::{Breach, Execution, FOLDER_BYTES, MOST_TASKS, Status};
use crate::text;

/// The stack may grow to the memory limit, so a bad access this near to it is a full stack.
const FULL_STACK_PERCENT: u64 = 98;
/// A program chooses the names of its files, so one is cut to what fits a line of a report.
const FILE_NAME_COLUMNS: usize = 110;

/// What a run deserves before its output is looked at: a broken limit, else a crash, else nothing.
pub fn failure(execution: &Execution, limits: &Limits, trace: &Trace) -> Option<Ruling> {
    if let Some(ruling) = broken_limit(execution, limits) {
        return Some(ruling);
    }
    if execution.status == Status::Exited(0) {
        return None;
    }
    Some(crash(execution, limits, trace))
}

/// The ruling for the limit that a run broke, if it broke one.
pub fn broken_limit(execution: &Execution, limits: &Limits) -> Option<Ruling> {
    let ruling = match deciding_breach(execution, limits)? {
        Breach::Time => over_cpu_time(execution, limits),
        Breach::Wall => over_wall_time(execution, limits),
        Breach::Memory => over_memory(execution, limits),
        Breach::Output => Ruling::new(
            Verdict::OutputLimit,
            format!("printed more than {}", Size(limits.output)),
        ),
        Breach::Folder => Ruling::new(
            Verdict::OutputLimit,
            format!("wrote more than {} of files", Size(FOLDER_BYTES)),
        ),
        Breach::Tasks => Ruling::new(
            Verdict::RuntimeError,
            format!("started more than {MOST_TASKS} processes and threads"),
        ),
        Breach::Starved => Ruling::new(
            Verdict::JudgeError,
            "the machine was too busy to give the program its time",
        ),
        Breach::Dismissed => return None,
    };
    Some(ruling)
}

/// The crash of a thread other than the first, after which some runtimes still exit with 0.
pub fn thread_crash(execution: &Execution, limits: &Limits, trace: &Trace) -> Option<Ruling> {
    if !trace.thread_died {
        return None;
    }
    let mut ruling = crash(execution, limits, trace);
    if ruling.verdict == Verdict::RuntimeError {
        ruling.message = Some("a thread ended with an uncaught exception".into());
    }
    Some(ruling)
}

/// A wrong answer, in the light of a thread that died. As on judges, the output decides and the
/// crash only explains why it is wrong, unless the thread ran out of memory.
pub fn explain_wrong(
    mut wrong: Ruling,
    execution: &Execution,
    limits: &Limits,
    trace: &Trace,
) -> Ruling {
    if let Some(crash) = thread_crash(execution, limits, trace) {
        if crash.verdict == Verdict::MemoryLimit {
            return crash;
        }
        wrong.detail.clues = crash.detail.clues;
    }
    wrong
}

/// The problem's own limits come first: the one that the program was stopped for, or else one that
/// it passed unnoticed. Any other reason for stopping it comes after those.
fn deciding_breach(execution: &Execution, limits: &Limits) -> Option<Breach> {
    if let Some(Breach::Memory | Breach::Time | Breach::Output) = execution.breach {
        execution.breach
    } else if execution.memory > limits.memory {
        Some(Breach::Memory)
    } else if execution.cpu > limits.time {
        Some(Breach::Time)
    } else if execution.output_bytes > limits.output {
        Some(Breach::Output)
    } else {
        execution.breach
    }
}

fn over_cpu_time(execution: &Execution, limits: &Limits) -> Ruling {
    let cpu = Time(execution.cpu);
    let limit = Time(limits.time);
    let was_stopped = execution.breach.is_some();
    // A figure that is rounded to the limit would seem to keep to it.
    let reads_as_more = execution.cpu > limits.time && cpu.to_string() != limit.to_string();
    let what = match (was_stopped, reads_as_more) {
        (true, true) => format!("still busy after {cpu} of CPU time"),
        (true, false) => "still busy when its CPU time ran out".to_owned(),
        (false, true) => format!("took {cpu} of CPU time"),
        (false, false) => "took slightly too much CPU time".to_owned(),
    };
    let message = format!("{what}; the limit is {limit}");
    Ruling::new(Verdict::TimeLimit, message)
}

fn over_wall_time(execution: &Execution, limits: &Limits) -> Ruling {
    let was_mostly_busy = execution.cpu > execution.wall / 2;
    if was_mostly_busy {
        let limit = Time(limits.wall());
        let message = format!("still busy at the wall-clock limit of {limit}");
        return Ruling::new(Verdict::TimeLimit, message);
    }
    let message = format!(
        "idle: it used {} of CPU in {}, so it sleeps or waits for input that never comes",
        Time(execution.cpu),
        Time(execution.wall)
    );
    Ruling::new(Verdict::TimeLimit, message).with(Clue::Idle)
}

fn over_memory(execution: &Execution, limits: &Limits) -> Ruling {
    let used = Size(execution.memory);
    let limit = Size(limits.memory);
    // A program that is stopped at the limit never gets to use more.
    let message = if execution.memory > limits.memory && used.to_string() != limit.to_string() {
        format!("used {used}; the limit is {limit}")
    } else {
        format!("needed more memory than it may use; the limit is {limit}")
    };
    let ruling = Ruling::new(Verdict::MemoryLimit, message);
    if execution.deep_stack || execution.status.is_bad_memory_access() {
        return ruling.with(Clue::DeepStack);
    }
    ruling
}

/// The ruling for a run that is known to have crashed.
pub fn crash(execution: &Execution, limits: &Limits, trace: &Trace) -> Ruling {
    // A runtime with a heap of its own gives up before the sandbox sees the limit broken.
    if trace.heap_is_full {
        let message = format!("ran out of heap under the limit of {}", Size(limits.memory));
        return Ruling::new(Verdict::MemoryLimit, message).with(Clue::HeapExhausted);
    }
    let mut ruling = Ruling::new(Verdict::RuntimeError, execution.status.describe());
    let filled_stack = execution.status.is_bad_memory_access()
        && execution.memory > limits.memory / 100 * FULL_STACK_PERCENT;
    if filled_stack || trace.stack_overflowed {
        ruling = ruling.with(Clue::DeepStack);
    }
    if let Some(exception) = &trace.exception {
        ruling = ruling.with(exception_clue(exception));
    }
    ruling
}

fn exception_clue(exception: &Exception) -> Clue {
    let mut exception = exception.clone();
    if let Some(place) = &mut exception.place {
        place.file = text::clip(&place.file, FILE_NAME_COLUMNS).into_owned();
    }
    Clue::Exception(exception)
}
