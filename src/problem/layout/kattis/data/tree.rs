//! The folders under `data/`, each with its settings and its cases.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::options::case_options;
use crate::error::{Result, refuse};
use crate::files::{children, file_name};
use crate::problem::layout::kattis::metadata::Package;
use crate::problem::layout::kattis::yaml::Yaml;
use crate::problem::{Case, CaseOptions};

/// No package nests its groups so deep, unless a link leads back up.
const DEEPEST: usize = 16;

const LEGACY_KEYS: &[&str] = &[
    "on_reject",
    "grading",
    "grader_flags",
    "input_validator_flags",
    "output_validator_flags",
    "accept_score",
    "reject_score",
    "range",
];
/// Any of these shows that the groups are scored in the legacy way.
const LEGACY_SCORING_KEYS: [&str; 4] = ["on_reject", "grader_flags", "accept_score", "range"];
/// The modern keys for one case, or for all cases of a folder.
const CASE_KEYS: &[&str] = &[
    "args",
    "input_validator_args",
    "output_validator_args",
    "input_visualizer_args",
    "output_visualizer_args",
    "full_feedback",
    "hint",
    "description",
    "input_validator_flags",
    "output_validator_flags",
];
/// The modern keys that only a folder has.
const GROUP_KEYS: &[&str] = &["max_score", "score_aggregation", "require_pass"];

/// `data/` itself, or a folder under it.
pub struct Folder {
    /// Its path under `data/`.
    pub name: String,
    /// What its own file sets.
    pub own: Yaml,
    /// The same, with what it inherits.
    pub settings: Yaml,
    /// In the order in which they are judged. A folder without any case is left out.
    pub items: Vec<Item>,
}

pub enum Item {
    /// A case, by its place among all cases.
    Case(usize),
    Folder(Folder),
}

impl Folder {
    /// The cases under it, at any depth.
    pub fn cases(&self) -> Vec<usize> {
        let mut cases = Vec::new();
        for item in &self.items {
            match item {
                Item::Case(index) => cases.push(*index),
                Item::Folder(folder) => cases.extend(folder.cases()),
            }
        }
        cases
    }

    /// The folders directly under it.
    pub fn folders(&self) -> impl Iterator<Item = &Folder> {
        self.items.iter().filter_map(|item| match item {
            Item::Case(_) => None,
            Item::Folder(folder) => Some(folder),
        })
    }

    /// The name of a file or folder that lies in it.
    fn name_of(&self, entry: &Path) -> String {
        if self.name.is_empty() {
            file_name(entry)
        } else {
            format!("{}/{}", self.name, file_name(entry))
        }
    }
}

/// Reads folders, and collects what it finds in them.
pub struct TreeReader<'a> {
    package: &'a Package<'a>,
    /// The format's default validator judges the outputs.
    compares: bool,
    pub cases: Vec<Case>,
    /// The targets of the links that it met.
    pub linked: Vec<PathBuf>,
    /// What breaks the format's rules, though it can be graded.
    pub faults: Vec<String>,
    /// Also set for a 2023-07 draft with the legacy keys, since problemtools scores it by those.
    pub has_legacy_groups: bool,
}

impl<'a> TreeReader<'a> {
    pub fn new(package: &'a Package<'a>, compares: bool) -> Self {
        Self {
            package,
            compares,
            cases: Vec::new(),
            linked: Vec::new(),
            faults: Vec::new(),
            has_legacy_groups: package.is_legacy,
        }
    }

    /// Reads the folder at `path` and all under it. `name` is empty for `data/` itself.
    pub fn folder(&mut self, path: &Path, name: &str, inherited: &Yaml) -> Result<Folder> {
        if name.matches('/').count() > DEEPEST {
            refuse!(
                "{} lies more than {DEEPEST} folders deep; does a link loop?",
                path.display()
            );
        }
        let own = self.own_settings(path)?;
        let mut folder = Folder {
            name: name.to_owned(),
            settings: own.clone().over(inherited),
            own,
            items: Vec::new(),
        };
        let options = Arc::new(case_options(self.package, &folder.settings, self.compares)?);

        let mut entries = children(path)?;
        entries.sort_by_key(|entry| self.sort_key(entry));
        for entry in entries {
            if entry.is_symlink()
                && let Ok(target) = entry.canonicalize()
            {
                self.linked.push(target);
            }
            if let Some(item) = self.item(&entry, &folder, &options)? {
                folder.items.push(item);
            }
        }
        Ok(folder)
    }

