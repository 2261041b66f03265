//! What the layouts that are a judge's own format have in common.

use std::path::Path;

use crate::error::Error;
use crate::language::{LanguageTable, Languages};
use crate::problem::settings::Settings;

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
