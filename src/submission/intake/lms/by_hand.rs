//! A folder that a TA filled: one file, folder or archive for each student, named for them.

use super::{Claim, Download, DownloadLayout, claim_by_folder, file_named};
use crate::submission::intake::file_kind::{is_clutter, is_container};
use crate::submission::intake::matching::ProblemNames;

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
        names.map(|name| claim(name, download.problems)).collect()
    }

    /// `marks.csv` beside the hand-ins is not from a student called "marks".
    fn is_stray(&self, name: &str) -> bool {
        !name.contains('/') && is_clutter(name)
    }
}

fn claim(name: &str, problems: &ProblemNames) -> Option<Claim> {
    if name.contains('/') {
        return claim_by_folder(name);
    }
    let is_archive = is_container(name) && !name.ends_with(".ipynb");
    Some(Claim {
        student: problems.removed_from(stem(name), is_archive),
        file: file_named(name),
        ..Claim::default()
    })
}

fn stem(name: &str) -> &str {
    if let Some(stem) = name.strip_suffix(".tar.gz") {
        return stem;
    }
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}
