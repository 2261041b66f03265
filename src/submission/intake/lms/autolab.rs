//! Autolab: `<email>_<version>_FILE`.
//!
//! The download may hold every version. An assessment gives all its uploads the same `FILE`.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::{Claim, Download, DownloadLayout, file_named, pattern};
use crate::submission::intake::file_kind::first_part;
use crate::submission::intake::matching::ProblemNames;

/// A number of more than three digits is a student's or a problem's, and no version.
static NAME: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?s)^(?<email>[^/@\s]+@[^/@\s_]+)_(?<version>\d{1,3})_(?<file>.+)$")
});

pub struct Autolab;

impl DownloadLayout for Autolab {
    fn title(&self) -> &'static str {
        "an Autolab download"
    }

    fn recognises(&self, download: &Download<'_>) -> bool {
        download.mostly_fits(&self.claims(download))
    }

    fn claims(&self, download: &Download<'_>) -> Vec<Option<Claim>> {
        let names = download.names();
        names.map(|name| claim(name, download.problems)).collect()
    }

    fn is_own_name(&self, name: &str) -> bool {
        NAME.is_match(name)
    }
}

fn claim(name: &str, problems: &ProblemNames) -> Option<Claim> {
    let parts = NAME.captures(name)?;
    // `student@example.org_2_main.py` may have been named by hand, for problem 2.
    if !problems.named_in(&parts["version"]).is_empty() {
        return None;
    }
    let email = &parts["email"];
    Some(Claim {
        student: email.to_owned(),
        id: Some(email.to_owned()),
        lasting_ids: vec![email.to_owned()],
        file: file_named(&parts["file"]),
        attempt: parts["version"].parse().ok()?,
        slot: first_part(&parts["file"]).to_owned(),
        ..Claim::default()
    })
}
