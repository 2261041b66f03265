//! An input laid out for editing: its values in one row, and what depends on which of them.

use std::collections::HashSet;

use crate::input_format::evaluate;
use crate::input_format::grammar::{
    Bounds, End, Expression, Field, Format, GraphShape, Kind, Number, Operator, Part, Repeat, Rule,
};
use crate::input_format::record::{Record, Value};

/// A position in `Outline::cells`. An earlier cell never depends on a later one.
pub type CellId = usize;
/// A position in `Outline::sequences`.
pub type SequenceId = usize;

#[derive(Default)]
pub struct Outline {
    pub root: Vec<Node>,
    pub cells: Vec<Cell>,
    /// What each cell holds.
    pub values: Vec<Number>,
    pub sequences: Vec<Sequence>,
    /// The format's fields that the input has a value for, each once.
    pub fields: Vec<Field>,
    /// The names of the fields that a rule calls the start of an edge.
    pub edge_starts: HashSet<String>,
    /// The names of the fields whose rounds a rule forbids to repeat.
    pub never_repeated: HashSet<String>,
}

/// It stands for the `Value` at the same place in a record.
pub enum Node {
    Number(CellId),
    /// The cell holds the position of the word among these of its field.
    OneOf(CellId),
    /// A repeat or a word.
    Sequence(SequenceId),
    Chosen(usize, Vec<Node>),
    Nothing,
}

/// A number of the input, or the length of a sequence whose length the input does not state.
pub struct Cell {
    /// A position in `Outline::fields`. An unstated length has none.
    pub field: Option<usize>,
    pub least: Term,
    pub most: Term,
    /// The innermost round around it.
    pub round: Option<Round>,
    /// The sequences whose length depends on it.
    pub counts: Vec<SequenceId>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Round {
    pub sequence: SequenceId,
    pub position: usize,
}

pub struct Sequence {
    pub length: Term,
    pub items: Items,
    /// The innermost round around it.
    pub round: Option<Round>,
    /// The cells before this one are outside it.
    pub first_cell: CellId,
    /// How many numbers and letters it holds, at any depth.
    pub weight: usize,
}

pub enum Items {
    Rounds(Vec<Vec<Node>>),
    Letters { field: usize, letters: Vec<char> },
}

impl Sequence {
    pub fn len(&self) -> usize {
        match &self.items {
            Items::Rounds(rounds) => rounds.len(),
            Items::Letters { letters, .. } => letters.len(),
        }
    }
}

/// An expression whose names have been looked up.
#[derive(Clone)]
pub enum Term {
    Constant(Number),
    Cell(CellId),
    Binary(Box<Term>, Operator, Box<Term>),
    /// What only a rule may say. It has no value.
    Unknown,
}

impl Term {
    pub fn value(&self, values: &[Number]) -> Option<Number> {
        match self {
            Self::Constant(number) => Some(*number),
            Self::Cell(cell) => Some(values[*cell]),
            Self::Binary(left, operator, right) => {
                evaluate::apply(left.value(values)?, *operator, right.value(values)?)
            }
            Self::Unknown => None,
        }
    }

    /// The cells that it depends on, each once and in order.
    pub fn cells(&self) -> Vec<CellId> {
        match self {
            Self::Constant(_) | Self::Unknown => Vec::new(),
            Self::Cell(cell) => vec![*cell],
            Self::Binary(left, _, right) => {
                let mut cells = [left.cells(), right.cells()].concat();
                cells.sort_unstable();
                cells.dedup();
                cells
            }
        }
    }
}

impl Outline {
    /// `record` must have been read by `format`.
    pub fn of(format: &Format, record: &Record) -> Self {
        let mut builder = Builder::default();
        builder.outline.root = builder.body(&format.body, record, None);
        builder.outline
    }

    pub fn field_of(&self, cell: CellId) -> Option<&Field> {
        Some(&self.fields[self.cells[cell].field?])
    }

    /// The count that this cell is an index into: the `N` of `1..N` or of `0..N-1`.
    pub fn indexed_by(&self, cell: CellId) -> Option<CellId> {
        let is_integer = matches!(self.field_of(cell)?.kind, Kind::Integer(_));
        if !is_integer || !self.cells[cell].counts.is_empty() {
            return None;
        }
        match &self.cells[cell].most {
            Term::Cell(count) => Some(*count),
            Term::Binary(left, Operator::Subtract, right) => match (&**left, &**right) {
                (Term::Cell(count), Term::Constant(1)) => Some(*count),
                _ => None,
            },
            _ => None,
        }
    }
}

#[derive(Default)]
struct Builder<'a> {
    outline: Outline,
    /// What the names in reach stand for, the latest last.
    names: Vec<(&'a str, Term)>,
    /// The originals of `outline.fields`.
    fields: Vec<&'a Field>,
    /// The numbers and letters so far.
    weight: usize,
}

impl<'a> Builder<'a> {
    fn body(&mut self, parts: &'a [Part], record: &Record, round: Option<Round>) -> Vec<Node> {
        let names_outside = self.names.len();
        let mut nodes = Vec::with_capacity(parts.len());
        for (part, value) in parts.iter().zip(record) {
            nodes.push(match (part, value) {
                (Part::Field(field), _) => self.field(field, value, round),
                (Part::Repeat(repeat), Value::Rounds(rounds)) => self.repeat(repeat, rounds, round),
                (Part::Choice(bodies), Value::Chosen(chosen, record)) => {
                    Node::Chosen(*chosen, self.body(&bodies[*chosen], record, round))
                }
                (Part::Rule(rule), _) => {
                    self.note(rule);
                    Node::Nothing
                }
                _ => Node::Nothing,
            });
        }
        self.names.truncate(names_outside);
        nodes
    }

