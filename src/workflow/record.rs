//! `add` for a case that needs a `[[case]]` table: its files are saved beside its input, and the
//! table goes to the end of the problem's settings.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::changes::Changes;
use super::scaffold::{NewCase, not_added, refuse_existing};
use crate::error::{Context, Result, refuse};
use crate::files::Blob;
use crate::judge::{Judge, Trial, whole_stderr};
use crate::model::ExpectedExit;
use crate::problem::settings::{PROBLEM_FILE, Settings};
use crate::problem::{CaseFile, CaseOptions, Problem};

/// What a new case has besides its input and its output.
#[derive(Default, PartialEq)]
pub struct Extras {
    pub args: Vec<String>,
    /// Names in the working folder, each with the file to copy.
    pub files: BTreeMap<String, PathBuf>,
    /// Names of the files that the reference leaves in its working folder.
    pub writes: Vec<String>,
    pub exit: Option<ExpectedExit>,
    /// The reference's standard error is expected too.
    pub judges_stderr: bool,
}

/// A case that was added.
pub struct Recorded {
    pub answer: Blob,
    /// As it stands in the settings.
    pub table: String,
}

/// Saves the case. The reference gives all that is expected, except an `answer` that is given.
pub fn record(
    judge: &Judge<'_>,
    place: &NewCase,
    input: Blob,
    answer: Option<Blob>,
    extras: &Extras,
) -> Result<Recorded> {
    let problem = judge.problem;
    if !problem.rules.checking.is_batch() {
        refuse!(
            "{} is interactive or multi-pass; write its [[case]] by hand",
            problem.name()
        );
    }
    let name = &place.name;
    let sources = extras
        .files
        .keys()
        .map(|file| (file, format!("{name}.files/{file}")));
    let sources: BTreeMap<_, _> = sources.collect();
    let results = extras
        .writes
        .iter()
        .map(|file| (file, format!("{name}.writes/{file}")));
    let results: BTreeMap<_, _> = results.collect();
    let paths = sources.values().chain(results.values());
    let paths: Vec<_> = paths.map(|path| problem.root().join(path)).collect();
    refuse_existing(&paths.iter().collect::<Vec<_>>())?;

    let trial = Trial {
        name,
        input,
        expected: Blob::default(),
        options: Arc::new(options(problem, extras, &results)?),
    };
    if trial.input.len() > 0
        && let Some(reason) = judge.why_invalid(&trial.input, &trial.input, &trial.options)?
    {
        return Err(not_added(&reason));
    }
    let changes = Changes::new(judge)?;
    for (file, path) in &sources {
        let content = trial.options.placed[Path::new(file)].read()?;
        changes.write(&problem.root().join(path), &content, None)?;
    }
    let mut stderr = None;
    let answer = match answer {
        Some(answer) if results.is_empty() && !extras.judges_stderr => answer,
        given => {
            let reference = judge.reference(problem.require_reference()?)?;
            let made = judge.run_reference(&reference, &trial)?;
            for (file, content) in &made.written {
                changes.write(&trial.options.writes[file].path, content, None)?;
            }
            if extras.judges_stderr {
                stderr = Some(as_text(whole_stderr(&made.stderr)?)?);
            }
            given.unwrap_or(made.output)
        }
    };

    let table = table(
        name,
        extras,
        stderr,
        [("files", &sources), ("writes", &results)],
    );
    let settings = problem.root().join(PROBLEM_FILE);
    changes.write(&settings, &with_table(problem, &settings, &table)?, None)?;
    changes.write(&place.input, &trial.input, None)?;
    changes.write(&place.answer, &answer, None)?;
    changes.finish(false)?;
    Ok(Recorded { answer, table })
}

/// Names in the working folder, each with its file's path from the problem's folder.
type Paths<'a> = BTreeMap<&'a String, String>;

fn options(problem: &Problem, extras: &Extras, results: &Paths<'_>) -> Result<CaseOptions> {
    let mut options = CaseOptions {
        args: extras.args.clone(),
        exit: extras.exit,
        ..CaseOptions::default()
    };
    for (name, path) in &extras.files {
        options
            .placed
            .insert(name.into(), CaseFile::find(path.clone())?);
    }
    for (name, path) in results {
        let file = CaseFile::find_or_await(problem.root().join(path))?;
        options.writes.insert(name.into(), file);
    }
    Ok(options)
}

fn as_text(stderr: &[u8]) -> Result<String> {
    let Ok(text) = str::from_utf8(stderr) else {
        refuse!(
            "the reference's standard error is not UTF-8, so settings cannot hold it; drop --stderr"
        );
    };
    Ok(text.to_owned())
}

fn table(
    name: &str,
    extras: &Extras,
    stderr: Option<String>,
    files: [(&str, &Paths<'_>); 2],
) -> String {
    let mut table = format!("[[case]]\nname = {}\n", toml::Value::from(name));
    if !extras.args.is_empty() {
        table += &format!("args = {}\n", toml::Value::from(extras.args.clone()));
    }
    match extras.exit {
        Some(ExpectedExit::Code(code)) => table += &format!("exit = {code}\n"),
        Some(word) => table += &format!("exit = \"{word}\"\n"),
        None => {}
    }
    if let Some(stderr) = stderr {
        table += &format!("stderr = {}\n", toml::Value::from(stderr));
    }
    for (key, paths) in files {
        let entries = paths
            .iter()
            .map(|(name, path)| (name.to_string(), path.as_str().into()));
        let entries: toml::Table = entries.collect();
        if !entries.is_empty() {
            table += &format!("{key} = {}\n", toml::Value::Table(entries));
        }
    }
    table
}

/// Every byte of the settings at `path`, and then `table`.
fn with_table(problem: &Problem, path: &Path, table: &str) -> Result<Blob> {
    let mut text = String::new();
    if path.exists() {
        text = std::fs::read_to_string(path).reading(path)?;
        text += if text.ends_with('\n') { "\n" } else { "\n\n" };
    }
    text += table;
    // The first table here would hide all those of a course's file.
    let tables = problem.origin.layers.find(|it| it.case.as_ref());
    let is_elsewhere = tables.is_some_and(|(_, layer)| layer.path() != Some(path));
    if is_elsewhere || toml::from_str::<Settings>(&text).is_err() {
        refuse!(
            "the cases of {} are not written as [[case]] tables in {}, so nothing was added",
            problem.name(),
            path.display()
        );
    }
    Ok(text.into_bytes().into())
}
