//! The state of one program's search, and the two things that every step does: run the program on
//! an input, and take the first of many attempts that succeeds.

use std::collections::HashSet;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::Options;
use super::edits::Shrinker;
use crate::build::Program;
use crate::error::{Error, Result};
use crate::files::Blob;
use crate::judge::{Judged, Trial};
use crate::model::results::{CaseResult, InputOrigin};
use crate::model::{Limits, Time, Verdict};
use crate::workflow::inputs::{Generator, TrialMaker};

/// What errors call an input that is no case.
pub const MADE_UP: &str = "a made-up input";

/// An input on which the program fails.
#[derive(Clone)]
pub struct Failure {
    pub trial: Trial<'static>,
    pub result: CaseResult,
    pub output: Blob,
    /// Of the input that this one was shrunk from, or else of itself.
    pub origin: InputOrigin,
    pub original_size: u64,
}

impl Failure {
    pub fn size(&self) -> u64 {
        self.trial.input.len()
    }

    pub fn is_timeout(&self) -> bool {
        self.result.verdict == Verdict::TimeLimit
    }

    pub fn is_from_secret_case(&self) -> bool {
        matches!(
            self.origin,
            InputOrigin::Case {
                is_sample: false,
                ..
            }
        )
    }
}

pub struct Search<'a> {
    pub maker: TrialMaker<'a>,
    pub generator: Option<&'a dyn Generator>,
    /// The sizes that the generator is asked for, from small to large.
    pub sizes: Vec<u64>,
    pub shrinker: Option<&'a dyn Shrinker>,
    pub program: &'a Program,
    pub limits: Limits,
    pub seed: u32,
    pub secrets: &'a HashSet<blake3::Hash>,
    pub inputs_tried: AtomicUsize,
    pub cases_tried: AtomicUsize,
    /// The CPU time of the program's quickest run that was not stopped.
    pub quickest_run: Mutex<Option<Duration>>,
    deadline: Instant,
}

impl<'a> Search<'a> {
    /// A search with no generator and no shrinker yet. Its budget starts now.
    pub fn new(
        maker: TrialMaker<'a>,
        program: &'a Program,
        options: Options,
        secrets: &'a HashSet<blake3::Hash>,
    ) -> Self {
        Self {
            maker,
            generator: None,
            sizes: Vec::new(),
            shrinker: None,
            program,
            limits: program.limits(maker.judge.problem.rules.limits),
            seed: options.seed,
            secrets,
            inputs_tried: AtomicUsize::new(0),
            cases_tried: AtomicUsize::new(0),
            quickest_run: Mutex::new(None),
            deadline: Instant::now() + options.budget,
        }
    }

    pub fn is_out_of_time(&self) -> bool {
        Instant::now() >= self.deadline
    }

    /// Makes the attempts numbered from 0 to `count` in parallel, and returns the first that gives
    /// something, with its number. Later ones may have been started too, but never count.
    pub fn first<T: Send>(
        &self,
        count: usize,
        attempt: impl Fn(usize) -> Result<Option<T>> + Sync,
    ) -> Result<Option<(usize, T)>> {
        let engine = self.maker.judge.engine;
        let next = AtomicUsize::new(0);
        let end = AtomicUsize::new(count);
        // An error is a hit too, so that it counts only if no earlier attempt succeeds.
        let hits = Mutex::new(Vec::new());
        let one_for_each_thread = vec![(); engine.jobs];
        engine.each(&one_for_each_thread, |()| {
            while !self.is_out_of_time() {
                let number = next.fetch_add(1, Ordering::SeqCst);
                if number >= end.load(Ordering::SeqCst) {
                    break;
                }
                if let Some(hit) = attempt(number).transpose() {
                    end.fetch_min(number, Ordering::SeqCst);
                    hits.lock().push((number, hit));
                }
            }
            Ok(())
        })?;
        match hits
            .into_inner()
            .into_iter()
            .min_by_key(|(number, _)| *number)
        {
            Some((number, hit)) => Ok(Some((number, hit?))),
            None => Ok(None),
        }
    }

    /// Runs the program on a new input. `None` if it passes.
    pub fn try_input(
        &self,
        trial: Trial<'_>,
        limits: Limits,
        origin: InputOrigin,
    ) -> Result<Option<Failure>> {
        let Judged { result, output, .. } =
            self.maker
                .judge
                .judge_within(self.program, limits, &trial)?;
        self.note_time_of(&result);
        match result.verdict {
            Verdict::Accepted => Ok(None),
            Verdict::JudgeError => Err(Error::internal(result.message.unwrap_or_default())),
            _ => Ok(Some(Failure {
                original_size: trial.input.len(),
                trial: Trial {
                    name: MADE_UP,
                    input: trial.input,
                    expected: trial.expected,
                    options: trial.options,
                },
                result,
                output,
                origin,
            })),
        }
    }

    /// Runs the program on an input that was derived from that of `parent`.
    pub fn try_variant(
        &self,
        trial: Trial<'_>,
        limits: Limits,
        parent: &Failure,
    ) -> Result<Option<Failure>> {
        let failure = self.try_input(trial, limits, parent.origin.clone())?;
        Ok(failure.map(|failure| Failure {
            original_size: parent.original_size,
            ..failure
        }))
    }

    pub fn note_time_of(&self, result: &CaseResult) {
        if !matches!(result.verdict, Verdict::TimeLimit | Verdict::JudgeError) {
            let time = Time::from_ms(result.cpu_ms).0;
            let mut quickest = self.quickest_run.lock();
            *quickest = Some(quickest.map_or(time, |known| known.min(time)));
        }
    }

    pub fn hides_secrets(&self) -> bool {
        !self.secrets.is_empty()
    }

    pub fn is_secret(&self, input: &Blob) -> bool {
        self.hides_secrets() && input.digest().is_ok_and(|it| self.secrets.contains(&it))
    }

    /// Whether the input is a secret case, or one that is still more than a quarter of one.
    pub fn gives_away_a_case(&self, failure: &Failure) -> bool {
        self.is_secret(&failure.trial.input)
            || (failure.is_from_secret_case() && failure.size() * 4 > failure.original_size)
    }
}
