//! The ways to name a program.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use crate::builtin::{self, Role};
use crate::error::{Context, Result, refuse};
use crate::text;

/// A name that starts with this is a built-in program's, and not a path.
pub(super) const BUILTIN_PREFIX: &str = "builtin:";

/// A program as it was named, before anything is read or built.
#[derive(Debug, Clone, PartialEq)]
pub enum Source {
    /// One of the programs that are part of gradekit.
    Builtin(Role),
    /// A source file, a folder of sources or an executable.
    Path(SourcePath),
    /// A command of the user's own.
    Command(Vec<OsString>),
}

/// A program on disk, with what its problem says about building it.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct SourcePath {
    pub path: PathBuf,
    /// Overrides what the extension says.
    pub language: Option<String>,
    /// The file in a folder that the program starts in.
    pub entry: Option<String>,
    /// Searched for headers that are not beside the file.
    pub header_folders: Vec<PathBuf>,
    /// It stands in for any file at its path.
    pub made_header: Option<MadeHeader>,
    /// Further sources that are compiled with a single file.
    pub companions: Vec<PathBuf>,
    /// Files that make one program with this one, as if they all lay in a folder of their own.
    pub bundle: Vec<PathBuf>,
}

/// A header that a package's own tooling would write from its settings.
#[derive(Debug, Clone, PartialEq)]
pub struct MadeHeader {
    pub path: PathBuf,
    pub text: String,
}

impl Source {
    /// `builtin:NAME`, or a path from `folder` that exists.
    pub fn named(name: &OsStr, folder: &Path, role: Role) -> Result<Self> {
        match name
            .to_str()
            .and_then(|name| name.strip_prefix(BUILTIN_PREFIX))
        {
            Some(builtin::NAME) => Ok(Self::Builtin(role)),
            Some(other) => refuse!(
                "there is no built-in program `{other}`; the only one is builtin:{}",
                builtin::NAME
            ),
            None => {
                let path = folder.join(name);
                path.metadata().reading(&path)?;
                Ok(Self::at(path))
            }
        }
    }

    /// The program at `path`, which need not exist yet.
    pub fn at(path: PathBuf) -> Self {
        Self::Path(SourcePath {
            path,
            ..SourcePath::default()
        })
    }

    /// Also searches `folder` for headers, if this is a program on disk.
    pub fn with_headers_from(mut self, folder: &Path) -> Self {
        if let Self::Path(source) = &mut self {
            source.header_folders.push(folder.to_owned());
        }
        self
    }

    /// Overrides the language, if one is given and this is a program on disk.
    pub fn in_language(mut self, language: Option<&str>) -> Self {
        if let Self::Path(source) = &mut self
            && let Some(language) = language
        {
            source.language = Some(language.to_owned());
        }
        self
    }

    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Path(source) => Some(&source.path),
            Self::Builtin(_) | Self::Command(_) => None,
        }
    }

    /// As reports name it.
    pub fn label(&self) -> String {
        match self {
            Self::Builtin(_) => format!("{BUILTIN_PREFIX}{}", builtin::NAME),
            Self::Path(source) => text::name_of(&source.path),
            Self::Command(words) => words
                .iter()
                .map(|word| text::shell_word(&word.to_string_lossy()))
                .collect::<Vec<_>>()
                .join(" "),
        }
    }
}
