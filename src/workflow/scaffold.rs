//! Starting a problem, and adding a case to one. Neither ever overwrites.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use include_dir::{Dir, DirEntry, include_dir};

use super::changes::Changes;
use super::inputs::{NewInput, TrialMaker, Validator, ValidatorPrograms};
use crate::error::{Context, Error, Result, refuse};
use crate::files::{self, Blob};
use crate::judge::Judge;
use crate::problem::Problem;
use crate::text;

static TEMPLATE: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/src/workflow/template");

fn template_files<'a>(folder: &'a Dir<'a>) -> Vec<&'a include_dir::File<'a>> {
    let mut files = Vec::new();
    for entry in folder.entries() {
        match entry {
            DirEntry::Dir(inner) => files.extend(template_files(inner)),
            DirEntry::File(file) => files.push(file),
        }
    }
    files
}

pub(super) fn refuse_existing(paths: &[&PathBuf]) -> Result<()> {
    const MOST_NAMED: usize = 4;
    let existing = paths.iter().filter(|path| path.symlink_metadata().is_ok());
    let existing: Vec<_> = existing.map(|path| path.to_string_lossy()).collect();
    if !existing.is_empty() {
        let existing = text::some_of(existing, MOST_NAMED);
        refuse!("{existing} would be overwritten, so nothing was written; choose another name");
    }
    Ok(())
}

/// Writes a small working problem into `folder`, and returns the files that it made.
pub fn init(folder: &Path) -> Result<Vec<PathBuf>> {
    let template = template_files(&TEMPLATE);
    let paths: Vec<_> = template
        .iter()
        .map(|file| folder.join(file.path()))
        .collect();
    refuse_existing(&paths.iter().collect::<Vec<_>>())?;
    for (file, path) in template.iter().zip(&paths) {
        create(path, file.contents()).writing(path)?;
    }
    Ok(paths)
}

fn create(path: &Path, content: &[u8]) -> io::Result<()> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    File::create_new(path)?.write_all(content)
}

/// The two files of a case that is to be added.
pub struct NewCase {
    pub name: String,
    pub input: PathBuf,
    pub answer: PathBuf,
}

/// Where a case called `name` would go. Without a name, or with only a folder, it gets the next
/// free number.
pub fn place_for(problem: &Problem, name: Option<&str>) -> Result<NewCase> {
    problem.location.require_writable()?;
    if !problem.origin.takes_new_cases {
        refuse!(
            "{} is {}; add cases in its own layout",
            problem.location.argument,
            problem.origin.layout
        );
    }
    let name = match name {
        Some(folder) if folder.ends_with('/') => next_number_in(folder, problem),
        Some(name) => name.trim_end_matches(".in").to_owned(),
        None if problem.root().join("secret").is_dir() => next_number_in("secret/", problem),
        None => next_number_in("", problem),
    };
    if !could_be_found(&name) {
        refuse!("`{name}` cannot name a case; write one such as secret/tiny");
    }
    if is_taken(&name, problem) {
        refuse!("the case {name} exists already; choose another name");
    }
    let place = NewCase {
        input: problem.root().join(format!("{name}.in")),
        answer: problem.root().join(format!("{name}.out")),
        name,
    };
    refuse_existing(&[&place.input, &place.answer])?;
    Ok(place)
}

fn is_taken(name: &str, problem: &Problem) -> bool {
    problem.cases.iter().any(|case| case.name == name)
}

fn next_number_in(folder: &str, problem: &Problem) -> String {
    (1..)
        .map(|number| format!("{folder}{number}"))
        .find(|name| !is_taken(name, problem))
        .unwrap_or_default()
}

/// Whether a pair of files with this name would be read as a case.
fn could_be_found(name: &str) -> bool {
    let is_hidden = name
        .split('/')
        .any(|part| part.is_empty() || files::is_litter(part));
    files::stays_inside(name.as_ref()) && !is_hidden && !name.starts_with("submissions/")
}

/// Saves a valid input as a case, and returns its answer. Without an `answer`, the reference gives it.
pub fn add_case(
    judge: &Judge<'_>,
    place: &NewCase,
    input: Blob,
    answer: Option<Blob>,
) -> Result<Blob> {
    let validator = &ValidatorPrograms(judge);
    let answer = if let Some(answer) = answer {
        if let Some(reason) = validator.why_invalid(&input)? {
            return Err(not_added(&reason));
        }
        answer
    } else {
        let reference = &judge.reference(judge.problem.require_reference()?)?;
        let maker = TrialMaker {
            judge,
            validator,
            reference,
            declared: None,
        };
        match maker.of_input("the new input", input.clone())? {
            NewInput::Valid(trial) => trial.expected,
            NewInput::Invalid { reason } => return Err(not_added(&reason)),
        }
    };
    let changes = Changes::new(judge)?;
    changes.write(&place.input, &input, None)?;
    changes.write(&place.answer, &answer, None)?;
    changes.finish(false)?;
    Ok(answer)
}

pub(super) fn not_added(reason: &str) -> Error {
    Error::usage(format!(
        "this is not a valid input, so it was not added: {reason}"
    ))
}
