//! A CSV file as spreadsheets and LMSs save it.

use std::cmp::Reverse;
use std::path::Path;

use unicode_normalization::UnicodeNormalization;

use crate::error::{Context, Result, refuse};
use crate::model::MB;
use crate::text::{Decoder, Guess};

/// Far more than the gradebook of any course.
const LARGEST_FILE: u64 = 32 * MB;
/// How `.xlsx` and `.xls` files start.
const SPREADSHEET_MAGIC: [&[u8]; 2] = [b"PK\x03\x04", b"\xd0\xcf\x11\xe0"];
/// The likeliest first.
const DELIMITERS: [u8; 4] = *b",;\t|";
/// A title may stand above the header, but not a long one.
const ROWS_SEARCHED_FOR_HEADER: usize = 20;

pub struct Sheet {
    /// Among the first rows, the first with the most known headings.
    pub header: Option<Vec<String>>,
    /// Those below the header that are not blank.
    pub rows: Vec<Row>,
    pub guess: Option<Guess>,
}

pub struct Row {
    /// Where it starts in the file, from 1.
    pub line: u64,
    pub cells: Vec<String>,
}

/// `is_heading` knows some of the file's headings, which show the header and the delimiter.
pub fn read(path: &Path, decoder: Decoder, is_heading: impl Fn(&str) -> bool) -> Result<Sheet> {
    parse(&super::read(path, LARGEST_FILE)?, path, decoder, is_heading)
}

/// `path` is for the errors to name.
pub fn parse(
    bytes: &[u8],
    path: &Path,
    decoder: Decoder,
    is_heading: impl Fn(&str) -> bool,
) -> Result<Sheet> {
    if SPREADSHEET_MAGIC.iter().any(|it| bytes.starts_with(it)) {
        refuse!("{} is a spreadsheet; save it as CSV", path.display());
    }
    let decoded = decoder.decode(bytes);
    let mut rows = likeliest_table(&decoded.text, &is_heading).reading(path)?;
    let mut header = None;
    if let Some(found) = find_header(&rows, &is_heading) {
        header = rows.drain(..=found.row).next_back().map(|row| row.cells);
    }
    Ok(Sheet {
        header,
        rows,
        guess: decoded.guess,
    })
}

/// The rows by the delimiter that gives the most known headings, and then the widest header.
fn likeliest_table(text: &str, is_heading: &impl Fn(&str) -> bool) -> csv::Result<Vec<Row>> {
    let merit = |rows: &[Row]| {
        let header = find_header(rows, is_heading)?;
        Some((header.known_headings, rows[header.row].cells.len()))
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

fn table(text: &str, delimiter: u8) -> csv::Result<Vec<Row>> {
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter)
        .from_reader(text.as_bytes());
    let mut rows = Vec::new();
    let mut counted = 0;
    let mut line = 1;
    for record in reader.records() {
        let record = record?;
        // The reader's position is where the last record ended, which is before any blank lines.
        let end_of_last = record.position().map_or(counted, |it| it.byte() as usize);
        let start = text.len() - text[end_of_last..].trim_start_matches(['\r', '\n']).len();
        line += text[counted..start].matches('\n').count() as u64;
        counted = start;
        let cells: Vec<String> = record.iter().map(tidy).collect();
        if cells.iter().any(|cell| !cell.is_empty()) {
            rows.push(Row { line, cells });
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

fn find_header(rows: &[Row], is_heading: &impl Fn(&str) -> bool) -> Option<Header> {
    let first_rows = rows.iter().take(ROWS_SEARCHED_FOR_HEADER).enumerate();
    first_rows
        .map(|(row, it)| Header {
            row,
            known_headings: it.cells.iter().filter(|cell| is_heading(cell)).count(),
        })
        .filter(|header| header.known_headings > 0)
        .min_by_key(|header| Reverse(header.known_headings))
}
