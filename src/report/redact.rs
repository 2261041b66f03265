//! What a student may see. All that reaches students passes through here.

use std::sync::Arc;

use crate::model::results::{CaseInfo, CaseResult, Detail, ProblemInfo, SubmissionResult};
use crate::model::{Reveal, Verdict};

const OUR_FAILURE: &str =
    "The grader failed on this submission. That is not your fault, and it costs you no marks.";

/// Of a case that is not revealed, only the name and the verdict remain: a program can put its
/// input into its output, its exit code, its time or its memory use.
pub fn for_student(result: &SubmissionResult, problem: Option<&ProblemInfo>) -> SubmissionResult {
    let is_revealed = |case: &CaseInfo| match problem.map(|problem| problem.reveal) {
        Some(Reveal::All) => true,
        Some(Reveal::Samples) => case.sample,
        _ => false,
    };
    let known = problem.map_or(&[][..], |problem| &problem.cases);
    let mut result = result.clone();
    for (index, case) in result.cases.iter_mut().enumerate() {
        let may_show = known
            .get(index)
            .is_some_and(|info| info.name == case.name && is_revealed(info));
        if may_show && case.verdict != Verdict::JudgeError {
            case.detail = case.detail.take().map(|detail| {
                Arc::new(Detail {
                    staff_message: None,
                    ..Arc::unwrap_or_clone(detail)
                })
            });
        } else {
            *case = CaseResult::not_run(&case.name, case.verdict, None);
        }
    }
    result.hints.retain(|hint| {
        hint.quotes_case.as_ref().is_none_or(|name| {
            known
                .iter()
                .any(|case| case.name == *name && is_revealed(case))
        })
    });
    result.counterexample.take_if(|found| {
        found.secret && problem.is_none_or(|problem| problem.reveal != Reveal::All)
    });
    if result.verdict == Verdict::JudgeError {
        result.message = Some(OUR_FAILURE.into());
    }
    result
}
