//! What `audit` finds among the programs that pass every case.

use super::{Basis, Counterexample, StudentId};

#[derive(Debug, Clone)]
pub struct Audit {
    pub passing_students: usize,
    /// The distinct programs among theirs.
    pub programs: usize,
    /// What made the inputs.
    pub origin: Basis,
    /// The problem's validator or input format accepted each of them.
    pub is_checked: bool,
    /// They were made by our own guess, so the programs had a vote on each.
    pub is_inferred: bool,
    pub has_reference: bool,
    pub inputs: InputCounts,
    /// Why the first of the unjudged inputs could not be judged.
    pub first_failure: Option<String>,
    /// Together they expose every program that was found wrong within what the cases show.
    pub cases: Vec<ProposedCase>,
    /// For the programs that fail only on inputs unlike any case.
    pub cases_beyond: Vec<ProposedCase>,
    /// The smallest input on which most programs contradict the reference.
    pub dispute: Option<Dispute>,
}

impl Audit {
    pub fn found_wrong_programs(&self) -> bool {
        !self.cases.is_empty() || !self.cases_beyond.is_empty()
    }
}

/// The distinct valid inputs that were tried, by how they fared.
#[derive(Debug, Clone, Copy, Default)]
pub struct InputCounts {
    pub counted: usize,
    /// Most programs gave one answer, and the reference another.
    pub disputed: usize,
    /// Too few programs agreed on an answer.
    pub undecided: usize,
    /// The reference did not handle them cleanly.
    pub unanswered: usize,
    /// The checker or gradekit failed.
    pub unjudged: usize,
}

/// An input and its answer, with the students that it is to expose.
#[derive(Debug, Clone)]
pub struct ProposedCase {
    /// How the program of the first of them fails.
    pub counterexample: Counterexample,
    pub students: Vec<StudentId>,
    /// How many distinct programs give the expected answer.
    pub agreeing: usize,
}

/// An input on which most programs contradict the reference, clipped for showing.
#[derive(Debug, Clone)]
pub struct Dispute {
    pub input: String,
    pub reference_answer: String,
    pub their_answer: String,
    pub agreeing: usize,
    pub is_beyond: bool,
}