    /// 2025-09 orders cases by their names, and the legacy tools by those of their files, which
    /// puts `a-b.in` before `a.in`.
    fn sort_key(&self, entry: &Path) -> OsString {
        if self.package.is_legacy || entry.is_dir() {
            entry.into()
        } else {
            entry.with_extension("").into()
        }
    }

    fn own_settings(&mut self, folder: &Path) -> Result<Yaml> {
        let modern_file = folder.join("test_group.yaml");
        let own = if modern_file.exists() {
            if self.package.is_legacy {
                refuse!(
                    "{} belongs to format 2025-09, but problem.yaml has no `problem_format_version`",
                    modern_file.display()
                );
            }
            Yaml::read(&modern_file)?
        } else {
            let own = Yaml::read(&folder.join("testdata.yaml"))?;
            if LEGACY_SCORING_KEYS.iter().any(|key| own.has(key)) {
                self.has_legacy_groups = true;
            }
            own
        };
        if self.has_legacy_groups {
            own.allow_only(LEGACY_KEYS)?;
        } else {
            own.allow_only(&[CASE_KEYS, GROUP_KEYS].concat())?;
        }
        if own.text("grading").is_some_and(|it| it != "default") {
            return Err(own.unsupported("a custom grader"));
        }
        Ok(own)
    }

    /// The case or the folder of cases that `entry` is, if it is either.
    fn item(
        &mut self,
        entry: &Path,
        parent: &Folder,
        options: &Arc<CaseOptions>,
    ) -> Result<Option<Item>> {
        let name = parent.name_of(entry);
        // The other folders in `data/` hold nothing that a submission is judged on.
        if parent.name.is_empty() && name != "sample" && name != "secret" {
            return Ok(None);
        }
        let extension = entry.extension().unwrap_or_default();
        if entry.is_dir() && extension != "files" {
            let folder = self.folder(entry, &name, &parent.settings)?;
            return Ok((!folder.items.is_empty()).then_some(Item::Folder(folder)));
        }
        if extension == "in" {
            let index = self.cases.len();
            self.cases.push(self.case(entry, parent, options)?);
            return Ok(Some(Item::Case(index)));
        }
        if extension == "ans" && !entry.with_extension("in").exists() {
            self.faults
                .push(format!("data/{name} has no input beside it"));
        }
        Ok(None)
    }

    fn case(&self, input: &Path, parent: &Folder, shared: &Arc<CaseOptions>) -> Result<Case> {
        let options = match self.own_options(input, parent)? {
            Some(own) => Arc::new(own),
            None => shared.clone(),
        };
        let name = parent.name_of(&input.with_extension(""));
        let mut case = Case::from_pair(name, input.to_owned(), input.with_extension("ans"))?;
        case.sample = case.name.starts_with("sample/");
        case.options = options;
        Ok(case)
    }

    /// A modern case may have settings in `NAME.yaml`, and files to work with in `NAME.files/`.
    fn own_options(&self, input: &Path, parent: &Folder) -> Result<Option<CaseOptions>> {
        let settings_file = input.with_extension("yaml");
        let files = input.with_extension("files");
        if self.package.is_legacy || (!settings_file.exists() && !files.exists()) {
            return Ok(None);
        }
        let own = Yaml::read(&settings_file)?;
        own.allow_only(CASE_KEYS)?;
        let mut options = case_options(self.package, &own.over(&parent.settings), self.compares)?;
        if files.exists() {
            options.files = Some(files);
        }
        Ok(Some(options))
    }
}
