//! A task's checker, validator and graders, which are found by their names.

use std::path::{Path, PathBuf};

use super::Task;
use super::plan::Plan;
use crate::error::{Result, refuse};
use crate::model::MB;
use crate::problem::drivers::DriverTable;
use crate::problem::settings::Settings;
use crate::problem::unpack::Copies;
use crate::problem::{Authoring, Case, CaseOptions, Source, SourcePath, Validator};
use crate::{files, text};

pub const CHECKERS: [&str; 2] = ["check/checker", "cor/correttore"];
/// As for any other source file.
pub const LARGEST_SOURCE: u64 = 8 * MB;
/// task-maker puts these beside a generator or a validator.
const CONSTRAINTS: [&str; 2] = ["limiti.yaml", "constraints.yaml"];

impl Task<'_> {
    /// The files such as `check/checker` and `check/checker.cpp`, for that path without an extension.
    pub(super) fn files_named(&self, stem: &str) -> Result<Vec<PathBuf>> {
        let wanted = self.root.join(stem);
        let mut found = files::children(wanted.parent().unwrap_or(self.root))?;
        found.retain(|path| path.file_stem() == wanted.file_name() && !path.is_dir());
        Ok(found)
    }

    /// The program at the first of `stems` that has one. A source goes before an executable, which
    /// may be stale or for another machine.
    pub(super) fn program(&self, stems: &[&str]) -> Result<Option<Source>> {
        for stem in stems {
            let found = self.files_named(stem)?;
            let sources: Vec<_> = found
                .iter()
                .filter(|it| self.languages.of(it).is_some())
                .collect();
            let executable = found.iter().find(|path| path.extension().is_none());
            match (&sources[..], executable) {
                ([path], _) => return Ok(Some(self.tool(path))),
                (_, Some(path)) => return Ok(Some(Source::at(path.clone()))),
                ([one, other, ..], None) => refuse!(
                    "{} and {} are two programs for one job; remove one",
                    one.display(),
                    other.display()
                ),
                ([], None) => {
                    if let Some(path) = found.iter().find(|path| !is_header(path)) {
                        refuse!(
                            "{} is in no language that gradekit knows; build it as {stem}, or add its [language] table to a problem.toml",
                            path.display()
                        );
                    }
                }
            }
        }
        Ok(None)
    }

    /// A script, or a program that reads the constraints, needs the rest of its folder.
    fn tool(&self, path: &Path) -> Source {
        let folder = path.parent().unwrap_or(self.root);
        let is_script = self
            .languages
            .of(path)
            .is_some_and(|it| it.is_interpreted());
        if !is_script && !CONSTRAINTS.iter().any(|name| folder.join(name).is_file()) {
            return Source::at(path.to_owned()).with_headers_from(self.root);
        }
        Source::Path(SourcePath {
            path: folder.to_owned(),
            entry: Some(files::file_name(path)),
            ..SourcePath::default()
        })
    }
}

fn is_header(path: &Path) -> bool {
    path.extension().is_some_and(|it| it == "h" || it == "hpp")
}

/// A validator is called with the input's path and the number of its subtask.
pub fn add_validator(
    task: &Task<'_>,
    plan: &Plan,
    cases: &mut [Case],
    authoring: &mut Authoring,
) -> Result<()> {
    const STEMS: [&str; 2] = ["gen/validator", "gen/valida"];
    let source = match task.program(&STEMS) {
        Ok(Some(source)) => source,
        Ok(None) => return Ok(()),
        // No verdict depends on it.
        Err(cause) => {
            authoring.unchecked.push(format!("the inputs: {cause}"));
            return Ok(());
        }
    };
    for stem in STEMS {
        for path in task.files_named(stem)? {
            let text = files::read_text(&path, LARGEST_SOURCE).unwrap_or_default();
            if text.contains("TM_SUBTASK") || text.contains("TM_TESTCASE") {
                authoring
                    .unchecked
                    .push(format!("{stem}, which reads task-maker's variables"));
                return Ok(());
            }
        }
    }
    authoring.validators.push(Validator::new(source));
    for (index, case) in cases.iter_mut().enumerate() {
        let subtask = plan
            .subtasks
            .iter()
            .position(|it| it.own_cases.contains(&index));
        let number = subtask.unwrap_or(0) + 1;
        let args = vec!["/dev/stdin".to_owned(), number.to_string()];
        let every_validator = CaseOptions::EVERY_VALIDATOR.to_owned();
        case.options_mut()
            .validator_args
            .insert(every_validator, args);
    }
    Ok(())
}

/// Makes drivers of `sol/grader.*`. They get a folder of their own with the headers, since the
/// solutions lie beside them.
pub fn add_graders(task: &Task<'_>, settings: &mut Settings, copies: &mut Copies) -> Result<()> {
    let mut graders = task.files_named("sol/grader")?;
    graders.retain(|path| path.extension().is_some() && !is_header(path));
    let Some(first) = graders.first() else {
        return Ok(());
    };
    let name = task.name();
    if name.contains('/') || !files::stays_inside(name.as_ref()) {
        return Err(task.yaml.fault("name", "a name for a file, such as `sum`"));
    }
    let mut staff = Vec::new();
    for path in &graders {
        let Some(language) = task.languages.of(path) else {
            continue;
        };
        let content = files::read(path, LARGEST_SOURCE)?;
        let mut file_name = files::file_name(path);
        if language.is_interpreted() {
            // That is how a script is known to start the program.
            file_name = file_name.replacen("grader", "main", 1);
            let script = text::decode(&content);
            // A grader that was written for task-maker imports the submission by this name.
            if script.contains("solution") && !script.contains(&name) {
                let table = DriverTable {
                    include: None,
                    name: Some(file_name.replacen("main", "solution", 1)),
                };
                settings
                    .submission
                    .language
                    .insert(language.name.clone(), table);
            }
        }
        staff.push((file_name, content));
    }
    if staff.is_empty() {
        let feature = format!(
            "a grader in an unknown language ({})",
            files::file_name(first)
        );
        return Err(task.yaml.unsupported(&feature));
    }
    for path in files::children(&task.root.join("sol"))? {
        if is_header(&path) {
            staff.push((files::file_name(&path), files::read(&path, LARGEST_SOURCE)?));
        }
    }
    settings.submission.include = Some(copies.of_files(&staff)?.to_string_lossy().into_owned());
    // Each language puts its own extension in place of this one.
    settings.submission.name = Some(format!("{name}.cpp"));
    Ok(())
}
