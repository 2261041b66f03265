//! Makes a format of a shape and the tokens that its fields had.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range as Span;

use super::bounds::{Earlier, Range, between, binary, exactly, plus};
use super::columns::{Columns, extent};
use super::graph::{self, Graphs};
use super::rules::{self, Numbers};
use super::shape::{Count, Item, Length, RepeatId, Slot};
use super::words::{self, Decimals};
use crate::input_format::grammar::{
    Bounds, End, Expression, Field, Format, Kind, Number, Operator, Part, Relation, Repeat, Rule,
};

/// A field may depend on so many of the first fields in sight, and so many of the latest.
const FIRST_IN_SIGHT: usize = 3;
const LATEST_IN_SIGHT: usize = 3;
/// How far below zero the wider format goes, and how far above it at least.
const SMALL_NUMBER: Number = 9;
const SIZE_NAMES: &str = "NMKQLPRS";
const VALUE_NAMES: &str = "abcdefghijkpqrstwxyz";

/// How far a format goes.
#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    Shown,
    Wider,
}

pub fn assemble(shape: &[Item], columns: &Columns<'_>, reach: Reach) -> Format {
    let mut assembler = Assembler {
        columns,
        reach,
        sizes: BTreeSet::new(),
        names: BTreeMap::new(),
        in_sight: Vec::new(),
    };
    assembler.note_sizes(shape);
    let mut body = Body::default();
    assembler.add_items(shape, &mut body);
    for slot in body.words {
        let letters = words::letter_rules(&assembler.name(slot), columns.get(slot));
        body.parts.extend(letters.into_iter().map(Part::Rule));
    }
    Format { body: body.parts }
}

/// The parts of an input or of one round, with the fields that are directly among them.
#[derive(Default)]
struct Body<'c> {
    parts: Vec<Part>,
    numbers: Vec<(Slot, Numbers<'c>)>,
    words: Vec<Slot>,
    /// Where the first two fields are the ends of an edge.
    graphs: Option<Graphs>,
}

struct Assembler<'c> {
    columns: &'c Columns<'c>,
    reach: Reach,
    /// The fields that give lengths.
    sizes: BTreeSet<Slot>,
    names: BTreeMap<Slot, String>,
    /// The integer fields that the next one may depend on.
    in_sight: Vec<Slot>,
}

impl<'c> Assembler<'c> {
    fn note_sizes(&mut self, items: &[Item]) {
        for item in items {
            let length = match item {
                Item::Row {
                    list: Some(list), ..
                } => &list.length,
                Item::Block { length, body } => {
                    self.note_sizes(body);
                    length
                }
                _ => continue,
            };
            if let Length::Counted(count) = length {
                self.sizes.extend(count.slots());
            }
        }
    }

    fn name(&mut self, slot: Slot) -> String {
        if self.sizes.contains(&slot) {
            self.name_from(slot, SIZE_NAMES)
        } else {
            self.name_from(slot, VALUE_NAMES)
        }
    }

    /// A field's name. One that has none gets the first of these letters that is free.
    fn name_from(&mut self, slot: Slot, letters: &str) -> String {
        if let Some(name) = self.names.get(&slot) {
            return name.clone();
        }
        let name = letters
            .chars()
            .map(String::from)
            .find(|name| !self.names.values().any(|taken| taken == name))
            .unwrap_or_else(|| format!("{}{slot}", &letters[..1]));
        self.names.insert(slot, name.clone());
        name
    }

    /// The fields in sight, with their values at each token of `slot`.
    fn earlier(&self, slot: Slot) -> Vec<Earlier> {
        let mut earlier = Vec::new();
        for (index, known) in self.in_sight.iter().enumerate() {
            if index < FIRST_IN_SIGHT || index + LATEST_IN_SIGHT >= self.in_sight.len() {
                earlier.push(Earlier {
                    name: self.names[known].clone(),
                    values: self.columns.get(*known).values_at(self.columns.get(slot)),
                    is_size: self.sizes.contains(known),
                });
            }
        }
        earlier
    }

