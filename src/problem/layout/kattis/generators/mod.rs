//! BAPCtools' `generators/generators.yaml`, which lists the cases of a package whose `data/` is
//! made and not stored.
//!
//! `document.rs` parses the file, `folders.rs` names its cases, `rule.rs` reads what one case is
//! made of, and `command.rs` a generator's call. The [`Plan`] is then read as a part of `data/`.

mod command;
mod document;
mod folders;
mod rule;

use std::collections::BTreeMap;
use std::path::Path;

use super::metadata::Package;
use super::yaml::Yaml;
use crate::error::{Context, Result};
use crate::problem::layout::Contents;
use crate::problem::{Case, CaseFile, Recipe, Source};
use crate::{files, text};

const FOLDER: &str = "generators";
const FILE: &str = "generators.yaml";
/// A warning names this many cases, and counts the rest.
const CASES_NAMED: usize = 4;

/// What `data/` would hold once it is made. Names are paths under `data/`.
#[derive(Default)]
pub struct Plan {
    pub folders: BTreeMap<String, Option<SettingsFile>>,
    pub cases: BTreeMap<String, PlannedCase>,
}

/// A folder's settings, with the name of the file that they go by.
#[derive(Clone)]
pub struct SettingsFile {
    pub name: &'static str,
    pub settings: Yaml,
}

#[derive(Clone)]
pub struct PlannedCase {
    /// The name under which it is listed, which differs from its own where it is included.
    origin: String,
    input: Input,
    answer: Option<CaseFile>,
    /// It gives the answer, unless the case or its generator does.
    solution: Option<Source>,
    /// What its `NAME.yaml` would hold.
    pub settings: Option<Yaml>,
}

#[derive(Clone)]
enum Input {
    Given(CaseFile),
    Made(Box<Recipe>),
}

impl Plan {
    /// The package's plan, or an empty one where `data/` has all its cases already.
    pub fn for_missing_cases(package: &Package<'_>, warnings: &mut Vec<String>) -> Result<Self> {
        let file = package.root.join(FOLDER).join(FILE);
        if !file.exists() {
            return Ok(Self::default());
        }
        let data = package.root.join("data");
        let plan = match document::read(&file).and_then(|it| folders::plan(package, &it)) {
            Ok(plan) => plan,
            // Such a package has been made, and may keep the file only as a record.
            Err(error) if has_inputs(&data.join("secret"))? => {
                warnings.push(format!("only the cases in data/ are used: {error}"));
                return Ok(Self::default());
            }
            Err(error) => return Err(error),
        };
        let is_stored = |name: &String| {
            let has = |extension: &str| data.join(format!("{name}.{extension}")).exists();
            has("in") && has("ans")
        };
        if plan.cases.keys().filter(|it| is_judged(it)).all(is_stored) {
            return Ok(Self::default());
        }
        Ok(plan)
    }

    /// The names of the folders and the inputs that lie directly in `folder`.
    pub fn entries_of(&self, folder: &str) -> impl Iterator<Item = String> {
        let folders = self
            .folders
            .keys()
            .filter_map(move |it| name_in(folder, it));
        let cases = self.cases.keys().filter_map(move |it| name_in(folder, it));
        let inputs = cases.map(|name| format!("{name}.in"));
        folders.map(String::from).chain(inputs)
    }

    /// Says who gives the answers of the cases in `contents`, and warns of those that it lacks.
    pub fn add_to(&self, contents: &mut Contents) {
        if self.cases.is_empty() {
            return;
        }
        contents.authoring.makes_answers = true;
        let mut unlisted = Vec::new();
        for case in &contents.cases {
            let Some(planned) = self.cases.get(&case.name) else {
                unlisted.push(text::one_line(&case.name));
                continue;
            };
            if let Some(solution) = &planned.solution {
                let answered_by = &mut contents.authoring.answered_by;
                answered_by.insert(case.name.clone(), solution.clone());
            }
        }
        if !unlisted.is_empty() {
            let names = text::some_of(unlisted, CASES_NAMED);
            let warning =
                format!("data/ has cases that {FILE} does not list, and they count too: {names}");
            contents.warnings.push(warning);
        }
    }
}

impl PlannedCase {
    /// The case whose input belongs at `path`. If both its files are there, they outrank the plan.
    pub fn case(&self, name: String, path: &Path) -> Result<Case> {
        let answer_path = path.with_extension("ans");
        if path.exists() && answer_path.exists() {
            return Case::from_pair(name, path.to_owned(), answer_path);
        }
        let mut case = match &self.input {
            Input::Given(input) => Case::new(name, input.clone(), answer_path),
            Input::Made(recipe) => {
                let mut case = Case::to_be_made(name, Recipe::clone(recipe), path);
                case.input.path = path.to_owned();
                case.expected_slot = answer_path;
                case
            }
        };
        case.expected.extend(self.answer.clone());
        Ok(case)
    }
}

/// The rest of `name`, if that lies directly in `folder`.
fn name_in<'n>(folder: &str, name: &'n str) -> Option<&'n str> {
    let (parent, own) = name.rsplit_once('/').unwrap_or(("", name));
    (parent == folder && !own.is_empty()).then_some(own)
}

fn is_judged(name: &str) -> bool {
    name.starts_with("sample/") || name.starts_with("secret/")
}

fn has_inputs(folder: &Path) -> Result<bool> {
    if !folder.is_dir() {
        return Ok(false);
    }
    let names = files::files_under(folder).reading(folder)?;
    Ok(names
        .iter()
        .any(|it| it.extension().is_some_and(|it| it == "in")))
}
