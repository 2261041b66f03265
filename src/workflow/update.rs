//! `regen` and `gen` on each problem of a session. Each problem is changed whole or not at all.

use std::path::Path;

use super::changes::Change;
use super::{Session, generate, regen};
use crate::error::Result;
use crate::judge::Judge;
use crate::problem::Problem;

/// Is given each problem as soon as it is done, with the files that changed or would change.
pub type Done<'a, T> = &'a mut dyn FnMut(&Problem, T) -> Result<()>;

/// Writes the expected outputs from `solution`, or else from each problem's reference.
pub fn answers(
    session: &mut Session<'_>,
    solution: Option<&Path>,
    only_check: bool,
    done: Done<'_, regen::Regenerated>,
) -> Result<()> {
    let chosen = solution.map(|it| session.options.source(it)).transpose()?;
    if chosen.is_some() {
        session.only_judge()?;
    }
    // Timing the solutions would need the very answers that are about to be written.
    for problem in &mut session.problems {
        problem.rules.allow_any_time();
    }
    if session.is_set {
        session.problems.retain(|it| it.rules.checking.is_batch());
    }
    each_problem(session, only_check, done, |judge| {
        let solution = match &chosen {
            Some(chosen) => chosen,
            None => judge.problem.require_reference()?,
        };
        regen::regenerate(judge, solution, only_check, session.events)
    })
}

/// Writes the cases that `[[generate]]` describes.
pub fn cases(
    session: &mut Session<'_>,
    only_check: bool,
    done: Done<'_, Vec<Change>>,
) -> Result<()> {
    let has_tables = |problem: &Problem| !problem.authoring.batches.is_empty();
    // Where none has any, the first is kept, to be refused by name.
    if session.problems.iter().any(has_tables) {
        session.problems.retain(has_tables);
    }
    each_problem(session, only_check, done, |judge| {
        generate::generate(judge, only_check, session.events)
    })
}

fn each_problem<T>(
    session: &Session<'_>,
    only_check: bool,
    done: Done<'_, T>,
    update: impl Fn(&Judge<'_>) -> Result<T>,
) -> Result<()> {
    for judge in session.judges() {
        if !only_check {
            judge.problem.location.require_writable()?;
        }
        let changes = update(&judge)?;
        session.warn_of_inputs(&judge);
        done(judge.problem, changes)?;
    }
    Ok(())
}
