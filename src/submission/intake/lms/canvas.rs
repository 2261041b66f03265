//! Canvas: `name_[LATE_]<user id>_<upload id>_FILE`, or `name_<user id>_text.html`.
//!
//! Each file is an upload of its own, and nothing says which uploads made one attempt. A name that
//! the student has used before gets `-1`, `-2` and so on before its extension.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex_lite::{Captures, Regex};

use super::{Claim, Download, DownloadLayout, file_named, pattern};
use crate::model::results::Lms;
use crate::submission::intake::file_kind::{first_part, has_extension, is_clutter};
use crate::submission::intake::matching::ProblemNames;

static NAME: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"(?s)^(?<student>[^/]+?)_(?<late>LATE_|late_)?(?<id>\d+)_",
        r"(?:(?<upload>\d+)_(?<file>.+)|(?<typed>(?:text|link)\.html))$",
    ))
});
static UPLOADED_AGAIN: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(?<stem>[^/]+?)(?:-\d\d?)+(?<rest>\.\w+(?:/.*)?)$"));

/// A student number has at least this many digits, and starts with the year.
const STUDENT_NUMBER_DIGITS: usize = 8;

pub struct Canvas;

impl DownloadLayout for Canvas {
    fn title(&self) -> &'static str {
        "a Canvas download"
    }

    /// Names made by hand can fit the pattern by chance, so at least half of the programs must.
    fn recognises(&self, download: &Download<'_>) -> bool {
        let fitting = self.claims(download).iter().flatten().count();
        let programs = download.names().filter(|name| !is_clutter(name)).count();
        fitting > 0 && fitting * 2 >= programs && !only_looks_like_canvas(download)
    }

    fn claims(&self, download: &Download<'_>) -> Vec<Option<Claim>> {
        let names = download.names();
        names.map(|name| claim(name, download.problems)).collect()
    }

    fn is_own_name(&self, name: &str) -> bool {
        NAME.is_match(name)
    }

    fn is_replaced(&self, claim: &Claim, all: &[Claim]) -> bool {
        all.iter()
            .any(|other| other.attempt > claim.attempt && replaces(other, claim))
    }

    fn mixes_attempts(&self) -> bool {
        true
    }

    fn worksheet_lms(&self) -> Option<Lms> {
        Some(Lms::Canvas)
    }

    fn worksheet_headings(&self) -> &'static [&'static [&'static str]] {
        &[&["student", "id", "section"]]
    }
}

fn claim(name: &str, problems: &ProblemNames) -> Option<Claim> {
    let parts = NAME.captures(name)?;
    let upload = part(&parts, "upload").unwrap_or("0");
    // `student_20250001_2178_maze.py` was named by hand.
    if !problems.named_in(upload).is_empty() {
        return None;
    }
    let uploaded = part(&parts, "file").or(part(&parts, "typed"))?;
    let original = original_name(uploaded, problems);
    let other_name = if original != uploaded && has_extension(uploaded, &["h", "hpp"]) {
        file_named(uploaded)
    } else {
        None
    };
    Some(Claim {
        student: parts["student"].to_owned(),
        id: Some(parts["id"].to_owned()),
        file: file_named(&original),
        other_name,
        attempt: upload.parse().ok()?,
        is_late: part(&parts, "late").is_some(),
    })
}

fn part<'a>(parts: &Captures<'a>, name: &str) -> Option<&'a str> {
    parts.name(name).map(|found| found.as_str())
}

/// The name without Canvas's `-1`, unless that number belongs to a problem's name.
fn original_name<'a>(uploaded: &'a str, problems: &ProblemNames) -> Cow<'a, str> {
    let shortened = UPLOADED_AGAIN.replace(uploaded, "${stem}${rest}");
    if problems.named_in(&shortened) == problems.named_in(uploaded) {
        shortened
    } else {
        Cow::Borrowed(uploaded)
    }
}

/// A later upload replaces the file of the same name, and every file of an earlier attempt.
fn replaces(later: &Claim, earlier: &Claim) -> bool {
    let later_file = later.file.as_deref().unwrap_or_default();
    let earlier_file = earlier.file.as_deref().unwrap_or_default();
    // The files of one attempt are all late or all on time.
    let is_next_attempt = later.is_late && !earlier.is_late && !is_clutter(later_file);
    is_next_attempt || first_part(later_file) == first_part(earlier_file)
}

/// `HW_3_20250001_sum.py` and `HW_3_20250002_sum.py` fit the pattern, as one student's uploads.
fn only_looks_like_canvas(download: &Download<'_>) -> bool {
    let names = download.names();
    let fitting: Vec<Captures<'_>> = names.filter_map(|name| NAME.captures(name)).collect();
    let distinct = |name: &str| {
        let values: BTreeSet<_> = fitting.iter().map(|parts| part(parts, name)).collect();
        values.len()
    };
    distinct("student") == 1
        && distinct("id") < distinct("upload")
        && fitting.iter().all(is_unlike_canvas)
}

/// Canvas writes names in lower case, and its ids are long and are not student numbers.
fn is_unlike_canvas(parts: &Captures<'_>) -> bool {
    if part(parts, "late").is_some() {
        return false;
    }
    let has_student_number = part(parts, "upload")
        .is_some_and(|number| number.len() >= STUDENT_NUMBER_DIGITS && number.starts_with("20"));
    parts["student"].contains(char::is_uppercase) || parts["id"].len() == 1 || has_student_number
}
