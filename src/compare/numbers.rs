//! Numbers among other text, and the mode in which only they count.

use std::io;

use super::number::{self, LONGEST_NUMBER};
use super::window::{Around, Window};
use super::{Mismatch, Shortfall, quoted};
use crate::files::Blob;
use crate::model::Comparison;

/// Where the two texts' numbers first differ.
pub fn compare(
    rules: &Comparison,
    expected: &Blob,
    actual: &Blob,
) -> io::Result<Option<Shortfall>> {
    let mut wanted_numbers = Numbers::new(expected);
    let mut printed_numbers = Numbers::new(actual);
    let mut place = 0;
    loop {
        place += 1;
        let wanted = wanted_numbers.read()?;
        let got = printed_numbers.read()?;
        let message = match (&wanted, &got) {
            (None, None) => return Ok(None),
            (Some(wanted), Some(got)) if agree(rules, wanted, got) => continue,
            (Some(wanted), Some(got)) => {
                format!("should be {}, and is {}", quoted(wanted), quoted(got))
            }
            (Some(wanted), None) => format!("should be {}, and is missing", quoted(wanted)),
            (None, Some(got)) => format!("is {}, and is one too many", quoted(got)),
        };
        return Ok(Some(Shortfall {
            at: Mismatch {
                expected: wanted_numbers.last_start,
                actual: printed_numbers.last_start,
            },
            message: format!("only the numbers count: number {place} of the output {message}"),
        }));
    }
}

pub fn has_number(text: &Blob) -> io::Result<bool> {
    Ok(Numbers::new(text).read()?.is_some())
}

/// Reads the numbers of a text in order.
struct Numbers<'a> {
    window: Window<'a>,
    offset: u64,
    /// Of the number that was read last, or the end of the text.
    last_start: u64,
}

impl<'a> Numbers<'a> {
    fn new(text: &'a Blob) -> Self {
        Self {
            window: Window::new(text),
            offset: 0,
            last_start: 0,
        }
    }

    fn read(&mut self) -> io::Result<Option<Vec<u8>>> {
        while self.offset < self.window.end() {
            let place = self.window.around(self.offset, LONGEST_NUMBER)?;
            if let Some(number) = number_at(place) {
                self.last_start = self.offset;
                self.offset += number.len() as u64;
                return Ok(Some(number.to_vec()));
            }
            self.offset += 1;
        }
        self.last_start = self.offset;
        Ok(None)
    }
}

/// The decimal number that starts at `place`, such as `-1.5e3`.
pub fn number_at(place: Around<'_>) -> Option<&[u8]> {
    let text = place.after;
    let first = *text.first()?;
    if !first.is_ascii_digit() && !opens_number(first, place.before) {
        return None;
    }
    let sign = usize::from(first == b'-');
    let mut end = sign + digits_at(text, sign);
    if text.get(end) == Some(&b'.') && digits_at(text, end + 1) > 0 {
        end += 1 + digits_at(text, end + 1);
    }
    if end == sign {
        return None;
    }
    if matches!(text.get(end), Some(b'e' | b'E')) {
        let exponent = end + 1 + usize::from(matches!(text.get(end + 1), Some(b'+' | b'-')));
        if digits_at(text, exponent) > 0 {
            end = exponent + digits_at(text, exponent);
        }
    }
    Some(&text[..end])
}

/// Whether `mark` is a minus or a point that belongs to the digits after it. In `3-5`, `No.5` and
/// `...5` it does not.
fn opens_number(mark: u8, before: &[u8]) -> bool {
    let is_joined = |last: &u8| last.is_ascii_alphanumeric() || *last == mark;
    matches!(mark, b'-' | b'.') && !before.last().is_some_and(is_joined)
}

/// Whether a number that started at `place` would be only the end of a longer one.
pub fn is_inside_number(place: Around<'_>) -> bool {
    match place.before {
        [.., b'0'..=b'9'] | [.., b'0'..=b'9', b'.'] => true,
        [earlier @ .., mark] => opens_number(*mark, earlier),
        [] => false,
    }
}

fn digits_at(text: &[u8], start: usize) -> usize {
    let rest = text.iter().skip(start);
    rest.take_while(|byte| byte.is_ascii_digit()).count()
}

/// Whether two numbers have the same value, or are within a tolerance.
pub fn agree(rules: &Comparison, wanted: &[u8], got: &[u8]) -> bool {
    if wanted == got {
        return true;
    }
    if rules.has_tolerance()
        && let (Some(wanted), Some(got)) = (number::decimal(wanted), number::decimal(got))
    {
        return rules.tolerates(wanted, got);
    }
    Value::of(wanted).is_some_and(|value| Some(value) == Value::of(got))
}

/// A number in a form that does not depend on how it was written. A float would take two large
/// integers for the same.
#[derive(Default, PartialEq)]
struct Value {
    is_negative: bool,
    /// With no zero at either end.
    digits: String,
    exponent: i64,
}

impl Value {
    fn of(number: &[u8]) -> Option<Self> {
        let text = str::from_utf8(number).ok()?;
        let unsigned = text.trim_start_matches('-');
        let (decimal, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
        let (whole, fraction) = decimal.split_once('.').unwrap_or((decimal, ""));
        let all_digits = format!("{whole}{fraction}");
        let digits = all_digits.trim_end_matches('0');
        if digits.is_empty() {
            return Some(Self::default());
        }
        let shift = whole.len() as i64 - digits.len() as i64;
        Some(Self {
            is_negative: text.starts_with('-'),
            digits: digits.trim_start_matches('0').to_owned(),
            exponent: exponent.parse::<i64>().ok()?.checked_add(shift)?,
        })
    }
}
