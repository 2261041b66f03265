//! Canvas: one file for each upload, named for its student or group. `name` has the forms.
//!
//! The download holds only the latest attempt. A file name that the student has used before has
//! got `-1`, `-2` and so on, or `-<uuid>`, before its extension, which is taken off again.

mod name;

use std::collections::{BTreeSet, HashMap};
use std::sync::LazyLock;

use regex_lite::Regex;

use self::name::{Sender, Upload};
use super::{Claim, Download, DownloadLayout, file_named, pattern};
use crate::model::results::Lms;
use crate::submission::intake::file_kind::{first_part, has_extension, is_clutter};
use crate::submission::intake::matching::ProblemNames;

/// What Canvas adds to a name that is taken.
const SUFFIX: &str = r"-(?:[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|\d\d?)";
static ALL_SUFFIXES: LazyLock<Regex> = LazyLock::new(|| suffix_pattern("+"));
static LAST_SUFFIX: LazyLock<Regex> = LazyLock::new(|| suffix_pattern(""));

/// A student number has at least this many digits, and starts with the year.
const STUDENT_NUMBER_DIGITS: usize = 8;

pub struct Canvas;

impl DownloadLayout for Canvas {
    fn title(&self) -> &'static str {
        "a Canvas download"
    }

    fn recognises(&self, download: &Download<'_>) -> bool {
        let uploads = name::read_all(download);
        download.mostly_fits(&uploads) && !only_looks_like_canvas(&uploads)
    }

    fn claims(&self, download: &Download<'_>) -> Vec<Option<Claim>> {
        let uploads = name::read_all(download);
        let mut attempts: HashMap<_, Vec<&Upload<'_>>> = HashMap::new();
        for upload in uploads.iter().flatten() {
            attempts.entry(upload.attempt()).or_default().push(upload);
        }
        let claim_for =
            |upload: &Upload<'_>| claim(upload, &attempts[&upload.attempt()], download.problems);
        let uploads = uploads.iter();
        uploads.map(|it| it.as_ref().map(claim_for)).collect()
    }

    fn is_own_name(&self, name: &str) -> bool {
        name::fits(name)
    }

    /// The files of one attempt are all late or all on time. A student has both only where the TA
    /// has put two downloads together.
    fn is_replaced(&self, claim: &Claim, all: &[Claim]) -> bool {
        all.iter().any(|other| {
            let is_program = other.file.as_ref().is_some_and(|file| !is_clutter(file));
            other.attempt > claim.attempt && (is_program || other.slot == claim.slot)
        })
    }

    fn worksheet_lms(&self) -> Option<Lms> {
        Some(Lms::Canvas)
    }
}

fn suffix_pattern(repeat: &str) -> Regex {
    pattern(&format!(
        r"^(?<stem>[^/]+?)(?:{SUFFIX}){repeat}(?<rest>(?:\.[A-Za-z]\w*)*(?:\.\w+)?(?:/.*)?)$"
    ))
}

/// `attempt` has all the uploads that were handed in together with this one.
fn claim(upload: &Upload<'_>, attempt: &[&Upload<'_>], problems: &ProblemNames) -> Claim {
    let others = attempt.iter().filter(|other| other.number != upload.number);
    let others: Vec<&str> = others.map(|other| other.file).collect();
    let mut file = original_name(upload.file, &others, problems);
    let mut other_name = None;
    if others.contains(&upload.file) {
        // Two questions of a quiz were answered with files of one name.
        file = format!("upload{}/{file}", upload.number.unwrap_or_default());
    } else if file != upload.file && has_extension(upload.file, &["h", "hpp"]) {
        other_name = file_named(upload.file);
    }

    let mut claim = Claim {
        student: upload.student.to_owned(),
        id: upload.id.map(str::to_owned),
        slot: first_part(&file).to_owned(),
        file: file_named(&file),
        other_name,
        attempt: last_upload(attempt),
        is_late: upload.is_late,
        ..Claim::default()
    };
    if upload.sender == Sender::User {
        claim.lasting_ids.extend(claim.id.clone());
    }
    if upload.is_assignment_file() {
        claim.return_path = Some(first_part(upload.whole).to_owned());
    }
    claim
}

/// Canvas numbers its files in the order in which they come.
fn last_upload(attempt: &[&Upload<'_>]) -> u128 {
    let numbers = attempt.iter().filter_map(|it| it.number?.parse().ok());
    numbers.max().unwrap_or(0)
}

/// The name without what Canvas added. A number stays where it belongs to a problem's name, or
/// tells the file from one of the attempt's `others`, as with `task-1.py` and `task-2.py`.
fn original_name(uploaded: &str, others: &[&str], problems: &ProblemNames) -> String {
    for suffixes in [&ALL_SUFFIXES, &LAST_SUFFIX] {
        let shorten = |name| suffixes.replace(name, "${stem}${rest}");
        let shortened = shorten(uploaded);
        if shortened == uploaded {
            break;
        }
        let is_taken = others
            .iter()
            .any(|other| *other == shortened || shorten(other) == shortened);
        // A uuid's digits can spell a problem's name by chance.
        let named_before = problems.named_in(uploaded);
        let names_the_same = problems.named_in(&shortened) == named_before;
        if !is_taken && (names_the_same || lost_only_a_uuid(uploaded, &shortened)) {
            return shortened.into_owned();
        }
    }
    uploaded.to_owned()
}

fn lost_only_a_uuid(uploaded: &str, shortened: &str) -> bool {
    uploaded.len() - shortened.len() == "-00000000-0000-0000-0000-000000000000".len()
}

/// `HW_3_20250001_sum.py` and `HW_3_20250002_sum.py` fit the pattern, as one student's uploads.
fn only_looks_like_canvas(uploads: &[Option<Upload<'_>>]) -> bool {
    let uploads: Vec<_> = uploads.iter().flatten().collect();
    let students: BTreeSet<_> = uploads.iter().map(|upload| upload.student).collect();
    let ids: BTreeSet<_> = uploads.iter().map(|upload| upload.id).collect();
    let numbers: BTreeSet<_> = uploads.iter().map(|upload| upload.number).collect();
    students.len() == 1 && ids.len() < numbers.len() && uploads.into_iter().all(is_unlike_canvas)
}

/// Canvas writes names in lower case, and its ids are long and are not student numbers.
fn is_unlike_canvas(upload: &Upload<'_>) -> bool {
    if upload.is_late != Some(false) || upload.sender == Sender::Anonymous {
        return false;
    }
    let has_student_number = upload
        .number
        .is_some_and(|number| number.len() >= STUDENT_NUMBER_DIGITS && number.starts_with("20"));
    let has_short_id = upload.id.is_some_and(|id| id.len() == 1);
    upload.student.contains(char::is_uppercase) || has_short_id || has_student_number
}
