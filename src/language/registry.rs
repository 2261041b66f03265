//! The languages of one problem: the built-in ones, with the user's changes on top.

use std::collections::BTreeMap;
use std::path::Path;

use super::{Language, LanguageTable, has_extension};
use crate::error::{Result, refuse};
use crate::text;

/// An error lists this many languages, which is all of them in any real course.
const MOST_LISTED: usize = 30;

/// Those whose extensions the user set come first, so that they win.
#[derive(Debug, Clone)]
pub struct Languages(Vec<Language>);

impl Languages {
    /// The languages of `languages.toml`, in the order of their names.
    pub fn built_in() -> Self {
        let tables: BTreeMap<String, LanguageTable> =
            toml::from_str(include_str!("languages.toml"))
                .expect("the built-in languages are valid");
        let (models, derived): (Vec<_>, Vec<_>) =
            tables.iter().partition(|(_, table)| table.like.is_none());
        let mut languages = Self(Vec::new());
        for (name, table) in models.into_iter().chain(derived) {
            languages.apply(name, table);
        }
        for language in &mut languages.0 {
            language.has_stock_compiler = true;
            language.probes_own_run = None;
        }
        languages.0.sort_by(|a, b| a.name.cmp(&b.name));
        languages
    }

    /// Changes the language `name`, or adds it.
    pub fn apply(&mut self, name: &str, upper: &LanguageTable) {
        let position = self.0.iter().position(|language| language.name == name);
        let mut language = match position {
            Some(position) => self.0.remove(position),
            None => Language {
                name: name.to_owned(),
                table: LanguageTable::default(),
                has_stock_compiler: false,
                probes_own_run: None,
            },
        };
        if let Some(model) = upper.like.as_deref().and_then(|like| self.get(like)) {
            language.table.overlay(&LanguageTable {
                title: None,
                extensions: None,
                ..model.table.clone()
            });
            language.has_stock_compiler = model.has_stock_compiler;
            language.probes_own_run.clone_from(&model.probes_own_run);
        }
        if upper.compile.is_some() {
            language.has_stock_compiler = false;
        }
        if upper.compile.is_some() || upper.flags.is_some() {
            // A course that sets its own flags does not want them sidestepped.
            language.table.fallback = None;
        }
        if upper.probe.is_some() {
            language.probes_own_run = None;
        } else if upper.run.is_some() && language.probes_own_run.is_none() {
            language.probes_own_run.clone_from(&language.table.run);
        }
        language.table.overlay(upper);
        match position {
            Some(position) if upper.extensions.is_none() => self.0.insert(position, language),
            _ => self.0.insert(0, language),
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Language> {
        self.0.iter()
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.iter().map(|language| language.name.as_str())
    }

    /// By the name of its table.
    pub fn get(&self, name: &str) -> Option<&Language> {
        self.iter().find(|language| language.name == name)
    }

    /// By any name that a user might give it: its table's, its title, an extension or its runtime.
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
                text::some_of(self.names(), MOST_LISTED)
            ),
        }
    }

    /// The language to try where sources do not compile as `language`.
    pub fn fallback_of(&self, language: &Language) -> Option<&Language> {
        self.get(language.table.fallback.as_deref()?)
    }

    /// A header in any language.
    pub fn is_header(&self, path: &Path) -> bool {
        self.iter().any(|language| language.is_header(path))
    }

    /// A source or a header in any language.
    pub fn is_code(&self, path: &Path) -> bool {
        self.of(path).is_some() || self.is_header(path)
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

#[cfg(test)]
mod tests {
    use super::*;

    fn with_own(table: &str) -> Languages {
        let mut languages = Languages::built_in();
        languages.apply("own", &toml::from_str(table).unwrap());
        languages
    }

    #[test]
    fn a_family_is_named_or_inherited_or_follows_from_the_other_keys() {
        for (table, family) in [
            ("family = 'go'\nheaders = ['h']", "go"),
            ("like = 'kotlin'", "jvm"),
            ("headers = ['inc']", "c"),
            ("extensions = ['py']", "python"),
            ("run = ['/opt/bin/python2.7', '{entry}']", "python"),
            ("extensions = ['pl']\nrun = ['perl', '{entry}']", "plain"),
        ] {
            let languages = with_own(table);
            assert_eq!(
                languages.get("own").unwrap().family_name(),
                family,
                "{table}"
            );
        }
    }

    #[test]
    fn the_users_extension_wins() {
        let languages = with_own("like = 'python'\nextensions = ['py']");
        assert_eq!(languages.of("a.py".as_ref()).unwrap().name, "own");
    }

    #[test]
    fn an_extensions_case_counts_only_between_two_languages() {
        let languages = Languages::built_in();
        for (file, name) in [("a.c", "c"), ("a.C", "cpp"), ("a.PY", "python")] {
            assert_eq!(languages.of(file.as_ref()).unwrap().name, name);
        }
    }
}
