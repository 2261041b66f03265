//! One test case and its files.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;

use super::{MadeFile, Recipe, SuiteTest};
use crate::error::{Context, Result, refuse};
use crate::files::Blob;
use crate::model::{Comparison, ExpectedExit, MB, Size};
use crate::os::{self, Stamp};
use crate::text;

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
    /// Where a generator makes its input.
    pub recipe: Option<Arc<Recipe>>,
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
            recipe: None,
        }
    }

    /// A case of the package at `root` that has no input until its generator has run.
    pub fn to_be_made(name: String, recipe: Recipe, root: &Path) -> Self {
        let input = CaseFile {
            path: root.join(format!("{name}.in")),
            size: 0,
            content: Content::Missing,
        };
        let expected_slot = root.join(format!("{name}.out"));
        Self {
            recipe: Some(Arc::new(recipe)),
            ..Self::new(name, input, expected_slot)
        }
    }

    pub fn take_made_input(&mut self, file: MadeFile) {
        self.input = CaseFile::made(file, self.input.path.clone());
    }

    pub fn take_made_answer(&mut self, file: MadeFile) {
        self.expected = vec![CaseFile::made(file, self.expected_slot.clone())];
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

    /// Every text that belongs to it, whether it is given to a program or expected of one.
    pub fn files(&self) -> impl Iterator<Item = &CaseFile> {
        let options = &self.options;
        self.expected
            .iter()
            .chain([&self.input])
            .chain(&options.stderr)
            .chain(options.placed.values())
            .chain(options.writes.values())
    }

    /// The files in `writes` that `regen` has yet to make.
    pub fn missing_files(&self) -> impl Iterator<Item = &CaseFile> {
        self.options.writes.values().filter(|it| it.is_missing())
    }

    /// Whether its output is judged, and there is nothing to hold that against.
    pub fn lacks_answer(&self) -> bool {
        self.expected.is_empty() && !self.options.ignores_output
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

/// What a package or a `[[case]]` table sets for a case.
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
    /// A `[[case]]` table speaks of it.
    pub is_declared: bool,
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
    /// The downloads that were taken out of `command`, and that it may have needed.
    pub skipped_steps: Vec<String>,
    /// Instead of the problem's time limit.
    pub time: Option<Duration>,
    /// The case is a unit test, whose suite judges it.
    pub suite_test: Option<SuiteTest>,
}

impl CaseOptions {
    /// The key in `validator_args` that stands for all validators.
    pub const EVERY_VALIDATOR: &str = "";

    /// Whether they would suit any other input of the problem too.
    pub fn suit_any_input(&self) -> bool {
        !self.is_declared
            && !self.ignores_output
            && !self.judges_more_than_output()
            && !self.needs_working_folder()
            && self.suite_test.is_none()
    }

    /// Whether they name an exit code, standard error or a file to be written.
    pub fn judges_more_than_output(&self) -> bool {
        self.exit.is_some() || self.stderr.is_some() || !self.writes.is_empty()
    }

    /// Whether a table declares the case and expects nothing of it, so that `regen` gives it an
    /// answer.
    pub fn awaits_answer(&self) -> bool {
        self.is_declared && self.ignores_output && !self.judges_more_than_output()
    }

    pub fn needs_working_folder(&self) -> bool {
        !self.placed.is_empty() || !self.writes.is_empty() || self.command.is_some()
    }

    /// The call as a person would type it, where it is more than the program's name.
    pub fn command_line(&self) -> Option<String> {
        let mut words = match &self.command {
            Some(command) => command.clone(),
            None if self.args.is_empty() => return None,
            None => vec!["./program".to_owned()],
        };
        words.extend_from_slice(&self.args);
        let words: Vec<_> = words.iter().map(|word| text::shell_word(word)).collect();
        Some(words.join(" "))
    }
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
    /// One of the package's programs made it, and nothing is at its `path`.
    Made(MadeFile),
    /// It is yet to be made.
    Missing,
}

impl CaseFile {
    /// Whether `path` holds it and nothing else, which a file of settings does not.
    pub fn is_own_file(&self) -> bool {
        matches!(self.content, Content::File(_))
    }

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

    /// `path` is where the package would keep it, by which messages name it.
    fn made(file: MadeFile, path: PathBuf) -> Self {
        Self {
            path,
            size: file.size,
            content: Content::Made(file),
        }
    }

    /// Where its bytes lie, if anywhere.
    pub fn stored_at(&self) -> Option<&Path> {
        match &self.content {
            Content::File(_) | Content::Inline(_) => Some(&self.path),
            Content::Made(file) => Some(&file.path),
            Content::Missing => None,
        }
    }

    /// [`CaseFile::find`], for a file that `regen` can make where it is not there.
    pub fn find_or_await(path: PathBuf) -> Result<Self> {
        // A broken link is not a missing file, but a fault.
        if path.symlink_metadata().is_ok() {
            return Self::find(path);
        }
        Ok(Self {
            path,
            size: 0,
            content: Content::Missing,
        })
    }

    pub fn is_inline(&self) -> bool {
        matches!(self.content, Content::Inline(_))
    }

    pub fn is_missing(&self) -> bool {
        matches!(self.content, Content::Missing)
    }

    /// Refuses a file that has changed since, so that no result mixes two versions of a problem.
    pub fn read(&self) -> Result<Blob> {
        let stamp = match &self.content {
            Content::File(stamp) => *stamp,
            Content::Inline(text) => return Ok(text.as_bytes().to_vec().into()),
            Content::Made(file) => {
                return Blob::open(&file.path).trying_to("read a generated case");
            }
            Content::Missing => refuse!(
                "{} is missing; `gradekit regen` writes it",
                self.path.display()
            ),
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
