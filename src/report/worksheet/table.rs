//! What a sheet's headings and cells show about its columns.

use super::marks::number;
use crate::text::folded;

/// The first column with one of `names` for its heading, whatever its letter case and blanks.
pub fn column_named(header: &[String], names: &[&str]) -> Option<usize> {
    let names: Vec<String> = names.iter().map(|name| folded(name)).collect();
    header.iter().position(|it| names.contains(&folded(it)))
}

/// The header, and the rows that are students'.
pub struct Table<'a> {
    pub header: &'a [String],
    pub rows: Vec<&'a [String]>,
}

impl Table<'_> {
    pub fn has_rows(&self) -> bool {
        !self.rows.is_empty()
    }

    pub fn named(&self, names: &[&str]) -> Option<usize> {
        column_named(self.header, names)
    }

    pub fn cells(&self, column: usize) -> impl Iterator<Item = &str> {
        self.rows
            .iter()
            .map(move |row| row.get(column).map_or("", |cell| cell.trim()))
    }

    /// What every row has in `column`, if all have the same.
    fn constant(&self, column: usize) -> Option<&str> {
        let first = self.cells(column).next()?;
        self.cells(column).all(|it| it == first).then_some(first)
    }

    pub fn is_maximum(&self, column: usize) -> bool {
        self.constant(column).and_then(number).is_some()
    }

    pub fn is_scale(&self, column: usize) -> bool {
        self.constant(column).is_some_and(|it| it.contains('\n'))
    }

    pub fn is_email(&self, column: usize) -> bool {
        self.cells(column).any(|it| it.contains('@'))
    }

    pub fn is_time(&self, column: usize) -> bool {
        self.has_rows() && self.cells(column).all(|it| it == "-" || has_year(it))
    }

    pub fn times_from(&self, first: usize) -> Vec<usize> {
        let columns = first..self.header.len();
        columns.filter(|&column| self.is_time(column)).collect()
    }
}

/// Whether the cell could be a date with its time: it has a year, and three or more other numbers.
pub fn has_year(cell: &str) -> bool {
    let numbers: Vec<&str> = cell
        .split(|character: char| !character.is_ascii_digit())
        .filter(|it| !it.is_empty())
        .collect();
    numbers.len() >= 4 && numbers.iter().any(|it| it.len() == 4)
}
