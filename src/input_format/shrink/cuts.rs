//! Edits that take something out. Each lowers one count and drops a run of what that counts: tests,
//! elements, rows, columns, letters or vertices.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::draft::Draft;
use super::outline::{CellId, Outline, Term};
use super::references::{Orphans, References};
use crate::input_format::grammar::{Number, Operator};

/// Of a file with thousands of tests, only the largest are cut into until the others have gone.
const MOST_COUNTS: usize = 48;
/// A count is split into no more runs of one length, so that a large input gets few proposals.
const MOST_RUNS: Number = 128;
/// Up to this count, a run may start anywhere, and an edge is contracted toward either end.
const SMALL_COUNT: Number = 16;
/// The longest run that may start anywhere: enough for a pair of brackets, or to keep a parity.
const SHORT_RUN: Number = 3;
/// Each may cost a run of the program. The smallest get their turn once the input is smaller.
const MOST_CUTS: usize = 1500;

pub struct Cut {
    count: CellId,
    /// The indices that go, from 0.
    gone: Range<Number>,
    orphans: Orphans,
    /// About how many numbers and letters go with them.
    gain: Number,
}

pub fn largest_first(outline: &Outline) -> Vec<Cut> {
    let mut cuts = Vec::new();
    for (count, weight) in heaviest_counts(outline) {
        cuts.extend(cuts_of(count, weight, outline));
    }
    cuts.sort_by_key(|cut| Reverse(cut.gain));
    cuts.truncate(MOST_CUTS);
    cuts
}

/// The counts that can be lowered, each with how many numbers and letters depend on it.
fn heaviest_counts(outline: &Outline) -> Vec<(CellId, usize)> {
    let mut weights: BTreeMap<CellId, usize> = BTreeMap::new();
    for (id, cell) in outline.cells.iter().enumerate() {
        for sequence in &cell.counts {
            *weights.entry(id).or_default() += outline.sequences[*sequence].weight;
        }
        if let Some(count) = outline.indexed_by(id) {
            *weights.entry(count).or_default() += 1;
        }
    }
    let mut counts: Vec<_> = weights.into_iter().collect();
    counts.retain(|(count, _)| spare(*count, outline) > 0);
    counts.sort_by_key(|(_, weight)| Reverse(*weight));
    counts.truncate(MOST_COUNTS);
    counts
}

/// By how much a count can be lowered.
fn spare(count: CellId, outline: &Outline) -> Number {
    let least = outline.cells[count].least.value(&outline.values);
    outline.values[count].saturating_sub(least.unwrap_or(0).max(0))
}

fn cuts_of(count: CellId, weight: usize, outline: &Outline) -> Vec<Cut> {
    let total = outline.values[count];
    let references = References::to(count, outline);
    let edges = references.edges();
    let policies: &[Orphans] = if references.len() == 0 {
        &[Orphans::Kept]
    } else if edges.is_empty() {
        &[Orphans::Dropped, Orphans::MovedBack, Orphans::Kept]
    } else {
        &[Orphans::Contracted, Orphans::Dropped, Orphans::MovedBack]
    };
    let cut = |gone: Range<Number>, orphans| Cut {
        count,
        gain: (gone.end - gone.start).saturating_mul(weight as Number) / total,
        gone,
        orphans,
    };

    let mut cuts = Vec::new();
    for run in runs(total, spare(count, outline)) {
        cuts.extend(policies.iter().map(|orphans| cut(run.clone(), *orphans)));
    }
    if total <= SMALL_COUNT {
        let pairs: BTreeSet<_> = edges.iter().map(|it| references.ends_of(it)).collect();
        for [from, to] in pairs {
            if from != to {
                cuts.push(cut(from..from + 1, Orphans::MergedInto(to)));
                cuts.push(cut(to..to + 1, Orphans::MergedInto(from)));
            }
        }
    }
    cuts
}

/// Runs of at most `spare` out of `total` indices: halves, then quarters, and so on.
fn runs(total: Number, spare: Number) -> Vec<Range<Number>> {
    let mut runs = Vec::new();
    if spare > total / 2 {
        // All that can go, which ends the search at once where anything fails.
        runs.push(total - spare..total);
    }
    let mut length = (total / 2).clamp(1, spare);
    while length > 0 {
        let is_short = total <= SMALL_COUNT && length <= SHORT_RUN;
        let step = if is_short { 1 } else { length };
        // From the end, since what comes after a bug's cause seldom matters.
        let ends = (0..MOST_RUNS).map_while(|turn| total.checked_sub(step.checked_mul(turn)?));
        for end in ends.take_while(|end| *end > 0) {
            runs.push((end - length).max(0)..end);
        }
        if total / length >= MOST_RUNS {
            break;
        }
        length = if is_short { length - 1 } else { length / 2 };
    }
    let mut seen = BTreeSet::new();
    runs.retain(|run| seen.insert((run.start, run.end)));
    runs
}

impl Cut {
    /// `None` where the counts cannot be mended.
    pub fn apply(&self, draft: &mut Draft) -> Option<()> {
        let outline = draft.outline;
        draft.values[self.count] -= self.gone.end - self.gone.start;
        References::to(self.count, outline).renumber(&self.gone, self.orphans, draft);
        draft.mend_counts(self.count)?;
        for &id in &outline.cells[self.count].counts {
            // A tree's edges and a permutation's elements have gone with their values.
            if draft.dropped.contains_key(&id) {
                continue;
            }
            let sequence = &outline.sequences[id];
            let mut positions = BTreeSet::new();
            for position in 0..sequence.len() {
                if self.takes(position as Number, &sequence.length, draft)? {
                    positions.insert(position);
                }
            }
            draft.dropped.insert(id, positions);
        }
        Some(())
    }

    /// Whether the item at `position` goes from a sequence of this length.
    fn takes(&self, position: Number, length: &Term, draft: &Draft) -> Option<bool> {
        let before = &draft.outline.values;
        if let Term::Binary(rows, Operator::Multiply, columns) = length
            && let (Term::Cell(_), Term::Cell(_)) = (&**rows, &**columns)
        {
            // A grid that is written as one list.
            let width = columns.value(before)?;
            let row_goes = self.takes(position.checked_div(width)?, rows, draft)?;
            return Some(row_goes || self.takes(position % width, columns, draft)?);
        }
        let old_length = length.value(before)?;
        let new_length = length.value(&draft.values)?;
        let lost = old_length.checked_sub(new_length)?;
        // Measured from the end, for a list of `N-1` mostly has nothing for the first index.
        let lost_per_index = lost / (self.gone.end - self.gone.start);
        let items_after = (before[self.count] - self.gone.end).checked_mul(lost_per_index)?;
        let start = new_length.checked_sub(items_after)?.max(0);
        Some(position >= start && position - start < lost)
    }
}
