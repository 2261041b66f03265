//! Edits that make single tokens simpler: lower numbers, and plainer characters.

use std::collections::{BTreeMap, BTreeSet};

use super::document::{Document, Edit, Place};

/// A label is changed to each of the first two numbers below 100 that are not in use.
const NEW_LABELS: usize = 2;
const LABELS: std::ops::Range<i64> = 1..100;

/// For each number that stands more than once, and so may be a label.
pub fn renumberings(document: &Document) -> Vec<Edit> {
    let mut uses = BTreeMap::<i64, usize>::new();
    for place in document.places() {
        if let Some(number) = document.number(place) {
            *uses.entry(number).or_default() += 1;
        }
    }
    // The first line holds counts, which are no labels.
    let taken: BTreeSet<&String> = document.lines.iter().skip(1).flatten().collect();
    let free = LABELS.filter(|label| !taken.contains(&label.to_string()));
    let free: Vec<i64> = free.take(NEW_LABELS).collect();
    let mut edits = Vec::new();
    for (old, count) in uses {
        for &new in &free {
            if count > 1 && new < old {
                edits.push(Edit::Renumber { old, new });
            }
        }
    }
    edits
}

/// Each new token is shorter, or as long and sorts before the old one. So these edits come to an end.
pub fn simplifications(document: &Document) -> Vec<Edit> {
    let mut edits = Vec::new();
    for place in document.places() {
        let token = &document.lines[place.line][place.token];
        for new in simpler_tokens(document, place, token) {
            if (new.len(), &new) < (token.len(), token) {
                edits.push(Edit::Replace(place, new));
            }
        }
    }
    edits
}

fn simpler_tokens(document: &Document, place: Place, token: &str) -> Vec<String> {
    let mut simpler = Vec::new();
    let number = document.number(place);
    if let Some(number) = number {
        simpler.extend(smaller_numbers(number).iter().map(i64::to_string));
    } else if let Some((whole, _)) = token.split_once('.') {
        let without_last = &token[..token.floor_char_boundary(token.len() - 1)];
        simpler.extend([whole.to_owned(), without_last.to_owned()]);
    }
    if number.is_none() || is_grid_row(document, place.line) {
        for (at, character) in token.char_indices() {
            let plainest = plainest_like(document, character);
            let (before, after) = (&token[..at], &token[at + character.len_utf8()..]);
            simpler.push(format!("{before}{plainest}{after}"));
        }
    }
    simpler
}

/// The usual edges, and then ever smaller steps towards zero.
fn smaller_numbers(number: i64) -> Vec<i64> {
    let mut numbers = vec![0, 1, number.signum(), number.saturating_abs()];
    let mut step = number / 2;
    while step != 0 {
        numbers.push(number - step);
        step /= 2;
    }
    numbers
}

/// A row such as `1011` looks like a number, but has a neighbour that is just as wide.
fn is_grid_row(document: &Document, line: usize) -> bool {
    let [word] = &document.lines[line][..] else {
        return false;
    };
    let is_as_wide = |other: usize| {
        other < document.lines.len() && document.width(other) == document.width(line)
    };
    word.len() > 1 && (is_as_wide(line + 1) || line.checked_sub(1).is_some_and(is_as_wide))
}

/// The first character of the same kind that the input uses, which its alphabet then surely has.
fn plainest_like(document: &Document, character: char) -> char {
    if character.is_ascii_lowercase() {
        return 'a';
    }
    let kind = |it: char| [it.is_numeric(), it.is_lowercase(), it.is_uppercase()];
    let used = document
        .lines
        .iter()
        .flatten()
        .flat_map(|token| token.chars());
    used.filter(|other| kind(*other) == kind(character))
        .fold(character, char::min)
}
