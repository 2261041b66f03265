//! How much a search does, by what its runs are measured to cost.
//!
//! A seed should find the same input on every run, so a cost only picks one of a few tiers. It is
//! the least of several measurements, which a busy machine hardly moves, and the borders lie far
//! from what real programs cost.

use std::time::{Duration, Instant};

use super::oracle::MADE_UP;
use super::search::{Failure, Search};
use crate::error::Result;
use crate::files::Blob;
use crate::judge::Trial;
use crate::workflow::inputs::Generator;

/// A native program or a shell script starts in less than 3 ms, and an interpreter in 10 or more.
const SLOW_START: Duration = Duration::from_millis(6);
/// Making a tiny input takes some microseconds, unless a process has to start for it.
const CHEAP_INPUT: Duration = Duration::from_micros(150);
const INPUTS_TIMED: u32 = 8;

/// How hard to look for an input that shrinks further than the one at hand.
#[derive(Clone, Copy)]
pub struct Effort {
    /// How many small inputs are generated.
    pub inputs: usize,
    /// How many of them are shrunk although they are larger than the one at hand.
    pub restarts: usize,
}

/// Each takes about a second.
const FOR_CHEAP_INPUTS: Effort = Effort {
    inputs: 2400,
    restarts: 12,
};
const FOR_CHEAP_RUNS: Effort = Effort {
    inputs: 64,
    restarts: 2,
};
const FOR_COSTLY_RUNS: Effort = Effort {
    inputs: 24,
    restarts: 0,
};

impl Search<'_> {
    pub(super) fn effort(&self, failure: &Failure) -> Result<Effort> {
        if self.starts_slowly(failure)? {
            Ok(FOR_COSTLY_RUNS)
        } else if self.inputs_are_cheap() {
            Ok(FOR_CHEAP_INPUTS)
        } else {
            Ok(FOR_CHEAP_RUNS)
        }
    }

    /// Whether even the program's quickest run is slow, as in a runtime that has to start first.
    pub(super) fn starts_slowly(&self, failure: &Failure) -> Result<bool> {
        if self.quickest_run.lock().is_none() {
            // Every run so far was stopped. With no input at all, a program does little but start.
            let empty = Trial {
                name: MADE_UP,
                input: Blob::default(),
                ..failure.trial.clone()
            };
            self.note_time_of(&self.judge.produce(self.program, &empty)?.result);
        }
        Ok(self
            .quickest_run
            .lock()
            .is_some_and(|time| time > SLOW_START))
    }

    fn inputs_are_cheap(&self) -> bool {
        let Some(generator) = self.source.program(0) else {
            // A format needs no process, but a validator program does.
            return self.judge.problem.authoring.validators.is_empty();
        };
        (0..INPUTS_TIMED).any(|seed| {
            let started = Instant::now();
            generator.generate(seed, 1).is_ok() && started.elapsed() < CHEAP_INPUT
        })
    }
}
