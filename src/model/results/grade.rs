//! What one program earned on one problem, whoever handed it in.

use super::{Adjustment, CaseResult, Hint};
use crate::model::{Isolation, Note, Verdict};

#[derive(Debug, Clone, PartialEq)]
pub struct Grade {
    pub outcome: Outcome,
    pub max_score: f64,
    /// One for each of the problem's cases, in its order, run or not. A search has none.
    pub cases: Vec<CaseResult>,
    /// The language that it was built as; `None` for what is not source.
    pub language: Option<String>,
    pub isolation: Isolation,
    /// What a `partial` isolation did not shut off.
    pub isolation_gaps: Vec<String>,
    pub notes: Vec<Note>,
    pub hints: Vec<Hint>,
    /// For the rules that it broke. They are not yet taken off the score.
    pub deductions: Vec<Adjustment>,
}

/// How grading ended. Only a student's own doing carries a score.
#[derive(Debug, Clone, PartialEq)]
pub enum Outcome {
    /// It ran, and the cases decide.
    Graded {
        /// That of the first failing case.
        verdict: Verdict,
        score: f64,
        groups: Vec<GroupResult>,
    },
    /// It scores 0.
    DoesNotCompile { errors: String },
    /// No program was handed in, which scores 0.
    Missing { reason: String },
    /// A person has to say which file is meant, so there is no score.
    Unclear { reason: String },
    /// We failed, so there is no score. Without a `cause`, the cases that got JE tell it.
    OurFailure { cause: Option<String> },
    /// The run was stopped before all its cases were done, so there is no score.
    Interrupted,
    /// `stress` tried this many inputs, and the program passed them all.
    SearchPassed { inputs: usize },
    /// `stress` found an input on which the program gets this verdict.
    SearchFailed { verdict: Verdict },
    /// From a saved file that gradekit would not have written so, as when staff have typed a
    /// score into it. It is kept just as it is.
    Saved(Box<SavedOutcome>),
}

#[derive(Debug, Clone, PartialEq)]
pub struct SavedOutcome {
    pub verdict: Verdict,
    pub score: Option<f64>,
    pub groups: Vec<GroupResult>,
    pub passed: usize,
    pub total: usize,
    pub message: Option<String>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct GroupResult {
    pub name: String,
    pub score: f64,
    pub max_score: f64,
}

impl Grade {
    pub fn verdict(&self) -> Verdict {
        match &self.outcome {
            Outcome::Graded { verdict, .. } | Outcome::SearchFailed { verdict } => *verdict,
            Outcome::DoesNotCompile { .. } => Verdict::CompileError,
            Outcome::Missing { .. } => Verdict::Missing,
            Outcome::Unclear { .. } => Verdict::Skipped,
            Outcome::OurFailure { .. } => Verdict::JudgeError,
            Outcome::Interrupted => match self.failures().next() {
                Some((_, case)) => case.verdict,
                None => Verdict::Skipped,
            },
            Outcome::SearchPassed { .. } => Verdict::Accepted,
            Outcome::Saved(saved) => saved.verdict,
        }
    }

    /// `None` where no fair mark can be given. That must never be counted as 0.
    pub fn score(&self) -> Option<f64> {
        match &self.outcome {
            Outcome::Graded { score, .. } => Some(*score),
            Outcome::DoesNotCompile { .. } | Outcome::Missing { .. } => Some(0.0),
            Outcome::Unclear { .. }
            | Outcome::OurFailure { .. }
            | Outcome::Interrupted
            | Outcome::SearchPassed { .. }
            | Outcome::SearchFailed { .. } => None,
            Outcome::Saved(saved) => saved.score,
        }
    }

    pub fn groups(&self) -> &[GroupResult] {
        match &self.outcome {
            Outcome::Graded { groups, .. } => groups,
            Outcome::Saved(saved) => &saved.groups,
            _ => &[],
        }
    }

