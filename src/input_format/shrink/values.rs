//! Edits that keep an input's shape, and make its numbers and letters simpler.

use std::collections::{BTreeMap, BTreeSet};

use super::draft::Draft;
use super::outline::{CellId, Items, Outline, SequenceId};
use crate::input_format::grammar::{Kind, Number};

/// Changing single numbers or letters is worth its many runs only for this many of each.
const MOST_SINGLES: usize = 100;
/// A number this near its simplest is lowered by one. From afar, that would take millions of steps.
const NEAR: Number = 16;
/// A letter is replaced by one of the first few of its alphabet, as most bugs need no more.
const SIMPLE_LETTERS: usize = 3;
/// Numbers that are divided together keep their order and roughly their ratios.
const DIVISORS: [Number; 3] = [1000, 10, 2];

pub enum Lowering {
    /// The numbers of one field, or with `None` of all fields.
    Together {
        field: Option<usize>,
        how: Together,
    },
    /// Every number that has this value, so that ties survive.
    Equal {
        from: Number,
        to: Number,
    },
    Number {
        cell: CellId,
        to: Number,
    },
    /// These two letters change places in every word, so that what was equal or different still is.
    Swap(char, char),
    /// This letter, in every word.
    Letters {
        from: char,
        to: char,
    },
    Letter {
        word: SequenceId,
        position: usize,
        to: char,
    },
}

#[derive(Clone, Copy)]
pub enum Together {
    ToSimplest,
    /// To the simplest numbers that have the same order and signs.
    ByRank,
    DividedBy(Number),
}

/// Those that change many values come before those that change one.
pub fn widest_first(outline: &Outline) -> Vec<Lowering> {
    let cells = free_cells(outline, None);
    let mut lowerings = Vec::new();
    let fields: BTreeSet<_> = cells.iter().map(|it| outline.cells[*it].field).collect();
    let mut groups: Vec<_> = fields.into_iter().collect();
    if groups.len() > 1 {
        groups.insert(0, None);
    }
    let ways = [Together::ToSimplest, Together::ByRank];
    for how in ways.into_iter().chain(DIVISORS.map(Together::DividedBy)) {
        lowerings.extend(
            groups
                .iter()
                .map(|&field| Lowering::Together { field, how }),
        );
    }

    let mut by_value: BTreeMap<Number, Vec<CellId>> = BTreeMap::new();
    for &cell in &cells {
        by_value.entry(outline.values[cell]).or_default().push(cell);
    }
    let ties = by_value.iter().rev().filter(|(_, equal)| equal.len() > 1);
    for (&from, equal) in ties.take(MOST_SINGLES) {
        for to in simpler_numbers(from, simplest(equal[0], outline)) {
            lowerings.push(Lowering::Equal { from, to });
        }
    }
    for &cell in cells.iter().take(MOST_SINGLES) {
        for to in simpler_numbers(outline.values[cell], simplest(cell, outline)) {
            lowerings.push(Lowering::Number { cell, to });
        }
    }
    lowerings.extend(respellings(outline));
    lowerings
}

/// The cells that count nothing, of one field or of all.
fn free_cells(outline: &Outline, field: Option<usize>) -> Vec<CellId> {
    let mut free = Vec::new();
    for (id, cell) in outline.cells.iter().enumerate() {
        if cell.counts.is_empty() && (field.is_none() || cell.field == field) {
            free.push(id);
        }
    }
    free
}

/// The value within a cell's bounds that is nearest to zero.
fn simplest(cell: CellId, outline: &Outline) -> Number {
    let cell = &outline.cells[cell];
    let least = cell.least.value(&outline.values).unwrap_or(0);
    let most = cell.most.value(&outline.values).unwrap_or(0);
    least.max(0).min(most)
}

/// A few numbers from `simplest` toward `value`, round ones where it is far.
fn simpler_numbers(value: Number, simplest: Number) -> Vec<Number> {
    let size = value.saturating_abs();
    let floor = simplest.saturating_abs();
    let unit = Number::pow(10, size.checked_ilog10().unwrap_or(0));
    let mut sizes = BTreeSet::from([
        floor,
        floor.saturating_add(1),
        floor.saturating_add(2),
        size / 10,
        size / 2,
        unit - 1,
        (size - 1) / unit * unit,
    ]);
    if size - floor <= NEAR {
        sizes.insert(size - 1);
    }
    let smaller = sizes.into_iter().filter(|it| (floor..size).contains(it));
    let mut numbers: Vec<Number> = smaller.map(|it| it * value.signum()).collect();
    if value < 0 && simplest == 0 {
        numbers.push(size);
    }
    numbers
}

