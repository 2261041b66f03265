//! Lists a download that is a plain folder.

use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::error::{Result, refuse};
use crate::files::archive::Allowance;
use crate::files::{children, file_name};
use crate::submission::intake::hand_in::Item;
use crate::submission::tree::is_worth_a_look;
use crate::text;

/// The files under `download`, without what lies at `ignored`.
///
/// A link at the top is the TA's own, and is followed. One further in could lead to anyone's files.
pub fn list(download: &Path, ignored: &[PathBuf]) -> Result<Vec<Item>> {
    let ignored: Vec<PathBuf> = ignored
        .iter()
        .filter_map(|path| path.canonicalize().ok())
        .collect();
    let mut items = Vec::new();
    for top in children(download)? {
        if top.canonicalize().is_ok_and(|real| ignored.contains(&real)) {
            continue;
        }
        if top.is_dir() {
            list_folder(&top, &mut items);
        } else if top.is_file() {
            items.push(Item::on_disk(file_name(&top), top));
        } else {
            items.push(Item::unclear(file_name(&top), "it is not a plain file"));
        }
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

fn list_folder(top: &Path, items: &mut Vec<Item>) {
    // An empty folder is a student who handed in nothing, and `.git` tells a repository.
    let mark = if top.join(".git").exists() {
        "/.git/"
    } else {
        "/"
    };
    items.push(Item::listed(file_name(top) + mark));

    let walk = WalkDir::new(top).sort_by_file_name().into_iter();
    for entry in walk.filter_entry(is_worth_a_look).skip(1) {
        match entry {
            // Deeper folders are never students, even where `top` holds the whole class.
            Ok(entry) if entry.file_type().is_dir() && entry.depth() > 1 => {}
            Ok(entry) => items.push(item_for(top, entry)),
            Err(cause) => items.push(unreadable(top, &cause)),
        }
    }
}

fn item_for(top: &Path, entry: DirEntry) -> Item {
    let name = name_in(top, entry.relative_path());
    if entry.file_type().is_dir() {
        Item::listed(name + "/")
    } else if entry.file_type().is_file() {
        Item::on_disk(name, entry.into_path())
    } else {
        Item::unclear(name, "it is a link or a special file")
    }
}

fn unreadable(top: &Path, cause: &walkdir::Error) -> Item {
    let place = cause.path().and_then(|path| path.strip_prefix(top).ok());
    let name = name_in(top, place.unwrap_or(Path::new("?")));
    let reason = cause.io_error().map_or(String::new(), ToString::to_string);
    Item::unclear(name, format!("it cannot be read ({reason})"))
}

/// The name in the download of what lies at `inner` in the folder `top`.
fn name_in(top: &Path, inner: &Path) -> String {
    let name = format!("{}/{}", file_name(top), text::name_of(inner));
    name.trim_end_matches('/').to_owned()
}
