//! Settings from flags and files, each layer over the next.

mod check;
mod file;
mod schema;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};
use std::time::Duration;

pub use self::schema::{CaseTable, GenerateTable, GroupTable, Scoring, Settings};
use super::Source;
use crate::builtin::Role;
use crate::error::{Result, refuse_all};
use crate::language::Languages;
use crate::model::{Comparison, LateRule, Limits, MB, Presentation};
use crate::text::Decoder;

/// A problem's own settings, in any layout.
pub const PROBLEM_FILE: &str = "problem.toml";
/// The settings for all problems at or under its folder.
pub const COURSE_FILE: &str = "gradekit.toml";

// The limits where no layer sets one. The comments in `schema.rs` promise these.
const USUAL_TIME: Duration = Duration::from_secs(2);
const USUAL_MEMORY: u64 = 512 * MB;
const USUAL_OUTPUT: u64 = 64 * MB;
const USUAL_TOOL_TIME: Duration = Duration::from_secs(10);

// A checker or generator is not held to a submission's limits, which may be tight on purpose.
const TOOL_MEMORY: u64 = 2048 * MB;
const TOOL_OUTPUT: u64 = 64 * MB;

/// The settings from one place.
#[derive(Debug, Clone, Default)]
pub struct Layer {
    /// Where it came from, in words.
    pub origin: String,
    pub settings: Settings,
    file: Option<SettingsFile>,
    /// What was wrong in the file, and left out of `settings`.
    faults: Vec<String>,
}

/// A layer's file. Its text is kept so that a later fault can be pointed at.
#[derive(Debug, Clone)]
struct SettingsFile {
    path: PathBuf,
    text: String,
}

impl Layer {
    /// A layer that has no TOML file.
    pub fn new(origin: &str, settings: Settings) -> Self {
        Self {
            origin: origin.to_owned(),
            settings,
            ..Self::default()
        }
    }

    /// The course's settings: the `chosen` file, else the nearest one at or above `folder`.
    pub fn of_course(chosen: Option<&Path>, folder: &Path) -> Result<Option<Self>> {
        if let Some(file) = chosen {
            return Self::read(file).map(Some);
        }
        let folder = std::fs::canonicalize(folder).unwrap_or_default();
        for ancestor in folder.ancestors() {
            let file = ancestor.join(COURSE_FILE);
            if file.is_file() {
                return Self::read(&file).map(Some);
            }
        }
        Ok(None)
    }

    /// A program that this layer names. Paths are relative to its file.
    pub fn program(&self, name: &str, role: Role) -> Result<Source> {
        let source = Source::named(name.as_ref(), self.folder(), role)?;
        Ok(source.with_headers_from(self.folder()))
    }

    pub fn has_file(&self) -> bool {
        self.file.is_some()
    }

    /// The path of its file, where it has one.
    pub fn path(&self) -> Option<&Path> {
        self.file.as_ref().map(|file| file.path.as_path())
    }

    /// Where its paths start from.
    pub fn folder(&self) -> &Path {
        self.path().and_then(Path::parent).unwrap_or(Path::new(""))
    }

    /// Whether it gives a value to a key such as `limits.time`.
    fn sets(&self, key: &str) -> bool {
        let settings = serde_json::to_value(&self.settings).unwrap_or_default();
        let pointer = format!("/{}", key.replace('.', "/"));
        settings.pointer(&pointer).is_some_and(|it| !it.is_null())
    }
}

/// Layers with the uppermost first. Each key has the value of the uppermost layer that sets it.
#[derive(Debug, Clone, Default)]
pub struct Layers(pub Vec<Layer>);

impl Layers {
    /// Fails with all the faults of all the files.
    pub fn check(&self) -> Result<()> {
        let languages = self.languages();
        let mut faults = Vec::new();
        for layer in &self.0 {
            faults.extend_from_slice(&layer.faults);
            faults.extend(check::faults(layer, &languages));
        }
        if faults.is_empty() {
            faults.extend(check::late_rule_fault(self));
        }
        refuse_all(faults)
    }

