//! `submissions/`, by the rules of each version of the format.

use serde_json::json;

use super::language_name;
use super::metadata::Package;
use super::yaml::Yaml;
use crate::error::Result;
use crate::model::Verdict::{
    self, Accepted, MemoryLimit, OutputLimit, Partial, RuntimeError, TimeLimit, WrongAnswer,
};
use crate::problem::solution::{self, FOLDER, Listed};
use crate::problem::{Authoring, Expectation, NamePattern, Solution, Source, SourcePath};

/// The keys of a table in `submissions.yaml`. Any other key is a pattern of cases, with a table
/// for those cases alone.
const KEYS: [&str; 9] = [
    "language",
    "entrypoint",
    "authors",
    "model_solution",
    "permitted",
    "required",
    "score",
    "message",
    "use_for_time_limit",
];

/// A folder of the legacy format, which packages in later versions keep using.
const PARTLY_RIGHT: &str = "partially_accepted";

// Our verdicts that each of the format's four stands for.
const ACCEPTED: &[Verdict] = &[Accepted, Partial];
const WRONG_ANSWER: &[Verdict] = &[WrongAnswer, OutputLimit];
const TIME_LIMIT: &[Verdict] = &[TimeLimit];
const RUN_TIME_ERROR: &[Verdict] = &[RuntimeError, MemoryLimit, OutputLimit];

/// Adds the package's solutions, and makes the first right one the reference.
pub fn add_solutions(package: &Package<'_>, authoring: &mut Authoring) -> Result<()> {
    let rules = Yaml::read(&package.root.join(FOLDER).join("submissions.yaml"))?;
    let mut solutions = Vec::new();
    for listed in solution::listed(package.root)? {
        if listed.path.ancestors().take(2).any(super::is_ignored) {
            continue;
        }
        let mut solution = if package.is_legacy {
            legacy_solution(listed, package.kind.is_scoring)
        } else {
            modern_solution(listed, &rules)?
        };
        solution.wants_faster_runtime = true;
        solutions.push(solution);
    }
    match solutions.iter().find(|solution| solution.is_right()) {
        Some(right) => authoring.reference = Some(right.source.clone()),
        None => authoring
            .faults
            .push("submissions/accepted has no solution".into()),
    }
    authoring.solutions = Some(solutions);
    Ok(())
}

/// Its folder alone says what is expected of it.
fn legacy_solution(listed: Listed, is_scoring: bool) -> Solution {
    let mut solution = Solution::new(listed.name, Source::at(listed.path));
    solution.bounds_time = listed.folder == "accepted";
    if let Some(verdicts) = legacy_verdicts(&listed.folder) {
        solution.expectations.push(Expectation::Graded(verdicts));
    }
    // The groups may accept both kinds, so that only the score tells them apart.
    match listed.folder.as_str() {
        "accepted" if is_scoring => solution.expectations.push(Expectation::AllThePoints),
        PARTLY_RIGHT if is_scoring => solution.expectations.push(Expectation::PartOfThePoints),
        _ => {}
    }
    solution
}

/// Here OLE is a verdict of its own, which only `rejected` takes.
fn legacy_verdicts(folder: &str) -> Option<Vec<Verdict>> {
    Some(match folder {
        "accepted" | PARTLY_RIGHT => vec![Accepted, Partial],
        "wrong_answer" => vec![WrongAnswer],
        "time_limit_exceeded" => vec![TimeLimit],
        "run_time_error" => vec![RuntimeError, MemoryLimit],
        "brute_force" => vec![TimeLimit, RuntimeError, MemoryLimit],
        "rejected" => [WRONG_ANSWER, TIME_LIMIT, RUN_TIME_ERROR].concat(),
        _ => return None,
    })
}

/// Every table of `submissions.yaml` that is about it adds to what is expected of it.
fn modern_solution(listed: Listed, rules: &Yaml) -> Result<Solution> {
    let tables = tables_for(&listed, rules)?;
    let mut source = SourcePath {
        path: listed.path,
        ..SourcePath::default()
    };
    for table in &tables {
        if let Some(code) = table.text("language") {
            source.language = Some(language_name(&code).to_owned());
        }
        if let Some(entry) = table.text("entrypoint") {
            source.entry = Some(entry);
        }
    }
    let mut solution = Solution::new(listed.name, Source::Path(source));
    for table in &tables {
        add_expectations(&mut solution, table, None)?;
        for cases in table.keys().filter(|key| !KEYS.contains(key)) {
            add_expectations(&mut solution, &table.table(cases)?, Some(cases))?;
        }
    }
    if listed.folder == PARTLY_RIGHT && solution.expectations.is_empty() {
        solution.expectations.push(Expectation::PartOfThePoints);
    }
    Ok(solution)
}

