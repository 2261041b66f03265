//! From the facts of a run to a verdict. Nothing here does any I/O.

use std::sync::Arc;

use regex_lite::Regex;

use crate::build::Program;
use crate::model::results::{CaseResult, Clue, Credit, Detail};
use crate::model::{Limits, Size, Time, Verdict};
use crate::sandbox::{Breach, Execution, FOLDER_BYTES, MOST_TASKS, Status};
use crate::text;

const CLOSE: f64 = 0.8;
const STDERR_LINES: usize = 12;
const DEEP_STACK_SIGNS: [&str; 5] = [
    "RecursionError",
    "StackOverflowError",
    "Maximum call stack",
    "stack overflow",
    "overflowed its stack",
];

/// A verdict, with what explains it.
#[derive(Debug, Clone)]
pub struct Ruling {
    pub verdict: Verdict,
    pub message: Option<String>,
    pub credit: Option<Credit>,
    pub detail: Detail,
}

impl Ruling {
    pub fn new(verdict: Verdict, message: impl Into<String>) -> Self {
        let message = Some(message.into()).filter(|message| !message.is_empty());
        Self {
            verdict,
            message,
            credit: None,
            detail: Detail::default(),
        }
    }

    pub fn accepted() -> Self {
        Self::new(Verdict::Accepted, "")
    }

    pub fn with(mut self, clue: Option<Clue>) -> Self {
        self.detail.clues.extend(clue);
        self
    }

    pub fn into_result(
        mut self,
        name: &str,
        execution: &Execution,
        limits: &Limits,
        stderr: &str,
    ) -> CaseResult {
        let is_close = execution.cpu > limits.time.mul_f64(CLOSE)
            || execution.memory as f64 > limits.memory as f64 * CLOSE;
        if self.verdict.is_failure() && !stderr.trim().is_empty() {
            // Node ends with its own stack, and Java repeats one line for endless recursion.
            let mut lines: Vec<_> = stderr
                .lines()
                .filter(|line| !line.contains("node:internal"))
                .collect();
            lines.dedup();
            self.detail.stderr = Some(text::last_lines(
                lines.join("\n").trim_end(),
                STDERR_LINES,
                240,
            ));
        }
        let (exit_code, signal) = match execution.status {
            Status::Exited(code) => (Some(code), None),
            Status::Signaled(signal) => (None, Some(signal)),
        };
        CaseResult {
            cpu_ms: Time(execution.cpu).ms(),
            wall_ms: Time(execution.wall).ms(),
            memory_kib: execution.memory / 1024,
            exit_code,
            signal,
            close: self.verdict == Verdict::Accepted && is_close,
            credit: self.credit,
            detail: (self.detail != Detail::default()).then(|| Arc::new(self.detail)),
            ..CaseResult::not_run(name, self.verdict, self.message)
        }
    }
}

/// The limit that a run broke, if any.
pub fn broken_limit(execution: &Execution, limits: &Limits) -> Option<Ruling> {
    let unnoticed = [
        (execution.memory > limits.memory, Breach::Memory),
        (execution.cpu > limits.time, Breach::Time),
        (execution.output_bytes > limits.output, Breach::Output),
    ];
    let exceeded = unnoticed
        .iter()
        .find(|(is_over, _)| *is_over)
        .map(|(_, breach)| *breach);
    let breach = match execution.breach {
        Some(noticed @ (Breach::Memory | Breach::Time | Breach::Output)) => noticed,
        other => exceeded.or(other)?,
    };
    let (cpu, wall) = (Time(execution.cpu), Time(execution.wall));
    Some(match breach {
        Breach::Time if execution.breach.is_some() => Ruling::new(
            Verdict::TimeLimit,
            format!(
                "still busy after {cpu} of CPU time; the limit is {}",
                Time(limits.time)
            ),
        ),
        Breach::Time => Ruling::new(
            Verdict::TimeLimit,
            format!("took {cpu} of CPU time; the limit is {}", Time(limits.time)),
        ),
        Breach::Wall if execution.cpu > execution.wall / 2 => Ruling::new(
            Verdict::TimeLimit,
            format!(
                "still busy at the wall-clock limit of {}",
                Time(limits.wall())
            ),
        ),
        Breach::Wall => {
            let message = format!(
                "idle: it used {cpu} of CPU in {wall}, so it sleeps or waits for input that never comes"
            );
            Ruling::new(Verdict::TimeLimit, message).with(Some(Clue::Idle))
        }
        Breach::Memory => {
            let is_stack =
                execution.deep_stack || execution.status == Status::Signaled(libc::SIGSEGV);
            let message = format!(
                "used {}; the limit is {}",
                Size(execution.memory),
                Size(limits.memory)
            );
            Ruling::new(Verdict::MemoryLimit, message).with(is_stack.then_some(Clue::DeepStack))
        }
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
    })
}