    fn add_items(&mut self, items: &[Item], body: &mut Body<'c>) {
        for item in items {
            match item {
                Item::Row { head, list } => {
                    let mut rules = self.add_fields(head.clone(), body);
                    if let Some(list) = list {
                        let mark = self.in_sight.len();
                        let mut round = Body::default();
                        let within = self.add_fields(list.group.clone(), &mut round);
                        round.parts.extend(within.into_iter().map(Part::Rule));
                        self.in_sight.truncate(mark);
                        rules.extend(self.add_repeat(
                            &list.length,
                            RepeatId::List(list.group.start),
                            round,
                            body,
                        ));
                    }
                    end_line(body, rules);
                }
                Item::Text(slot) => {
                    let rules = self.add_fields(*slot..slot + 1, body);
                    end_line(body, rules);
                }
                Item::Commands(commands) => {
                    let mut choices = Vec::new();
                    for command in commands {
                        let mark = self.in_sight.len();
                        let mut line = Body::default();
                        line.parts.push(Part::Keyword(command.word.clone()));
                        let rules = self.add_fields(command.arguments.clone(), &mut line);
                        end_line(&mut line, rules);
                        self.in_sight.truncate(mark);
                        choices.push(line.parts);
                    }
                    body.parts.push(Part::Choice(choices));
                }
                Item::Block {
                    length,
                    body: inner,
                } => {
                    let mark = self.in_sight.len();
                    let mut round = Body {
                        graphs: self.graphs(inner),
                        ..Body::default()
                    };
                    self.add_items(inner, &mut round);
                    self.in_sight.truncate(mark);
                    let rules = self.add_repeat(length, RepeatId::of_block(inner), round, body);
                    body.parts.extend(rules.into_iter().map(Part::Rule));
                }
            }
        }
    }

    /// What the graphs have in common, if each round of a block is an edge.
    fn graphs(&mut self, round: &[Item]) -> Option<Graphs> {
        let [Item::Row { head, list: None }] = round else {
            return None;
        };
        if head.len() < 2 {
            return None;
        }
        let from = self.columns.get(head.start);
        let to = self.columns.get(head.start + 1);
        let graphs = graph::recognise(from, to, &self.earlier(head.start))?;
        self.name_from(head.start, "u");
        self.name_from(head.start + 1, "v");
        Some(graphs)
    }

    /// Adds the single fields of one line, and returns the rules about them.
    fn add_fields(&mut self, slots: Span<Slot>, body: &mut Body<'c>) -> Vec<Rule> {
        let first_of_line = body.numbers.len();
        let mut found = Vec::new();
        for slot in slots.clone() {
            let name = self.name(slot);
            let column = self.columns.get(slot);
            let earlier = self.earlier(slot);
            let given_length = words::given_length(column, &earlier);
            let is_size = self.sizes.contains(&slot);
            if !column.is_integer() || given_length.is_some() && !is_size {
                let kind = self.other_kind(slot, given_length);
                if matches!(kind, Kind::Word { .. }) {
                    body.words.push(slot);
                }
                body.parts.push(Part::Field(Field { name, kind }));
                continue;
            }
            let numbers = Numbers {
                name: name.clone(),
                column,
                range: Range::of(&column.integers, &earlier, is_size),
                is_size,
            };
            let bounds = if let Some(graphs) = &body.graphs
                && slot < slots.start + 2
            {
                if graphs.is_ordered && slot > slots.start {
                    let from = Expression::Name(self.name(slots.start));
                    found.push(Rule::Compare(
                        from,
                        Relation::Less,
                        Expression::Name(name.clone()),
                    ));
                }
                graphs.vertices.clone()
            } else {
                if let Some(rule) = rules::remainder(&numbers) {
                    found.push(rule);
                }
                for (_, before) in &body.numbers[first_of_line..] {
                    if let Some(rule) = rules::unequal(before, &numbers) {
                        found.push(rule);
                    }
                }
                self.integer_bounds(&numbers, slots.clone())
            };
            let kind = Kind::Integer(bounds);
            body.parts.push(Part::Field(Field { name, kind }));
            body.numbers.push((slot, numbers));
            self.in_sight.push(slot);
        }
        found
    }

    fn integer_bounds(&self, numbers: &Numbers<'_>, line: Span<Slot>) -> Bounds {
        let Range { lower, upper } = &numbers.range;
        if self.reach == Reach::Shown {
            return numbers.range.shown();
        }
        // A size or a position below 1 is another kind of input, not a wider one.
        if numbers.is_size || upper.is_dependent() {
            return Bounds {
                least: lower.widened_to(lower.seen.min(1)),
                most: upper.widened_to(upper.seen),
            };
        }
        // The fields of a line get one range, so that any of them can tie or be the largest.
        let mut least = -SMALL_NUMBER;
        let mut most = SMALL_NUMBER;
        for slot in line {
            let (low, high) = extent(&self.columns.get(slot).integers);
            least = least.min(low);
            most = most.max(high);
        }
        Bounds {
            least: lower.widened_to(least),
            most: upper.widened_to(most),
        }
    }

