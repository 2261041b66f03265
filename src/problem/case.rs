//! One test case and its files.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;

use super::SuiteTest;
use crate::error::{Context, Result, refuse};
use crate::files::Blob;
use crate::model::{Comparison, ExpectedExit, MB, Size};
use crate::os::{self, Stamp};

/// A larger file is a slip, and an input has to fit in memory.
const LARGEST_FILE: u64 = 4096 * MB;
/// A case is a sample if its name, or that of a folder above it, starts with one of these.
const SAMPLE_WORDS: [&str; 2] = ["sample", "example"];
/// But no case is a sample under a folder whose name's first word is one of these.
const SECRET_WORDS: [&str; 4] = ["secret", "secrets", "hidden", "private"];

/// An input, and what a right program prints for it.
#[derive(Debug, Clone)]
pub struct Case {
    pub name: String,
    /// Students may see its data.
    pub sample: bool,
    pub input: CaseFile,
    /// More than one where, say, `1.out` and `1.ans` hold the same.
    pub expected: Vec<CaseFile>,
    /// Where a first expected output would be written.
    pub expected_slot: PathBuf,
    pub options: Arc<CaseOptions>,
}

impl Case {
    /// A case with no expected output yet. Its name tells whether it is a sample.
    pub fn new(name: String, input: CaseFile, expected_slot: PathBuf) -> Self {
        Self {
            sample: is_sample_name(&name),
            name,
            input,
            expected: Vec::new(),
            expected_slot,
            options: Arc::default(),
        }
    }

    /// For layouts that name both files. The expected one may be missing.
    pub fn from_pair(name: String, input: PathBuf, expected: PathBuf) -> Result<Self> {
        let mut case = Self::new(name, CaseFile::find(input)?, expected.clone());
        // A broken link is not a missing file, but a fault.
        if expected.symlink_metadata().is_ok() {
            case.add_expected(expected)?;
        }
        Ok(case)
    }

    /// Gives the case an expected output. It may have several, if they all say the same.
    pub(super) fn add_expected(&mut self, path: PathBuf) -> Result<()> {
        let file = CaseFile::find(path)?;
        if let Some(first) = self.expected.first()
            && first.text_digest()? != file.text_digest()?
        {
            refuse!(
                "{} and {} differ, and both are the expected output of {}; remove one",
                first.path.display(),
                file.path.display(),
                self.name
            );
        }
        self.expected.push(file);
        Ok(())
    }

    /// This case's options, to be changed without changing those of any other case.
    pub(super) fn options_mut(&mut self) -> &mut CaseOptions {
        Arc::make_mut(&mut self.options)
    }
}

fn is_sample_name(name: &str) -> bool {
    let mut folders = name.rsplit('/').skip(1);
    !folders.any(is_secret_folder) && name.split('/').any(starts_with_sample_word)
}

fn is_secret_folder(folder: &str) -> bool {
    let mut words = folder.split(|it: char| !it.is_ascii_alphabetic());
    let first = words.next().unwrap_or_default();
    SECRET_WORDS
        .iter()
        .any(|word| first.eq_ignore_ascii_case(word))
}

fn starts_with_sample_word(part: &str) -> bool {
    let part = part.to_ascii_lowercase();
    SAMPLE_WORDS.iter().any(|word| part.starts_with(word))
}

/// What a package sets for some of its cases.
#[derive(Debug, Clone, Default, Serialize)]
pub struct CaseOptions {
    /// Instead of the problem's own.
    pub comparison: Option<Comparison>,
    pub checker_args: Vec<String>,
    /// By the validator's name, or under [`Self::EVERY_VALIDATOR`].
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
    /// Standard output is not judged.
    pub ignores_output: bool,
    /// Instead of the problem's own.
    pub exit: Option<ExpectedExit>,
    /// What it must write to standard error, where that is judged.
    #[serde(skip)]
    pub stderr: Option<CaseFile>,
    /// Files for the working folder, by their names there.
    #[serde(skip)]
    pub placed: BTreeMap<PathBuf, CaseFile>,
    /// What the working folder must hold afterwards.
    #[serde(skip)]
    pub writes: BTreeMap<PathBuf, CaseFile>,
    /// In place of the program, in a copy of its built folder.
    pub command: Option<Vec<String>>,
    /// Instead of the problem's time limit.
    pub time: Option<Duration>,
    /// The case is a unit test, whose suite judges it.
    pub suite_test: Option<SuiteTest>,
}

impl CaseOptions {
    /// The key in `validator_args` that stands for all validators.
    pub const EVERY_VALIDATOR: &str = "";
}

/// A file as it was when the problem was loaded.
#[derive(Debug, Clone)]
pub struct CaseFile {
    pub path: PathBuf,
    pub size: u64,
    content: Content,
}

#[derive(Debug, Clone)]
enum Content {
    File(Stamp),
    /// It is written in a file of settings.
    Inline(Arc<str>),
}

impl CaseFile {
    /// Notes the file's state without reading it. It must be a plain file of a sensible size.
    pub fn find(path: PathBuf) -> Result<Self> {
        let metadata = path.metadata().reading(&path)?;
        if !metadata.is_file() {
            refuse!("{} is not a plain file", path.display());
        }
        if metadata.len() > LARGEST_FILE {
            refuse!(
                "{} is larger than {}, the limit for a case",
                path.display(),
                Size(LARGEST_FILE)
            );
        }
        Ok(Self {
            path,
            size: metadata.len(),
            content: Content::File(os::stamp(&metadata)),
        })
    }

    /// A text that stands in the settings at `path`.
    pub fn inline(text: &str, path: PathBuf) -> Self {
        Self {
            path,
            size: text.len() as u64,
            content: Content::Inline(text.into()),
        }
    }

    /// Refuses a file that has changed since, so that no result mixes two versions of a problem.
    pub fn read(&self) -> Result<Blob> {
        let stamp = match &self.content {
            Content::File(stamp) => *stamp,
            Content::Inline(text) => return Ok(text.as_bytes().to_vec().into()),
        };
        let file = File::open(&self.path).reading(&self.path)?;
        let metadata = file.metadata().reading(&self.path)?;
        if !os::stamp(&metadata).has_same_content_as(stamp) {
            refuse!(
                "{} changed while gradekit was running; run the command again",
                self.path.display()
            );
        }
        Blob::from_file_of_size(file, self.size).reading(&self.path)
    }

    /// The same for two files that differ only in how their text was saved.
    fn text_digest(&self) -> Result<blake3::Hash> {
        let text = self.read()?.cleaned().reading(&self.path)?;
        text.digest().reading(&self.path)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_secret_folder_outranks_a_name_like_a_samples() {
        for (name, is_sample) in [
            ("sample/1", true),
            ("tests/Example2", true),
            ("sample/secret", true),
            ("secretary/sample-1", true),
            ("1", false),
            ("secret/sample-times-1000", false),
            ("secret/sampled-1", false),
            ("data/Secret/examples/1", false),
            ("samples/secret/1", false),
            ("hidden_tests/sample-1", false),
        ] {
            assert_eq!(is_sample_name(name), is_sample, "{name}");
        }
    }
}
