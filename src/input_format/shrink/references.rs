//! The values that are indices into a count, such as the ends of edges, and what becomes of them
//! when some of the indices go.

use std::collections::{HashMap, HashSet, VecDeque};
use std::ops::Range;

use super::draft::Draft;
use super::outline::{CellId, Outline, Round};
use crate::input_format::grammar::Number;

/// What becomes of a value that refers to an index which goes.
#[derive(Clone, Copy)]
pub enum Orphans {
    /// Its round goes too, as an edge does with its vertex.
    Dropped,
    /// It moves along edges to the nearest vertex that stays, so what was connected still is.
    Contracted,
    /// It moves to this index, which contracts the edges to there.
    MergedInto(Number),
    /// It moves to the index before those that go, as the end of a range does.
    MovedBack,
    /// Nothing is renumbered, for a value up to `N` may be an amount and no index.
    Kept,
}

/// Two references that make up an edge.
pub struct Edge {
    round: Round,
    ends: [CellId; 2],
}

/// All the references to one count. An index counts from 0, whatever the input counts from.
pub struct References<'a> {
    outline: &'a Outline,
    count: CellId,
    cells: Vec<CellId>,
}

impl<'a> References<'a> {
    pub fn to(count: CellId, outline: &'a Outline) -> Self {
        let cells = (count..outline.cells.len())
            .filter(|cell| outline.indexed_by(*cell) == Some(count))
            .collect();
        Self {
            outline,
            count,
            cells,
        }
    }

    pub fn len(&self) -> usize {
        self.cells.len()
    }

    /// What the input calls the first index: 1 in `1..N`, and 0 in `0..N-1`.
    fn origin(&self, cell: CellId) -> Number {
        let values = &self.outline.values;
        let most = self.outline.cells[cell].most.value(values);
        most.map_or(1, |most| most - values[self.count] + 1)
    }

    fn index(&self, cell: CellId) -> Number {
        self.outline.values[cell] - self.origin(cell)
    }

    pub fn ends_of(&self, edge: &Edge) -> [Number; 2] {
        edge.ends.map(|cell| self.index(cell))
    }

    fn starts_with_one_of(&self, edge: &Edge, names: &HashSet<String>) -> bool {
        let field = self.outline.field_of(edge.ends[0]);
        field.is_some_and(|field| names.contains(&field.name))
    }

    /// The pairs of references in one round. Where a rule calls some of them edges, the others are
    /// queries.
    pub fn edges(&self) -> Vec<Edge> {
        let mut pairs = Vec::new();
        for ends in self.cells.windows(2) {
            if let Some(round) = self.removable_round(ends[0])
                && self.outline.cells[ends[0]].round == Some(round)
                && self.outline.cells[ends[1]].round == Some(round)
            {
                let ends = [ends[0], ends[1]];
                pairs.push(Edge { round, ends });
            }
        }
        let declared = &self.outline.edge_starts;
        if pairs.iter().any(|it| self.starts_with_one_of(it, declared)) {
            pairs.retain(|it| self.starts_with_one_of(it, declared));
        }
        pairs
    }

    /// The innermost round around `cell` that can go while the count stays.
    fn removable_round(&self, cell: CellId) -> Option<Round> {
        let mut round = self.outline.cells[cell].round?;
        loop {
            let sequence = &self.outline.sequences[round.sequence];
            if sequence.first_cell <= self.count {
                return None;
            }
            if !sequence.length.cells().is_empty() {
                return Some(round);
            }
            round = sequence.round?;
        }
    }

    /// Closes the gap that the indices `gone` leave.
    pub fn renumber(&self, gone: &Range<Number>, orphans: Orphans, draft: &mut Draft) {
        let heirs = match orphans {
            Orphans::Kept => return,
            Orphans::Contracted => self.nearest_that_stay(gone),
            Orphans::MergedInto(heir) => gone.clone().map(|index| (index, heir)).collect(),
            Orphans::Dropped | Orphans::MovedBack => HashMap::new(),
        };
        for &cell in &self.cells {
            let old = self.index(cell);
            let index = heirs.get(&old).copied().unwrap_or(old);
            let new = if index < gone.start {
                index
            } else if index >= gone.end {
                index - (gone.end - gone.start)
            } else {
                (gone.start - 1).max(0)
            };
            draft.values[cell] = new + self.origin(cell);
            if matches!(orphans, Orphans::Dropped)
                && gone.contains(&old)
                && let Some(round) = self.removable_round(cell)
            {
                draft.drop_round(round);
            }
        }
        if matches!(orphans, Orphans::Contracted | Orphans::MergedInto(_)) {
            self.drop_collapsed_edges(draft);
        }
    }

    /// For each vertex that goes, the nearest that stays, by a breadth-first search from those.
    fn nearest_that_stay(&self, gone: &Range<Number>) -> HashMap<Number, Number> {
        let mut neighbours: HashMap<Number, Vec<Number>> = HashMap::new();
        let mut arrivals = VecDeque::new();
        for edge in self.edges() {
            let [a, b] = self.ends_of(&edge);
            for (from, to) in [(a, b), (b, a)] {
                if !gone.contains(&to) {
                    continue;
                }
                if gone.contains(&from) {
                    neighbours.entry(from).or_default().push(to);
                } else {
                    arrivals.push_back((to, from));
                }
            }
        }
        let mut heirs = HashMap::new();
        while let Some((vertex, heir)) = arrivals.pop_front() {
            heirs.entry(vertex).or_insert(heir);
            for next in neighbours.remove(&vertex).unwrap_or_default() {
                arrivals.push_back((next, heir));
            }
        }
        heirs
    }

    /// Drops the edges that have become loops, and repeated ones where a rule forbids them.
    fn drop_collapsed_edges(&self, draft: &mut Draft) {
        let mut seen = HashSet::new();
        for edge in self.edges() {
            let [old_from, old_to] = self.ends_of(&edge);
            let [from, to] = edge.ends.map(|cell| draft.values[cell]);
            let is_new_loop = from == to && old_from != old_to;
            let is_repeated = !seen.insert((edge.round.sequence, from.min(to), from.max(to)));
            let must_be_single = self.starts_with_one_of(&edge, &self.outline.never_repeated);
            if is_new_loop || (is_repeated && must_be_single) {
                draft.drop_round(edge.round);
            }
        }
    }
}
