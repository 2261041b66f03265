//! What one case is made of: a generator's command, files to copy, and texts that are given.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::{Input, PlannedCase};
use crate::error::{Error, Result};
use crate::problem::layout::kattis::metadata::Package;
use crate::problem::layout::yaml::Yaml;
use crate::problem::{CaseFile, Source};
use crate::{files, text};

/// A map with any of these is a case, and any other map is a folder.
const CASE_KEYS: &[&str] = &[
    "generate",
    "copy",
    "count",
    "match",
    "in",
    "ans",
    "out",
    "yaml",
    "interaction",
    "in.statement",
    "ans.statement",
    "in.download",
    "ans.download",
    "hint",
    "desc",
];
/// What both a case and a folder may set. No verdict depends on a visualizer.
const INHERITED_KEYS: &[&str] = &["solution", "random_salt", "retries", "visualizer"];
/// The format's bound on `count`.
const MOST_COUNTED: i64 = 100;

/// What a folder hands down to all under it.
#[derive(Clone, Default)]
pub struct Inherited {
    pub solution: Option<Source>,
    pub salt: String,
    pub tries: u32,
}

impl Inherited {
    /// The same, with what `table` sets. `root` is the package's.
    pub fn with(mut self, table: &Yaml, root: &Path) -> Result<Self> {
        if let Some(path) = table.text("solution") {
            let inside = path
                .strip_prefix('/')
                .filter(|it| files::stays_inside(it.as_ref()));
            let Some(inside) = inside else {
                return Err(table.fault("solution", "a path such as /submissions/accepted/a.py"));
            };
            self.solution = Some(Source::at(root.join(inside)));
        }
        if let Some(salt) = table.text("random_salt") {
            self.salt = salt;
        }
        if let Some(tries) = table.positive("retries")? {
            self.tries = tries as u32;
        }
        Ok(self)
    }
}

/// Whether an entry of `data` is a case, and not a folder.
pub fn is_case(entry: &Value) -> bool {
    match entry {
        Value::Object(map) => CASE_KEYS.iter().any(|key| map.contains_key(*key)),
        _ => true,
    }
}

/// The values of `{count}`, one for each case, if `entry` asks for several. An error completes
/// "`count` must be …".
pub fn counts(entry: &Value) -> Result<Option<Vec<i64>>, &'static str> {
    let range = |first: i64, last: i64| (first..=last).take(MOST_COUNTED as usize + 1).collect();
    let counts: Option<Vec<i64>> = match &entry["count"] {
        Value::Null => return Ok(None),
        Value::Array(items) => items.iter().map(Value::as_i64).collect(),
        Value::String(text) => text
            .split_once("..=")
            .and_then(|(first, last)| Some(range(first.parse().ok()?, last.parse().ok()?))),
        other => other.as_i64().map(|last| range(1, last)),
    };
    match counts {
        Some(counts) if (1..=MOST_COUNTED).contains(&(counts.len() as i64)) => Ok(Some(counts)),
        _ => Err("a number, a list of numbers or a range such as 3..=7, for 1 to 100 cases"),
    }
}

/// One entry of `data` that is a case.
pub struct Rule<'a> {
    pub package: &'a Package<'a>,
    /// The file's `generators`.
    pub generators: &'a Yaml,
    /// The case's path under `data/`.
    pub name: &'a str,
    pub table: Yaml,
    pub inherited: Inherited,
}

impl Rule<'_> {
    /// `None` for a sample that is only shown in the statement, and for a case that is only named,
    /// whose files are in `data/`.
    pub fn case(&self, count: Option<i64>) -> Result<Option<PlannedCase>> {
        let table = &self.table;
        table.allow_only(&[CASE_KEYS, INHERITED_KEYS].concat())?;
        let answer = self.given("ans")?;
        let input = match (table.text("generate"), self.given("in")?) {
            (Some(command), None) => {
                let mut recipe = self.recipe(&command, count)?;
                if answer.is_some() {
                    recipe.answer = None;
                }
                Input::Made(Box::new(recipe))
            }
            (None, Some(input)) => Input::Given(input),
            (Some(_), Some(_)) => {
                let name = text::one_line(self.name);
                return Err(
                    table.unsupported(&format!("both `generate` and a given input for {name}"))
                );
            }
            (None, None) if self.needs_no_input()? => return Ok(None),
            (None, None) => {
                return Err(self.fault(
                    "it has no input; give it `in`, `generate`, or a `copy` whose .in file exists",
                ));
            }
        };
        Ok(Some(PlannedCase {
            origin: self.name.to_owned(),
            input,
            answer,
            solution: self.inherited.solution.clone(),
            settings: self.settings()?,
        }))
    }

    fn needs_no_input(&self) -> Result<bool> {
        let stored = self.package.root.join(format!("data/{}.in", self.name));
        let is_only_shown = self.name.starts_with("sample/")
            && (self.table.has("in.download") || self.copied("in.download")?.is_some());
        Ok(is_only_shown || stored.exists())
    }

    /// The text under this key, or else the copied file with this extension.
    fn given(&self, key: &str) -> Result<Option<CaseFile>> {
        match self.table.get(key) {
            None => self.copied(key)?.map(CaseFile::find).transpose(),
            Some(Value::String(text)) => {
                let end = if text.is_empty() || text.ends_with('\n') {
                    ""
                } else {
                    "\n"
                };
                Ok(Some(CaseFile::inline(
                    &format!("{text}{end}"),
                    self.table.file.clone(),
                )))
            }
            // As a number, 1.50 would lose a digit.
            Some(_) => Err(self.fault(&format!("`{key}` must be a string; put it in quotes"))),
        }
    }

    fn copied(&self, extension: &str) -> Result<Option<PathBuf>> {
        let Some(base) = self.table.text("copy") else {
            return Ok(None);
        };
        let path = self.path(&format!("{base}.{extension}"))?;
        Ok(path.exists().then_some(path))
    }

    fn settings(&self) -> Result<Option<Yaml>> {
        match self.table.get("yaml") {
            None => self.copied("yaml")?.map(|it| Yaml::read(&it)).transpose(),
            Some(Value::String(text)) => Yaml::parse(text, &self.table.file).map(Some),
            Some(_) => self.table.table("yaml").map(Some),
        }
    }

    pub fn fault(&self, what: &str) -> Error {
        fault(&self.table, self.name, what)
    }
}

/// An error about the case or folder `name` in the file of `table`.
pub fn fault(table: &Yaml, name: &str, what: &str) -> Error {
    let place = text::one_line(format!("data/{name}"));
    let what = text::escape_controls(what);
    Error::usage(format!("{}: {place}: {what}", table.file.display()))
}
