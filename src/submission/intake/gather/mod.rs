//! Lists a download's files, and unpacks its archives.
//!
//! Unpacking has two rounds. The first takes what could be a program, and says what it could not
//! take. The second, in `data`, takes the other files with the room that is then left, so that no
//! data file can crowd out anyone's program.

mod data;
mod folder;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use super::file_kind::{could_be_data, has_extension};
use super::hand_in::{ArchiveEntry, HandIn, Item};
use super::lms;
use crate::error::{Context, Error, Result, refuse};
use crate::files;
use crate::files::archive::{self, Allowance, Choice, UnpackError, is_archive};
use crate::model::{MB, Size};
use crate::problem::Problem;
use crate::submission::project::belongs_to_a_project;
use crate::submission::tree::is_foreign;
use crate::text::{self, Decoder};

/// Students do zip a zip, but an archive can also hold itself.
const DEEPEST_NESTING: usize = 3;
/// No source is this large, and few programs are.
const LARGEST_FILE: u64 = 32 * MB;
/// An archive in the download may hold a whole project, or a whole class.
const LARGEST_INNER_ARCHIVE: u64 = 1024 * MB;
/// Executables have no extension or `.out`, scripts have `.sh`, receipts have `.txt`, and
/// notebooks `.ipynb`.
const OTHER_PROGRAM_EXTENSIONS: [&str; 5] = ["", "out", "sh", "txt", "ipynb"];

/// Unpacks one download, and keeps count of the room that it takes.
pub struct Gatherer<'a> {
    scratch: &'a Path,
    problems: &'a [Problem],
    decoder: Decoder,
    /// The encoding of the download's own names, where it had to be guessed.
    pub guessed_encoding: Option<&'static str>,
    /// Each archive is unpacked into a folder with its number for a name.
    archives_opened: usize,
    /// What came out of the download's own zip.
    download_bytes: u64,
    /// For all students' archives together.
    bytes_left: u64,
}

/// A student's file, and in how many archives it lay.
struct Nested {
    item: Item,
    depth: usize,
}

/// What an archive holds.
struct Contents {
    items: Vec<Item>,
    guessed_encoding: Option<&'static str>,
}

impl<'a> Gatherer<'a> {
    pub fn new(scratch: &'a Path, problems: &'a [Problem], decoder: Decoder) -> Self {
        Self {
            scratch,
            problems,
            decoder,
            guessed_encoding: None,
            archives_opened: 0,
            download_bytes: 0,
            bytes_left: Allowance::DOWNLOAD.bytes,
        }
    }

    /// The files of a folder or archive, without what lies at `ignored`. Archives in it stay closed.
    pub fn gather(&mut self, download: &Path, ignored: &[PathBuf]) -> Result<Vec<Item>> {
        if download.metadata().reading(download)?.is_dir() {
            self.guessed_encoding = folder::guessed_encoding(download, self.decoder)?;
            return folder::list(download, ignored, self.decoder);
        }
        if !is_archive(download) {
            refuse!(
                "{} is neither a folder nor a zip file; for one submission, use `gradekit run`",
                download.display()
            );
        }
        let mut allowance = Allowance::DOWNLOAD;
        let folder = self.next_folder();
        let unpacked = self.unpack(download, &folder, &mut allowance);
        self.download_bytes += Allowance::DOWNLOAD.bytes - allowance.bytes;
        match unpacked {
            Err(cause @ UnpackError::Disk(_)) => {
                Err(cause).trying_to(&format!("open {}", download.display()))
            }
            unpacked => {
                let contents = unpacked.reading(download)?;
                self.guessed_encoding = contents.guessed_encoding;
                Ok(contents.items)
            }
        }
    }

    /// Replaces each of one student's archives by what is in it. One that cannot be opened stays,
    /// with its trouble.
    pub fn open_archives(&mut self, items: &mut Vec<Item>) {
        let mut allowance = Allowance::HAND_IN;
        // A stack, filled backwards so that the files keep their order.
        let outermost = items.drain(..).rev();
        let mut pending: Vec<Nested> = outermost.map(|item| Nested { item, depth: 0 }).collect();
        while let Some(Nested { item, depth }) = pending.pop() {
            let archive = match &item.path {
                Some(path) if is_archive(item.name.as_ref()) => path,
                _ => {
                    items.push(item);
                    continue;
                }
            };
            match self.open_archive(archive, depth, &mut allowance) {
                Ok(contents) => {
                    for mut inner in contents.into_iter().rev() {
                        inner.name = format!("{}/{}", item.name, inner.name);
                        pending.push(Nested {
                            item: inner,
                            depth: depth + 1,
                        });
                    }
                }
                Err(cause) => items.push(unopened(item.name, cause)),
            }
        }
    }

