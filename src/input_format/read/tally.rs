//! Collects what the rules need while an input is read, so that it need not be kept whole.

use std::{mem, ptr};

use super::cursor::Token;
use super::rules::{self, Breach, Key};
use crate::input_format::evaluate::{Scope, apply};
use crate::input_format::grammar::{Expression, Field, Number, Part, Rule};
use crate::input_format::rounds::{all_fields, fields_in_rounds, last_named};

/// A field that is in sight, as it was read.
pub(super) struct Seen<'f, 'i> {
    pub name: &'f str,
    pub key: Key<'i>,
    pub offset: usize,
}

/// The values of the fields that one rule names, round after round.
struct Table<'f, 'i> {
    rule: &'f Rule,
    names: Vec<&'f str>,
    /// With this field, a round is complete.
    last: &'f Field,
    /// The first of `names`, whose bounds are a graph's vertices.
    first: &'f Field,
    keys: Vec<Key<'i>>,
    offsets: Vec<usize>,
}

/// The running value of one `sum` or `count`.
struct Total<'f> {
    expression: &'f Expression,
    last: &'f Field,
    /// `None` after an overflow.
    value: Option<Number>,
}

/// Rules and fields are told apart by their addresses, since two may read the same.
#[derive(Default)]
pub(super) struct Tally<'f, 'i> {
    tables: Vec<Table<'f, 'i>>,
    totals: Vec<Total<'f>>,
}

/// Why a rule does not hold, and the offset of the round that is to blame, if one is.
pub(super) struct Broken {
    pub offset: Option<usize>,
    pub reason: String,
}

impl<'f, 'i> Tally<'f, 'i> {
    /// Prepares for the rules of `body`, at any depth.
    pub fn prepare(&mut self, body: &'f [Part]) {
        for (index, part) in body.iter().enumerate() {
            for inner in part.bodies() {
                self.prepare(inner);
            }
            let Part::Rule(rule) = part else { continue };
            let before = &body[..index];
            let names: Vec<&str> = match rule {
                Rule::Distinct(fields) => fields.iter().map(String::as_str).collect(),
                Rule::Sorted { field, .. } | Rule::Permutation(field) => vec![field],
                Rule::Graph { from, to, .. } => vec![from, to],
                Rule::Compare(left, _, right) => {
                    self.prepare_totals(left, before);
                    self.prepare_totals(right, before);
                    continue;
                }
            };
            if let Some(last) = last_named(before, &names)
                && let Some(first) = last_named(before, &names[..1])
            {
                self.tables.push(Table {
                    rule,
                    names,
                    last,
                    first,
                    keys: Vec::new(),
                    offsets: Vec::new(),
                });
            }
        }
    }

    fn prepare_totals(&mut self, expression: &'f Expression, before: &'f [Part]) {
        let last = match expression {
            Expression::Number(_) | Expression::Name(_) => return,
            Expression::Binary(left, _, right) => {
                self.prepare_totals(left, before);
                self.prepare_totals(right, before);
                return;
            }
            Expression::Sum(inner) => last_named(before, &inner.names()),
            Expression::Count(name, _) => {
                let words = all_fields(before)
                    .into_iter()
                    .chain(fields_in_rounds(before));
                words.rev().find(|field| field.name == *name)
            }
        };
        if let Some(last) = last {
            self.totals.push(Total {
                expression,
                last,
                value: Some(0),
            });
        }
    }

    /// Takes note of a field that has just come into sight.
    pub fn add(
        &mut self,
        field: &Field,
        token: Token<'_>,
        seen: &[Seen<'f, 'i>],
        scope: &Scope<'_>,
    ) {
        for table in &mut self.tables {
            if !ptr::eq(table.last, field) {
                continue;
            }
            let mut offset = token.offset;
            for name in &table.names {
                if let Some(named) = seen.iter().rfind(|it| it.name == *name) {
                    table.keys.push(named.key);
                    offset = offset.min(named.offset);
                }
            }
            table.offsets.push(offset);
        }
        for total in &mut self.totals {
            if !ptr::eq(total.last, field) {
                continue;
            }
            let term = match total.expression {
                Expression::Sum(inner) => scope.value(inner),
                Expression::Count(_, character) => Some(
                    String::from_utf8_lossy(token.bytes)
                        .matches(*character)
                        .count() as Number,
                ),
                _ => None,
            };
            total.value = total
                .value
                .zip(term)
                .and_then(|(sum, term)| sum.checked_add(term));
        }
    }

    /// Checks a rule on what was added since it was last checked.
    pub fn check(&mut self, rule: &Rule, scope: &Scope<'_>) -> Result<(), Broken> {
        if let Rule::Compare(left, relation, right) = rule {
            let reason = match (self.value(left, scope), self.value(right, scope)) {
                (Some(left), Some(right)) if relation.holds(left, right) => return Ok(()),
                (Some(left), Some(right)) => format!("its sides are {left} and {right}"),
                _ => "it overflows or divides by zero".to_owned(),
            };
            return Err(Broken {
                offset: None,
                reason,
            });
        }
        let Some(table) = self.tables.iter_mut().find(|it| ptr::eq(it.rule, rule)) else {
            return Err(Broken {
                offset: None,
                reason: "its fields are in no repeat".to_owned(),
            });
        };
        let keys = mem::take(&mut table.keys);
        let offsets = mem::take(&mut table.offsets);
        let range = table
            .first
            .kind
            .bounds()
            .and_then(|bounds| scope.range(bounds));
        let checked = match (rule, range) {
            (Rule::Sorted { is_descending, .. }, _) => rules::sorted(&keys, *is_descending),
            (Rule::Graph { shape, .. }, _) => rules::graph(*shape, &keys, range),
            (Rule::Permutation(_), Some((least, most))) => rules::permutation(&keys, least, most),
            (Rule::Permutation(_), None) => Err(Breach {
                round: None,
                reason: "its bounds cannot be computed".to_owned(),
            }),
            (Rule::Distinct(_) | Rule::Compare(..), _) => rules::distinct(&keys, table.names.len()),
        };
        checked.map_err(|breach| Broken {
            offset: breach.round.and_then(|round| offsets.get(round).copied()),
            reason: breach.reason,
        })
    }

    /// The totals that it uses start again from zero.
    fn value(&mut self, expression: &Expression, scope: &Scope<'_>) -> Option<Number> {
        match expression {
            Expression::Number(_) | Expression::Name(_) => scope.value(expression),
            Expression::Binary(left, operator, right) => apply(
                self.value(left, scope)?,
                *operator,
                self.value(right, scope)?,
            ),
            Expression::Sum(_) | Expression::Count(..) => {
                let total = self
                    .totals
                    .iter_mut()
                    .find(|it| ptr::eq(it.expression, expression))?;
                total.value.replace(0)
            }
        }
    }
}
