//! What a student may see. All that reaches students passes through here.

use std::sync::Arc;

use crate::model::results::{Basis, CaseInfo, CaseResult, Outcome, ProblemInfo, SubmissionResult};
use crate::model::{Reveal, Verdict};

/// The real cause may quote a checker or a secret case.
const OUR_FAILURE: &str =
    "The grader failed on this submission. That is not your fault, and it costs you no marks.";

/// Of a case that is not revealed, only the name and the verdict remain: a program can put its
/// input into its output, its exit code, its time or its memory use. Where the problem is not
/// known, no case is revealed.
pub fn for_student(result: &SubmissionResult, problem: Option<&ProblemInfo>) -> SubmissionResult {
    let reveal = problem.map_or(Reveal::None, |problem| problem.reveal);
    let known = problem.map_or(&[][..], |problem| &problem.cases);
    let reveals = |info: &CaseInfo, name: &str| info.name == name && reveal.shows(info.sample);

    let mut result = result.clone();
    let grade = &mut result.grade;
    for (index, case) in grade.cases.iter_mut().enumerate() {
        let may_show = known.get(index).is_some_and(|it| reveals(it, &case.name));
        if !may_show || case.verdict == Verdict::JudgeError {
            *case = CaseResult::not_run(&case.name, case.verdict, None);
        } else if let Some(detail) = &mut case.detail {
            Arc::make_mut(detail).staff_message = None;
        }
    }
    grade.hints.retain_mut(|hint| {
        let Some(name) = &hint.quotes_case else {
            return true;
        };
        if known.iter().any(|info| reveals(info, name)) {
            return true;
        }
        let Some(discreet) = hint.without_case.take() else {
            return false;
        };
        hint.advice = discreet;
        // A program can choose the columns that its trace points at.
        hint.line = hint.line.take().map(|line| line.marking_all());
        hint.quotes_case = None;
        true
    });
    if grade.verdict() == Verdict::JudgeError {
        let message = Some(OUR_FAILURE.to_owned());
        match &mut grade.outcome {
            Outcome::Saved(saved) => saved.message = message,
            outcome => *outcome = Outcome::OurFailure { cause: message },
        }
    }
    if reveal != Reveal::All {
        result.counterexample.take_if(|found| found.secret);
    }
    // Until staff accept such an input, it may be a false accusation.
    result
        .counterexample
        .take_if(|found| found.basis == Some(Basis::Beyond));
    result.unexplained = None;
    result
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::results::{Advice, Counterexample, Detail, Hint};
    use crate::report::samples::{result, scored};

    const NAMES: [&str; 2] = ["sample/1", "secret/1"];

    fn problem(reveal: Reveal) -> ProblemInfo {
        let info = |name: &str| CaseInfo {
            name: name.to_owned(),
            sample: name == NAMES[0],
            ..CaseInfo::default()
        };
        ProblemInfo {
            reveal,
            cases: NAMES.map(info).to_vec(),
            ..ProblemInfo::default()
        }
    }

    fn failing(outcome: Outcome) -> SubmissionResult {
        let case = |name| CaseResult {
            cpu_ms: 7.0,
            detail: Some(Arc::new(Detail {
                staff_message: Some("the answer is 42".into()),
                ..Detail::default()
            })),
            ..CaseResult::not_run(name, Verdict::WrongAnswer, Some("differs".into()))
        };
        result("student-01", outcome, NAMES.map(case).to_vec())
    }

    #[test]
    fn only_revealed_cases_keep_what_was_seen_on_them() {
        for (reveal, kept) in [
            (Reveal::All, [true, true]),
            (Reveal::Samples, [true, false]),
            (Reveal::None, [false, false]),
        ] {
            let shown = for_student(&failing(scored(0.0)), Some(&problem(reveal)));
            for (case, is_kept) in shown.grade.cases.iter().zip(kept) {
                let bare = CaseResult::not_run(&case.name, Verdict::WrongAnswer, None);
                assert_eq!(*case != bare, is_kept, "{reveal:?} {}", case.name);
            }
        }
    }

    #[test]
    fn an_input_beyond_the_cases_is_for_staff_whatever_is_revealed() {
        for (basis, is_shown) in [(Basis::Inferred, true), (Basis::Beyond, false)] {
            let mut result = failing(scored(0.0));
            result.counterexample = Some(Counterexample {
                input: "0".into(),
                expected: "0".into(),
                actual: "1".into(),
                verdict: Verdict::WrongAnswer,
                message: None,
                stderr: None,
                picture: None,
                unstable: false,
                secret: false,
                basis: Some(basis),
            });
            let shown = for_student(&result, Some(&problem(Reveal::All)));
            assert_eq!(shown.counterexample.is_some(), is_shown, "{basis:?}");
        }
    }

    #[test]
    fn words_for_staff_are_never_shown() {
        let cause = Some("the answer is 42".to_owned());
        let shown = for_student(
            &failing(Outcome::OurFailure { cause }),
            Some(&problem(Reveal::All)),
        );
        assert!(!format!("{shown:?}").contains("42"));
    }

    #[test]
    fn a_hint_that_quotes_a_secret_case_is_dropped() {
        let mut result = failing(scored(0.0));
        let hint = |name: &str| Hint {
            quotes_case: Some(name.to_owned()),
            ..Advice::OffBy(1).into()
        };
        result.grade.hints = NAMES.map(hint).to_vec();
        let shown = for_student(&result, Some(&problem(Reveal::Samples)));
        assert_eq!(shown.grade.hints, [hint(NAMES[0])]);
    }
}
