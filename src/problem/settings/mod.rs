//! Settings from flags and files, each layer over the next.

mod check;
mod file;
mod schema;

use std::path::{Path, PathBuf};
use std::time::Duration;

pub use schema::*;

use super::Source;
use crate::builtin::Role;
use crate::error::{Result, refuse_all};
use crate::language::Languages;
use crate::model::{Comparison, Limits, MB, Presentation};

pub const COURSE_FILE: &str = "gradekit.toml";

#[derive(Debug, Clone, Default)]
pub struct Layer {
    /// Where it came from, in words.
    pub origin: String,
    pub settings: Settings,
    /// Its file and that file's text, where it has one.
    file: Option<(PathBuf, String)>,
    /// What was wrong in the file, and left out of `settings`.
    faults: Vec<String>,
}

impl Layer {
    pub fn new(origin: &str, settings: Settings) -> Self {
        Self {
            origin: origin.to_owned(),
            settings,
            ..Self::default()
        }
    }

    /// The course's settings: the `chosen` file, else the nearest one at or above `folder`.
    pub fn of_course(chosen: Option<&Path>, folder: &Path) -> Result<Option<Self>> {
        let folder = std::fs::canonicalize(folder).unwrap_or_default();
        let nearest = || {
            folder
                .ancestors()
                .map(|folder| folder.join(COURSE_FILE))
                .find(|file| file.is_file())
        };
        chosen
            .map(Path::to_owned)
            .or_else(nearest)
            .map(|file| Self::read(&file))
            .transpose()
    }

    /// A program that this layer names. Paths are relative to its file.
    pub fn program(&self, name: &str, role: Role) -> Result<Source> {
        Ok(Source::named(name.as_ref(), self.folder(), role)?.with_headers_from(self.folder()))
    }

    pub fn has_file(&self) -> bool {
        self.file.is_some()
    }

    pub fn path(&self) -> Option<&Path> {
        self.file.as_ref().map(|(path, _)| path.as_path())
    }

    fn folder(&self) -> &Path {
        self.path().and_then(Path::parent).unwrap_or(Path::new(""))
    }
}

/// The uppermost comes first.
#[derive(Debug, Clone, Default)]
pub struct Layers(pub Vec<Layer>);

impl Layers {
    /// Fails with all the faults of all the files.
    pub fn check(&self) -> Result<()> {
        let languages = self.languages();
        refuse_all(
            self.0
                .iter()
                .flat_map(|layer| [layer.faults.clone(), check::faults(layer, &languages)].concat())
                .collect(),
        )
    }

    pub fn find<'a, T>(
        &'a self,
        key: impl Fn(&'a Settings) -> Option<T>,
    ) -> Option<(T, &'a Layer)> {
        self.0
            .iter()
            .find_map(|layer| Some((key(&layer.settings)?, layer)))
    }

    pub fn get<'a, T>(&'a self, key: impl Fn(&'a Settings) -> Option<T>) -> Option<T> {
        self.find(key).map(|(value, _)| value)
    }

    pub fn program<'a>(
        &'a self,
        role: Role,
        key: impl Fn(&'a Settings) -> &'a Option<String>,
    ) -> Result<Option<Source>> {
        self.find(|settings| key(settings).as_ref())
            .map(|(name, layer)| layer.program(name, role))
            .transpose()
    }

    /// The layer that sets a key such as `limits.time`.
    pub fn origin(&self, key: &str) -> Option<&str> {
        let pointer = format!("/{}", key.replace('.', "/"));
        let sets_it = |layer: &&Layer| {
            serde_json::to_value(&layer.settings)
                .is_ok_and(|all| all.pointer(&pointer).is_some_and(|value| !value.is_null()))
        };
        self.0
            .iter()
            .find(sets_it)
            .map(|layer| layer.origin.as_str())
    }

    pub fn limits(&self) -> Limits {
        Limits {
            time: self
                .get(|it| it.limits.time)
                .map_or(Duration::from_secs(2), |time| time.0),
            wall: self.get(|it| it.limits.wall).map(|time| time.0),
            memory: self
                .get(|it| it.limits.memory)
                .map_or(512 * MB, |size| size.0),
            output: self
                .get(|it| it.limits.output)
                .map_or(64 * MB, |size| size.0),
        }
    }

    pub fn tool_limits(&self) -> Limits {
        let time = self
            .get(|it| it.limits.tool_time)
            .map_or(Duration::from_secs(10), |time| time.0);
        Limits {
            time,
            wall: None,
            memory: 2048 * MB,
            output: 64 * MB,
        }
    }

    /// `base`, with what these layers say about comparing.
    pub fn comparison(&self, base: Comparison) -> Comparison {
        let tolerances = self.get(|Settings { compare, .. }| {
            let either = compare.float_tolerance;
            let both = (
                compare.float_absolute_tolerance.or(either),
                compare.float_relative_tolerance.or(either),
            );
            (both != (None, None)).then_some(both)
        });
        let (absolute_tolerance, relative_tolerance) =
            tolerances.unwrap_or((base.absolute_tolerance, base.relative_tolerance));
        Comparison {
            mode: self.get(|it| it.compare.mode).unwrap_or(base.mode),
            ignore_case: self
                .get(|it| it.compare.ignore_case)
                .unwrap_or(base.ignore_case),
            absolute_tolerance,
            relative_tolerance,
            ..base
        }
    }

    pub fn presentation(&self) -> Presentation {
        let usual = Presentation::default();
        Presentation {
            diff: self.get(|it| it.report.diff).unwrap_or(usual.diff),
            context: self.get(|it| it.report.context).unwrap_or(usual.context),
            show: self.get(|it| it.report.show).unwrap_or(usual.show),
        }
    }

    pub fn languages(&self) -> Languages {
        let mut languages = Languages::built_in();
        for layer in self.0.iter().rev() {
            for (name, table) in &layer.settings.language {
                languages.apply(name, &table.clone().anchored_at(layer.folder()));
            }
        }
        languages
    }
}
