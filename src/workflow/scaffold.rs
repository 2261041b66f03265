//! Starting a problem, and adding a case to one. Neither ever overwrites.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use include_dir::{Dir, DirEntry, include_dir};

use super::changes::Changes;
use super::generate::complete;
use crate::error::{Context, Result, refuse};
use crate::files::{self, Blob};
use crate::judge::Judge;
use crate::problem::Problem;
use crate::text;

static TEMPLATE: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/src/workflow/template");

fn template_files<'a>(folder: &'a Dir<'a>) -> Vec<&'a include_dir::File<'a>> {
    let of = |entry: &'a DirEntry<'a>| match entry {
        DirEntry::Dir(inner) => template_files(inner),
        DirEntry::File(file) => vec![file],
    };
    folder.entries().iter().flat_map(of).collect()
}

fn refuse_existing(paths: &[PathBuf]) -> Result<()> {
    let existing = text::some_of(
        paths
            .iter()
            .filter(|path| path.symlink_metadata().is_ok())
            .map(|path| path.to_string_lossy()),
        4,
    );
    if !existing.is_empty() {
        refuse!("{existing} would be overwritten, so nothing was written; choose another name");
    }
    Ok(())
}

/// Returns the files that it made.
pub fn init(folder: &Path) -> Result<Vec<PathBuf>> {
    let template = template_files(&TEMPLATE);
    let paths = Vec::from_iter(template.iter().map(|file| folder.join(file.path())));
    refuse_existing(&paths)?;
    for (file, path) in template.iter().zip(&paths) {
        let write = || {
            fs::create_dir_all(path.parent().unwrap_or(folder))
                .and_then(|()| File::create_new(path)?.write_all(file.contents()))
        };
        write().writing(path)?;
    }
    Ok(paths)
}

/// Where a new case would go: its input and its expected output.
/// Without a name, or with only a folder, it gets the next free number.
pub fn place_for(problem: &Problem, name: Option<&str>) -> Result<[PathBuf; 2]> {
    problem.location.require_writable()?;
    if !problem.takes_new_cases() {
        refuse!(
            "{} is {}; add cases in its own layout",
            problem.location.argument,
            problem.origin.layout
        );
    }
    let is_taken = |name: &str| problem.cases.iter().any(|case| case.name == name);
    let usual = if problem.root().join("secret").is_dir() {
        "secret/"
    } else {
        ""
    };
    let folder = name.filter(|name| name.ends_with('/')).unwrap_or(usual);
    let next = || {
        (1..)
            .map(|number| format!("{folder}{number}"))
            .find(|name| !is_taken(name))
            .unwrap_or_default()
    };
    let name = name
        .filter(|name| !name.ends_with('/'))
        .map_or_else(next, |name| name.trim_end_matches(".in").to_owned());
    if !files::stays_inside(name.as_ref())
        || name
            .split('/')
            .any(|part| part.is_empty() || files::is_litter(part))
        || name.starts_with("submissions/")
    {
        refuse!("`{name}` cannot name a case; write one such as secret/tiny");
    }
    if is_taken(&name) {
        refuse!("the case {name} exists already; choose another name");
    }
    let paths = ["in", "out"].map(|extension| problem.root().join(format!("{name}.{extension}")));
    refuse_existing(&paths).map(|()| paths)
}

/// Without an `answer`, the reference gives it.
pub fn add_case(
    judge: &Judge<'_>,
    place: &[PathBuf; 2],
    input: Blob,
    answer: Option<Blob>,
) -> Result<Blob> {
    let problem = judge.problem;
    let checked = match answer {
        Some(answer) => judge
            .why_invalid(&input, &input, &problem.usual_options())?
            .map_or(Ok(answer), Err),
        None => complete(
            judge,
            &judge.reference(problem.require_reference()?)?,
            "the new input",
            input.clone(),
        )?
        .map(|trial| trial.expected),
    };
    let answer = match checked {
        Ok(answer) => answer,
        Err(reason) => refuse!("this is not a valid input, so it was not added: {reason}"),
    };
    let changes = Changes::new(judge.engine)?;
    changes.write(&place[0], &input, None)?;
    changes.write(&place[1], &answer, None)?;
    changes.finish(false).map(|_| answer)
}
