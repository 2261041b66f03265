//! The layouts that problems come in. Each yields the same [`Found`].

mod kattis;
mod pairs;
mod patterns;
mod polygon;
mod walk;

use std::path::Path;

use super::settings::{Layer, Layers, Settings};
use super::{Case, Extras, Judging, Source, Timing, Validator};
use crate::error::{Error, Result};
use crate::language::{LanguageTable, Languages};
use crate::score::Group;

pub const PAIRS: &str = "pairs of files";

#[derive(Default)]
pub struct Found {
    pub layout: &'static str,
    pub is_package: bool,
    /// In report order.
    pub cases: Vec<Case>,
    pub settings: Option<Layer>,
    pub scoring: Option<Group>,
    pub timing: Option<Timing>,
    pub judging: Judging,
    pub reference: Option<Source>,
    pub validators: Vec<Validator>,
    pub extras: Extras,
    pub warnings: Vec<String>,
}

pub fn read(root: &Path, layers: &Layers) -> Result<Found> {
    if let Some((_, layer)) = layers.find(|it| it.cases.input.as_ref()) {
        patterns::read(root, layer)
    } else if kattis::is_package(root) {
        kattis::read(root)
    } else if root.join(polygon::FILE).is_file() {
        polygon::read(root)
    } else {
        pairs::read(root)
    }
}

/// Grading a package in some other way than its format says would be a wrong verdict.
fn unsupported(file: &Path, feature: &str) -> Error {
    Error::Usage(format!(
        "{} uses {feature}, which gradekit does not support",
        file.display()
    ))
}

/// Packages have one limit for all languages, and may use a newer C++ than BOJ's default.
fn package_settings() -> Settings {
    let mut settings = Settings::default();
    for name in Languages::built_in().names() {
        let fallback = (name == "cpp").then(|| "cpp20".to_owned());
        settings.language.insert(
            name.to_owned(),
            LanguageTable {
                fallback,
                ..LanguageTable::without_allowances()
            },
        );
    }
    settings
}
