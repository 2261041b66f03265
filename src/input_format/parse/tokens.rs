//! Cuts the text of a format into lines of tokens.

use std::ops::Range;

use super::{Fault, Parsed, fault};
use crate::input_format::grammar::Number;

/// Far beyond 64 bits, and yet the distance between two such numbers is a `Number`.
pub(super) const LARGEST_NUMBER: Number = Number::pow(10, 30);
/// More than a `double` holds.
pub(super) const MOST_PLACES: u32 = 18;
/// Each character of a word is looked up in its alphabet.
const LARGEST_ALPHABET: usize = 1024;

/// The longer ones come first.
const SYMBOLS: [&str; 21] = [
    "..", "<=", ">=", "==", "!=", "<", ">", ":", ",", "(", ")", "{", "}", "|", "+", "-", "*", "/",
    "%", "^", "\\",
];

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Token<'t> {
    Name(&'t str),
    Number { units: Number, places: u32 },
    Text(String),
    Alphabet(Vec<char>),
    Symbol(&'static str),
}

/// A line with at least one token.
#[derive(Debug, Default)]
pub(super) struct Line<'t> {
    pub indent: usize,
    pub tokens: Vec<(Token<'t>, Range<usize>)>,
}

pub(super) fn lines(text: &str) -> Parsed<Vec<Line<'_>>> {
    let mut lines = Vec::new();
    let mut start = 0;
    for line in text.split_inclusive(['\n', '\r']) {
        let end = start + line.trim_end().len();
        let mut tokens = Vec::new();
        let mut rest = line.trim();
        while !rest.is_empty() && !rest.starts_with('#') {
            let at = end - rest.len();
            let (token, length) = first_token(rest).map_err(|fault| Fault {
                span: at + fault.span.start..at + fault.span.end,
                ..fault
            })?;
            tokens.push((token, at..at + length));
            rest = rest[length..].trim_start();
        }
        if !tokens.is_empty() {
            let indent = line.len() - line.trim_start().len();
            lines.push(Line { indent, tokens });
        }
        start += line.len();
    }
    Ok(lines)
}

/// The token that `text` starts with, and its length.
fn first_token(text: &str) -> Parsed<(Token<'_>, usize)> {
    if let Some(symbol) = SYMBOLS.iter().find(|symbol| text.starts_with(**symbol)) {
        return Ok((Token::Symbol(symbol), symbol.len()));
    }
    match text.chars().next().unwrap_or_default() {
        '0'..='9' => number(text),
        'a'..='z' | 'A'..='Z' | '_' => {
            let length = span_of(text, |it| it.is_ascii_alphanumeric() || it == '_');
            Ok((Token::Name(&text[..length]), length))
        }
        '"' => {
            let (characters, length) = enclosed(text, '"')?;
            let text = characters.iter().map(|it| it.character).collect();
            Ok((Token::Text(text), length))
        }
        '[' => alphabet(text),
        other => {
            let help = match other {
                '=' | '!' | '≤' | '≥' | '≠' => "compare with ==, !=, <, <=, > or >=",
                '\'' | '“' | '”' => "put text in plain double quotes",
                '.' | '…' => "write a range as 1..100, and a decimal as 0.5",
                _ => "remove it, or start a comment with #",
            };
            fault(0..other.len_utf8(), format!("unexpected {other:?}"), help)
        }
    }
}

fn span_of(text: &str, belongs: impl Fn(char) -> bool) -> usize {
    text.len() - text.trim_start_matches(belongs).len()
}

/// The digits after `mark`, if `text` starts with it.
fn digits_after<'t>(text: &'t str, mark: &[char]) -> &'t str {
    let rest = text.strip_prefix(mark).unwrap_or_default();
    &rest[..span_of(rest, |it| it.is_ascii_digit())]
}

