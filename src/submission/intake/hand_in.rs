//! What one student handed in.

use std::path::{Path, PathBuf};

use crate::error::Result;
use crate::model::Note;
use crate::model::results::{Receipt, StudentId};
use crate::submission::tree::Links;
use crate::submission::{NoProgram, Tree};
use crate::{files, text};

/// A file of the download.
#[derive(Debug, Clone)]
pub struct Item {
    /// Its `/`-separated path in the download, or later in the hand-in. A folder's ends in `/`.
    pub name: String,
    /// `None` for what was not unpacked, such as a PDF or a data file that is too large.
    pub path: Option<PathBuf>,
    /// Why it could not be taken.
    pub trouble: Option<NoProgram>,
    /// Where a file that is no program lies in an archive.
    pub(super) entry: Option<ArchiveEntry>,
}

/// A file's place in an archive, from which it can be unpacked later.
#[derive(Debug, Clone)]
pub struct ArchiveEntry {
    pub archive: PathBuf,
    pub path: PathBuf,
    pub size: u64,
}

impl Item {
    /// A name with no content behind it.
    pub fn listed(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            path: None,
            trouble: None,
            entry: None,
        }
    }

    /// A file that can be read at `path`.
    pub fn on_disk(name: String, path: PathBuf) -> Self {
        Self {
            path: Some(path),
            ..Self::listed(name)
        }
    }

    /// In bytes, whether it is unpacked or not.
    pub(super) fn size(&self) -> Option<u64> {
        if let Some(entry) = &self.entry {
            return Some(entry.size);
        }
        Some(self.path.as_ref()?.metadata().ok()?.len())
    }

    /// A file that a person has to look at, for `reason`.
    pub fn unclear(name: String, reason: impl Into<String>) -> Self {
        Self {
            trouble: Some(NoProgram::Unclear(reason.into())),
            ..Self::listed(name)
        }
    }
}

/// One student's files, for all the problems together.
#[derive(Debug, Clone, Default)]
pub struct HandIn {
    pub student: String,
    pub id: Option<String>,
    pub items: Vec<Item>,
    pub notes: Vec<Note>,
    /// Set where it is left open whether this student handed something in.
    pub doubt: Option<String>,
    /// Its files may be from several attempts, so a fitting name does not tell which one counts.
    pub mixes_attempts: bool,
    pub receipt: Receipt,
    pub handed_in_by: HandedInBy,
    /// The roster's team, even where its members handed in different work.
    pub listed_team: Option<String>,
    /// The folder on the disk that holds it, where it has one of its own.
    pub folder: Option<PathBuf>,
}

/// Whose a hand-in is, as far as the download tells.
#[derive(Debug, Clone, Default, PartialEq)]
pub enum HandedInBy {
    #[default]
    Student,
    /// The hand-in's name is the team's. `members` is empty where the download does not list them.
    Team { members: Vec<StudentId> },
}

impl HandIn {
    pub fn student_id(&self) -> StudentId {
        StudentId {
            name: self.student.clone(),
            lms_id: self.id.clone(),
        }
    }

    /// One person's file or folder, for matching to several problems.
    pub fn at(path: &Path) -> Result<Self> {
        let mut items = Vec::new();
        if path.is_dir() {
            let tree = Tree::of_folder(path, Links::PassOver)?;
            for file in tree.files {
                items.push(Item::on_disk(file.name, file.path));
            }
            for link in tree.links {
                items.push(Item::unclear(link, "it is a link"));
            }
        } else {
            items.push(Item::on_disk(files::file_name(path), path.to_owned()));
        }
        Ok(Self {
            student: text::name_of(path),
            items,
            ..Self::default()
        })
    }
}

/// Puts hand-ins in natural order of the names, and namesakes in the order of their ids.
pub fn sort(hand_ins: &mut [HandIn]) {
    hand_ins
        .sort_by(|a, b| text::natural_order(&a.student, &b.student).then_with(|| a.id.cmp(&b.id)));
}
