//! The bounds of a number, and the earlier fields that they depend on.

use super::columns::extent;
use crate::input_format::evaluate::apply;
use crate::input_format::grammar::{Bounds, Expression, Number, Operator};

/// The evidence that a bound needs. Statements often bound a value by a size, and seldom by a
/// formula, so the first needs less and the second more.
const BITS_FOR_SIZE: f64 = 1.5;
const BITS_FOR_FIELD: f64 = 5.0;
const MORE_BITS_FOR_FORMULA: f64 = 3.0;
/// With this much, even the wider format keeps a bound.
const BITS_FOR_CERTAINTY: f64 = 16.0;
/// Evidence is added up over about this many values.
const MOST_WEIGHED: usize = 2000;
const MOST_LIMITS: usize = 2;

/// An earlier integer field, with its value at each token of the field in question.
pub struct Earlier {
    pub name: String,
    pub values: Vec<Number>,
    /// It gives the length of a list.
    pub is_size: bool,
}

/// An expression over earlier fields that might bound a later one.
#[derive(Clone)]
struct Formula<'e> {
    field: &'e Earlier,
    form: Form<'e>,
}

#[derive(Clone, Copy)]
enum Form<'e> {
    Plus(Number),
    Half,
    Square,
    /// The number of pairs among so many things.
    Pairs,
    With(Operator, &'e Earlier),
}

impl Formula<'_> {
    fn value(&self, index: usize) -> Option<Number> {
        let value = self.field.values[index];
        match self.form {
            Form::Plus(offset) => Some(value + offset),
            Form::Half => Some(value.div_euclid(2)),
            Form::Square => value.checked_mul(value),
            Form::Pairs => Some(value.checked_mul(value - 1)? / 2),
            Form::With(operator, other) => apply(value, operator, other.values[index]),
        }
    }

    fn expression(&self) -> Expression {
        let field = Expression::Name(self.field.name.clone());
        match self.form {
            Form::Plus(offset) => plus(field, offset),
            Form::Half => binary(field, Operator::Divide, Expression::Number(2)),
            Form::Square => binary(field.clone(), Operator::Multiply, field),
            Form::Pairs => {
                let twice = binary(field.clone(), Operator::Multiply, plus(field, -1));
                binary(twice, Operator::Divide, Expression::Number(2))
            }
            Form::With(operator, other) => {
                binary(field, operator, Expression::Name(other.name.clone()))
            }
        }
    }

    fn bits_needed(&self, bounds_a_size: bool) -> f64 {
        let plain = if self.field.is_size || bounds_a_size {
            BITS_FOR_SIZE
        } else {
            BITS_FOR_FIELD
        };
        match self.form {
            Form::Plus(0) => plain,
            // Just enough that `N` wins over `N - 1` unless the difference shows.
            Form::Plus(_) => plain + 1.0,
            Form::Pairs | Form::With(Operator::Multiply, _)
                if self.field.is_size || bounds_a_size =>
            {
                plain
            }
            _ => plain + MORE_BITS_FOR_FORMULA,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Lower,
    Upper,
}

impl Side {
    /// Turns a lower bound into an upper one, so that both are found in one way.
    fn turned(self, value: Number) -> Number {
        match self {
            Self::Lower => -value,
            Self::Upper => value,
        }
    }
}

/// One end of a field's range.
pub struct Limit {
    /// The furthest value that was seen.
    pub seen: Number,
    /// The limit at each token.
    pub values: Vec<Number>,
    certain: Vec<Expression>,
    likely: Vec<Expression>,
    /// A certain expression says all, so that `seen` is left out.
    is_explained: bool,
    side: Side,
}

impl Limit {
    pub fn is_dependent(&self) -> bool {
        !self.certain.is_empty()
    }

    pub fn shown(&self) -> Expression {
        self.join(self.seen, self.certain.iter().chain(&self.likely))
    }

    /// With `constant`, which lies at or beyond what was seen, and only what is certain.
    pub fn widened_to(&self, constant: Number) -> Expression {
        self.join(constant, self.certain.iter())
    }

    fn join<'e>(
        &self,
        constant: Number,
        terms: impl Iterator<Item = &'e Expression>,
    ) -> Expression {
        let operator = match self.side {
            Side::Lower => Operator::Max,
            Side::Upper => Operator::Min,
        };
        let mut terms: Vec<Expression> = terms.cloned().collect();
        if !self.is_explained {
            terms.push(Expression::Number(constant));
        }
        terms
            .into_iter()
            .reduce(|left, right| binary(left, operator, right))
            .unwrap_or(Expression::Number(constant))
    }
}

/// The range that some values show.
pub struct Range {
    pub lower: Limit,
    pub upper: Limit,
}

impl Range {
    /// `is_size` says that the values are lengths of lists.
    pub fn of(values: &[Number], earlier: &[Earlier], is_size: bool) -> Self {
        Self {
            lower: find_limit(values, earlier, is_size, Side::Lower),
            upper: find_limit(values, earlier, is_size, Side::Upper),
        }
    }

