//! Baekjoon 2178: the fewest cells on a path from the top left of a maze to its bottom right.

mod draw;
mod generate;
mod parse;
#[cfg(test)]
mod tests;

use std::fmt;

pub use draw::{draw_svg, draw_text};
pub use generate::generate;

const SIDES: std::ops::RangeInclusive<usize> = 2..=100;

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

    /// Breadth-first search: for each cell, the cells on a shortest path to it, or 0.
    fn distances(&self) -> Vec<u16> {
        let mut distance = vec![0; self.open.len()];
        let mut unseen = self.open.clone();
        let mut queue = Vec::with_capacity(self.open.len());
        let start = self.cell(0, 0);
        if std::mem::take(&mut unseen[start]) {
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

    fn answer(&self) -> Option<u16> {
        Some(self.distances()[self.exit()]).filter(|cells| *cells > 0)
    }

    /// The cells of one shortest path, from the exit back to the start.
    fn shortest_path(&self) -> Vec<usize> {
        let distance = self.distances();
        let before = |cell: &usize| {
            let nearer =
                |next: &usize| distance[*next] > 0 && distance[*next] + 1 == distance[*cell];
            self.neighbours(*cell).into_iter().find(nearer)
        };
        std::iter::successors(Some(self.exit()).filter(|exit| distance[*exit] > 0), before)
            .collect()
    }
}

/// The input format, strictly.
impl fmt::Display for Maze {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(formatter, "{} {}", self.rows, self.columns)?;
        (0..self.rows).try_for_each(|row| {
            let digits: String = (0..self.columns)
                .map(|column| if self.is_open(row, column) { '1' } else { '0' })
                .collect();
            writeln!(formatter, "{digits}")
        })
    }
}

/// Solves a maze as people paste it.
pub fn solve(input: &[u8]) -> Result<u16, String> {
    parse::parse(input).map(|(_, answer)| answer)
}

/// Accepts only a solvable maze in exactly the judge's format.
pub fn validate(input: &[u8]) -> Result<(), String> {
    let strict = parse::parse(input)?.0.to_string().into_bytes();
    if strict == input {
        return Ok(());
    }
    let same = &input[..strict.iter().zip(input).take_while(|(a, b)| a == b).count()];
    let line = same.iter().filter(|byte| **byte == b'\n').count() + 1;
    let column = same.iter().rev().take_while(|byte| **byte != b'\n').count() + 1;
    let describe = |byte: Option<&u8>| {
        byte.map_or("the end of the input".into(), |byte| {
            format!("`{}`", byte.escape_ascii())
        })
    };
    let (wanted, got) = (
        describe(strict.get(same.len())),
        describe(input.get(same.len())),
    );
    Err(format!(
        "line {line}, column {column}: the format has {wanted} here, not {got}"
    ))
}
