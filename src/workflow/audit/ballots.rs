//! Remembers how each input fared with the class, so that none is put to it twice.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use parking_lot::Mutex;

use super::poll::{Authority, Panel, Poll};
use crate::error::{Context, Error, Result};
use crate::files::Blob;
use crate::judge::{Tool, Trial};
use crate::model::Verdict;
use crate::model::results::Dispute;
use crate::text;
use crate::workflow::stress::{Candidate, Oracle, ReferenceOracle, trial_without_answer};

/// Of a disputed input and its answers.
const SHOWN_BYTES: u64 = 4096;

/// What is kept of a poll.
#[derive(Clone)]
pub enum Ballot {
    /// It counts, and shows nothing that is worth keeping.
    Counts,
    Exposes(Arc<Exposure>),
    Disputed(Dispute),
    Undecided,
    /// The reference does not handle it cleanly.
    Unanswered,
    /// A run could not be judged, for this reason.
    Unjudged(String),
}

/// An input that counts, and the programs that fail on it.
pub struct Exposure {
    pub trial: Trial<'static>,
    pub agreeing: usize,
    pub failing: BTreeSet<usize>,
    /// Those of them that ran out of time.
    pub too_slow: BTreeSet<usize>,
}

pub struct Ballots<'a> {
    pub panel: Panel<'a>,
    authority: Authority,
    reference: Option<ReferenceOracle<'a>>,
    known: Mutex<HashMap<blake3::Hash, Ballot>>,
}

pub fn digest_of(input: &Blob) -> Result<blake3::Hash> {
    input.digest().trying_to("read an input")
}

impl<'a> Ballots<'a> {
    pub fn new(panel: Panel<'a>, authority: Authority, reference: Option<&'a Tool>) -> Self {
        let reference = reference.map(|reference| ReferenceOracle {
            judge: panel.judge,
            reference,
            peers: &[],
            is_lenient: authority == Authority::ReferenceAndMajority,
        });
        Self {
            reference,
            panel,
            authority,
            known: Mutex::default(),
        }
    }

    pub fn on(&self, candidate: &Candidate) -> Result<Ballot> {
        if let Some(known) = self.recall(&candidate.input)? {
            return Ok(known);
        }
        let trial = match &self.reference {
            Some(reference) => reference.trial(candidate)?,
            None => {
                let problem = self.panel.judge.problem;
                Some(trial_without_answer(problem, candidate.input.clone()))
            }
        };
        match trial {
            Some(trial) => self.poll(trial),
            None => Ok(Ballot::Unanswered),
        }
    }

    fn recall(&self, input: &Blob) -> Result<Option<Ballot>> {
        let digest = digest_of(input)?;
        Ok(self.known.lock().get(&digest).cloned())
    }

    fn poll(&self, trial: Trial<'static>) -> Result<Ballot> {
        let digest = digest_of(&trial.input)?;
        let ballot = match self.panel.poll(trial, self.authority) {
            Ok(poll) => ballot_of(poll)?,
            Err(Error::Internal(cause)) => Ballot::Unjudged(cause.to_string()),
            Err(other) => return Err(other),
        };
        self.known.lock().insert(digest, ballot.clone());
        Ok(ballot)
    }

    /// Frees the memory of an input that counts, but will never be proposed.
    pub fn discard(&self, input: &Blob) -> Result<()> {
        self.known.lock().insert(digest_of(input)?, Ballot::Counts);
        Ok(())
    }
}

/// While one program's input is shrunk, the class is asked as late as it can be.
impl Oracle for Ballots<'_> {
    fn trial(&self, candidate: &Candidate) -> Result<Option<Trial<'static>>> {
        if let Some(reference) = &self.reference
            && self.recall(&candidate.input)?.is_none()
        {
            return reference.trial(candidate);
        }
        Ok(match self.on(candidate)? {
            Ballot::Exposes(exposure) => Some(exposure.trial.clone()),
            _ => None,
        })
    }

    fn confirms(&self, trial: &Trial<'_>) -> Result<bool> {
        let ballot = match self.recall(&trial.input)? {
            Some(known) => known,
            None => self.poll(Trial {
                expected: trial.expected.clone(),
                ..trial_without_answer(self.panel.judge.problem, trial.input.clone())
            })?,
        };
        Ok(matches!(ballot, Ballot::Counts | Ballot::Exposes(_)))
    }
}

fn ballot_of(poll: Poll) -> Result<Ballot> {
    Ok(match poll {
        Poll::Counts(tally) if tally.failures.is_empty() => Ballot::Counts,
        Poll::Counts(tally) => {
            let failing: BTreeSet<usize> = tally.failures.keys().copied().collect();
            let mut too_slow = failing.clone();
            too_slow.retain(|it| tally.failures[it].result.verdict == Verdict::TimeLimit);
            Ballot::Exposes(Arc::new(Exposure {
                trial: tally.trial,
                agreeing: tally.agreeing,
                failing,
                too_slow,
            }))
        }
        Poll::Disputed {
            trial,
            their_answer,
            agreeing,
        } => Ballot::Disputed(Dispute {
            input: shown(&trial.input)?,
            reference_answer: shown(&trial.expected)?,
            their_answer: shown(&their_answer)?,
            agreeing,
            is_beyond: false,
        }),
        Poll::Undecided => Ballot::Undecided,
    })
}

fn shown(content: &Blob) -> Result<String> {
    let start = content.head(SHOWN_BYTES).trying_to("read an input")?;
    Ok(text::escape_controls(start))
}
