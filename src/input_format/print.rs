//! From the grammar to text that parses to the same format.

use std::fmt;

use super::grammar::{
    Bounds, End, Expression, Field, Format, GraphShape, Kind, Number, Operator, Part, Relation,
    Repeat, Rule,
};
use super::rounds::all_fields;
use super::write::decimal_text;

const INDENT: &str = "  ";
/// From this many zeros on, a number is easier to read as 1e5.
const FEWEST_FOLDED_ZEROS: usize = 5;

impl fmt::Display for Format {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        for line in Printer::of(self).lines(&self.body) {
            writeln!(formatter, "{line}")?;
        }
        Ok(())
    }
}

pub(super) struct Printer<'f> {
    /// An expression counts these fields in units of their last place.
    decimals: Vec<&'f str>,
}

/// How tightly an expression holds together, from the loosest.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Binding {
    Terms,
    Factors,
    Power,
    Operand,
}

impl<'f> Printer<'f> {
    pub(super) fn of(format: &'f Format) -> Self {
        let fields = all_fields(&format.body).into_iter();
        let decimals = fields.filter(|field| matches!(field.kind, Kind::Decimal { .. }));
        Self {
            decimals: decimals.map(|field| field.name.as_str()).collect(),
        }
    }

    fn lines(&self, body: &[Part]) -> Vec<String> {
        let mut lines = Vec::new();
        let mut rest = body;
        while let [first, after @ ..] = rest {
            let mut taken = 1;
            match first {
                Part::LineEnd => lines.push("blank".to_owned()),
                Part::Rule(_) => {
                    let rules: Vec<_> = rest.iter().map_while(|part| self.rule_of(part)).collect();
                    taken = rules.len();
                    lines.push(rules.join(", "));
                }
                Part::Choice(bodies) => lines.extend(self.choice(bodies)),
                Part::Repeat(repeat) if repeat.is_over_lines() => {
                    lines.extend(self.repeat_over_lines(repeat));
                }
                _ => {
                    taken += after.iter().take_while(|part| is_within_line(part)).count();
                    let mut line = self.items(&rest[..taken]);
                    if rest.get(taken) == Some(&Part::LineEnd) {
                        taken += 1;
                    } else {
                        line += " \\";
                    }
                    lines.push(line);
                }
            }
            rest = &rest[taken..];
        }
        lines
    }

    fn choice(&self, bodies: &[Vec<Part>]) -> Vec<String> {
        let mut lines = Vec::new();
        for (index, body) in bodies.iter().enumerate() {
            let mut lead = if index == 0 { "either " } else { "or " };
            for line in self.lines(body) {
                lines.push(format!("{lead}{line}"));
                lead = INDENT;
            }
        }
        lines
    }

    fn repeat_over_lines(&self, repeat: &Repeat) -> Vec<String> {
        let inner = self.lines(&repeat.body);
        if let ([line], [.., Part::LineEnd]) = (inner.as_slice(), repeat.body.as_slice()) {
            return vec![format!("{} {line}", self.head(repeat, "lines"))];
        }
        let unit = match repeat.body.as_slice() {
            [Part::Choice(bodies)] if bodies.len() == inner.len() => "lines",
            _ => "blocks",
        };
        let mut lines = vec![self.head(repeat, unit)];
        lines.extend(inner.iter().map(|line| format!("{INDENT}{line}")));
        lines
    }

    fn head(&self, repeat: &Repeat, unit: &str) -> String {
        let Bounds { least, most } = &repeat.rounds;
        match &repeat.end {
            End::Count => format!("{} {unit}:", self.expression(least)),
            End::Exhausted => format!(
                "{}..{} {unit}:",
                self.expression(least),
                self.expression(most)
            ),
            End::Sentinel(text) => format!(
                "{} {unit} until {}:",
                self.bounds(&repeat.rounds, 0),
                quoted(text)
            ),
        }
    }

    fn items(&self, parts: &[Part]) -> String {
        let mut items = Vec::new();
        for (index, part) in parts.iter().enumerate() {
            match part {
                Part::Field(field) => items.push(self.field(field)),
                Part::Keyword(word) => items.push(quoted(word)),
                Part::Rule(rule) => items.push(format!("where {}", self.rule(rule))),
                Part::Repeat(repeat) => {
                    let list = format!(
                        "{} {}",
                        self.head(repeat, "values"),
                        self.items(&repeat.body)
                    );
                    let is_alone = index == 0 && parts.len() == 1;
                    items.push(if is_alone { list } else { format!("({list})") });
                }
                Part::LineEnd | Part::Choice(_) => {}
            }
        }
        items.join(" ")
    }

    fn field(&self, field: &Field) -> String {
        let kind = match &field.kind {
            Kind::Integer(bounds) => self.bounds(bounds, 0),
            Kind::Decimal {
                bounds,
                places,
                is_padded: true,
            } => self.bounds(bounds, *places),
            Kind::Decimal { bounds, places, .. } => {
                format!("unpadded({})", self.bounds(bounds, *places))
            }
            Kind::Word { length, alphabet } => {
                format!("{}{{{}}}", alphabet_text(alphabet), self.bounds(length, 0))
            }
            Kind::OneOf(words) => one_of(words, "|"),
        };
        format!("{}:{kind}", field.name)
    }

    fn bounds(&self, bounds: &Bounds, places: u32) -> String {
        let least = self.bound(&bounds.least, places);
        if bounds.least == bounds.most {
            return least;
        }
        format!("{least}..{}", self.bound(&bounds.most, places))
    }

