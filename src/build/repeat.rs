//! The one rule for every program, be it a student's, a compiler or a checker: a failure stands
//! only where the program had what we promised it.

use super::Program;
use crate::error::{Error, Result};
use crate::language::Language;
use crate::sandbox::{Ceiling, Disturbance, Execution, Resource, Trap};

/// What came of running a program once.
pub trait Attempted {
    fn execution(&self) -> &Execution;

    /// A disturbance does not matter to a run that did what it should.
    fn has_failed(&self) -> bool;

    /// What may be to blame for its failure.
    fn excuse(&self) -> Option<Disturbance> {
        if self.has_failed() {
            self.execution().disturbance
        } else {
            None
        }
    }
}

/// `first`, unless it failed and was disturbed. Then `program` runs `again`. If that goes the same
/// way, the failure is ours: an error, which nobody caches or journals. `run_instead` does the
/// same run with another program, to find out what `program` does to itself.
pub fn until_undisturbed<T: Attempted>(
    program: &Program,
    first: T,
    again: impl FnOnce() -> Result<T>,
    run_instead: impl FnOnce(&Program) -> Result<Execution>,
) -> Result<T> {
    if first.excuse().is_none() {
        return Ok(first);
    }
    drop(first);
    let second = again()?;
    let Some(disturbance) = second.excuse() else {
        return Ok(second);
    };

    // `None` where this machine cannot set a trap.
    let springs = |trap| match run_instead(&program.with_trap(trap)) {
        Ok(third) => Ok(Some(third.status.is_trapped())),
        Err(Error::Internal(_)) => Ok(None),
        Err(other) => Err(other),
    };
    let is_own_doing = match disturbance {
        // It sends that signal itself.
        Disturbance::Signalled(signal) => springs(Trap::Signal(signal))? == Some(true),
        // It never asks for a thread, so it was refused none.
        Disturbance::Ceiling(Ceiling {
            on: Resource::Tasks,
            ..
        }) => springs(Trap::NewTasks)? == Some(false),
        // A JVM turns a request to end into such a code. Any other program chose it.
        Disturbance::ExitedAsIfSignalled => !program
            .language
            .as_ref()
            .is_some_and(Language::starts_in_class),
        _ => false,
    };
    if is_own_doing {
        return Ok(second);
    }
    Err(Error::internal(disturbance.to_string()))
}
