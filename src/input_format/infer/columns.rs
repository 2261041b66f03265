//! All the tokens of each field, and where they stood.

use std::collections::BTreeMap;
use std::ops::Range;

use super::lines::{Line, integer};
use super::shape::{Cursor, Item, Observer, RepeatId, Slot};
use crate::input_format::grammar::Number;

/// One field's tokens over all inputs.
#[derive(Default)]
pub struct Column<'t> {
    pub tokens: Vec<&'t str>,
    /// Empty unless every token is an integer.
    pub integers: Vec<Number>,
    /// The tokens of each list or block that the field is directly in, or else of each input.
    pub lists: Vec<Range<usize>>,
    /// For each token, how many of any field came before it.
    positions: Vec<usize>,
    latest_list: usize,
}

impl Column<'_> {
    pub fn is_integer(&self) -> bool {
        !self.integers.is_empty()
    }

    /// For each token of `later`, the value that this integer field had there.
    pub fn values_at(&self, later: &Column<'_>) -> Vec<Number> {
        let mut index = 0;
        let mut values = Vec::with_capacity(later.positions.len());
        for position in &later.positions {
            while self
                .positions
                .get(index + 1)
                .is_some_and(|it| it < position)
            {
                index += 1;
            }
            values.push(self.integers[index]);
        }
        values
    }
}

#[derive(Default)]
pub struct Columns<'t> {
    columns: Vec<Column<'t>>,
    /// Stands for a field of a list that was always empty.
    empty: Column<'t>,
    rounds: BTreeMap<RepeatId, Vec<Number>>,
    open_lists: Vec<usize>,
    lists_opened: usize,
    tokens_seen: usize,
}

impl<'t> Columns<'t> {
    /// `None` unless every input has the shape.
    pub fn gather(shape: &[Item], inputs: &'t [Vec<Line<'t>>]) -> Option<Self> {
        let mut columns = Self::default();
        for input in inputs {
            let mut cursor = Cursor::new(input);
            columns.open();
            for item in shape {
                cursor.pass(item, &mut columns)?;
            }
            columns.open_lists.clear();
            if !cursor.rest.is_empty() {
                return None;
            }
        }
        for column in &mut columns.columns {
            let integers: Option<Vec<Number>> = column
                .tokens
                .iter()
                .map(|token| integer(token).map(Number::from))
                .collect();
            column.integers = integers.unwrap_or_default();
        }
        Some(columns)
    }

    /// How many rounds a list or a block had, each time.
    pub fn rounds(&self, repeat: RepeatId) -> &[Number] {
        self.rounds.get(&repeat).map_or(&[], Vec::as_slice)
    }

    pub fn get(&self, slot: Slot) -> &Column<'t> {
        self.columns.get(slot).unwrap_or(&self.empty)
    }
}

impl<'t> Observer<'t> for Columns<'t> {
    const SEES_ALL: bool = true;

    fn token(&mut self, slot: Slot, token: &'t str) {
        if self.columns.len() <= slot {
            self.columns.resize_with(slot + 1, Column::default);
        }
        let column = &mut self.columns[slot];
        let list = self.open_lists.last().copied().unwrap_or_default();
        let index = column.tokens.len();
        match column.lists.last_mut() {
            Some(latest) if column.latest_list == list => latest.end += 1,
            _ => column.lists.push(index..index + 1),
        }
        column.latest_list = list;
        column.tokens.push(token);
        column.positions.push(self.tokens_seen);
        self.tokens_seen += 1;
    }

    fn open(&mut self) {
        self.lists_opened += 1;
        self.open_lists.push(self.lists_opened);
    }

    fn close(&mut self, repeat: RepeatId, rounds: usize) {
        self.rounds
            .entry(repeat)
            .or_default()
            .push(rounds as Number);
        self.open_lists.pop();
    }
}

/// The least and the most of some values, or zeros for none.
pub fn extent(values: &[Number]) -> (Number, Number) {
    let least = values.iter().copied().min().unwrap_or(0);
    let most = values.iter().copied().max().unwrap_or(0);
    (least, most)
}
