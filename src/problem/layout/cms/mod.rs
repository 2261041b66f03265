//! The tasks of CMS and task-maker, which `task.yaml` describes.

mod cases;
mod plan;
mod programs;
mod scoring;
mod solutions;

use std::path::{Path, PathBuf};
use std::time::Duration;

use self::plan::Plan;
use super::yaml::Yaml;
use super::{Contents, Layout, package};
use crate::error::Result;
use crate::files;
use crate::language::Languages;
use crate::model::{MB, Size, Time};
use crate::problem::Checking;
use crate::problem::settings::{Layer, Layers, Settings};
use crate::problem::unpack::Copies;
use crate::protocol::Protocol;

const FILE: &str = "task.yaml";
/// task-maker writes [`FILE`] from this one, which has other defaults.
const ORIGINAL_FILE: &str = "task.yaml.orig";
const CONTEST_FILE: &str = "contest.yaml";
/// Keys that tell a task from other files of its name. `timeout` alone is too common.
const SIGNS: &str = r"(^|[{,] *)(time_limit|memory_limit|memlimit|nome_breve|n_input|infile|output_only|token_mode|public_testcases) *:";

pub struct Cms;

impl Layout for Cms {
    fn settings_files(&self) -> &'static [&'static str] {
        &[FILE, ORIGINAL_FILE]
    }

    fn recognises(&self, root: &Path, _layers: &Layers) -> bool {
        self.marks_problem(root)
    }

    fn marks_problem(&self, folder: &Path) -> bool {
        settings_file(folder).is_some()
    }

    fn is_package(&self) -> bool {
        true
    }

    fn contest_problems(&self, folder: &Path) -> Option<PathBuf> {
        let is_contest = package::shows(&folder.join(CONTEST_FILE), r"^(tasks|problemi):");
        is_contest.then(|| folder.to_owned())
    }

    fn read(&self, root: &Path, layers: &Layers) -> Result<Contents> {
        let task = Task::read(root, layers)?;
        task.refuse_other_kinds()?;
        let settings = task.settings()?;
        let mut warnings = Vec::new();
        if settings.limits.time.is_none() {
            warnings.extend(package::lack_of_limits(&task.yaml.file, layers));
        }
        let plan = Plan::read(&task)?;
        let mut cases = cases::read(&task, &plan)?;
        let mut authoring = solutions::read(&task, &plan, &cases)?;
        authoring.makes_answers = authoring.reference.is_some();
        programs::add_validator(&task, &plan, &mut cases, &mut authoring)?;
        Ok(Contents {
            layout_name: "a CMS task",
            scoring: Some(scoring::read(&task, &plan)?),
            cases,
            settings: Some(Layer::new(&files::file_name(&task.yaml.file), settings)),
            checking: Checking {
                checker: task.program(&programs::CHECKERS)?,
                protocol: Protocol::Cms,
                ..Checking::default()
            },
            authoring,
            warnings,
            ..Contents::default()
        })
    }

    fn add_copies(
        &self,
        root: &Path,
        layers: &Layers,
        contents: &mut Contents,
        copies: &mut Copies,
    ) -> Result<()> {
        let Some(layer) = &mut contents.settings else {
            return Ok(());
        };
        programs::add_graders(&Task::read(root, layers)?, &mut layer.settings, copies)
    }
}

/// An old contest keeps the settings of `NAME/` beside it, in `NAME.yaml`.
fn settings_file(root: &Path) -> Option<PathBuf> {
    let has_cases = root.join(plan::FILE).is_file() || root.join(plan::input_name(0)).is_file();
    for name in [ORIGINAL_FILE, FILE] {
        let file = root.join(name);
        if package::shows(&file, SIGNS) || (has_cases && package::shows(&file, "^(name|title):")) {
            return Some(file);
        }
    }
    if !has_cases {
        return None;
    }
    let real = root.canonicalize().ok()?;
    let beside = real.with_file_name(format!("{}.yaml", files::file_name(&real)));
    package::shows(&beside, SIGNS).then_some(beside)
}

/// A task's folder with its settings.
struct Task<'a> {
    root: &'a Path,
    yaml: Yaml,
    languages: Languages,
}

impl<'a> Task<'a> {
    fn read(root: &'a Path, layers: &Layers) -> Result<Self> {
        let file = settings_file(root).unwrap_or_else(|| root.join(FILE));
        Ok(Self {
            root,
            yaml: Yaml::read(&file)?,
            languages: layers.languages(),
        })
    }

    fn is_original(&self) -> bool {
        self.yaml.file.ends_with(ORIGINAL_FILE)
    }

    /// Several keys also have an older name.
    fn key(&self, usual: &'static str, older: &'static str) -> &'static str {
        if self.yaml.has(usual) { usual } else { older }
    }

    /// What a submission's file is called, without its extension.
    fn name(&self) -> String {
        let folder = || files::file_name(&self.root.canonicalize().unwrap_or_default());
        let named = self.yaml.text(self.key("name", "nome_breve"));
        named.unwrap_or_else(folder)
    }

    /// Fails unless it is a batch task.
    fn refuse_other_kinds(&self) -> Result<()> {
        let is_set = |key| {
            let text = self.yaml.text(key).unwrap_or_default().to_lowercase();
            !["", "false", "no"].contains(&text.as_str())
        };
        for key in [
            "output_only",
            "output_only_testcases",
            "output_optional_testcases",
        ] {
            if is_set(key) {
                return Err(self
                    .yaml
                    .unsupported(&format!("`{key}` (outputs that are handed in)")));
            }
        }
        for (stem, kind) in [
            ("check/manager", "a communication task"),
            ("cor/manager", "a communication task"),
            ("check/controller", "an interactive task"),
            ("cor/controller", "an interactive task"),
        ] {
            if !self.files_named(stem)?.is_empty() {
                return Err(self.yaml.unsupported(&format!("{stem} ({kind})")));
            }
        }
        Ok(())
    }

    fn settings(&self) -> Result<Settings> {
        let yaml = &self.yaml;
        let mut settings = package::base_settings();
        // CMS defines this, and solutions choose between files and streams by it.
        for name in ["c", "cpp", "cpp20"] {
            let table = settings.language.entry(name.to_owned()).or_default();
            table.flags = Some(vec!["-DEVAL".to_owned()]);
        }
        settings.title = yaml.text(self.key("title", "nome"));
        let seconds = yaml.positive(self.key("time_limit", "timeout"))?;
        settings.limits.time = seconds.map(|it| Time(Duration::from_secs_f64(it)));
        let megabytes = yaml.positive(self.key("memory_limit", "memlimit"))?;
        settings.limits.memory = megabytes.map(|it| Size((it * MB as f64) as u64));
        settings.io.input = self.file_for_stream("infile", "input.txt")?;
        settings.io.output = self.file_for_stream("outfile", "output.txt")?;
        Ok(settings)
    }

    /// The file that a solution uses instead of standard input or output, if it uses one.
    fn file_for_stream(&self, key: &str, usual: &str) -> Result<Option<String>> {
        let is_written = self.yaml.keys().any(|it| it == key);
        if !is_written && !self.is_original() {
            return Ok(Some(usual.to_owned()));
        }
        match self.yaml.text(key).filter(|name| !name.is_empty()) {
            Some(name) if !files::stays_inside(name.as_ref()) => Err(self
                .yaml
                .fault(key, &format!("a name such as {usual}, or \"\""))),
            name => Ok(name),
        }
    }
}
