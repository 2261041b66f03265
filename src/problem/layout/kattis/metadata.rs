//! `problem.yaml`: the version of the format, the kind of problem, and whether we can grade it.

use std::ffi::OsStr;
use std::path::Path;

use super::FILE;
use super::yaml::Yaml;
use crate::error::{Context, Result};
use crate::files;
use crate::model::MB;

const SHARED_KEYS: &[&str] = &[
    "problem_format_version",
    "type",
    "name",
    "uuid",
    "source",
    "license",
    "rights_owner",
    "limits",
    "keywords",
    "languages",
];
const LEGACY_KEYS: &[&str] = &[
    "author",
    "source_url",
    "validation",
    "validator_flags",
    "grading",
    "scoring",
];
const MODERN_KEYS: &[&str] = &[
    "version",
    "credits",
    "embargo_until",
    "allow_file_writing",
    "constants",
];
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
];

/// The folders in which the format replaces `{{constants}}`, apart from the statement's.
const FOLDERS_WITH_CONSTANTS: [&str; 5] = [
    "input_validators",
    "output_validator",
    "include",
    "submissions",
    "data",
];
/// A larger file in those folders is no source, and is refused rather than searched.
const LARGEST_SOURCE: u64 = 64 * MB;

/// A package of a version and a kind that we can grade.
pub struct Package<'a> {
    pub root: &'a Path,
    /// All of `problem.yaml`.
    pub metadata: Yaml,
    /// Its `limits`.
    pub limits: Yaml,
    pub is_legacy: bool,
    pub kind: Kind,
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
        metadata.allow_only(&[SHARED_KEYS, version_keys].concat())?;
        let kind = Kind::read(&metadata)?;
        if let Some(feature) = unsupported_feature(root, &metadata)? {
            return Err(metadata.unsupported(feature));
        }
        let limits = metadata.table("limits")?;
        limits.allow_only(LIMIT_KEYS)?;
        Ok(Self {
            root,
            metadata,
            limits,
            is_legacy,
            kind,
        })
    }
}

/// The first feature of the package that we cannot grade by.
fn unsupported_feature(root: &Path, metadata: &Yaml) -> Result<Option<&'static str>> {
    // `grading` is another name for `scoring`.
    let scoring = metadata.table("scoring")?.over(&metadata.table("grading")?);
    scoring.allow_only(&["objective", "show_test_data_groups"])?;
    if scoring.text("objective").as_deref() == Some("min") {
        return Ok(Some("`objective: min`"));
    }
    if metadata
        .words("languages")?
        .iter()
        .any(|code| code != "all")
    {
        return Ok(Some("`languages` (a restriction of languages)"));
    }
    if root.join("static_validator").exists() {
        return Ok(Some("a static validator"));
    }
    if uses_constants(root, &metadata.table("constants")?)? {
        return Ok(Some("`constants` in its programs or settings"));
    }
    Ok(None)
}

/// Constants that only the statement uses do not matter to us.
fn uses_constants(root: &Path, constants: &Yaml) -> Result<bool> {
    let placeholders: Vec<String> = constants
        .keys()
        .map(|name| "{{".to_owned() + name)
        .collect();
    if placeholders.is_empty() {
        return Ok(false);
    }
    for folder_name in FOLDERS_WITH_CONSTANTS {
        let folder = root.join(folder_name);
        if !folder.is_dir() {
            continue;
        }
        for name in files::files_under(&folder).reading(&folder)? {
            // Nothing is replaced in the cases themselves.
            if folder_name == "data" && name.extension() != Some(OsStr::new("yaml")) {
                continue;
            }
            let text = files::read_text(&folder.join(name), LARGEST_SOURCE)?;
            if placeholders.iter().any(|it| text.contains(it)) {
                return Ok(true);
            }
        }
    }
    Ok(false)
}
