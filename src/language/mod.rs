//! All that gradekit knows of programming languages.
//!
//! A language is a table in `languages.toml`: its commands, extensions and allowances. What a
//! table cannot say is code in `family/`, which the table names by its `family` key. The other
//! files here put questions to a language's family, so that no layer above need know the answers.

pub mod builds;
mod calls;
mod command;
pub mod crash;
mod definitions;
mod dialects;
mod driven;
mod exception;
pub mod family;
mod memory;
mod missing_tool;
mod mistakes;
pub mod packages;
mod parts;
mod paths;
mod registry;
pub mod sampling;
mod secrets;
mod shared;
mod source;
mod staging;
mod standards;
mod stdin_path;
mod table;
mod tokens;
pub mod tooling;
mod trace;
mod trace_signs;
mod variables;
mod warm;

use std::path::Path;
use std::time::Duration;

use serde::Serialize;

pub use self::definitions::Definition;
pub use self::exception::{common_exception, place_in};
use self::family::Family;
pub use self::family::c::warnings::{CompilerWarning, Concern, compiler_warnings};
pub use self::family::jvm::NoMainClass;
pub use self::memory::fill_in_memory;
pub use self::missing_tool::{machine_lack, missing_tool};
pub use self::mistakes::{MISTAKES, Mistake};
pub use self::parts::{is_aside, is_generated, is_marked_as_entry};
pub use self::paths::BESIDE_SOURCE;
pub use self::registry::Languages;
pub use self::secrets::{STAFF_FOLDER, Secrets};
pub use self::shared::{BatchCompiler, CompiledFiles, SharedHeader, SharedWork};
pub use self::source::{CLASSES, Library, SourceFile, Staged};
pub use self::standards::{Standard, Standards};
pub use self::stdin_path::relative_stdin;
pub use self::table::LanguageTable;
pub use self::tokens::{Phrasing, Token, TokenKind, plain_tokens};
pub use self::trace::{MissingFile, Trace, compiler_errors};
pub use self::variables::variables_on;
use crate::fingerprint::Fingerprint;
use crate::model::Limits;

/// A built-in language with the user's changes, or one of the user's own.
#[derive(Debug, Clone, Serialize)]
pub struct Language {
    pub name: String,
    pub table: LanguageTable,
    /// Its compile command is the built-in one.
    pub has_stock_compiler: bool,
    /// The run command that its `probe` was written for, where a user has replaced that command.
    pub probes_own_run: Option<Vec<String>>,
}

impl Language {
    pub fn title(&self) -> &str {
        self.table.title.as_deref().unwrap_or(&self.name)
    }

    fn family(&self) -> &'static dyn Family {
        family::of(self)
    }

    /// Such as "c", "jvm" or "python".
    pub fn family_name(&self) -> &'static str {
        self.family().name()
    }

    pub fn extensions(&self) -> &[String] {
        self.table.extensions.as_deref().unwrap_or_default()
    }

    /// The extensions of files that come along but are not compiled themselves.
    pub fn header_extensions(&self) -> &[String] {
        self.table.headers.as_deref().unwrap_or_default()
    }

    /// The compile command, with its placeholders and without `flags`. It is empty where there is
    /// none.
    pub fn compile(&self) -> &[String] {
        self.table.compile.as_deref().unwrap_or_default()
    }

    /// The run command, with its placeholders.
    pub fn run(&self) -> &[String] {
        self.table.run.as_deref().unwrap_or_default()
    }

    /// The name of the file that says what a project's parts are called, if that matters here.
    pub fn manifest(&self) -> Option<&'static str> {
        self.family().manifest()
    }

    pub fn is_header(&self, path: &Path) -> bool {
        has_extension(path, self.header_extensions(), str::eq_ignore_ascii_case)
    }

    /// The tokens of a source. Joined, they give `text` again.
    pub fn tokens<'t>(&self, text: &'t str) -> impl Iterator<Item = Token<'t>> + use<'t> {
        self.family().syntax().tokens(text)
    }

    pub fn phrasing(&self) -> Phrasing {
        self.family().phrasing(self)
    }

    /// `text` with its comments blanked. Line numbers stay as they were.
    pub fn without_comments(&self, text: &str) -> String {
        self.family().syntax().without_comments(text)
    }

    /// What the main file `text` uses that only a newer compiler than ours takes, as far as is plain.
    pub fn newer_feature(&self, text: &str) -> Option<&'static str> {
        let family = self.family();
        family.newer_feature(&family.syntax().only_code(text))
    }

    /// The problem's limits with this language's allowances.
    pub fn limits(&self, base: Limits) -> Limits {
        let table = &self.table;
        let allow = |time: Duration| {
            time.mul_f64(table.time_factor.unwrap_or(1.0)) + table.time_bonus.unwrap_or_default().0
        };
        let memory = (base.memory as f64 * table.memory_factor.unwrap_or(1.0)) as u64
            + table.memory_bonus.unwrap_or_default().0;
        Limits {
            time: allow(base.time),
            wall: base.wall.map(allow),
            memory,
            ..base
        }
    }

    /// Covers its name and every key of its table.
    pub fn fingerprint(&self) -> Fingerprint {
        // A table holds its bonuses as people write them, which rounds them.
        Fingerprint::of("language")
            .value(self)
            .value(&self.table.time_bonus.map(|bonus| bonus.0))
            .value(&self.table.memory_bonus.map(|bonus| bonus.0))
            .finish()
    }
}

fn has_extension(path: &Path, known: &[String], same: fn(&str, &str) -> bool) -> bool {
    let Some(extension) = path.extension().and_then(|extension| extension.to_str()) else {
        return false;
    };
    known
        .iter()
        .any(|known| same(known.trim_start_matches('.'), extension))
}

/// The built-in language of this name.
#[cfg(test)]
pub fn built_in(name: &str) -> Language {
    Languages::built_in().get(name).unwrap().clone()
}
