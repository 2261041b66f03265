//! Any other download, read by the TA's `--pattern`.

mod pattern;
#[cfg(test)]
mod tests;

use std::collections::HashSet;

pub use self::pattern::Pattern;
use self::pattern::{Field, Reading};
use super::{Claim, Download, DownloadLayout, file_named, time};
use crate::model::results::Moment;
use crate::submission::intake::file_kind::{first_part, is_clutter};
use crate::submission::intake::hand_in::HandedInBy;
use crate::submission::intake::matching::ProblemNames;

pub struct ByPattern;

impl DownloadLayout for ByPattern {
    fn title(&self) -> &'static str {
        "the names that --pattern describes"
    }

    fn recognises(&self, download: &Download<'_>) -> bool {
        download.pattern.is_some()
    }

    fn claims(&self, download: &Download<'_>) -> Vec<Option<Claim>> {
        let claim_for = |name| claim(&download.pattern?.read(name)?, download.problems);
        let mut claims: Vec<_> = download.names().map(claim_for).collect();
        doubt_namesakes(&mut claims);
        claims
    }

    /// A pattern may describe only the files deep in a folder.
    fn is_no_work(&self, name: &str) -> bool {
        name.ends_with('/')
    }
}

fn claim(reading: &Reading<'_>, problems: &ProblemNames) -> Option<Claim> {
    let id = reading.get(Field::Id);
    let team = reading.get(Field::Team);
    let file = name_in_hand_in(reading);
    let mut claim = Claim {
        student: team.or(reading.get(Field::Student)).or(id)?.to_owned(),
        id: id.map(str::to_owned),
        slot: slot(reading, &file, problems),
        file: file_named(&file),
        is_late: reading.is_late,
        ..Claim::default()
    };
    claim.lasting_ids.extend(claim.id.clone());
    if team.is_some() {
        claim.handed_in_by = HandedInBy::Team {
            members: Vec::new(),
        };
    }
    if let Some(written) = reading.get(Field::Time) {
        let clock = time::from_digits(written)?;
        claim.attempt = time::as_attempt(clock);
        claim.time = Some(if written.ends_with('Z') {
            Moment::Exact(time::in_utc(clock)?)
        } else {
            Moment::Local(clock)
        });
    }
    if let Some(attempt) = reading.get(Field::Attempt) {
        claim.attempt = attempt.parse().ok()?;
    }
    Some(claim)
}

/// `{problem}` becomes a folder, or the file's name, which is how problems find their files.
fn name_in_hand_in(reading: &Reading<'_>) -> String {
    match (reading.get(Field::Problem), reading.get(Field::File)) {
        (Some(problem), Some(file)) => format!("{problem}/{file}"),
        (Some(problem), None) => format!("{problem}{}", reading.extension()),
        (None, Some(file)) => file.to_owned(),
        (None, None) => reading.last_name().to_owned(),
    }
}

/// A numbered attempt replaces all the programs for its problem. A time may be that of one file,
/// and so replaces only that file.
fn slot(reading: &Reading<'_>, file: &str, problems: &ProblemNames) -> String {
    let problem = match reading.get(Field::Problem) {
        Some(problem) => problem.to_owned(),
        None => {
            let named = problems.named_in(file);
            named.iter().map(|index| format!("{index},")).collect()
        }
    };
    if reading.get(Field::Attempt).is_some() && !is_clutter(file) {
        return problem;
    }
    let own_name = match reading.get(Field::File) {
        Some(file) => first_part(file),
        None => reading.extension(),
    };
    format!("{problem}/{own_name}")
}

/// Two files that differ only in what `*` stands for would take each other's place.
fn doubt_namesakes(claims: &mut [Option<Claim>]) {
    let mut seen = HashSet::new();
    for claim in claims.iter_mut().flatten() {
        let Some(file) = claim.file.clone() else {
            continue;
        };
        let files_of_attempt = (claim.owner(), claim.attempt);
        if !seen.insert((files_of_attempt, file.clone())) {
            claim.doubt = Some(format!(
                "--pattern gives two files the name {file}; remove one, or add {{attempt}}"
            ));
        }
    }
}
