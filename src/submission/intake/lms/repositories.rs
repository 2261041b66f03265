//! Classroom repositories: one clone for each student, often in `ASSIGNMENT-submissions/`.

use super::{Claim, Download, DownloadLayout, claim_by_folder};

pub struct Repositories;

impl DownloadLayout for Repositories {
    fn title(&self) -> &'static str {
        "classroom repositories"
    }

    fn recognises(&self, download: &Download<'_>) -> bool {
        self.is_class_folder(download.folder)
            || download.names().any(|name| name.ends_with("/.git/"))
    }

    fn claims(&self, download: &Download<'_>) -> Vec<Option<Claim>> {
        download.names().map(claim_by_folder).collect()
    }

    fn is_class_folder(&self, folder: &str) -> bool {
        folder.ends_with("-submissions")
    }
}
