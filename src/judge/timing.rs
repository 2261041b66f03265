//! The time limit of a package that leaves it to be inferred.

use super::{Engine, Judge, ScheduleOptions, Unobserved};
use crate::error::{Error, Result, refuse};
use crate::fingerprint::Fingerprint;
use crate::model::{Time, Verdict};
use crate::problem::{NamePattern, Problem};
use crate::submission::{NoProgram, Reader};

/// Times the right solutions, once for each version of them and of the cases on this machine.
/// Returns a warning where some of them could not be timed.
pub fn infer_time_limit(engine: &Engine, problem: &mut Problem) -> Result<Option<String>> {
    let Some(timing) = problem.allow_any_time() else {
        return Ok(None);
    };
    problem.require_cases()?;
    let mut solutions = problem.solutions()?;
    solutions.retain(|solution| solution.bounds_time || !solution.bounds_time_in.is_empty());
    let read = |source| {
        Reader::for_solutions(problem)
            .read(source)
            .map_err(NoProgram::for_one_of_many)
    };
    let submissions: Vec<_> = solutions
        .iter()
        .map(|solution| (solution, read(&solution.source)))
        .collect();

    let prints = submissions.iter().map(|(solution, read)| {
        Some((
            engine
                .builder
                .fingerprint(read.as_ref().ok()?, &problem.submissions.languages)
                .ok()?,
            &solution.bounds_time_in,
        ))
    });
    let inputs = engine.map(&problem.cases, |case| Ok(case.input.read()?.digest().ok()))?;
    let key = Fingerprint::of_result("time limit")
        .bytes(format!(
            "{timing:?} {:?} {inputs:?}",
            Vec::from_iter(prints)
        ))
        .finish();
    let (limit, untimed) = match engine.cache().get_value(&key) {
        Some(known) => known,
        None => {
            let (judge, plan) = (
                Judge::new(engine, problem),
                ScheduleOptions {
                    every_case: true,
                    ..ScheduleOptions::default()
                },
            );
            let results = engine.map(&submissions, |(solution, read)| {
                if solution.bounds_time {
                    return judge.grade(&solution.name, read, &plan, &Unobserved);
                }
                let (mut part, scopes) = (problem.clone(), solution.bounds_time_in.iter());
                let scopes = Vec::from_iter(scopes.map(|scope| NamePattern::within_folders(scope)));
                part.keep_cases(|case| scopes.iter().any(|scope| scope.matches(&case.name)));
                Judge::new(engine, &part).grade(&solution.name, read, &plan, &Unobserved)
            })?;
            engine.cancel().check()?;
            let (timed, untimed): (Vec<_>, Vec<_>) = results
                .iter()
                .partition(|result| result.slowest().is_some() && result.score.is_some());
            let finished = timed
                .iter()
                .flat_map(|result| &result.cases)
                .filter(|case| case.verdict != Verdict::TimeLimit);
            let Some(slowest) = finished.map(|case| case.cpu_ms).reduce(f64::max) else {
                if let Some(cause) = untimed.iter().find_map(|result| result.judge_error()) {
                    return Err(Error::internal(format!(
                        "cannot infer the time limit of {}: {cause}",
                        problem.name()
                    )));
                }
                refuse!(
                    "{} has no time limit, and no accepted solution that runs here to infer one from; give --time-limit",
                    problem.name()
                );
            };
            let steps = (Time::from_ms(slowest * timing.multiplier)
                .0
                .div_duration_f64(timing.resolution))
            .ceil()
            .max(1.0);
            let measured = (
                timing.resolution.mul_f64(steps),
                Vec::from_iter(untimed.iter().map(|result| result.submission.clone())),
            );
            engine.cache().put_value(&key, &measured);
            measured
        }
    };
    problem.rules.limits.time = limit;
    let untimed: Vec<String> = untimed;
    Ok((!untimed.is_empty()).then(|| {
        format!(
            "the time limit was inferred without {}, which did not run here",
            untimed.join(", ")
        )
    }))
}
