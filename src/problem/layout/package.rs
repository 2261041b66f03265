//! What the layouts that are a judge's own format have in common.

use std::path::Path;

use regex_lite::Regex;

use crate::error::Error;
use crate::files;
use crate::language::{LanguageTable, Languages};
use crate::model::MB;
use crate::problem::settings::{Layers, Settings};

/// Refuses a feature by name. To grade a package in some other way than its format says would give
/// wrong verdicts.
pub fn unsupported(file: &Path, feature: &str) -> Error {
    Error::usage(format!(
        "{} uses {feature}, which gradekit does not support",
        file.display()
    ))
}

/// The settings that a package starts from. It has one limit for all languages, and may use a
/// newer C++ than BOJ's default.
pub fn base_settings() -> Settings {
    let mut settings = Settings::default();
    for name in Languages::built_in().names() {
        let mut table = LanguageTable::without_allowances();
        if name == "cpp" {
            table.fallback = Some("cpp20".to_owned());
        }
        settings.language.insert(name.to_owned(), table);
    }
    settings
}

/// Whether `file` has a match of `signs`, in which `^` is the start of any line. This tells a
/// judge's settings from another file of the same name, even where they are not well formed.
pub fn shows(file: &Path, signs: &str) -> bool {
    /// No judge's settings are larger.
    const LARGEST_SETTINGS: u64 = 16 * MB;
    if !file.is_file() {
        return false;
    }
    let signs = Regex::new(&format!("(?m){signs}")).expect("the pattern is valid");
    // What cannot be read may be settings, and is not to be passed over.
    files::read_text(file, LARGEST_SETTINGS).map_or(true, |text| signs.is_match(&text))
}

/// A warning for settings at `file` that have no time limit, unless the user's give one.
pub fn lack_of_limits(file: &Path, layers: &Layers) -> Option<String> {
    if layers.get(|it| it.limits.time).is_some() {
        return None;
    }
    Some(format!(
        "{} has no time limit, so gradekit's default applies; set the judge's under [limits] in a problem.toml beside it",
        file.display()
    ))
}
