//! Languages as data: the built-in ones, with the user's changes on top.

mod family;
mod trace;

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::family::FamilyName;
pub use self::trace::{Exception, MissingFile, Place, Trace};
use crate::error::{Result, refuse};
use crate::model::{Limits, Size, Time};
use crate::text;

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

impl LanguageTable {
    fn overlay(&mut self, upper: &Self) {
        macro_rules! take {
            ($($key:ident)*) => { $(if upper.$key.is_some() { self.$key.clone_from(&upper.$key); })* };
        }
        take!(title family extensions headers compile run env time_factor time_bonus memory_factor memory_bonus);
        take!(main rename fallback install probe out_of_memory exception);
    }

    /// Makes a command such as `./tools/cc` relative to the settings file in `folder`.
    pub fn anchored_at(mut self, folder: &Path) -> Self {
        for program in [&mut self.compile, &mut self.run]
            .into_iter()
            .filter_map(|command| command.as_mut()?.first_mut())
        {
            if program.contains('/') && !program.contains('{') {
                *program = std::path::absolute(folder.join(&*program))
                    .unwrap_or_default()
                    .to_string_lossy()
                    .into_owned();
            }
        }
        self
    }

    /// For formats whose limits are the same in every language.
    pub fn without_allowances() -> Self {
        let (time_bonus, memory_bonus) = (Some(Time::default()), Some(Size::default()));
        Self {
            time_factor: Some(1.0),
            memory_factor: Some(1.0),
            time_bonus,
            memory_bonus,
            ..Self::default()
        }
    }
}

#[derive(Debug, Clone, Serialize)]
pub struct Language {
    pub name: String,
    pub table: LanguageTable,
    /// Its compile command is the built-in one.
    pub has_stock_compiler: bool,
}

impl Language {
    pub fn title(&self) -> &str {
        self.table.title.as_deref().unwrap_or(&self.name)
    }

    /// Such as "c", "jvm" or "python".
    pub fn family_name(&self) -> &'static str {
        let implied = if self.has_headers() {
            FamilyName::C
        } else {
            FamilyName::Plain
        };
        self.table.family.unwrap_or(implied).family().name()
    }

    pub fn extensions(&self) -> &[String] {
        self.table.extensions.as_deref().unwrap_or_default()
    }

    pub fn compile(&self) -> &[String] {
        self.table.compile.as_deref().unwrap_or_default()
    }

    pub fn run(&self) -> &[String] {
        self.table.run.as_deref().unwrap_or_default()
    }

    pub fn has_headers(&self) -> bool {
        self.table
            .headers
            .as_ref()
            .is_some_and(|headers| !headers.is_empty())
    }

    pub fn is_header(&self, path: &Path) -> bool {
        has_extension(
            path,
            self.table.headers.as_deref().unwrap_or_default(),
            str::eq_ignore_ascii_case,
        )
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
}

fn has_extension(path: &Path, known: &[String], same: fn(&str, &str) -> bool) -> bool {
    let extension = path.extension().and_then(|extension| extension.to_str());
    extension.is_some_and(|extension| {
        known
            .iter()
            .any(|known| same(known.trim_start_matches('.'), extension))
    })
}

/// Those whose extensions the user set come first, so that they win.
#[derive(Debug, Clone)]
pub struct Languages(Vec<Language>);

impl Languages {
    pub fn built_in() -> Self {
        let tables: BTreeMap<String, LanguageTable> =
            toml::from_str(include_str!("languages.toml"))
                .expect("the built-in languages are valid");
        let mut languages = Self(Vec::new());
        let (plain, derived): (Vec<_>, Vec<_>) =
            tables.iter().partition(|(_, table)| table.like.is_none());
        for (name, table) in plain.into_iter().chain(derived) {
            languages.apply(name, table);
        }
        languages
            .0
            .iter_mut()
            .for_each(|language| language.has_stock_compiler = true);
        languages.0.sort_by(|a, b| a.name.cmp(&b.name));
        languages
    }

    /// Changes the language `name`, or adds it.
    pub fn apply(&mut self, name: &str, upper: &LanguageTable) {
        let position = self.0.iter().position(|language| language.name == name);
        let fresh = || Language {
            name: name.to_owned(),
            table: LanguageTable::default(),
            has_stock_compiler: false,
        };
        let mut language = position.map_or_else(fresh, |position| self.0.remove(position));
        if let Some(model) = upper.like.as_deref().and_then(|like| self.get(like)) {
            language.table.overlay(&LanguageTable {
                title: None,
                extensions: None,
                ..model.table.clone()
            });
            language.has_stock_compiler = false;
        }
        if upper.compile.is_some() {
            // A course that sets its own flags does not want them sidestepped.
            (language.table.fallback, language.has_stock_compiler) = (None, false);
        }
        language.table.overlay(upper);
        self.0.insert(
            position.filter(|_| upper.extensions.is_none()).unwrap_or(0),
            language,
        );
    }

    pub fn iter(&self) -> impl Iterator<Item = &Language> {
        self.0.iter()
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.iter().map(|language| language.name.as_str())
    }

    pub fn get(&self, name: &str) -> Option<&Language> {
        self.iter().find(|language| language.name == name)
    }

    /// By any name that a user might give it.
    pub fn named(&self, name: &str) -> Result<&Language> {
        let plain = name
            .trim_end_matches('3')
            .to_lowercase()
            .replace("node", "js");
        let is_alias = |language: &&Language| {
            language.name == plain
                || language.title().eq_ignore_ascii_case(name)
                || language.extensions().contains(&plain)
        };
        match self.get(name).or_else(|| self.iter().find(is_alias)) {
            Some(language) => Ok(language),
            None => refuse!(
                "there is no language `{name}`; the languages are {}",
                text::some_of(self.names(), 30)
            ),
        }
    }

    /// A source or a header in any language.
    pub fn is_code(&self, path: &Path) -> bool {
        self.of(path).is_some() || self.iter().any(|language| language.is_header(path))
    }

    /// By extension. Its letter case counts only where it tells two languages apart.
    pub fn of(&self, path: &Path) -> Option<&Language> {
        let find = |same| {
            self.iter()
                .find(|language| has_extension(path, language.extensions(), same))
        };
        find(|a, b| a == b).or_else(|| find(str::eq_ignore_ascii_case))
    }
}
