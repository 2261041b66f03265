//! The fields that are not integers: decimals, words and the rows of grids.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::bounds::{Earlier, between, exactly, plus};
use super::columns::{Column, extent};
use super::lines::{integer, is_numeric};
use crate::input_format::grammar::{Bounds, Expression, Kind, Number, Relation, Rule};

const MOST_PLACES: usize = 15;
/// A few words that each come this often are all the words there are.
const USES_OF_EACH_WORD: usize = 4;
const MOST_LISTED_WORDS: usize = 12;
/// In a larger alphabet, letters have no roles such as a start or a wall.
const MOST_LETTERS_WITH_ROLES: usize = 8;
const BITS_FOR_LETTER: f64 = 3.0;
const GRIDS_FOR_EXACT_COUNT: usize = 3;
const BITS_FOR_DISTINCT: f64 = 6.0;

/// A decimal field's values, in units of the last place.
pub struct Decimals {
    pub units: Vec<Number>,
    pub places: u32,
    pub is_padded: bool,
}

impl Decimals {
    /// `None` unless all tokens are numbers, and some have a point.
    pub fn of(tokens: &[&str]) -> Option<Self> {
        let mut parts = Vec::new();
        for token in tokens {
            let (whole, fraction) = token.split_once('.').unwrap_or((token, ""));
            if !is_numeric(token) || integer(whole).is_none() && whole != "-0" {
                return None;
            }
            parts.push((whole, fraction));
        }
        let places = parts.iter().map(|(_, fraction)| fraction.len()).max()?;
        if !(1..=MOST_PLACES).contains(&places) {
            return None;
        }
        let mut units = Vec::new();
        for (whole, fraction) in &parts {
            units.push(format!("{whole}{fraction:0<places$}").parse().ok()?);
        }
        Some(Self {
            units,
            places: places as u32,
            is_padded: parts.iter().all(|(_, fraction)| fraction.len() == places),
        })
    }
}

pub fn lengths(column: &Column<'_>) -> Vec<Number> {
    let tokens = column.tokens.iter();
    tokens
        .map(|token| token.chars().count() as Number)
        .collect()
}

/// The earlier field that always gives the length of these tokens, where that varies.
pub fn given_length(column: &Column<'_>, earlier: &[Earlier]) -> Option<Bounds> {
    let lengths = lengths(column);
    let (shortest, longest) = extent(&lengths);
    // A few short numbers may have the length of an earlier one by chance.
    if longest < 3 && column.is_integer() || shortest == longest && column.is_integer() {
        return None;
    }
    for offset in [0, -1, 1] {
        for field in earlier.iter().rev() {
            if field
                .values
                .iter()
                .zip(&lengths)
                .all(|(value, length)| value + offset == *length)
            {
                return Some(exactly(plus(Expression::Name(field.name.clone()), offset)));
            }
        }
    }
    None
}

/// The few words that a field keeps to, if it does.
pub fn listed_words(column: &Column<'_>) -> Option<Kind> {
    let mut words = BTreeSet::new();
    for token in &column.tokens {
        words.insert(*token);
        if words.len() > MOST_LISTED_WORDS || token.is_empty() || token.contains(' ') {
            return None;
        }
    }
    if words.is_empty() || column.tokens.len() < USES_OF_EACH_WORD * words.len() {
        return None;
    }
    Some(Kind::OneOf(words.into_iter().map(str::to_owned).collect()))
}

/// How often each character is used.
fn tally(tokens: &[&str]) -> BTreeMap<char, usize> {
    let mut ascii = [0; 128];
    let mut counts = BTreeMap::new();
    for letter in tokens.iter().flat_map(|token| token.chars()) {
        match ascii.get_mut(letter as usize) {
            Some(count) => *count += 1,
            None => *counts.entry(letter).or_default() += 1,
        }
    }
    for (code, count) in (0u8..).zip(ascii) {
        if count > 0 {
            counts.insert(char::from(code), count);
        }
    }
    counts
}

pub fn alphabet(column: &Column<'_>) -> Vec<char> {
    tally(&column.tokens).into_keys().collect()
}

/// The lengths that were seen, down to `shortest` if that is less.
pub fn seen_length(column: &Column<'_>, shortest: Number) -> Bounds {
    let (least, most) = extent(&lengths(column));
    between(least.min(shortest), most)
}

/// The letters that each list of words has a fixed number of times, or at least once.
pub fn letter_rules(name: &str, column: &Column<'_>) -> Vec<Rule> {
    let overall = tally(&column.tokens);
    if !(2..=MOST_LETTERS_WITH_ROLES).contains(&overall.len()) {
        return Vec::new();
    }
    let total: usize = overall.values().sum();
    let grids: Vec<_> = column
        .lists
        .iter()
        .map(|it| tally(&column.tokens[it.clone()]))
        .collect();
    let mut rules = Vec::new();
    for (&letter, &uses) in &overall {
        let counts: Vec<Number> = grids
            .iter()
            .map(|grid| grid.get(&letter).map_or(0, |&it| it as Number))
            .collect();
        let (fewest, most) = extent(&counts);
        if fewest == 0 {
            continue;
        }
        let others = 1.0 - uses as f64 / total as f64;
        let mut bits = 0.0;
        for grid in &grids {
            let cells: usize = grid.values().sum();
            bits -= (1.0 - others.powf(cells as f64)).log2();
        }
        let count = Expression::Count(name.to_owned(), letter);
        if fewest == most && grids.len() >= GRIDS_FOR_EXACT_COUNT {
            rules.push(Rule::Compare(
                count,
                Relation::Equal,
                Expression::Number(most),
            ));
        } else if bits >= BITS_FOR_LETTER {
            rules.push(Rule::Compare(
                count,
                Relation::AtLeast,
                Expression::Number(1),
            ));
        }
    }
    rules
}

/// Whether no list has a word twice, though its words are short enough to meet by chance.
pub fn are_distinct(column: &Column<'_>) -> bool {
    let letters = alphabet(column).len() as f64;
    let mut expected_ties = 0.0;
    for list in &column.lists {
        let mut seen = HashSet::new();
        let mut of_length: BTreeMap<usize, f64> = BTreeMap::new();
        for token in &column.tokens[list.clone()] {
            if !seen.insert(token) {
                return false;
            }
            let before = of_length.entry(token.len()).or_default();
            expected_ties += *before / letters.powf(token.len() as f64);
            *before += 1.0;
        }
    }
    super::rules::bits_of_none(expected_ties) >= BITS_FOR_DISTINCT
}
