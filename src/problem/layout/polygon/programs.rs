//! The programs under `<assets>` and `<executables>`.

use std::path::Path;

use super::xml::Element;
use crate::error::Result;
use crate::model::Verdict::{Accepted, MemoryLimit, Partial, TimeLimit, WrongAnswer};
use crate::problem::solution::FAILURES;
use crate::problem::{Authoring, Expectation, Solution, Source, Validator};
use crate::text;

/// The program at a path such as `assets/checker`, if the package has one.
pub fn optional(problem: Element<'_>, path: &str) -> Result<Option<Source>> {
    problem.first(path).map(program).transpose()
}

/// The program that a generator's command calls `name`: its file's, with or without the extension.
pub fn executable(problem: Element<'_>, name: &str) -> Result<Option<Source>> {
    let stem = name.strip_suffix(".exe").unwrap_or(name);
    for element in problem.all("files/executables/executable") {
        let source = program(element)?;
        let is_named =
            |path: &Path| path.ends_with(name) || path.file_stem() == Some(stem.as_ref());
        if !name.is_empty() && source.path().is_some_and(is_named) {
            return Ok(Some(source));
        }
    }
    Ok(None)
}

/// The validators and the solutions, of which the main one is the reference.
pub fn authoring(problem: Element<'_>) -> Result<Authoring> {
    let mut authoring = Authoring::default();
    for path in ["assets/validators/validator", "assets/validator"] {
        for element in problem.all(path) {
            authoring.validators.push(Validator::new(program(element)?));
        }
    }
    let mut solutions = Vec::new();
    for element in problem.all("assets/solutions/solution") {
        if element.has("tag", "do-not-run") {
            continue;
        }
        let solution = solution(element)?;
        if element.has("tag", "main") {
            authoring.reference = Some(solution.source.clone());
        }
        solutions.push(solution);
    }
    authoring.solutions = Some(solutions);
    authoring.makes_answers = authoring.reference.is_some();
    Ok(authoring)
}

fn program(element: Element<'_>) -> Result<Source> {
    let source = element.required("source")?;
    let path = source.resolve(source.attribute("path").unwrap_or_default())?;
    // Of all the types, only this one says more than the extension does.
    let is_pypy = source
        .attribute("type")
        .is_some_and(|it| it.contains("pypy3"));
    Ok(Source::at(path)
        .in_language(is_pypy.then_some("pypy"))
        .with_headers_from(&element.root().join("files"))
        .with_headers_from(element.root()))
}

fn solution(element: Element<'_>) -> Result<Solution> {
    let (failures, must_fail) = match element.attribute("tag").unwrap_or_default() {
        "main" | "accepted" => (vec![], false),
        "wrong-answer" | "presentation-error" => (vec![WrongAnswer, Partial], true),
        "time-limit-exceeded" => (vec![TimeLimit], true),
        "time-limit-exceeded-or-accepted" => (vec![TimeLimit], false),
        "time-limit-exceeded-or-memory-limit-exceeded" => (vec![TimeLimit, MemoryLimit], true),
        "memory-limit-exceeded" => (vec![MemoryLimit], true),
        "rejected" | "failed" | "runtime-error" => (FAILURES.to_vec(), true),
        other => return Err(element.fault(&format!("the solution tag `{other}` is unknown"))),
    };
    let source = program(element)?;
    let root = element.root();
    let in_package = source.path().and_then(|path| path.strip_prefix(root).ok());
    let mut solution = Solution::new(text::name_of(in_package.unwrap_or(root)), source);
    solution.bounds_time = failures.is_empty();

    let mut permitted = vec![Accepted];
    permitted.extend(&failures);
    solution.expectations.push(Expectation::Cases {
        scope: None,
        permitted: Some(permitted),
        required: must_fail.then_some(failures),
    });
    Ok(solution)
}
