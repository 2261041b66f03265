//! Fields and their bounds.

use std::ops::Range;

use super::expression::Scaled;
use super::tokens::{LARGEST_NUMBER, Token};
use super::{Parsed, Parser, RESERVED, UsedUp, fault};
use crate::input_format::evaluate::Scope;
use crate::input_format::grammar::{Bounds, Field, Kind, MOST_ROUNDS};

impl Parser<'_> {
    pub(super) fn field(&mut self) -> Parsed<Field> {
        let span = self.span();
        let name = self.name()?;
        if RESERVED.contains(&name) {
            let help = "name the field differently; a repeat starts with its count, as in `N lines:` or `1..100 lines:`";
            return fault(span, format!("`{name}` is a word of the language"), help);
        }
        if self.in_sight.iter().any(|field| field.name == name) {
            return fault(
                span,
                format!("`{name}` is declared twice"),
                "name this field differently",
            );
        }
        self.expect(":", "write a field as N:1..100")?;
        let field = Field {
            name: name.to_owned(),
            kind: self.kind()?,
        };
        self.in_sight.push(field.clone());
        Ok(field)
    }

    fn kind(&mut self) -> Parsed<Kind> {
        match self.peek().cloned() {
            Some(Token::Text(_)) => {
                let mut words = vec![self.word()?];
                while self.take("|") {
                    words.push(self.word()?);
                }
                Ok(Kind::OneOf(words))
            }
            Some(Token::Alphabet(alphabet)) => {
                const HELP: &str =
                    "give the word's length, as in [a-z]{1..20}; a range of numbers is 1..20";
                self.position += 1;
                self.expect("{", HELP)?;
                let length = self.size()?;
                self.expect("}", HELP)?;
                if alphabet.contains(&' ') {
                    self.used_up = Some(UsedUp::Line);
                }
                Ok(Kind::Word { length, alphabet })
            }
            _ => self.number_kind(),
        }
    }

    fn number_kind(&mut self) -> Parsed<Kind> {
        let is_padded = self.function() != Some("unpadded");
        if !is_padded {
            self.position += 2;
        }
        let (bounds, places) = self.bounds()?;
        if !is_padded {
            self.expect(")", "write it as unpadded(0.00..9.99)")?;
        }
        if places == 0 {
            return Ok(Kind::Integer(bounds));
        }
        Ok(Kind::Decimal {
            bounds,
            places,
            is_padded,
        })
    }

    /// The bounds of a number of rounds or characters.
    pub(super) fn size(&mut self) -> Parsed<Bounds> {
        let start = self.span().start;
        let (bounds, places) = self.bounds()?;
        let span = start..self.end();
        if places > 0 {
            return fault(span, "a count cannot be a decimal", "write a whole number");
        }
        let least = Scope::default().value(&bounds.least);
        if least.is_some_and(|least| !(0..=MOST_ROUNDS).contains(&least)) {
            let help = format!("a count or a length is from 0 to {MOST_ROUNDS}");
            return fault(span, "no input can have this size", help);
        }
        Ok(bounds)
    }

    /// A range or a single value, and the decimal places that it counts in.
    fn bounds(&mut self) -> Parsed<(Bounds, u32)> {
        let start = self.span().start;
        let least = self.expression(None)?;
        let most = if self.take("..") {
            self.expression(None)?
        } else {
            least.clone()
        };
        let span = start..self.end();
        let places = least.places.max(most.places);
        let bounds = Bounds {
            least: Scaled::with_places(least, places, &span)?,
            most: Scaled::with_places(most, places, &span)?,
        };
        check_constants(&bounds, span)?;
        Ok((bounds, places))
    }
}

fn check_constants(bounds: &Bounds, span: Range<usize>) -> Parsed<()> {
    let scope = Scope::default();
    for bound in [&bounds.least, &bounds.most] {
        let is_usable = scope
            .value(bound)
            .is_some_and(|it| (-LARGEST_NUMBER..=LARGEST_NUMBER).contains(&it));
        if bound.names().is_empty() && !is_usable {
            let help = "keep it within 30 digits, and do not divide by zero";
            return fault(span, "this bound cannot be computed", help);
        }
    }
    if scope
        .range(bounds)
        .is_some_and(|(least, most)| least > most)
    {
        return fault(span, "this range is empty", "write the smaller bound first");
    }
    Ok(())
}
