use std::time::Duration;

use super::Verdict::{JudgeError, MemoryLimit, OutputLimit, RuntimeError, TimeLimit, WrongAnswer};
use super::*;
use crate::model::MB;
use crate::model::results::Place;

const LIMITS: Limits = Limits {
    time: Duration::from_secs(1),
    wall: None,
    memory: 100 * MB,
    output: 1000,
};
/// As the sandbox reports them.
const SEGFAULT: Status = Status::Signaled(11);
const KILLED: Status = Status::Signaled(9);

/// A run that exited with 0.
fn using(cpu_ms: u64, megabytes: u64, output_bytes: u64) -> Execution {
    Execution {
        cpu: Duration::from_millis(cpu_ms),
        memory: megabytes * MB,
        output_bytes,
        ..Execution::default()
    }
}

fn stopped(breach: Breach, execution: Execution) -> Execution {
    Execution {
        breach: Some(breach),
        ..ended(KILLED, execution)
    }
}

fn ended(status: Status, execution: Execution) -> Execution {
    Execution {
        status,
        ..execution
    }
}

fn ruling_of(execution: &Execution) -> Option<Ruling> {
    failure(execution, &LIMITS, &Trace::default())
}

fn verdict_of(execution: &Execution) -> Option<Verdict> {
    ruling_of(execution).map(|ruling| ruling.verdict)
}

fn raising(name: &str, place: Option<Place>) -> Trace {
    let name = name.into();
    Trace {
        exception: Some(Exception {
            name,
            place,
            ..Exception::default()
        }),
        ..Trace::default()
    }
}

#[test]
fn a_limit_may_be_reached_but_not_passed() {
    for (execution, verdict) in [
        (using(1000, 100, 1000), None),
        (using(1001, 100, 1000), Some(TimeLimit)),
        (using(1000, 101, 1000), Some(MemoryLimit)),
        (using(1000, 100, 1001), Some(OutputLimit)),
    ] {
        assert_eq!(verdict_of(&execution), verdict, "{execution:?}");
    }
}

#[test]
fn each_reason_for_stopping_a_program_has_its_verdict() {
    for (breach, verdict) in [
        (Breach::Time, Some(TimeLimit)),
        (Breach::Wall, Some(TimeLimit)),
        (Breach::Memory, Some(MemoryLimit)),
        (Breach::Output, Some(OutputLimit)),
        (Breach::Folder, Some(OutputLimit)),
        (Breach::Tasks, Some(RuntimeError)),
        (Breach::Starved, Some(JudgeError)),
        (Breach::Dismissed, None),
    ] {
        let ruling = broken_limit(&stopped(breach, using(0, 0, 0)), &LIMITS);
        assert_eq!(ruling.map(|ruling| ruling.verdict), verdict, "{breach:?}");
    }
}

#[test]
fn of_several_failures_one_comes_first() {
    for (execution, verdict) in [
        // Unnoticed: memory, then time, then output.
        (using(2000, 200, 2000), MemoryLimit),
        (using(2000, 0, 2000), TimeLimit),
        // The problem's limit that it was stopped for, before any other.
        (stopped(Breach::Time, using(2000, 200, 0)), TimeLimit),
        (stopped(Breach::Output, using(2000, 200, 0)), OutputLimit),
        // The problem's limits, before other reasons for stopping it.
        (stopped(Breach::Wall, using(0, 200, 0)), MemoryLimit),
        (stopped(Breach::Starved, using(2000, 0, 0)), TimeLimit),
        (stopped(Breach::Dismissed, using(0, 0, 2000)), OutputLimit),
        // A limit, before a crash.
        (ended(SEGFAULT, using(2000, 0, 0)), TimeLimit),
        (ended(Status::Exited(1), using(0, 200, 0)), MemoryLimit),
    ] {
        assert_eq!(verdict_of(&execution), Some(verdict), "{execution:?}");
    }
}

#[test]
fn a_time_limit_says_how_it_was_missed() {
    let at_the_wall = |cpu_ms| Execution {
        wall: Duration::from_secs(1),
        ..stopped(Breach::Wall, using(cpu_ms, 0, 0))
    };
    for (execution, start, clue) in [
        (using(1100, 0, 0), "took", None),
        (
            stopped(Breach::Time, using(1250, 0, 0)),
            "still busy after",
            None,
        ),
        (at_the_wall(501), "still busy at the wall-clock", None),
        (at_the_wall(500), "idle", Some(Clue::Idle)),
    ] {
        let ruling = ruling_of(&execution).unwrap();
        assert_eq!(ruling.detail.clues, clue.as_slice(), "{start}");
        let message = ruling.message.unwrap();
        assert!(message.starts_with(start), "{message}");
    }
}

