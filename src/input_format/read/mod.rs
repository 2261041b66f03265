//! Reads an input by its format, strictly and in one pass.

mod cursor;
mod field;
mod rules;
mod tally;

use std::fmt;

use self::cursor::{Cursor, Token};
use self::rules::Key;
use self::tally::{Seen, Tally};
use super::evaluate::Scope;
use super::grammar::{Bounds, End, Field, Format, Kind, MOST_ROUNDS, Number, Part, Repeat, Rule};
use super::print::{Printer, one_of};
use super::record::{Record, Value};

/// Rounds that take no input would let a short one be read for ever.
const MOST_EMPTY_ROUNDS: usize = 100_000;

/// The first place where an input departs from its format. Lines and columns count from 1.
#[derive(Debug, Clone, PartialEq)]
pub struct Misfit {
    pub line: usize,
    pub column: usize,
    pub message: String,
}

impl fmt::Display for Misfit {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            formatter,
            "line {}, column {}: {}",
            self.line, self.column, self.message
        )
    }
}

/// Is told each value, length and number of rounds, with the bounds that it kept.
type Observer<'o> = &'o mut dyn FnMut(&Bounds, Number);

impl Format {
    /// The values of an input that keeps every bound and rule.
    pub fn read(&self, input: &[u8]) -> Result<Record, Misfit> {
        Reader::new(self, input, true, &mut |_, _| {}).whole()
    }

    /// As [`Self::read`], but it keeps in memory only the values that a rule needs.
    pub fn check(&self, input: &[u8]) -> Result<(), Misfit> {
        self.observe(input, &mut |_, _| {})
    }

    pub(super) fn observe(&self, input: &[u8], observer: Observer<'_>) -> Result<(), Misfit> {
        Reader::new(self, input, false, observer).whole()?;
        Ok(())
    }
}

struct Reader<'f, 'i, 'o> {
    format: &'f Format,
    cursor: Cursor<'i>,
    scope: Scope<'f>,
    /// The same fields as in `scope`.
    seen: Vec<Seen<'f, 'i>>,
    tally: Tally<'f, 'i>,
    /// Without it, every record stays empty.
    keeps_values: bool,
    observer: Observer<'o>,
    empty_rounds: usize,
    /// Where the latest field starts.
    latest: usize,
}

impl<'f, 'i, 'o> Reader<'f, 'i, 'o> {
    fn new(
        format: &'f Format,
        input: &'i [u8],
        keeps_values: bool,
        observer: Observer<'o>,
    ) -> Self {
        let mut tally = Tally::default();
        tally.prepare(&format.body);
        Self {
            format,
            cursor: Cursor::new(input),
            scope: Scope::default(),
            seen: Vec::new(),
            tally,
            keeps_values,
            observer,
            empty_rounds: 0,
            latest: 0,
        }
    }

    fn whole(mut self) -> Result<Record, Misfit> {
        let record = self.body(&self.format.body)?;
        if !self.cursor.is_at_end() {
            return Err(self
                .cursor
                .expected("the end of the input", self.cursor.peek(false)));
        }
        Ok(record)
    }

    fn body(&mut self, body: &'f [Part]) -> Result<Record, Misfit> {
        let mark = self.scope.mark();
        let mut record = Vec::with_capacity(if self.keeps_values { body.len() } else { 0 });
        for part in body {
            let value = self.part(part)?;
            if self.keeps_values {
                record.push(value);
            }
        }
        self.scope.forget(mark);
        self.seen.truncate(mark);
        Ok(record)
    }

    fn part(&mut self, part: &'f Part) -> Result<Value, Misfit> {
        match part {
            Part::Field(field) => return self.field(field),
            Part::Repeat(repeat) => return self.repeat(repeat),
            Part::Choice(bodies) => return self.choice(bodies),
            Part::Keyword(word) => {
                let token = self.cursor.peek(false);
                if token.bytes != word.as_bytes() {
                    return Err(self.expected_one_of(std::slice::from_ref(word), token));
                }
                self.cursor.take(token);
            }
            Part::LineEnd => self.cursor.take_line_end()?,
            Part::Rule(rule) => self.rule(rule)?,
        }
        Ok(Value::Nothing)
    }

