//! The shape of an input: its lines and lists, with nothing on what the tokens may be.

use std::ops::Range;

use super::lines::{Line, integer};

/// The number of a field. The fields of a shape are numbered in the order of the input.
pub type Slot = usize;

#[derive(Debug, Clone)]
pub enum Item {
    /// Single tokens, and perhaps a list after them.
    Row {
        head: Range<Slot>,
        list: Option<List>,
    },
    /// A line taken whole, with its blanks.
    Text(Slot),
    /// A line whose first token says what follows.
    Commands(Vec<Command>),
    Block {
        length: Length,
        body: Vec<Item>,
    },
}

/// Groups of tokens within one line.
#[derive(Debug, Clone)]
pub struct List {
    pub length: Length,
    pub group: Range<Slot>,
}

#[derive(Debug, Clone)]
pub struct Command {
    pub word: String,
    pub arguments: Range<Slot>,
}

/// How many rounds a list or a block has.
#[derive(Debug, Clone, PartialEq)]
pub enum Length {
    Counted(Count),
    ToTheEnd,
    Until(String),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Count {
    Fixed(usize),
    /// A field's value plus a number.
    Field(Slot, i64),
    Twice(Slot),
    Sum(Slot, Slot),
    Product(Slot, Slot),
}

impl Count {
    pub fn slots(self) -> Vec<Slot> {
        match self {
            Self::Fixed(_) => Vec::new(),
            Self::Field(slot, _) | Self::Twice(slot) => vec![slot],
            Self::Sum(left, right) | Self::Product(left, right) => vec![left, right],
        }
    }
}

impl Item {
    /// Whether it reads on to the end of a line or of the input.
    pub fn is_open_ended(&self) -> bool {
        match self {
            Self::Row { list, .. } => list
                .as_ref()
                .is_some_and(|it| it.length == Length::ToTheEnd),
            Self::Text(_) | Self::Commands(_) => false,
            Self::Block { length, body } => {
                *length == Length::ToTheEnd || body.iter().any(Self::is_open_ended)
            }
        }
    }
}

/// Tells the lists and blocks of one shape apart.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum RepeatId {
    /// By its first field.
    List(Slot),
    /// By its first field, and how many blocks within it start there too.
    Block(Slot, usize),
}

impl RepeatId {
    pub fn of_block(body: &[Item]) -> Self {
        let mut depth = 0;
        let mut first = body.first();
        while let Some(Item::Block { body, .. }) = first {
            depth += 1;
            first = body.first();
        }
        let slot = match first {
            Some(Item::Row { head, .. }) => head.start,
            Some(Item::Text(slot)) => *slot,
            Some(Item::Commands(commands)) => commands.first().map_or(0, |it| it.arguments.start),
            Some(Item::Block { .. }) | None => 0,
        };
        Self::Block(slot, depth)
    }
}

/// Is told what a [`Cursor`] passes, in the order of the input.
pub trait Observer<'t> {
    /// Long lists are passed over, but for their first group, unless this is true.
    const SEES_ALL: bool;

    fn token(&mut self, slot: Slot, token: &'t str);

    /// A list or a block starts. Each is closed before the one around it.
    fn open(&mut self) {}

    fn close(&mut self, _repeat: RepeatId, _rounds: usize) {}

    /// Called before each line. With `false`, the cursor gives up.
    fn may_go_on(&mut self) -> bool {
        true
    }
}

/// A place in one input, with the latest value of each single integer before it.
#[derive(Clone)]
pub struct Cursor<'t> {
    pub rest: &'t [Line<'t>],
    values: Vec<Option<i64>>,
}

