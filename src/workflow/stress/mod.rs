//! Finding a small input on which a submission fails.
//!
//! 1. `find.rs` looks for any failing input.
//! 2. `shrink.rs` makes it smaller, by the edits that a shrinker proposes (`edits/`).
//! 3. `find.rs` then tries other small inputs, which may shrink further. How many depends on
//!    what a run costs (`effort.rs`).
//! 4. `present.rs` repeats the smallest, and makes a counterexample of it.
//!
//! `source.rs` says where inputs come from and which are valid, and `oracle.rs` which of them count.
//! `answers.rs` keeps what the reference said for the next program's search.
//! `search.rs` has what these steps share, and `job.rs` is the `stress` command around them.
//! Each step tries inputs in a fixed order and takes the first that fails, however many run at
//! once. So a seed gives the same input at any job count, unless the budget runs out first.

mod answers;
mod edits;
mod effort;
mod find;
mod job;
mod oracle;
mod present;
mod remix;
mod search;
mod secrets;
mod shrink;
mod source;

use std::sync::OnceLock;
use std::time::Duration;

use parking_lot::Mutex;

use self::answers::{Answers, RememberingOracle};
pub use self::job::{Stressed, stress};
pub use self::oracle::{Oracle, ReferenceOracle, trial_without_answer};
use self::search::Search;
pub use self::source::{Candidate, InputSource, Reach};
use crate::build::{Program, WarmRuntime};
use crate::error::{Error, Result, refuse};
use crate::files::Blob;
use crate::judge::{Judge, Tool};
use crate::model::results::{Basis, Counterexample, InputOrigin};
use crate::model::{Mode, Verdict};
use crate::problem::{CaseOptions, Problem};

#[derive(Debug, Clone, Copy)]
pub struct Options {
    pub seed: u32,
    /// For one submission.
    pub budget: Duration,
    /// No runtime is kept warm.
    pub starts_afresh: bool,
}

impl Options {
    pub fn warm_runtime(self, program: &Program) -> WarmRuntime {
        if self.starts_afresh {
            WarmRuntime::default()
        } else {
            WarmRuntime::of(program)
        }
    }
}

/// Who is going to see what is found.
#[derive(Clone, Copy, PartialEq)]
pub enum Audience {
    Staff,
    /// The search keeps away from the inputs that they may not see.
    Students,
}

pub struct SearchResult {
    pub found: Option<FailingInput>,
    /// New ones, the steps of shrinking among them.
    pub inputs_tried: usize,
    /// Of the problem's own.
    pub cases_tried: usize,
    /// The budget ended before the search did.
    pub ran_out_of_time: bool,
    /// What made the new inputs.
    pub inputs_from: Basis,
    /// A tool failed after an input was found, which may have kept that from getting smaller.
    pub late_failure: Option<Error>,
}

pub struct FailingInput {
    /// Clipped for showing, where the input and answer below are whole.
    pub counterexample: Counterexample,
    pub input: Blob,
    pub expected: Blob,
    pub origin: InputOrigin,
    /// Its size before it was shrunk.
    pub original_size: u64,
}

/// A search needs a reference for the answers, and something to make inputs from.
pub fn is_supported(problem: &Problem) -> bool {
    problem.authoring.reference.is_some()
        && !problem.has_suite_tests()
        && unfit_mode(problem).is_none()
        && has_inputs(problem)
}

fn has_inputs(problem: &Problem) -> bool {
    let authoring = &problem.authoring;
    !authoring.stress.is_empty()
        || authoring.format.is_some()
        || problem.cases.iter().any(|it| it.options.suit_any_input())
}

/// The name of the problem's mode, if what the reference prints is no expected text in it.
pub fn unfit_mode(problem: &Problem) -> Option<&'static str> {
    unfit_mode_on(problem, &CaseOptions::default())
}

