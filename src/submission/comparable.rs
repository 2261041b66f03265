//! The files of a hand-in that are compared with those of others. Unlike grading, this has no
//! program to choose: it takes all the code.

use std::path::Path;

use super::intake::{HandIn, Item, has_extension, is_clutter};
use super::packed;
use super::project::{is_aside, is_build_file};
use super::texts::{self, Texts};
use super::tree::TreeFile;
use crate::error::{Context, Error, Result};
use crate::files::Blob;
use crate::files::archive::is_archive;
use crate::language::is_generated;
use crate::model::results::Unassigned;
use crate::problem::Problem;
use crate::similarity::Source;

/// Cases, and what editors and build tools write. Any other text may be a program.
const NOT_CODE: [&str; 17] = [
    "in",
    "out",
    "ans",
    "expected",
    "dat",
    "tsv",
    "xml",
    "yml",
    "yaml",
    "iml",
    "lock",
    "svg",
    "sln",
    "csproj",
    "vcxproj",
    "filters",
    "properties",
];
/// A text file has no zero byte among this many.
const SNIFFED_BYTES: u64 = 1024;

/// The code among some files.
#[derive(Default)]
pub struct Code {
    pub sources: Vec<Source>,
    /// What is code by its name, and could not be read.
    pub unread: Vec<Unassigned>,
}

impl Code {
    pub fn among(items: &[Item], problem: &Problem) -> Self {
        let languages = &problem.submissions.languages;
        let mut code = Self::default();
        let mut plain_texts = Vec::new();
        for item in items.iter().filter(|item| !is_generated(&item.name)) {
            let Some(path) = item.path.clone() else {
                continue;
            };
            let name = item.name.clone();
            let file = TreeFile { name, path };
            if languages.is_code(file.name.as_ref()) || texts::is_wrapped(&file.name, languages) {
                code.add(&file, problem);
            } else if has_extension(&file.name, &["txt"]) && !is_clutter(&file.name) {
                plain_texts.push(file);
            } else if could_be_code(&file) {
                code.add(&file, problem);
            }
        }
        // Beside a program such a file is its data or a report. Alone, it is the program.
        if code.sources.is_empty() {
            for file in &plain_texts {
                code.add(file, problem);
            }
        }
        code
    }

    /// The staff's code in a file, a folder or an archive.
    pub fn of_starter(path: &Path, problem: &Problem) -> Result<Self> {
        path.metadata().reading(path)?;
        if !is_archive(path) {
            return Ok(Self::among(&HandIn::at(path)?.items, problem));
        }
        let (tree, _folder) = packed::unpack(path, problem)?;
        let files = tree.files.into_iter();
        let items: Vec<_> = files.map(|it| Item::on_disk(it.name, it.path)).collect();
        Ok(Self::among(&items, problem))
    }

    fn add(&mut self, file: &TreeFile, problem: &Problem) {
        match Texts::new(problem).read_unwrapped(file) {
            Ok(read) => {
                let languages = &problem.submissions.languages;
                let mut headed = languages.iter().filter(|it| it.is_header(read.path()));
                self.sources.push(Source {
                    language: languages.of(read.path()).or(headed.next()).cloned(),
                    name: read.name,
                    text: read.text,
                });
            }
            Err(cause) => self.unread.push(Unassigned {
                path: file.name.clone(),
                reason: without_path(&cause, file),
            }),
        }
    }
}

/// The path may be in a scratch folder, which means nothing to the reader.
fn without_path(cause: &Error, file: &TreeFile) -> String {
    let path = file.path.display().to_string();
    cause.to_string().replace(&path, &file.name)
}

/// Whether a file in no known language is worth comparing as text.
fn could_be_code(file: &TreeFile) -> bool {
    let name = &file.name;
    let is_text = || {
        let start = Blob::open(&file.path).and_then(|blob| blob.head(SNIFFED_BYTES));
        start.is_ok_and(|start| !start.contains(&0))
    };
    !is_clutter(name)
        && !is_aside(name)
        && !is_build_file(name)
        && !has_extension(name, &NOT_CODE)
        && is_text()
}
