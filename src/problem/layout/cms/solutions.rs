//! The solutions in `sol/`: the official one, and those whose comments say what they get.

use super::Task;
use super::plan::Plan;
use super::programs::LARGEST_SOURCE;
use crate::error::Result;
use crate::model::Verdict::{
    self, Accepted, MemoryLimit, Partial, RuntimeError, TimeLimit, WrongAnswer,
};
use crate::problem::solution::FAILURES;
use crate::problem::{Authoring, Case, Expectation, NamePattern, Solution, Source};
use crate::{files, text};

const OFFICIAL: [&str; 2] = ["solution", "soluzione"];
/// Starts a comment such as `@check-accepted: small large`.
const CHECK: &str = "@check-";

/// The other files in `sol/` declare nothing, and are often wrong on purpose.
pub fn read(task: &Task<'_>, plan: &Plan, cases: &[Case]) -> Result<Authoring> {
    let mut authoring = Authoring::default();
    let mut solutions = Vec::new();
    for path in files::children(&task.root.join("sol"))? {
        let name = format!("sol/{}", files::file_name(&path));
        let is_official = OFFICIAL
            .iter()
            .any(|it| path.file_stem() == Some(it.as_ref()));
        if !path.is_file() || task.languages.of(&path).is_none() {
            continue;
        }
        let mut solution = Solution::new(name, Source::at(path.clone()));
        if is_official {
            solution
                .expectations
                .push(Expectation::Verdict(vec![Accepted]));
            solution.bounds_time = true;
            authoring
                .reference
                .get_or_insert_with(|| solution.source.clone());
        }
        for line in files::read_text(&path, LARGEST_SOURCE)?.lines() {
            let Some((_, check)) = line.split_once(CHECK) else {
                continue;
            };
            match expectations(check, plan, cases) {
                Some(found) => solution.expectations.extend(found),
                None => authoring.unchecked.push(format!(
                    "`{CHECK}{}` in {}",
                    text::one_line(check.trim()),
                    solution.name
                )),
            }
        }
        if !solution.expectations.is_empty() {
            solutions.push(solution);
        }
    }
    authoring.solutions = Some(solutions);
    Ok(authoring)
}

/// One for each subtask that `check` names, or `None` if it names an unknown result or subtask.
fn expectations(check: &str, plan: &Plan, cases: &[Case]) -> Option<Vec<Expectation>> {
    let (result, patterns) = check.split_once(':')?;
    let failing = |verdicts: &[Verdict]| (None, Some(verdicts.to_vec()));
    let (permitted, required) = match result {
        "accepted" => (Some(vec![Accepted]), None),
        "partial-score" => (Some(vec![Accepted, Partial]), Some(vec![Partial])),
        "wrong-answer" => failing(&[WrongAnswer]),
        "time-limit-exceeded" => failing(&[TimeLimit]),
        "memory-limit-exceeded" => failing(&[MemoryLimit]),
        "runtime-error" => failing(&[RuntimeError]),
        "zero" => (
            None,
            Some(FAILURES.into_iter().filter(|it| *it != Partial).collect()),
        ),
        _ => return None,
    };
    let mut found = Vec::new();
    for pattern in patterns.split_whitespace().take_while(|word| *word != "*/") {
        let mut scopes = Vec::new();
        let glob = NamePattern::new(pattern);
        for subtask in plan.subtasks.iter().filter(|it| glob.matches(&it.name)) {
            let names: Vec<_> = plan
                .cases_of(subtask)
                .iter()
                .map(|&it| cases[it].name.as_str())
                .collect();
            scopes.push(Some(NamePattern::new(&format!("{{{}}}", names.join(",")))));
        }
        if scopes.is_empty() {
            if pattern != "*" {
                return None;
            }
            scopes.push(None);
        }
        found.extend(scopes.into_iter().map(|scope| Expectation::Cases {
            scope,
            permitted: permitted.clone(),
            required: required.clone(),
        }));
    }
    Some(found)
}
