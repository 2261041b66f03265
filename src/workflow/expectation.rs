//! Holds a solution's result against what its problem declares for it.

use crate::model::Verdict;
use crate::model::results::{CaseResult, SubmissionResult};
use crate::problem::{Expectation, NamePattern, Problem};
use crate::text;

/// How a result breaks what was declared for it, if it does.
pub fn breach(
    problem: &Problem,
    expectation: &Expectation,
    result: &SubmissionResult,
) -> Option<String> {
    let either = |verdicts: &[Verdict]| {
        verdicts
            .iter()
            .map(Verdict::to_string)
            .collect::<Vec<_>>()
            .join(" or ")
    };
    let got = |verdict: Verdict, wanted: &[Verdict]| {
        let place = result
            .failures()
            .find(|(_, case)| case.verdict == verdict)
            .map(|(_, case)| format!(" on {}", case.name));
        let errors = result
            .message
            .as_ref()
            .map(|errors| format!(":\n{}", text::first_lines(errors, 6, 200)));
        (!wanted.contains(&verdict)).then(|| {
            format!(
                "should get {}, but got {verdict}{}",
                either(wanted),
                place.or(errors).unwrap_or_default()
            )
        })
    };
    let within = |scope: &Option<NamePattern>| {
        Vec::from_iter(
            result
                .cases
                .iter()
                .filter(|case| scope.as_ref().is_none_or(|it| it.matches(&case.name))),
        )
    };
    match expectation {
        Expectation::Verdict(wanted) => got(result.verdict, wanted),
        _ if result.verdict == Verdict::CompileError => Some(format!(
            "does not compile:\n{}",
            text::first_lines(result.message.as_ref()?, 6, 200)
        )),
        Expectation::Graded(wanted) => {
            let cases = Vec::from_iter(result.cases.iter().cloned().map(Some));
            got(
                problem
                    .authoring
                    .grading
                    .as_ref()
                    .map_or(result.verdict, |groups| groups.marks(&cases).verdict),
                wanted,
            )
        }
        Expectation::Cases {
            scope,
            permitted,
            required,
        } => {
            let cases = within(scope);
            let stray = permitted.as_ref().and_then(|permitted| {
                Some((
                    cases
                        .iter()
                        .find(|case| !permitted.contains(&case.verdict))?,
                    permitted,
                ))
            });
            let lacking = required
                .as_ref()
                .filter(|required| !cases.iter().any(|case| required.contains(&case.verdict)));
            let stray = stray.map(|(case, permitted)| {
                format!(
                    "may only get {}, but got {} on {}",
                    either(permitted),
                    case.verdict,
                    case.name
                )
            });
            stray.or(lacking.map(|required| {
                format!("must get {} on some case, and does not", either(required))
            }))
        }
        Expectation::Score { group, least, most } => {
            let score = group.as_ref().map_or(result.score, |name| {
                result
                    .groups
                    .iter()
                    .find(|group| group.name == *name)
                    .map(|group| group.score)
            });
            score
                .is_none_or(|score| score < least - 1e-6 || score > most + 1e-6)
                .then(|| {
                    format!(
                        "should score from {least} to {most}, but scored {}",
                        score.map_or("nothing".into(), text::points)
                    )
                })
        }
        Expectation::PartOfThePoints => {
            let is_part = result.verdict == Verdict::Partial
                || result
                    .score
                    .is_some_and(|score| score > 0.0 && score < result.max_score);
            (!is_part).then(|| format!("should get part of the points, but got {}", result.verdict))
        }
        Expectation::Message { scope, text } => {
            let says = |case: &&CaseResult| {
                case.detail
                    .as_ref()
                    .and_then(|detail| detail.staff_message.as_ref())
                    .is_some_and(|message| message.contains(text))
            };
            (!within(scope).iter().any(says))
                .then(|| format!("never makes the validator say `{text}`"))
        }
    }
}
