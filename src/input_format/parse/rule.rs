//! Rules.

use std::ops::Range;

use super::expression::{in_no_repeat, unknown_name};
use super::tokens::Token;
use super::{Parsed, Parser, RULES, fault};
use crate::input_format::grammar::{Field, GraphShape, Kind, Part, Relation, Rule};
use crate::input_format::rounds::fields_in_rounds;

impl Parser<'_> {
    /// Adds rules with commas between them.
    pub(super) fn rules(&mut self, body: &mut Vec<Part>) -> Parsed<()> {
        loop {
            let rule = match self.function() {
                Some(name) if RULES.contains(&name) => self.named_rule(name, body)?,
                _ => self.comparison(body)?,
            };
            body.push(Part::Rule(rule));
            if !self.take(",") {
                return Ok(());
            }
        }
    }

    fn comparison(&mut self, before: &[Part]) -> Parsed<Rule> {
        let start = self.span().start;
        let left = self.expression(Some(before))?;
        let Some(relation) = self.relation() else {
            let help = "write a rule as a <= b, and a field as N:1..100";
            return fault(self.span(), "expected a comparison", help);
        };
        self.position += 1;
        let right = self.expression(Some(before))?;
        if self.relation().is_some() {
            return fault(
                self.span(),
                "a rule compares two values",
                "write two rules, as in a < b, b < c",
            );
        }
        let span = start..self.end();
        let places = left.places.max(right.places);
        Ok(Rule::Compare(
            left.with_places(places, &span)?,
            relation,
            right.with_places(places, &span)?,
        ))
    }

    fn relation(&self) -> Option<Relation> {
        match self.peek()? {
            Token::Symbol("<") => Some(Relation::Less),
            Token::Symbol("<=") => Some(Relation::AtMost),
            Token::Symbol("==") => Some(Relation::Equal),
            Token::Symbol("!=") => Some(Relation::Unequal),
            Token::Symbol(">=") => Some(Relation::AtLeast),
            Token::Symbol(">") => Some(Relation::Greater),
            _ => None,
        }
    }

    fn named_rule(&mut self, name: &str, before: &[Part]) -> Parsed<Rule> {
        let start = self.span().start;
        self.position += 2;
        let mut fields = vec![self.field_in_rounds(before)?];
        while self.take(",") {
            fields.push(self.field_in_rounds(before)?);
        }
        self.expect(")", "it takes names of fields, with commas between them")?;
        let span = start..self.end();
        let names: Vec<&str> = fields.iter().map(|field| field.name.as_str()).collect();
        self.require_one_round(before, &names, span.clone())?;

        let shape = match (name, fields.as_slice()) {
            ("distinct", _) => {
                return Ok(Rule::Distinct(
                    names.into_iter().map(String::from).collect(),
                ));
            }
            ("sorted" | "descending", [field]) => {
                return Ok(Rule::Sorted {
                    field: field.name.clone(),
                    is_descending: name == "descending",
                });
            }
            ("permutation", [field]) => {
                self.require_fixed_range(field, span)?;
                return Ok(Rule::Permutation(field.name.clone()));
            }
            ("sorted" | "descending" | "permutation", _) => {
                return fault(
                    span,
                    format!("`{name}` takes one field"),
                    "write one rule for each",
                );
            }
            ("tree", _) => GraphShape::Tree,
            ("connected", _) => GraphShape::Connected,
            ("acyclic", _) => GraphShape::Acyclic,
            _ => GraphShape::Simple,
        };
        let help = format!("name the two ends of an edge, as in {name}(u, v)");
        let [from, to] = fields.as_slice() else {
            return fault(span, format!("`{name}` takes two fields"), help);
        };
        if from.name == to.name
            || !fields
                .iter()
                .all(|field| matches!(field.kind, Kind::Integer(_)))
        {
            return fault(span, format!("`{name}` takes two different integers"), help);
        }
        if matches!(shape, GraphShape::Tree | GraphShape::Connected) {
            self.require_fixed_range(from, span)?;
        }
        Ok(Rule::Graph {
            shape,
            from: from.name.clone(),
            to: to.name.clone(),
        })
    }

    fn field_in_rounds<'b>(&mut self, before: &'b [Part]) -> Parsed<&'b Field> {
        let span = self.span();
        let name = self.name()?;
        let fields = fields_in_rounds(before);
        if let Some(field) = fields.iter().rfind(|field| field.name == name) {
            return Ok(field);
        }
        if self.in_sight.iter().any(|field| field.name == name) {
            return in_no_repeat(span);
        }
        unknown_name(name, span, &fields)
    }

    /// Checks that `field` is an integer with the same bounds in every round.
    fn require_fixed_range(&self, field: &Field, span: Range<usize>) -> Parsed<()> {
        let name = &field.name;
        let help = format!("declare it as in {name}:1..N, with N before the repeat");
        let Kind::Integer(bounds) = &field.kind else {
            return fault(span, format!("`{name}` is no integer"), help);
        };
        for used in [bounds.least.names(), bounds.most.names()].concat() {
            if !self.in_sight.iter().any(|field| field.name == used) {
                return fault(
                    span,
                    format!("the bounds of `{name}` differ from round to round"),
                    help,
                );
            }
        }
        Ok(())
    }
}
