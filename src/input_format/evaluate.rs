//! The values of expressions. No arithmetic here overflows: it gives `None` instead.

use super::grammar::{Bounds, Expression, Number, Operator, Relation};

/// The fields that are in sight at one place of an input, with their values.
#[derive(Debug, Clone, Default)]
pub struct Scope<'f> {
    fields: Vec<(&'f str, Number)>,
}

impl<'f> Scope<'f> {
    /// `value` is that of an integer, the units of a decimal, or the length of a word.
    pub fn bind(&mut self, name: &'f str, value: Number) {
        self.fields.push((name, value));
    }

    /// Where a body starts, so that its fields can be forgotten at its end.
    pub fn mark(&self) -> usize {
        self.fields.len()
    }

    pub fn forget(&mut self, mark: usize) {
        self.fields.truncate(mark);
    }

    /// `None` also for a sum or a count, which need more than the fields in sight.
    pub fn value(&self, expression: &Expression) -> Option<Number> {
        match expression {
            Expression::Number(number) => Some(*number),
            Expression::Name(name) => {
                let (_, value) = self.fields.iter().rfind(|(known, _)| known == name)?;
                Some(*value)
            }
            Expression::Binary(left, operator, right) => {
                apply(self.value(left)?, *operator, self.value(right)?)
            }
            Expression::Sum(_) | Expression::Count(..) => None,
        }
    }

    /// The least and the most. There may be nothing between them.
    pub fn range(&self, bounds: &Bounds) -> Option<(Number, Number)> {
        Some((self.value(&bounds.least)?, self.value(&bounds.most)?))
    }
}

pub fn apply(left: Number, operator: Operator, right: Number) -> Option<Number> {
    match operator {
        Operator::Add => left.checked_add(right),
        Operator::Subtract => left.checked_sub(right),
        Operator::Multiply => left.checked_mul(right),
        Operator::Divide if right < 0 => {
            left.checked_neg()?.checked_div_euclid(right.checked_neg()?)
        }
        Operator::Divide => left.checked_div_euclid(right),
        Operator::Remainder => left.checked_rem_euclid(right),
        Operator::Power => left.checked_pow(right.try_into().ok()?),
        Operator::Min => Some(left.min(right)),
        Operator::Max => Some(left.max(right)),
    }
}

impl Relation {
    pub fn holds(self, left: Number, right: Number) -> bool {
        match self {
            Self::Less => left < right,
            Self::AtMost => left <= right,
            Self::Equal => left == right,
            Self::Unequal => left != right,
            Self::AtLeast => left >= right,
            Self::Greater => left > right,
        }
    }
}