    fn field(&mut self, field: &'a Field, value: &Value, round: Option<Round>) -> Node {
        let position = self.position_of(field);
        self.weight += 1;
        match (&field.kind, value) {
            (Kind::Integer(bounds) | Kind::Decimal { bounds, .. }, Value::Number(number)) => {
                let cell = self.cell(Some(position), bounds, *number, round);
                self.names.push((&field.name, Term::Cell(cell)));
                Node::Number(cell)
            }
            (Kind::OneOf(words), Value::Text(text)) => {
                let bounds = Bounds {
                    least: Expression::Number(0),
                    most: Expression::Number(words.len() as Number - 1),
                };
                let chosen = words.iter().position(|word| word == text).unwrap_or(0);
                Node::OneOf(self.cell(Some(position), &bounds, chosen as Number, round))
            }
            (Kind::Word { length, .. }, Value::Text(text)) => {
                let letters: Vec<char> = text.chars().collect();
                let count = letters.len();
                let length = self.length(length, length.least == length.most, count, round);
                self.names.push((&field.name, length.clone()));
                let items = Items::Letters {
                    field: position,
                    letters,
                };
                let sequence = self.sequence(length, items, round);
                self.outline.sequences[sequence].weight = count;
                self.weight += count;
                Node::Sequence(sequence)
            }
            _ => Node::Nothing,
        }
    }

    fn repeat(&mut self, repeat: &'a Repeat, records: &[Record], round: Option<Round>) -> Node {
        let is_stated = repeat.end == End::Count || repeat.rounds.least == repeat.rounds.most;
        let length = self.length(&repeat.rounds, is_stated, records.len(), round);
        let sequence = self.sequence(length, Items::Rounds(Vec::new()), round);
        let weight_before = self.weight;
        let mut rounds = Vec::with_capacity(records.len());
        for (position, record) in records.iter().enumerate() {
            rounds.push(self.body(&repeat.body, record, Some(Round { sequence, position })));
        }
        self.outline.sequences[sequence].items = Items::Rounds(rounds);
        self.outline.sequences[sequence].weight = self.weight - weight_before;
        Node::Sequence(sequence)
    }

    /// A length that the input does not state gets a cell too, so that all are cut alike.
    fn length(
        &mut self,
        bounds: &Bounds,
        is_stated: bool,
        actual: usize,
        round: Option<Round>,
    ) -> Term {
        if is_stated {
            self.term(&bounds.least)
        } else {
            Term::Cell(self.cell(None, bounds, actual as Number, round))
        }
    }

    fn cell(
        &mut self,
        field: Option<usize>,
        bounds: &Bounds,
        value: Number,
        round: Option<Round>,
    ) -> CellId {
        self.outline.cells.push(Cell {
            field,
            least: self.term(&bounds.least),
            most: self.term(&bounds.most),
            round,
            counts: Vec::new(),
        });
        self.outline.values.push(value);
        self.outline.cells.len() - 1
    }

    fn sequence(&mut self, length: Term, items: Items, round: Option<Round>) -> SequenceId {
        let sequence = self.outline.sequences.len();
        for cell in length.cells() {
            self.outline.cells[cell].counts.push(sequence);
        }
        self.outline.sequences.push(Sequence {
            length,
            items,
            round,
            first_cell: self.outline.cells.len(),
            weight: 0,
        });
        sequence
    }

    fn term(&self, expression: &Expression) -> Term {
        match expression {
            Expression::Number(number) => Term::Constant(*number),
            Expression::Name(name) => match self.names.iter().rfind(|(known, _)| known == name) {
                Some((_, term)) => term.clone(),
                None => Term::Unknown,
            },
            Expression::Binary(left, operator, right) => Term::Binary(
                Box::new(self.term(left)),
                *operator,
                Box::new(self.term(right)),
            ),
            Expression::Sum(_) | Expression::Count(..) => Term::Unknown,
        }
    }

    fn position_of(&mut self, field: &'a Field) -> usize {
        if let Some(known) = self.fields.iter().position(|it| std::ptr::eq(*it, field)) {
            return known;
        }
        self.fields.push(field);
        self.outline.fields.push(field.clone());
        self.fields.len() - 1
    }

    fn note(&mut self, rule: &Rule) {
        match rule {
            Rule::Graph { shape, from, .. } => {
                self.outline.edge_starts.insert(from.clone());
                if *shape == GraphShape::Simple {
                    self.outline.never_repeated.insert(from.clone());
                }
            }
            Rule::Distinct(names) => self.outline.never_repeated.extend(names.iter().cloned()),
            Rule::Sorted { .. } | Rule::Permutation(_) | Rule::Compare(..) => {}
        }
    }
}
