//! Reads a roster as spreadsheets and LMSs save it.

use std::cmp::Reverse;
use std::path::Path;

use unicode_normalization::UnicodeNormalization;

use super::Roster;
use super::identity::Member;
use crate::error::{Context, Result, refuse};
use crate::files;
use crate::model::{MB, Note};
use crate::problem::Problem;
use crate::submission::intake::{decoder_of, lms};
use crate::text::{self, Decoder, folded};

type Row = Vec<String>;

/// Far more than the gradebook of any course.
const LARGEST_FILE: u64 = 32 * MB;
/// How `.xlsx` and `.xls` files start.
const SPREADSHEET_MAGIC: [&[u8]; 2] = [b"PK\x03\x04", b"\xd0\xcf\x11\xe0"];
/// The likeliest first.
const DELIMITERS: [u8; 4] = *b",;\t|";
/// A title may stand above the header, but not a long one.
const ROWS_SEARCHED_FOR_HEADER: usize = 20;
/// Canvas adds these rows of its own.
const NO_STUDENTS: [&str; 3] = ["Points Possible", "Student, Test", "Test Student"];

// Headings as `folded` makes them, the most telling first.
const NAMES: &[&str] = &[
    "student",
    "fullname",
    "name",
    "studentname",
    "이름",
    "성명",
    "학생",
    "학생명",
];
const GIVEN_NAMES: &[&str] = &["firstname", "givenname"];
const FAMILY_NAMES: &[&str] = &["lastname", "surname", "familyname"];
/// Beside this column, `이름` holds only the given name.
const KOREAN_FAMILY_NAME: &[&str] = &["성"];
const IDS: &[&str] = &[
    "identifier",
    "식별자",
    "id번호",
    "id",
    "studentid",
    "학번",
    "studentnumber",
    "idnumber",
    "userid",
    "sisuserid",
    "sisloginid",
    "username",
    "login",
    "아이디",
    "githubusername",
    "rosteridentifier",
    "email",
    "emailaddress",
    "이메일",
    "이메일주소",
    "netid",
];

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
        let mut rows = likeliest_table(&decoded.text).reading(path)?;
        let header = if let Some(found) = find_header(&rows) {
            let header = rows[found.row].clone();
            rows.drain(..=found.row);
            header
        } else if rows.iter().all(|row| row.len() == 1) {
            vec!["name".to_owned()]
        } else {
            refuse!(
                "{}: no column is headed `name`, `student` or `id`; add such a header row",
                path.display()
            );
        };

        let headings: Vec<String> = header.iter().map(|cell| folded(cell)).collect();
        let members: Vec<Member> = rows
            .iter()
            .enumerate()
            .filter_map(|(row, cells)| member(row, cells, &headings))
            .collect();
        if members.is_empty() {
            refuse!("{} lists no students", path.display());
        }
        Ok(Self {
            members,
            lms: lms::of_worksheet(&headings),
            header,
            rows,
            guess: decoded.guess.map(|guess| Note::GuessedName {
                file: files::file_name(path),
                encoding: guess.encoding.to_owned(),
            }),
        })
    }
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

/// Among the first rows, the first with the most known headings.
fn find_header(rows: &[Row]) -> Option<Header> {
    let first_rows = rows.iter().take(ROWS_SEARCHED_FOR_HEADER).enumerate();
    first_rows
        .map(|(row, cells)| Header {
            row,
            known_headings: cells.iter().filter(|cell| is_heading(cell)).count(),
        })
        .filter(|header| header.known_headings > 0)
        .min_by_key(|header| Reverse(header.known_headings))
}

fn is_heading(cell: &str) -> bool {
    let cell = folded(cell);
    [NAMES, GIVEN_NAMES, FAMILY_NAMES, IDS]
        .iter()
        .any(|known| known.contains(&cell.as_str()))
}

/// The student in a row, if it has one.
fn member(row: usize, cells: &[String], headings: &[String]) -> Option<Member> {
    // A file that was pasted together repeats its header.
    let folded_cells = cells.iter().map(|cell| folded(cell));
    if folded_cells.eq(headings.iter().cloned()) {
        return None;
    }
    let ids: Vec<String> = values(cells, headings, IDS)
        .map(|id| bare_id(&id).to_owned())
        .collect();
    let name = full_name(cells, headings).or(ids.first().cloned())?;
    if NO_STUDENTS.contains(&name.as_str()) {
        return None;
    }
    Some(Member { row, name, ids })
}

/// The cells under the `wanted` headings that are not empty, in the order of `wanted`.
fn values(cells: &[String], headings: &[String], wanted: &[&str]) -> impl Iterator<Item = String> {
    wanted
        .iter()
        .filter_map(|wanted| headings.iter().position(|heading| heading == wanted))
        .filter_map(|column| cells.get(column))
        .filter(|cell| !cell.is_empty())
        .map(text::one_line)
}

fn full_name(cells: &[String], headings: &[String]) -> Option<String> {
    let value = |wanted| values(cells, headings, wanted).next();
    if let Some(name) = value(NAMES) {
        return Some(value(KOREAN_FAMILY_NAME).unwrap_or_default() + &name);
    }
    match (value(GIVEN_NAMES), value(FAMILY_NAMES)) {
        (Some(given), Some(family)) => Some(format!("{given} {family}")),
        (given, family) => given.or(family),
    }
}

/// Moodle writes a word before the id, and a spreadsheet may write a number as `17.0`.
fn bare_id(id: &str) -> &str {
    id.trim_start_matches("Participant ")
        .trim_start_matches("참가자 ")
        .trim_end_matches(".0")
}
