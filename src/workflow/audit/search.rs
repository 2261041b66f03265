//! Which inputs are put to the class, in what order, and for how long.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::ballots::{Ballot, Ballots, Exposure, digest_of};
use super::cover;
use crate::error::{Error, Result};
use crate::model::results::{Basis, Dispute, InputCounts};
use crate::workflow::stress::{self, Candidate, InputSource, Options, Reach};

/// Findings within what the cases show are the surer ones, so they get most of the budget.
const SHARE_WITHIN: f64 = 0.7;
/// No one program's input may take more of the budget than this to shrink.
const SHARE_FOR_ONE_SHRINK: f64 = 0.1;
/// This many inputs are drawn at once, and tried from the smallest on.
const BATCH: usize = 16;
/// Each batch may use this many more of the source's sizes than the one before.
const NEW_SIZES_PER_BATCH: usize = 2;
/// After this many batches in a row with no new input, the source has run dry.
const DRY_BATCHES: usize = 40;

#[derive(Default)]
pub struct Findings {
    pub exposures: Vec<Found>,
    pub inputs: InputCounts,
    pub dispute: Option<Dispute>,
    pub first_failure: Option<String>,
}

/// An input that exposes programs, with where it came from.
pub struct Found {
    pub candidate: Candidate,
    pub exposure: Arc<Exposure>,
}

impl Found {
    pub fn is_beyond(&self) -> bool {
        self.candidate.basis == Basis::Beyond
    }
}

pub fn search(
    source: &InputSource<'_>,
    ballots: &Ballots<'_>,
    options: Options,
) -> Result<Findings> {
    let started = Instant::now();
    let mut search = Search {
        source,
        ballots,
        options,
        deadline: started + options.budget,
        tried: HashSet::new(),
        smallest: HashMap::new(),
        findings: Findings::default(),
    };
    if source.makes(Reach::Beyond) {
        search.explore(
            Reach::Within,
            started + options.budget.mul_f64(SHARE_WITHIN),
        )?;
        search.explore(Reach::Beyond, search.deadline)?;
    } else {
        search.explore(Reach::Within, search.deadline)?;
    }
    Ok(search.findings)
}

struct Search<'a> {
    source: &'a InputSource<'a>,
    ballots: &'a Ballots<'a>,
    options: Options,
    deadline: Instant,
    tried: HashSet<blake3::Hash>,
    /// For each wrong program, the size of the smallest input that exposes it.
    smallest: HashMap<usize, u64>,
    findings: Findings,
}

