//! A CSV file as spreadsheets and LMSs save it.

use std::cmp::Reverse;
use std::path::Path;

use unicode_normalization::UnicodeNormalization;

use crate::error::{Result, refuse};
use crate::model::MB;

/// Far more than the gradebook of any course.
const LARGEST_FILE: u64 = 32 * MB;
/// How `.xlsx` and `.xls` files start.
const SPREADSHEET_MAGIC: [&[u8]; 2] = [b"PK\x03\x04", b"\xd0\xcf\x11\xe0"];
/// The likeliest first.
const DELIMITERS: [u8; 4] = *b",;\t|";
/// A title may stand above the header, but not a long one.
const ROWS_SEARCHED_FOR_HEADER: usize = 20;
const FENCE: &str = "```";

pub struct Sheet {
    /// Among the first rows, the first with the most known headings.
    pub header: Option<Vec<String>>,
    /// Those below the header that are not blank.
    pub rows: Vec<Row>,
}

pub struct Row {
    /// Where it starts in the text, from 1.
    pub line: u64,
    pub cells: Vec<String>,
}

impl AsRef<[String]> for Row {
    fn as_ref(&self) -> &[String] {
        &self.cells
    }
}

/// Given a row and all those below it, says how many of its cells are headings that the caller
/// knows. That shows the header and the delimiter.
pub type CountHeadings = fn(&[String], &[Row]) -> usize;

/// The bytes of a file that is no workbook.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    let bytes = super::read(path, LARGEST_FILE)?;
    if SPREADSHEET_MAGIC.iter().any(|it| bytes.starts_with(it)) {
        refuse!("{} is a spreadsheet; save it as CSV", path.display());
    }
    Ok(bytes)
}

pub fn parse(text: &str, count: CountHeadings) -> csv::Result<Sheet> {
    let mut rows = likeliest_table(without_fence(text), count)?;
    let mut header = None;
    if let Some(found) = find_header(&rows, count) {
        header = rows.drain(..=found.row).next_back().map(|row| row.cells);
    }
    Ok(Sheet { header, rows })
}

/// What stands between Markdown's fences, where a table was copied with them.
pub fn without_fence(text: &str) -> &str {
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

/// The rows by the delimiter that gives the most known headings, and then the widest header.
fn likeliest_table(text: &str, count: CountHeadings) -> csv::Result<Vec<Row>> {
    let merit = |rows: &[Row]| {
        let header = find_header(rows, count)?;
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

fn find_header(rows: &[Row], count: CountHeadings) -> Option<Header> {
    let first_rows = rows.iter().take(ROWS_SEARCHED_FOR_HEADER).enumerate();
    first_rows
        .map(|(row, it)| Header {
            row,
            known_headings: count(&it.cells, &rows[row + 1..]),
        })
        .filter(|header| header.known_headings > 0)
        .min_by_key(|header| Reverse(header.known_headings))
}
