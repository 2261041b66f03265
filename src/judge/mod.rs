//! Runs programs on cases and says what they deserve.

mod case;
mod checker;
mod dialogue;
mod engine;
mod grade;
mod hints;
mod passes;
mod schedule;
mod timing;
mod tools;
mod verdict;

use std::collections::BTreeSet;
use std::sync::OnceLock;

use parking_lot::Mutex;

pub use self::case::{Judged, Trial};
pub use self::engine::{Engine, EngineOptions};
pub use self::grade::{BuildFacts, Observer, Unobserved};
pub use self::schedule::ScheduleOptions;
pub use self::timing::infer_time_limit;
pub use self::tools::Tool;
use crate::error::{Error, Result};
use crate::problem::{Problem, Source};
use crate::text;

/// One problem, with its own programs built when first needed.
pub struct Judge<'a> {
    pub engine: &'a Engine,
    pub problem: &'a Problem,
    checker: Lazy,
    interactor: Lazy,
    visualizer: Lazy,
    validators: Vec<Lazy>,
    /// Inputs seen with trailing blanks or empty last lines.
    untidy: Mutex<BTreeSet<String>>,
}

#[derive(Default)]
struct Lazy(OnceLock<Result<Tool>>);

impl<'a> Judge<'a> {
    pub fn new(engine: &'a Engine, problem: &'a Problem) -> Self {
        let (checker, interactor, visualizer, untidy) = Default::default();
        let validators = problem
            .authoring
            .validators
            .iter()
            .map(|_| Lazy::default())
            .collect();
        Self {
            engine,
            problem,
            checker,
            interactor,
            visualizer,
            validators,
            untidy,
        }
    }

    fn lazy<'s>(
        &self,
        slot: &'s Lazy,
        role: &'static str,
        source: Option<&Source>,
    ) -> Result<Option<&'s Tool>> {
        source
            .map(|source| {
                slot.0
                    .get_or_init(|| self.tool(role, source))
                    .as_ref()
                    .map_err(Error::clone)
            })
            .transpose()
    }

    fn checker(&self) -> Result<Option<&Tool>> {
        self.lazy(
            &self.checker,
            "checker",
            self.problem.rules.checking.checker.as_ref(),
        )
    }

    fn interactor(&self) -> Result<Option<&Tool>> {
        self.lazy(
            &self.interactor,
            "interactor",
            self.problem.rules.checking.interactor.as_ref(),
        )
    }

    /// For the problem's owner, about the inputs that were read.
    pub fn warning(&self) -> Option<String> {
        let untidy = self.untidy.lock();
        if untidy.is_empty() {
            return None;
        }
        Some(format!(
            "{} of {} with trailing blanks or empty last lines, on which many right programs fail: {}",
            text::count(untidy.len(), "input"),
            self.problem.name(),
            text::some_of(untidy.iter(), 3)
        ))
    }
}
