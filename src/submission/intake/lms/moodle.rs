//! Moodle: `NAME_<participant id>_assignsubmission_file/FILE`, or flat with `_FILE`.
//!
//! The download holds only each student's latest attempt.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::{Claim, Download, DownloadLayout, file_named, pattern};
use crate::model::results::Lms;

static NAME: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?s)^(?<student>[^/]+?)_(?<id>\d+)_assignsubmission_[a-z]+_?/?(?<file>.*)$")
});

pub struct Moodle;

impl DownloadLayout for Moodle {
    fn title(&self) -> &'static str {
        "a Moodle download"
    }

    fn recognises(&self, download: &Download<'_>) -> bool {
        download.names().any(|name| self.is_own_name(name))
    }

    fn claims(&self, download: &Download<'_>) -> Vec<Option<Claim>> {
        download.names().map(claim).collect()
    }

    fn is_own_name(&self, name: &str) -> bool {
        NAME.is_match(name)
    }

    fn worksheet_lms(&self) -> Option<Lms> {
        Some(Lms::Moodle)
    }

    fn worksheet_headings(&self) -> &'static [&'static [&'static str]] {
        &[&["identifier", "grade"], &["식별자", "성적"]]
    }
}

fn claim(name: &str) -> Option<Claim> {
    let parts = NAME.captures(name)?;
    Some(Claim {
        student: parts["student"].to_owned(),
        id: Some(parts["id"].to_owned()),
        file: file_named(&parts["file"]),
        ..Claim::default()
    })
}
