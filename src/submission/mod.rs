//! What was handed in, read from disk and made sense of.
//!
//! A hand-in is a [`Tree`] of files, which nothing changes. A [`Reader`] chooses the program in it
//! and decodes those files into [`Sources`], and finds the data files that they open. `repair`
//! has the second chances for sources that do not compile.

mod choose;
mod comparable;
mod data;
mod find;
mod headers;
pub mod intake;
mod notebook;
mod package_rules;
mod packed;
mod project;
mod read;
mod repair;
pub mod staff;
mod texts;
mod tree;

use std::ffi::OsString;
use std::path::PathBuf;

pub use self::comparable::Code;
pub use self::data::DataFile;
pub use self::project::{Project, is_build_file, is_compiled, local_programs};
pub use self::read::Reader;
pub use self::repair::RepairStep;
pub use self::tree::{Tree, is_executable};
use crate::builtin::Role;
use crate::error::Error;
use crate::files::Blob;
use crate::language::Language;
pub use crate::language::SourceFile;
use crate::model::Note;
use crate::problem::Commands;
use crate::text;

/// Anything that can be built into a program.
#[derive(Debug, Clone)]
pub enum Submission {
    Builtin(Role),
    /// The user's own command, which runs outside the sandbox.
    Command(Vec<OsString>),
    Executable(Blob),
    /// A folder with a `build` or `run` script.
    Scripted(Vec<(PathBuf, Blob)>),
    Sources(Box<Sources>),
    /// A whole tree, for the course's own commands.
    Project(Box<Project>),
}

/// A program in a known language: a view of the tree that it was found in.
#[derive(Debug, Clone)]
pub struct Sources {
    pub language: Language,
    /// Decoded. The one that the program starts in comes first.
    pub files: Vec<SourceFile>,
    /// The handed-in files that it finds in its working folder.
    pub data: Vec<DataFile>,
    /// The staff's files that it finds there.
    pub staff_data: Vec<(PathBuf, Blob)>,
    /// All that was handed in. No result depends on it except through `files` and `data`.
    pub tree: Tree,
    /// What had to be guessed in reading them.
    pub notes: Vec<Note>,
    /// The course's, where these are a solution.
    pub commands: Commands,
}

impl Sources {
    /// Sources with no other file beside them.
    pub fn new(language: Language, files: Vec<SourceFile>) -> Self {
        Self {
            language,
            files,
            data: Vec::new(),
            staff_data: Vec::new(),
            tree: Tree::default(),
            notes: Vec::new(),
            commands: Commands::default(),
        }
    }

    /// The file that the program starts in.
    pub fn entry(&self) -> &SourceFile {
        &self.files[0]
    }

    /// The files that are not the staff's, and so may be shown to their author.
    pub fn own_files(&self) -> impl Iterator<Item = &SourceFile> {
        self.files.iter().filter(|file| !file.is_staffs)
    }

    /// The student's main file: the entry, or the one that the staff's driver calls.
    pub fn own_entry(&self) -> &SourceFile {
        self.own_files().next().unwrap_or(self.entry())
    }

    /// Whether the program starts in a file of the staff's.
    pub fn has_driver(&self) -> bool {
        self.entry().is_staffs
    }

    /// Whether a handed-in file is there when the program opens `path`.
    pub fn has_data_at(&self, path: &str) -> bool {
        let path = path.trim_start_matches("./");
        self.data.iter().any(|file| file.placed_as == path)
    }
}

impl Submission {
    /// What it comes to that this could not be built. It may have run for its author, with a newer
    /// compiler, or as a notebook, where Jupyter takes more than the language does.
    pub fn excuse(&self, failure: NoProgram) -> NoProgram {
        let NoProgram::DoesNotCompile(errors) = &failure else {
            return failure;
        };
        if let Some(sources) = self.sources()
            && !sources.has_driver()
            && let Some(feature) = sources.language.newer_feature(&sources.entry().text)
        {
            return NoProgram::Unclear(format!(
                "it has {feature}, which the {} compiler here is too old for",
                sources.language.title()
            ));
        }
        for note in self.notes() {
            if let Note::ReadAs { file, .. } = note
                && texts::is_notebook(file)
            {
                let file = text::one_line(file);
                let error = errors.lines().last().unwrap_or_default();
                return NoProgram::Unclear(format!(
                    "the code of {file} does not compile outside Jupyter ({error}); save it as a plain source"
                ));
            }
        }
        failure
    }

    /// What had to be guessed in reading it. Two hand-ins with one grade can differ in this.
    pub fn notes(&self) -> &[Note] {
        match self {
            Self::Sources(sources) => &sources.notes,
            Self::Project(project) => &project.notes,
            _ => &[],
        }
    }

    /// The student's own sources and headers, decoded, without the staff's.
    pub fn own_sources(&self) -> Vec<(Language, SourceFile)> {
        match self {
            Self::Sources(sources) => sources
                .own_files()
                .map(|file| (sources.language.clone(), file.clone()))
                .collect(),
            Self::Project(project) => project.sources.clone(),
            _ => Vec::new(),
        }
    }

    /// The language whose allowances it gets, as far as that is known before it is built.
    pub fn language(&self) -> Option<&Language> {
        match self {
            Self::Sources(sources) => Some(&sources.language),
            Self::Project(project) => project.language.as_ref(),
            _ => None,
        }
    }

    pub fn sources(&self) -> Option<&Sources> {
        match self {
            Self::Sources(sources) => Some(sources),
            _ => None,
        }
    }
}

/// Why there is no program to run.
#[derive(Debug, Clone, thiserror::Error)]
pub enum NoProgram {
    /// There is no source at all.
    #[error("{0}")]
    Missing(String),
    /// A person has to say which file is meant.
    #[error("{0}")]
    Unclear(String),
    #[error("{0}")]
    DoesNotCompile(String),
    #[error(transparent)]
    Failed(#[from] Error),
}

/// A message names this many of a hand-in's files, and counts the rest.
const MOST_FILES_NAMED: usize = 4;
/// It names more where a person has to choose between them.
const MOST_PROGRAMS_NAMED: usize = 6;

impl NoProgram {
    /// One unreadable program must not stop the others.
    pub fn for_one_of_many(self) -> Self {
        match self {
            Self::Failed(Error::Usage(reason)) => Self::Unclear(reason.to_string()),
            other => other,
        }
    }

    pub fn no_source_among<T: AsRef<str>>(names: impl IntoIterator<Item = T>) -> Self {
        let names = text::some_of(names, MOST_FILES_NAMED);
        Self::Unclear(format!("no source file in a known language among {names}"))
    }

    pub fn only_links<T: AsRef<str>>(names: impl IntoIterator<Item = T>) -> Self {
        let names = text::some_of(names, MOST_FILES_NAMED);
        Self::Unclear(format!(
            "there is no source file, and links are not followed: {names}"
        ))
    }

    pub fn two_programs<T: AsRef<str>>(names: impl IntoIterator<Item = T>) -> Self {
        let names = text::some_of(names, MOST_PROGRAMS_NAMED);
        Self::Unclear(format!("more than one file could be the program: {names}"))
    }
}
