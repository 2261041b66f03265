//! Sakai: `LAST, FIRST(<user>)/Submission attachment(s)/FILE`, or flat with `_` for each `/`.
//!
//! The download holds only the latest attempt. Beside it lie its time, what the student typed, and
//! the staff's feedback.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::{Claim, Download, DownloadLayout, file_named, pattern, time};
use crate::files;
use crate::model::MB;
use crate::model::results::Moment;
use crate::submission::intake::hand_in::Item;

static NAME: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?s)^(?<student>[^/]*?) ?\((?<user>[^()/]+)\)[/_](?<rest>.*)$"));

const ATTACHMENTS: &str = "Submission attachment(s)";
const FEEDBACK_ATTACHMENTS: &str = "Feedback Attachment(s)";
const FEEDBACK_FILES: [&str; 2] = ["comments.txt", "feedbackText.html"];
const TIME_FILE: &str = "timestamp.txt";
const TYPED_TEXT: &str = "submissionText.html";

pub struct Sakai;

impl DownloadLayout for Sakai {
    fn title(&self) -> &'static str {
        "a Sakai download"
    }

    fn recognises(&self, download: &Download<'_>) -> bool {
        download.names().any(|name| self.is_own_name(name))
    }

    fn claims(&self, download: &Download<'_>) -> Vec<Option<Claim>> {
        download.items.iter().map(claim).collect()
    }

    /// `NAME(LOGIN)` alone is how TAs name folders too.
    fn is_own_name(&self, name: &str) -> bool {
        name.contains(ATTACHMENTS)
            && NAME
                .captures(name)
                .is_some_and(|parts| parts["rest"].starts_with(ATTACHMENTS))
    }

    fn is_no_work(&self, name: &str) -> bool {
        ["grades.csv", "grades.xls", "grades.xlsx"].contains(&name)
    }
}

fn claim(item: &Item) -> Option<Claim> {
    let parts = NAME.captures(&item.name)?;
    let (user, rest) = (&parts["user"], &parts["rest"]);
    let student = match &parts["student"] {
        "" => user,
        name => name,
    };
    let mut claim = Claim {
        student: student.to_owned(),
        id: Some(user.to_owned()),
        lasting_ids: vec![user.to_owned()],
        ..Claim::default()
    };
    if let Some(attachment) = rest.strip_prefix(ATTACHMENTS) {
        claim.file = file_named(attachment.strip_prefix(['/', '_']).unwrap_or(attachment));
    } else if rest == TIME_FILE {
        claim.time = time_in(item);
    } else if rest.ends_with(TYPED_TEXT) {
        // Sakai writes this file for those who typed nothing too.
        if item.size() != Some(0) {
            claim.file = file_named(TYPED_TEXT);
        }
    } else if !rest.starts_with(FEEDBACK_ATTACHMENTS) && !FEEDBACK_FILES.contains(&rest) {
        // The TA put it there, such as a program taken out of an archive.
        claim.file = file_named(rest);
    }
    Some(claim)
}

/// Sakai writes `2026-10-05T12:26:00Z`, and its old versions `20261005122600000`, also in UTC.
fn time_in(item: &Item) -> Option<Moment> {
    let text = files::read_text(item.path.as_ref()?, MB).ok()?;
    let text = text.trim();
    if text.bytes().all(|byte| byte.is_ascii_digit()) {
        return time::in_utc(time::from_digits(text)?).map(Moment::Exact);
    }
    text.parse().ok().map(Moment::Exact)
}
