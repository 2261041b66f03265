//! `submissions/`, by the rules of each version of the format.

use serde_json::json;

use super::{Package, Yaml, language_name};
use crate::error::Result;
use crate::model::Verdict::{self, *};
use crate::problem::solution::{self, FOLDER};
use crate::problem::{Expectation, NamePattern, Solution, Source, SourcePath};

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

/// Our verdicts that one of the format's stands for.
fn verdicts(code: &str) -> Option<&'static [Verdict]> {
    match code {
        "AC" => Some(&[Accepted, Partial]),
        "WA" => Some(&[WrongAnswer, OutputLimit]),
        "TLE" => Some(&[TimeLimit]),
        "RTE" => Some(&[RuntimeError, MemoryLimit, OutputLimit]),
        _ => None,
    }
}

pub fn read(package: &Package<'_>) -> Result<Vec<Solution>> {
    let rules = Yaml::read(&package.root.join(FOLDER).join("submissions.yaml"))?;
    let mut solutions = Vec::new();
    for (folder, name, path) in solution::listed(package.root)? {
        let mut solution = Solution {
            name,
            source: Source::at(path.clone()),
            expectations: Vec::new(),
            bounds_time: false,
            bounds_time_in: Vec::new(),
        };
        if package.is_legacy {
            solution.bounds_time = folder == "accepted";
            solution.expectations.extend(legacy(&folder));
        } else {
            let mut source = SourcePath {
                path,
                ..SourcePath::default()
            };
            for table in tables_for(&rules, &folder, &solution.name)? {
                source.language = table
                    .text("language")
                    .map(|code| language_name(&code).to_owned())
                    .or(source.language);
                source.entry = table.text("entrypoint").or(source.entry);
                apply(&table, None, &mut solution)?;
                for scope in table.map.keys().filter(|key| !KEYS.contains(&key.as_str())) {
                    apply(&table.table(scope)?, Some(scope), &mut solution)?;
                }
            }
            solution.source = Source::Path(source);
        }
        solutions.push(solution);
    }
    Ok(solutions)
}

fn legacy(folder: &str) -> Option<Expectation> {
    let codes: &[&str] = match folder {
        "accepted" | "partially_accepted" => &["AC"],
        "wrong_answer" => &["WA"],
        "time_limit_exceeded" => &["TLE"],
        "run_time_error" => &["RTE"],
        "rejected" => &["WA", "TLE", "RTE"],
        "brute_force" => &["TLE", "RTE"],
        _ => return None,
    };
    // Here OLE is a verdict of its own.
    let wanted = codes
        .iter()
        .filter_map(|code| verdicts(code))
        .flatten()
        .copied();
    Some(Expectation::Graded(
        wanted
            .filter(|verdict| *verdict != OutputLimit || folder == "rejected")
            .collect(),
    ))
}

/// The folder's default, as `submissions.yaml` changes it, and then every other pattern that matches.
fn tables_for(rules: &Yaml, folder: &str, name: &str) -> Result<Vec<Yaml>> {
    let usual = match folder {
        "accepted" => json!({ "permitted": ["AC"] }),
        "rejected" => json!({ "required": ["RTE", "TLE", "WA"] }),
        "wrong_answer" => json!({ "permitted": ["AC", "WA"], "required": ["WA"] }),
        "time_limit_exceeded" => json!({ "permitted": ["AC", "TLE"], "required": ["TLE"] }),
        "run_time_error" => json!({ "permitted": ["AC", "RTE"], "required": ["RTE"] }),
        "brute_force" => json!({ "permitted": ["AC", "RTE", "TLE"], "required": ["RTE", "TLE"] }),
        _ => json!({}),
    };
    let mut tables = vec![rules.table(folder)?.over(&rules.inner(folder, &usual)?)];
    for pattern in rules
        .map
        .keys()
        .filter(|pattern| *pattern != folder && NamePattern::within_folders(pattern).matches(name))
    {
        tables.push(rules.table(pattern)?);
    }
    Ok(tables)
}

fn apply(table: &Yaml, group: Option<&str>, solution: &mut Solution) -> Result<()> {
    let listed = |key: &str| -> Result<Option<Vec<Verdict>>> {
        let codes = table.words(key)?;
        let each = codes.iter().map(|code| {
            verdicts(code).ok_or_else(|| table.fault(key, "a list of AC, WA, TLE and RTE"))
        });
        Ok(Some(each.collect::<Result<Vec<_>>>()?.concat()).filter(|_| !codes.is_empty()))
    };
    let (permitted, required) = (listed("permitted")?, listed("required")?);
    let scope = group.map(NamePattern::within_folders);
    let bounds_time = match table.text("use_for_time_limit").as_deref() {
        Some("false" | "upper") => false,
        Some("lower") => true,
        _ => permitted
            .as_ref()
            .is_some_and(|permitted| !permitted.contains(&TimeLimit)),
    };
    solution.bounds_time |= bounds_time && group.is_none();
    solution
        .bounds_time_in
        .extend(group.filter(|_| bounds_time).map(Into::into));
    if permitted.is_some() || required.is_some() {
        solution.expectations.push(Expectation::Cases {
            scope: scope.clone(),
            permitted,
            required,
        });
    }
    let bounds = table
        .words("score")?
        .iter()
        .map(|bound| bound.parse())
        .collect::<Result<Vec<f64>, _>>();
    match bounds.as_deref() {
        Ok([]) => {}
        Ok(bounds @ ([_] | [_, _])) => {
            let group = group.filter(|group| *group != "secret").map(Into::into);
            solution.expectations.push(Expectation::Score {
                group,
                least: bounds[0],
                most: bounds[bounds.len() - 1],
            });
        }
        _ => return Err(table.fault("score", "a number or a list of two")),
    }
    solution.expectations.extend(
        table
            .text("message")
            .map(|text| Expectation::Message { scope, text }),
    );
    Ok(())
}
