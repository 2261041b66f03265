//! Languages that share their files: Python with PyPy, and with the Python 2 of old packages.

use super::{Language, LanguageTable, Languages, SourceFile};

const USUAL: &str = "python";
const FASTER: &str = "pypy";
/// The name of the language, and the code of the hint that gives it away.
const OLDER: &str = "python2";

/// It is no built-in language, since nothing that is handed in today is taken to be in it.
const OLDER_TABLE: &str = r#"
title = "Python 2"
like = "python"
compile = ["python2", "-E", "-S", "-c", "import sys; sys.tracebacklimit = 0; compile(open(sys.argv[1], 'U').read() + '\\n', sys.argv[1], 'exec')", "{entry}"]
run = ["python2", "{entry}"]
install = "Python 2.7"
"#;

impl Languages {
    /// The runtime that contest judges give to `language`, unless the user has set it up otherwise.
    pub fn faster_runtime(&self, language: &Language) -> Option<&Language> {
        let is_stock = language.has_stock_compiler && language.probes_own_run.is_none();
        if language.name != USUAL || !is_stock {
            return None;
        }
        self.get(FASTER)
    }

    /// The language that `language` is the faster runtime of.
    pub fn usual_runtime(&self, language: &Language) -> Option<&Language> {
        if language.name != FASTER {
            return None;
        }
        self.get(USUAL)
    }

    /// The old version of `language`, if the `#!` line of `entry` names it, or if one of the
    /// `hints` that it has earned does.
    pub fn older_dialect(
        &self,
        language: &Language,
        entry: &SourceFile,
        hints: &[&str],
    ) -> Option<Language> {
        let first_line = entry.text.lines().next().unwrap_or_default();
        let is_named = first_line.starts_with("#!") && first_line.contains(OLDER);
        let is_newer = [USUAL, FASTER].contains(&language.name.as_str());
        if !is_newer || !(is_named || hints.contains(&OLDER)) {
            return None;
        }
        if let Some(users) = self.get(OLDER) {
            return Some(users.clone());
        }
        let table: LanguageTable = toml::from_str(OLDER_TABLE).expect("the table is valid");
        let mut languages = self.clone();
        languages.apply(OLDER, &table);
        languages.get(OLDER).cloned()
    }
}