    /// The second round. It comes after every student's archives are open, and cannot fail.
    pub fn unpack_data(self, hand_ins: &mut [HandIn]) {
        let room = self.bytes_left.saturating_sub(self.download_bytes);
        data::unpack(hand_ins, &self.scratch.join("data"), self.decoder, room);
    }

    fn open_archive(
        &mut self,
        archive: &Path,
        depth: usize,
        allowance: &mut Allowance,
    ) -> Result<Vec<Item>, UnpackError> {
        if depth >= DEEPEST_NESTING {
            return Err(UnpackError::BadArchive(format!(
                "archives are nested more than {DEEPEST_NESTING} deep"
            )));
        }
        if self.bytes_left == 0 {
            return Err(UnpackError::BadArchive(format!(
                "the class's archives unpack to more than {}",
                Size(Allowance::DOWNLOAD.bytes)
            )));
        }
        let bytes_before = allowance.bytes;
        let folder = self.next_folder();
        let unpacked = self.unpack(archive, &folder, allowance);
        if unpacked.is_ok() {
            let taken = bytes_before - allowance.bytes;
            self.bytes_left = self.bytes_left.saturating_sub(taken);
        } else {
            // What a bomb left behind must not add up.
            files::remove_tree(&folder);
        }
        Ok(unpacked?.items)
    }

    fn next_folder(&mut self) -> PathBuf {
        self.archives_opened += 1;
        self.scratch.join(self.archives_opened.to_string())
    }

    /// Lists the files of `archive`, and unpacks into `folder` those that could be programs.
    fn unpack(
        &self,
        archive: &Path,
        folder: &Path,
        allowance: &mut Allowance,
    ) -> Result<Contents, UnpackError> {
        let takes_trees = self
            .problems
            .iter()
            .any(|it| it.submissions.commands.may_take_trees());
        let mut items = Vec::new();
        let unpacked = archive::unpack(archive, folder, self.decoder, allowance, |path, size| {
            let name = text::name_of(path.strip_prefix(".").unwrap_or(path));
            if takes_trees && !belongs_to_a_project(&name) {
                return Choice::Ignore;
            }
            if is_foreign(&name) {
                // A project finds its hidden files on the disk, as it does in a plain folder.
                return if takes_trees && size <= LARGEST_FILE {
                    Choice::Take
                } else {
                    Choice::Ignore
                };
            }
            if self.could_be_program(path) || (takes_trees && could_be_data(&name)) {
                let limit = largest_size(path);
                if size > limit {
                    return Choice::Refuse(format!("it is larger than {}", Size(limit)));
                }
                items.push(Item::on_disk(name, folder.join(path)));
                return Choice::Take;
            }
            let entry = ArchiveEntry {
                archive: archive.to_owned(),
                path: path.to_owned(),
                size,
            };
            items.push(Item {
                entry: Some(entry),
                ..Item::listed(name)
            });
            Choice::Leave
        })?;
        if takes_trees {
            unpacked.make_folders(folder);
        }
        // An entry that was wanted and then failed is in `left_out`.
        items.retain(|item| item.path.as_ref().is_none_or(|path| path.is_file()));
        for entry in unpacked.left_out {
            items.push(Item::unclear(entry.name, entry.reason));
        }
        Ok(Contents {
            items,
            guessed_encoding: unpacked.guessed_encoding,
        })
    }

    fn could_be_program(&self, path: &Path) -> bool {
        let is_code_for = |problem: &Problem| problem.submissions.languages.is_code(path);
        is_archive(path)
            || lms::largest_metadata(&files::file_name(path)).is_some()
            || has_extension(&path.to_string_lossy(), &OTHER_PROGRAM_EXTENSIONS)
            || self.problems.iter().any(is_code_for)
    }
}

fn largest_size(path: &Path) -> u64 {
    if let Some(size) = lms::largest_metadata(&files::file_name(path)) {
        size
    } else if is_archive(path) {
        LARGEST_INNER_ARCHIVE
    } else {
        LARGEST_FILE
    }
}

/// An archive that could not be opened. A full disk is our failure, and not the student's.
fn unopened(name: String, cause: UnpackError) -> Item {
    match cause {
        UnpackError::BadArchive(reason) => Item::unclear(name, reason),
        UnpackError::Disk(_) => Item {
            trouble: Some(Error::internal(cause.to_string()).into()),
            ..Item::listed(name)
        },
    }
}
