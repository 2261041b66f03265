//! Lists a download's files, and unpacks those that could be programs.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::{Item, extension};
use crate::error::{Context, Error, Result, refuse};
use crate::files::archive::{self, Allowance, UnpackError, is_zip};
use crate::files::{children, file_name};
use crate::model::{MB, Size};
use crate::problem::Problem;
use crate::submission::NoProgram;
use crate::submission::choose::{is_foreign, is_worth_a_look};
use crate::text;

const DEEPEST_NESTING: usize = 3;
const LARGEST_FILE: u64 = 32 * MB;
const LARGEST_INNER_ARCHIVE: u64 = 1024 * MB;

pub struct Gatherer<'a> {
    scratch: &'a Path,
    problems: &'a [Problem],
    archives_opened: usize,
    /// For all students' archives together.
    bytes_left: u64,
}

fn troubled(name: String, reason: String) -> Item {
    Item {
        name,
        path: None,
        trouble: Some(NoProgram::Unclear(reason)),
    }
}

impl<'a> Gatherer<'a> {
    pub fn new(scratch: &'a Path, problems: &'a [Problem]) -> Self {
        Self {
            scratch,
            problems,
            archives_opened: 0,
            bytes_left: Allowance::DOWNLOAD.bytes,
        }
    }

    pub fn gather(&mut self, download: &Path, ignored: &[PathBuf]) -> Result<Vec<Item>> {
        if !download.metadata().reading(download)?.is_dir() {
            if !is_zip(download) {
                refuse!(
                    "{} is neither a folder nor a zip file; for one submission, use `gradekit run`",
                    download.display()
                );
            }
            return match self.unpack(download, &mut Allowance::DOWNLOAD.clone()) {
                Err(cause @ UnpackError::Disk(_)) => {
                    Err(cause).trying_to(&format!("open {}", download.display()))
                }
                unpacked => unpacked.reading(download),
            };
        }
        let ignored = Vec::from_iter(ignored.iter().filter_map(|path| path.canonicalize().ok()));
        let mut items = Vec::new();
        for top in children(download)?
            .into_iter()
            .filter(|top| !top.canonicalize().is_ok_and(|real| ignored.contains(&real)))
        {
            list(&top, &mut items);
            if items.len() > Allowance::DOWNLOAD.entries {
                refuse!(
                    "{} has more than {} files; is it the class's folder?",
                    download.display(),
                    Allowance::DOWNLOAD.entries
                );
            }
        }
        Ok(items)
    }

    fn could_matter(&self, path: &Path) -> bool {
        // Executables have no extension, or `.out`; Blackboard's receipts are `.txt`.
        is_zip(path)
            || ["", "out", "txt", "sh"].contains(&extension(&path.to_string_lossy()).as_str())
            || self
                .problems
                .iter()
                .any(|problem| problem.submissions.languages.is_code(path))
    }

    fn unpack(&mut self, zip: &Path, allowance: &mut Allowance) -> Result<Vec<Item>, UnpackError> {
        self.archives_opened += 1;
        let folder = self.scratch.join(self.archives_opened.to_string());
        let mut items = Vec::new();
        let left_out = archive::unpack(zip, &folder, allowance, |path, size| {
            let name = text::name_of(path.strip_prefix(".").unwrap_or(path));
            if is_foreign(&name) {
                return Ok(false);
            }
            let (is_wanted, limit) = (
                self.could_matter(path),
                if is_zip(path) {
                    LARGEST_INNER_ARCHIVE
                } else {
                    LARGEST_FILE
                },
            );
            if is_wanted && size > limit {
                return Err(format!("it is larger than {}", Size(limit)));
            }
            items.push(Item {
                name,
                path: is_wanted.then(|| folder.join(path)),
                trouble: None,
            });
            Ok(is_wanted)
        })?;
        items.retain(|item| item.path.as_ref().is_none_or(|path| path.is_file()));
        items.extend(
            left_out
                .into_iter()
                .map(|entry| troubled(entry.name, entry.reason)),
        );
        Ok(items)
    }

