//! Reads a maze forgivingly, and says where a broken one goes wrong.

use super::{Maze, SIDES};
use crate::text;

struct Line<'a> {
    number: usize,
    text: &'a str,
}

impl Line<'_> {
    fn fault(&self, offset: usize, what: impl std::fmt::Display) -> String {
        format!(
            "line {}, column {}: {what}",
            self.number,
            self.text[..offset].chars().count() + 1
        )
    }

    fn fault_at_end(&self, what: impl std::fmt::Display) -> String {
        self.fault(self.text.len(), what)
    }
}

/// The maze and its answer.
pub fn parse(input: &[u8]) -> Result<(Maze, u16), String> {
    let input = text::decode(input);
    let ending = if input.contains('\n') { '\n' } else { '\r' };
    let all = input.split(ending).enumerate().map(|(index, text)| Line {
        number: index + 1,
        text: text.trim_end(),
    });
    let mut lines = all.filter(|line| !line.text.is_empty());

    let mut line = lines
        .next()
        .ok_or("line 1, column 1: the input is empty; it starts with the size, `N M`")?;
    let (rows, columns) = size(&line)?;
    let mut maze = Maze::walled(rows, columns);
    for row in 0..rows {
        let missing = || {
            format!(
                "line {}, column 1: row {} of {rows} is missing",
                line.number + 1,
                row + 1
            )
        };
        line = lines.next().ok_or_else(missing)?;
        let first = maze.cell(row, 0);
        read_row(&line, &mut maze.open[first..first + columns])?;
        if row == 0 && !maze.is_open(0, 0) {
            return Err(line.fault(
                line.text.find('0').unwrap_or(0),
                "the start is a wall; it must be 1",
            ));
        }
    }
    if let Some(extra) = lines.next() {
        return Err(extra.fault(
            0,
            format!("the size says {rows} rows, but the input goes on"),
        ));
    }
    match maze.answer() {
        Some(answer) => Ok((maze, answer)),
        None => Err(line.fault(
            line.text.len() - 1,
            "the exit cannot be reached from the start",
        )),
    }
}

fn size(line: &Line<'_>) -> Result<(usize, usize), String> {
    let mut words = line
        .text
        .split_whitespace()
        .map(|word| (word.as_ptr().addr() - line.text.as_ptr().addr(), word));
    let mut side = |name: &str| {
        let (offset, word) = words
            .next()
            .ok_or_else(|| line.fault_at_end(format!("the number of {name} is missing")))?;
        word.parse()
            .ok()
            .filter(|side| SIDES.contains(side))
            .ok_or_else(|| {
                let word = text::escape_controls(text::clip(word, 20).as_bytes());
                line.fault(
                    offset,
                    format!(
                        "the number of {name} must be from {} to {}, not `{word}`",
                        SIDES.start(),
                        SIDES.end()
                    ),
                )
            })
    };
    let size = (side("rows")?, side("columns")?);
    match words.next() {
        Some((offset, _)) => Err(line.fault(offset, "the first line holds only the size, `N M`")),
        None => Ok(size),
    }
}

fn read_row(line: &Line<'_>, cells: &mut [bool]) -> Result<(), String> {
    let (width, bytes) = (cells.len(), line.text.as_bytes());
    // Nearly every row is clean, and this loop is many times quicker than the one below.
    if bytes.len() == width
        && bytes
            .iter()
            .fold(true, |clean, byte| clean & (byte | 1 == b'1'))
    {
        cells
            .iter_mut()
            .zip(bytes)
            .for_each(|(cell, byte)| *cell = *byte == b'1');
        return Ok(());
    }
    let mut filled = 0;
    for (offset, character) in line
        .text
        .char_indices()
        .filter(|(_, character)| !character.is_whitespace())
    {
        if !matches!(character, '0' | '1') {
            return Err(line.fault(
                offset,
                format!("`{}` is not a cell; write 0 or 1", character.escape_debug()),
            ));
        }
        let too_long = || {
            line.fault(
                offset,
                format!("the row has more than the {width} cells that the size says"),
            )
        };
        *cells.get_mut(filled).ok_or_else(too_long)? = character == '1';
        filled += 1;
    }
    if filled < width {
        return Err(line.fault_at_end(format!(
            "the row has {}, but the size says {width}",
            text::count(filled, "cell")
        )));
    }
    Ok(())
}
