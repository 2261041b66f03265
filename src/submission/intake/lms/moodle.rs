//! Moodle: `NAME_<participant id>_assignsubmission_file/FILE`, or flat with `_FILE`.
//!
//! The download holds only each student's latest attempt. Since Moodle 4.1 a team has one folder,
//! with the group's name and the group's id, which only the worksheet tells from a student's. The
//! default group, of all those who are in no other, has no id.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::{Claim, Download, DownloadLayout, file_named, pattern};
use crate::model::results::Lms;
use crate::submission::intake::hand_in::HandedInBy;

static NAME: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"(?s)^(?<folder>(?<student>[^/]+?)(?:_(?<id>\d+))?_assignsubmission_[a-z]+_?)",
        r"/?(?<file>.*)$",
    ))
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
        name.contains("_assignsubmission_") && NAME.is_match(name)
    }

    fn worksheet_lms(&self) -> Option<Lms> {
        Some(Lms::Moodle)
    }
}

fn claim(name: &str) -> Option<Claim> {
    let parts = NAME.captures(name)?;
    let id = parts.name("id").map(|id| id.as_str().to_owned());
    let handed_in_by = match id {
        Some(_) => HandedInBy::Student,
        None => HandedInBy::Team {
            members: Vec::new(),
        },
    };
    Some(Claim {
        student: parts["student"].to_owned(),
        id,
        handed_in_by,
        return_path: Some(parts["folder"].to_owned()),
        file: file_named(&parts["file"]),
        ..Claim::default()
    })
}
