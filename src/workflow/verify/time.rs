//! How far the time limit lies from the solutions on both sides of it. Each solution is measured
//! against its own language's limit, so times here are shares of a limit: 1.0 is all of it.

use super::{GradedSolution, Verifier};
use crate::error::Result;
use crate::judge::Judge;
use crate::model::results::{CaseResult, Grade, Severity};
use crate::model::{Limits, Time, Verdict};
use crate::problem::Problem;

/// A solution that is too slow is timed up to this many times its limit.
const PATIENCE: u32 = 3;
/// A right solution that uses more of its limit may fail on a slower machine.
const MOST_FOR_RIGHT: f64 = 0.5;
/// A too-slow solution that needs less may pass on a faster machine.
const LEAST_FOR_TOO_SLOW: f64 = 1.5;

struct Timed<'a> {
    name: &'a str,
    share: f64,
}

impl Verifier<'_> {
    pub(super) fn check_time_limit(&mut self, graded: &[GradedSolution]) -> Result<()> {
        let problem = self.judge.problem;
        let Some(slowest) = slowest_right(problem, graded) else {
            return Ok(());
        };
        let mut is_tight = slowest.share > MOST_FOR_RIGHT;
        let mut text = format!(
            "time limit {}: the slowest right solution, {}, uses {}% of its limit",
            Time(problem.rules.limits.time),
            slowest.name,
            (slowest.share * 100.0).ceil()
        );
        if let Some(fastest) = fastest_too_slow(self.judge, graded)? {
            is_tight |= fastest.share < LEAST_FOR_TOO_SLOW;
            let amount = if fastest.share.is_finite() {
                format!("{:.0}%", fastest.share * 100.0)
            } else {
                format!("more than {}%", PATIENCE * 100)
            };
            text += &format!(
                "; the fastest too-slow one, {}, needs {amount}",
                fastest.name
            );
        }
        let severity = if is_tight {
            Severity::Warning
        } else {
            Severity::Note
        };
        self.say(severity, text);
        Ok(())
    }
}

fn limits_of(problem: &Problem, grade: &Grade) -> Limits {
    let name = grade.language.as_ref();
    match name.and_then(|name| problem.submissions.languages.get(name)) {
        Some(language) => language.limits(problem.rules.limits),
        None => problem.rules.limits,
    }
}

/// The results that the problem's time limit holds for. A suite has a limit of its own.
fn under_the_limit<'a>(
    problem: &'a Problem,
    grade: &'a Grade,
) -> impl Iterator<Item = &'a CaseResult> {
    std::iter::zip(&problem.cases, &grade.cases)
        .filter(|(case, _)| !case.is_suite_test())
        .map(|(_, result)| result)
        .filter(|result| !matches!(result.verdict, Verdict::Skipped | Verdict::JudgeError))
}

fn slowest_right<'a>(problem: &Problem, graded: &'a [GradedSolution]) -> Option<Timed<'a>> {
    let timed = |graded: &'a GradedSolution| {
        let limit = Time(limits_of(problem, &graded.grade).time);
        let times_ms = under_the_limit(problem, &graded.grade).map(|case| case.cpu_ms);
        Some(Timed {
            name: &graded.solution.name,
            share: times_ms.reduce(f64::max)? / limit.ms(),
        })
    };
    graded
        .iter()
        .filter(|graded| graded.solution.is_right())
        .filter_map(timed)
        .max_by(|a, b| a.share.total_cmp(&b.share))
}

fn fastest_too_slow<'a>(
    judge: &Judge<'_>,
    graded: &'a [GradedSolution],
) -> Result<Option<Timed<'a>>> {
    let too_slow: Vec<_> = graded
        .iter()
        .filter(|it| !it.solution.is_right() && it.grade.verdict() == Verdict::TimeLimit)
        .filter(|it| {
            under_the_limit(judge.problem, &it.grade).any(|case| case.verdict == Verdict::TimeLimit)
        })
        .collect();
    let timed = judge.engine.map(&too_slow, |&graded| {
        Ok(Timed {
            name: &graded.solution.name,
            share: share_needed(judge, graded)?,
        })
    })?;
    Ok(timed.into_iter().min_by(|a, b| a.share.total_cmp(&b.share)))
}

/// Runs a solution again, with more time, on the cases that it was too slow for. The share is
/// infinite where even that is not enough.
fn share_needed(judge: &Judge<'_>, graded: &GradedSolution) -> Result<f64> {
    let Ok(submission) = &graded.submission else {
        return Ok(f64::INFINITY);
    };
    let Ok(program) = judge.build(submission) else {
        return Ok(f64::INFINITY);
    };
    let usual = limits_of(judge.problem, &graded.grade);
    let patient = Limits {
        time: usual.time * PATIENCE,
        wall: None,
        ..usual
    };
    let mut most_ms: f64 = 0.0;
    for (index, case) in graded.grade.failures() {
        if case.verdict != Verdict::TimeLimit || judge.problem.cases[index].is_suite_test() {
            continue;
        }
        let trial = judge.trial(&judge.problem.cases[index])?;
        let result = judge.judge_within(&program, patient, &trial)?.result;
        if result.verdict == Verdict::TimeLimit {
            return Ok(f64::INFINITY);
        }
        most_ms = most_ms.max(result.cpu_ms);
    }
    Ok(most_ms / Time(usual.time).ms())
}
