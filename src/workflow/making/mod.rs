//! Completes a loaded problem with the inputs and answers that its package leaves to its programs.
//!
//! `inputs.rs` runs the generators, and then the reference gives the answers that are missing. Each
//! text is made once and kept in the `store`, under a key of all that it was made from.

mod inputs;
mod store;

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use self::store::Store;
use super::{Events, Stage};
use crate::error::{Error, Result};
use crate::files::Blob;
use crate::fingerprint::Fingerprint;
use crate::judge::{Engine, EngineOptions, Judge};
use crate::problem::{Case, Problem, Source};
use crate::text;

/// A reference that makes an answer may take this many times the time limit, if that is more than a
/// tool's time. The limit was set on another machine, and `verify` is there to hold it to that.
const REFERENCE_TIME_FACTOR: u32 = 4;

/// Makes what the cases of `problem` lack. A problem that has all its files costs nothing.
pub fn make_cases(
    problem: &mut Problem,
    options: EngineOptions,
    events: &dyn Events,
) -> Result<()> {
    let is_whole = |case: &Case| case.recipe.is_none() && !problem.makes_answer_of(case);
    if problem.cases.iter().all(is_whole) {
        return Ok(());
    }
    let lenient = with_lenient_limits(problem);
    let engine = Engine::new(options, std::slice::from_ref(problem))?;
    let maker = Maker {
        judge: Judge::new(&engine, &lenient),
        store: Store::open(engine.cache())?,
        events,
    };
    problem.origin.linked.push(maker.store.folder().to_owned());
    maker.make_inputs(&mut problem.cases)?;
    maker.make_answers(&mut problem.cases)
}

/// The problem as its reference sees it while it makes answers.
fn with_lenient_limits(problem: &Problem) -> Problem {
    let mut lenient = problem.clone();
    let rules = &mut lenient.rules;
    rules.allow_any_time();
    let own_times = problem.cases.iter().filter_map(|case| case.options.time);
    let longest = own_times.fold(rules.limits.time, Ord::max);
    rules.limits.time = rules.tool_limits.time.max(longest * REFERENCE_TIME_FACTOR);
    rules.limits.wall = None;
    rules.limits.memory = rules.limits.memory.max(rules.tool_limits.memory);
    rules.limits.output = rules.limits.output.max(rules.tool_limits.output);
    lenient
}

struct Maker<'a> {
    judge: Judge<'a>,
    store: Store<'a>,
    events: &'a dyn Events,
}

impl Maker<'_> {
    /// Gives an answer to each of `cases` that the package leaves without one.
    fn make_answers(&self, cases: &mut [Case]) -> Result<()> {
        let problem = self.judge.problem;
        let mut lacking: Vec<&mut Case> = cases.iter_mut().collect();
        lacking.retain(|case| problem.makes_answer_of(case));
        if lacking.is_empty() {
            return Ok(());
        }
        if !self.judge.answers_come_from_reference() {
            let key = Fingerprint::of("empty answer").finish();
            let empty = self.store.put(&key, &[Blob::default()])?.remove(0);
            for case in lacking {
                case.take_made_answer(empty.clone());
            }
            return Ok(());
        }
        let authoring = &problem.authoring;
        let solution_of = |case: &Case| {
            let named = authoring.answered_by.get(&case.name);
            named.or(authoring.reference.as_ref())
        };
        // Where there is none, whoever needs the answers says that they are missing.
        while let Some(solution) = lacking.iter().find_map(|case| solution_of(case)) {
            let own = lacking.extract_if(.., |case| solution_of(case) == Some(solution));
            self.ask_reference(solution, own.collect())?;
        }
        Ok(())
    }

    fn ask_reference(&self, source: &Source, cases: Vec<&mut Case>) -> Result<()> {
        let judge = &self.judge;
        let shared = judge.answers_fingerprint(source)?;
        let stored = judge.engine.map(&cases, |case| {
            let key = Fingerprint::of_result("made answer")
                .part(shared)
                .part(judge.input_fingerprint(case)?)
                .finish();
            Ok((key, self.store.get(&key, 1)))
        })?;
        let mut waiting = Vec::new();
        for (case, (key, files)) in cases.into_iter().zip(stored) {
            match files {
                Some(mut files) => case.take_made_answer(files.remove(0)),
                None => waiting.push((case, key)),
            }
        }
        if waiting.is_empty() {
            return Ok(());
        }

        self.events.begin(Stage::Regenerating, waiting.len());
        let reference = judge.reference(source)?;
        let made = self.in_order(&waiting, |(case, key)| {
            let mut untimed = Case::clone(case);
            Arc::make_mut(&mut untimed.options).time = None;
            let answer = judge.make_answer(&reference, &untimed);
            let answer = answer.map_err(|failure| self.explain_answer(failure, case))?;
            Ok(self.store.put(key, &[answer])?.remove(0))
        })?;
        for ((case, _), file) in waiting.into_iter().zip(made) {
            case.take_made_answer(file);
        }
        Ok(())
    }

    /// Adds to the reference's failure where its input came from.
    fn explain_answer(&self, failure: Error, case: &Case) -> Error {
        let Error::Internal(cause) = failure else {
            return failure;
        };
        let problem = self.judge.problem;
        let input = match &case.recipe {
            Some(it) => format!("`{}`", problem.command_line(&it.generator, &it.args)),
            None => case.input.path.display().to_string(),
        };
        Error::internal(format!(
            "cannot make the answer to the case {} of {}, whose input is from {input}: {cause}",
            text::one_line(&case.name),
            problem.name(),
        ))
    }

    /// Runs `task` on each item in parallel, as one step each. Of several failures it returns the
    /// first item's, whichever thread was quicker.
    fn in_order<T: Sync, R: Send>(
        &self,
        items: &[T],
        task: impl Fn(&T) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        let first_failed = AtomicUsize::new(usize::MAX);
        let numbered: Vec<_> = items.iter().enumerate().collect();
        let outcomes = self.judge.engine.map(&numbered, |&(index, item)| {
            if index > first_failed.load(Ordering::Relaxed) {
                return Ok(None);
            }
            let outcome = task(item);
            if outcome.is_err() {
                first_failed.fetch_min(index, Ordering::Relaxed);
            }
            self.events.advance(1);
            Ok(Some(outcome))
        })?;
        outcomes.into_iter().flatten().collect()
    }
}