#[test]
fn a_figure_that_does_not_read_as_over_the_limit_is_left_out() {
    let one_byte_over = Execution {
        memory: LIMITS.memory + 1,
        ..Execution::default()
    };
    let out_of_memory = "needed more memory than it may use; the limit is 100 MB";
    for (execution, message) in [
        (one_byte_over, out_of_memory),
        (stopped(Breach::Memory, using(0, 99, 0)), out_of_memory),
        (using(0, 101, 0), "used 101 MB; the limit is 100 MB"),
        (
            using(1001, 0, 0),
            "took slightly too much CPU time; the limit is 1 s",
        ),
        (
            stopped(Breach::Time, using(1001, 0, 0)),
            "still busy when its CPU time ran out; the limit is 1 s",
        ),
    ] {
        assert_eq!(ruling_of(&execution).unwrap().message.unwrap(), message);
    }
}

#[test]
fn a_full_stack_leaves_a_clue() {
    let stopped_deep = Execution {
        deep_stack: true,
        ..stopped(Breach::Memory, using(0, 101, 0))
    };
    for (execution, verdict, is_deep) in [
        (stopped_deep, MemoryLimit, true),
        (
            stopped(Breach::Memory, using(0, 101, 0)),
            MemoryLimit,
            false,
        ),
        (ended(SEGFAULT, using(0, 101, 0)), MemoryLimit, true),
        (ended(SEGFAULT, using(0, 99, 0)), RuntimeError, true),
        (ended(SEGFAULT, using(0, 98, 0)), RuntimeError, false),
        (
            ended(Status::Exited(1), using(0, 99, 0)),
            RuntimeError,
            false,
        ),
    ] {
        let ruling = ruling_of(&execution).unwrap();
        assert_eq!(ruling.verdict, verdict, "{execution:?}");
        let has_clue = ruling.detail.clues.contains(&Clue::DeepStack);
        assert_eq!(has_clue, is_deep, "{execution:?}");
    }
}

#[test]
fn a_trace_explains_a_crash() {
    let place = Place {
        file: "main.py".into(),
        line: 3,
    };
    let placed = Clue::Exception(Exception {
        name: "KeyError".into(),
        place: Some(place.clone()),
        ..Exception::default()
    });
    let overflowed = Trace {
        stack_overflowed: true,
        ..Trace::default()
    };
    let out_of_heap = Trace {
        heap_is_full: true,
        ..raising("OutOfMemoryError", None)
    };
    let crashed = ended(Status::Exited(1), using(0, 0, 0));
    for (trace, verdict, clue) in [
        (Trace::default(), RuntimeError, None),
        (raising("KeyError", Some(place)), RuntimeError, Some(placed)),
        (overflowed, RuntimeError, Some(Clue::DeepStack)),
        (out_of_heap, MemoryLimit, Some(Clue::HeapExhausted)),
    ] {
        let ruling = failure(&crashed, &LIMITS, &trace).unwrap();
        assert_eq!(ruling.verdict, verdict, "{trace:?}");
        assert_eq!(ruling.detail.clues, clue.as_slice(), "{trace:?}");
    }
}

#[test]
fn a_trace_alone_fails_no_program() {
    let trace = Trace {
        heap_is_full: true,
        stack_overflowed: true,
        thread_died: true,
        ..raising("KeyError", None)
    };
    assert!(failure(&using(0, 0, 0), &LIMITS, &trace).is_none());
}

#[test]
fn a_dead_thread_explains_a_wrong_answer() {
    let exception = Clue::Exception(Exception {
        name: "KeyError".into(),
        ..Exception::default()
    });
    for (thread_died, heap_is_full, verdict, clue) in [
        (false, true, WrongAnswer, Clue::NoOutput),
        (true, false, WrongAnswer, exception),
        (true, true, MemoryLimit, Clue::HeapExhausted),
    ] {
        let trace = Trace {
            thread_died,
            heap_is_full,
            ..raising("KeyError", None)
        };
        let wrong = Ruling::new(WrongAnswer, "").with(Clue::NoOutput);
        let ruling = explain_wrong(wrong, &using(0, 0, 0), &LIMITS, &trace);
        assert_eq!(ruling.verdict, verdict, "{trace:?}");
        assert_eq!(ruling.detail.clues, [clue], "{trace:?}");
    }
}
