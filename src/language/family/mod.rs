//! What is known of each family of languages, beyond its table.

pub(super) mod c;
mod csharp;
mod go;
mod javascript;
pub mod jvm;
mod plain;
mod python;
mod ruby;
mod rust;
pub mod samplers;
mod signs;
mod usage;
pub mod warm;

use std::ffi::OsString;
use std::path::Path;

use self::samplers::Sampler;
pub use self::signs::{Locator, ProjectNames, Texts, Tooling, TraceSigns};
use self::warm::WarmServer;
use super::table::FamilyName;
use super::tokens::Syntax;
use super::{Language, Phrasing, SharedWork, SourceFile, Staged, Standards};

/// Languages whose sources, toolchains and stack traces are read in the same way.
///
/// A family only looks at text and describes work: it starts no process. Its answers depend on
/// nothing but its arguments, because compiled programs are cached by them. They take any text,
/// since a source need not compile. Each default is for a family that has no such thing.
pub(super) trait Family {
    /// As the `family` key spells it.
    fn name(&self) -> &'static str;

    /// Whether a language that has no `family` key is evidently of this family.
    fn claims(&self, _language: &Language) -> bool {
        false
    }

    /// How its comments and literals are written.
    fn syntax(&self) -> Syntax;

    fn phrasing(&self, _language: &Language) -> Phrasing {
        Phrasing::Semicolons
    }

    /// The path of the file that this line pastes into its source.
    fn included_by<'t>(&self, _line: &'t str) -> Option<&'t str> {
        None
    }

    /// Whether a source uses another only by pasting it in.
    fn pastes_parts(&self) -> bool {
        false
    }

    /// A regular expression that `user` matches where it uses `file` without pasting it in.
    /// `None` where it cannot.
    fn usage(
        &self,
        _language: &Language,
        _file: &SourceFile,
        _user: &SourceFile,
    ) -> Option<String> {
        None
    }

    /// Regular expressions for code, without comments and literals, that takes a file in place of
    /// standard input if that file is there. In doubt they should match.
    fn input_swaps(&self) -> Vec<&'static str>;

    /// Changes `staged` so that the program at `compiler` takes it as its author's tools did. It
    /// may add files after the author's, and never changes a line's number or a literal other
    /// than an import's.
    fn stage(&self, _language: &Language, _compiler: Option<&Path>, _staged: &mut Staged) {}

    /// The file in which a project gives itself the name that its own imports use.
    fn manifest(&self) -> Option<&'static str> {
        None
    }

    /// Where a course's flags go in the command `compile`: among its options, which end at a
    /// script or at the sources.
    fn place_of_flags(&self, compile: &[String]) -> usize {
        let ends_options = |word: &String| {
            word == "-c" || word == "-e" || word == "{sources}" || word.contains("{entry}")
        };
        compile
            .iter()
            .position(ends_options)
            .unwrap_or(compile.len())
    }

    /// What `code` has that is right in a newer version of the language than our compiler knows.
    fn newer_feature(&self, _code: &str) -> Option<&'static str> {
        None
    }

    /// The flag that makes its compilers link statically.
    fn static_flag(&self) -> Option<&'static str> {
        None
    }

    /// The flag that keeps its compilers from warning, even where warnings are errors.
    fn quiet_flag(&self) -> Option<&'static str> {
        None
    }

    /// Commands that take the arguments of the built-in `command`, the likeliest first.
    fn stand_ins(&self, _command: &str) -> Texts {
        &[]
    }

    /// What else to try for `staged`, which a built-in command has rejected with `errors`. `None`
    /// where its standard was chosen on purpose, or where no other can help.
    fn other_standards(
        &self,
        _language: &Language,
        _staged: &Staged,
        _errors: &str,
    ) -> Option<Standards> {
        None
    }

    /// What `staged` can share with other programs. Its command is a built-in one.
    fn shared_work(&self, _staged: &Staged) -> Option<SharedWork> {
        None
    }

    /// What shows where its programs spend their time.
    fn sampler(&self) -> Option<Sampler> {
        None
    }

    /// What runs its programs on many inputs with one start of the runtime.
    fn warm_server(&self) -> Option<WarmServer> {
        None
    }

    /// `command`, changed so that it also reports the variables at an uncaught exception. `None`
    /// where that cannot be done.
    fn showing_variables(&self, _command: &[OsString]) -> Option<Vec<OsString>> {
        None
    }

    fn project_names(&self) -> ProjectNames {
        ProjectNames::default()
    }

    fn tooling(&self) -> Tooling {
        Tooling::default()
    }

    fn trace_signs(&self) -> TraceSigns {
        TraceSigns::default()
    }
}

/// The families that have habits of their own, which is all but the plain one.
pub(super) const ALL: [&dyn Family; 8] = [
    &python::Python,
    &c::C,
    &jvm::Jvm,
    &javascript::Javascript,
    &rust::Rust,
    &go::Go,
    &csharp::CSharp,
    &ruby::Ruby,
];

/// The family that `language` names, or else the one that claims it.
pub(super) fn of(language: &Language) -> &'static dyn Family {
    match language.table.family {
        Some(FamilyName::C) => &c::C,
        Some(FamilyName::Jvm) => &jvm::Jvm,
        Some(FamilyName::Python) => &python::Python,
        Some(FamilyName::Javascript) => &javascript::Javascript,
        Some(FamilyName::Rust) => &rust::Rust,
        Some(FamilyName::Go) => &go::Go,
        Some(FamilyName::Plain) => &plain::Plain,
        None => ALL
            .into_iter()
            .find(|family| family.claims(language))
            .unwrap_or(&plain::Plain),
    }
}

/// One kind of texts from all families.
pub(super) fn collect(
    texts: impl Fn(&'static dyn Family) -> Texts,
) -> impl Iterator<Item = &'static str> {
    ALL.into_iter().flat_map(texts).copied()
}
