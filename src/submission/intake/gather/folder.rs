//! Lists a download that is a plain folder.

use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::error::{Result, refuse};
use crate::files::archive::Allowance;
use crate::files::children;
use crate::submission::intake::hand_in::Item;
use crate::submission::tree::is_worth_a_look;
use crate::text::Decoder;

/// The encoding that has to be guessed for the names at the top of `download`, if any has to.
pub fn guessed_encoding(download: &Path, decoder: Decoder) -> Result<Option<&'static str>> {
    let guess = children(download)?
        .iter()
        .find_map(|top| decoder.decode(top.file_name()?.as_encoded_bytes()).guess);
    Ok(guess.map(|guess| guess.encoding))
}

/// The files under `download`, without what lies at `ignored`.
///
/// A link at the top is the TA's own, and is followed. One further in could lead to anyone's files.
pub fn list(download: &Path, ignored: &[PathBuf], decoder: Decoder) -> Result<Vec<Item>> {
    let ignored: Vec<PathBuf> = ignored
        .iter()
        .filter_map(|path| path.canonicalize().ok())
        .collect();
    let mut items = Vec::new();
    for top in children(download)? {
        if top.canonicalize().is_ok_and(|real| ignored.contains(&real)) {
            continue;
        }
        let name = decoder.name_of(top.file_name().unwrap_or_default());
        if top.is_dir() {
            let folder = TopFolder {
                path: &top,
                name,
                decoder,
            };
            folder.list(&mut items);
        } else if top.is_file() {
            items.push(Item::on_disk(name, top));
        } else {
            items.push(Item::unclear(name, "it is not a plain file"));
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

/// A folder at the top of the download.
struct TopFolder<'a> {
    path: &'a Path,
    name: String,
    decoder: Decoder,
}

impl TopFolder<'_> {
    fn list(&self, items: &mut Vec<Item>) {
        // An empty folder is a student who handed in nothing, and `.git` tells a repository.
        let mark = if self.path.join(".git").exists() {
            "/.git/"
        } else {
            "/"
        };
        items.push(Item::listed(format!("{}{mark}", self.name)));

        let walk = WalkDir::new(self.path).sort_by_file_name().into_iter();
        for entry in walk.filter_entry(is_worth_a_look).skip(1) {
            match entry {
                // Deeper folders are never students, even where this one holds the whole class.
                Ok(entry) if entry.file_type().is_dir() && entry.depth() > 1 => {}
                Ok(entry) => items.push(self.item_for(entry)),
                Err(cause) => items.push(self.unreadable(&cause)),
            }
        }
    }

    fn item_for(&self, entry: DirEntry) -> Item {
        let name = self.name_of(entry.relative_path());
        if entry.file_type().is_dir() {
            Item::listed(name + "/")
        } else if entry.file_type().is_file() {
            Item::on_disk(name, entry.into_path())
        } else {
            Item::unclear(name, "it is a link or a special file")
        }
    }

    fn unreadable(&self, cause: &walkdir::Error) -> Item {
        let place = cause
            .path()
            .and_then(|path| path.strip_prefix(self.path).ok());
        let name = self.name_of(place.unwrap_or(Path::new("?")));
        let reason = cause.io_error().map_or(String::new(), ToString::to_string);
        Item::unclear(name, format!("it cannot be read ({reason})"))
    }

    /// The name in the download of what lies at `inner` in this folder.
    fn name_of(&self, inner: &Path) -> String {
        let name = format!("{}/{}", self.name, self.decoder.name_of(inner));
        name.trim_end_matches('/').to_owned()
    }
}
