//! A format with each rule moved up to the part that has to heed it.
//!
//! A rule about a list also says how long the list can be: a simple graph on N vertices has at
//! most N(N-1)/2 edges. That becomes a condition on whichever of the counts is drawn last.

use std::collections::HashSet;

use super::condition::{Condition, Total, names};
use crate::input_format::grammar::Operator::{Add, Divide, Multiply, Subtract};
use crate::input_format::grammar::{
    Bounds, End, Expression, Field, Format, GraphShape, Kind, Number, Operator, Part, Relation,
    Repeat, Rule,
};

pub struct Plan<'f> {
    pub steps: Vec<Step<'f>>,
    /// The fields that decide how large an input is.
    pub counts: HashSet<&'f str>,
}

pub struct Step<'f> {
    pub part: &'f Part,
    /// On a field's value, or on a repeat's number of rounds, which goes by the name `ROUNDS`.
    pub conditions: Vec<Condition<'f>>,
    /// The rules about the fields within a repeat.
    pub rules: Vec<&'f Rule>,
    /// One for a repeat, and one for each body of a choice.
    pub bodies: Vec<Vec<Step<'f>>>,
}

/// No field can have this name.
pub const ROUNDS: &str = "#";

impl<'f> Plan<'f> {
    pub fn new(format: &'f Format) -> Self {
        let mut counts = HashSet::new();
        collect_counts(&format.body, &mut counts);
        Self {
            steps: steps(&format.body),
            counts,
        }
    }
}

/// Goes backwards, as a field is declared before its use.
fn collect_counts<'f>(body: &'f [Part], counts: &mut HashSet<&'f str>) {
    for part in body.iter().rev() {
        match part {
            Part::Repeat(repeat) => {
                counts.extend(names(&repeat.rounds.least));
                counts.extend(names(&repeat.rounds.most));
                collect_counts(&repeat.body, counts);
            }
            Part::Choice(bodies) => {
                for body in bodies {
                    collect_counts(body, counts);
                }
            }
            Part::Field(field) => {
                let is_count =
                    matches!(field.kind, Kind::Word { .. }) || counts.contains(field.name.as_str());
                if is_count && let Some(bounds) = bounds(field) {
                    counts.extend(names(&bounds.least));
                }
            }
            Part::Rule(Rule::Graph { from, .. }) => {
                if let Some(vertices) = find_field(body, from).and_then(bounds) {
                    counts.extend(names(&vertices.most));
                }
            }
            Part::Rule(_) | Part::Keyword(_) | Part::LineEnd => {}
        }
    }
}

fn steps(body: &[Part]) -> Vec<Step<'_>> {
    let mut planned: Vec<Step<'_>> = Vec::new();
    for part in body {
        let mut bodies = Vec::new();
        match part {
            Part::Repeat(repeat) => bodies.push(steps(&repeat.body)),
            Part::Choice(choices) => bodies.extend(choices.iter().map(|body| steps(body))),
            Part::Rule(rule) => place_rule(&mut planned, rule),
            Part::Field(field) => {
                if let Some(Bounds { least, most }) = bounds(field) {
                    let has_room = Condition {
                        left: least.clone(),
                        relation: Relation::AtMost,
                        right: most.clone(),
                        rule: None,
                    };
                    place_condition(&mut planned, has_room);
                }
            }
            Part::Keyword(_) | Part::LineEnd => {}
        }
        planned.push(Step {
            part,
            conditions: Vec::new(),
            rules: Vec::new(),
            bodies,
        });
    }
    planned
}

/// Gives a condition to the last field that it names.
fn place_condition<'f>(steps: &mut [Step<'f>], condition: Condition<'f>) {
    let named = [names(&condition.left), names(&condition.right)].concat();
    let last = steps.iter_mut().rfind(
        |step| matches!(step.part, Part::Field(field) if named.contains(&field.name.as_str())),
    );
    if let Some(step) = last {
        step.conditions.push(condition);
    }
}

fn place_rule<'f>(steps: &mut [Step<'f>], rule: &'f Rule) {
    let subjects = match (rule, Total::of(rule)) {
        (_, Some(total)) => names(total.total),
        (Rule::Compare(left, relation, right), None) => {
            let condition = Condition {
                left: left.clone(),
                relation: *relation,
                right: right.clone(),
                rule: Some(rule),
            };
            return place_condition(steps, condition);
        }
        (Rule::Distinct(fields), _) => fields.iter().map(String::as_str).collect(),
        (
            Rule::Sorted { field, .. } | Rule::Permutation(field) | Rule::Graph { from: field, .. },
            _,
        ) => vec![field.as_str()],
    };
    let holder = steps.iter().rposition(|step| {
        let part = std::slice::from_ref(step.part);
        subjects.iter().any(|name| find_field(part, name).is_some())
    });
    let Some(index) = holder else {
        return;
    };
    steps[index].rules.push(rule);
    let Part::Repeat(repeat) = steps[index].part else {
        return;
    };
    if repeat.end == End::Count {
        for condition in on_rounds(repeat, rule, &repeat.rounds.least).unwrap_or_default() {
            place_condition(&mut steps[..index], condition);
        }
    } else {
        let rounds = Expression::Name(ROUNDS.to_owned());
        steps[index]
            .conditions
            .extend(on_rounds(repeat, rule, &rounds).unwrap_or_default());
    }
}