impl Search<'_> {
    fn explore(&mut self, reach: Reach, until: Instant) -> Result<()> {
        let mut batch = 0;
        let mut dry_batches = 0;
        while dry_batches < DRY_BATCHES && Instant::now() < until {
            let tried_before = self.tried.len();
            for candidate in self.draw(reach, batch, until)? {
                if Instant::now() >= until {
                    break;
                }
                self.examine(&candidate)?;
            }
            if self.tried.len() == tried_before {
                dry_batches += 1;
            } else {
                dry_batches = 0;
            }
            batch += 1;
        }
        Ok(())
    }

    /// The inputs of one batch, from small to large.
    fn draw(&self, reach: Reach, batch: usize, until: Instant) -> Result<Vec<Candidate>> {
        let (source, seed) = (self.source, self.options.seed);
        let sizes = source.sizes();
        let sizes = &sizes[..sizes.len().min((batch + 1) * NEW_SIZES_PER_BATCH)];
        let numbers: Vec<usize> = (batch * BATCH..(batch + 1) * BATCH).collect();
        let drawn = self.ballots.panel.judge.engine.map(&numbers, |&number| {
            if Instant::now() >= until {
                return Ok(None);
            }
            source.draw_sized(reach, seed, number, sizes[number % sizes.len()])
        })?;
        let mut candidates: Vec<Candidate> = drawn.into_iter().flatten().collect();
        candidates.sort_by_key(|candidate| candidate.input.len());
        Ok(candidates)
    }

    /// Puts an input to the class, and shrinks it for each program that it is the first to expose.
    fn examine(&mut self, candidate: &Candidate) -> Result<()> {
        let known_wrong: HashSet<usize> = self.smallest.keys().copied().collect();
        let Some(exposure) = self.try_input(candidate)? else {
            return Ok(());
        };
        for &program in &exposure.failing {
            // What was shrunk for the program before may have done for this one too.
            if !known_wrong.contains(&program)
                && self.smallest[&program] == candidate.input.len()
                && let Some(smaller) = self.shrink(program, candidate)?
            {
                self.try_input(&smaller)?;
            }
        }
        for &program in &exposure.too_slow {
            self.ballots.panel.retire(program);
        }
        Ok(())
    }

    /// Notes how a new input fares, and returns whom it exposes.
    fn try_input(&mut self, candidate: &Candidate) -> Result<Option<Arc<Exposure>>> {
        if !self.tried.insert(digest_of(&candidate.input)?) {
            return Ok(None);
        }
        let findings = &mut self.findings;
        match self.ballots.on(candidate)? {
            Ballot::Counts => findings.inputs.counted += 1,
            Ballot::Exposes(exposure) => {
                findings.inputs.counted += 1;
                self.keep_if_small(candidate, &exposure)?;
                return Ok(Some(exposure));
            }
            Ballot::Disputed(dispute) => {
                findings.inputs.disputed += 1;
                let dispute = Dispute {
                    is_beyond: candidate.basis == Basis::Beyond,
                    ..dispute
                };
                let rank = |it: &Dispute| (it.is_beyond, it.input.len());
                let best = findings.dispute.as_ref();
                if best.is_none_or(|best| rank(&dispute) < rank(best)) {
                    findings.dispute = Some(dispute);
                }
            }
            // The end of the budget may have cut the poll short.
            Ballot::Undecided if Instant::now() >= self.deadline => {}
            Ballot::Undecided => findings.inputs.undecided += 1,
            Ballot::Unanswered => findings.inputs.unanswered += 1,
            Ballot::Unjudged(cause) => {
                findings.inputs.unjudged += 1;
                findings.first_failure.get_or_insert(cause);
            }
        }
        Ok(None)
    }

    fn keep_if_small(&mut self, candidate: &Candidate, exposure: &Arc<Exposure>) -> Result<()> {
        let size = candidate.input.len();
        let mut is_small = false;
        for &program in &exposure.failing {
            let smallest = self.smallest.entry(program).or_insert(size);
            *smallest = size.min(*smallest);
            is_small |= cover::is_small(size, *smallest);
        }
        if !is_small {
            return self.ballots.discard(&candidate.input);
        }
        self.findings.exposures.push(Found {
            candidate: candidate.clone(),
            exposure: exposure.clone(),
        });
        Ok(())
    }

    fn shrink(&self, program: usize, candidate: &Candidate) -> Result<Option<Candidate>> {
        let left = self.deadline.saturating_duration_since(Instant::now());
        // Half is kept back, as the class has yet to vote on the smaller input.
        let budget = (left / 2).min(self.options.budget.mul_f64(SHARE_FOR_ONE_SHRINK));
        if budget == Duration::ZERO {
            return Ok(None);
        }
        let options = Options {
            budget,
            ..self.options
        };
        let program = &self.ballots.panel.programs[program].program;
        match stress::shrink_failure(self.source, self.ballots, program, candidate, options) {
            Ok(Some(found)) => Ok(Some(Candidate {
                input: found.input,
                basis: found.counterexample.basis.unwrap_or(candidate.basis),
                origin: found.origin,
            })),
            // The input stands as it is.
            Ok(None) | Err(Error::Internal(_)) => Ok(None),
            Err(other) => Err(other),
        }
    }
}
