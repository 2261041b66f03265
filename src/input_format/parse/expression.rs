//! Expressions. A decimal becomes a whole number of units of its last place.

use std::ops::Range;

use super::tokens::{LARGEST_NUMBER, MOST_PLACES, Token};
use super::{Parsed, Parser, RULES, fault};
use crate::input_format::grammar::{Expression, Field, Kind, Number, Operator, Part};
use crate::input_format::rounds::{fields_in_rounds, in_sight_of_last};
use crate::text;

/// Evaluating recurses once for each, and may do so for every token of an input.
const MOST_OPERANDS: usize = 64;

/// An expression whose value counts units of a decimal place.
#[derive(Clone)]
pub(super) struct Scaled {
    expression: Expression,
    pub places: u32,
}

impl Scaled {
    fn whole(expression: Expression) -> Self {
        Self {
            expression,
            places: 0,
        }
    }

    /// The same value in units of a place that is at least as fine.
    pub(super) fn with_places(self, places: u32, span: &Range<usize>) -> Parsed<Expression> {
        if places == self.places {
            return Ok(self.expression);
        }
        let factor = Number::pow(10, places - self.places);
        let Expression::Number(number) = self.expression else {
            return Ok(binary(
                self.expression,
                Operator::Multiply,
                Expression::Number(factor),
            ));
        };
        if number.abs() > LARGEST_NUMBER / factor {
            return fault(
                span.clone(),
                "this number is too long",
                "keep it within 30 digits, with its places",
            );
        }
        Ok(Expression::Number(number * factor))
    }
}

fn binary(left: Expression, operator: Operator, right: Expression) -> Expression {
    Expression::Binary(Box::new(left), operator, Box::new(right))
}

fn combine(left: Scaled, operator: Operator, right: Scaled, span: Range<usize>) -> Parsed<Scaled> {
    let mut places = left.places.max(right.places);
    let expression = match operator {
        Operator::Multiply => {
            places = left.places + right.places;
            if places > MOST_PLACES {
                return fault(span, "this product has too many places", "use at most 18");
            }
            // A factor such as 0.01 only moves the point.
            if right.places > 0 && right.expression == Expression::Number(1) {
                left.expression
            } else {
                binary(left.expression, operator, right.expression)
            }
        }
        Operator::Divide | Operator::Remainder | Operator::Power if places > 0 => {
            return fault(
                span,
                "this works on whole numbers only",
                "multiply instead, as in x*0.5",
            );
        }
        _ => binary(
            left.with_places(places, &span)?,
            operator,
            right.with_places(places, &span)?,
        ),
    };
    Ok(Scaled { expression, places })
}