/// What `rule` asks of the number of rounds. `None` where its fields lie deeper, or have no bounds.
fn on_rounds<'f>(
    repeat: &Repeat,
    rule: &'f Rule,
    rounds: &Expression,
) -> Option<Vec<Condition<'f>>> {
    let condition = |left: &Expression, relation, right| Condition {
        left: left.clone(),
        relation,
        right,
        rule: Some(rule),
    };
    let conditions = match rule {
        Rule::Distinct(fields) => {
            let mut choices = Expression::Number(1);
            for name in fields {
                choices = binary(choices, Multiply, value_count(repeat, name)?);
            }
            vec![condition(rounds, Relation::AtMost, choices)]
        }
        Rule::Permutation(name) => vec![condition(
            rounds,
            Relation::Equal,
            value_count(repeat, name)?,
        )],
        Rule::Graph { shape, from, .. } => {
            let vertices = value_count(repeat, from)?;
            let tree_edges = binary(vertices.clone(), Subtract, Expression::Number(1));
            match shape {
                GraphShape::Tree => vec![condition(rounds, Relation::Equal, tree_edges)],
                GraphShape::Connected => vec![condition(rounds, Relation::AtLeast, tree_edges)],
                GraphShape::Simple => {
                    let pairs = binary(
                        binary(vertices, Multiply, tree_edges),
                        Divide,
                        Expression::Number(2),
                    );
                    vec![condition(rounds, Relation::AtMost, pairs)]
                }
                GraphShape::Acyclic => Vec::new(),
            }
        }
        Rule::Compare(..) => {
            let Total {
                total: Expression::Sum(term),
                relation,
                bound,
            } = Total::of(rule)?
            else {
                return None;
            };
            let Expression::Name(name) = &**term else {
                return None;
            };
            let each = bounds(repeat_field(repeat, name)?.1)?.clone();
            let least = binary(rounds.clone(), Multiply, each.least);
            let most = binary(rounds.clone(), Multiply, each.most);
            match relation {
                Relation::Less | Relation::AtMost => {
                    vec![condition(&least, relation, bound.clone())]
                }
                Relation::Greater | Relation::AtLeast => {
                    vec![condition(&most, relation, bound.clone())]
                }
                Relation::Equal => vec![
                    condition(&least, Relation::AtMost, bound.clone()),
                    condition(&most, Relation::AtLeast, bound.clone()),
                ],
                Relation::Unequal => Vec::new(),
            }
        }
        Rule::Sorted { .. } => Vec::new(),
    };
    Some(conditions)
}

/// How many different values a field of this repeat can have.
fn value_count(repeat: &Repeat, name: &str) -> Option<Expression> {
    let (_, field) = repeat_field(repeat, name)?;
    match &field.kind {
        Kind::Integer(bounds) | Kind::Decimal { bounds, .. } => {
            let width = binary(bounds.most.clone(), Subtract, bounds.least.clone());
            Some(binary(width, Add, Expression::Number(1)))
        }
        Kind::OneOf(words) => Some(Expression::Number(words.len() as Number)),
        Kind::Word { .. } => None,
    }
}

fn binary(left: Expression, operator: Operator, right: Expression) -> Expression {
    Expression::Binary(Box::new(left), operator, Box::new(right))
}

/// Of a number's value, or a word's length.
pub fn bounds(field: &Field) -> Option<&Bounds> {
    match &field.kind {
        Kind::Integer(bounds)
        | Kind::Decimal { bounds, .. }
        | Kind::Word { length: bounds, .. } => Some(bounds),
        Kind::OneOf(_) => None,
    }
}

/// A field that each round has exactly once, and its position in the round.
pub fn repeat_field<'f>(repeat: &'f Repeat, name: &str) -> Option<(usize, &'f Field)> {
    repeat
        .body
        .iter()
        .enumerate()
        .find_map(|(position, part)| match part {
            Part::Field(field) if field.name == name => Some((position, field)),
            _ => None,
        })
}

/// The latest field of this name, at any depth.
pub fn find_field<'f>(body: &'f [Part], name: &str) -> Option<&'f Field> {
    body.iter().rev().find_map(|part| match part {
        Part::Field(field) if field.name == name => Some(field),
        Part::Repeat(repeat) => find_field(&repeat.body, name),
        Part::Choice(bodies) => bodies.iter().find_map(|body| find_field(body, name)),
        _ => None,
    })
}
