//! What was handed in, read from disk and made sense of.

mod choose;
pub mod code;
pub mod intake;
mod read;
mod repair;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

pub use self::read::{Reader, is_executable};
use crate::builtin::Role;
use crate::error::Error;
use crate::files::Blob;
use crate::language::Language;

#[derive(Debug, Clone)]
pub enum Submission {
    Builtin(Role),
    Command(Vec<OsString>),
    Executable(Blob),
    /// A folder with a `build` or `run` script.
    Scripted(Vec<(PathBuf, Blob)>),
    Sources(Box<Sources>),
}

#[derive(Debug, Clone)]
pub struct Sources {
    pub language: Language,
    /// The one that the program starts in comes first.
    pub files: Vec<SourceFile>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct SourceFile {
    /// A relative path, as its author knows it.
    pub name: String,
    /// Decoded, with plain line feeds.
    pub text: String,
    /// It is named on the compiler's command line, and not only included or imported.
    pub is_unit: bool,
}

impl Sources {
    /// Sources with no other file beside them.
    pub fn new(language: Language, files: Vec<SourceFile>) -> Self {
        Self { language, files }
    }
}

impl SourceFile {
    pub fn path(&self) -> &Path {
        Path::new(&self.name)
    }

    pub fn base_name(&self) -> &str {
        self.name.rsplit('/').next().unwrap_or_default()
    }

    pub fn stem(&self) -> &str {
        self.base_name()
            .rsplit_once('.')
            .map_or(self.base_name(), |(stem, _)| stem)
    }
}

impl Submission {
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

impl NoProgram {
    /// One unreadable program must not stop the others.
    pub fn for_one_of_many(self) -> Self {
        if let Self::Failed(Error::Usage(reason)) = self {
            Self::Unclear(reason.to_string())
        } else {
            self
        }
    }

    pub fn no_source_among<T: AsRef<str>>(names: impl IntoIterator<Item = T>) -> Self {
        Self::Unclear(format!(
            "no source file in a known language among {}",
            crate::text::some_of(names, 4)
        ))
    }

    pub fn two_programs<T: AsRef<str>>(names: impl IntoIterator<Item = T>) -> Self {
        Self::Unclear(format!(
            "more than one file could be the program: {}",
            crate::text::some_of(names, 6)
        ))
    }
}
