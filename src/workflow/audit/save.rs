//! Adding the proposed cases to the problem, all together or not at all.

use crate::error::Result;
use crate::judge::{Judge, Trial};
use crate::problem::Problem;
use crate::workflow::changes::Changes;
use crate::workflow::scaffold::{self, NewCase};

/// Where the next `count` cases in `folder` go. They are called `audit-1`, `audit-2` and so on, less
/// the names that a case or any file has.
pub fn places(problem: &Problem, folder: &str, count: usize) -> Result<Vec<NewCase>> {
    let folder = folder.trim_end_matches('/');
    let mut places = Vec::new();
    let mut number = 0;
    while places.len() < count {
        number += 1;
        let name = match folder {
            "." => format!("audit-{number}"),
            _ => format!("{folder}/audit-{number}"),
        };
        if !is_taken(problem, &name) {
            places.push(scaffold::place_for(problem, Some(&name))?);
        }
    }
    Ok(places)
}

fn is_taken(problem: &Problem, name: &str) -> bool {
    let paths = ["in", "out"].map(|ending| problem.root().join(format!("{name}.{ending}")));
    paths.iter().any(|path| path.symlink_metadata().is_ok())
        || problem.cases.iter().any(|case| case.name == name)
}

pub fn save(judge: &Judge<'_>, folder: &str, trials: &[Trial<'_>]) -> Result<Vec<NewCase>> {
    let places = places(judge.problem, folder, trials.len())?;
    let changes = Changes::new(judge)?;
    for (place, trial) in places.iter().zip(trials) {
        changes.write(&place.input, &trial.input, None)?;
        changes.write(&place.answer, &trial.expected, None)?;
    }
    changes.finish(false)?;
    Ok(places)
}
