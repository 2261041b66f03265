//! The reference's answers, worked out once for the searches of a whole class.

use std::collections::HashMap;

use parking_lot::Mutex;

use super::oracle::{Oracle, ReferenceOracle, trial_without_answer};
use super::source::Candidate;
use crate::build::WarmRuntime;
use crate::error::{Context, Result};
use crate::files::Blob;
use crate::judge::Trial;
use crate::model::MB;

/// Every search tries the same inputs first, so it is the first answers that are worth keeping.
const MOST_BYTES: u64 = 32 * MB;
/// What keeping an answer costs besides its text.
const BYTES_OF_AN_ENTRY: u64 = 128;

/// What is known of inputs, by their digests.
#[derive(Default)]
pub struct Answers {
    of_inputs: HashMap<Question, Answer>,
    confirmed: HashMap<blake3::Hash, bool>,
    bytes: u64,
}

#[derive(PartialEq, Eq, Hash)]
struct Question {
    input: blake3::Hash,
    /// The reference may fail on such an input, which on another is an error.
    is_guessed: bool,
}

impl Question {
    fn of(candidate: &Candidate) -> Result<Self> {
        Ok(Self {
            input: candidate.input.digest().trying_to("read an input")?,
            is_guessed: candidate.basis.is_guessed(),
        })
    }
}

#[derive(Clone)]
enum Answer {
    /// From a warm run.
    Draft(Blob),
    Settled(Blob),
    DoesNotCount,
}

impl Answers {
    fn keep(&mut self, question: Question, answer: Answer) {
        let text = match &answer {
            Answer::Draft(text) | Answer::Settled(text) => text.in_memory(),
            Answer::DoesNotCount => Some(&[][..]),
        };
        // A larger answer is an open file, and those are few.
        let Some(text) = text else { return };
        if self.bytes < MOST_BYTES {
            self.bytes += BYTES_OF_AN_ENTRY + text.len() as u64;
            self.of_inputs.insert(question, answer);
        }
    }
}

/// Asks the reference only what is not known yet.
pub struct RememberingOracle<'a> {
    pub oracle: ReferenceOracle<'a>,
    pub answers: &'a Mutex<Answers>,
    /// The reference's.
    pub warm: &'a WarmRuntime,
}

impl RememberingOracle<'_> {
    fn recall(&self, question: &Question) -> Option<Answer> {
        self.answers.lock().of_inputs.get(question).cloned()
    }

    fn trial_of(&self, candidate: &Candidate, expected: Blob) -> Trial<'static> {
        Trial {
            expected,
            ..trial_without_answer(self.oracle.judge.problem, candidate.input.clone())
        }
    }
}

impl Oracle for RememberingOracle<'_> {
    fn trial(&self, candidate: &Candidate) -> Result<Option<Trial<'static>>> {
        let question = Question::of(candidate)?;
        let draft = match self.recall(&question) {
            Some(Answer::Settled(text)) => return Ok(Some(self.trial_of(candidate, text))),
            Some(Answer::DoesNotCount) => return Ok(None),
            Some(Answer::Draft(text)) => Some(text),
            None => None,
        };
        let trial = self.oracle.trial(candidate)?;
        let answer = match &trial {
            Some(trial) => Answer::Settled(trial.expected.clone()),
            None => Answer::DoesNotCount,
        };
        if let (Some(draft), Some(trial)) = (draft, &trial)
            && draft.in_memory() != trial.expected.in_memory()
        {
            self.warm.note_miss();
        }
        self.answers.lock().keep(question, answer);
        Ok(trial)
    }

    fn draft(&self, candidate: &Candidate) -> Result<Option<Trial<'static>>> {
        let judge = self.oracle.judge;
        // A checker has to pass the reference's own answer before it is asked about another.
        if !self.warm.is_possible() || !judge.problem.rules.checking.compares() {
            return Ok(None);
        }
        let question = Question::of(candidate)?;
        match self.recall(&question) {
            Some(Answer::Draft(text)) => return Ok(Some(self.trial_of(candidate, text))),
            Some(Answer::Settled(_) | Answer::DoesNotCount) => return Ok(None),
            None => {}
        }
        let mut trial = self.trial_of(candidate, Blob::default());
        let reference = &self.oracle.reference.program;
        let limits = reference.limits(judge.problem.rules.limits);
        let Some(output) = judge.warm_output(self.warm, limits, &trial)? else {
            return Ok(None);
        };
        trial.expected = output.clone();
        self.answers.lock().keep(question, Answer::Draft(output));
        Ok(Some(trial))
    }

    fn confirms(&self, trial: &Trial<'_>) -> Result<bool> {
        let digest = trial.input.digest().trying_to("read an input")?;
        if let Some(known) = self.answers.lock().confirmed.get(&digest) {
            return Ok(*known);
        }
        let is_confirmed = self.oracle.confirms(trial)?;
        self.answers.lock().confirmed.insert(digest, is_confirmed);
        Ok(is_confirmed)
    }
}
