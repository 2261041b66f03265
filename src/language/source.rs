//! Source files, as their author wrote them and as a compiler gets them.

use std::path::Path;

/// The folder that `{classes}` stands for.
pub const CLASSES: &str = "compiled-classes";

/// A file of a program, as text.
#[derive(Debug, Clone, PartialEq)]
pub struct SourceFile {
    /// A relative path, with `/` between its parts.
    pub name: String,
    /// Decoded, with plain line feeds.
    pub text: String,
    /// It is named on the compiler's command line, and not only included or imported.
    pub is_unit: bool,
    /// It comes from `[submission] include`, and no student may see its text.
    pub is_staffs: bool,
    /// Where it lies beside the staff's files, if there are any.
    pub placed_as: Option<String>,
}

impl SourceFile {
    /// A file that is named on the compiler's command line.
    pub fn unit(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            text: text.into(),
            is_unit: true,
            is_staffs: false,
            placed_as: None,
        }
    }

    /// The same file, as one that only comes along.
    pub fn into_part(self) -> Self {
        Self {
            is_unit: false,
            ..self
        }
    }

    /// The name by which the program's other files know it.
    pub fn placed_name(&self) -> &str {
        self.placed_as.as_deref().unwrap_or(&self.name)
    }

    pub fn path(&self) -> &Path {
        Path::new(&self.name)
    }

    /// Its name without its folders.
    pub fn base_name(&self) -> &str {
        self.name.rsplit('/').next().unwrap_or_default()
    }

    /// Its base name without its extension.
    pub fn stem(&self) -> &str {
        let base_name = self.base_name();
        base_name
            .rsplit_once('.')
            .map_or(base_name, |(stem, _)| stem)
    }
}

/// A program as its compiler gets it.
#[derive(Debug, Clone)]
pub struct Staged {
    /// The author's files in their order, under names that suit the compiler. Then any of ours.
    pub files: Vec<SourceFile>,
    /// The compile command, with its placeholders.
    pub compile: Vec<String>,
    pub library: Option<Library>,
}

/// A part of a program that its compiler has to build before the rest.
#[derive(Debug, Clone)]
pub struct Library {
    /// The command, with its placeholders.
    pub compile: Vec<String>,
    /// The file that it makes, which the program's own command then finds.
    pub output: String,
}

impl Staged {
    /// The files that are named on the compiler's command line.
    pub fn units(&self) -> impl Iterator<Item = &SourceFile> {
        self.files.iter().filter(|file| file.is_unit)
    }
}