    pub fn shown(&self) -> Bounds {
        Bounds {
            least: self.lower.shown(),
            most: self.upper.shown(),
        }
    }

    /// How many values the token at `index` could have had.
    pub fn choices(&self, index: usize) -> f64 {
        (self.upper.values[index] - self.lower.values[index] + 1) as f64
    }
}

fn formulas(earlier: &[Earlier], side: Side) -> Vec<Formula<'_>> {
    let mut formulas = Vec::new();
    for (index, field) in earlier.iter().enumerate() {
        let mut forms = vec![Form::Plus(0), Form::Plus(-1), Form::Plus(1)];
        if side == Side::Upper {
            forms.extend([Form::Half, Form::Pairs, Form::Square]);
            for other in &earlier[index + 1..] {
                forms.push(Form::With(Operator::Multiply, other));
                forms.push(Form::With(Operator::Subtract, other));
                forms.push(Form::With(Operator::Add, other));
            }
        }
        formulas.extend(forms.into_iter().map(|form| Formula { field, form }));
    }
    formulas
}

/// Starts from the furthest value, and adds the formulas that best explain why the others stay
/// short of it.
fn find_limit(values: &[Number], earlier: &[Earlier], is_size: bool, side: Side) -> Limit {
    let turned: Vec<Number> = values.iter().map(|&it| side.turned(it)).collect();
    let (_, furthest) = extent(&turned);
    let mut holding = formulas(earlier, side);
    holding.retain(|formula| {
        (0..turned.len()).all(|at| {
            formula
                .value(at)
                .is_some_and(|it| turned[at] <= side.turned(it))
        })
    });
    let scale = Scale::new(&turned);
    let mut limit = Limit {
        seen: side.turned(furthest),
        values: vec![side.turned(furthest); values.len()],
        certain: Vec::new(),
        likely: Vec::new(),
        is_explained: false,
        side,
    };
    for _ in 0..MOST_LIMITS {
        let mut best = None;
        let mut best_margin = 0.0;
        for formula in &holding {
            let bits = scale.evidence(formula, &limit);
            let margin = bits - formula.bits_needed(is_size);
            if margin > best_margin {
                best_margin = margin;
                best = Some((formula, bits));
            }
        }
        let Some((formula, bits)) = best else {
            break;
        };
        let bounds: Vec<Number> = (0..values.len())
            .filter_map(|at| formula.value(at))
            .collect();
        if bits >= BITS_FOR_CERTAINTY || bounds == values {
            limit.certain.push(formula.expression());
            limit.is_explained |= says_all(&bounds, values, furthest, side);
        } else {
            limit.likely.push(formula.expression());
        }
        for (old, new) in limit.values.iter_mut().zip(bounds) {
            if side.turned(new) < side.turned(*old) {
                *old = new;
            }
        }
    }
    limit
}

/// Whether the values reach these bounds, and come close to the furthest of them.
fn says_all(bounds: &[Number], values: &[Number], furthest: Number, side: Side) -> bool {
    let slack = furthest.abs() / 4 + 1;
    bounds
        .iter()
        .zip(values)
        .any(|(bound, value)| bound == value)
        && bounds.iter().all(|&it| side.turned(it) <= furthest + slack)
}

/// Weighs a bound by how likely it would be to hold if the field's values were shuffled.
struct Scale {
    sorted: Vec<Number>,
    stride: usize,
}

impl Scale {
    fn new(turned: &[Number]) -> Self {
        let stride = turned.len().div_ceil(MOST_WEIGHED).max(1);
        let mut sorted: Vec<Number> = turned.iter().copied().step_by(stride).collect();
        sorted.sort_unstable();
        Self { sorted, stride }
    }

    /// What `formula` explains that `limit` does not.
    fn evidence(&self, formula: &Formula<'_>, limit: &Limit) -> f64 {
        let mut bits = 0.0;
        for index in (0..limit.values.len()).step_by(self.stride) {
            let old = limit.side.turned(limit.values[index]);
            let new = formula.value(index).map_or(old, |it| limit.side.turned(it));
            if new < old {
                bits += (self.weight_up_to(old) / self.weight_up_to(new)).log2();
            }
        }
        bits
    }

    /// One more than were seen, so that a few values prove little.
    fn weight_up_to(&self, bound: Number) -> f64 {
        (self.sorted.partition_point(|&value| value <= bound) + 1) as f64
    }
}

pub fn binary(left: Expression, operator: Operator, right: Expression) -> Expression {
    Expression::Binary(Box::new(left), operator, Box::new(right))
}

pub fn plus(base: Expression, offset: Number) -> Expression {
    match offset {
        0 => base,
        1.. => binary(base, Operator::Add, Expression::Number(offset)),
        _ => binary(base, Operator::Subtract, Expression::Number(-offset)),
    }
}

pub fn between(least: Number, most: Number) -> Bounds {
    Bounds {
        least: Expression::Number(least),
        most: Expression::Number(most),
    }
}

pub fn exactly(value: Expression) -> Bounds {
    Bounds {
        least: value.clone(),
        most: value,
    }
}
