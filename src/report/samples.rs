//! Results for the unit tests of this layer.

use crate::model::results::{CaseResult, Grade, Outcome, Report, SubmissionResult};
use crate::model::{Isolation, Verdict};

/// A student's result on the problem `p`, which has 100 points.
pub fn result(student: &str, outcome: Outcome, cases: Vec<CaseResult>) -> SubmissionResult {
    let grade = Grade {
        outcome,
        max_score: 100.0,
        cases,
        language: None,
        isolation: Isolation::Full,
        isolation_gaps: Vec::new(),
        notes: Vec::new(),
        hints: Vec::new(),
        deductions: Vec::new(),
    };
    SubmissionResult::new("p", student, grade)
}

pub fn scored(score: f64) -> Outcome {
    Outcome::Graded {
        verdict: Verdict::WrongAnswer,
        score,
        groups: Vec::new(),
    }
}

pub fn report(results: Vec<SubmissionResult>) -> Report {
    Report {
        results,
        ..Report::default()
    }
}
