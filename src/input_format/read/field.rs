//! Whether one token suits its field.

use super::Misfit;
use super::cursor::{Cursor, Token, quoted};
use crate::input_format::evaluate::Scope;
use crate::input_format::grammar::{Bounds, Field, Kind, MOST_ROUNDS, Number};
use crate::input_format::print::{alphabet_text, one_of};

/// Takes the token of `field`, and gives it with the value that its name has in expressions.
pub(super) fn read<'i>(
    field: &Field,
    cursor: &mut Cursor<'i>,
    scope: &Scope<'_>,
) -> Result<(Token<'i>, Number), Misfit> {
    let name = &field.name;
    let has_blanks = matches!(&field.kind, Kind::Word { alphabet, .. } if alphabet.contains(&' '));
    let token = cursor.peek(has_blanks);
    let value = match &field.kind {
        Kind::Integer(_) => number(token.bytes, 0, true),
        Kind::Decimal {
            places, is_padded, ..
        } => number(token.bytes, *places, *is_padded),
        Kind::Word { .. } if token.bytes.is_empty() && !has_blanks => None,
        Kind::Word { alphabet, .. } => Some(word_length(name, alphabet, token, cursor)?),
        Kind::OneOf(words) => {
            let word = words.iter().find(|word| word.as_bytes() == token.bytes);
            word.map(|word| word.chars().count() as Number)
        }
    };
    let Some(value) = value else {
        return Err(cursor.expected(&format!("{name} ({})", describe(&field.kind)), token));
    };
    if let Some(bounds) = field.kind.bounds() {
        let Some((least, most)) = scope.range(bounds) else {
            let message = format!("the bounds of {name} overflow or divide by zero");
            return Err(cursor.misfit(token.offset, message));
        };
        let is_word = matches!(field.kind, Kind::Word { .. });
        let most = if is_word { most.min(MOST_ROUNDS) } else { most };
        if !(least..=most).contains(&value) {
            let [value, least, most] = [value, least, most].map(|it| field.kind.number_text(it));
            let subject = if is_word { "the length of " } else { "" };
            let range = if least == most {
                least
            } else {
                format!("from {least} to {most}")
            };
            let message = format!("{subject}{name} is {value}, but must be {range}");
            return Err(cursor.misfit(token.offset, message));
        }
    }
    cursor.take(token);
    Ok((token, value))
}

impl Kind {
    /// Those of a number, or of a word's length.
    pub(in crate::input_format) fn bounds(&self) -> Option<&Bounds> {
        match self {
            Self::Integer(bounds)
            | Self::Decimal { bounds, .. }
            | Self::Word { length: bounds, .. } => Some(bounds),
            Self::OneOf(_) => None,
        }
    }
}

fn describe(kind: &Kind) -> String {
    match kind {
        Kind::Integer(_) => "an integer".to_owned(),
        Kind::Decimal {
            places, is_padded, ..
        } => {
            let how = if *is_padded { "exactly" } else { "at most" };
            format!("a decimal with {how} {places} after the point")
        }
        Kind::Word { .. } => "a word".to_owned(),
        Kind::OneOf(words) => one_of(words, " or "),
    }
}

/// In units of the last of `places`. A plus sign, a leading zero and a minus before zero make it none.
fn number(token: &[u8], places: u32, is_padded: bool) -> Option<Number> {
    let digits = token.strip_prefix(b"-").unwrap_or(token);
    let (whole, fraction) = match digits.iter().position(|byte| *byte == b'.') {
        Some(point) if point + 1 < digits.len() => (&digits[..point], &digits[point + 1..]),
        _ => (digits, &[][..]),
    };
    let missing_places = places.checked_sub(fraction.len().try_into().ok()?)?;
    if matches!(whole, [] | [b'0', _, ..]) || (is_padded && missing_places > 0) {
        return None;
    }
    let mut units: Number = 0;
    for digit in whole.iter().chain(fraction) {
        if !digit.is_ascii_digit() {
            return None;
        }
        units = units
            .checked_mul(10)?
            .checked_add(Number::from(digit - b'0'))?;
    }
    units = units.checked_mul(Number::checked_pow(10, missing_places)?)?;
    if digits.len() == token.len() {
        return Some(units);
    }
    (units != 0).then_some(-units)
}

fn word_length(
    name: &str,
    alphabet: &[char],
    token: Token<'_>,
    cursor: &Cursor<'_>,
) -> Result<Number, Misfit> {
    let word = str::from_utf8(token.bytes).map_err(|error| {
        cursor.misfit(
            token.offset + error.valid_up_to(),
            format!("{name} is not UTF-8"),
        )
    })?;
    let mut length = 0;
    for (at, character) in word.char_indices() {
        if !alphabet.contains(&character) {
            let found = quoted(character.to_string().as_bytes());
            let message = format!(
                "{name} has {found}, which is not in {}",
                alphabet_text(alphabet)
            );
            return Err(cursor.misfit(token.offset + at, message));
        }
        length += 1;
    }
    Ok(length)
}