    /// The compiler's errors, or why no case was run.
    pub fn message(&self) -> Option<&str> {
        match &self.outcome {
            Outcome::DoesNotCompile { errors } => Some(errors),
            Outcome::Missing { reason } | Outcome::Unclear { reason } => Some(reason),
            Outcome::OurFailure { cause } => cause.as_deref(),
            Outcome::Saved(saved) => saved.message.as_deref(),
            _ => None,
        }
    }

    /// The first number of "3 of 5 passed".
    pub fn passed(&self) -> usize {
        match &self.outcome {
            Outcome::SearchPassed { inputs } => *inputs,
            Outcome::Saved(saved) => saved.passed,
            _ => {
                let verdicts = self.cases.iter().map(|case| case.verdict);
                verdicts.filter(|it| *it == Verdict::Accepted).count()
            }
        }
    }

    /// The second number of "3 of 5 passed".
    pub fn total(&self) -> usize {
        match &self.outcome {
            Outcome::SearchPassed { inputs } => *inputs,
            // How many more were tried meanwhile depends on the number of jobs.
            Outcome::SearchFailed { .. } => 1,
            Outcome::Saved(saved) => saved.total,
            _ => self.cases.len(),
        }
    }

    /// The failing cases, each with its position.
    pub fn failures(&self) -> impl Iterator<Item = (usize, &CaseResult)> {
        let cases = self.cases.iter().enumerate();
        cases.filter(|(_, case)| case.verdict.is_failure())
    }

    pub fn slowest(&self) -> Option<&CaseResult> {
        self.cases
            .iter()
            .filter(|case| !matches!(case.verdict, Verdict::Skipped | Verdict::JudgeError))
            .max_by(|a, b| a.cpu_ms.total_cmp(&b.cpu_ms))
    }

    /// What we failed at, in one line.
    pub fn judge_error(&self) -> Option<&str> {
        if self.verdict() != Verdict::JudgeError {
            return None;
        }
        let message = self.message().or_else(|| {
            let mut cases = self.cases.iter();
            let case = cases.find(|case| case.verdict == Verdict::JudgeError)?;
            case.message.as_deref()
        });
        message?.lines().next()
    }

    /// Why there was no one program to grade.
    pub fn why_no_program(&self) -> Option<&str> {
        match self.verdict() {
            Verdict::Skipped | Verdict::Missing => self.message(),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn grade(outcome: Outcome, verdicts: &[Verdict]) -> Grade {
        let case = |verdict: &Verdict| CaseResult::not_run("1", *verdict, Some("why\nmore".into()));
        Grade {
            outcome,
            max_score: 100.0,
            cases: verdicts.iter().map(case).collect(),
            language: None,
            isolation: Isolation::None,
            isolation_gaps: Vec::new(),
            notes: Vec::new(),
            hints: Vec::new(),
            deductions: Vec::new(),
        }
    }

    #[test]
    fn only_a_students_own_doing_scores_zero() {
        let text = String::new;
        for (outcome, score) in [
            (Outcome::DoesNotCompile { errors: text() }, Some(0.0)),
            (Outcome::Missing { reason: text() }, Some(0.0)),
            (Outcome::Unclear { reason: text() }, None),
            (Outcome::OurFailure { cause: None }, None),
            (Outcome::Interrupted, None),
        ] {
            assert_eq!(grade(outcome.clone(), &[]).score(), score, "{outcome:?}");
        }
    }

    #[test]
    fn an_interrupted_grade_has_the_verdict_of_its_first_failure() {
        let cases = [Verdict::Accepted, Verdict::Skipped, Verdict::TimeLimit];
        assert_eq!(
            grade(Outcome::Interrupted, &cases).verdict(),
            Verdict::TimeLimit
        );
        assert_eq!(
            grade(Outcome::Interrupted, &cases[..2]).verdict(),
            Verdict::Skipped
        );
    }

    #[test]
    fn our_failure_without_a_cause_is_told_by_its_case() {
        let failed = grade(Outcome::OurFailure { cause: None }, &[Verdict::JudgeError]);
        assert_eq!(failed.judge_error(), Some("why"));
    }
}
