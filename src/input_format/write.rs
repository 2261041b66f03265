//! From a record to the input that it stands for.

use super::grammar::{End, Format, Kind, Number, Part};
use super::record::{Record, Value};

impl Format {
    /// It checks no bound and no rule, and leaves out a value that does not suit its part.
    pub fn write(&self, record: &Record) -> Vec<u8> {
        let mut input = Vec::new();
        write_body(&self.body, record, &mut input);
        input
    }
}

fn write_body(body: &[Part], record: &Record, input: &mut Vec<u8>) {
    for (part, value) in body.iter().zip(record) {
        match (part, value) {
            (Part::Field(field), Value::Number(number)) => {
                write_token(&field.kind.number_text(*number), input);
            }
            (Part::Field(_), Value::Text(text)) | (Part::Keyword(text), _) => {
                write_token(text, input);
            }
            (Part::LineEnd, _) => input.push(b'\n'),
            (Part::Repeat(repeat), Value::Rounds(rounds)) => {
                for round in rounds {
                    write_body(&repeat.body, round, input);
                }
                if let End::Sentinel(sentinel) = &repeat.end {
                    write_token(sentinel, input);
                    if repeat.is_over_lines() {
                        input.push(b'\n');
                    }
                }
            }
            (Part::Choice(bodies), Value::Chosen(index, chosen)) => {
                if let Some(body) = bodies.get(*index) {
                    write_body(body, chosen, input);
                }
            }
            _ => {}
        }
    }
}

fn write_token(token: &str, input: &mut Vec<u8>) {
    if !token.is_empty() && input.last().is_some_and(|last| *last != b'\n') {
        input.push(b' ');
    }
    input.extend_from_slice(token.as_bytes());
}

impl Kind {
    /// A value of this kind as an input has it.
    pub(super) fn number_text(&self, number: Number) -> String {
        let Self::Decimal {
            places, is_padded, ..
        } = *self
        else {
            return number.to_string();
        };
        let text = decimal_text(number, places);
        if is_padded || places == 0 {
            return text;
        }
        text.trim_end_matches('0').trim_end_matches('.').to_owned()
    }
}

/// With all its places.
pub(super) fn decimal_text(units: Number, places: u32) -> String {
    let places = places as usize;
    let mut text = format!("{:0width$}", units.unsigned_abs(), width = places + 1);
    if places > 0 {
        text.insert(text.len() - places, '.');
    }
    if units < 0 {
        text.insert(0, '-');
    }
    text
}
