//! The layouts that problems come in. Each yields the same [`Contents`].

mod kattis;
mod pairs;
mod patterns;
mod polygon;
mod walk;

use std::path::{Path, PathBuf};

use super::settings::{Layer, Layers, Settings};
use super::{Authoring, Case, Checking, Included, Timing};
use crate::error::{Error, Result};
use crate::language::{LanguageTable, Languages};
use crate::score::Group;

pub const PAIRS: &str = "pairs of files";

#[derive(Default)]
pub struct Contents {
    pub layout: &'static str,
    pub is_package: bool,
    /// In report order.
    pub cases: Vec<Case>,
    pub settings: Option<Layer>,
    pub scoring: Option<Group>,
    pub timing: Option<Timing>,
    pub checking: Checking,
    pub included: Vec<Included>,
    pub largest_source: Option<u64>,
    pub authoring: Authoring,
    pub linked: Vec<PathBuf>,
    pub warnings: Vec<String>,
}

pub fn read(root: &Path, layers: &Layers) -> Result<Contents> {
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
    Error::usage(format!(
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
