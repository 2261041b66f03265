//! How far the time limit lies from the solutions on both sides of it. Each solution is measured
//! against its own language's limit, so times here are shares of a limit: 1.0 is all of it.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::{GradedSolution, Verifier};
use crate::error::Result;
use crate::judge::Judge;
use crate::model::results::{
    CaseResult, Grade, Observation, Severity, SkipReason, TimeShare, TooSlow,
};
use crate::model::{Limits, Time, Verdict};
use crate::problem::Problem;

/// A solution that is too slow is timed up to this many times its limit.
const PATIENCE: u32 = 3;
/// A right solution that uses more of its limit may fail on a slower machine.
const MOST_FOR_RIGHT: f64 = 0.5;
/// A too-slow solution that needs less may pass on a faster machine.
const LEAST_FOR_TOO_SLOW: f64 = 1.5;

impl Verifier<'_> {
    pub(super) fn check_time_limit(&mut self) -> Result<()> {
        let problem = self.judge.problem;
        let Some(slowest_right) = slowest_right(problem, &self.graded) else {
            return Ok(());
        };
        // Timing them takes more timeouts, of which these flags ask for few. And the cases that
        // `--case` leaves out may be the slowest.
        let flags = &self.options.schedule;
        let fastest_too_slow =
            if flags.fail_fast || flags.max_timeouts.is_some() || !problem.is_whole {
                None
            } else {
                fastest_too_slow(self.judge, &self.graded)?
            };
        let is_tight = slowest_right.share > MOST_FOR_RIGHT
            || fastest_too_slow
                .as_ref()
                .is_some_and(|it| it.time.share < LEAST_FOR_TOO_SLOW);
        let severity = if is_tight {
            Severity::Warning
        } else {
            Severity::Note
        };
        let limit = Time(problem.rules.limits.time);
        self.say(
            severity,
            Observation::TimeMargins {
                limit,
                slowest_right,
                fastest_too_slow,
            },
        );
        Ok(())
    }
}

fn limits_of(problem: &Problem, graded: &GradedSolution) -> Limits {
    match graded.candidate.language() {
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

fn slowest_right(problem: &Problem, graded: &[GradedSolution]) -> Option<TimeShare> {
    let timed = |graded: &GradedSolution| {
        let limit = Time(limits_of(problem, graded).time);
        // A right solution's timeout is a fault already, and tells nothing of what it needs.
        let finished = under_the_limit(problem, &graded.grade)
            .filter(|case| case.verdict != Verdict::TimeLimit);
        Some(TimeShare {
            solution: graded.candidate.solution.name.clone(),
            share: finished.map(|case| case.cpu_ms).reduce(f64::max)? / limit.ms(),
        })
    };
    graded
        .iter()
        .filter(|graded| graded.candidate.solution.is_right())
        .filter_map(timed)
        .max_by(|a, b| a.share.total_cmp(&b.share))
}

fn fastest_too_slow(judge: &Judge<'_>, graded: &[GradedSolution]) -> Result<Option<TooSlow>> {
    let is_too_slow = |graded: &&GradedSolution| {
        let solution = &graded.candidate.solution;
        let mut cases = under_the_limit(judge.problem, &graded.grade);
        !solution.is_right()
            && !solution.is_partial()
            && !solution.expectations.is_empty()
            && graded.grade.verdict() == Verdict::TimeLimit
            && cases.any(|case| case.verdict == Verdict::TimeLimit)
    };
    let too_slow: Vec<_> = graded.iter().filter(is_too_slow).collect();
    let timed = judge.engine.map(&too_slow, |&graded| {
        let share = share_needed(judge, graded)?;
        Ok(TooSlow {
            time: TimeShare {
                solution: graded.candidate.solution.name.clone(),
                share: share.unwrap_or(PATIENCE.into()),
            },
            was_stopped: share.is_none(),
        })
    })?;
    Ok(timed
        .into_iter()
        .min_by(|a, b| a.time.share.total_cmp(&b.time.share)))
}

/// The cases that a solution was or may be too slow for. The largest come first, as one of those
/// most likely ends the timing.
fn slow_cases(judge: &Judge<'_>, grade: &Grade) -> Vec<usize> {
    let cases = &judge.problem.cases;
    let mut seen = HashSet::new();
    let mut slow = Vec::new();
    for (index, result) in grade.cases.iter().enumerate() {
        let may_be_slow = result.verdict == Verdict::TimeLimit
            || result.skip_reason == Some(SkipReason::GroupLost);
        if may_be_slow && !cases[index].is_suite_test() && seen.insert(judge.twins.first(index)) {
            slow.push(index);
        }
    }
    slow.sort_by_key(|index| Reverse(cases[*index].input.size));
    slow
}

/// Runs a solution again, with more time. It is `None` where even that is not enough.
fn share_needed(judge: &Judge<'_>, graded: &GradedSolution) -> Result<Option<f64>> {
    let Ok(submission) = &graded.candidate.submission else {
        return Ok(None);
    };
    let Ok(program) = judge.build(submission) else {
        return Ok(None);
    };
    let usual = limits_of(judge.problem, graded);
    let patient = Limits {
        time: usual.time * PATIENCE,
        wall: None,
        ..usual
    };
    let mut most_ms: f64 = 0.0;
    for index in slow_cases(judge, &graded.grade) {
        let trial = judge.trial(&judge.problem.cases[index])?;
        let result = judge.judge_within(&program, patient, &trial)?.result;
        if result.verdict == Verdict::TimeLimit {
            return Ok(None);
        }
        most_ms = most_ms.max(result.cpu_ms);
    }
    Ok(Some(most_ms / Time(usual.time).ms()))
}
