//! From all inputs that expose a program to the few that are proposed as cases.

use std::time::Duration;

use super::ballots::Ballots;
use super::cover;
use super::search::Found;
use crate::error::Result;
use crate::files::Blob;
use crate::judge::Trial;
use crate::model::results::{Audit, Counterexample, ProposedCase};
use crate::workflow::stress::{self, InputSource, Options};

/// A program that passes its input this often in a row is not accused: its one failure may have
/// been the machine's.
const TRIES_TO_REPEAT: usize = 3;

pub struct Proposal {
    pub audit: Audit,
    /// One for each program, in their order.
    pub counterexamples: Vec<Option<Counterexample>>,
    /// The whole input and answer of each of the audit's `cases`.
    pub trials: Vec<Trial<'static>>,
    /// The same for its `cases_beyond`.
    pub trials_beyond: Vec<Trial<'static>>,
}

/// Completes `audit` with its cases. A program that fails within what the cases show is never
/// listed beyond.
pub fn propose(
    source: &InputSource<'_>,
    ballots: &Ballots<'_>,
    exposures: &[Found],
    audit: Audit,
) -> Result<Proposal> {
    let mut proposal = Proposal {
        audit,
        counterexamples: vec![None; ballots.panel.programs.len()],
        trials: Vec::new(),
        trials_beyond: Vec::new(),
    };
    let (beyond, within): (Vec<&Found>, Vec<&Found>) =
        exposures.iter().partition(|it| it.is_beyond());
    // One input that the task rules out may trip many programs, and would then stand in for the
    // fair inputs that some of them fail too.
    let (doubtful, beyond): (Vec<&Found>, Vec<&Found>) = beyond
        .into_iter()
        .partition(|it| has_zero_or_negative(&it.candidate.input));
    for exposures in [within, beyond, doubtful] {
        for choice in cover::choose(&proposal.candidates(&exposures)) {
            let found = exposures[choice.candidate];
            proposal.add(source, ballots, found, &choice.programs)?;
        }
    }
    Ok(proposal)
}

/// These are what a task most often rules out.
fn has_zero_or_negative(input: &Blob) -> bool {
    let text = String::from_utf8_lossy(input.in_memory().unwrap_or_default());
    text.split_whitespace()
        .any(|word| word.parse::<f64>().is_ok_and(|number| number <= 0.0))
}

impl Proposal {
    /// Each with only the programs that have no counterexample yet.
    fn candidates(&self, exposures: &[&Found]) -> Vec<cover::Candidate> {
        let mut candidates = Vec::new();
        for found in exposures {
            let mut exposes = found.exposure.failing.clone();
            exposes.retain(|program| self.counterexamples[*program].is_none());
            candidates.push(cover::Candidate {
                size: found.candidate.input.len(),
                exposes,
            });
        }
        candidates
    }

    /// Proposes an input for those of the `programs` that fail on it again.
    fn add(
        &mut self,
        source: &InputSource<'_>,
        ballots: &Ballots<'_>,
        found: &Found,
        programs: &[usize],
    ) -> Result<()> {
        let mut case: Option<ProposedCase> = None;
        for &program in programs {
            let Some(counterexample) = repeat(source, ballots, found, program)? else {
                continue;
            };
            let case = case.get_or_insert_with(|| ProposedCase {
                counterexample: counterexample.clone(),
                students: Vec::new(),
                agreeing: found.exposure.agreeing,
            });
            case.students
                .extend_from_slice(&ballots.panel.programs[program].students);
            self.counterexamples[program] = Some(counterexample);
        }
        let Some(case) = case else {
            return Ok(());
        };
        let trial = found.exposure.trial.clone();
        if found.is_beyond() {
            self.audit.cases_beyond.push(case);
            self.trials_beyond.push(trial);
        } else {
            self.audit.cases.push(case);
            self.trials.push(trial);
        }
        Ok(())
    }
}

fn repeat(
    source: &InputSource<'_>,
    ballots: &Ballots<'_>,
    found: &Found,
    program: usize,
) -> Result<Option<Counterexample>> {
    let program = &ballots.panel.programs[program].program;
    // With no time to shrink, the input stays as it is.
    let as_it_is = Options {
        seed: 0,
        budget: Duration::ZERO,
        starts_afresh: true,
    };
    for _ in 0..TRIES_TO_REPEAT {
        let failing = stress::shrink_failure(source, ballots, program, &found.candidate, as_it_is)?;
        if let Some(failing) = failing {
            return Ok(Some(failing.counterexample));
        }
    }
    Ok(None)
}
