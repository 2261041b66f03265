//! `problem.yaml`: the version of the format, the kind of problem, and whether we can grade it.

use std::path::Path;

use super::yaml::Yaml;
use super::{FILE, language_name};
use crate::error::Result;
use crate::problem::Constants;
use crate::text;

/// These only describe the problem, so either version may have them.
const DESCRIBING_KEYS: &[&str] = &[
    "name",
    "uuid",
    "source",
    "source_url",
    "author",
    "credits",
    "license",
    "rights_owner",
    "keywords",
    "version",
    "embargo_until",
];
const SHARED_KEYS: &[&str] = &["problem_format_version", "type", "limits", "languages"];
const LEGACY_KEYS: &[&str] = &["validation", "validator_flags", "grading", "scoring"];
const MODERN_KEYS: &[&str] = &["allow_file_writing", "constants"];
const LIMIT_KEYS: &[&str] = &[
    "time_multiplier",
    "time_safety_margin",
    "time_multipliers",
    "time_limit",
    "time_resolution",
    "memory",
    "output",
    "code",
    "compilation_time",
    "compilation_memory",
    "validation_time",
    "validation_memory",
    "validation_output",
    "validation_passes",
    "generator_time",
    "visualizer_time",
];

/// These belong to the folders under `data/`.
const CASE_KEYS: [&str; 3] = ["args", "output_validator_args", "output_validator_flags"];

/// A package of a version and a kind that we can grade.
pub struct Package<'a> {
    pub root: &'a Path,
    /// All of `problem.yaml`.
    pub metadata: Yaml,
    /// Its `limits`.
    pub limits: Yaml,
    pub is_legacy: bool,
    pub kind: Kind,
    pub constants: Constants,
    /// About the keys that were passed over.
    pub warnings: Vec<String>,
}

/// What the words of `type` say, and in the legacy format those of `validation` too.
#[derive(Default)]
pub struct Kind {
    /// A submission gets a score, and not only a verdict.
    pub is_scoring: bool,
    pub is_interactive: bool,
    pub is_multi_pass: bool,
    /// `custom`: the package's output validator is used.
    pub has_custom_validator: bool,
    /// `score`: the output validator gives each case its score.
    pub has_validator_scores: bool,
}

impl Kind {
    /// Whether the format's default validator cannot judge it.
    pub fn needs_validator(&self) -> bool {
        self.has_custom_validator || self.is_interactive || self.is_multi_pass
    }

    fn read(metadata: &Yaml) -> Result<Self> {
        let mut kind = Self::default();
        for word in [metadata.words("type")?, metadata.words("validation")?].concat() {
            match word.as_str() {
                "pass-fail" | "default" => {}
                "scoring" => kind.is_scoring = true,
                "interactive" => kind.is_interactive = true,
                "multi-pass" => kind.is_multi_pass = true,
                "custom" => kind.has_custom_validator = true,
                "score" => kind.has_validator_scores = true,
                other => return Err(metadata.unsupported(&format!("the problem type `{other}`"))),
            }
        }
        Ok(kind)
    }
}

impl<'a> Package<'a> {
    pub fn open(root: &'a Path) -> Result<Self> {
        let metadata = Yaml::read(&root.join(FILE))?;
        let is_legacy = match metadata.text("problem_format_version").as_deref() {
            None | Some("legacy" | "legacy-icpc") => true,
            Some("2025-09" | "2025-09-draft" | "2023-07" | "2023-07-draft") => false,
            Some(other) => {
                return Err(metadata.unsupported(&format!("the format version `{other}`")));
            }
        };
        let version_keys = if is_legacy { LEGACY_KEYS } else { MODERN_KEYS };
        let known = [DESCRIBING_KEYS, SHARED_KEYS, version_keys].concat();
        let warnings = check_keys(&metadata, known)?;
        let kind = Kind::read(&metadata)?;
        if let Some(feature) = unsupported_feature(root, &metadata)? {
            return Err(metadata.unsupported(feature));
        }
        let limits = metadata.table("limits")?;
        limits.allow_only(LIMIT_KEYS)?;
        Ok(Self {
            root,
            constants: constants(&metadata.table("constants")?)?,
            metadata,
            limits,
            is_legacy,
            kind,
            warnings,
        })
    }

    /// The settings in `file`, with the constants filled in.
    pub fn settings(&self, file: &Path) -> Result<Yaml> {
        Yaml::read_with(file, |text| self.constants.fill_in(text))
    }

    /// Our names for the languages that it allows, unless it allows all.
    pub fn allowed_languages(&self) -> Result<Option<Vec<String>>> {
        let codes = self.metadata.words("languages")?;
        if codes.is_empty() || codes.iter().any(|code| code == "all") {
            return Ok(None);
        }
        let names = codes.iter().map(|code| language_name(code).to_owned());
        Ok(Some(names.collect()))
    }
}

/// Refuses a key that may be meant to change verdicts: one that is misspelt, misplaced or of the
/// other version. The format gives any other unknown key no meaning, so that gets a warning.
fn check_keys(metadata: &Yaml, known: Vec<&str>) -> Result<Vec<String>> {
    let judging = [
        SHARED_KEYS,
        LEGACY_KEYS,
        MODERN_KEYS,
        LIMIT_KEYS,
        &CASE_KEYS,
    ]
    .concat();
    let mut idle = Vec::new();
    for key in metadata.keys() {
        if !known.contains(&key) && text::nearest(key, judging.iter().copied()).is_none() {
            idle.push(key);
        }
    }
    metadata.allow_only(&[known.as_slice(), &idle].concat())?;
    let warning = |key| {
        format!(
            "{FILE} has the unknown key `{}`, which is ignored",
            text::one_line(key)
        )
    };
    Ok(idle.into_iter().map(warning).collect())
}

/// The first feature of the package that we cannot grade by.
fn unsupported_feature(root: &Path, metadata: &Yaml) -> Result<Option<&'static str>> {
    // `grading` is another name for `scoring`.
    let scoring = metadata.table("scoring")?.over(&metadata.table("grading")?);
    scoring.allow_only(&["objective", "show_test_data_groups"])?;
    if scoring.text("objective").as_deref() == Some("min") {
        return Ok(Some("`objective: min`"));
    }
    if root.join("static_validator").exists() {
        return Ok(Some("a static validator"));
    }
    Ok(None)
}

/// Each constant is one value, or a map with that `value` and other ways to write it.
fn constants(table: &Yaml) -> Result<Constants> {
    let mut constants = Constants::default();
    for name in table.keys() {
        let value = match table.table(name) {
            Ok(variants) => {
                for variant in variants.keys() {
                    let text = variants.text(variant).unwrap_or_default();
                    constants.0.insert(format!("{name}.{variant}"), text);
                }
                variants.text("value")
            }
            Err(_) => table.text(name),
        };
        let Some(value) = value else {
            return Err(table.fault(name, "a number, a string, or a map with a `value`"));
        };
        constants.0.insert(format!("{name}.value"), value.clone());
        constants.0.insert(name.to_owned(), value);
    }
    Ok(constants)
}
