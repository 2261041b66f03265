//! Finding a small input on which a submission fails.
//!
//! 1. `find.rs` looks for any failing input.
//! 2. `shrink.rs` makes it smaller, by the edits that a shrinker proposes (`edits/`).
//! 3. `find.rs` then tries other small inputs, which may shrink further. How many depends on
//!    what a run costs (`effort.rs`).
//! 4. `present.rs` repeats the smallest, and makes a counterexample of it.
//!
//! `search.rs` has what these steps share, and `job.rs` is the `stress` command around them.
//! Each step tries inputs in a fixed order and takes the first that fails, however many run at
//! once. So a seed gives the same input at any job count, unless the budget runs out first.

mod edits;
mod effort;
mod find;
mod job;
mod present;
mod search;
mod shrink;

use std::collections::HashSet;
use std::time::Duration;

use self::edits::GuessingShrinker;
pub use self::job::stress;
use self::search::Search;
use super::inputs::{Generator, GeneratorProgram, TrialMaker, ValidatorPrograms};
use crate::build::Program;
use crate::error::{Context, Result, refuse};
use crate::files::Blob;
use crate::judge::{Judge, Tool};
use crate::model::results::{Counterexample, InputOrigin};
use crate::model::{Mode, Reveal};
use crate::problem::{CaseOptions, Problem};

#[derive(Debug, Clone, Copy)]
pub struct Options {
    pub seed: u32,
    /// For one submission.
    pub budget: Duration,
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
    /// From the generator.
    pub inputs_tried: usize,
    /// Of the problem's own.
    pub cases_tried: usize,
    /// Shrinking was cut short.
    pub ran_out_of_time: bool,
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

/// A search needs answers, and inputs: from a generator, or from cases that a validator lets it edit.
pub fn is_supported(problem: &Problem) -> bool {
    let authoring = &problem.authoring;
    authoring.reference.is_some()
        && !problem.has_suite_tests()
        && unfit_mode(problem).is_none()
        && (authoring.stress.is_some() || !authoring.validators.is_empty())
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

/// One problem's tools, built once for the searches of any number of programs.
pub struct Searcher<'a> {
    judge: &'a Judge<'a>,
    reference: Tool,
    generator: Option<Tool>,
    /// Digests of the inputs that the audience must not be shown.
    secrets: HashSet<blake3::Hash>,
}

impl<'a> Searcher<'a> {
    pub fn new(judge: &'a Judge<'a>, audience: Audience) -> Result<Self> {
        let problem = judge.problem;
        let reference = problem.require_reference()?;
        if let Some(mode) = unfit_mode(problem) {
            refuse!(
                "{} has mode = \"{mode}\", so the reference's output does not say what to expect \
                 on a new input; to search it, use another mode with `ignore`, or a checker",
                problem.location.argument
            );
        }
        if !is_supported(problem) {
            refuse!(
                "{} has nothing to make inputs with; add to its problem.toml: [stress] generator = \"FILE\"",
                problem.location.argument
            );
        }
        let mut secrets = HashSet::new();
        if audience == Audience::Students && problem.reveal != Reveal::All {
            let cases: Vec<_> = problem.cases.iter().filter(|case| !case.sample).collect();
            secrets.extend(judge.engine.map(&cases, |case| {
                let input = judge.text_of(&case.input, &case.options)?;
                input.digest().reading(&case.input.path)
            })?);
        }
        let generator = match &problem.authoring.stress {
            Some(settings) => Some(judge.tool("generator", &settings.source)?),
            None => None,
        };
        Ok(Self {
            judge,
            reference: judge.reference(reference)?,
            generator,
            secrets,
        })
    }

    /// `known` inputs, which broke other programs, are tried first. `cases` are the positions of
    /// the problem's own cases to fall back on.
    pub fn search(
        &self,
        program: &Program,
        options: Options,
        known: &[Blob],
        cases: &[usize],
    ) -> Result<SearchResult> {
        let judge = self.judge;
        let authoring = &judge.problem.authoring;
        let built = self.generator.as_ref().zip(authoring.stress.as_ref());
        let generator = built.map(|(tool, settings)| GeneratorProgram {
            judge,
            tool,
            settings,
        });
        let maker = TrialMaker {
            judge,
            validator: &ValidatorPrograms(judge),
            reference: &self.reference,
            declared: None,
        };
        let mut search = Search::new(maker, program, options, &self.secrets);
        if let Some(generator) = &generator {
            search.generator = Some(generator as &dyn Generator);
            search.sizes = find::sizes_up_to(generator.settings.size);
        }
        // Without a validator, nothing tells a smaller input from a broken one.
        if !authoring.validators.is_empty() {
            search.shrinker = Some(&GuessingShrinker);
        }

        let problem = judge.problem;
        let mut cases = cases.to_vec();
        cases.retain(|&index| unfit_mode_on(problem, &problem.cases[index].options).is_none());
        let smallest = search.smallest_failure(known, &cases)?;
        let ran_out_of_time = smallest.is_some() && search.is_out_of_time();
        Ok(SearchResult {
            found: smallest
                .map(|failure| search.present(failure))
                .transpose()?,
            inputs_tried: search.inputs_tried.into_inner(),
            cases_tried: search.cases_tried.into_inner(),
            ran_out_of_time,
        })
    }
}
