//! A case's files, read into the form in which programs get them.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Judge;
use crate::build::Program;
use crate::error::{Context, Result};
use crate::files::{self, Blob};
use crate::model::Mode;
use crate::model::Warning;
use crate::problem::{Case, CaseFile, CaseOptions};

/// An input, whether of a case or made up, and what goes with it.
#[derive(Clone)]
pub struct Trial<'a> {
    pub name: &'a str,
    pub input: Blob,
    /// Empty where the case has no answer file.
    pub expected: Blob,
    pub options: Arc<CaseOptions>,
}

/// A file of a working folder: its path in that folder, and its content.
pub(super) type WorkingFile = (PathBuf, Blob);

impl Judge<'_> {
    /// Reads a case's input and answer.
    pub fn trial<'c>(&self, case: &'c Case) -> Result<Trial<'c>> {
        let input = self.text_of(&case.input, &case.options)?;
        if input.in_memory().is_some_and(is_untidy) {
            self.untidy_inputs.lock().insert(case.name.clone());
        }
        Ok(Trial {
            name: &case.name,
            input,
            expected: self.expected_output(case)?,
            options: case.options.clone(),
        })
    }

    /// A case's file as programs see it: with plain line endings, unless every byte counts.
    pub fn text_of(&self, file: &CaseFile, options: &CaseOptions) -> Result<Blob> {
        if self.is_exact(options) {
            file.read()
        } else {
            file.read()?.cleaned().reading(&file.path)
        }
    }

    /// For the problem's owner, about the inputs that were read.
    pub fn untidy_inputs_warning(&self) -> Option<Warning> {
        let untidy = self.untidy_inputs.lock();
        if untidy.is_empty() {
            return None;
        }
        Some(Warning::UntidyInputs {
            problem: self.problem.name().to_owned(),
            cases: untidy.iter().cloned().collect(),
        })
    }

    fn expected_output(&self, case: &Case) -> Result<Blob> {
        let Some(file) = case.expected.first() else {
            return Ok(Blob::default());
        };
        // Comparing passes over line endings anyway, which spares a huge file its rewriting.
        if self.problem.rules.checking.compares() && !self.is_exact(&case.options) {
            return file.read()?.decoded().reading(&file.path);
        }
        self.text_of(file, &case.options)
    }

    fn is_exact(&self, options: &CaseOptions) -> bool {
        self.problem.rules.comparison_for(options).mode == Mode::Exact
    }
}

fn is_untidy(input: &[u8]) -> bool {
    let has_trailing_blank =
        memchr::memchr2_iter(b' ', b'\t', input).any(|blank| input.get(blank + 1) == Some(&b'\n'));
    has_trailing_blank || input.ends_with(b"\n\n")
}

/// The files that a case puts in the working folder, other than its input.
pub(super) fn case_files(options: &CaseOptions) -> Result<Vec<WorkingFile>> {
    match &options.files {
        Some(folder) => read_folder(folder).reading(folder),
        None => Ok(Vec::new()),
    }
}

/// A case's files, and the data that came with the program. Of two with one name, the case's wins.
pub(super) fn working_files(program: &Program, options: &CaseOptions) -> Result<Vec<WorkingFile>> {
    let mut placed = case_files(options)?;
    let data: Vec<_> = program
        .data
        .iter()
        .filter(|(name, _)| placed.iter().all(|(taken, _)| taken != name))
        .cloned()
        .collect();
    placed.extend(data);
    Ok(placed)
}

/// Every file under `folder`.
pub(super) fn read_folder(folder: &Path) -> io::Result<Vec<WorkingFile>> {
    let mut found = Vec::new();
    for name in files::files_under(folder)? {
        let content = Blob::open(&folder.join(&name))?;
        found.push((name, content));
    }
    Ok(found)
}
