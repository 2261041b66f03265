//! The staff's files that `[submission]` lays over a hand-in.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Included;
use super::settings::{Layer, Layers};
use crate::error::{Result, refuse_all};
use crate::files;

/// What differs for the submissions in one language.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DriverTable {
    pub include: Option<String>,
    pub name: Option<String>,
}

/// What is added to a submission, and what its file is called beside that.
#[derive(Debug, Clone, Default)]
pub struct Drivers {
    general: Driver,
    by_language: BTreeMap<String, Driver>,
}

/// The `include` and `name` that hold for one submission.
#[derive(Debug, Clone, Default)]
pub struct Driver {
    pub folder: Option<PathBuf>,
    pub name: Option<String>,
}

impl Drivers {
    /// Whether the settings have neither key, for any language.
    pub fn is_empty(&self) -> bool {
        self.all()
            .all(|driver| driver.folder.is_none() && driver.name.is_none())
    }

    /// Each key as the first of `languages` that has it sets it, or else as `[submission]` does.
    pub fn for_languages(&self, languages: &[&str]) -> Driver {
        let own = languages.iter().filter_map(|it| self.by_language.get(*it));
        let tables: Vec<_> = own.chain([&self.general]).collect();
        Driver {
            folder: tables.iter().find_map(|it| it.folder.clone()),
            name: tables.iter().find_map(|it| it.name.clone()),
        }
    }

    /// The staff's folders, for every language.
    pub fn folders(&self) -> impl Iterator<Item = &Path> {
        self.all().filter_map(|driver| driver.folder.as_deref())
    }

    fn all(&self) -> impl Iterator<Item = &Driver> {
        self.by_language.values().chain([&self.general])
    }
}

/// `included` starts as the layout's. An `include` for all languages takes its place.
pub fn read(layers: &Layers, included: &mut Vec<Included>) -> Result<Drivers> {
    let mut drivers = Drivers::default();
    let mut faults = Vec::new();
    for layer in &layers.0 {
        let submission = &layer.settings.submission;
        let general = DriverTable {
            include: submission.include.clone(),
            name: submission.name.clone(),
        };
        let key = ["submission"];
        faults.extend(drivers.general.fill(&general, layer, &key));
        for (name, table) in &submission.language {
            let key = ["submission", "language", name];
            match layers.languages().named(name) {
                Ok(language) => {
                    let driver = drivers.by_language.entry(language.name.clone());
                    faults.extend(driver.or_default().fill(table, layer, &key));
                }
                Err(cause) => {
                    faults.push(layer.fault(&key, "there is no such language", &cause.to_string()));
                }
            }
        }
    }
    refuse_all(faults)?;
    if drivers.general.folder.is_some() {
        included.clear();
    }
    Ok(drivers)
}

impl Driver {
    /// Takes from `table`, which is at `key` in `layer`, what no upper layer has set. Returns what
    /// is wrong with it.
    fn fill(&mut self, table: &DriverTable, layer: &Layer, key: &[&str]) -> Option<String> {
        let fault = |last, title, help| Some(layer.fault(&[key, &[last]].concat(), title, help));
        if self.folder.is_none()
            && let Some(include) = &table.include
        {
            let folder = layer.folder().join(include);
            if !folder.is_dir() {
                let help = "name a folder of the staff's files; paths are relative to this file";
                return fault("include", "there is no such folder", help);
            }
            if Path::new(include).file_name().is_none() {
                let help =
                    "a program could read the expected outputs; use a folder such as `staff`";
                return fault(
                    "include",
                    "the staff's files need a folder of their own",
                    help,
                );
            }
            self.folder = Some(folder);
        }
        if self.name.is_none()
            && let Some(name) = &table.name
        {
            if name.is_empty() || name.ends_with('/') || !files::stays_inside(name.as_ref()) {
                let help = "write a name such as `solution.py` or `src/list.c`";
                return fault("name", "this is no name for a file of the program", help);
            }
            if self
                .folder
                .as_ref()
                .is_some_and(|it| it.join(name).exists())
            {
                let help = "it would replace every student's work; take it out of `include`";
                return fault("name", "the staff's folder has a file of this name", help);
            }
            self.name = Some(name.trim_start_matches("./").to_owned());
        }
        None
    }
}
