//! `regen`: expected outputs from a solution.

use super::changes::{Change, Changes};
use super::{Events, Stage};
use crate::compare;
use crate::error::{Context, Error, Result, refuse};
use crate::files::Blob;
use crate::judge::{Judge, Tool, Trial};
use crate::model::{Comparison, Mode};
use crate::problem::{Case, Problem, Source};
use crate::text;

/// A failure names this many of the other cases that failed too.
const MOST_NAMED: usize = 6;
/// Equal lines around a changed answer.
const DIFF_CONTEXT: usize = 1;

struct Job<'a> {
    judge: &'a Judge<'a>,
    solution: Tool,
    only_check: bool,
    changes: Changes,
}

/// With `only_check`, returns the files that are stale or missing, and writes nothing.
pub fn regenerate(
    judge: &Judge<'_>,
    solution: &Source,
    only_check: bool,
    events: &dyn Events,
) -> Result<Vec<Change>> {
    let problem = judge.problem;
    problem.require_cases()?;
    if !problem.rules.checking.is_batch() {
        refuse!(
            "{} is interactive or multi-pass, so its answers do not come from a solution",
            problem.name()
        );
    }
    let job = Job {
        judge,
        solution: judge.reference(solution)?,
        only_check,
        changes: Changes::new(judge)?,
    };
    events.begin(Stage::Regenerating, problem.cases.len());
    // The solution's failure on one case does not stop the others, so that all can be named.
    let outcomes = judge.engine.map(&problem.cases, |case| {
        let outcome = job.answer(case);
        events.advance(1);
        match outcome {
            Ok(_) | Err(Error::Internal(_)) => Ok(outcome),
            Err(other) => Err(other),
        }
    })?;
    let mut bytes_printed = 0;
    let mut failures = Vec::new();
    for (case, outcome) in problem.cases.iter().zip(outcomes) {
        match outcome {
            Ok(bytes) => bytes_printed += bytes,
            Err(failure) => failures.push((case, failure)),
        }
    }
    fail_on_any(&failures, problem)?;
    if bytes_printed == 0 && problem.is_whole && !only_check {
        let what = "printed nothing on any case, so no file was changed; does it write to a file?";
        return Err(job.solution.fault(what, ""));
    }
    job.changes.finish(only_check)
}

fn fail_on_any(failures: &[(&Case, Error)], problem: &Problem) -> Result<()> {
    let [(case, first), others @ ..] = failures else {
        return Ok(());
    };
    let mut message = first.to_string();
    if !others.is_empty() {
        let names = others.iter().map(|(case, _)| &case.name);
        message += &format!("\nit also failed on {}", text::some_of(names, MOST_NAMED));
    }
    message += &format!(
        "\nno file was changed; to repeat it: gradekit regen {} --check --case {}",
        text::shell_word(&problem.location.argument),
        text::shell_word(&case.name)
    );
    Err(Error::internal(message))
}

impl Job<'_> {
    /// Runs the solution on one case, and notes the change, if any. Returns the answer's size.
    fn answer(&self, case: &Case) -> Result<u64> {
        let trial = self.judge.trial(case)?;
        let answer = checked_answer(self.judge, &self.solution, &trial)?;
        if case.expected.is_empty() {
            self.add_missing(case, &trial, &answer)?;
        } else if !(self.only_check && is_current(self.judge, &trial, &answer)?) {
            self.replace(case, &trial.expected, &answer)?;
        }
        Ok(answer.len())
    }

    fn add_missing(&self, case: &Case, trial: &Trial<'_>, answer: &Blob) -> Result<()> {
        // A checker may do without an answer, which a check then does not miss.
        if self.only_check
            && !self.judge.problem.rules.needs_answers()
            && let Ok(true) = self.judge.accepts(trial, answer)
        {
            return Ok(());
        }
        self.changes.write(&case.expected_slot, answer, None)
    }

    /// A file that differs only in how it was saved is left alone.
    fn replace(&self, case: &Case, old: &Blob, new: &Blob) -> Result<()> {
        let mode = match self.judge.problem.rules.comparison_for(&case.options).mode {
            Mode::Exact => Mode::Exact,
            _ => Mode::Lines,
        };
        let rules = Comparison {
            mode,
            ..Comparison::default()
        };
        let Some(mismatch) = compare::compare(&rules, old, new).trying_to("compare the outputs")?
        else {
            return Ok(());
        };
        let difference = compare::difference(&rules, old, new, mismatch, DIFF_CONTEXT)
            .trying_to("compare the outputs")?;
        for file in &case.expected {
            self.changes
                .write(&file.path, new, Some(difference.clone()))?;
        }
        Ok(())
    }
}

/// The solution's answer, which the problem's own checker must accept.
pub fn checked_answer(judge: &Judge<'_>, solution: &Tool, trial: &Trial<'_>) -> Result<Blob> {
    let answer = judge.answer(solution, trial)?;
    let has_checker = !judge.problem.rules.checking.compares();
    if has_checker && !judge.accepts(&with_answer(trial, &answer), &answer)? {
        let what = format!("gave an answer to {} that the checker rejects", trial.name);
        return Err(solution.fault(&what, ""));
    }
    Ok(answer)
}

/// Whether the stored answer and a right solution's `answer` accept each other.
pub fn is_current(judge: &Judge<'_>, trial: &Trial<'_>, answer: &Blob) -> Result<bool> {
    if judge.problem.rules.checking.compares() {
        return judge.accepts(trial, answer);
    }
    // A checker may well fail on an answer file that is stale.
    let accepts = |trial: &Trial<'_>, output| match judge.accepts(trial, output) {
        Err(Error::Internal(_)) => Ok(false),
        other => other,
    };
    Ok(accepts(trial, answer)? && accepts(&with_answer(trial, answer), &trial.expected)?)
}

fn with_answer<'a>(trial: &Trial<'a>, answer: &Blob) -> Trial<'a> {
    Trial {
        expected: answer.clone(),
        ..trial.clone()
    }
}
