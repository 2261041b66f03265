//! `regen`: expected outputs from a solution.

mod case;

use self::case::Job;
pub use self::case::Stale;
use super::changes::Change;
use super::{Events, Stage};
use crate::error::{Error, Result, refuse};
use crate::files::Blob;
use crate::judge::{Judge, Tool, Trial};
use crate::problem::{Case, Problem, Source};
use crate::text;

/// A failure names this many of the other cases that failed too.
const MOST_NAMED: usize = 6;

/// What `regen` did to one problem, or would do.
pub struct Regenerated {
    pub changes: Vec<Change>,
    /// What it leaves to a person, in the order of the cases.
    pub stale: Vec<Stale>,
}

/// With `only_check`, returns the files that are stale or missing, and writes nothing.
pub fn regenerate(
    judge: &Judge<'_>,
    solution: &Source,
    only_check: bool,
    events: &dyn Events,
) -> Result<Regenerated> {
    let problem = judge.problem;
    problem.require_cases()?;
    if !problem.rules.checking.is_batch() {
        refuse!(
            "{} is interactive or multi-pass, so its answers do not come from a solution",
            problem.name()
        );
    }
    let job = Job::new(judge, solution, only_check)?;
    events.begin(Stage::Regenerating, problem.cases.len());
    // The solution's failure on one case does not stop the others, so that all can be named.
    let outcomes = judge.engine.map(&problem.cases, |case| {
        let outcome = job.renew(case);
        events.advance(1);
        match outcome {
            Ok(_) | Err(Error::Internal(_)) => Ok(outcome),
            Err(other) => Err(other),
        }
    })?;
    let mut bytes_printed = 0;
    let mut stale = Vec::new();
    let mut failures = Vec::new();
    for (case, outcome) in problem.cases.iter().zip(outcomes) {
        match outcome {
            Ok(renewed) => {
                bytes_printed += renewed.bytes;
                stale.extend(renewed.stale);
            }
            Err(failure) => failures.push((case, failure)),
        }
    }
    fail_on_any(&failures, problem)?;
    let wants_output = problem.cases.iter().any(|it| it.options.suit_any_input());
    if bytes_printed == 0 && wants_output && problem.is_whole && !only_check {
        let what = "printed nothing on any case, so no file was changed; does it write to a file?";
        return Err(job.solution.fault(what, ""));
    }
    Ok(Regenerated {
        changes: job.changes.finish(only_check)?,
        stale,
    })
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

/// The solution's answer, which the problem's own checker must accept.
pub fn checked_answer(judge: &Judge<'_>, solution: &Tool, trial: &Trial<'_>) -> Result<Blob> {
    let answer = judge.answer(solution, trial)?;
    require_accepted(judge, solution, trial, &answer)?;
    Ok(answer)
}

fn require_accepted(
    judge: &Judge<'_>,
    solution: &Tool,
    trial: &Trial<'_>,
    answer: &Blob,
) -> Result<()> {
    let has_checker = !judge.problem.rules.checking.compares();
    if has_checker && !judge.accepts(&with_answer(trial, answer), answer)? {
        let what = format!("gave an answer to {} that the checker rejects", trial.name);
        return Err(solution.fault(&what, ""));
    }
    Ok(())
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
