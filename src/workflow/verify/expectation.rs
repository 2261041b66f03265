//! Holds a solution's grade against what its problem declares for it.

use crate::model::results::{CaseResult, Grade, Marking, Outcome};
use crate::model::{ROUNDING_ERROR, Verdict};
use crate::problem::{Expectation, NamePattern, Problem};
use crate::text;

/// A finding quotes this much of a compiler's errors.
const ERROR_LINES: usize = 6;
const ERROR_COLUMNS: usize = 200;

/// How a grade breaks what was declared for it, if it does. The words follow the solution's name.
pub fn breach(problem: &Problem, expectation: &Expectation, grade: &Grade) -> Option<String> {
    // Only a plain verdict can declare a compile error.
    if let Outcome::DoesNotCompile { errors } = &grade.outcome
        && !matches!(expectation, Expectation::Verdict(_))
    {
        return Some(format!("does not compile:\n{}", first_errors(errors)));
    }
    if let Some(deduction) = grade.deductions.first()
        && grade.verdict() == Verdict::Accepted
        && is_meant_to_pass(expectation)
    {
        return Some(format!("breaks the {}", deduction.reason));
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
        Expectation::PartOfThePoints => {
            let verdict = grade.verdict();
            let is_between = |score| score > 0.0 && score < grade.max_score;
            if verdict == Verdict::Partial
                || Marking::by_rules(grade)
                    .mark(grade.score())
                    .is_some_and(is_between)
            {
                return None;
            }
            Some(format!("should get part of the points, but got {verdict}"))
        }
        Expectation::Message { scope, text } => {
            let is_said = cases_in(grade, scope.as_ref())
                .iter()
                .filter_map(|case| case.detail.as_ref()?.staff_message.as_ref())
                .any(|message| message.contains(text));
            if is_said {
                return None;
            }
            Some(format!("never makes the validator say `{text}`"))
        }
    }
}

fn is_meant_to_pass(expectation: &Expectation) -> bool {
    matches!(expectation, Expectation::Verdict(wanted) | Expectation::Graded(wanted) if wanted[..] == [Verdict::Accepted])
}

fn first_errors(errors: &str) -> String {
    text::first_lines(errors, ERROR_LINES, ERROR_COLUMNS)
}

/// "WA or TLE".
fn either(verdicts: &[Verdict]) -> String {
    let codes: Vec<_> = verdicts.iter().map(Verdict::to_string).collect();
    codes.join(" or ")
}

fn cases_in<'a>(grade: &'a Grade, scope: Option<&NamePattern>) -> Vec<&'a CaseResult> {
    let is_in_scope = |case: &&CaseResult| scope.is_none_or(|scope| scope.matches(&case.name));
    grade.cases.iter().filter(is_in_scope).collect()
}

/// Some formats have rules of their own for which failure gives a solution its verdict.
fn verdict_by_groups(problem: &Problem, grade: &Grade) -> Verdict {
    let Some(groups) = &problem.authoring.grading else {
        return grade.verdict();
    };
    let cases: Vec<_> = grade.cases.iter().cloned().map(Some).collect();
    groups.marks(&cases).verdict
}

fn wrong_verdict(grade: &Grade, verdict: Verdict, wanted: &[Verdict]) -> Option<String> {
    if wanted.contains(&verdict) {
        return None;
    }
    let mut breach = format!("should get {}, but got {verdict}", either(wanted));
    if let Some((_, case)) = grade.failures().find(|(_, case)| case.verdict == verdict) {
        breach += &format!(" on {}", case.name);
    } else if let Some(errors) = grade.message() {
        breach += &format!(":\n{}", first_errors(errors));
    }
    Some(breach)
}

fn wrong_cases(
    cases: &[&CaseResult],
    permitted: Option<&[Verdict]>,
    required: Option<&[Verdict]>,
) -> Option<String> {
    if let Some(permitted) = permitted
        && let Some(stray) = cases.iter().find(|case| !permitted.contains(&case.verdict))
    {
        return Some(format!(
            "may only get {}, but got {} on {}",
            either(permitted),
            stray.verdict,
            stray.name
        ));
    }
    if let Some(required) = required
        && !cases.iter().any(|case| required.contains(&case.verdict))
    {
        let required = either(required);
        return Some(format!("must get {required} on some case, and does not"));
    }
    None
}

fn wrong_score(grade: &Grade, group: Option<&str>, least: f64, most: f64) -> Option<String> {
    let score = match group {
        Some(name) => {
            let group = grade.groups().iter().find(|group| group.name == name);
            group.map(|group| group.score)
        }
        None => grade.score(),
    };
    let scored = match score {
        Some(score) if (least - ROUNDING_ERROR..=most + ROUNDING_ERROR).contains(&score) => {
            return None;
        }
        Some(score) => text::points(score),
        None => "nothing".to_owned(),
    };
    Some(format!(
        "should score from {least} to {most}, but scored {scored}"
    ))
}