    fn field(&mut self, field: &'f Field) -> Result<Value, Misfit> {
        let (token, value) = field::read(field, &mut self.cursor, &self.scope)?;
        if let Some(bounds) = field.kind.bounds() {
            (self.observer)(bounds, value);
        }
        let key = match field.kind {
            Kind::Integer(_) | Kind::Decimal { .. } => Key::Number(value),
            Kind::Word { .. } | Kind::OneOf(_) => Key::Text(token.bytes),
        };
        self.latest = token.offset;
        self.scope.bind(&field.name, value);
        self.seen.push(Seen {
            name: &field.name,
            key,
            offset: token.offset,
        });
        self.tally.add(field, token, &self.seen, &self.scope);
        Ok(match key {
            Key::Number(number) => Value::Number(number),
            Key::Text(text) if self.keeps_values => {
                Value::Text(String::from_utf8_lossy(text).into_owned())
            }
            Key::Text(_) => Value::Nothing,
        })
    }

    fn repeat(&mut self, repeat: &'f Repeat) -> Result<Value, Misfit> {
        let Some((least, most)) = self.scope.range(&repeat.rounds) else {
            return Err(self.here("the count of a repeat overflows or divides by zero".to_owned()));
        };
        if most < 0 || least > MOST_ROUNDS {
            return Err(self.here(format!("a repeat cannot have {least} rounds")));
        }
        let most = most.min(MOST_ROUNDS);
        let is_over_lines = repeat.is_over_lines();
        let mut rounds = Vec::new();
        let mut count = 0;
        loop {
            let start = self.cursor.offset;
            let has_ended = match &repeat.end {
                End::Count => count == most,
                End::Exhausted if is_over_lines => self.cursor.is_at_end(),
                End::Exhausted => self.cursor.is_at_line_end(),
                End::Sentinel(sentinel) => self.take_sentinel(sentinel, is_over_lines)?,
            };
            if has_ended && count < least {
                let message = format!("the repeat ends after {count} of at least {least} rounds");
                return Err(self.cursor.misfit(start, message));
            }
            if has_ended {
                (self.observer)(&repeat.rounds, count);
                return Ok(Value::Rounds(rounds));
            }
            if count == most {
                let wanted = format!("the end of a repeat of at most {most} rounds");
                return Err(self.cursor.expected(&wanted, self.cursor.peek(false)));
            }
            let round = self.body(&repeat.body)?;
            if self.keeps_values {
                rounds.push(round);
            }
            count += 1;
            self.empty_rounds += usize::from(self.cursor.offset == start);
            if self.empty_rounds > MOST_EMPTY_ROUNDS {
                return Err(self.here("too many rounds are empty".to_owned()));
            }
        }
    }

    /// Tells whether it was there.
    fn take_sentinel(&mut self, sentinel: &str, is_whole_line: bool) -> Result<bool, Misfit> {
        let token = self.cursor.peek(is_whole_line);
        if self.cursor.is_at_end() {
            return Err(self.expected_one_of(&[sentinel.to_owned()], token));
        }
        if token.bytes != sentinel.as_bytes() {
            return Ok(false);
        }
        self.cursor.take(token);
        if is_whole_line {
            self.cursor.take_line_end()?;
        }
        Ok(true)
    }

    fn choice(&mut self, bodies: &'f [Vec<Part>]) -> Result<Value, Misfit> {
        let token = self.cursor.peek(false);
        for (index, body) in bodies.iter().enumerate() {
            if keyword_of(body).is_some_and(|word| word.as_bytes() == token.bytes) {
                return Ok(Value::Chosen(index, self.body(body)?));
            }
        }
        let words: Vec<_> = bodies
            .iter()
            .filter_map(|body| keyword_of(body).cloned())
            .collect();
        Err(self.expected_one_of(&words, token))
    }

    fn rule(&mut self, rule: &Rule) -> Result<(), Misfit> {
        self.tally.check(rule, &self.scope).map_err(|broken| {
            let rule = Printer::of(self.format).rule(rule);
            let message = format!("{rule} does not hold: {}", broken.reason);
            self.cursor
                .misfit(broken.offset.unwrap_or(self.latest), message)
        })
    }

    fn expected_one_of(&self, words: &[String], token: Token<'_>) -> Misfit {
        self.cursor.expected(&one_of(words, " or "), token)
    }

    fn here(&self, message: String) -> Misfit {
        self.cursor.misfit(self.cursor.offset, message)
    }
}

fn keyword_of(body: &[Part]) -> Option<&String> {
    match body.first()? {
        Part::Keyword(word) => Some(word),
        _ => None,
    }
}