    /// Replaces each of one student's archives by what is in it.
    pub fn open_archives(&mut self, items: Vec<Item>) -> Vec<Item> {
        let mut allowance = Allowance::HAND_IN;
        let mut pending = Vec::from_iter(items.into_iter().rev().map(|item| (item, 0)));
        let mut opened = Vec::new();
        while let Some((item, depth)) = pending.pop() {
            let Some(zip) = item.path.as_ref().filter(|_| is_zip(item.name.as_ref())) else {
                opened.push(item);
                continue;
            };
            let before = allowance.bytes;
            let unpacked = match depth {
                DEEPEST_NESTING.. => Err(UnpackError::BadArchive(format!(
                    "archives are nested more than {DEEPEST_NESTING} deep"
                ))),
                _ if self.bytes_left == 0 => Err(UnpackError::BadArchive(format!(
                    "the class's archives unpack to more than {}",
                    Size(Allowance::DOWNLOAD.bytes)
                ))),
                _ => self.unpack(zip, &mut allowance),
            };
            match unpacked {
                Ok(inner) => {
                    self.bytes_left = self.bytes_left.saturating_sub(before - allowance.bytes);
                    let placed = |inner: Item| {
                        (
                            Item {
                                name: format!("{}/{}", item.name, inner.name),
                                ..inner
                            },
                            depth + 1,
                        )
                    };
                    pending.extend(inner.into_iter().rev().map(placed));
                }
                Err(cause) => {
                    // What a bomb left behind must not add up.
                    if depth < DEEPEST_NESTING && self.bytes_left > 0 {
                        crate::files::remove_tree(
                            &self.scratch.join(self.archives_opened.to_string()),
                        );
                    }
                    opened.push(match cause {
                        UnpackError::Disk(_) => Item {
                            path: None,
                            trouble: Some(Error::internal(cause.to_string()).into()),
                            ..item
                        },
                        UnpackError::BadArchive(reason) => troubled(item.name, reason),
                    });
                }
            }
        }
        opened
    }
}

/// A link at the top is the TA's own, and is followed. One further in could lead to anyone's files.
fn list(top: &Path, items: &mut Vec<Item>) {
    let name_of = |inner: &Path| {
        format!("{}/{}", file_name(top), text::name_of(inner))
            .trim_end_matches('/')
            .to_owned()
    };
    if !top.is_dir() {
        let item = Item {
            name: file_name(top),
            path: Some(top.to_owned()),
            trouble: None,
        };
        return items.push(if top.is_file() {
            item
        } else {
            troubled(item.name, "it is not a plain file".into())
        });
    }
    // An empty folder is a student who handed in nothing, and `.git` tells a repository.
    let mark = if top.join(".git").exists() {
        "/.git/"
    } else {
        "/"
    };
    items.push(Item {
        name: file_name(top) + mark,
        path: None,
        trouble: None,
    });
    for entry in WalkDir::new(top)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(is_worth_a_look)
        .skip(1)
    {
        items.extend(match entry {
            Ok(entry) if entry.file_type().is_dir() => (entry.depth() == 1).then(|| Item {
                name: name_of(entry.relative_path()) + "/",
                path: None,
                trouble: None,
            }),
            Ok(entry) if entry.file_type().is_file() => Some(Item {
                name: name_of(entry.relative_path()),
                path: Some(entry.into_path()),
                trouble: None,
            }),
            Ok(entry) => Some(troubled(
                name_of(entry.relative_path()),
                "it is a link or a special file".into(),
            )),
            Err(cause) => {
                let place = cause
                    .path()
                    .and_then(|path| path.strip_prefix(top).ok())
                    .unwrap_or("?".as_ref());
                Some(troubled(
                    name_of(place),
                    format!(
                        "it cannot be read ({})",
                        cause.io_error().map_or(String::new(), ToString::to_string)
                    ),
                ))
            }
        });
    }
}
