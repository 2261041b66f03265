//! A case's files, read into the form in which programs get them.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use encoding_rs::Encoding;

use super::Judge;
use crate::build::Program;
use crate::error::{Context, Result};
use crate::files::{self, Blob};
use crate::model::Mode;
use crate::model::Warning;
use crate::problem::{Case, CaseFile, CaseOptions};

/// Each one that is kept holds a descriptor.
const MOST_LARGE_INPUTS: usize = 64;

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
        let input = self.input_of(case)?;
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

    fn input_of(&self, case: &Case) -> Result<Blob> {
        let Some(kept) = &self.large_inputs else {
            return self.text_of(&case.input, &case.options);
        };
        let known = kept.lock().get(&case.name).cloned();
        if let Some(input) = known {
            // That only opens a large file, and refuses one that has changed.
            case.input.read()?;
            return Ok(input);
        }
        let input = self.text_of(&case.input, &case.options)?;
        let mut kept = kept.lock();
        if input.in_memory().is_none() && kept.len() < MOST_LARGE_INPUTS {
            kept.insert(case.name.clone(), input.clone());
        }
        Ok(input)
    }

    /// A case's file as programs see it, unless every byte counts: with plain line endings, and in
    /// UTF-8 where the problem names its encoding. No guess ever changes what a program reads.
    pub fn text_of(&self, file: &CaseFile, options: &CaseOptions) -> Result<Blob> {
        if self.is_exact(options) {
            return file.read();
        }
        let text = file.read()?.cleaned().reading(&file.path)?;
        match self.problem.decoder.legacy_encoding() {
            Some(encoding) if !text.is_utf8().reading(&file.path)? => {
                text.transcoded(encoding).reading(&file.path)
            }
            _ => Ok(text),
        }
    }

    /// The encoding in which a case's answer is read, where that is not Unicode.
    pub fn answer_encoding(&self, case: &Case) -> Result<Option<&'static Encoding>> {
        let answer = self.expected_output(case)?;
        self.legacy_encoding(&answer, &case.options)
            .trying_to("read an expected output")
    }

    /// `None` for an answer in Unicode, and for one that is compared only as bytes.
    pub(super) fn legacy_encoding(
        &self,
        answer: &Blob,
        options: &CaseOptions,
    ) -> io::Result<Option<&'static Encoding>> {
        let decoder = self.problem.decoder;
        if self.is_exact(options) || !self.problem.rules.checking.compares() {
            return Ok(None);
        }
        if let Some(given) = decoder.legacy_encoding() {
            return Ok(if answer.is_utf8()? { None } else { Some(given) });
        }
        // Kattis's own validator compares bytes, and a package gets the verdicts that it has there.
        if self.problem.rules.comparison_for(options).reads_like_c {
            return Ok(None);
        }
        let Some(bytes) = answer.in_memory() else {
            return Ok(None);
        };
        let decoded = decoder.decode(bytes);
        let is_legacy_text = decoded.guess.is_some() && !decoded.has_bad_bytes;
        Ok(is_legacy_text.then_some(decoded.encoding))
    }

    /// For the problem's owner, about its cases' files.
    pub fn case_warnings(&self) -> Vec<Warning> {
        let warnings = [self.untidy_inputs_warning(), self.guessed_answers_warning()];
        warnings.into_iter().flatten().collect()
    }

    fn untidy_inputs_warning(&self) -> Option<Warning> {
        let untidy = self.untidy_inputs.lock();
        if untidy.is_empty() {
            return None;
        }
        Some(Warning::UntidyInputs {
            problem: self.problem.name().to_owned(),
            cases: untidy.iter().cloned().collect(),
        })
    }

    /// It looks at all cases, and not only at those that were run, since the journal's results rest
    /// on the same guesses.
    fn guessed_answers_warning(&self) -> Option<Warning> {
        if !self.problem.decoder.guesses() || !self.problem.rules.checking.compares() {
            return None;
        }
        let mut guesses = Vec::new();
        for case in &self.problem.cases {
            if let Ok(Some(encoding)) = self.answer_encoding(case) {
                guesses.push((case.name.clone(), encoding.name()));
            }
        }
        if guesses.is_empty() {
            return None;
        }
        Some(Warning::GuessedAnswers {
            problem: self.problem.name().to_owned(),
            guesses,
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
    let mut files = match &options.files {
        Some(folder) => read_folder(folder).reading(folder)?,
        None => Vec::new(),
    };
    files.retain(|(name, _)| !options.placed.contains_key(name));
    for (name, file) in &options.placed {
        files.push((name.clone(), file.read()?));
    }
    Ok(files)
}

/// A case's files, and the data that came with the program. Of two with one name, the case's wins.
/// A file that the program is to write is never among its data.
pub(super) fn working_files(program: &Program, options: &CaseOptions) -> Result<Vec<WorkingFile>> {
    let mut placed = case_files(options)?;
    let data: Vec<_> = program
        .data()
        .filter(|(name, _)| placed.iter().all(|(taken, _)| taken != name))
        .filter(|(name, _)| !options.writes.contains_key(name))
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
