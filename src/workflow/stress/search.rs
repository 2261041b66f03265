//! The search for a first failing input, and then for smaller ones.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use parking_lot::Mutex;

use super::{FailingInput, Options, SearchResult, Searcher};
use crate::build::Program;
use crate::error::{Context, Error, Result};
use crate::files::Blob;
use crate::judge::{Judged, Trial};
use crate::model::results::{CaseResult, Counterexample};
use crate::model::{Limits, Verdict};
use crate::problem::Generator;
use crate::text;
use crate::workflow::generate::{complete, make};

const LARGEST_SHARED_AS_IT_IS: u64 = 48;
pub const MADE_UP: &str = "a made-up input";
const SHOWN_BYTES: u64 = 64 * 1024;

/// An input on which the program fails.
#[derive(Clone)]
pub struct Failure {
    pub trial: Trial<'static>,
    pub result: CaseResult,
    pub output: Blob,
    pub origin: Origin,
}

#[derive(Clone, Default)]
pub struct Origin {
    words: String,
    size: u64,
    is_secret_case: bool,
}

pub struct Search<'a> {
    pub searcher: &'a Searcher<'a>,
    pub program: &'a Program,
    pub limits: Limits,
    seed: u32,
    deadline: Instant,
    /// The sizes of one sweep, from small to large.
    sizes: Vec<u64>,
    inputs_tried: AtomicUsize,
}

impl<'a> Search<'a> {
    pub fn new(searcher: &'a Searcher<'a>, program: &'a Program, options: Options) -> Self {
        let problem = searcher.judge.problem;
        let largest = problem
            .authoring
            .stress
            .as_ref()
            .map_or(1, |generator| generator.size);
        // Step by step while inputs are small, and then in ever larger strides.
        let grow = |size: &u64| {
            (*size < largest).then(|| {
                size.saturating_add((size / if *size < 100 { 4 } else { 1 }).max(1))
                    .min(largest)
            })
        };
        let sizes = std::iter::successors(Some(1), grow).collect();
        let (limits, deadline) = (
            program.limits(problem.rules.limits),
            Instant::now() + options.budget,
        );
        Self {
            searcher,
            program,
            limits,
            seed: options.seed,
            deadline,
            sizes,
            inputs_tried: AtomicUsize::new(0),
        }
    }

    pub fn is_out_of_time(&self) -> bool {
        Instant::now() >= self.deadline
    }

    /// A runtime such as the JVM, which allows far fewer runs in the budget.
    pub fn starts_slowly(&self) -> bool {
        self.limits.time > self.searcher.judge.problem.rules.limits.time
    }

    /// The first of `count` attempts that gives something, with its number. Later ones may have
    /// been started too, but never count.
    pub fn first<T: Send>(
        &self,
        count: usize,
        attempt: impl Fn(usize) -> Result<Option<T>> + Sync,
    ) -> Result<Option<(usize, T)>> {
        let engine = self.searcher.judge.engine;
        let (next, bound, hits) = (
            AtomicUsize::new(0),
            AtomicUsize::new(count),
            Mutex::new(Vec::new()),
        );
        engine.each(&vec![(); engine.jobs], |()| {
            while !self.is_out_of_time()
                && let index = next.fetch_add(1, Ordering::SeqCst)
                && index < bound.load(Ordering::SeqCst)
            {
                if let Some(hit) = attempt(index).transpose() {
                    bound.fetch_min(index, Ordering::SeqCst);
                    hits.lock().push((index, hit));
                }
            }
            Ok(())
        })?;
        let earliest = hits
            .into_inner()
            .into_iter()
            .min_by_key(|(index, _)| *index);
        earliest.map(|(index, hit)| Ok((index, hit?))).transpose()
    }

    pub fn run_on(
        &self,
        trial: &Trial<'_>,
        limits: Limits,
        origin: impl FnOnce() -> Origin,
    ) -> Result<Option<Failure>> {
        let Judged { result, output } =
            self.searcher
                .judge
                .judge_within(self.program, limits, trial)?;
        let trial = Trial {
            name: MADE_UP,
            input: trial.input.clone(),
            expected: trial.expected.clone(),
            options: trial.options.clone(),
        };
        match result.verdict {
            Verdict::Accepted => Ok(None),
            Verdict::JudgeError => Err(Error::internal(result.message.unwrap_or_default())),
            _ => Ok(Some(Failure {
                trial,
                result,
                output,
                origin: origin(),
            })),
        }
    }

