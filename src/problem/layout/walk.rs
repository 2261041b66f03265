//! The files under a problem's folder, and cases from those of them that belong together.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::Contents;
use crate::error::{Context, Result, refuse};
use crate::files::{Blob, is_litter};
use crate::problem::{Case, CaseFile, solution};
use crate::text;

const MOST_FILES: usize = 2_000_000;
const DEEPEST: usize = 64;

/// A file and its `/`-separated path from the problem's folder.
pub struct Entry {
    pub name: String,
    pub path: PathBuf,
}

/// Links are followed, and noted in `found` so that their targets can be hidden too.
pub fn files(root: &Path, contents: &mut Contents) -> Result<Vec<Entry>> {
    let wanted = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0
            || !(is_litter(&name) || (entry.depth() == 1 && name == solution::FOLDER))
    };
    let mut entries = Vec::new();
    for (count, entry) in WalkDir::new(root)
        .follow_links(true)
        .into_iter()
        .filter_entry(wanted)
        .enumerate()
    {
        let path = match entry {
            Ok(entry) if entry.depth() > DEEPEST || count > MOST_FILES => {
                refuse!(
                    "{} has more than {MOST_FILES} files or {DEEPEST} levels of folders; is it a problem?",
                    root.display()
                )
            }
            Ok(entry) => {
                if entry.path_is_symlink() && entry.depth() > 0 {
                    contents.linked.extend(std::fs::canonicalize(entry.path()));
                }
                if entry.file_type().is_dir() {
                    continue;
                }
                entry.into_path()
            }
            Err(error) if error.loop_ancestor().is_some() => continue,
            Err(error) => match error.path() {
                Some(path) if is_litter(&crate::files::file_name(path)) => continue,
                // A broken link is a fault only if it turns out to be part of a case.
                Some(path) if path.is_symlink() && !path.is_dir() => path.to_owned(),
                path => {
                    return Err(error
                        .io_error()
                        .map_or(error.to_string(), ToString::to_string))
                    .reading(path.unwrap_or(root));
                }
            },
        };
        entries.push(Entry {
            name: text::name_of(path.strip_prefix(root).unwrap_or(&path)),
            path,
        });
    }
    Ok(entries)
}

/// Gives `case` an expected output. It may have several, if they all say the same.
pub fn add_expected(case: &mut Case, path: PathBuf) -> Result<()> {
    let file = CaseFile::find(path)?;
    if let Some(first) = case.expected.first() {
        let digest = |file: &CaseFile| {
            file.read()?
                .cleaned()
                .and_then(|text: Blob| text.digest())
                .reading(&file.path)
        };
        if digest(first)? != digest(&file)? {
            let (first, second) = (first.path.display(), file.path.display());
            refuse!(
                "{first} and {second} differ, and both are the expected output of {}; remove one",
                case.name
            );
        }
    }
    case.expected.push(file);
    Ok(())
}

pub fn orphan_warning(orphans: &[&Entry]) -> Option<String> {
    let names = orphans.iter().map(|entry| entry.path.to_string_lossy());
    (!orphans.is_empty()).then(|| format!("no input belongs to {}", text::some_of(names, 10)))
}

/// Samples first, then natural order.
pub fn sort(cases: &mut [Case]) {
    cases.sort_unstable_by(|a, b| {
        b.sample
            .cmp(&a.sample)
            .then_with(|| text::natural_order(&a.name, &b.name))
    });
}