    fn bound(&self, bound: &Expression, places: u32) -> String {
        match bound {
            _ if places == 0 => self.expression(bound),
            Expression::Number(units) => decimal_text(*units, places),
            _ => format!(
                "{}*{}",
                self.operand(bound, Binding::Factors),
                decimal_text(1, places)
            ),
        }
    }

    fn rule_of(&self, part: &Part) -> Option<String> {
        match part {
            Part::Rule(rule) => Some(self.rule(rule)),
            _ => None,
        }
    }

    pub(super) fn rule(&self, rule: &Rule) -> String {
        match rule {
            Rule::Distinct(fields) => format!("distinct({})", fields.join(", ")),
            Rule::Sorted {
                field,
                is_descending: false,
            } => format!("sorted({field})"),
            Rule::Sorted {
                field,
                is_descending: true,
            } => format!("descending({field})"),
            Rule::Permutation(field) => format!("permutation({field})"),
            Rule::Graph { shape, from, to } => {
                let name = match shape {
                    GraphShape::Tree => "tree",
                    GraphShape::Connected => "connected",
                    GraphShape::Acyclic => "acyclic",
                    GraphShape::Simple => "simple",
                };
                format!("{name}({from}, {to})")
            }
            Rule::Compare(left, relation, right) => {
                let symbol = match relation {
                    Relation::Less => "<",
                    Relation::AtMost => "<=",
                    Relation::Equal => "==",
                    Relation::Unequal => "!=",
                    Relation::AtLeast => ">=",
                    Relation::Greater => ">",
                };
                format!(
                    "{} {symbol} {}",
                    self.expression(left),
                    self.expression(right)
                )
            }
        }
    }

    fn expression(&self, expression: &Expression) -> String {
        self.with_binding(expression).0
    }

    /// In brackets, unless it binds at least as tightly as `needed`.
    fn operand(&self, expression: &Expression, needed: Binding) -> String {
        let (text, binding) = self.with_binding(expression);
        if binding < needed {
            format!("({text})")
        } else {
            text
        }
    }

    fn with_binding(&self, expression: &Expression) -> (String, Binding) {
        let text = match expression {
            Expression::Number(number) if *number < 0 => {
                return (number_text(*number), Binding::Terms);
            }
            Expression::Number(number) => number_text(*number),
            Expression::Name(name) if self.decimals.contains(&name.as_str()) => {
                format!("units({name})")
            }
            Expression::Name(name) => name.clone(),
            Expression::Sum(inner) => format!("sum({})", self.expression(inner)),
            Expression::Count(name, character) => {
                format!("count({name}, {})", quoted(&character.to_string()))
            }
            Expression::Binary(left, operator, right) => {
                return self.binary(left, *operator, right);
            }
        };
        (text, Binding::Operand)
    }

    fn binary(
        &self,
        left: &Expression,
        operator: Operator,
        right: &Expression,
    ) -> (String, Binding) {
        let (symbol, binding) = match operator {
            Operator::Add => ("+", Binding::Terms),
            Operator::Subtract => ("-", Binding::Terms),
            Operator::Multiply => ("*", Binding::Factors),
            Operator::Divide => ("/", Binding::Factors),
            Operator::Remainder => ("%", Binding::Factors),
            Operator::Power => ("^", Binding::Power),
            Operator::Min => ("min", Binding::Operand),
            Operator::Max => ("max", Binding::Operand),
        };
        let text = match binding {
            Binding::Terms => format!(
                "{}{symbol}{}",
                self.expression(left),
                self.operand(right, Binding::Factors)
            ),
            Binding::Factors => format!(
                "{}{symbol}{}",
                self.operand(left, binding),
                self.operand(right, Binding::Power)
            ),
            Binding::Power => format!(
                "{}{symbol}{}",
                self.operand(left, Binding::Operand),
                self.operand(right, binding)
            ),
            Binding::Operand => format!(
                "{symbol}({}, {})",
                self.expression(left),
                self.expression(right)
            ),
        };
        (text, binding)
    }
}

fn is_within_line(part: &Part) -> bool {
    match part {
        Part::Field(_) | Part::Keyword(_) | Part::Rule(_) => true,
        Part::Repeat(repeat) => !repeat.is_over_lines(),
        Part::LineEnd | Part::Choice(_) => false,
    }
}

fn number_text(number: Number) -> String {
    let text = number.to_string();
    let lead = text.trim_end_matches('0');
    let zeros = text.len() - lead.len();
    if zeros >= FEWEST_FOLDED_ZEROS && lead.trim_start_matches('-').len() == 1 {
        return format!("{lead}e{zeros}");
    }
    text
}

pub(super) fn one_of(words: &[String], separator: &str) -> String {
    let words: Vec<_> = words.iter().map(|word| quoted(word)).collect();
    words.join(separator)
}

fn quoted(text: &str) -> String {
    let escaped: String = text.chars().map(|it| escaped(it, "\"")).collect();
    format!("\"{escaped}\"")
}

fn escaped(character: char, special: &str) -> String {
    match character {
        '\t' => "\\t".to_owned(),
        '\r' => "\\r".to_owned(),
        _ if character == '\\' || special.contains(character) => format!("\\{character}"),
        _ => character.to_string(),
    }
}

pub(super) fn alphabet_text(alphabet: &[char]) -> String {
    const SPECIAL: &str = "]-";
    let mut text = String::from("[");
    for run in alphabet.chunk_by(|a, b| u32::from(*a) + 1 == u32::from(*b)) {
        if let [first, _, _, .., last] = run {
            text += &format!("{}-{}", escaped(*first, SPECIAL), escaped(*last, SPECIAL));
        } else {
            text.extend(run.iter().map(|it| escaped(*it, SPECIAL)));
        }
    }
    text + "]"
}
