//! Chooses the failing inputs on which a program gets a second look, and puts what is found among
//! its hints.

use serde::{Deserialize, Serialize};

use super::growth;
use super::stress::{FailingInput, trial_without_answer};
use crate::build::Program;
use crate::error::{Error, Result};
use crate::judge::{Failure, Judge, Trial};
use crate::model::results::{Advice, Grade, Hint};
use crate::model::{Reveal, Verdict};
use crate::problem::Problem;
use crate::submission::Submission;

/// A failing input that a search made up, and that the student may see.
#[derive(Clone, Serialize, Deserialize)]
pub struct SmallInput {
    input: Vec<u8>,
    expected: Vec<u8>,
    verdict: Verdict,
}

impl SmallInput {
    /// A larger one is no better to look at than a case, and would swell the journal.
    const LARGEST: u64 = 64 * 1024;

    pub fn of(found: &FailingInput) -> Option<Self> {
        if found.input.len() + found.expected.len() > Self::LARGEST {
            return None;
        }
        Some(Self {
            input: found.input.head(Self::LARGEST).ok()?,
            expected: found.expected.head(Self::LARGEST).ok()?,
            verdict: found.counterexample.verdict,
        })
    }
}

/// A program that has failed.
pub struct FailedProgram<'a> {
    pub submission: &'a Submission,
    pub grade: &'a Grade,
    pub small_input: Option<&'a SmallInput>,
}

/// Whether a second look could tell more than the hints that `grade` has.
pub fn is_wanted(problem: &Problem, grade: &Grade) -> bool {
    let has_failed = grade.score().is_some() && grade.failures().next().is_some();
    // What goes wrong after such a cause only follows from it.
    let is_explained = grade.hints.iter().any(|hint| is_whole_cause(&hint.advice));
    // A dialogue or a suite has no input that the program could be run on alone.
    let can_run_alone =
        problem.rules.checking.is_batch() && !smallest_failures(problem, grade).is_empty();
    has_failed && !is_explained && can_run_alone
}

/// What a second look finds. Only an interruption is an error.
pub fn findings(judge: &Judge<'_>, failed: &FailedProgram<'_>) -> Result<Vec<Hint>> {
    let mut found = Vec::new();
    if judge.problem.rules.checking.is_batch()
        && let Ok(program) = judge.build(failed.submission)
        && let Err(Error::Interrupted) = look(judge, failed, &program, &mut found)
    {
        return Err(Error::Interrupted);
    }
    judge.engine.cancel().check()?;
    Ok(found)
}

/// Tries the inputs in turn, until one explains the wrong answers and crashes, and one the timeouts.
fn look(
    judge: &Judge<'_>,
    failed: &FailedProgram<'_>,
    program: &Program,
    found: &mut Vec<Hint>,
) -> Result<()> {
    let problem = judge.problem;
    let mut inputs = Vec::new();
    if let Some(small) = failed.small_input {
        let trial = Trial {
            expected: small.expected.clone().into(),
            ..trial_without_answer(problem, small.input.clone().into())
        };
        inputs.push((trial, small.verdict, None));
    }
    for index in smallest_failures(problem, failed.grade) {
        let result = &failed.grade.cases[index];
        let trial = judge.trial(&problem.cases[index])?;
        inputs.push((trial, result.verdict, Some(result.name.as_str())));
    }

    let mut has_timeout_finding = false;
    let mut has_other_finding = false;
    for (trial, verdict, case) in &inputs {
        let is_explained = match verdict {
            Verdict::TimeLimit => &mut has_timeout_finding,
            _ => &mut has_other_finding,
        };
        if *is_explained {
            continue;
        }
        let findings = judge.diagnose(&Failure {
            submission: failed.submission,
            program,
            grade: failed.grade,
            trial,
            verdict: *verdict,
            case: *case,
        })?;
        *is_explained = !findings.is_empty();
        for finding in findings {
            if !found.iter().any(|known| is_same_finding(known, &finding)) {
                found.push(finding);
            }
        }
    }
    if failed
        .grade
        .failures()
        .any(|(_, it)| it.verdict == Verdict::TimeLimit)
    {
        found.extend(growth::hint(judge, program)?);
    }
    Ok(())
}

/// One case for each verdict, with timeouts last. It is the smallest of those that students may
/// see, where there are any, since only there may a finding tell the values.
fn smallest_failures(problem: &Problem, grade: &Grade) -> Vec<usize> {
    let mut failures: Vec<_> = grade.failures().collect();
    failures.retain(|(index, _)| problem.cases[*index].options.suite_test.is_none());
    failures.sort_by_key(|(index, result)| {
        let case = &problem.cases[*index];
        let is_withheld = problem.reveal == Reveal::Samples && !case.sample;
        let is_timeout = result.verdict == Verdict::TimeLimit;
        (is_timeout, is_withheld, case.input.size)
    });
    let mut verdicts = Vec::new();
    let mut chosen = Vec::new();
    for (index, result) in failures {
        if !verdicts.contains(&result.verdict) {
            verdicts.push(result.verdict);
            chosen.push(index);
        }
    }
    chosen
}

fn is_same_finding(a: &Hint, b: &Hint) -> bool {
    let place = |hint: &Hint| hint.line.as_ref().map(|line| line.place.clone());
    a.advice.code() == b.advice.code() && place(a) == place(b)
}

/// Evidence outranks a guess. A finding takes the place of the hint with its code, and a fault that
/// was found leaves no room for guesses from the output's shape. Only a known mistake comes first.
pub fn add(hints: &mut Vec<Hint>, findings: Vec<Hint>) {
    let has_found_a_fault = findings.iter().any(|it| !is_about_time(&it.advice));
    hints.retain(|hint| {
        let code = hint.advice.code();
        let is_replaced = findings.iter().any(|it| it.advice.code() == code);
        let is_outranked = has_found_a_fault && is_guess(&hint.advice);
        !is_replaced && !is_outranked
    });
    let (about_time, faults): (Vec<_>, Vec<_>) = findings
        .into_iter()
        .partition(|it| is_about_time(&it.advice));
    let (mistakes, others): (Vec<_>, Vec<_>) = hints
        .drain(..)
        .partition(|it| matches!(it.advice, Advice::Worded { .. }));
    let (placed, unplaced) = others.into_iter().partition(|it| it.line.is_some());
    *hints = [mistakes, faults, placed, about_time, unplaced].concat();
}

fn is_about_time(advice: &Advice) -> bool {
    matches!(advice.code(), "slow-line" | "growth")
}

pub(super) fn is_whole_cause(advice: &Advice) -> bool {
    matches!(
        advice,
        Advice::ReadsFile { .. }
            | Advice::NeverCalled { .. }
            | Advice::MissingFunction { .. }
            | Advice::UnreachableFunction { .. }
    )
}

fn is_guess(advice: &Advice) -> bool {
    matches!(
        advice,
        Advice::NoOutput
            | Advice::SometimesNoOutput
            | Advice::ExtraOutput
            | Advice::OffBy(_)
            | Advice::OutputNeverChanges
            | Advice::SameWrongOutput
    )
}
