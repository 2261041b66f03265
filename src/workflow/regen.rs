//! Expected outputs from a solution.

use std::sync::atomic::{AtomicBool, Ordering};

use super::Progress;
use super::changes::{Change, Changes};
use crate::compare;
use crate::error::{Context, Error, Result, refuse};
use crate::files::Blob;
use crate::judge::{Judge, Tool, Trial};
use crate::model::{Comparison, Mode};
use crate::problem::{Case, Source};
use crate::text;

/// With `only_check`, returns the files that are stale or missing, and writes nothing.
pub fn regenerate(
    judge: &Judge<'_>,
    solution: &Source,
    only_check: bool,
    progress: &dyn Progress,
) -> Result<Vec<Change>> {
    let problem = judge.problem;
    problem.require_cases()?;
    if !problem.rules.checking.is_batch() {
        refuse!(
            "{} is interactive or multi-pass, so its answers do not come from a solution",
            problem.name()
        );
    }
    let (solution, changes) = (judge.reference(solution)?, Changes::new(judge.engine)?);
    progress.begin("running the solution", problem.cases.len());
    let has_printed = AtomicBool::new(false);
    let failures = judge.engine.map(&problem.cases, |case| {
        let outcome = judge.trial(case).and_then(|trial| {
            let answer = checked_answer(judge, &solution, &trial)?;
            has_printed.fetch_or(answer.len() > 0, Ordering::Relaxed);
            refresh(judge, case, &trial, &answer, only_check, &changes)
        });
        progress.advance(1);
        match outcome {
            Err(Error::Internal(failure)) => Ok(Some((&case.name, failure))),
            other => other.map(|()| None),
        }
    })?;
    let failures = Vec::from_iter(failures.into_iter().flatten());
    if let Some(((name, first), others)) = failures.split_first() {
        let others = (!others.is_empty()).then(|| {
            format!(
                "\nit also failed on {}",
                text::some_of(others.iter().map(|it| it.0), 6)
            )
        });
        let (name, problem) = (
            text::shell_word(name),
            text::shell_word(&problem.location.argument),
        );
        let again = format!("gradekit regen {problem} --check --case {name}");
        return Err(Error::internal(format!(
            "{first}{}\nno file was changed; to repeat it: {again}",
            others.unwrap_or_default()
        )));
    }
    if !has_printed.into_inner() && problem.is_whole && !only_check {
        return Err(solution.fault(
            "printed nothing on any case, so no file was changed; does it write to a file?",
            "",
        ));
    }
    changes.finish(only_check)
}

/// The solution's answer, which the problem's own checker must accept.
pub fn checked_answer(judge: &Judge<'_>, solution: &Tool, trial: &Trial<'_>) -> Result<Blob> {
    let answer = judge.answer(solution, trial)?;
    if !judge.problem.rules.checking.compares()
        && !judge.passes(
            &Trial {
                expected: answer.clone(),
                ..trial.clone()
            },
            &answer,
        )?
    {
        return Err(solution.fault(
            &format!("gave an answer to {} that the checker rejects", trial.name),
            "",
        ));
    }
    Ok(answer)
}

fn refresh(
    judge: &Judge<'_>,
    case: &Case,
    trial: &Trial<'_>,
    answer: &Blob,
    only_check: bool,
    changes: &Changes,
) -> Result<()> {
    if case.expected.is_empty() {
        // With a checker, a case may do without an answer.
        let is_needed = !only_check
            || judge.problem.needs_answers()
            || !judge.passes(trial, answer).unwrap_or(false);
        return if is_needed {
            changes.write(&case.expected_slot, answer, None)
        } else {
            Ok(())
        };
    }
    if only_check && is_current(judge, trial, answer)? {
        return Ok(());
    }
    // A file that differs only in how it was saved is left alone.
    let is_exact = judge.problem.comparison_for(&case.options).mode == Mode::Exact;
    let rules = Comparison {
        mode: if is_exact { Mode::Exact } else { Mode::Lines },
        ..Comparison::default()
    };
    let old = &trial.expected;
    let Some(mismatch) = compare::compare(&rules, old, answer).trying_to("compare the outputs")?
    else {
        return Ok(());
    };
    let difference =
        compare::difference(&rules, old, answer, mismatch, 1).trying_to("compare the outputs")?;
    case.expected
        .iter()
        .try_for_each(|file| changes.write(&file.path, answer, Some(difference.clone())))
}

/// Whether the stored answer and a right solution's `answer` accept each other.
pub fn is_current(judge: &Judge<'_>, trial: &Trial<'_>, answer: &Blob) -> Result<bool> {
    if judge.problem.rules.checking.compares() {
        return judge.passes(trial, answer);
    }
    // A checker may well fail on an answer file that is stale.
    let accepts = |trial: &Trial<'_>, output| match judge.passes(trial, output) {
        Err(Error::Internal(_)) => Ok(false),
        other => other,
    };
    Ok(accepts(trial, answer)?
        && accepts(
            &Trial {
                expected: answer.clone(),
                ..trial.clone()
            },
            &trial.expected,
        )?)
}