impl<'t> Cursor<'t> {
    pub fn new(lines: &'t [Line<'t>]) -> Self {
        Self {
            rest: lines,
            values: Vec::new(),
        }
    }

    pub fn count(&self, count: Count) -> Option<usize> {
        let value = match count {
            Count::Fixed(rounds) => return Some(rounds),
            Count::Field(slot, offset) => self.value(slot)?.checked_add(offset)?,
            Count::Twice(slot) => self.value(slot)?.checked_mul(2)?,
            Count::Sum(left, right) => self.value(left)?.checked_add(self.value(right)?)?,
            Count::Product(left, right) => self.value(left)?.checked_mul(self.value(right)?)?,
        };
        value.try_into().ok()
    }

    /// How many of the lines ahead a block of one-line rounds would take.
    pub fn lines_within(&self, length: &Length) -> Option<usize> {
        match length {
            Length::Counted(count) => self.count(*count).filter(|&it| it <= self.rest.len()),
            Length::ToTheEnd => Some(self.rest.len()),
            Length::Until(_) => self.rest.len().checked_sub(1),
        }
    }

    fn value(&self, slot: Slot) -> Option<i64> {
        *self.values.get(slot)?
    }

    /// Moves past one item. `None` where the input does not have that shape.
    pub fn pass<O: Observer<'t>>(&mut self, item: &Item, observer: &mut O) -> Option<()> {
        match item {
            Item::Row { head, list } => {
                let line = self.next_line(observer)?;
                let (single, others) = line.tokens.split_at_checked(head.len())?;
                self.pass_single(head.clone(), single, observer);
                match list {
                    Some(list) => self.pass_list(list, others, observer)?,
                    None if others.is_empty() => {}
                    None => return None,
                }
            }
            Item::Text(slot) => {
                let line = self.next_line(observer)?;
                observer.token(*slot, line.text);
            }
            Item::Commands(commands) => {
                let (word, arguments) = self.next_line(observer)?.tokens.split_first()?;
                let command = commands.iter().find(|it| it.word == *word)?;
                if arguments.len() != command.arguments.len() {
                    return None;
                }
                self.pass_single(command.arguments.clone(), arguments, observer);
            }
            Item::Block { length, body } => self.pass_block(length, body, observer)?,
        }
        Some(())
    }

    fn next_line(&mut self, observer: &mut impl Observer<'t>) -> Option<&'t Line<'t>> {
        if !observer.may_go_on() {
            return None;
        }
        self.rest.split_off_first()
    }

    fn pass_single(
        &mut self,
        slots: Range<Slot>,
        tokens: &[&'t str],
        observer: &mut impl Observer<'t>,
    ) {
        if self.values.len() < slots.end {
            self.values.resize(slots.end, None);
        }
        for (slot, token) in slots.zip(tokens) {
            self.values[slot] = integer(token);
            observer.token(slot, token);
        }
    }

    fn pass_list<O: Observer<'t>>(
        &self,
        list: &List,
        tokens: &[&'t str],
        observer: &mut O,
    ) -> Option<()> {
        let width = list.group.len();
        let mut tokens = tokens;
        match &list.length {
            Length::Counted(count) => {
                if self.count(*count)?.checked_mul(width)? != tokens.len() {
                    return None;
                }
            }
            Length::ToTheEnd => {}
            Length::Until(sentinel) => {
                if tokens.split_off_last()? != sentinel {
                    return None;
                }
            }
        }
        let seen = if O::SEES_ALL { tokens.len() } else { width };
        observer.open();
        for (slot, token) in list.group.clone().cycle().zip(tokens).take(seen) {
            observer.token(slot, token);
        }
        observer.close(RepeatId::List(list.group.start), tokens.len() / width);
        Some(())
    }

    fn pass_block(
        &mut self,
        length: &Length,
        body: &[Item],
        observer: &mut impl Observer<'t>,
    ) -> Option<()> {
        let most_lines = self.lines_within(length)?;
        observer.open();
        let mut rounds = 0;
        loop {
            let is_over = match length {
                Length::Counted(_) => rounds == most_lines,
                Length::ToTheEnd => self.rest.is_empty(),
                Length::Until(sentinel) => self.rest.first()?.text == sentinel,
            };
            if is_over {
                break;
            }
            rounds += 1;
            let lines_before = self.rest.len();
            for item in body {
                self.pass(item, observer)?;
            }
            if self.rest.len() == lines_before {
                return None;
            }
        }
        observer.close(RepeatId::of_block(body), rounds);
        if matches!(length, Length::Until(_)) {
            self.next_line(observer)?;
        }
        Some(())
    }
}