    pub fn is_secret(&self, input: &Blob) -> bool {
        !self.searcher.secrets.is_empty()
            && input
                .digest()
                .is_ok_and(|digest| self.searcher.secrets.contains(&digest))
    }

    /// The generator's `number`th input, if it is shorter than `longest` and the program fails on it.
    fn generated(&self, number: usize, size: u64, longest: u64) -> Result<Option<Failure>> {
        let judge = self.searcher.judge;
        let (Some(generator), Some(tool)) =
            (&judge.problem.authoring.stress, &self.searcher.generator)
        else {
            return Ok(None);
        };
        let seed = (self
            .seed
            .wrapping_mul(1_000_003)
            .wrapping_add(number as u32))
            & 0x7fff_ffff;
        let trial = make(
            judge,
            [tool, &self.searcher.reference],
            &Generator {
                size,
                ..generator.clone()
            },
            seed,
            MADE_UP,
        )?;
        if trial.input.len() >= longest || self.is_secret(&trial.input) {
            return Ok(None);
        }
        self.inputs_tried.fetch_add(1, Ordering::Relaxed);
        let origin = || Origin {
            words: format!("the generator, with seed {seed} and size {size}"),
            size: trial.input.len(),
            is_secret_case: false,
        };
        self.run_on(&trial, self.limits, origin)
    }

    fn sweep(&self, from: usize, count: usize) -> Result<Option<Failure>> {
        let count = if self.searcher.generator.is_some() {
            count
        } else {
            0
        };
        Ok(self
            .first(count, |index| {
                self.generated(from + index, self.sizes[index % self.sizes.len()], u64::MAX)
            })?
            .map(|hit| hit.1))
    }

    pub fn run(&self, known: &[Blob], cases: &[usize]) -> Result<SearchResult> {
        let (judge, problem) = (self.searcher.judge, self.searcher.judge.problem);
        let from_others = self.first(known.len(), |index| {
            let Ok(trial) = complete(
                judge,
                &self.searcher.reference,
                MADE_UP,
                known[index].clone(),
            )?
            else {
                return Ok(None);
            };
            self.run_on(&trial, self.limits, || Origin {
                words: "another submission".into(),
                size: trial.input.len(),
                is_secret_case: false,
            })
        })?;
        if let Some((_, mut failure)) = from_others {
            // Sharing an input groups the students, which is worth a few bytes but not half of them.
            if failure.trial.input.len() > LARGEST_SHARED_AS_IT_IS {
                let own = self.shrink(failure.clone())?;
                failure = if own.trial.input.len() * 2 <= failure.trial.input.len() {
                    own
                } else {
                    failure
                };
            }
            return Ok(SearchResult {
                found: Some(self.present(failure)?),
                ..SearchResult::default()
            });
        }

        let mut cases = Vec::from_iter(cases.iter().map(|index| &problem.cases[*index]));
        cases.sort_by_key(|case| case.input.size);
        let cases_tried = AtomicUsize::new(0);
        let on_case = |index: usize| {
            let (case, trial) = (cases[index], judge.trial(cases[index])?);
            cases_tried.fetch_add(1, Ordering::Relaxed);
            self.run_on(&trial, self.limits, || Origin {
                words: format!("the case {}", case.name),
                size: trial.input.len(),
                is_secret_case: !case.sample,
            })
        };
        let mut failure = self.sweep(0, self.sizes.len())?;
        if failure.is_none() {
            failure = self.first(cases.len(), on_case)?.map(|hit| hit.1);
        }
        if failure.is_none() {
            failure = self.sweep(self.sizes.len(), usize::MAX)?;
        }
        let smallest = failure
            .map(|failure| self.improve(self.shrink(failure)?))
            .transpose()?;
        let ran_out_of_time = smallest.is_some() && self.is_out_of_time();
        let found = smallest.map(|failure| self.present(failure)).transpose()?;
        Ok(SearchResult {
            found,
            inputs_tried: self.inputs_tried.load(Ordering::Relaxed),
            cases_tried: cases_tried.into_inner(),
            ran_out_of_time,
        })
    }

