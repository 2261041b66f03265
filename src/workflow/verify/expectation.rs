//! Holds a solution's grade against what its problem declares for it.

use crate::model::results::{Breach, CaseResult, Grade, Marking, Outcome, SkipReason};
use crate::model::{ROUNDING_ERROR, Verdict};
use crate::problem::{Expectation, NamePattern, Problem, Solution};

pub enum Standing {
    AsDeclared,
    /// It depends on cases that a flag or an interruption left out.
    Undecided,
    Breached(Breach),
}

pub fn standing(problem: &Problem, solution: &Solution, grade: &Grade) -> Standing {
    let mut standing = Standing::AsDeclared;
    for expectation in &solution.expectations {
        let breach = breach(problem, expectation, grade);
        if !is_settled(problem, expectation, grade) {
            if let Some(breach) = lasting_breach(solution, grade, breach) {
                return Standing::Breached(breach);
            }
            standing = Standing::Undecided;
        } else if let Some(breach) = breach {
            if !solution.is_right() && grade.verdict() == Verdict::Accepted && must_fail(&breach) {
                return Standing::Breached(Breach::PassesEveryCase);
            }
            return Standing::Breached(breach);
        }
    }
    standing
}

fn must_fail(breach: &Breach) -> bool {
    !matches!(
        breach,
        Breach::WrongScore { .. } | Breach::BreaksRule { .. }
    )
}

/// Whether every case has run that has a say in `expectation`.
fn is_settled(problem: &Problem, expectation: &Expectation, grade: &Grade) -> bool {
    match grade.outcome {
        Outcome::DoesNotCompile { .. } => return true,
        Outcome::Interrupted => return false,
        _ if !problem.is_whole => return false,
        _ => {}
    }
    let is_cut = |case: &CaseResult| {
        matches!(
            case.skip_reason,
            Some(SkipReason::FailFast | SkipReason::MaxTimeouts)
        )
    };
    let groups = match (expectation, &problem.authoring.grading) {
        // The first failure decides, and a flag only skips what comes after that.
        (Expectation::Verdict(_), _) | (Expectation::Graded(_), None) => return true,
        (Expectation::Cases { .. } | Expectation::Message { .. }, _) => {
            return !grade.cases.iter().any(is_cut);
        }
        (Expectation::Graded(_), Some(grading)) => grading,
        _ => &problem.rules.scoring,
    };
    let results = grade
        .cases
        .iter()
        .map(|case| (!is_cut(case)).then(|| case.clone()));
    let counted = groups.marks(&results.collect::<Vec<_>>()).counted;
    !std::iter::zip(&grade.cases, counted).any(|(case, counts)| counts && is_cut(case))
}

/// A breach that would stand whatever the cases that have not run came to.
fn lasting_breach(solution: &Solution, grade: &Grade, breach: Option<Breach>) -> Option<Breach> {
    if let Some(Breach::NotPermitted { .. } | Breach::BreaksRule { .. }) = breach {
        return breach;
    }
    if !solution.is_right() {
        return None;
    }
    let case = first_lost_case(grade)?;
    wrong_verdict(grade, case.verdict, &[Verdict::Accepted])
}

fn first_lost_case(grade: &Grade) -> Option<&CaseResult> {
    let mut failures = grade.failures().map(|(_, case)| case);
    failures.find(|case| case.verdict != Verdict::Partial)
}

/// How a grade breaks what was declared for it, if it does.
fn breach(problem: &Problem, expectation: &Expectation, grade: &Grade) -> Option<Breach> {
    // Only a plain verdict can declare a compile error.
    if let Outcome::DoesNotCompile { errors } = &grade.outcome
        && !matches!(expectation, Expectation::Verdict(_))
    {
        let errors = errors.clone();
        return Some(Breach::DoesNotCompile { errors });
    }
    if let Some(deduction) = grade.deductions.first()
        && grade.verdict() == Verdict::Accepted
        && is_meant_to_pass(expectation)
    {
        let reason = deduction.reason.clone();
        return Some(Breach::BreaksRule { reason });
    }
    match expectation {
        Expectation::Verdict(wanted) => wrong_verdict(grade, grade.verdict(), wanted),
        Expectation::Graded(wanted) => {
            wrong_verdict(grade, verdict_by_groups(problem, grade), wanted)
        }
        Expectation::Cases {
            scope,
            permitted,
            required,
        } => {
            let cases = cases_in(grade, scope.as_ref());
            wrong_cases(&cases, permitted.as_deref(), required.as_deref())
        }
        Expectation::Score { group, least, most } => {
            wrong_score(grade, group.as_deref(), *least, *most)
        }
        Expectation::PartOfThePoints => not_part_of_the_points(grade),
        Expectation::AllThePoints => not_all_the_points(grade),
        Expectation::Message { scope, text } => {
            let is_said = cases_in(grade, scope.as_ref())
                .iter()
                .filter_map(|case| case.detail.as_ref()?.staff_message.as_ref())
                .any(|message| message.contains(text));
            if is_said {
                return None;
            }
            Some(Breach::NeverSays { text: text.clone() })
        }
    }
}