/// The folder's default as `submissions.yaml` changes it, and then each other table that matches.
fn tables_for(listed: &Listed, rules: &Yaml) -> Result<Vec<Yaml>> {
    let folder = listed.folder.as_str();
    let default = match folder {
        "accepted" => json!({ "permitted": ["AC"] }),
        "rejected" => json!({ "required": ["RTE", "TLE", "WA"] }),
        "wrong_answer" => json!({ "permitted": ["AC", "WA"], "required": ["WA"] }),
        "time_limit_exceeded" => json!({ "permitted": ["AC", "TLE"], "required": ["TLE"] }),
        "run_time_error" => json!({ "permitted": ["AC", "RTE"], "required": ["RTE"] }),
        "brute_force" => json!({ "permitted": ["AC", "RTE", "TLE"], "required": ["RTE", "TLE"] }),
        _ => json!({}),
    };
    let default = rules.as_table(folder, &default)?;
    let mut tables = vec![rules.table(folder)?.over(&default)];
    for pattern in rules.keys() {
        if pattern != folder && NamePattern::within_folders(pattern).matches(&listed.name) {
            tables.push(rules.table(pattern)?);
        }
    }
    Ok(tables)
}

/// Adds what `table` expects on the cases that match `cases`, or else on all.
fn add_expectations(solution: &mut Solution, table: &Yaml, cases: Option<&str>) -> Result<()> {
    let permitted = listed_verdicts(table, "permitted")?;
    let required = listed_verdicts(table, "required")?;
    if bounds_time(table, permitted.as_deref()) {
        match cases {
            Some(cases) => solution.bounds_time_in.push(cases.to_owned()),
            None => solution.bounds_time = true,
        }
    }
    let scope = cases.map(NamePattern::within_folders);
    if permitted.is_some() || required.is_some() {
        solution.expectations.push(Expectation::Cases {
            scope: scope.clone(),
            permitted,
            required,
        });
    }
    if let Some(score) = expected_score(table, cases)? {
        solution.expectations.push(score);
    }
    if let Some(text) = table.text("message") {
        solution
            .expectations
            .push(Expectation::Message { scope, text });
    }
    Ok(())
}

/// Unless the table says, the time limit must leave room for a solution that may not exceed it.
fn bounds_time(table: &Yaml, permitted: Option<&[Verdict]>) -> bool {
    match table.text("use_for_time_limit").as_deref() {
        Some("false" | "upper") => false,
        Some("lower") => true,
        _ => permitted.is_some_and(|permitted| !permitted.contains(&TimeLimit)),
    }
}

/// Our verdicts for the format's that `key` lists, or `None` if it lists none.
fn listed_verdicts(table: &Yaml, key: &str) -> Result<Option<Vec<Verdict>>> {
    let mut verdicts = Vec::new();
    for code in table.words(key)? {
        verdicts.extend_from_slice(match code.as_str() {
            "AC" => ACCEPTED,
            "WA" => WRONG_ANSWER,
            "TLE" => TIME_LIMIT,
            "RTE" => RUN_TIME_ERROR,
            _ => return Err(table.fault(key, "a list of AC, WA, TLE and RTE")),
        });
    }
    Ok((!verdicts.is_empty()).then_some(verdicts))
}

/// `score` is one number, or the least and the most.
fn expected_score(table: &Yaml, group: Option<&str>) -> Result<Option<Expectation>> {
    let words = table.words("score")?;
    let numbers: Result<Vec<f64>, _> = words.iter().map(|word| word.parse()).collect();
    let (least, most) = match numbers.as_deref() {
        Ok([]) => return Ok(None),
        Ok(&[exactly]) => (exactly, exactly),
        Ok(&[least, most]) => (least, most),
        _ => return Err(table.fault("score", "a number or a list of two")),
    };
    // The score of `secret` is that of the whole.
    let group = group.filter(|name| *name != "secret").map(String::from);
    Ok(Some(Expectation::Score { group, least, most }))
}
