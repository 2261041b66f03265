//! The state of one program's search, and the two things that every step does: run the program on
//! an input, and take the first of many attempts that succeeds.

use std::collections::HashSet;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::oracle::{MADE_UP, Oracle};
use super::source::{Candidate, InputSource, Reach};
use super::{Audience, Options};
use crate::build::{Program, WarmRuntime};
use crate::error::{Error, Result};
use crate::files::Blob;
use crate::judge::{Judge, Judged, Trial};
use crate::model::results::{Basis, CaseResult, InputOrigin};
use crate::model::{Limits, Time, Verdict};

/// An input on which the program fails.
#[derive(Clone)]
pub struct Failure {
    pub trial: Trial<'static>,
    pub result: CaseResult,
    pub output: Blob,
    pub basis: Basis,
    /// Of the input that this one was shrunk from, or else of itself.
    pub origin: InputOrigin,
    pub original_size: u64,
}

impl Failure {
    pub fn size(&self) -> u64 {
        self.trial.input.len()
    }

    pub fn reach(&self) -> Reach {
        if self.basis == Basis::Beyond {
            Reach::Beyond
        } else {
            Reach::Within
        }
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
    pub judge: &'a Judge<'a>,
    pub source: &'a InputSource<'a>,
    pub oracle: &'a dyn Oracle,
    pub program: &'a Program,
    warm: WarmRuntime,
    pub limits: Limits,
    pub seed: u32,
    /// A failure with any other verdict is passed over.
    pub wanted: Option<Verdict>,
    pub inputs_tried: AtomicUsize,
    pub cases_tried: AtomicUsize,
    /// Digests of the generated inputs that showed nothing.
    pub harmless: Mutex<HashSet<blake3::Hash>>,
    /// The CPU time of the program's quickest run that was not stopped.
    pub quickest_run: Mutex<Option<Duration>>,
    /// The first failure of a tool after a failing input was found.
    pub late_failure: Mutex<Option<Error>>,
    pub deadline: Instant,
}

impl<'a> Search<'a> {
    /// Its budget starts now.
    pub fn new(
        source: &'a InputSource<'a>,
        oracle: &'a dyn Oracle,
        program: &'a Program,
        options: Options,
    ) -> Self {
        Self {
            judge: source.judge,
            source,
            oracle,
            program,
            warm: options.warm_runtime(program),
            limits: program.limits(source.judge.problem.rules.limits),
            seed: options.seed,
            wanted: None,
            inputs_tried: AtomicUsize::new(0),
            cases_tried: AtomicUsize::new(0),
            harmless: Mutex::default(),
            quickest_run: Mutex::new(None),
            late_failure: Mutex::new(None),
            deadline: Instant::now() + options.budget,
        }
    }

    /// For the steps after a failing input was found, which a tool's failure must not take away.
    /// That failure is kept for the report, and the step gives `None`.
    pub fn survive<T>(&self, outcome: Result<T>) -> Result<Option<T>> {
        match outcome {
            Ok(value) => Ok(Some(value)),
            Err(failure @ Error::Internal(_)) => {
                self.late_failure.lock().get_or_insert(failure);
                Ok(None)
            }
            Err(other) => Err(other),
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
        self.first_before(self.deadline, count, attempt)
    }

    /// As `first`, but no attempt starts after `until`.
    pub fn first_before<T: Send>(
        &self,
        until: Instant,
        count: usize,
        attempt: impl Fn(usize) -> Result<Option<T>> + Sync,
    ) -> Result<Option<(usize, T)>> {
        let engine = self.judge.engine;
        let next = AtomicUsize::new(0);
        let end = AtomicUsize::new(count);
        // An error is a hit too, so that it counts only if no earlier attempt succeeds.
        let hits = Mutex::new(Vec::new());
        let one_for_each_thread = vec![(); engine.jobs];
        engine.each(&one_for_each_thread, |()| {
            while Instant::now() < until {
                // An attempt may run no program, and so never notice.
                engine.cancel().check()?;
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

    /// Runs the program on a new input. `None` if it passes, or the input does not count.
    pub fn try_candidate(&self, candidate: &Candidate, limits: Limits) -> Result<Option<Failure>> {
        let mut on_draft = None;
        if let Some(draft) = self.oracle.draft(candidate)? {
            let judged = self.run(&draft, limits)?;
            if judged.result.verdict == Verdict::Accepted {
                self.inputs_tried.fetch_add(1, Ordering::Relaxed);
                return Ok(None);
            }
            on_draft = Some((draft.expected, judged));
        }
        let Some(trial) = self.oracle.trial(candidate)? else {
            return Ok(None);
        };
        self.inputs_tried.fetch_add(1, Ordering::Relaxed);
        let judged = match on_draft {
            Some((draft, judged)) if draft.in_memory() == trial.expected.in_memory() => judged,
            _ => self.run(&trial, limits)?,
        };
        self.failure_in(judged, trial, candidate.origin.clone(), candidate.basis)
    }

    /// As `try_candidate`, for an input that has its answer.
    pub fn try_input(
        &self,
        trial: Trial<'_>,
        limits: Limits,
        origin: InputOrigin,
        basis: Basis,
    ) -> Result<Option<Failure>> {
        self.failure_in(self.run(&trial, limits)?, trial, origin, basis)
    }

    fn run(&self, trial: &Trial<'_>, limits: Limits) -> Result<Judged> {
        let judged = self
            .judge
            .judge_warm(self.program, &self.warm, limits, trial)?;
        if !judged.is_warm {
            self.note_time_of(&judged.result);
        }
        Ok(judged)
    }

    fn failure_in(
        &self,
        judged: Judged,
        trial: Trial<'_>,
        origin: InputOrigin,
        basis: Basis,
    ) -> Result<Option<Failure>> {
        let Judged { result, output, .. } = judged;
        match result.verdict {
            Verdict::Accepted => return Ok(None),
            // A checker owes nothing to an input that may not be valid.
            Verdict::JudgeError if basis.is_guessed() => return Ok(None),
            Verdict::JudgeError => {
                return Err(Error::internal(result.message.unwrap_or_default()));
            }
            verdict if self.wanted.is_some_and(|wanted| wanted != verdict) => return Ok(None),
            _ => {}
        }
        if basis.is_guessed() && !self.oracle.confirms(&trial)? {
            return Ok(None);
        }
        Ok(Some(Failure {
            original_size: trial.input.len(),
            trial: Trial {
                name: MADE_UP,
                input: trial.input,
                expected: trial.expected,
                options: trial.options,
            },
            result,
            output,
            basis,
            origin,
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
        self.source.audience == Audience::Students && !self.source.secrets.is_empty()
    }

    /// Whether the audience may not be shown this input.
    pub fn must_avoid(&self, input: &Blob) -> bool {
        self.hides_secrets() && self.source.secrets.include(input)
    }

    /// Whether the input is a secret case, may be an edit of one, or is still more than a quarter
    /// of one.
    pub fn gives_away_a_case(&self, failure: &Failure) -> bool {
        let secrets = &self.source.secrets;
        let edits_secrets = self.source.audience == Audience::Staff && !secrets.is_empty();
        secrets.include(&failure.trial.input)
            || (edits_secrets && matches!(failure.origin, InputOrigin::EditedCase))
            || (failure.is_from_secret_case() && failure.size() * 4 > failure.original_size)
    }
}
