//! Reads a roster as spreadsheets and LMSs save it.

use std::cmp::Reverse;
use std::path::Path;

use unicode_normalization::UnicodeNormalization;

use super::Roster;
use super::member::{Columns, Member, is_heading};
use crate::error::{Context, Result, refuse};
use crate::files;
use crate::model::results::Lms;
use crate::model::{MB, Note};
use crate::problem::Problem;
use crate::report::worksheet::{self, MoodleColumns};
use crate::submission::intake::decoder_of;
use crate::text::{Decoder, folded};

type Row = Vec<String>;

/// Far more than the gradebook of any course.
const LARGEST_FILE: u64 = 32 * MB;
/// How `.xlsx` and `.xls` files start.
const SPREADSHEET_MAGIC: [&[u8]; 2] = [b"PK\x03\x04", b"\xd0\xcf\x11\xe0"];
/// The likeliest first.
const DELIMITERS: [u8; 4] = *b",;\t|";
/// A title may stand above the header, but not a long one.
const ROWS_SEARCHED_FOR_HEADER: usize = 20;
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
const FENCE: &str = "```";

impl Roster {
    /// Reads a CSV file with any common delimiter, or a plain list of names.
    pub fn read(path: &Path, problems: &[Problem]) -> Result<Self> {
        Self::parse(
            &files::read(path, LARGEST_FILE)?,
            path,
            decoder_of(problems),
        )
    }

    /// `path` is for the errors to name.
    pub(super) fn parse(bytes: &[u8], path: &Path, decoder: Decoder) -> Result<Self> {
        if SPREADSHEET_MAGIC.iter().any(|it| bytes.starts_with(it)) {
            refuse!("{} is a spreadsheet; save it as CSV", path.display());
        }
        let decoded = decoder.decode(bytes);
        let text = without_fence(&decoded.text);
        let mut rows = likeliest_table(text).reading(path)?;
        let header = if let Some(found) = find_header(&rows) {
            let header = rows[found.row].clone();
            rows.drain(..=found.row);
            header
        } else {
            rows = table(without_title(text), DELIMITERS[0]).reading(path)?;
            if rows.iter().any(|row| row.len() > 1) {
                refuse!(
                    "{}: no column is headed `name`, `student` or `id`; add such a header row",
                    path.display()
                );
            }
            vec!["name".to_owned()]
        };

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

/// What stands between Markdown's fences, where a table was copied with them.
fn without_fence(text: &str) -> &str {
    let Some((before, rest)) = text.split_once(FENCE) else {
        return text;
    };
    // After a quote, the fence may be part of a student's text in a cell.
    if before.contains('"') || !(before.is_empty() || before.ends_with('\n')) {
        return text;
    }
    let (_language, rest) = rest.split_once('\n').unwrap_or_default();
    rest.rsplit_once(FENCE).map_or(rest, |(inside, _)| inside)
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

/// The rows by the delimiter that gives the most known headings, and then the widest header.
fn likeliest_table(text: &str) -> csv::Result<Vec<Row>> {
    let merit = |rows: &[Row]| {
        let header = find_header(rows)?;
        Some((header.known_headings, rows[header.row].len()))
    };
    let [likeliest, others @ ..] = DELIMITERS;
    let mut best = table(text, likeliest)?;
    for delimiter in others {
        let rows = table(text, delimiter)?;
        if merit(&rows) > merit(&best) {
            best = rows;
        }
    }
    Ok(best)
}

/// The rows that are not blank.
fn table(text: &str, delimiter: u8) -> csv::Result<Vec<Row>> {
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter)
        .from_reader(text.as_bytes());
    let mut rows = Vec::new();
    for record in reader.records() {
        let row: Row = record?.iter().map(tidy).collect();
        if row.iter().any(|cell| !cell.is_empty()) {
            rows.push(row);
        }
    }
    Ok(rows)
}

/// Excel's `="007"` keeps the zeros, and a blank before a quoted cell leaves its quotes in it.
fn tidy(cell: &str) -> String {
    let cell = cell.trim();
    let unquoted = cell
        .trim_start_matches('=')
        .strip_prefix('"')
        .and_then(|rest| rest.strip_suffix('"'));
    unquoted.unwrap_or(cell).nfc().collect()
}

struct Header {
    row: usize,
    known_headings: usize,
}

/// Among the first rows, the first with the most known headings. Moodle's worksheet is known by
/// its rows, so that all its headings count in any language.
fn find_header(rows: &[Row]) -> Option<Header> {
    let mut headers = Vec::new();
    for (row, cells) in rows.iter().take(ROWS_SEARCHED_FOR_HEADER).enumerate() {
        let is_participant = |cell: &String| worksheet::participant_id(cell).is_some();
        let heads_participants = !cells.first().is_some_and(is_participant)
            && rows
                .get(row + 1)
                .and_then(|it| it.first())
                .is_some_and(is_participant);
        let known_headings =
            if heads_participants && MoodleColumns::of(cells, &rows[row + 1..]).is_some() {
                cells.len()
            } else {
                cells.iter().filter(|cell| is_heading(cell)).count()
            };
        if known_headings > 0 {
            headers.push(Header {
                row,
                known_headings,
            });
        }
    }
    headers
        .into_iter()
        .min_by_key(|header| Reverse(header.known_headings))
}