    /// The value of `key`, and the layer that it comes from.
    pub fn find<'a, T>(
        &'a self,
        key: impl Fn(&'a Settings) -> Option<T>,
    ) -> Option<(T, &'a Layer)> {
        self.0
            .iter()
            .find_map(|layer| Some((key(&layer.settings)?, layer)))
    }

    /// The value of `key`.
    pub fn get<'a, T>(&'a self, key: impl Fn(&'a Settings) -> Option<T>) -> Option<T> {
        self.find(key).map(|(value, _)| value)
    }

    /// The program that `key` names, found from the file that names it.
    pub fn program<'a>(
        &'a self,
        role: Role,
        key: impl Fn(&'a Settings) -> &'a Option<String>,
    ) -> Result<Option<Source>> {
        let Some((name, layer)) = self.find(|settings| key(settings).as_ref()) else {
            return Ok(None);
        };
        layer.program(name, role).map(Some)
    }

    /// Where the value of a key such as `limits.time` comes from, in words.
    pub fn origin(&self, key: &str) -> Option<&str> {
        let layer = self.0.iter().find(|layer| layer.sets(key))?;
        Some(&layer.origin)
    }

    /// The limits for a submission.
    pub fn limits(&self) -> Limits {
        let time = self.get(|it| it.limits.time);
        let wall = self.get(|it| it.limits.wall);
        let memory = self.get(|it| it.limits.memory);
        let output = self.get(|it| it.limits.output);
        Limits {
            time: time.map_or(USUAL_TIME, |time| time.0),
            wall: wall.map(|time| time.0),
            memory: memory.map_or(USUAL_MEMORY, |size| size.0),
            output: output.map_or(USUAL_OUTPUT, |size| size.0),
        }
    }

    /// The limits for a checker, interactor, validator or generator.
    pub fn tool_limits(&self) -> Limits {
        let time = self.get(|it| it.limits.tool_time);
        Limits {
            time: time.map_or(USUAL_TOOL_TIME, |time| time.0),
            wall: None,
            memory: TOOL_MEMORY,
            output: TOOL_OUTPUT,
        }
    }

    /// `base`, with what these layers say about comparing.
    pub fn comparison(&self, base: Comparison) -> Comparison {
        let mut rules = base;
        if let Some(mode) = self.get(|it| it.compare.mode) {
            rules.mode = mode;
            rules.joins_lines = false;
            rules.dialect = None;
        }
        if let Some(ignore_case) = self.get(|it| it.compare.ignore_case) {
            rules.ignore_case = ignore_case;
        }
        // Both tolerances come from one layer. A number passes within either, so one that was
        // left over from below would undo a stricter one from above.
        for layer in &self.0 {
            let compare = &layer.settings.compare;
            let absolute = compare.float_absolute_tolerance.or(compare.float_tolerance);
            let relative = compare.float_relative_tolerance.or(compare.float_tolerance);
            if absolute.is_some() || relative.is_some() {
                rules.absolute_tolerance = absolute;
                rules.relative_tolerance = relative;
                break;
            }
        }
        rules
    }

    /// The rule for late work, where one takes anything off.
    pub fn late_rule(&self) -> Option<LateRule> {
        // One layer's `flat` replaces another's `per_day`.
        let (_, penalty) = self.find(|it| it.late.per_day.or(it.late.flat))?;
        Some(LateRule {
            due: self.get(|it| it.late.due),
            zone: self.get(|it| it.late.zone.clone()),
            grace: self.get(|it| it.late.grace),
            per_day: penalty.settings.late.per_day,
            flat: penalty.settings.late.flat,
            most: self.get(|it| it.late.most),
            time: self.get(|it| it.late.time),
        })
    }

    /// What reads the text that is not Unicode.
    pub fn decoder(&self) -> Decoder {
        let given = self.get(|it| Decoder::named(it.encoding.as_ref()?));
        given.unwrap_or_default()
    }

    /// How a report looks.
    pub fn presentation(&self) -> Presentation {
        let usual = Presentation::default();
        Presentation {
            diff: self.get(|it| it.report.diff).unwrap_or(usual.diff),
            context: self.get(|it| it.report.context).unwrap_or(usual.context),
            show: self.get(|it| it.report.show).unwrap_or(usual.show),
        }
    }

    /// The built-in languages, as the layers change them and add to them.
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