fn is_meant_to_pass(expectation: &Expectation) -> bool {
    matches!(expectation, Expectation::Verdict(wanted) | Expectation::Graded(wanted) if wanted[..] == [Verdict::Accepted])
}

/// The cases in `scope` that have run.
fn cases_in<'a>(grade: &'a Grade, scope: Option<&NamePattern>) -> Vec<&'a CaseResult> {
    let is_in_scope = |case: &&CaseResult| scope.is_none_or(|scope| scope.matches(&case.name));
    let run = grade
        .cases
        .iter()
        .filter(|case| case.verdict != Verdict::Skipped);
    run.filter(is_in_scope).collect()
}

/// Some formats have rules of their own for which failure gives a solution its verdict.
fn verdict_by_groups(problem: &Problem, grade: &Grade) -> Verdict {
    let Some(groups) = &problem.authoring.grading else {
        return grade.verdict();
    };
    let results = grade
        .cases
        .iter()
        .map(|case| (case.verdict != Verdict::Skipped).then(|| case.clone()));
    groups.marks(&results.collect::<Vec<_>>()).verdict
}

fn wrong_verdict(grade: &Grade, got: Verdict, wanted: &[Verdict]) -> Option<Breach> {
    if wanted.contains(&got) {
        return None;
    }
    let failure = grade.failures().find(|(_, case)| case.verdict == got);
    Some(Breach::WrongVerdict {
        wanted: wanted.to_vec(),
        got,
        case: failure.map(|(_, case)| case.name.clone()),
        errors: grade.message().map(str::to_owned),
    })
}

fn wrong_cases(
    cases: &[&CaseResult],
    permitted: Option<&[Verdict]>,
    required: Option<&[Verdict]>,
) -> Option<Breach> {
    if let Some(permitted) = permitted
        && let Some(stray) = cases.iter().find(|case| !permitted.contains(&case.verdict))
    {
        return Some(Breach::NotPermitted {
            permitted: permitted.to_vec(),
            got: stray.verdict,
            case: stray.name.clone(),
        });
    }
    if let Some(required) = required
        && !cases.iter().any(|case| required.contains(&case.verdict))
    {
        let required = required.to_vec();
        return Some(Breach::NeverGets { required });
    }
    None
}

fn wrong_score(grade: &Grade, group: Option<&str>, least: f64, most: f64) -> Option<Breach> {
    let scored = match group {
        Some(name) => {
            let group = grade.groups().iter().find(|group| group.name == name);
            group.map(|group| group.score)
        }
        None => grade.score(),
    };
    let allowed = least - ROUNDING_ERROR..=most + ROUNDING_ERROR;
    if scored.is_some_and(|score| allowed.contains(&score)) {
        return None;
    }
    Some(Breach::WrongScore {
        group: group.map(str::to_owned),
        least,
        most,
        scored,
    })
}

fn not_part_of_the_points(grade: &Grade) -> Option<Breach> {
    let got = grade.verdict();
    let mark = Marking::by_rules(grade).mark(grade.score());
    if got == Verdict::Partial || mark.is_some_and(|mark| mark > 0.0 && mark < grade.max_score) {
        return None;
    }
    Some(Breach::NotPartOfThePoints { got })
}

fn not_all_the_points(grade: &Grade) -> Option<Breach> {
    let failure = first_lost_case(grade).map(|case| (case.verdict, case.name.clone()));
    if grade.score()? < grade.max_score - ROUNDING_ERROR {
        return Some(Breach::LosesPoints { failure });
    }
    let (got, case) = failure?;
    Some(Breach::FailsUnscoredCase { got, case })
}