fn respellings(outline: &Outline) -> Vec<Lowering> {
    let alphabets: Vec<_> = outline
        .fields
        .iter()
        .map(|it| first_letters(&it.kind))
        .collect();
    let mut replacements = BTreeSet::new();
    let mut singles = Vec::new();
    for (word, sequence) in outline.sequences.iter().enumerate() {
        let Items::Letters { field, letters } = &sequence.items else {
            continue;
        };
        for (position, &from) in letters.iter().enumerate() {
            for &to in alphabets[*field].iter().filter(|to| **to < from) {
                replacements.insert((from, to));
                if singles.len() < MOST_SINGLES * SIMPLE_LETTERS {
                    singles.push(Lowering::Letter { word, position, to });
                }
            }
        }
    }
    let mut lowerings = Vec::new();
    for (from, to) in replacements.into_iter().take(MOST_SINGLES) {
        lowerings.push(Lowering::Letters { from, to });
        lowerings.push(Lowering::Swap(from, to));
    }
    lowerings.extend(singles);
    lowerings
}

/// The simplest letters of a word's alphabet. A blank is none of them, since nobody could see it.
fn first_letters(kind: &Kind) -> Vec<char> {
    let Kind::Word { alphabet, .. } = kind else {
        return Vec::new();
    };
    let visible: BTreeSet<char> = alphabet.iter().copied().filter(|it| *it != ' ').collect();
    visible.into_iter().take(SIMPLE_LETTERS).collect()
}

impl Lowering {
    pub fn apply(&self, draft: &mut Draft) {
        match *self {
            Self::Together { field, how } => how.apply(&free_cells(draft.outline, field), draft),
            Self::Equal { from, to } => {
                for cell in free_cells(draft.outline, None) {
                    if draft.values[cell] == from {
                        draft.values[cell] = to;
                    }
                }
            }
            Self::Number { cell, to } => draft.values[cell] = to,
            Self::Swap(a, b) => replace_letters(&BTreeMap::from([(a, b), (b, a)]), draft),
            Self::Letters { from, to } => replace_letters(&BTreeMap::from([(from, to)]), draft),
            Self::Letter { word, position, to } => {
                if let Items::Letters { letters, .. } = &draft.outline.sequences[word].items {
                    let mut letters = letters.clone();
                    letters[position] = to;
                    draft.respelled.insert(word, letters);
                }
            }
        }
    }
}

fn replace_letters(replacements: &BTreeMap<char, char>, draft: &mut Draft) {
    for (word, sequence) in draft.outline.sequences.iter().enumerate() {
        if let Items::Letters { letters, .. } = &sequence.items {
            let replaced = letters.iter().map(|it| *replacements.get(it).unwrap_or(it));
            draft.respelled.insert(word, replaced.collect());
        }
    }
}

impl Together {
    /// What falls outside its bounds is brought back when the draft is mended.
    fn apply(self, cells: &[CellId], draft: &mut Draft) {
        match self {
            Self::ToSimplest => {
                for &cell in cells {
                    draft.values[cell] = 0;
                }
            }
            Self::DividedBy(divisor) => {
                for &cell in cells {
                    draft.values[cell] /= divisor;
                }
            }
            Self::ByRank => rank(cells, draft),
        }
    }
}

fn rank(cells: &[CellId], draft: &mut Draft) {
    let floors = cells.iter().map(|cell| simplest(*cell, draft.outline));
    let first_positive = floors.min().unwrap_or(0).max(1);
    let mut sorted: Vec<Number> = cells.iter().map(|cell| draft.values[*cell]).collect();
    sorted.sort_unstable();
    sorted.dedup();
    let negative = sorted.partition_point(|value| *value < 0) as Number;
    let not_positive = sorted.partition_point(|value| *value <= 0) as Number;
    for &cell in cells {
        let value = draft.values[cell];
        let rank = sorted.partition_point(|other| *other < value) as Number;
        draft.values[cell] = if value > 0 {
            first_positive + (rank - not_positive)
        } else {
            rank - negative
        };
    }
}