/// What a run deserves before its output is looked at: a broken limit, else a crash, else nothing.
pub fn failure(
    execution: &Execution,
    limits: &Limits,
    program: &Program,
    stderr: &str,
) -> Option<Ruling> {
    if let Some(ruling) = broken_limit(execution, limits) {
        return Some(ruling);
    }
    if execution.status == Status::Exited(0) {
        return None;
    }
    Some(crash(execution, limits, program, stderr))
}

/// Java and Python exit with 0 when a thread other than the first dies.
pub fn thread_crash(execution: &Execution, limits: &Limits, program: &Program) -> Option<Ruling> {
    let stderr = program
        .language
        .is_some()
        .then(|| program.stderr(execution))?;
    let has_died = stderr
        .lines()
        .any(|line| line.starts_with("Exception in thread"));
    let mut ruling = has_died.then(|| crash(execution, limits, program, &stderr))?;
    if ruling.verdict == Verdict::RuntimeError {
        ruling.message = Some("a thread ended with an uncaught exception".into());
    }
    Some(ruling)
}

fn crash(execution: &Execution, limits: &Limits, program: &Program, stderr: &str) -> Ruling {
    let heap_error = program
        .language
        .as_ref()
        .and_then(|language| Regex::new(language.table.out_of_memory.as_ref()?).ok());
    if heap_error.is_some_and(|pattern| pattern.is_match(stderr)) {
        let message = format!("ran out of heap under the limit of {}", Size(limits.memory));
        return Ruling::new(Verdict::MemoryLimit, message).with(Some(Clue::HeapExhausted));
    }
    let filled_stack = execution.status == Status::Signaled(libc::SIGSEGV)
        && execution.memory > limits.memory / 50 * 49;
    let is_deep = filled_stack || DEEP_STACK_SIGNS.iter().any(|sign| stderr.contains(sign));
    let ruling = Ruling::new(Verdict::RuntimeError, execution.status.describe())
        .with(is_deep.then_some(Clue::DeepStack));
    ruling.with(exception(program, stderr))
}

/// An uncaught exception, with the innermost place in the program's own files.
pub fn exception(program: &Program, stderr: &str) -> Option<Clue> {
    let pattern = Regex::new(program.language.as_ref()?.table.exception.as_ref()?).ok()?;
    let name = stderr
        .lines()
        .rev()
        .find_map(|line| pattern.captures(line)?.get(1))?
        .as_str();
    let is_runtimes = |line: &str| {
        ["java.base/", "at kotlin.", "node:"]
            .iter()
            .any(|mark| line.contains(mark))
    };
    let mut places = stderr
        .lines()
        .filter(|line| !is_runtimes(line))
        .filter_map(|line| {
            program
                .file_names()
                .iter()
                .find_map(|file| place_in(line, file))
        });
    // Python lists the innermost call last, and the others first.
    let innermost = if stderr.contains("Traceback (most recent call last)") {
        places.next_back()
    } else {
        places.next()
    };
    Some(Clue::Exception(
        text::clip(name, 80).into(),
        innermost.map(|place| text::clip(&place, 120).into()),
    ))
}

/// Where a line of a stack trace points into `file`, and not into a library's file of that name.
fn place_in(line: &str, file: &str) -> Option<String> {
    let (before, after) = line.split_once(file)?;
    let after = after
        .strip_prefix("\", line ")
        .or(after.strip_prefix(':'))?;
    let number: u32 = after
        .split(|character: char| !character.is_ascii_digit())
        .next()?
        .parse()
        .ok()?;
    (before.is_empty() || before.ends_with(['"', '(', ' ', '\t']))
        .then(|| format!("line {number} of {file}"))
}
