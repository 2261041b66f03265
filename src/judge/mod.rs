//! Runs programs on cases and says what they deserve.
//!
//! `grade.rs` builds a submission, has its cases judged in the order of `schedule.rs` on the
//! threads of `engine.rs`, and adds `hints/`. This is what happens to one case:
//!
//! 1. `trial` in `trial.rs` reads its files into a [`Trial`].
//! 2. `run_passes` in `passes.rs` takes it through steps 3 to 5: once, or again if the checker asks.
//! 3. `execute` in `attempt.rs` runs the program on the input, or `converse` in `dialogue/` lets it
//!    talk to an interactor.
//! 4. `verdict.rs` looks for a broken limit or a crash. Without one, the ruling is "accepted so far".
//! 5. `assess` in `assess.rs` then compares the output, or has `checker.rs` ask the checker.
//! 6. `run_with_retry` in `case.rs` repeats all this alone if a busy machine may have spoilt it.
//!
//! Callers use `judge` for all six steps, and `produce` where they want only a program's output.
//! A search uses `judge_warm` (`warm.rs`), which first tries a run that needs no start.
//!
//! Steps 4 and 5 each give a `Ruling` (`ruling.rs`). `tools.rs` builds the problem's own programs,
//! `authoring.rs` runs those that do not judge, and `describe.rs` describes the problem for a report.

mod assess;
mod attempt;
mod authoring;
mod case;
mod checker;
mod describe;
mod diagnosis;
mod dialogue;
mod driver;
mod ending;
mod engine;
mod grade;
mod hints;
mod making;
mod needs;
mod parts;
mod passes;
mod rules;
mod ruling;
mod schedule;

mod stability;
mod suite;
mod tools;
mod trial;
mod tryout;
mod twins;
mod verdict;
mod warm;

use std::collections::{BTreeSet, HashMap};

use parking_lot::Mutex;

pub use self::case::Judged;
pub use self::diagnosis::Failure;
pub use self::engine::{Engine, EngineOptions};
pub use self::grade::{BuildResult, Observer, Unobserved};
pub use self::parts::{is_text, whole_stderr};
pub use self::schedule::ScheduleOptions;

pub use self::tools::Tool;
use self::tools::Toolbox;
pub use self::trial::Trial;
pub use self::tryout::Tryout;
pub use self::twins::Twins;
use crate::files::Blob;
use crate::problem::Problem;

/// Judges programs on one problem. Many threads may share it.
pub struct Judge<'a> {
    pub engine: &'a Engine,
    pub problem: &'a Problem,
    pub twins: Twins,
    tools: Toolbox,
    /// Whether the reference still passes a suite, once a program has given cause to doubt it.
    suite_checks: suite::OncePerSuite<()>,
    /// The cases whose input was seen to have trailing blanks or empty last lines.
    untidy_inputs: Mutex<BTreeSet<String>>,
    /// By the names of their cases, where they are kept for the next program.
    large_inputs: Option<Mutex<HashMap<String, Blob>>>,
}

impl<'a> Judge<'a> {
    pub fn new(engine: &'a Engine, problem: &'a Problem) -> Self {
        Self {
            engine,
            problem,
            twins: Twins::of(problem),
            tools: Toolbox::new(problem),
            suite_checks: suite::OncePerSuite::new(problem),
            untidy_inputs: Mutex::default(),
            large_inputs: None,
        }
    }

    /// Makes it read each large input once.
    pub fn for_many_programs(self) -> Self {
        Self {
            large_inputs: Some(Mutex::default()),
            ..self
        }
    }
}
