//! One test case, and how names select cases.

use std::collections::BTreeMap;
use std::fs::{File, Metadata};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use globset::{GlobBuilder, GlobMatcher};
use serde::Serialize;

use crate::error::{Context, Result, refuse};
use crate::files::Blob;
use crate::model::{Comparison, MB, Size};

const LARGEST_FILE: u64 = 4096 * MB;

#[derive(Debug, Clone)]
pub struct Case {
    pub name: String,
    pub sample: bool,
    pub input: CaseFile,
    /// More than one where, say, `1.out` and `1.ans` hold the same.
    pub expected: Vec<CaseFile>,
    /// Where a first expected output would be written.
    pub expected_slot: PathBuf,
    pub options: Arc<CaseOptions>,
}

/// What a package sets for some of its cases.
#[derive(Debug, Clone, Default, Serialize)]
pub struct CaseOptions {
    pub comparison: Option<Comparison>,
    pub checker_args: Vec<String>,
    /// By the validator's name; the empty name stands for all.
    pub validator_args: BTreeMap<String, Vec<String>>,
    /// For the submission.
    pub args: Vec<String>,
    /// A folder whose files are put in the working folder.
    #[serde(skip)]
    pub files: Option<PathBuf>,
    /// What a checker's points are out of, where they are not a share.
    pub max_points: Option<f64>,
    /// Its group allows no partial score.
    pub is_pass_fail: bool,
}

/// A file as it was when the problem was loaded.
#[derive(Debug, Clone)]
pub struct CaseFile {
    pub path: PathBuf,
    pub size: u64,
    modified: (i64, i64),
}

impl CaseFile {
    pub fn find(path: PathBuf) -> Result<Self> {
        let found = path.metadata().reading(&path)?;
        if !found.is_file() {
            refuse!("{} is not a plain file", path.display());
        }
        if found.len() > LARGEST_FILE {
            refuse!(
                "{} is larger than {}, the limit for a case",
                path.display(),
                Size(LARGEST_FILE)
            );
        }
        Ok(Self {
            path,
            size: found.len(),
            modified: modified(&found),
        })
    }

    /// Refuses a file that has changed since, so that no result mixes two versions of a problem.
    pub fn read(&self) -> Result<Blob> {
        let file = File::open(&self.path).reading(&self.path)?;
        let found = file.metadata().reading(&self.path)?;
        if (found.len(), modified(&found)) != (self.size, self.modified) {
            refuse!(
                "{} changed while gradekit was running; run the command again",
                self.path.display()
            );
        }
        Blob::from_file_of_size(file, self.size).reading(&self.path)
    }
}

fn modified(found: &Metadata) -> (i64, i64) {
    (found.mtime(), found.mtime_nsec())
}

impl Case {
    pub fn new(name: String, input: CaseFile, expected_slot: PathBuf) -> Self {
        let starts_with = |part: &str, word: &str| {
            part.get(..word.len())
                .is_some_and(|start| start.eq_ignore_ascii_case(word))
        };
        let sample = name
            .split('/')
            .any(|part| starts_with(part, "sample") || starts_with(part, "example"));
        Self {
            name,
            sample,
            input,
            expected: Vec::new(),
            expected_slot,
            options: Arc::default(),
        }
    }

    /// For layouts that name both files: the expected one may be missing.
    pub fn from_pair(name: String, input: PathBuf, expected: PathBuf) -> Result<Self> {
        let mut case = Self::new(name, CaseFile::find(input)?, expected.clone());
        if expected.symlink_metadata().is_ok() {
            case.expected.push(CaseFile::find(expected)?);
        }
        Ok(case)
    }
}

/// Matches a name, or a folder that it lies in.
#[derive(Debug, Clone)]
pub struct NamePattern {
    text: String,
    glob: Option<GlobMatcher>,
}

impl NamePattern {
    /// `*` also matches `/`. Text that is no valid pattern matches itself.
    pub fn new(text: &str) -> Self {
        Self::build(text, false)
    }

    /// `*` stops at `/`.
    pub fn within_folders(text: &str) -> Self {
        Self::build(text, true)
    }

    fn build(text: &str, literal_separator: bool) -> Self {
        let text = crate::text::name_of(text.trim_end_matches('/'));
        let glob = GlobBuilder::new(&text)
            .literal_separator(literal_separator)
            .build();
        Self {
            glob: glob.ok().map(|glob| glob.compile_matcher()),
            text,
        }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn matches(&self, name: &str) -> bool {
        let matches = |path: &Path| {
            path == Path::new(&self.text)
                || self.glob.as_ref().is_some_and(|glob| glob.is_match(path))
        };
        Path::new(name).ancestors().any(matches)
    }
}
