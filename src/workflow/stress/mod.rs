//! Finding a small input on which a submission fails.
//!
//! Every search tries inputs in a fixed order and takes the first that fails, however many run at
//! once. So a seed gives the same input at any job count, unless the budget runs out first.

mod edits;
mod search;
mod shrink;

use std::collections::HashSet;
use std::time::Duration;

use self::search::Search;
use crate::build::Program;
use crate::error::{Context, Result, refuse};
use crate::files::Blob;
use crate::judge::{Judge, Tool};
use crate::model::Reveal;
use crate::model::results::Counterexample;

#[derive(Debug, Clone, Copy)]
pub struct Options {
    pub seed: u32,
    pub budget: Duration,
}

/// What one problem offers for the search.
pub struct Searcher<'a> {
    judge: &'a Judge<'a>,
    reference: Tool,
    generator: Option<Tool>,
    /// Inputs that students must not be shown.
    secrets: HashSet<blake3::Hash>,
}

#[derive(Default)]
pub struct SearchResult {
    pub found: Option<FailingInput>,
    pub inputs_tried: usize,
    pub cases_tried: usize,
    /// Shrinking was cut short.
    pub ran_out_of_time: bool,
}

pub struct FailingInput {
    /// Clipped for showing, where the input and answer below are whole.
    pub counterexample: Counterexample,
    pub input: Blob,
    pub expected: Blob,
    /// Where the input came from, in words, and its size there.
    pub origin: String,
    pub original_size: u64,
}

pub fn is_supported(problem: &crate::problem::Problem) -> bool {
    problem.authoring.reference.is_some()
        && (problem.authoring.stress.is_some() || !problem.authoring.validators.is_empty())
}

impl<'a> Searcher<'a> {
    /// `for_students` keeps the search away from inputs that they may not see.
    pub fn new(judge: &'a Judge<'a>, for_students: bool) -> Result<Self> {
        let problem = judge.problem;
        let reference = problem.require_reference()?;
        if !is_supported(problem) {
            refuse!(
                "{} has nothing to make inputs with; add to its problem.toml: [stress] generator = \"FILE\"",
                problem.location.argument
            );
        }
        let is_secret = |case: &&crate::problem::Case| {
            for_students && problem.reveal != Reveal::All && !case.sample
        };
        let secret = Vec::from_iter(problem.cases.iter().filter(is_secret));
        let secrets = judge.engine.map(&secret, |case| {
            judge
                .text_of(&case.input, &case.options)?
                .digest()
                .reading(&case.input.path)
        })?;
        let generator = problem
            .authoring
            .stress
            .as_ref()
            .map(|generator| judge.tool("generator", &generator.source))
            .transpose()?;
        Ok(Self {
            judge,
            reference: judge.reference(reference)?,
            generator,
            secrets: secrets.into_iter().collect(),
        })
    }

    /// `known` inputs, which broke others, are tried first. `cases` are those to fall back on, by position.
    pub fn search(
        &self,
        program: &Program,
        options: Options,
        known: &[Blob],
        cases: &[usize],
    ) -> Result<SearchResult> {
        Search::new(self, program, options).run(known, cases)
    }
}