    /// Shrinking ends in a local minimum. Other small inputs lead to others.
    fn improve(&self, mut best: Failure) -> Result<Failure> {
        const FIRST_NUMBER: usize = 1 << 24;
        let is_cheap = !self.starts_slowly() && best.result.verdict != Verdict::TimeLimit;
        let is_in_process = self
            .searcher
            .generator
            .as_ref()
            .is_some_and(|tool| tool.program.is_builtin());
        let (attempts, restarts) = match (is_cheap, is_in_process) {
            (true, true) => (2400, 12),
            (true, false) => (64, 2),
            (false, _) => (24, 0),
        };
        let small = &self.sizes[..self.sizes.len().min(12)];
        let (mut done, mut restarted) = (0, 0);
        while self.searcher.generator.is_some() && best.result.verdict != Verdict::TimeLimit {
            // One that is larger may still shrink to less, and one from no secret case may be shown.
            let may_restart = restarted < restarts
                || (best.origin.is_secret_case && !self.searcher.secrets.is_empty());
            let longest = best.trial.input.len()
                * if may_restart && !self.searcher.judge.problem.authoring.validators.is_empty() {
                    4
                } else {
                    1
                };
            let attempt = |index| {
                let found = self.generated(
                    FIRST_NUMBER + done + index,
                    small[(done + index) % small.len()],
                    longest,
                )?;
                Ok(found.filter(|found| found.result.verdict == best.result.verdict))
            };
            let Some((index, other)) = self.first(attempts - done, attempt)? else {
                break;
            };
            (done, restarted) = (done + index + 1, restarted + 1);
            let other = self.shrink(other)?;
            if other.trial.input.len() < best.trial.input.len()
                || (self.gives_away(&best) && !self.searcher.secrets.is_empty())
            {
                best = other;
            }
        }
        Ok(best)
    }

    /// Whether the input is a secret case, or one that barely shrank.
    fn gives_away(&self, failure: &Failure) -> bool {
        self.is_secret(&failure.trial.input)
            || (failure.origin.is_secret_case
                && failure.trial.input.len() * 4 > failure.origin.size)
    }

    fn present(&self, failure: Failure) -> Result<FailingInput> {
        let judge = self.searcher.judge;
        let repeats = if failure.result.verdict == Verdict::TimeLimit {
            0
        } else if self.starts_slowly() {
            2
        } else {
            6
        };
        let digest = |output: &Blob| {
            output
                .digest()
                .ok()
                .filter(|_| failure.result.verdict == Verdict::WrongAnswer)
        };
        let again = judge.engine.map(&vec![(); repeats], |()| {
            judge.judge_within(self.program, self.limits, &failure.trial)
        })?;
        let unstable = again.iter().any(|run| {
            run.result.verdict != failure.result.verdict
                || digest(&run.output) != digest(&failure.output)
        });
        let shown = |content: &Blob| {
            let start = content
                .head(SHOWN_BYTES)
                .map(text::escape_controls)
                .trying_to("read an input")?;
            Ok::<_, Error>(
                start
                    + if content.len() > SHOWN_BYTES {
                        "…"
                    } else {
                        ""
                    },
            )
        };
        let Failure {
            trial,
            result,
            output,
            origin,
        } = &failure;
        let has_diff = result
            .detail
            .as_ref()
            .is_some_and(|detail| detail.difference.is_some());
        let dialogue = result
            .detail
            .as_ref()
            .and_then(|detail| detail.dialogue.clone());
        let counterexample = Counterexample {
            input: shown(&trial.input)?,
            expected: shown(&trial.expected)?,
            actual: dialogue.map_or_else(|| shown(output), Ok)?,
            verdict: result.verdict,
            message: result
                .message
                .clone()
                .filter(|_| !has_diff || trial.expected.len() > 20),
            stderr: result
                .detail
                .as_ref()
                .and_then(|detail| detail.stderr.clone()),
            picture: judge.picture(&trial.input),
            unstable,
            secret: self.gives_away(&failure),
        };
        Ok(FailingInput {
            counterexample,
            input: trial.input.clone(),
            expected: trial.expected.clone(),
            origin: origin.words.clone(),
            original_size: origin.size,
        })
    }
}