/// The reference's output is no pattern, and it holds prompts that a right program need not print.
fn unfit_mode_on(problem: &Problem, options: &CaseOptions) -> Option<&'static str> {
    if !problem.rules.checking.compares() {
        return None;
    }
    match problem.rules.comparison_for(options).mode {
        Mode::Regex => Some("regex"),
        Mode::Contains => Some("contains"),
        _ => None,
    }
}

/// The program that a search is for.
pub struct Target<'a> {
    pub program: &'a Program,
    /// The only verdict that is of interest, if not every failure is.
    pub verdict: Option<Verdict>,
    /// The positions of the problem's own cases to fall back on.
    pub cases: &'a [usize],
}

/// One problem's tools, built once for the searches of any number of programs.
pub struct Searcher<'a> {
    pub source: InputSource<'a>,
    /// Programs that pass every case. Most of them must agree with the reference on a guessed input.
    pub peers: Vec<Program>,
    reference: Tool,
    warm_reference: OnceLock<WarmRuntime>,
    answers: Mutex<Answers>,
}

impl<'a> Searcher<'a> {
    pub fn new(judge: &'a Judge<'a>, audience: Audience) -> Result<Self> {
        let problem = judge.problem;
        let name = &problem.location.argument;
        let reference = problem.require_reference()?;
        if let Some(mode) = unfit_mode(problem) {
            refuse!(
                "{name} has mode = \"{mode}\", so the reference's output does not say what to expect \
                 on a new input; to search it, use another mode with `ignore`, or a checker"
            );
        }
        if !has_inputs(problem) && !problem.cases.is_empty() {
            refuse!(
                "every case of {name} has arguments or files of its own, and stress varies only an \
                 input; add a plain case or [stress] generator"
            );
        }
        if !is_supported(problem) {
            refuse!(
                "{name} has nothing to make inputs with; add a case or input.format, or to its \
                 problem.toml: [stress] generator = \"FILE\""
            );
        }
        Ok(Self {
            source: InputSource::new(judge, audience)?,
            peers: Vec::new(),
            reference: judge.reference(reference)?,
            warm_reference: OnceLock::new(),
            answers: Mutex::default(),
        })
    }

    /// `known` inputs, which broke other programs, are tried first.
    pub fn search(
        &self,
        target: &Target<'_>,
        options: Options,
        known: &[Candidate],
    ) -> Result<SearchResult> {
        let judge = self.source.judge;
        let warm_up = || options.warm_runtime(&self.reference.program);
        let oracle = RememberingOracle {
            oracle: ReferenceOracle {
                judge,
                reference: &self.reference,
                peers: &self.peers,
                is_lenient: self.source.is_guessing(),
            },
            answers: &self.answers,
            warm: self.warm_reference.get_or_init(warm_up),
        };
        let mut search = Search::new(&self.source, &oracle, target.program, options);
        search.wanted = target.verdict;

        let problem = judge.problem;
        let mut cases = target.cases.to_vec();
        cases.retain(|&index| unfit_mode_on(problem, &problem.cases[index].options).is_none());
        let smallest = search.smallest_failure(known, &cases)?;
        let ran_out_of_time = search.is_out_of_time();
        Ok(SearchResult {
            found: smallest
                .map(|failure| search.present(failure))
                .transpose()?,
            inputs_tried: search.inputs_tried.into_inner(),
            cases_tried: search.cases_tried.into_inner(),
            ran_out_of_time,
            inputs_from: self.source.origin_of_inputs(),
            late_failure: search.late_failure.into_inner(),
        })
    }
}

/// Makes an input on which `program` fails as small as it gets. `None` if the program passes it,
/// or `oracle` does not count it.
pub fn shrink_failure(
    source: &InputSource<'_>,
    oracle: &dyn Oracle,
    program: &Program,
    candidate: &Candidate,
    options: Options,
) -> Result<Option<FailingInput>> {
    let search = Search::new(source, oracle, program, options);
    let Some(failure) = search.try_candidate(candidate, search.limits)? else {
        return Ok(None);
    };
    search.present(search.shrink(failure)?).map(Some)
}
