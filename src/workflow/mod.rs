//! The jobs that users do, each a use of the judge. Nothing here prints.

pub mod changes;
pub mod class;
mod expectation;
pub mod generate;
pub mod regen;
pub mod scaffold;
pub mod stress;
pub mod verify;

use crate::judge::Observer;
use crate::model::results::CaseResult;

/// Told how far a job has come.
pub trait Progress: Sync {
    /// A new stage, of so many steps.
    fn begin(&self, label: &str, steps: usize);
    fn advance(&self, steps: usize);
}

/// Counts each finished case as a step.
pub struct Counter<'a>(pub &'a dyn Progress);

impl Observer for Counter<'_> {
    fn case_done(&self, _: usize, _: &CaseResult) {
        self.0.advance(1);
    }
}
