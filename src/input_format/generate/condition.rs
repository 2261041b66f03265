//! Comparisons that one field's value must meet, and the search for such a value.

use crate::input_format::evaluate::Scope;
use crate::input_format::grammar::{Expression, Number, Operator, Relation, Rule};

#[derive(Clone)]
pub struct Condition<'f> {
    pub left: Expression,
    pub relation: Relation,
    pub right: Expression,
    /// The rule that it follows from, if not from bounds.
    pub rule: Option<&'f Rule>,
}

/// A field whose value is still open, among those that have one.
pub struct Unknown<'s, 'f> {
    pub name: &'f str,
    pub scope: &'s mut Scope<'f>,
}

impl Unknown<'_, '_> {
    /// What cannot be worked out yet counts as met.
    pub fn meets(&mut self, condition: &Condition<'_>, relation: Relation, value: Number) -> bool {
        let mark = self.scope.mark();
        self.scope.bind(self.name, value);
        let left = self.scope.value(&condition.left);
        let right = self.scope.value(&condition.right);
        self.scope.forget(mark);
        left.zip(right)
            .is_none_or(|(left, right)| relation.holds(left, right))
    }

    /// Cuts off the end of a range at which `condition` fails. What is left is never empty.
    pub fn narrow(
        &mut self,
        condition: &Condition<'_>,
        range: (Number, Number),
    ) -> (Number, Number) {
        if has_remainder(&condition.left) || has_remainder(&condition.right) {
            return range;
        }
        match condition.relation {
            Relation::Unequal => range,
            Relation::Equal => {
                let range = self.bisect(condition, Relation::AtMost, range);
                self.bisect(condition, Relation::AtLeast, range)
            }
            relation => self.bisect(condition, relation, range),
        }
    }

    fn bisect(
        &mut self,
        condition: &Condition<'_>,
        relation: Relation,
        (least, most): (Number, Number),
    ) -> (Number, Number) {
        let holds_at_least = self.meets(condition, relation, least);
        if holds_at_least == self.meets(condition, relation, most) {
            return (least, most);
        }
        let (mut low, mut high) = (least, most);
        while high.abs_diff(low) > 1 {
            let middle = low.midpoint(high);
            if self.meets(condition, relation, middle) == holds_at_least {
                low = middle;
            } else {
                high = middle;
            }
        }
        if holds_at_least {
            (least, low)
        } else {
            (high, most)
        }
    }
}

/// A remainder goes up and down, so that the ends of a range say nothing about its middle.
fn has_remainder(expression: &Expression) -> bool {
    match expression {
        Expression::Binary(left, operator, right) => {
            *operator == Operator::Remainder || has_remainder(left) || has_remainder(right)
        }
        _ => false,
    }
}

/// The part of a range whose values stand in `relation` to `bound`. It may be empty.
pub fn restrict(
    (least, most): (Number, Number),
    relation: Relation,
    bound: Number,
) -> (Number, Number) {
    match relation {
        Relation::Less => (least, most.min(bound.saturating_sub(1))),
        Relation::AtMost => (least, most.min(bound)),
        Relation::Equal => (least.max(bound), most.min(bound)),
        Relation::Unequal => (least, most),
        Relation::AtLeast => (least.max(bound), most),
        Relation::Greater => (least.max(bound.saturating_add(1)), most),
    }
}

/// A rule that compares a sum or a count with a bound, with that total on the left.
pub struct Total<'f> {
    pub total: &'f Expression,
    pub relation: Relation,
    pub bound: &'f Expression,
}

impl<'f> Total<'f> {
    pub fn of(rule: &'f Rule) -> Option<Self> {
        let Rule::Compare(left, relation, right) = rule else {
            return None;
        };
        if matches!(left, Expression::Sum(_) | Expression::Count(..)) {
            return Some(Self {
                total: left,
                relation: *relation,
                bound: right,
            });
        }
        if !matches!(right, Expression::Sum(_) | Expression::Count(..)) {
            return None;
        }
        let relation = match relation {
            Relation::Less => Relation::Greater,
            Relation::AtMost => Relation::AtLeast,
            Relation::AtLeast => Relation::AtMost,
            Relation::Greater => Relation::Less,
            Relation::Equal | Relation::Unequal => *relation,
        };
        Some(Self {
            total: right,
            relation,
            bound: left,
        })
    }

    /// The least and the most that the total may be.
    pub fn range(&self, scope: &Scope<'_>) -> Option<(Number, Number)> {
        let bound = scope.value(self.bound)?;
        Some(restrict((Number::MIN, Number::MAX), self.relation, bound))
    }
}

/// All the fields that `expression` speaks of.
pub fn names(expression: &Expression) -> Vec<&str> {
    match expression {
        Expression::Number(_) => Vec::new(),
        Expression::Name(name) | Expression::Count(name, _) => vec![name],
        Expression::Binary(left, _, right) => [names(left), names(right)].concat(),
        Expression::Sum(term) => names(term),
    }
}
