//! Chooses the failing input on which a program gets a second look, and puts what is found among
//! its hints.

use crate::error::{Error, Result};
use crate::judge::{Failure, Judge};
use crate::model::Verdict;
use crate::model::results::{Grade, Hint};
use crate::submission::Submission;

/// Whether a program ran, and failed by its own doing.
pub fn is_wanted(grade: &Grade) -> bool {
    grade.verdict() != Verdict::JudgeError && grade.failures().next().is_some()
}

/// What a second look at the smallest failing case finds. Only an interruption is an error.
pub fn findings(judge: &Judge<'_>, submission: &Submission, grade: &Grade) -> Result<Vec<Hint>> {
    match look_at_smallest(judge, submission, grade) {
        Err(Error::Interrupted) => Err(Error::Interrupted),
        other => Ok(other.unwrap_or_default()),
    }
}

fn look_at_smallest(
    judge: &Judge<'_>,
    submission: &Submission,
    grade: &Grade,
) -> Result<Vec<Hint>> {
    let cases = &judge.problem.cases;
    let smallest = grade
        .failures()
        .min_by_key(|(index, _)| cases[*index].input.size);
    let (Some((index, result)), Ok(program)) = (smallest, judge.build(submission)) else {
        return Ok(Vec::new());
    };
    judge.diagnose(&Failure {
        submission,
        program: &program,
        grade,
        trial: &judge.trial(&cases[index])?,
        verdict: result.verdict,
        case: Some(&result.name),
    })
}

/// Puts `findings` before the hints that were drawn from the outputs.
pub fn add(grade: &mut Grade, findings: Vec<Hint>) {
    grade.hints.splice(..0, findings);
}
