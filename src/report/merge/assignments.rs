//! Which saved results are of one assignment.
//!
//! Problems of one name may be two assignments, each in a folder called `tests`, or one problem
//! before and after a correction. Taking the second for the first would count work twice, so they
//! are two only where the hand-ins show it.

use std::collections::HashMap;
use std::path::{Component, Path};

use super::Part;
use super::people::{has_moodle_ids, people};
use crate::model::results::{ProblemInfo, Report, StudentId};

/// The parts of each assignment, in the order in which they were given.
pub fn group(parts: Vec<Part>) -> Vec<Vec<Part>> {
    let mut groups: Vec<Vec<Part>> = Vec::new();
    for part in parts {
        let is_kin = |group: &Vec<Part>| {
            group
                .iter()
                .any(|it| are_one_assignment(&it.report, &part.report))
        };
        let position = groups.iter().position(is_kin).unwrap_or(groups.len());
        let mut kin: Vec<Part> = groups
            .extract_if(.., |group| is_kin(group))
            .flatten()
            .collect();
        kin.push(part);
        groups.insert(position, kin);
    }
    groups
}

pub fn is_same_version(a: &ProblemInfo, b: &ProblemInfo) -> bool {
    if let (Some(a), Some(b)) = (&a.version, &b.version)
        && a != b
    {
        return false;
    }
    // Only `class` saves a version.
    let names = a.cases.iter().map(|case| &case.name);
    names.eq(b.cases.iter().map(|case| &case.name))
}

/// The names in a path, without `.`, `..` and the root.
pub fn names_in(path: &str) -> Vec<&str> {
    let components = Path::new(path).components();
    let names = components.filter(|it| matches!(it, Component::Normal(_)));
    names.filter_map(|it| it.as_os_str().to_str()).collect()
}

fn are_one_assignment(a: &Report, b: &Report) -> bool {
    let (Some(class_a), Some(class_b)) = (&a.class, &b.class) else {
        return true;
    };
    if class_a.shard.is_some()
        && class_b.shard.is_some()
        && class_a.split_digest == class_b.split_digest
    {
        return true;
    }
    let shared: Vec<_> = a
        .problems
        .iter()
        .filter_map(|own| Some((own, b.problem(&own.name)?)))
        .collect();
    if shared.is_empty() {
        return false;
    }
    if class_a.shard.is_some() || class_b.shard.is_some() {
        return true;
    }
    let overlap = Overlap::of(a, b);
    let are_sections = !is_most(overlap.students, overlap.smaller_class);
    if are_sections {
        return true;
    }
    if is_most(overlap.with_other_id, overlap.students) {
        return false;
    }
    // A bare `tests` may have been typed in any folder.
    let folder = names_in(&class_a.assignment);
    let is_same_folder = folder.len() > 1 && folder == names_in(&class_b.assignment);
    is_same_folder
        || shared.iter().all(|(a, b)| is_same_version(a, b))
        || !is_most(overlap.with_other_work, overlap.with_work)
}

/// A few students prove nothing: some are namesakes, hand in again, or upload last week's file.
fn is_most(count: usize, all: usize) -> bool {
    count * 2 > all
}

/// Counts of the students whom two reports have in common.
#[derive(Default)]
struct Overlap {
    /// How many there could be.
    smaller_class: usize,
    students: usize,
    /// The LMS gave them another id, as Moodle does for each assignment.
    with_other_id: usize,
    /// Both reports hold sources of theirs.
    with_work: usize,
    with_other_work: usize,
}

impl Overlap {
    fn of(a: &Report, b: &Report) -> Self {
        let sources_a = sources(a);
        let sources_b = sources(b);
        let mut overlap = Self {
            smaller_class: sources_a.len().min(sources_b.len()),
            ..Self::default()
        };
        for person in people(&[a, b]) {
            let [in_a, in_b] = &person.entries[..] else {
                continue;
            };
            overlap.students += 1;
            if has_moodle_ids(a)
                && has_moodle_ids(b)
                && let (Some(id_a), Some(id_b)) = (&in_a.student.lms_id, &in_b.student.lms_id)
                && id_a != id_b
            {
                overlap.with_other_id += 1;
            }
            let work_a = &sources_a[in_a.student];
            let work_b = &sources_b[in_b.student];
            if !work_a.is_empty() && !work_b.is_empty() {
                overlap.with_work += 1;
                if work_a != work_b {
                    overlap.with_other_work += 1;
                }
            }
        }
        overlap
    }
}

/// The text of each student's sources.
fn sources(report: &Report) -> HashMap<&StudentId, Vec<&str>> {
    let mut sources: HashMap<_, Vec<_>> = HashMap::new();
    for result in &report.results {
        let texts = result.sources.iter().map(|source| source.text.as_str());
        sources.entry(&result.student).or_default().extend(texts);
    }
    sources
}
