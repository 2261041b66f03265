//! The files under a problem's folder, for the layouts that find cases by their names.

use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::error::{Context, Result, refuse};
use crate::files::{file_name, is_litter};
use crate::problem::{Case, solution};
use crate::text;

// A folder beyond these bounds is no problem but, say, a home folder that was named by mistake.
const MOST_FILES: usize = 2_000_000;
const DEEPEST: usize = 64;

/// Enough answers without an input to show what went wrong.
const ORPHANS_SHOWN: usize = 10;

/// A file that may be part of a case.
pub struct Entry {
    /// Its `/`-separated path from the problem's folder.
    pub name: String,
    pub path: PathBuf,
}

/// What a walk finds, in no particular order.
#[derive(Default)]
pub struct Listing {
    pub files: Vec<Entry>,
    /// The targets of the links that it followed.
    pub linked: Vec<PathBuf>,
}

impl Listing {
    fn add(&mut self, root: &Path, path: PathBuf) {
        let name = text::name_of(path.strip_prefix(root).unwrap_or(&path));
        self.files.push(Entry { name, path });
    }
}

/// All files under `root`, through links, apart from litter and the solutions.
pub fn list(root: &Path) -> Result<Listing> {
    let mut listing = Listing::default();
    let walk = WalkDir::new(root).follow_links(true).into_iter();
    for (count, entry) in walk.filter_entry(may_hold_cases).enumerate() {
        let entry = match entry {
            Ok(entry) => entry,
            Err(error) => {
                if let Some(link) = broken_link(&error, root)? {
                    listing.add(root, link);
                }
                continue;
            }
        };
        if entry.depth() > DEEPEST || count > MOST_FILES {
            refuse!(
                "{} has more than {MOST_FILES} files or {DEEPEST} levels of folders; is it a problem?",
                root.display()
            );
        }
        if entry.depth() > 0
            && entry.path_is_symlink()
            && let Ok(target) = std::fs::canonicalize(entry.path())
        {
            listing.linked.push(target);
        }
        if !entry.file_type().is_dir() {
            listing.add(root, entry.into_path());
        }
    }
    Ok(listing)
}

fn may_hold_cases(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    match entry.depth() {
        0 => true,
        1 if name == solution::FOLDER => false,
        _ => !is_litter(&name),
    }
}

/// The broken link that caused `error`. It is a fault only if it turns out to be part of a case.
/// A loop of links and litter give `None`, and anything else is a fault at once.
fn broken_link(error: &walkdir::Error, root: &Path) -> Result<Option<PathBuf>> {
    if error.loop_ancestor().is_some() {
        return Ok(None);
    }
    if let Some(path) = error.path() {
        if is_litter(&file_name(path)) {
            return Ok(None);
        }
        if path.is_symlink() && !path.is_dir() {
            return Ok(Some(path.to_owned()));
        }
    }
    // The error underneath does not say the path a second time.
    let cause = match error.io_error() {
        Some(cause) => cause.to_string(),
        None => error.to_string(),
    };
    Err(cause).reading(error.path().unwrap_or(root))
}

/// One warning about the expected outputs that have no input, or none if there are no such.
pub fn orphan_warnings(orphans: &[&Entry]) -> Vec<String> {
    if orphans.is_empty() {
        return Vec::new();
    }
    let paths = orphans.iter().map(|entry| entry.path.to_string_lossy());
    let paths = text::some_of(paths, ORPHANS_SHOWN);
    vec![format!("no input belongs to {paths}")]
}

/// Puts cases in report order: samples first, then natural order.
pub fn sort(cases: &mut [Case]) {
    cases.sort_unstable_by(|a, b| {
        b.sample
            .cmp(&a.sample)
            .then_with(|| text::natural_order(&a.name, &b.name))
    });
}

/// Entries for files that need not exist, from their names with spaces between.
#[cfg(test)]
pub fn entries_named(names: &str) -> Vec<Entry> {
    let entries = names.split_whitespace().map(|name| Entry {
        name: name.to_owned(),
        path: name.into(),
    });
    entries.collect()
}
