//! How a slow program's time grows, measured on made-up inputs of growing sizes.

mod fit;
mod ladder;

use std::time::{Duration, Instant};

use self::fit::Timing;
use self::ladder::Ladder;
use super::stress::{Audience, InputSource, trial_without_answer};
use crate::build::Program;
use crate::error::{Error, Result};
use crate::judge::Judge;
use crate::model::MB;
use crate::model::results::{Basis, Hint};

/// The CPU time of all runs together, after which no other starts.
const BUDGET: Duration = Duration::from_secs(4);
/// The same by the clock, which covers slow generators too.
const WALL_BUDGET: Duration = Duration::from_secs(15);
const LONGEST_RUN: Duration = Duration::from_millis(1200);
/// After a run of this length, a larger input would hardly end in time.
const LONG_ENOUGH: Duration = Duration::from_millis(600);
const LARGEST_INPUT: u64 = 2 * MB;
const LARGEST_SIZE: u64 = 1 << 30;

/// Where inputs stay alike for so many sizes, they have reached the problem's bounds.
const MOST_STALLS: usize = 5;

/// How the time of `program` grows, if that can be told. Only an interruption is an error.
pub fn hint(judge: &Judge<'_>, program: &Program) -> Result<Option<Hint>> {
    let problem = judge.problem;
    let takes_any_input = problem.cases.iter().any(|it| it.options.suit_any_input());
    if !takes_any_input || problem.rules.checking.interactor.is_some() {
        return Ok(None);
    }
    let mut timings = Vec::new();
    // A generator may fail at a size that it was not written for. The timings before that stand.
    if let Err(Error::Interrupted) = measure(judge, program, &mut timings) {
        return Err(Error::Interrupted);
    }
    Ok(fit::growth(&timings).map(Hint::from))
}

/// Adds timings from small inputs to large ones.
fn measure(judge: &Judge<'_>, program: &Program, timings: &mut Vec<Timing>) -> Result<()> {
    let deadline = Instant::now() + WALL_BUDGET;
    let source = InputSource::new(judge, Audience::Students)?;
    if matches!(source.origin_of_inputs(), Basis::Edited | Basis::Case) {
        return Ok(());
    }
    // Far beyond its largest case, a program need not behave as it does within the bounds.
    let sizes_of_cases = judge.problem.cases.iter().map(|case| case.input.size);
    let most_bytes = (2 * sizes_of_cases.max().unwrap_or(0)).min(LARGEST_INPUT);

    let ladder = Ladder::new(&source)?;
    let mut spent = Duration::ZERO;
    let mut stalls = 0;
    let mut has_overshot = false;
    let mut last_timed = 0;
    let mut asked = 0;
    while spent < BUDGET && Instant::now() < deadline && stalls < MOST_STALLS {
        asked = next_size(asked, has_overshot || fit::is_measurable(timings));
        if asked > LARGEST_SIZE {
            break;
        }
        let Some((size, input)) = ladder.input(asked)? else {
            stalls += 1;
            continue;
        };
        if input.len() > most_bytes {
            break;
        }
        if timings.last().is_some_and(|last| size <= last.size) {
            stalls += 1;
            continue;
        }
        stalls = 0;
        let trial = trial_without_answer(judge.problem, input);
        let Some(cpu) = judge.cpu_time(program, &trial, LONGEST_RUN)? else {
            break;
        };
        spent += cpu;
        if cpu < LONGEST_RUN {
            timings.push(Timing { size, cpu });
            last_timed = asked;
            if cpu >= LONG_ENOUGH {
                break;
            }
        } else if has_overshot || timings.is_empty() {
            break;
        } else {
            has_overshot = true;
            asked = last_timed;
        }
    }
    Ok(())
}

/// Sizes double until time shows. Then the steps are short enough to get several timings, even
/// of a time that is exponential, as it must be where it shows on a tiny input.
fn next_size(size: u64, is_near: bool) -> u64 {
    const TINY: u64 = 64;
    let step = match (is_near, size) {
        (false, _) => size,
        (true, ..TINY) => size / 12,
        (true, _) => size * 2 / 5,
    };
    size + step.max(1)
}
