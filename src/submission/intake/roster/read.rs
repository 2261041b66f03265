//! Reads a roster as spreadsheets and LMSs save it.

use std::path::Path;

use super::Roster;
use super::member::{Columns, Member, is_heading};
use crate::error::{Context, Result, refuse};
use crate::files;
use crate::files::sheet::{self, Row};
use crate::model::Note;
use crate::model::results::Lms;
use crate::problem::Problem;
use crate::report::worksheet::{self, MoodleColumns};
use crate::submission::intake::decoder_of;
use crate::text::{Decoder, folded};

/// Words that a title above a list of names has, and a name does not.
const TITLE_WORDS: [&str; 11] = [
    "class",
    "course",
    "list",
    "names",
    "participants",
    "roster",
    "section",
    "students",
    "명단",
    "출석부",
    "수강생",
];

impl Roster {
    /// Reads a CSV file with any common delimiter, or a plain list of names.
    pub fn read(path: &Path, problems: &[Problem]) -> Result<Self> {
        Self::parse(&sheet::read(path)?, path, decoder_of(problems))
    }

    /// `path` is for the errors to name.
    pub(super) fn parse(bytes: &[u8], path: &Path, decoder: Decoder) -> Result<Self> {
        let decoded = decoder.decode(bytes);
        let mut sheet = sheet::parse(&decoded.text, count_headings).reading(path)?;
        if sheet.header.is_none() {
            let names = without_title(sheet::without_fence(&decoded.text));
            sheet = sheet::parse(names, count_headings).reading(path)?;
            if sheet.rows.iter().any(|row| row.cells.len() > 1) {
                refuse!(
                    "{}: no column is headed `name`, `student` or `id`; add such a header row",
                    path.display()
                );
            }
        }
        let header = sheet.header.unwrap_or_else(|| vec!["name".to_owned()]);
        let rows: Vec<Vec<String>> = sheet.rows.into_iter().map(|row| row.cells).collect();

        let lms = worksheet::recognise(&header, &rows);
        let moodle = match lms {
            Some(Lms::Moodle) => MoodleColumns::of(&header, &rows),
            _ => None,
        };
        let columns = Columns::new(&header, &rows, moodle);
        let members: Vec<Member> = rows
            .iter()
            .enumerate()
            .filter_map(|(row, cells)| columns.member(row, cells))
            .collect();
        if members.is_empty() {
            refuse!("{} lists no students", path.display());
        }
        Ok(Self {
            members,
            lms,
            grouping: columns.grouping,
            header,
            rows,
            guess: decoded.guess.map(|guess| Note::GuessedName {
                file: files::file_name(path),
                encoding: guess.encoding.to_owned(),
            }),
        })
    }
}

/// A list of names without the lines above it that are worded or set apart as a title is.
fn without_title(text: &str) -> &str {
    let mut text = text.trim();
    while let Some((line, rest)) = text.split_once('\n') {
        let has_title_word = line
            .split_whitespace()
            .any(|it| TITLE_WORDS.contains(&folded(it).as_str()));
        let mut are_blank = rest.lines().map(|line| line.trim().is_empty());
        let is_set_apart = are_blank.next() == Some(true)
            && !rest.trim_start().lines().any(|line| line.trim().is_empty())
            && rest.trim_start().lines().count() > 1;
        if !(has_title_word
            || is_set_apart
            || line.starts_with('#')
            || line.trim_end().ends_with(':'))
        {
            break;
        }
        text = rest.trim_start();
    }
    text
}

/// Moodle's worksheet is known by its rows, so that all its headings count in any language.
fn count_headings(cells: &[String], below: &[Row]) -> usize {
    let is_participant = |cells: &[String]| {
        cells
            .first()
            .is_some_and(|it| worksheet::participant_id(it).is_some())
    };
    let heads_participants =
        !is_participant(cells) && below.first().is_some_and(|row| is_participant(&row.cells));
    if heads_participants && MoodleColumns::of(cells, below).is_some() {
        return cells.len();
    }
    cells.iter().filter(|cell| is_heading(cell)).count()
}
