//! The folders of the file, and the names that their cases get.
//!
//! `data` is a map, whose keys are the names, or a list, which numbers its entries. Cases are
//! numbered through the whole file, and folders within their list.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::rule::{self, Inherited, Rule, counts, is_case};
use super::{Plan, SettingsFile};
use crate::error::Result;
use crate::problem::layout::kattis::metadata::Package;
use crate::problem::layout::kattis::{LEGACY_FILE, MODERN_FILE};
use crate::problem::layout::yaml::Yaml;

/// The folders of `data/` in the order in which their cases are numbered.
const TOP_FOLDERS: [&str; 12] = [
    "sample",
    "secret",
    "invalid_output",
    "invalid_outputs",
    "invalid_answer",
    "invalid_answers",
    "invalid_input",
    "invalid_inputs",
    "valid_output",
    "valid_outputs",
    "testing_tool_test",
    "fuzz",
];

/// All that `document` lists.
pub fn plan(package: &Package<'_>, document: &Yaml) -> Result<Plan> {
    let data = document.table("data")?;
    data.allow_only(&TOP_FOLDERS)?;
    let mut planner = Planner {
        package,
        generators: document.table("generators")?,
        plan: Plan::default(),
        by_key: BTreeMap::new(),
        last_number: 0,
        digits: numbered_cases(document.get("data")).to_string().len(),
    };
    planner
        .plan
        .folders
        .insert(String::new(), planner.settings(document)?);
    let inherited = Inherited::default().with(document, package.root)?;
    for name in TOP_FOLDERS {
        if data.has(name) {
            planner.folder(name, name, &data.table(name)?, &inherited)?;
        }
    }
    Ok(planner.plan)
}

struct Planner<'a> {
    package: &'a Package<'a>,
    generators: Yaml,
    plan: Plan,
    /// The names of the cases and folders so far, by the keys that `include` knows them by.
    by_key: BTreeMap<String, Vec<String>>,
    /// Of the last case in a list.
    last_number: usize,
    /// The width of those numbers.
    digits: usize,
}

