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

use super::file_kind::has_extension;
use super::hand_in::{ArchiveEntry, HandIn, Item};
use crate::error::{Context, Error, Result, refuse};
use crate::files;
use crate::files::archive::{self, Allowance, UnpackError, is_zip};
use crate::model::{MB, Size};
use crate::problem::Problem;
use crate::submission::tree::is_foreign;
use crate::text;

/// Students do zip a zip, but an archive can also hold itself.
const DEEPEST_NESTING: usize = 3;
/// No source is this large, and few programs are.
const LARGEST_FILE: u64 = 32 * MB;
/// An archive in the download may hold a whole project, or a whole class.
const LARGEST_INNER_ARCHIVE: u64 = 1024 * MB;
/// Executables have no extension or `.out`, scripts have `.sh`, and receipts have `.txt`.
const OTHER_PROGRAM_EXTENSIONS: [&str; 4] = ["", "out", "sh", "txt"];

/// Unpacks one download, and keeps count of the room that it takes.
pub struct Gatherer<'a> {
    scratch: &'a Path,
    problems: &'a [Problem],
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

impl<'a> Gatherer<'a> {
    pub fn new(scratch: &'a Path, problems: &'a [Problem]) -> Self {
        Self {
            scratch,
            problems,
            archives_opened: 0,
            download_bytes: 0,
            bytes_left: Allowance::DOWNLOAD.bytes,
        }
    }

    /// The files of a folder or zip, without what lies at `ignored`. Archives in it stay closed.
    pub fn gather(&mut self, download: &Path, ignored: &[PathBuf]) -> Result<Vec<Item>> {
        if download.metadata().reading(download)?.is_dir() {
            return folder::list(download, ignored);
        }
        if !is_zip(download) {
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
            unpacked => unpacked.reading(download),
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
            let zip = match &item.path {
                Some(path) if is_zip(item.name.as_ref()) => path,
                _ => {
                    items.push(item);
                    continue;
                }
            };
            match self.open_archive(zip, depth, &mut allowance) {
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
        data::unpack(hand_ins, &self.scratch.join("data"), room);
    }

    fn open_archive(
        &mut self,
        zip: &Path,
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
        let unpacked = self.unpack(zip, &folder, allowance);
        if unpacked.is_ok() {
            let taken = bytes_before - allowance.bytes;
            self.bytes_left = self.bytes_left.saturating_sub(taken);
        } else {
            // What a bomb left behind must not add up.
            files::remove_tree(&folder);
        }
        unpacked
    }

    fn next_folder(&mut self) -> PathBuf {
        self.archives_opened += 1;
        self.scratch.join(self.archives_opened.to_string())
    }

    /// Lists the files of `zip`, and unpacks into `folder` those that could be programs.
    fn unpack(
        &self,
        zip: &Path,
        folder: &Path,
        allowance: &mut Allowance,
    ) -> Result<Vec<Item>, UnpackError> {
        let mut items = Vec::new();
        let left_out = archive::unpack(zip, folder, allowance, |path, size| {
            let name = text::name_of(path.strip_prefix(".").unwrap_or(path));
            if is_foreign(&name) {
                return Ok(false);
            }
            if self.could_be_program(path) {
                check_size(path, size)?;
                items.push(Item::on_disk(name, folder.join(path)));
                return Ok(true);
            }
            let entry = ArchiveEntry {
                archive: zip.to_owned(),
                path: path.to_owned(),
                size,
            };
            items.push(Item {
                entry: Some(entry),
                ..Item::listed(name)
            });
            Ok(false)
        })?;
        // An entry that was wanted and then failed is in `left_out`.
        items.retain(|item| item.path.as_ref().is_none_or(|path| path.is_file()));
        for entry in left_out {
            items.push(Item::unclear(entry.name, entry.reason));
        }
        Ok(items)
    }

    fn could_be_program(&self, path: &Path) -> bool {
        let is_code_for = |problem: &Problem| problem.submissions.languages.is_code(path);
        is_zip(path)
            || has_extension(&path.to_string_lossy(), &OTHER_PROGRAM_EXTENSIONS)
            || self.problems.iter().any(is_code_for)
    }
}

fn check_size(path: &Path, size: u64) -> Result<(), String> {
    let limit = if is_zip(path) {
        LARGEST_INNER_ARCHIVE
    } else {
        LARGEST_FILE
    };
    if size > limit {
        return Err(format!("it is larger than {}", Size(limit)));
    }
    Ok(())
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
