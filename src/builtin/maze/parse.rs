//! Reads a maze forgivingly, and says where a broken one goes wrong.

use std::fmt::Display;

use super::{Maze, SIDES};
use crate::text;

/// A message shows this many columns of a word that is no number.
const WORD_COLUMNS: usize = 20;

/// A line of the input, without the blanks at its end.
struct Line<'a> {
    /// From 1.
    number: usize,
    text: &'a str,
}

impl Line<'_> {
    /// A message about the byte at `offset`.
    fn fault(&self, offset: usize, what: impl Display) -> String {
        let column = self.text[..offset].chars().count() + 1;
        format!("line {}, column {column}: {what}", self.number)
    }

    fn fault_at_end(&self, what: impl Display) -> String {
        self.fault(self.text.len(), what)
    }

    /// A message about `word`, which has to be a slice of this line's text.
    fn fault_at_word(&self, word: &str, what: impl Display) -> String {
        self.fault(word.as_ptr().addr() - self.text.as_ptr().addr(), what)
    }
}

/// The maze and its answer.
pub fn parse(input: &[u8]) -> Result<(Maze, u16), String> {
    let input = text::decode(input);
    let mut lines = filled_lines(&input);
    let Some(mut line) = lines.next() else {
        return Err("line 1, column 1: the input is empty; it starts with the size, `N M`".into());
    };
    let (rows, columns) = read_size(&line)?;
    let mut maze = Maze::walled(rows, columns);
    for row in 0..rows {
        let Some(next) = lines.next() else {
            return Err(format!(
                "line {}, column 1: row {} of {rows} is missing",
                line.number + 1,
                row + 1
            ));
        };
        line = next;
        let first = maze.cell(row, 0);
        read_row(&line, &mut maze.open[first..first + columns])?;
        if row == 0 && !maze.is_open(0, 0) {
            let start = line.text.find('0').unwrap_or(0);
            return Err(line.fault(start, "the start is a wall; it must be 1"));
        }
    }
    if let Some(extra) = lines.next() {
        let what = format!("the size says {rows} rows, but the input goes on");
        return Err(extra.fault(0, what));
    }
    let Some(answer) = maze.answer() else {
        let exit = line.text.len() - 1;
        return Err(line.fault(exit, "the exit cannot be reached from the start"));
    };
    Ok((maze, answer))
}

/// The lines that are not blank, whichever line ending the input has.
fn filled_lines(input: &str) -> impl Iterator<Item = Line<'_>> {
    let ending = if input.contains('\n') { '\n' } else { '\r' };
    input
        .split(ending)
        .enumerate()
        .map(|(index, text)| Line {
            number: index + 1,
            text: text.trim_end(),
        })
        .filter(|line| !line.text.is_empty())
}

/// The numbers of rows and of columns.
fn read_size(line: &Line<'_>) -> Result<(usize, usize), String> {
    let mut words = line.text.split_whitespace();
    let rows = read_side(line, words.next(), "rows")?;
    let columns = read_side(line, words.next(), "columns")?;
    if let Some(extra) = words.next() {
        return Err(line.fault_at_word(extra, "the first line holds only the size, `N M`"));
    }
    Ok((rows, columns))
}

fn read_side(line: &Line<'_>, word: Option<&str>, name: &str) -> Result<usize, String> {
    let Some(word) = word else {
        return Err(line.fault_at_end(format!("the number of {name} is missing")));
    };
    if let Ok(side) = word.parse()
        && SIDES.contains(&side)
    {
        return Ok(side);
    }
    let shown = text::escape_controls(text::clip(word, WORD_COLUMNS).as_bytes());
    let what = format!(
        "the number of {name} must be from {} to {}, not `{shown}`",
        SIDES.start(),
        SIDES.end()
    );
    Err(line.fault_at_word(word, what))
}

fn read_row(line: &Line<'_>, cells: &mut [bool]) -> Result<(), String> {
    let bytes = line.text.as_bytes();
    if bytes.len() != cells.len() || !are_cells(bytes) {
        return read_untidy_row(line, cells);
    }
    // Nearly every row is tidy, and this loop is many times quicker than the other.
    for (cell, byte) in cells.iter_mut().zip(bytes) {
        *cell = *byte == b'1';
    }
    Ok(())
}

/// Whether every byte is `0` or `1`. Unlike `all`, `fold` never stops early, which lets the
/// compiler check many bytes at once.
fn are_cells(bytes: &[u8]) -> bool {
    bytes
        .iter()
        .fold(true, |so_far, byte| so_far & (byte | 1 == b'1'))
}

/// Reads a row that has blanks between its cells, or a fault.
fn read_untidy_row(line: &Line<'_>, cells: &mut [bool]) -> Result<(), String> {
    let width = cells.len();
    let mut filled = 0;
    for (offset, character) in line.text.char_indices() {
        if character.is_whitespace() {
            continue;
        }
        if !matches!(character, '0' | '1') {
            let what = format!("`{}` is not a cell; write 0 or 1", character.escape_debug());
            return Err(line.fault(offset, what));
        }
        if filled == width {
            let what = format!("the row has more than the {width} cells that the size says");
            return Err(line.fault(offset, what));
        }
        cells[filled] = character == '1';
        filled += 1;
    }
    if filled < width {
        let found = text::count(filled, "cell");
        return Err(line.fault_at_end(format!("the row has {found}, but the size says {width}")));
    }
    Ok(())
}
