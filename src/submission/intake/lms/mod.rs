//! The kinds of download, each in a file of its own behind [`DownloadLayout`].
//!
//! To add one, write its file and put it in [`LAYOUTS`].

mod autolab;
mod blackboard;
mod brightspace;
mod by_hand;
mod by_pattern;
mod canvas;
mod gradescope;
mod moodle;
mod repositories;
mod sakai;
#[cfg(test)]
mod tests;
mod time;

pub use self::by_pattern::Pattern;
use super::file_kind::is_clutter;
use super::hand_in::{HandedInBy, Item};
use super::matching::ProblemNames;
use crate::language::Languages;
use crate::model::results::{Lms, Moment};
use crate::text::pattern;

/// The first that recognises a download reads it, so the most distinctive names come first.
const LAYOUTS: &[&dyn DownloadLayout] = &[
    &by_pattern::ByPattern,
    &moodle::Moodle,
    &gradescope::Gradescope,
    &sakai::Sakai,
    &brightspace::Brightspace,
    &blackboard::Blackboard,
    &autolab::Autolab,
    &canvas::Canvas,
    &repositories::Repositories,
    &by_hand::ByHand,
];

/// How one kind of download names and arranges a class's files.
///
/// A layout is given whatever names strangers chose, and must not panic on any. It never guesses:
/// a file whose owner is not plain gets no claim, and is then shown to the TA. The methods with a
/// default are for what only some layouts have.
pub trait DownloadLayout: Sync {
    /// Completes "read download.zip as …". Saved results hold it.
    fn title(&self) -> &'static str;

    /// Whether the download is of this kind, given that no layout before it in [`LAYOUTS`] is.
    fn recognises(&self, download: &Download<'_>) -> bool;

    /// One answer for each of the download's items, in their order: whose it is, or `None`.
    /// A layout sees them all at once, so that it can read receipts or a metadata file first.
    fn claims(&self, download: &Download<'_>) -> Vec<Option<Claim>>;

    /// Whether the LMS could have given this name to a student's file or folder. The folder that
    /// holds such names is the class's.
    fn is_own_name(&self, _name: &str) -> bool {
        false
    }

    /// Whether a folder's own name shows that it holds the whole class.
    fn is_class_folder(&self, _folder: &str) -> bool {
        false
    }

    /// Whether this file is too little to show that its owner is a student at all.
    fn is_stray(&self, _name: &str) -> bool {
        false
    }

    /// Whether a file that got no claim is surely nobody's work, such as the LMS's own index.
    fn is_no_work(&self, _name: &str) -> bool {
        false
    }

    /// Whether a later attempt replaced this file. `all` has every claim of the same owner.
    fn is_replaced(&self, claim: &Claim, all: &[Claim]) -> bool {
        all.iter()
            .any(|other| other.attempt > claim.attempt && other.slot == claim.slot)
    }

    /// Why an attempt without a file may hold work all the same, and so earns no 0.
    fn doubt_without_files(&self) -> Option<&'static str> {
        None
    }

    /// The hand-ins that the download's own list tells of, but that it does not hold.
    fn lacking(&self, _download: &Download<'_>) -> Vec<String> {
        Vec::new()
    }

    /// The LMS whose worksheet has the same ids as this layout's claims.
    fn worksheet_lms(&self) -> Option<Lms> {
        None
    }
}

/// What a layout is shown of a download.
pub struct Download<'a> {
    /// The name of the folder that holds the class, or of its zip without the extension.
    pub folder: &'a str,
    /// Their names are relative to that folder.
    pub items: &'a [Item],
    pub problems: &'a ProblemNames,
    pub languages: &'a Languages,
    /// The TA's own word on the names.
    pub pattern: Option<&'a Pattern>,
}

impl Download<'_> {
    fn names(&self) -> impl Iterator<Item = &str> {
        self.items.iter().map(|item| item.name.as_str())
    }

    /// Whether at least half of the programs have a reading. Names made by hand can fit a loose
    /// pattern by chance, but not that many.
    fn mostly_fits<T>(&self, readings: &[Option<T>]) -> bool {
        let fitting = readings.iter().flatten().count();
        let programs = self.names().filter(|name| !is_clutter(name)).count();
        fitting > 0 && fitting * 2 >= programs
    }
}

/// All that a download tells about one file. A layout leaves what it does not know at the default.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Claim {
    pub student: String,
    pub id: Option<String>,
    /// Its name within the hand-in; `None` for a receipt or a bare folder.
    pub file: Option<String>,
    /// A header `io-1.h` may be `io.h` handed in again, or be called just that.
    pub other_name: Option<String>,
    /// Larger for what the same student handed in later.
    pub attempt: u128,
    /// A later attempt replaces the files of the same slot. Where it is empty, that is all of them.
    pub slot: String,
    pub time: Option<Moment>,
    pub is_late: Option<bool>,
    /// See [`Receipt`](crate::model::results::Receipt) for this and the next.
    pub return_path: Option<String>,
    pub lasting_ids: Vec<String>,
    pub handed_in_by: HandedInBy,
    /// Why the hand-in that has this file can get no score, with the fix.
    pub doubt: Option<String>,
}

/// Claims with the same owner make one hand-in.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Owner {
    Name(String),
    Id(String),
}

impl Claim {
    /// The id decides where there is one: two students of one name stay two.
    pub fn owner(&self) -> Owner {
        match &self.id {
            Some(id) => Owner::Id(id.clone()),
            None => Owner::Name(self.student.clone()),
        }
    }

    /// The names under which the file is part of the hand-in.
    pub fn names(&self) -> impl Iterator<Item = &String> {
        [&self.file, &self.other_name].into_iter().flatten()
    }
}

/// The layout of a download.
pub fn recognise(download: &Download<'_>) -> &'static dyn DownloadLayout {
    let mut layouts = LAYOUTS.iter().copied();
    layouts
        .find(|layout| layout.recognises(download))
        .expect("the last layout recognises every download")
}

/// Whether some LMS could have given this name to a student's file or folder.
pub fn is_lms_name(name: &str) -> bool {
    LAYOUTS.iter().any(|layout| layout.is_own_name(name))
}

/// How large the file may be, if it is one that a layout reads to learn who handed in what.
pub fn largest_metadata(file_name: &str) -> Option<u64> {
    (file_name == gradescope::METADATA).then_some(gradescope::LARGEST_METADATA)
}

/// Whether some layout knows this for the name of a whole class's folder.
pub fn is_class_folder(folder: &str) -> bool {
    LAYOUTS.iter().any(|layout| layout.is_class_folder(folder))
}

/// `name` as a [`Claim::file`]: a folder is none.
fn file_named(name: &str) -> Option<String> {
    if name.is_empty() || name.ends_with('/') {
        return None;
    }
    Some(name.to_owned())
}

/// Gives `FOLDER/FILE` to the student that the folder is named for.
fn claim_by_folder(name: &str) -> Option<Claim> {
    let (folder, rest) = name.split_once('/')?;
    if ["", ".", ".."].contains(&folder) {
        return None;
    }
    Some(Claim {
        student: folder.to_owned(),
        file: file_named(rest),
        ..Claim::default()
    })
}
