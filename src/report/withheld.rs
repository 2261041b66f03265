//! What redaction keeps from a student, so that both the student and the TA can be told.

use super::redact::for_student;
use crate::model::results::{CaseResult, Grade, ProblemInfo, Report, SubmissionResult};
use crate::model::{Reveal, Secrecy, Verdict, Warning};

/// Failures of which a student sees only the name and the verdict.
pub struct Withheld {
    pub failures: usize,
    pub secrecy: Secrecy,
    /// Some other failure is shown in full.
    pub are_others_shown: bool,
}

impl Withheld {
    /// `None` where every failure in `grade` is there in full, as it is before redaction.
    pub fn of(grade: &Grade, problem: Option<&ProblemInfo>) -> Option<Self> {
        let mut failures = 0;
        let mut are_others_shown = false;
        for (index, case) in grade.failures() {
            let may_show = problem.is_some_and(|problem| {
                let info = problem.cases.get(index);
                info.is_some_and(|it| problem.reveal.shows(it.sample))
            });
            if may_show || has_explanation(case) {
                are_others_shown = true;
            } else {
                failures += 1;
            }
        }
        // A message says why the cases do not decide, as after a JE.
        (failures > 0 && grade.message().is_none()).then(|| Self {
            failures,
            secrecy: secrecy(problem),
            are_others_shown,
        })
    }
}

/// Whether there is more to show of a failure than its name and its verdict.
pub fn has_explanation(case: &CaseResult) -> bool {
    case.message.is_some() || case.detail.is_some()
}

fn secrecy(problem: Option<&ProblemInfo>) -> Secrecy {
    match problem {
        Some(problem) if problem.reveal == Reveal::None => Secrecy::NothingRevealed,
        Some(problem) if !problem.cases.iter().any(|case| case.sample) => Secrecy::NoSamples,
        Some(_) => Secrecy::SecretCases,
        None => Secrecy::NothingRevealed,
    }
}

/// A warning for each problem on which some students fail, and are shown no input for it.
/// `may_explain` says whether `--explain` is still worth a try on a problem.
pub fn warnings(report: &Report, may_explain: impl Fn(&str) -> bool) -> Vec<Warning> {
    let mut warnings = Vec::new();
    for problem in &report.problems {
        let results = report.results.iter();
        let failing: Vec<_> = results
            .filter(|it| it.problem == problem.name && fails_a_case(&it.grade))
            .collect();
        let without_input = failing.iter().filter(|it| sees_no_input(it, problem));
        let students = without_input.count();
        if students > 0 {
            warnings.push(Warning::NoInputShown {
                problem: problem.name.clone(),
                students,
                failing: failing.len(),
                secrecy: secrecy(Some(problem)),
                may_explain: may_explain(&problem.name),
            });
        }
    }
    warnings
}

fn fails_a_case(grade: &Grade) -> bool {
    grade.verdict() != Verdict::JudgeError
        && grade.message().is_none()
        && grade.failures().next().is_some()
}

fn sees_no_input(result: &SubmissionResult, problem: &ProblemInfo) -> bool {
    let shown = for_student(result, Some(problem));
    let withheld = Withheld::of(&shown.grade, Some(problem));
    shown.counterexample.is_none() && withheld.is_some_and(|it| !it.are_others_shown)
}
