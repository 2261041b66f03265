//! The time limit of a package that leaves it to be inferred from its right solutions.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::solutions::{Candidate, Runtimes};
use crate::error::{Error, Result, refuse};
use crate::fingerprint::Fingerprint;
use crate::judge::{Engine, Judge, ScheduleOptions, Unobserved};
use crate::model::results::Grade;
use crate::model::{Time, Verdict, Warning};
use crate::problem::{NamePattern, Problem, Timing};

#[derive(Serialize, Deserialize)]
struct Measurement {
    limit: Duration,
    /// The solutions that did not run here.
    untimed: Vec<String>,
}

/// Sets the problem's time limit, where it has none yet. The solutions are timed once for each
/// version of them and of the cases on this machine.
pub fn infer_time_limit(engine: &Engine, problem: &mut Problem) -> Result<Option<Warning>> {
    infer_time_limit_on(engine, problem, Runtimes::default())
}

/// [`infer_time_limit`], with the solutions on these runtimes.
pub fn infer_time_limit_on(
    engine: &Engine,
    problem: &mut Problem,
    runtimes: Runtimes<'_>,
) -> Result<Option<Warning>> {
    let Some(timing) = problem.rules.allow_any_time() else {
        return Ok(None);
    };
    problem.require_cases()?;
    let mut solutions = Vec::new();
    for solution in problem.solutions()? {
        if solution.bounds_time || !solution.bounds_time_in.is_empty() {
            solutions.push(Candidate::read(engine, problem, solution, runtimes));
        }
    }

    let key = cache_key(engine, problem, timing, &solutions)?;
    let measurement = match engine.cache().get_value(&key) {
        Some(known) => known,
        None => {
            let fresh = measure(engine, problem, timing, &solutions)?;
            engine.cache().put_value(&key, &fresh);
            fresh
        }
    };
    problem.rules.limits.time = measurement.limit;
    if measurement.untimed.is_empty() {
        return Ok(None);
    }
    Ok(Some(Warning::Untimed {
        solutions: measurement.untimed,
    }))
}

fn cache_key(
    engine: &Engine,
    problem: &Problem,
    timing: Timing,
    solutions: &[Candidate],
) -> Result<Fingerprint> {
    let mut key = Fingerprint::of_result("time limit").value(&timing);
    for timed in solutions {
        let languages = &problem.submissions.languages;
        let program = match &timed.submission {
            Ok(submission) => engine.builder().fingerprint(submission, languages).ok(),
            Err(_) => None,
        };
        key = key.value(&program).value(&timed.solution.bounds_time_in);
    }
    let inputs = engine.map(&problem.cases, |case| Ok(case.input.read()?.digest().ok()))?;
    for input in inputs {
        key = key.value(&input.map(<[u8; 32]>::from));
    }
    Ok(key.finish())
}

fn measure(
    engine: &Engine,
    problem: &Problem,
    timing: Timing,
    solutions: &[Candidate],
) -> Result<Measurement> {
    let judge = Judge::new(engine, problem);
    let grades = engine.map(solutions, |timed| grade(&judge, timed))?;
    engine.cancel().check()?;

    let mut times_ms = Vec::new();
    let mut untimed = Vec::new();
    for (timed, grade) in solutions.iter().zip(&grades) {
        if grade.slowest().is_none() || grade.score().is_none() {
            untimed.push(timed.solution.name.clone());
            continue;
        }
        let cases = grade.cases.iter();
        let finished = cases.filter(|case| case.verdict != Verdict::TimeLimit);
        times_ms.extend(finished.map(|case| case.cpu_ms));
    }
    let Some(slowest_ms) = times_ms.into_iter().reduce(f64::max) else {
        let name = problem.name();
        if let Some(cause) = grades.iter().find_map(Grade::judge_error) {
            return Err(Error::internal(format!(
                "cannot infer the time limit of {name}: {cause}"
            )));
        }
        refuse!(
            "{name} has no time limit, and no accepted solution that runs here to infer one from; \
             give --time-limit"
        );
    };
    let wanted = Time::from_ms(slowest_ms * timing.multiplier).0;
    let steps = wanted.div_duration_f64(timing.resolution).ceil().max(1.0);
    Ok(Measurement {
        limit: timing.resolution.mul_f64(steps),
        untimed,
    })
}

/// Runs a solution on the cases in which it bounds the time.
fn grade(judge: &Judge<'_>, timed: &Candidate) -> Result<Grade> {
    let options = ScheduleOptions::every_case();
    let mut timed = timed.clone();
    if timed.solution.bounds_time {
        return timed.grade(judge, &options, &Unobserved);
    }
    let scopes = timed.solution.bounds_time_in.iter();
    let scopes: Vec<_> = scopes.map(|it| NamePattern::within_folders(it)).collect();
    let mut part = judge.problem.clone();
    part.keep_cases(|case| scopes.iter().any(|scope| scope.matches(&case.name)));
    timed.grade(&Judge::new(judge.engine, &part), &options, &Unobserved)
}