/// Where an expression stands, which decides the fields that it may name.
#[derive(Clone, Copy)]
enum Place<'b> {
    Bound,
    /// After these parts of its body.
    Rule(&'b [Part]),
    Sum(&'b [Part]),
}

impl Parser<'_> {
    /// For a rule, `before` has the parts before it in its body.
    pub(super) fn expression(&mut self, before: Option<&[Part]>) -> Parsed<Scaled> {
        self.operands = 0;
        self.terms(before.map_or(Place::Bound, Place::Rule))
    }

    fn terms(&mut self, place: Place<'_>) -> Parsed<Scaled> {
        let mut left = self.factors(place)?;
        loop {
            let span = self.span();
            let operator = match self.peek() {
                Some(Token::Symbol("+")) => Operator::Add,
                Some(Token::Symbol("-")) => Operator::Subtract,
                _ => return Ok(left),
            };
            self.position += 1;
            left = combine(left, operator, self.factors(place)?, span)?;
        }
    }

    fn factors(&mut self, place: Place<'_>) -> Parsed<Scaled> {
        let mut left = self.signed_power(place)?;
        loop {
            let span = self.span();
            let operator = match self.peek() {
                Some(Token::Symbol("*")) => Operator::Multiply,
                Some(Token::Symbol("/")) => Operator::Divide,
                Some(Token::Symbol("%")) => Operator::Remainder,
                _ => return Ok(left),
            };
            self.position += 1;
            left = combine(left, operator, self.signed_power(place)?, span)?;
        }
    }

    fn signed_power(&mut self, place: Place<'_>) -> Parsed<Scaled> {
        let is_negated = self.take("-");
        let mut value = self.operand(place)?;
        let span = self.span();
        if self.take("^") {
            let exponent = self.deeper(|parser| parser.signed_power(place))?;
            value = combine(value, Operator::Power, exponent, span)?;
        }
        if is_negated {
            value.expression = match value.expression {
                Expression::Number(number) => Expression::Number(-number),
                other => binary(Expression::Number(0), Operator::Subtract, other),
            };
        }
        Ok(value)
    }

    fn operand(&mut self, place: Place<'_>) -> Parsed<Scaled> {
        let span = self.span();
        self.operands += 1;
        if self.operands > MOST_OPERANDS {
            return fault(
                span,
                "this expression is too long",
                "leave such a rule to a validator program",
            );
        }
        if let Some(function) = self.function() {
            self.position += 2;
            let value = self.deeper(|parser| parser.call(function, span, place))?;
            self.expect(")", "close the bracket")?;
            return Ok(value);
        }
        if self.take("(") {
            let value = self.deeper(|parser| parser.terms(place))?;
            self.expect(")", "close the bracket")?;
            return Ok(value);
        }
        match self.peek() {
            Some(&Token::Number { units, places }) => {
                self.position += 1;
                Ok(Scaled {
                    expression: Expression::Number(units),
                    places,
                })
            }
            Some(Token::Name(_)) => self.named_value(place),
            _ => fault(
                span,
                "expected a number or a name",
                "a range has both its bounds, as in 1..N",
            ),
        }
    }

    fn named_value(&mut self, place: Place<'_>) -> Parsed<Scaled> {
        let span = self.span();
        let name = self.name()?;
        let (visible, hidden) = match place {
            Place::Bound => (Vec::new(), Vec::new()),
            Place::Rule(before) => (Vec::new(), fields_in_rounds(before)),
            Place::Sum(before) => (fields_in_rounds(before), Vec::new()),
        };
        let visible: Vec<&Field> = self.in_sight.iter().chain(visible).collect();
        let Some(field) = visible.iter().rfind(|field| field.name == name) else {
            if hidden.iter().any(|field| field.name == name) {
                let help =
                    format!("write sum({name}), or move the rule into the repeat with `where`");
                return fault(span, format!("`{name}` has a value in each round"), help);
            }
            return unknown_name(name, span, &visible);
        };
        let places = match field.kind {
            Kind::Integer(_) | Kind::Word { .. } => 0,
            Kind::Decimal { places, .. } => places,
            Kind::OneOf(_) => {
                let help = "to let a word decide what follows it, use `either` and `or`";
                return fault(span, format!("`{name}` is no number"), help);
            }
        };
        Ok(Scaled {
            expression: Expression::Name(name.to_owned()),
            places,
        })
    }

    /// What stands within the brackets of a function.
    fn call(&mut self, function: &str, span: Range<usize>, place: Place<'_>) -> Parsed<Scaled> {
        match (function, place) {
            ("min" | "max", _) => {
                let operator = if function == "min" {
                    Operator::Min
                } else {
                    Operator::Max
                };
                let left = self.terms(place)?;
                self.expect(",", "it takes two values")?;
                combine(left, operator, self.terms(place)?, span)
            }
            ("units", _) => Ok(Scaled::whole(self.named_value(place)?.expression)),
            ("sum", Place::Rule(before)) => {
                let start = self.span().start;
                let Scaled { expression, places } = self.terms(Place::Sum(before))?;
                self.require_one_round(before, &expression.names(), start..self.end())?;
                Ok(Scaled {
                    expression: Expression::Sum(Box::new(expression)),
                    places,
                })
            }
            ("count", Place::Rule(before)) => self.count(before),
            ("sum" | "count", _) => {
                let help = "use it in a rule after the repeat, such as sum(N) <= 1000";
                fault(span, format!("`{function}` cannot stand here"), help)
            }
            _ => {
                let known = ["min", "max", "sum", "count"].into_iter().chain(RULES);
                let help = match text::nearest(function, known.clone()) {
                    Some(near) if near == function => {
                        "a rule stands on its own line, or after `where`".to_owned()
                    }
                    Some(near) => format!("did you mean `{near}`?"),
                    None => format!("there are {}", known.collect::<Vec<_>>().join(", ")),
                };
                fault(span, format!("unknown function `{function}`"), help)
            }
        }
    }

    fn count(&mut self, before: &[Part]) -> Parsed<Scaled> {
        const HELP: &str = "name a word and one character, as in count(row, \"#\")";
        let span = self.span();
        let name = self.name()?;
        let own = &self.in_sight[self.body_start..];
        let words: Vec<&Field> = own.iter().chain(fields_in_rounds(before)).collect();
        let Some(field) = words.iter().rfind(|field| field.name == name) else {
            return unknown_name(name, span, &words);
        };
        if !matches!(field.kind, Kind::Word { .. } | Kind::OneOf(_)) {
            return fault(span, format!("`{name}` is no word"), HELP);
        }
        self.expect(",", HELP)?;
        let span = self.span();
        let Ok(character) = self.text()?.parse() else {
            return fault(span, "this is not one character", HELP);
        };
        Ok(Scaled::whole(Expression::Count(name.to_owned(), character)))
    }

    /// Checks that some round of a repeat in `before` has a value for each of `names`.
    pub(super) fn require_one_round(
        &self,
        before: &[Part],
        names: &[&str],
        span: Range<usize>,
    ) -> Parsed<()> {
        let Some(own) = in_sight_of_last(before, names) else {
            return in_no_repeat(span);
        };
        let in_sight: Vec<&Field> = self.in_sight[..self.body_start].iter().chain(own).collect();
        for name in names {
            if !in_sight.iter().any(|field| field.name == *name) {
                let help = "name fields of one repeat, or fields that stand before it";
                return fault(
                    span,
                    format!("`{name}` is not in the same round as the rest"),
                    help,
                );
            }
        }
        Ok(())
    }
}

pub(super) fn in_no_repeat<T>(span: Range<usize>) -> Parsed<T> {
    let help = "put the rule on its own line after the repeat, with the same indent; compare single values as in a != b";
    fault(span, "this rule needs fields of a repeat before it", help)
}

pub(super) fn unknown_name<T>(name: &str, span: Range<usize>, known: &[&Field]) -> Parsed<T> {
    let names = known.iter().map(|field| field.name.as_str());
    let in_other_case = names.clone().find(|known| known.eq_ignore_ascii_case(name));
    let help = match in_other_case.or(text::nearest(name, names)) {
        Some(near) => format!("did you mean `{near}`?"),
        None => format!("declare it earlier, in this block or one around it, as in {name}:1..100"),
    };
    fault(span, format!("unknown name `{name}`"), help)
}
