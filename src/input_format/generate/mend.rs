//! The rules that are met by changing values once they are drawn: order, and counts of letters.

use std::slice;

use super::condition::Total;
use super::dice::Dice;
use super::plan::{Step, find_field, repeat_field};
use crate::input_format::evaluate::Scope;
use crate::input_format::grammar::{Expression, Kind, Number, Part, Repeat, Rule};
use crate::input_format::record::{Record, Value};

/// A field's value in a form that can be sorted and hashed.
#[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Key {
    Number(Number),
    Text(String),
    Other,
}

pub fn key(value: &Value) -> Key {
    match value {
        Value::Number(number) => Key::Number(*number),
        Value::Text(text) => Key::Text(text.clone()),
        _ => Key::Other,
    }
}

/// Sorts whole rounds, which keeps all other rules: as a rule asks, and else once in a while.
pub fn order_rounds(dice: &mut Dice, repeat: &Repeat, rules: &[&Rule], rounds: &mut [Record]) {
    let asked = rules.iter().find_map(|rule| match rule {
        Rule::Sorted {
            field,
            is_descending,
        } => Some((repeat_field(repeat, field)?.0, *is_descending)),
        _ => None,
    });
    let (position, is_descending) = match asked {
        Some(asked) => asked,
        None if dice.one_in(5) => (0, dice.one_in(2)),
        None => return,
    };
    rounds.sort_by_cached_key(|round| round.get(position).map(key));
    if is_descending {
        rounds.reverse();
    }
}

/// Changes the value of one part so that it meets the step's rules on order and on letters.
pub fn mend(dice: &mut Dice, step: &Step<'_>, scope: &Scope<'_>, value: &mut Value) {
    let counted: Vec<char> = step
        .rules
        .iter()
        .filter_map(|rule| match Total::of(rule)?.total {
            Expression::Count(_, letter) => Some(*letter),
            _ => None,
        })
        .collect();
    for rule in &step.rules {
        if let Rule::Sorted {
            field,
            is_descending,
        } = rule
        {
            sort(values_of(step.part, value, field), *is_descending);
        } else if let Some(total) = Total::of(rule)
            && let Expression::Count(name, letter) = total.total
            && let Some(range) = total.range(scope)
            && let Some(field) = find_field(slice::from_ref(step.part), name)
            && let Kind::Word { alphabet, .. } = &field.kind
        {
            let mut spare = alphabet.clone();
            spare.retain(|other| !counted.contains(other));
            set_count(
                dice,
                values_of(step.part, value, name),
                *letter,
                range,
                &spare,
            );
        }
    }
}

fn sort(places: Vec<&mut Value>, is_descending: bool) {
    let mut values: Vec<Value> = places.iter().map(|value| (**value).clone()).collect();
    values.sort_by_cached_key(key);
    if is_descending {
        values.reverse();
    }
    for (place, value) in places.into_iter().zip(values) {
        *place = value;
    }
}

/// Brings the count of `letter` into a range, by trading it for `spare` letters, which no rule counts.
fn set_count(
    dice: &mut Dice,
    mut words: Vec<&mut Value>,
    letter: char,
    (least, most): (Number, Number),
    spare: &[char],
) {
    let mut letters: Vec<char> = Vec::new();
    for word in &words {
        if let Value::Text(text) = word {
            letters.extend(text.chars());
        }
    }
    let mut count = letters.iter().filter(|&&it| it == letter).count() as Number;
    let mut positions: Vec<usize> = (0..letters.len()).collect();
    dice.shuffle(&mut positions);
    for position in positions {
        if count > most && letters[position] == letter && !spare.is_empty() {
            letters[position] = dice.pick(spare);
            count -= 1;
        } else if count < least && spare.contains(&letters[position]) {
            letters[position] = letter;
            count += 1;
        }
    }
    let mut letters = letters.into_iter();
    for word in &mut words {
        if let Value::Text(text) = word {
            *text = letters.by_ref().take(text.chars().count()).collect();
        }
    }
}

/// All values of the field `name` within one part, in order.
fn values_of<'v>(part: &Part, value: &'v mut Value, name: &str) -> Vec<&'v mut Value> {
    match (part, value) {
        (Part::Field(field), value) if field.name == name => vec![value],
        (Part::Repeat(repeat), Value::Rounds(rounds)) => rounds
            .iter_mut()
            .flat_map(|round| values_in(&repeat.body, round, name))
            .collect(),
        (Part::Choice(bodies), Value::Chosen(index, record)) => {
            values_in(&bodies[*index], record, name)
        }
        _ => Vec::new(),
    }
}

fn values_in<'v>(body: &[Part], record: &'v mut Record, name: &str) -> Vec<&'v mut Value> {
    body.iter()
        .zip(record)
        .flat_map(|(part, value)| values_of(part, value, name))
        .collect()
}
