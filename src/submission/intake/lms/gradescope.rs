//! Gradescope's export: `submission_<number>/FILE`, with the submitters in a metadata file.

use std::collections::HashMap;

use serde::Deserialize;

use super::{Claim, Download, DownloadLayout, file_named};
use crate::files;
use crate::model::MB;
use crate::model::results::{Moment, StudentId};
use crate::submission::intake::hand_in::HandedInBy;

pub const METADATA: &str = "submission_metadata.yml";
/// It holds the autograder's output for every attempt of the class.
pub const LARGEST_METADATA: u64 = 512 * MB;

pub struct Gradescope;

impl DownloadLayout for Gradescope {
    fn title(&self) -> &'static str {
        "a Gradescope export"
    }

    fn recognises(&self, download: &Download<'_>) -> bool {
        download.names().any(|name| name == METADATA)
            && download.names().any(|name| split(name).is_some())
    }

    fn claims(&self, download: &Download<'_>) -> Vec<Option<Claim>> {
        let metadata = Metadata::of(download);
        download.names().map(|it| claim(it, &metadata)).collect()
    }

    fn lacking(&self, download: &Download<'_>) -> Vec<String> {
        let mut listed = Metadata::of(download).entries;
        for (number, _) in download.names().filter_map(split) {
            listed.remove(&number);
        }
        listed
            .keys()
            .map(|number| format!("submission_{number}"))
            .collect()
    }

    fn is_own_name(&self, name: &str) -> bool {
        name == METADATA
    }

    fn is_no_work(&self, name: &str) -> bool {
        name == METADATA
    }
}

/// The number of the submission, and the name within it.
fn split(name: &str) -> Option<(u128, &str)> {
    let (number, file) = name.strip_prefix("submission_")?.split_once('/')?;
    Some((number.parse().ok()?, file))
}

fn claim(name: &str, metadata: &Metadata) -> Option<Claim> {
    let (number, file) = split(name)?;
    let mut claim = Claim {
        student: format!("submission_{number}"),
        file: file_named(file),
        attempt: number,
        ..Claim::default()
    };
    let entry = metadata.entries.get(&number);
    claim.time = entry.and_then(|entry| entry.time);
    match entry.map_or(&[][..], |entry| &entry.submitters) {
        [] => {
            claim.doubt = Some(format!(
                "{METADATA} does not say who handed this in; export the submissions again"
            ));
        }
        [only] => {
            let student = metadata.student(only);
            claim.student = student.name;
            claim.id = student.lms_id;
            claim.lasting_ids.extend(metadata.own_sid(only).cloned());
            claim.lasting_ids.extend(only.email.clone());
        }
        several => {
            let members: Vec<_> = several.iter().map(|it| metadata.student(it)).collect();
            let names: Vec<_> = members.iter().map(|it| it.name.as_str()).collect();
            claim.student = names.join(", ");
            claim.handed_in_by = HandedInBy::Team { members };
        }
    }
    Some(claim)
}

/// What the metadata file tells. It is empty where the file cannot be read.
#[derive(Default)]
struct Metadata {
    /// By the number of the submission.
    entries: HashMap<u128, Entry>,
    /// How many submitters have each student id.
    sid_counts: HashMap<String, usize>,
}

struct Entry {
    submitters: Vec<Submitter>,
    time: Option<Moment>,
}

#[derive(Deserialize)]
struct Submitter {
    #[serde(rename = ":name")]
    name: Option<String>,
    #[serde(rename = ":sid")]
    sid: Option<String>,
    #[serde(rename = ":email")]
    email: Option<String>,
}

/// The part of a submission's entry that we read, still as text.
#[derive(Default)]
struct Excerpt<'a> {
    submitters: String,
    created_at: &'a str,
}

impl Metadata {
    fn of(download: &Download<'_>) -> Self {
        let item = download.items.iter().find(|item| item.name == METADATA);
        let Some(path) = item.and_then(|item| item.path.as_ref()) else {
            return Self::default();
        };
        let text = files::read_text(path, LARGEST_METADATA).unwrap_or_default();
        let mut metadata = Self::default();
        for (number, excerpt) in excerpts(&text) {
            let entry = Entry {
                submitters: serde_saphyr::from_str(&excerpt.submitters).unwrap_or_default(),
                time: moment(excerpt.created_at),
            };
            for sid in entry.submitters.iter().filter_map(|it| it.sid.clone()) {
                *metadata.sid_counts.entry(sid).or_default() += 1;
            }
            metadata.entries.insert(number, entry);
        }
        metadata
    }

    /// Students type their own id, so two may have the same, which then tells nothing.
    fn own_sid<'a>(&self, submitter: &'a Submitter) -> Option<&'a String> {
        let sid = submitter.sid.as_ref();
        sid.filter(|sid| !sid.is_empty() && self.sid_counts[*sid] == 1)
    }

    fn student(&self, submitter: &Submitter) -> StudentId {
        let id = self.own_sid(submitter).or(submitter.email.as_ref());
        let name = submitter.name.as_ref().or(id);
        StudentId {
            name: crate::text::one_line(name.map_or("?", String::as_str)),
            lms_id: id.map(crate::text::one_line),
        }
    }
}

/// Cuts each submission's submitters and time out of the file, by their indentation. The rest is
/// the output of students' programs: it is huge, and Ruby quotes it in a way that YAML forbids.
fn excerpts(text: &str) -> HashMap<u128, Excerpt<'_>> {
    let mut excerpts: HashMap<u128, Excerpt<'_>> = HashMap::new();
    let mut submission = None;
    let mut is_in_submitters = false;
    for line in text.lines() {
        if let Some(key) = line.strip_prefix("submission_") {
            submission = key.trim_end().trim_end_matches(':').parse().ok();
            is_in_submitters = false;
            continue;
        }
        let Some(number) = submission else {
            continue;
        };
        let excerpt = excerpts.entry(number).or_default();
        if let Some(field) = line.strip_prefix("  :") {
            is_in_submitters = field.trim_end() == "submitters:";
            if let Some(time) = field.strip_prefix("created_at:") {
                excerpt.created_at = time;
            }
        } else if is_in_submitters {
            excerpt.submitters += line;
            excerpt.submitters.push('\n');
        }
    }
    excerpts
}

/// Ruby writes `2026-10-05 12:26:00.000000000 Z`, with a blank before the zone.
fn moment(text: &str) -> Option<Moment> {
    let text = text.trim().trim_matches(['\'', '"']);
    let joined = text.replacen(' ', "T", 1).replace(' ', "");
    joined.parse().ok().map(Moment::Exact)
}
