//! The rules about integers that hold in every input, and that chance would hardly explain.

use std::collections::HashSet;
use std::f64::consts::LOG2_E;

use super::bounds::{Earlier, Range, binary};
use super::columns::{Column, extent};
use crate::input_format::grammar::{Expression, Number, Operator, Relation, Rule};

const BITS_FOR_RULE: f64 = 6.0;
/// People who type a few values by hand avoid ties and count upwards, with no rule in mind.
const FEWEST_VALUES: usize = 24;
const BITS_FOR_ORDER: f64 = 24.0;
/// A list this long shows its own range, which may be narrower than its field's.
const LONG_LIST: usize = 8;
const LISTS_FOR_EXACT_SUM: usize = 4;

/// An integer field, and what is known of it.
pub struct Numbers<'c> {
    pub name: String,
    pub column: &'c Column<'c>,
    pub range: Range,
    pub is_size: bool,
}

impl Numbers<'_> {
    fn values(&self) -> &[Number] {
        &self.column.integers
    }

    fn lists(&self) -> impl Iterator<Item = &[Number]> {
        self.column
            .lists
            .iter()
            .map(|it| &self.values()[it.clone()])
    }

    fn field(&self) -> Expression {
        Expression::Name(self.name.clone())
    }

    /// How many values there were to choose from in one list.
    fn choices_in(&self, list: &std::ops::Range<usize>) -> f64 {
        if list.len() < LONG_LIST {
            return self.range.choices(list.start);
        }
        let (least, most) = extent(&self.values()[list.clone()]);
        (most - least + 1) as f64
    }
}

/// The evidence in never seeing what chance would bring about so many times.
pub fn bits_of_none(expected: f64) -> f64 {
    expected * LOG2_E
}

/// That a field is always odd, or always a multiple of some number.
pub fn remainder(numbers: &Numbers<'_>) -> Option<Rule> {
    const FEWEST_DIFFERENT: usize = 10;
    let values = numbers.values();
    let mut divisor = 0;
    let mut rest = 0;
    if values.iter().all(|value| value % 2 != 0) {
        divisor = 2;
        rest = 1;
    } else {
        for value in values {
            divisor = common_divisor(divisor, value.abs());
            if divisor == 1 {
                return None;
            }
        }
    }
    let mut different = HashSet::new();
    for value in values {
        if different.len() < FEWEST_DIFFERENT {
            different.insert(value);
        }
    }
    // Round numbers are what people type, so a few prove nothing, whatever the divisor.
    let is_common = different.len() >= 3 && values.len() >= FEWEST_VALUES;
    if divisor < 2 || different.len() < FEWEST_DIFFERENT && !is_common {
        return None;
    }
    let left = binary(
        numbers.field(),
        Operator::Remainder,
        Expression::Number(divisor),
    );
    Some(Rule::Compare(
        left,
        Relation::Equal,
        Expression::Number(rest),
    ))
}

fn common_divisor(left: Number, right: Number) -> Number {
    if right == 0 {
        left
    } else {
        common_divisor(right, left % right)
    }
}

/// That two fields of one line always differ, where their bounds do not say so already.
pub fn unequal(first: &Numbers<'_>, second: &Numbers<'_>) -> Option<Rule> {
    let mut expected_ties = 0.0;
    for (index, (left, right)) in first.values().iter().zip(second.values()).enumerate() {
        if left == right {
            return None;
        }
        if (second.range.lower.values[index]..=second.range.upper.values[index]).contains(left) {
            expected_ties += 1.0 / second.range.choices(index);
        }
    }
    if first.values().len() < FEWEST_VALUES || bits_of_none(expected_ties) < BITS_FOR_RULE {
        return None;
    }
    Some(Rule::Compare(
        first.field(),
        Relation::Unequal,
        second.field(),
    ))
}

/// That no two rounds of a list agree in all these fields.
pub fn distinct(fields: &[&Numbers<'_>]) -> Option<Rule> {
    let first = fields.first()?;
    if first.values().len() < FEWEST_VALUES {
        return None;
    }
    let mut expected_ties = 0.0;
    for list in &first.column.lists {
        let choices: f64 = fields.iter().map(|it| it.choices_in(list)).product();
        expected_ties += (list.len() * (list.len() - 1) / 2) as f64 / choices;
    }
    if bits_of_none(expected_ties) < BITS_FOR_RULE {
        return None;
    }
    for list in &first.column.lists {
        let mut seen = HashSet::new();
        for index in list.clone() {
            let round: Vec<Number> = fields.iter().map(|it| it.values()[index]).collect();
            if !seen.insert(round) {
                return None;
            }
        }
    }
    let mut lists = first.column.lists.iter();
    if fields.len() == 1 && lists.all(|it| it.len() as f64 == first.range.choices(it.start)) {
        return Some(Rule::Permutation(first.name.clone()));
    }
    Some(Rule::Distinct(
        fields.iter().map(|it| it.name.clone()).collect(),
    ))
}

pub fn sorted(numbers: &Numbers<'_>) -> Option<Rule> {
    let is_descending = !numbers.lists().all(<[Number]>::is_sorted);
    if is_descending && !numbers.lists().all(|list| list.iter().rev().is_sorted()) {
        return None;
    }
    // Of the k! orders of k different values, one is sorted.
    let mut bits = 0.0;
    for list in numbers.lists() {
        let different = list.chunk_by(|left, right| left == right).count();
        bits += (1..=different).map(|it| (it as f64).log2()).sum::<f64>();
    }
    if bits < BITS_FOR_ORDER {
        return None;
    }
    Some(Rule::Sorted {
        field: numbers.name.clone(),
        is_descending,
    })
}

/// That each list adds up to one number or to an earlier field, or that sizes share a budget.
pub fn sum(numbers: &Numbers<'_>, earlier: &[Earlier]) -> Option<Rule> {
    let lists = &numbers.column.lists;
    let longest = lists.iter().map(ExactSizeIterator::len).max()?;
    if lists.len() < LISTS_FOR_EXACT_SUM
        || longest < 2
        || numbers.range.lower.seen == numbers.range.upper.seen
    {
        return None;
    }
    let total = Expression::Sum(Box::new(numbers.field()));
    let sums: Vec<Number> = numbers.lists().map(|list| list.iter().sum()).collect();
    let (least, most) = extent(&sums);
    if least == most {
        return Some(Rule::Compare(
            total,
            Relation::Equal,
            Expression::Number(most),
        ));
    }
    let could_reach = numbers.range.upper.seen * longest as Number;
    for field in earlier {
        let limits: Vec<Number> = lists.iter().map(|it| field.values[it.start]).collect();
        let name = Expression::Name(field.name.clone());
        if limits == sums {
            return Some(Rule::Compare(total, Relation::Equal, name));
        }
        let pairs = sums.iter().zip(&limits);
        let reached = pairs.clone().filter(|(sum, limit)| sum == limit).count();
        if reached >= 2 && pairs.clone().all(|(sum, limit)| sum <= limit) {
            return Some(Rule::Compare(total, Relation::AtMost, name));
        }
    }
    // Several inputs stop at nearly the same sum, far short of what their lists could hold.
    let near_most = sums.iter().filter(|&&sum| sum >= most - most / 20).count();
    if numbers.is_size && near_most >= 2 && could_reach >= 4 * most {
        return Some(Rule::Compare(
            total,
            Relation::AtMost,
            Expression::Number(most),
        ));
    }
    None
}