fn number(text: &str) -> Parsed<(Token<'_>, usize)> {
    let whole = &text[..span_of(text, |it| it.is_ascii_digit())];
    let mut length = whole.len();
    let fraction = digits_after(&text[length..], &['.']);
    if !fraction.is_empty() {
        length += 1 + fraction.len();
    }
    let exponent = digits_after(&text[length..], &['e', 'E']);
    if !exponent.is_empty() {
        length += 1 + exponent.len();
    }
    let suffix = span_of(&text[length..], |it| it.is_ascii_alphabetic() || it == '_');
    if suffix > 0 {
        let help = "write a number as 1000, 1e9 or 0.001, and a product as 2*N";
        return fault(0..length + suffix, "this is no number", help);
    }
    match number_of(whole, fraction, exponent) {
        Some(token) => Ok((token, length)),
        None => {
            let help = "a number has at most 30 digits, 18 of them after the point; read a longer one as a word, such as n:[0-9]{1..100}";
            fault(0..length, "this number is too long", help)
        }
    }
}

fn number_of(whole: &str, fraction: &str, exponent: &str) -> Option<Token<'static>> {
    let exponent: u32 = if exponent.is_empty() {
        0
    } else {
        exponent.parse().ok()?
    };
    let written_places = u32::try_from(fraction.len()).ok()?;
    let factor = Number::checked_pow(10, exponent.saturating_sub(written_places))?;
    let units = factor.checked_mul(format!("{whole}{fraction}").parse().ok()?)?;
    let places = written_places.saturating_sub(exponent);
    (units <= LARGEST_NUMBER && places <= MOST_PLACES).then_some(Token::Number { units, places })
}

struct Enclosed {
    character: char,
    is_escaped: bool,
}

/// What stands between the first character and `closer`, and the length with both.
fn enclosed(text: &str, closer: char) -> Parsed<(Vec<Enclosed>, usize)> {
    let mut found = Vec::new();
    let mut is_escaped = false;
    for (at, written) in text.char_indices().skip(1) {
        if !is_escaped && written == closer {
            return Ok((found, at + 1));
        }
        if !is_escaped && written == '\\' {
            is_escaped = true;
            continue;
        }
        let character = match written {
            't' if is_escaped => '\t',
            'r' if is_escaped => '\r',
            _ if is_escaped && written.is_ascii_alphanumeric() => {
                let help = "list the characters, as in [a-z0-9]; a backslash itself is \\\\";
                return fault(at - 1..at + 1, format!("unknown escape \\{written}"), help);
            }
            _ => written,
        };
        found.push(Enclosed {
            character,
            is_escaped,
        });
        is_escaped = false;
    }
    fault(
        0..text.len(),
        "this is never closed",
        format!("end it with {closer}"),
    )
}

fn alphabet(text: &str) -> Parsed<(Token<'_>, usize)> {
    let (written, length) = enclosed(text, ']')?;
    let mut alphabet = Vec::new();
    let mut rest = written.as_slice();
    while let [first, after @ ..] = rest {
        let mut last = first;
        rest = after;
        if let [dash, end, after @ ..] = rest
            && dash.character == '-'
            && !dash.is_escaped
        {
            last = end;
            rest = after;
        }
        let range = first.character..=last.character;
        if range.is_empty() || range.contains(&'\n') {
            let help = "write a range as a-z, and a dash itself as \\-";
            return fault(
                0..length,
                format!("{range:?} is no range of characters"),
                help,
            );
        }
        for character in range {
            if !alphabet.contains(&character) {
                alphabet.push(character);
            }
            if alphabet.len() > LARGEST_ALPHABET {
                let help = format!("list at most {LARGEST_ALPHABET} characters");
                return fault(0..length, "this alphabet is too large", help);
            }
        }
    }
    if alphabet.is_empty() {
        return fault(
            0..length,
            "this alphabet is empty",
            "list its characters, as in [a-z]",
        );
    }
    Ok((Token::Alphabet(alphabet), length))
}
