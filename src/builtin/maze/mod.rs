//! Baekjoon 2178: the fewest cells on a path from the top left of a maze to its bottom right.

mod draw;
mod generate;
mod parse;
mod shapes;
#[cfg(test)]
mod tests;

use std::fmt;

pub use draw::{draw_svg, draw_text};
pub use generate::generate;

/// The numbers of rows and of columns that the problem allows.
const SIDES: std::ops::RangeInclusive<usize> = 2..=100;

/// A grid of open cells and walls. A *place* is a row and a column, and a *cell* is its index in
/// `open`.
#[derive(Debug, Clone, PartialEq)]
struct Maze {
    rows: usize,
    columns: usize,
    /// Row by row, with a wall all around so that a step needs no bounds check.
    open: Vec<bool>,
}

impl Maze {
    fn walled(rows: usize, columns: usize) -> Self {
        Self {
            rows,
            columns,
            open: vec![false; (rows + 2) * (columns + 2)],
        }
    }

    /// Asks `is_open` about each place in turn, row by row.
    fn from_fn(rows: usize, columns: usize, mut is_open: impl FnMut(usize, usize) -> bool) -> Self {
        let mut maze = Self::walled(rows, columns);
        for (row, column) in maze.places() {
            maze.set(row, column, is_open(row, column));
        }
        maze
    }

    fn places(&self) -> impl Iterator<Item = (usize, usize)> + use<> {
        let columns = self.columns;
        (0..self.rows).flat_map(move |row| (0..columns).map(move |column| (row, column)))
    }

    fn cell(&self, row: usize, column: usize) -> usize {
        (row + 1) * (self.columns + 2) + column + 1
    }

    fn place(&self, cell: usize) -> (usize, usize) {
        let width = self.columns + 2;
        (cell / width - 1, cell % width - 1)
    }

    fn transposed(&self) -> Self {
        Self::from_fn(self.columns, self.rows, |row, column| {
            self.is_open(column, row)
        })
    }

    fn is_open(&self, row: usize, column: usize) -> bool {
        self.open[self.cell(row, column)]
    }

    fn set(&mut self, row: usize, column: usize, open: bool) {
        let cell = self.cell(row, column);
        self.open[cell] = open;
    }

    fn exit(&self) -> usize {
        self.cell(self.rows - 1, self.columns - 1)
    }

    fn neighbours(&self, cell: usize) -> [usize; 4] {
        [
            cell - 1,
            cell - (self.columns + 2),
            cell + 1,
            cell + self.columns + 2,
        ]
    }

    /// Breadth-first search: for each cell, how many cells a shortest path to it has, or 0 where
    /// there is none. The largest maze has few enough cells for `u16`.
    fn distances(&self) -> Vec<u16> {
        let mut distance = vec![0; self.open.len()];
        let mut unseen = self.open.clone();
        let mut queue = Vec::with_capacity(self.open.len());
        let start = self.cell(0, 0);
        if unseen[start] {
            unseen[start] = false;
            distance[start] = 1;
            queue.push(start as u16);
        }
        let mut head = 0;
        while let Some(&cell) = queue.get(head) {
            head += 1;
            let further = distance[usize::from(cell)] + 1;
            for next in self.neighbours(cell.into()) {
                if unseen[next] {
                    unseen[next] = false;
                    distance[next] = further;
                    queue.push(next as u16);
                }
            }
        }
        distance
    }

    /// How many cells a shortest path to the exit has, if there is one.
    fn answer(&self) -> Option<u16> {
        let cells = self.distances()[self.exit()];
        (cells > 0).then_some(cells)
    }

    /// The cells of one shortest path, from the exit back to the start; empty if there is none.
    fn shortest_path(&self) -> Vec<usize> {
        let distance = self.distances();
        let mut cell = self.exit();
        if distance[cell] == 0 {
            return Vec::new();
        }
        let mut path = vec![cell];
        for nearer in (1..distance[cell]).rev() {
            cell = self
                .neighbours(cell)
                .into_iter()
                .find(|&neighbour| distance[neighbour] == nearer)
                .expect("the search reached the cell from a nearer one");
            path.push(cell);
        }
        path
    }
}

/// The input format, strictly.
impl fmt::Display for Maze {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(formatter, "{} {}", self.rows, self.columns)?;
        for row in 0..self.rows {
            let digits: String = (0..self.columns)
                .map(|column| if self.is_open(row, column) { '1' } else { '0' })
                .collect();
            writeln!(formatter, "{digits}")?;
        }
        Ok(())
    }
}

/// Solves a maze as people paste it.
pub fn solve(input: &[u8]) -> Result<u16, String> {
    parse::parse(input).map(|(_, answer)| answer)
}

/// Accepts only a solvable maze in exactly the judge's format.
pub fn validate(input: &[u8]) -> Result<(), String> {
    let (maze, _) = parse::parse(input)?;
    let strict = maze.to_string().into_bytes();
    if strict == input {
        return Ok(());
    }
    let offset = strict.iter().zip(input).take_while(|(a, b)| a == b).count();
    let before = &input[..offset];
    let line = before.iter().filter(|byte| **byte == b'\n').count() + 1;
    let column = before
        .iter()
        .rev()
        .take_while(|byte| **byte != b'\n')
        .count()
        + 1;
    let wanted = describe(strict.get(offset));
    let got = describe(input.get(offset));
    Err(format!(
        "line {line}, column {column}: the format has {wanted} here, not {got}"
    ))
}

fn describe(byte: Option<&u8>) -> String {
    match byte {
        Some(byte) => format!("`{}`", byte.escape_ascii()),
        None => "the end of the input".to_owned(),
    }
}