    fn other_kind(&self, slot: Slot, given_length: Option<Bounds>) -> Kind {
        let column = self.columns.get(slot);
        if column.tokens.is_empty() {
            return Kind::Integer(between(0, 0));
        }
        if let Some(decimals) = Decimals::of(&column.tokens) {
            let (mut least, most) = extent(&decimals.units);
            if self.reach == Reach::Wider {
                least = least.min(-SMALL_NUMBER * Number::pow(10, decimals.places));
            }
            return Kind::Decimal {
                bounds: between(least, most),
                places: decimals.places,
                is_padded: decimals.is_padded,
            };
        }
        if given_length.is_none()
            && let Some(listed) = words::listed_words(column)
        {
            return listed;
        }
        Kind::Word {
            length: given_length.unwrap_or_else(|| words::seen_length(column, self.shortest())),
            alphabet: words::alphabet(column),
        }
    }

    /// The length that a word or a list may have, though none was seen that short.
    fn shortest(&self) -> Number {
        match self.reach {
            Reach::Shown => Number::MAX,
            Reach::Wider => 1,
        }
    }

    /// Adds a repeat of `round`, and returns the rules about it.
    fn add_repeat(
        &mut self,
        length: &Length,
        repeat: RepeatId,
        round: Body<'c>,
        body: &mut Body<'c>,
    ) -> Vec<Rule> {
        let found = self.list_rules(&round);
        let (rounds, end) = match length {
            Length::Counted(count) => (exactly(self.count(*count)), End::Count),
            Length::ToTheEnd => (self.seen_rounds(repeat), End::Exhausted),
            Length::Until(text) => (self.seen_rounds(repeat), End::Sentinel(text.clone())),
        };
        body.parts.push(Part::Repeat(Repeat {
            rounds,
            end,
            body: round.parts,
        }));
        found
    }

    fn count(&mut self, count: Count) -> Expression {
        match count {
            Count::Fixed(rounds) => Expression::Number(rounds as Number),
            Count::Field(slot, offset) => plus(self.field(slot), offset.into()),
            Count::Twice(slot) => {
                binary(Expression::Number(2), Operator::Multiply, self.field(slot))
            }
            Count::Sum(left, right) => binary(self.field(left), Operator::Add, self.field(right)),
            Count::Product(left, right) => {
                binary(self.field(left), Operator::Multiply, self.field(right))
            }
        }
    }

    fn field(&mut self, slot: Slot) -> Expression {
        Expression::Name(self.name(slot))
    }

    fn seen_rounds(&self, repeat: RepeatId) -> Bounds {
        let (least, most) = extent(self.columns.rounds(repeat));
        between(least.min(self.shortest()), most)
    }

    /// The rules about all rounds of a list or a block.
    fn list_rules(&mut self, round: &Body<'c>) -> Vec<Rule> {
        let mut found = Vec::new();
        let mut numbers = &round.numbers[..];
        if let Some(graphs) = &round.graphs
            && let [(_, from), (_, to), others @ ..] = numbers
        {
            found.extend(graphs.shapes.iter().map(|&shape| Rule::Graph {
                shape,
                from: from.name.clone(),
                to: to.name.clone(),
            }));
            numbers = others;
        }
        let mut has_key = false;
        for (slot, field) in numbers {
            let distinct = rules::distinct(&[field]);
            has_key |= distinct.is_some();
            // A permutation has its sum whatever its order.
            let sum = match distinct {
                Some(Rule::Permutation(_)) => None,
                _ => rules::sum(field, &self.earlier(*slot)),
            };
            found.extend([distinct, rules::sorted(field), sum].into_iter().flatten());
        }
        if !has_key
            && let [(_, first), (_, second), ..] = numbers
            && let Some(rule) = rules::distinct(&[first, second])
        {
            found.push(rule);
        }
        for &slot in &round.words {
            let name = self.name(slot);
            let column = self.columns.get(slot);
            found.extend(words::letter_rules(&name, column));
            if words::are_distinct(column) {
                found.push(Rule::Distinct(vec![name]));
            }
        }
        found
    }
}

fn end_line(body: &mut Body<'_>, rules: Vec<Rule>) {
    body.parts.push(Part::LineEnd);
    body.parts.extend(rules.into_iter().map(Part::Rule));
}
