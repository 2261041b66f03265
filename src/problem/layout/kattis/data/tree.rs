//! The folders under `data/`, each with its settings and its cases.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::options::case_options;
use crate::error::{Result, refuse};
use crate::files::{children, file_name};
use crate::problem::layout::kattis::generators::{Plan, SettingsFile};
use crate::problem::layout::kattis::is_ignored;
use crate::problem::layout::kattis::metadata::Package;
use crate::problem::layout::kattis::yaml::Yaml;
use crate::problem::layout::kattis::{LEGACY_FILE, MODERN_FILE};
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
    "answer_validator_args",
    "full_feedback",
    "hint",
    "description",
    "input_validator_flags",
    "output_validator_flags",
];
/// The modern keys that only a folder has.
const GROUP_KEYS: &[&str] = &["max_score", "score_aggregation", "require_pass", "scoring"];

/// `data/` itself, or a folder under it.
pub struct Folder {
    /// Its path under `data/`.
    pub name: String,
    /// What its own file sets.
    pub own: Yaml,
    /// It has such a file, though that may be empty.
    pub has_settings: bool,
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
    /// What generators add to the files that are there.
    plan: &'a Plan,
    /// The format's default validator judges the outputs.
    compares: bool,
    pub cases: Vec<Case>,
    /// The targets of the links that it met.
    pub linked: Vec<PathBuf>,
    /// What breaks the format's rules, though it can be graded.
    pub faults: Vec<String>,
    pub warnings: Vec<String>,
    /// Also set for a 2023-07 draft with the legacy keys, since problemtools scores it by those.
    pub has_legacy_groups: bool,
}

impl<'a> TreeReader<'a> {
    pub fn new(package: &'a Package<'a>, plan: &'a Plan, compares: bool) -> Self {
        Self {
            package,
            plan,
            warnings: Vec::new(),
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
        let own = self.own_settings(path, name)?;
        let has_settings = own.is_some();
        let own = own.unwrap_or_else(|| Yaml::empty(&path.join(self.usual_settings_file())));
        let mut folder = Folder {
            name: name.to_owned(),
            settings: own.clone().over(inherited),
            own,
            has_settings,
            items: Vec::new(),
        };
        let options = Arc::new(case_options(self.package, &folder.settings, self.compares)?);

        let mut entries = children(path)?;
        entries.extend(self.plan.entries_of(name).map(|it| path.join(it)));
        entries.sort_by_cached_key(|entry| (self.sort_key(entry, &folder), entry.clone()));
        entries.dedup();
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
    fn sort_key(&self, entry: &Path, parent: &Folder) -> OsString {
        if self.package.is_legacy || self.is_folder(entry, parent) {
            entry.into()
        } else {
            entry.with_extension("").into()
        }
    }

    fn is_folder(&self, entry: &Path, parent: &Folder) -> bool {
        entry.is_dir() || self.plan.folders.contains_key(&parent.name_of(entry))
    }

    fn usual_settings_file(&self) -> &'static str {
        if self.package.is_legacy {
            LEGACY_FILE
        } else {
            MODERN_FILE
        }
    }

    /// The settings that the plan gives the folder, or else those in its file.
    fn find_settings(&self, folder: &Path, name: &str) -> Result<Option<SettingsFile>> {
        if let Some(Some(planned)) = self.plan.folders.get(name) {
            return Ok(Some(planned.clone()));
        }
        for name in [MODERN_FILE, LEGACY_FILE] {
            let file = folder.join(name);
            if file.exists() {
                let settings = self.package.settings(&file)?;
                return Ok(Some(SettingsFile { name, settings }));
            }
        }
        Ok(None)
    }

    fn own_settings(&mut self, folder: &Path, name: &str) -> Result<Option<Yaml>> {
        let Some(file) = self.find_settings(folder, name)? else {
            return Ok(None);
        };
        let own = file.settings;
        if file.name == MODERN_FILE && self.package.is_legacy {
            refuse!(
                "{} belongs to format 2025-09, but problem.yaml has no `problem_format_version`",
                folder.join(MODERN_FILE).display()
            );
        }
        if file.name == LEGACY_FILE && LEGACY_SCORING_KEYS.iter().any(|key| own.has(key)) {
            self.has_legacy_groups = true;
        }
        if self.has_legacy_groups {
            own.allow_only(LEGACY_KEYS)?;
        } else {
            own.allow_only(&[CASE_KEYS, GROUP_KEYS].concat())?;
        }
        if own.text("grading").is_some_and(|it| it != "default") {
            return Err(own.unsupported("a custom grader"));
        }
        Ok(Some(own))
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
        if is_ignored(entry) {
            if extension == "in" || entry.is_dir() {
                let name = crate::text::one_line(&name);
                self.warnings.push(format!(
                    "data/{name} is ignored, as its name starts with a dash"
                ));
            }
            return Ok(None);
        }
        if self.is_folder(entry, parent) && extension != "files" {
            let folder = self.folder(entry, &name, &parent.settings)?;
            return Ok((!folder.items.is_empty()).then_some(Item::Folder(folder)));
        }
        if extension == "in" {
            let index = self.cases.len();
            self.cases.push(self.case(entry, parent, options)?);
            return Ok(Some(Item::Case(index)));
        }
        let is_planned = self
            .plan
            .cases
            .contains_key(&parent.name_of(&entry.with_extension("")));
        if extension == "ans" && !is_planned && !entry.with_extension("in").exists() {
            self.faults
                .push(format!("data/{name} has no input beside it"));
        }
        Ok(None)
    }

    fn case(&self, input: &Path, parent: &Folder, shared: &Arc<CaseOptions>) -> Result<Case> {
        let name = parent.name_of(&input.with_extension(""));
        let planned = self.plan.cases.get(&name);
        let planned_settings = planned.and_then(|it| it.settings.as_ref());
        let options = match self.own_options(input, planned_settings, parent)? {
            Some(own) => Arc::new(own),
            None => shared.clone(),
        };
        let mut case = match planned {
            Some(planned) => planned.case(name, input)?,
            None => Case::from_pair(name, input.to_owned(), input.with_extension("ans"))?,
        };
        case.sample = case.name.starts_with("sample/");
        case.options = options;
        Ok(case)
    }

    /// A modern case may have settings in `NAME.yaml`, and files to work with in `NAME.files/`.
    fn own_options(
        &self,
        input: &Path,
        planned: Option<&Yaml>,
        parent: &Folder,
    ) -> Result<Option<CaseOptions>> {
        let settings_file = input.with_extension("yaml");
        let files = input.with_extension("files");
        if self.package.is_legacy
            || (planned.is_none() && !settings_file.exists() && !files.exists())
        {
            return Ok(None);
        }
        let own = match planned {
            Some(planned) => planned.clone(),
            None => Yaml::read(&settings_file)?,
        };
        own.allow_only(CASE_KEYS)?;
        let mut options = case_options(self.package, &own.over(&parent.settings), self.compares)?;
        if files.exists() {
            options.files = Some(files);
        }
        Ok(Some(options))
    }
}