impl Planner<'_> {
    fn folder(&mut self, key: &str, name: &str, table: &Yaml, inherited: &Inherited) -> Result<()> {
        let inherited = inherited.clone().with(table, self.package.root)?;
        self.register(key, name, table)?;
        self.plan
            .folders
            .insert(name.to_owned(), self.settings(table)?);
        // Found first, since a folder cannot include its own cases.
        let included = self.included(name, table)?;

        let Some(entries) = entries(table.get("data")) else {
            let wanted = "`data` must be a map, or a list of maps with one key each";
            return Err(rule::fault(table, name, wanted));
        };
        let is_numbered = table.get("data").is_some_and(Value::is_array);
        let folder_count = entries.iter().filter(|(_, it)| !is_case(it)).count();
        let mut folder_number = 0;
        for (key, entry) in entries {
            if is_case(entry) {
                self.cases(name, key, entry, is_numbered, &inherited)?;
                continue;
            }
            folder_number += 1;
            let own = if is_numbered {
                numbered(folder_number, folder_count.to_string().len(), key)
            } else {
                key.to_owned()
            };
            self.folder(
                key,
                &format!("{name}/{own}"),
                &table.as_table(key, entry)?,
                &inherited,
            )?;
        }
        self.include(name, included, table)
    }

    /// Adds the one case that `entry` is, or one for each value of its `count`.
    fn cases(
        &mut self,
        folder: &str,
        key: &str,
        entry: &Value,
        is_numbered: bool,
        inherited: &Inherited,
    ) -> Result<()> {
        let keys = match entry {
            Value::String(text) => &match text.strip_suffix(".in") {
                Some(base) => json!({ "copy": base }),
                None => json!({ "generate": text }),
            },
            other => other,
        };
        let table = self.generators.as_table(key, keys)?;
        let counts = counts(entry).map_err(|wanted| {
            rule::fault(
                &table,
                &format!("{folder}/{key}"),
                &format!("`count` must be {wanted}"),
            )
        })?;
        let digits = counts.as_deref().map_or(0, count_digits);
        let counts = counts.map_or(vec![None], |it| it.into_iter().map(Some).collect());
        for count in counts {
            let mut name = if is_numbered {
                self.last_number += 1;
                format!("{folder}/{}", numbered(self.last_number, self.digits, key))
            } else {
                format!("{folder}/{key}")
            };
            if let Some(count) = count {
                name += &format!("-{count:0digits$}");
            }
            self.register(key, &name, &table)?;
            let rule = Rule {
                package: self.package,
                generators: &self.generators,
                name: &name,
                inherited: inherited.clone().with(&table, self.package.root)?,
                table: table.clone(),
            };
            if let Some(case) = rule.case(count)? {
                self.plan.cases.insert(name, case);
            }
        }
        Ok(())
    }

    /// Checks a new name, and lets `include` find it.
    fn register(&mut self, key: &str, name: &str, table: &Yaml) -> Result<()> {
        let own = name.rsplit('/').next().unwrap_or_default();
        let is_allowed = |it: char| it.is_ascii_alphanumeric() || "_.-".contains(it);
        if own.is_empty() || own.starts_with(['.', '-']) || !key.chars().all(is_allowed) {
            let wanted = "a name must be of letters, digits, `_`, `.` and `-`, and start with neither of the last two";
            return Err(rule::fault(table, name, wanted));
        }
        if self.plan.cases.contains_key(name) {
            return Err(rule::fault(
                table,
                name,
                "two cases have this name; rename one",
            ));
        }
        self.by_key
            .entry(key.to_owned())
            .or_default()
            .push(name.to_owned());
        Ok(())
    }

    fn settings(&self, table: &Yaml) -> Result<Option<SettingsFile>> {
        for name in [MODERN_FILE, LEGACY_FILE] {
            if let Some(value) = table.get(name) {
                let value = self.with_constants(value);
                let settings = table.as_table(name, &value)?;
                return Ok(Some(SettingsFile { name, settings }));
            }
        }
        Ok(None)
    }

    fn with_constants(&self, value: &Value) -> Value {
        match value {
            Value::String(text) => self.package.constants.fill_in(text).into(),
            Value::Array(items) => items.iter().map(|it| self.with_constants(it)).collect(),
            Value::Object(map) => map
                .iter()
                .map(|(key, it)| (key, self.with_constants(it)))
                .collect(),
            other => other.clone(),
        }
    }

    /// The names of the cases that the folder's `include` stands for.
    fn included(&self, folder: &str, table: &Yaml) -> Result<Vec<String>> {
        let mut names = Vec::new();
        for key in table.words("include")? {
            let Some([target]) = self.by_key.get(&key).map(Vec::as_slice) else {
                let what = format!(
                    "`include` has `{key}`, which must be the key of exactly one earlier case or folder"
                );
                return Err(rule::fault(table, folder, &what));
            };
            let prefix = format!("{target}/");
            let listed = self.by_key.values().flatten();
            // The cases that only `data/` has are not in the plan, and must not be left out.
            for name in listed.filter(|it| *it == target || it.starts_with(&prefix)) {
                let stored = self.package.root.join(format!("data/{name}.in"));
                if !self.plan.cases.contains_key(name) && stored.exists() {
                    return Err(
                        table.unsupported(&format!("`include` of {name}, which has no rule"))
                    );
                }
            }
            let cases = self.plan.cases.keys();
            names.extend(
                cases
                    .filter(|it| *it == target || it.starts_with(&prefix))
                    .cloned(),
            );
        }
        Ok(names)
    }

    /// Puts each of the cases `included` directly into `folder`, under the last part of its name.
    fn include(&mut self, folder: &str, included: Vec<String>, table: &Yaml) -> Result<()> {
        for target in included {
            let own = target.rsplit('/').next().unwrap_or_default();
            let name = format!("{folder}/{own}");
            let case = self.plan.cases[&target].clone();
            match self.plan.cases.get(&name) {
                Some(there) if there.origin != case.origin => {
                    let what = format!("the included {target} has this name too; rename one");
                    return Err(rule::fault(table, &name, &what));
                }
                _ => self.plan.cases.insert(name, case),
            };
        }
        Ok(())
    }
}

/// The keys and values of a folder's `data`, in order. `None` if it has neither of its two forms.
fn entries(data: Option<&Value>) -> Option<Vec<(&str, &Value)>> {
    let maps: Vec<_> = match data {
        None | Some(Value::Null) => Vec::new(),
        Some(Value::Object(map)) => vec![map],
        Some(Value::Array(items)) => {
            let maps = items
                .iter()
                .map(|item| item.as_object().filter(|map| map.len() == 1));
            maps.collect::<Option<_>>()?
        }
        Some(_) => return None,
    };
    let mut entries: Vec<_> = maps
        .into_iter()
        .flatten()
        .map(|(key, it)| (key.as_str(), it))
        .collect();
    if data.is_some_and(Value::is_object) {
        entries.sort_by_key(|(key, _)| *key);
    }
    Some(entries)
}

/// How many cases lie in lists, in `data` or below. What is malformed is refused later.
fn numbered_cases(data: Option<&Value>) -> usize {
    let mut total = 0;
    for (_, entry) in entries(data).unwrap_or_default() {
        if !is_case(entry) {
            total += numbered_cases(entry.get("data"));
        } else if data.is_some_and(Value::is_array) {
            total += counts(entry).ok().flatten().map_or(1, |it| it.len());
        }
    }
    total
}

fn numbered(number: usize, digits: usize, key: &str) -> String {
    if key.is_empty() {
        format!("{number:0digits$}")
    } else {
        format!("{number:0digits$}-{key}")
    }
}

/// The width that counts are padded to in names, which they are only if they have no gaps.
fn count_digits(counts: &[i64]) -> usize {
    let (Some(least), Some(most)) = (counts.iter().min(), counts.iter().max()) else {
        return 0;
    };
    if most.abs_diff(*least) != counts.len() as u64 - 1 {
        return 0;
    }
    least.to_string().len().max(most.to_string().len())
}
