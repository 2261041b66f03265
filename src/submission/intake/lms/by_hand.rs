//! A folder that a TA filled: one file, folder or archive for each student, named for them.

use super::{Claim, Download, DownloadLayout, claim_by_folder, file_named};
use crate::submission::intake::file_kind::{is_clutter, is_container, is_word_file};
use crate::submission::texts::without_added_extension;

pub struct ByHand;

impl DownloadLayout for ByHand {
    fn title(&self) -> &'static str {
        "one file, folder or zip per student"
    }

    /// Any names will do.
    fn recognises(&self, _download: &Download<'_>) -> bool {
        true
    }

    fn claims(&self, download: &Download<'_>) -> Vec<Option<Claim>> {
        let names = download.names();
        names.map(|name| claim(name, download)).collect()
    }

    /// `marks.csv` beside the hand-ins is not from a student called "marks". A Word file may
    /// be a student's, who must then not count as missing.
    fn is_stray(&self, name: &str) -> bool {
        !name.contains('/') && is_clutter(name) && !is_word_file(name)
    }
}

fn claim(name: &str, download: &Download<'_>) -> Option<Claim> {
    if name.contains('/') {
        return claim_by_folder(name);
    }
    let is_archive = is_container(name) && !name.ends_with(".ipynb");
    let stem = stem(without_added_extension(name, download.languages));
    Some(Claim {
        student: download.problems.removed_from(stem, is_archive),
        file: file_named(name),
        ..Claim::default()
    })
}

fn stem(name: &str) -> &str {
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    stem.strip_suffix(".tar").unwrap_or(stem)
}
