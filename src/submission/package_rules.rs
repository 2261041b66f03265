//! What a package lays down for programs: its constants, and the languages that it allows.

use std::path::{Path, PathBuf};

use super::tree::LARGEST_FILE;
use super::{NoProgram, Sources};
use crate::error::{Context, Result};
use crate::files::Blob;
use crate::problem::Problem;
use crate::text;

/// Fills the constants into one of the problem's own programs, and holds any other to the allowed
/// languages.
pub fn apply(sources: &mut Sources, is_tool: bool, problem: &Problem) -> Result<(), NoProgram> {
    let rules = &problem.submissions;
    if rules.constants.is_empty() && rules.allowed_languages.is_none() {
        return Ok(());
    }
    if !is_tool && !is_own_solution(sources, problem) {
        return check_language(sources, problem);
    }
    for file in &mut sources.files {
        file.text = rules.constants.fill_in(&file.text);
    }
    Ok(())
}

/// Fills the constants into the text files of a tool that has scripts of its own.
pub fn fill_in_files(
    mut files: Vec<(PathBuf, Blob)>,
    problem: &Problem,
) -> Result<Vec<(PathBuf, Blob)>> {
    let constants = &problem.submissions.constants;
    for (name, content) in &mut files {
        if constants.is_empty() || content.len() > LARGEST_FILE {
            continue;
        }
        if let Ok(text) = str::from_utf8(&content.head(LARGEST_FILE).reading(name)?) {
            *content = constants.fill_in(text).into_bytes().into();
        }
    }
    Ok(files)
}

fn is_own_solution(sources: &Sources, problem: &Problem) -> bool {
    let Some(file) = sources.tree.files.first() else {
        return false;
    };
    // The solution is that file, or the folder in which the file has its name.
    let depth = Path::new(&file.name).components().count();
    let folder = file.path.ancestors().nth(depth);
    problem.has_solution_at(&file.path) || folder.is_some_and(|it| problem.has_solution_at(it))
}

/// The judge would not have taken such a program at all, so it gets no mark.
fn check_language(sources: &Sources, problem: &Problem) -> Result<(), NoProgram> {
    let rules = &problem.submissions;
    let Some(allowed) = &rules.allowed_languages else {
        return Ok(());
    };
    // By extension too, so that another compiler or runtime for the same files is allowed.
    let by_extension = rules.languages.of(sources.entry().path());
    let language = by_extension.unwrap_or(&sources.language);
    if allowed.contains(&language.name) || allowed.contains(&sources.language.name) {
        return Ok(());
    }
    Err(NoProgram::Unclear(format!(
        "it is in {}, and the problem's `languages` are only {}",
        language.title(),
        text::one_line(allowed.join(", "))
    )))
}
