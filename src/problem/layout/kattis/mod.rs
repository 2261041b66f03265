//! Kattis (ICPC) packages, which `problem.yaml` describes, with DOMjudge's additions.
//!
//! The format has two versions that differ in much: the *legacy* one, and 2025-09, which is called
//! *modern* here.

mod data;
mod flags;
mod generators;
mod limits;
mod metadata;
mod programs;
mod submissions;

use std::path::{Path, PathBuf};

use self::metadata::Package;
use super::{Contents, Layout, yaml};
use crate::error::Result;
use crate::files;
use crate::problem::settings::{Layer, Layers};

const FILE: &str = "problem.yaml";
const DOMJUDGE_FILE: &str = "domjudge-problem.ini";

// The settings of a folder under `data/`, in each version.
const LEGACY_FILE: &str = "testdata.yaml";
const MODERN_FILE: &str = "test_group.yaml";

pub struct Kattis;

impl Layout for Kattis {
    fn settings_files(&self) -> &'static [&'static str] {
        &[FILE, DOMJUDGE_FILE]
    }

    fn is_package(&self) -> bool {
        true
    }

    fn advice_without_cases(&self) -> Option<&'static str> {
        Some("a package keeps them in data/sample and data/secret, as pairs such as 1.in and 1.ans")
    }

    fn read(&self, root: &Path, _layers: &Layers) -> Result<Contents> {
        let package = Package::open(root)?;
        let mut contents = Contents {
            layout_name: if package.is_legacy {
                "a Kattis package (legacy)"
            } else {
                "a Kattis package (2025-09)"
            },
            checking: programs::checking(&package)?,
            allowed_languages: package.allowed_languages()?,
            constants: package.constants.clone(),
            warnings: package.warnings.clone(),
            ..Contents::default()
        };
        let settings = limits::settings(&package)?;
        if settings.limits.time.is_none() {
            contents.timing = Some(limits::timing(&package)?);
        }
        contents.settings = Some(Layer::new("the package", settings));
        contents.largest_source = limits::largest_source(&package)?;

        data::read(&package, &mut contents)?;
        programs::add_input_validators(&package, &mut contents.authoring)?;
        contents.included = programs::included(&package)?;
        submissions::add_solutions(&package, &mut contents.authoring)?;
        if let Some(warning) = programs::unused_output_validator(&package)? {
            contents.warnings.push(warning.to_owned());
            contents.authoring.faults.push(warning.to_owned());
        }
        // A multi-pass problem has an output for each pass, and its answer is none of them.
        contents.authoring.samples_show_output = package.is_legacy
            && contents.checking.checker.is_some()
            && contents.checking.is_batch();
        Ok(contents)
    }
}

/// Whether the format has a judge pass over this file or folder, besides the hidden ones.
fn is_ignored(path: &Path) -> bool {
    files::file_name(path).starts_with('-')
}

/// The entries of `folder` that are part of the package.
fn children(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = files::children(folder)?;
    paths.retain(|path| !is_ignored(path));
    Ok(paths)
}

/// Our name for one of the format's language codes.
fn language_name(code: &str) -> &str {
    match code {
        "python3" | "python3numpy" => "python",
        "cgmp" => "c",
        "cppgmp" => "cpp",
        "javaalgs4" => "java",
        other => other,
    }
}
