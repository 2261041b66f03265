//! An input while it is edited, and how it is made whole again.

use std::collections::{BTreeMap, BTreeSet};

use super::outline::{CellId, Items, Node, Outline, Round, SequenceId, Term};
use crate::input_format::grammar::{Kind, Number};
use crate::input_format::record::{Record, Value};

pub struct Draft<'a> {
    pub outline: &'a Outline,
    /// What each cell holds.
    pub values: Vec<Number>,
    /// The positions that each sequence loses.
    pub dropped: BTreeMap<SequenceId, BTreeSet<usize>>,
    /// The words that have other letters, as many as before.
    pub respelled: BTreeMap<SequenceId, Vec<char>>,
}

impl<'a> Draft<'a> {
    pub fn of(outline: &'a Outline) -> Self {
        Self {
            outline,
            values: outline.values.clone(),
            dropped: BTreeMap::new(),
            respelled: BTreeMap::new(),
        }
    }

    pub fn drop_round(&mut self, round: Round) {
        let positions = self.dropped.entry(round.sequence).or_default();
        positions.insert(round.position);
    }

    /// Lowers the counts of the sequences that have lost rounds, but for those that `settled`
    /// counts. A list of the same length beside such a sequence loses the same positions.
    pub fn mend_counts(&mut self, settled: CellId) -> Option<()> {
        let sequences = &self.outline.sequences;
        for (sequence, positions) in self.dropped.clone() {
            let counts = sequences[sequence].length.cells();
            if counts.contains(&settled) {
                continue;
            }
            let count = *counts.last()?;
            for &other in &self.outline.cells[count].counts {
                if sequences[other].len() == sequences[sequence].len() {
                    self.dropped.entry(other).or_default().extend(&positions);
                }
            }
            let left = sequences[sequence].len() - self.dropped[&sequence].len();
            self.lower_count(count, &sequences[sequence].length, left as Number)?;
        }
        Some(())
    }

    /// Finds the largest value of `count` at which `length` is at most `left`. It bisects, since
    /// the count of a list of `min(N, 10)` may be far above its length.
    fn lower_count(&mut self, count: CellId, length: &Term, left: Number) -> Option<()> {
        let mut low = 0;
        let mut high = self.values[count];
        while low < high {
            let middle = high - (high - low) / 2;
            self.values[count] = middle;
            if length.value(&self.values)? <= left {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        self.values[count] = low;
        Some(())
    }

    /// The record, with each value brought within its bounds and each sequence cut down to its
    /// count. There is none where a sequence has become too short.
    pub fn mended(mut self) -> Option<Record> {
        for (id, cell) in self.outline.cells.iter().enumerate() {
            // Bounds may have no value in a round that is dropped anyway.
            if let Some(least) = cell.least.value(&self.values)
                && let Some(most) = cell.most.value(&self.values)
            {
                self.values[id] = self.values[id].max(least).min(most);
            }
        }
        self.record(&self.outline.root)
    }

    fn record(&self, nodes: &[Node]) -> Option<Record> {
        nodes.iter().map(|node| self.value(node)).collect()
    }

    fn value(&self, node: &Node) -> Option<Value> {
        match node {
            Node::Number(cell) => Some(Value::Number(self.values[*cell])),
            Node::OneOf(cell) => {
                let Kind::OneOf(words) = &self.outline.field_of(*cell)?.kind else {
                    return None;
                };
                let word = words.get(usize::try_from(self.values[*cell]).ok()?)?;
                Some(Value::Text(word.clone()))
            }
            Node::Sequence(sequence) => self.sequence(*sequence),
            Node::Chosen(chosen, nodes) => Some(Value::Chosen(*chosen, self.record(nodes)?)),
            Node::Nothing => Some(Value::Nothing),
        }
    }

    fn sequence(&self, id: SequenceId) -> Option<Value> {
        let sequence = &self.outline.sequences[id];
        let length = usize::try_from(sequence.length.value(&self.values)?).ok()?;
        let dropped = self.dropped.get(&id);
        let kept: Vec<usize> = (0..sequence.len())
            .filter(|position| !dropped.is_some_and(|it| it.contains(position)))
            .collect();
        let kept = kept.get(..length)?.iter();
        match &sequence.items {
            Items::Rounds(rounds) => {
                let records = kept.map(|position| self.record(&rounds[*position]));
                Some(Value::Rounds(records.collect::<Option<_>>()?))
            }
            Items::Letters { letters, .. } => {
                let letters = self.respelled.get(&id).unwrap_or(letters);
                Some(Value::Text(kept.map(|it| letters[*it]).collect()))
            }
        }
    }
}
