//! The text of a program's files, and the notes on what was guessed in reading it.

use std::path::Path;

use super::notebook::Notebook;
use super::tree::{LARGEST_FILE, TreeFile};
use super::{SourceFile, Sources};
use crate::error::{Error, Result};
use crate::files;
use crate::language::Languages;
use crate::model::{MB, Note};
use crate::problem::Problem;
use crate::text::Guess;

/// A notebook also holds the pictures that it drew.
const LARGEST_NOTEBOOK: u64 = 32 * MB;
const NOTEBOOK_EXTENSION: &str = ".ipynb";
/// Notepad and browsers add this to a source's name, and Windows then hides it.
const ADDED_EXTENSION: &str = ".txt";

/// Reads the files of one hand-in.
pub struct Texts<'a> {
    problem: &'a Problem,
    readings: Vec<Reading>,
}

/// How one file was read.
struct Reading {
    /// In the hand-in.
    own_name: String,
    /// In the program.
    name: String,
    guess: Option<Guess>,
    /// The encoding that some of its bytes do not fit.
    bad_bytes_in: Option<&'static str>,
}

impl<'a> Texts<'a> {
    pub fn new(problem: &'a Problem) -> Self {
        Self {
            problem,
            readings: Vec::new(),
        }
    }

    /// A file's text under its own name, with plain line feeds.
    pub fn read(&mut self, file: &TreeFile) -> Result<SourceFile> {
        self.read_as(file, &file.name)
    }

    /// The source that a notebook or a file such as `sum.py.txt` stands for. Any other file is read
    /// as it is.
    pub fn read_unwrapped(&mut self, file: &TreeFile) -> Result<SourceFile> {
        let languages = &self.problem.submissions.languages;
        if !is_wrapped(&file.name, languages) {
            return self.read(file);
        }
        match without_ending(&file.name, NOTEBOOK_EXTENSION) {
            Some(stem) => self.read_notebook(file, stem),
            None => self.read_as(file, without_added_extension(&file.name, languages)),
        }
    }

    fn read_as(&mut self, file: &TreeFile, name: &str) -> Result<SourceFile> {
        let bytes = files::read(&file.path, LARGEST_FILE)?;
        let decoded = self.problem.decoder.decode(&bytes);
        self.readings.push(Reading {
            own_name: file.name.clone(),
            name: name.to_owned(),
            guess: decoded.guess,
            bad_bytes_in: decoded.has_bad_bytes.then(|| decoded.encoding.name()),
        });
        let mut text = decoded.text.replace("\r\n", "\n");
        if !text.contains('\n') {
            text = text.replace('\r', "\n");
        }
        Ok(SourceFile::unit(name, text))
    }

    fn read_notebook(&mut self, file: &TreeFile, stem: &str) -> Result<SourceFile> {
        let refusal = |reason| Error::usage(format!("{}: {reason}", file.path.display()));
        let json = files::read_text(&file.path, LARGEST_NOTEBOOK)?;
        let notebook = Notebook::parse(&json).map_err(refusal)?;
        let languages = &self.problem.submissions.languages;
        let program = notebook.program(languages).map_err(refusal)?;
        let name = format!("{stem}{}", notebook.extension());
        self.readings.push(Reading {
            own_name: file.name.clone(),
            name: name.clone(),
            guess: None,
            bad_bytes_in: None,
        });
        Ok(SourceFile::unit(name, program))
    }

    /// Adds the notes on those of the files read that are part of `sources`.
    pub fn add_notes_to(self, sources: &mut Sources) {
        for reading in self.readings {
            let Some(file) = sources.files.iter().find(|file| file.name == reading.name) else {
                continue;
            };
            if reading.guess.is_some() || reading.bad_bytes_in.is_some() {
                // A misread comment changes no verdict.
                let code = sources.language.without_comments(&file.text);
                if let Some(note) = reading.note_on_encoding(&code) {
                    sources.notes.push(note);
                }
            }
            if reading.own_name != reading.name {
                sources.notes.push(Note::ReadAs {
                    file: reading.own_name,
                    source: reading.name,
                });
            }
        }
    }
}

impl Reading {
    /// `code` is the file's text without its comments.
    fn note_on_encoding(&self, code: &str) -> Option<Note> {
        let file = self.own_name.clone();
        if let Some(guess) = self.guess
            && !code.is_ascii()
        {
            return Some(Note::GuessedEncoding {
                file,
                line: guess.line,
                encoding: guess.encoding.to_owned(),
            });
        }
        let is_bad = |line: &str| line.contains(char::REPLACEMENT_CHARACTER);
        Some(Note::BadBytes {
            file,
            line: code.lines().position(is_bad)? + 1,
            encoding: self.bad_bytes_in?.to_owned(),
        })
    }
}

/// Whether `name` is that of a notebook, or of a source with `.txt` added. A language that has
/// such an extension for its own takes the file as it is.
pub fn is_wrapped(name: &str, languages: &Languages) -> bool {
    !languages.is_code(Path::new(name))
        && (is_notebook(name) || without_added_extension(name, languages) != name)
}

pub fn is_notebook(name: &str) -> bool {
    without_ending(name, NOTEBOOK_EXTENSION).is_some()
}

/// `sum.py` for `sum.py.txt`, and any other name as it is.
pub fn without_added_extension<'n>(name: &'n str, languages: &Languages) -> &'n str {
    match without_ending(name, ADDED_EXTENSION) {
        Some(rest) if languages.is_code(Path::new(rest)) => rest,
        _ => name,
    }
}

fn without_ending<'n>(name: &'n str, ending: &str) -> Option<&'n str> {
    let (rest, end) = name.split_at_checked(name.len().checked_sub(ending.len())?)?;
    end.eq_ignore_ascii_case(ending).then_some(rest)
}
