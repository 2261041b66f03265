//! A language as a settings file describes it.

use std::collections::BTreeMap;
use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::model::{Size, Time};

/// `[language.NAME]`: changes a built-in language or adds one.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct LanguageTable {
    /// The name that reports use.
    pub title: Option<String>,
    /// A built-in language to take every key from, except `extensions`.
    pub like: Option<String>,
    /// The languages whose sources and toolchains this one's are like.
    pub family: Option<FamilyName>,
    /// The file extensions that stand for this language.
    pub extensions: Option<Vec<String>>,
    /// The extensions of files that come along but are not compiled themselves.
    pub headers: Option<Vec<String>>,
    /// The command that compiles or checks the sources, as a list of arguments.
    pub compile: Option<Vec<String>>,
    /// Arguments that are added to the compile command.
    pub flags: Option<Vec<String>>,
    /// Whether C and C++ are linked statically. By default they are, where that works.
    #[serde(rename = "static")]
    pub is_static: Option<bool>,
    /// The command that runs the program, as a list of arguments.
    pub run: Option<Vec<String>>,
    /// More environment variables for both commands.
    pub env: Option<BTreeMap<String, String>>,
    /// The time limit is multiplied by this.
    pub time_factor: Option<f64>,
    /// Then this is added.
    pub time_bonus: Option<Time>,
    /// The memory limit is multiplied by this.
    pub memory_factor: Option<f64>,
    /// Then this is added.
    pub memory_bonus: Option<Size>,
    /// A regular expression that a file matches where it could be the program.
    pub main: Option<String>,
    /// Which files get a name that suits the compiler.
    pub rename: Option<Rename>,
    /// A language to try where the sources do not compile as this one.
    pub fallback: Option<String>,
    /// What to install where a command is missing.
    pub install: Option<String>,
    /// A right program. Where even this fails, the toolchain is at fault and not the student.
    pub probe: Option<String>,
    /// A regular expression: a crash with this on standard error is MLE.
    pub out_of_memory: Option<String>,
    /// A regular expression for a line of standard error, whose group names an uncaught exception.
    pub exception: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Rename {
    /// The file that the program starts in gets a plain name.
    Entry,
    /// Each file is named after its public class.
    PublicClass,
}

/// Languages whose sources, toolchains and stack traces are read in the same way.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum FamilyName {
    C,
    Jvm,
    Python,
    Javascript,
    Rust,
    Go,
    Plain,
}

impl LanguageTable {
    /// Takes every key that `upper` sets, except `like`.
    pub(super) fn overlay(&mut self, upper: &Self) {
        macro_rules! take {
            ($($key:ident)*) => { $(if upper.$key.is_some() { self.$key.clone_from(&upper.$key); })* };
        }
        take!(title family extensions headers compile flags is_static run env);
        take!(time_factor time_bonus memory_factor memory_bonus);
        take!(main rename fallback install probe out_of_memory exception);
    }

    /// Makes a command such as `./tools/cc` relative to the settings file in `folder`.
    pub fn anchored_at(mut self, folder: &Path) -> Self {
        for command in [&mut self.compile, &mut self.run].into_iter().flatten() {
            if let Some(program) = command.first_mut()
                && program.contains('/')
                && !program.contains('{')
            {
                let anchored = std::path::absolute(folder.join(&*program)).unwrap_or_default();
                *program = anchored.to_string_lossy().into_owned();
            }
        }
        self
    }

    /// For formats whose limits are the same in every language.
    pub fn without_allowances() -> Self {
        Self {
            time_factor: Some(1.0),
            time_bonus: Some(Time::default()),
            memory_factor: Some(1.0),
            memory_bonus: Some(Size::default()),
            ..Self::default()
        }
    }
}
