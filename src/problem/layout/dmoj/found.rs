//! Cases that are not listed, but found by the names of the files in the archive.

use std::collections::BTreeMap;

use regex_lite::Regex;
use serde_json::{Map, Value, json};

use super::Package;
use crate::error::{Context, Result, refuse};
use crate::problem::layout::yaml::Yaml;
use crate::{files, text};

/// The last number in a name is the case's. One before it, at the start of a word, is its batch's.
const USUAL_NUMBERS: &str = r".*?(?:(?:^|\W)(?P<batch>\d+)[^\d\s]+)?(?P<case>\d+)[^\d\s]*$";

/// What a batch or a case is called. DMOJ puts words before numbers.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Label {
    Word(String),
    Number(u64),
}

impl Label {
    fn of(text: &str) -> Self {
        text.parse()
            .map_or_else(|_| Self::Word(text.to_owned()), Self::Number)
    }
}

/// The files under one label: a batch, or a lone case.
#[derive(Default)]
struct Entry {
    is_batch: bool,
    /// The keys `in` and `out` of each case.
    cases: BTreeMap<Label, Map<String, Value>>,
}

/// The list that `test_cases` would be, had it been written out.
pub fn list(package: &Package<'_>) -> Result<Vec<Value>> {
    let yaml = &package.yaml;
    let Some(archive) = &package.archive else {
        return Err(yaml.fault("test_cases", "a list, unless there is an `archive`"));
    };
    let table = yaml.table("test_cases")?;
    table.allow_only(&["input_format", "output_format", "case_points"])?;
    let mut names = Vec::new();
    for path in files::files_under(archive).reading(archive)? {
        let name = text::name_of(path.strip_prefix(archive).unwrap_or(&path));
        if !name.split('/').any(files::is_litter) {
            names.push(name);
        }
    }
    let mut entries = BTreeMap::new();
    add_files(&mut entries, &names, &table, "input_format", "in")?;
    add_files(&mut entries, &names, &table, "output_format", "out")?;

    let points = table.words("case_points")?;
    if !points.is_empty() && points.len() < entries.len() {
        let wanted = format!("{} numbers, one for each batch or lone case", entries.len());
        return Err(table.fault("case_points", &wanted));
    }
    let mut list = Vec::new();
    for (index, entry) in entries.into_values().enumerate() {
        let mut cases: Vec<_> = entry.cases.into_values().map(Value::Object).collect();
        let mut item = if entry.is_batch {
            json!({ "batched": cases })
        } else {
            cases.remove(0)
        };
        if let Some(points) = points.get(index) {
            item["points"] = json!(points);
        }
        list.push(item);
    }
    Ok(list)
}

/// Files the `names` that the pattern under `format` matches as the `side` of their cases.
fn add_files(
    entries: &mut BTreeMap<Label, Entry>,
    names: &[String],
    table: &Yaml,
    format: &str,
    side: &str,
) -> Result<()> {
    let own = table.text(format);
    let pattern = format!("(?i)^(?:{})", own.as_deref().unwrap_or(USUAL_NUMBERS));
    let Ok(pattern) = Regex::new(&pattern) else {
        return Err(table.fault(
            format,
            "a regular expression without look-around or back-references",
        ));
    };
    for name in names {
        let lower = name.to_lowercase();
        if own.is_none() && !lower.starts_with(side) && !lower.contains(&format!(".{side}")) {
            continue;
        }
        let Some(found) = pattern.captures(name) else {
            continue;
        };
        let Some(case) = found.name("case").map(|it| Label::of(it.as_str())) else {
            return Err(table.fault(format, "a pattern with a group called `case`"));
        };
        let batch = found.name("batch").map(|it| Label::of(it.as_str()));
        let entry = entries
            .entry(batch.clone().unwrap_or(case.clone()))
            .or_default();
        entry.is_batch |= batch.is_some();
        let keys = entry.cases.entry(case).or_default();
        // DMOJ would keep whichever comes last in the archive.
        if let Some(other) = keys.insert(side.to_owned(), json!(name)) {
            refuse!(
                "{}: {other} and {} have the same number; list the cases under `test_cases`",
                table.file.display(),
                json!(name)
            );
        }
    }
    Ok(())
}
