//! One attempt at an input, from its first token to its last.

mod list;

use std::borrow::Cow;

use self::list::{Budget, Taken};
use super::condition::{Condition, Unknown};
use super::dice::Dice;
use super::mend;
use super::plan::{Plan, Step};
use super::style::{self, Style};
use crate::input_format::evaluate::Scope;
use crate::input_format::grammar::{Field, Kind, Number, Part, Rule};
use crate::input_format::record::{Record, Value};

/// The parts and letters of one input, which bounds its bytes. A million edges with weights fit.
pub const MOST_STEPS: usize = 5_000_000;
/// How far from a drawn value one is looked for that meets conditions such as `N % 100 == 0`.
const NEIGHBOURHOOD: Number = 128;

/// Why an attempt came to no end.
#[derive(Clone, Copy)]
pub enum Stuck<'f> {
    TooLarge,
    NoValue(&'f str),
    NoRounds,
    Sentinel(&'f str),
    Rule(&'f Rule),
}

type Drawn<'f, T> = Result<T, Stuck<'f>>;

/// How one part of a body gets its value.
#[derive(Clone, Copy)]
enum Pick {
    Styled(Style),
    /// A count or a length, which `size` bounds.
    Count,
    /// An end of an edge.
    Fixed(Number),
}

pub struct Drawing<'a, 'f> {
    plan: &'a Plan<'f>,
    dice: &'a mut Dice,
    size: Number,
    scope: Scope<'f>,
    /// For the rules of the repeats that are under way.
    taken: Vec<Taken<'f>>,
    budgets: Vec<Budget<'f>>,
    /// The product of the rounds of the repeats that are under way.
    copies: usize,
    pub steps: usize,
}

impl<'a, 'f> Drawing<'a, 'f> {
    pub fn new(plan: &'a Plan<'f>, dice: &'a mut Dice, size: Number) -> Self {
        Self {
            plan,
            dice,
            size,
            scope: Scope::default(),
            taken: Vec::new(),
            budgets: Vec::new(),
            copies: 1,
            steps: 0,
        }
    }

    pub fn input(&mut self) -> Drawn<'f, Record> {
        let steps = &self.plan.steps;
        let picks = self.picks(steps);
        self.body(steps, &picks)
    }

    /// Often one style for all fields, so that they tie with each other.
    fn picks(&mut self, steps: &[Step<'f>]) -> Vec<Pick> {
        let is_shared = self.dice.one_in(2);
        let mut style = Style::any(self.dice, self.size);
        let mut picks = Vec::new();
        for step in steps {
            if !is_shared {
                style = Style::any(self.dice, self.size);
            }
            picks.push(match step.part {
                Part::Field(Field {
                    name,
                    kind: Kind::Integer(_),
                }) if self.plan.counts.contains(name.as_str()) => Pick::Count,
                _ => Pick::Styled(style),
            });
        }
        picks
    }

    fn spend(&mut self, steps: usize) -> Drawn<'f, ()> {
        self.steps += steps;
        if self.steps > MOST_STEPS {
            return Err(Stuck::TooLarge);
        }
        Ok(())
    }

    /// Refuses a length early if the input would be too large with it in every round.
    fn affordable(&self, length: Number) -> Drawn<'f, usize> {
        if length.saturating_mul(self.copies as Number) > MOST_STEPS as Number {
            return Err(Stuck::TooLarge);
        }
        usize::try_from(length).map_err(|_| Stuck::NoRounds)
    }

    fn body(&mut self, steps: &[Step<'f>], picks: &[Pick]) -> Drawn<'f, Record> {
        self.spend(steps.len().max(1))?;
        let mark = self.scope.mark();
        let mut record = Vec::with_capacity(steps.len());
        for (step, pick) in steps.iter().zip(picks) {
            record.push(self.part(step, *pick)?);
        }
        // A rule's bound may be a field that comes after the list.
        for (step, value) in steps.iter().zip(&mut record) {
            mend::mend(self.dice, step, &self.scope, value);
        }
        self.scope.forget(mark);
        Ok(record)
    }

    fn part(&mut self, step: &Step<'f>, pick: Pick) -> Drawn<'f, Value> {
        let style = match pick {
            Pick::Styled(style) => style,
            Pick::Count | Pick::Fixed(_) => Style::even(self.size),
        };
        match step.part {
            Part::Field(field) => self.field(field, &step.conditions, pick, style),
            Part::Repeat(repeat) => Ok(Value::Rounds(self.list(repeat, step, style)?)),
            Part::Choice(_) => {
                let index = style.position(self.dice, step.bodies.len());
                let picks = self.picks(&step.bodies[index]);
                Ok(Value::Chosen(
                    index,
                    self.body(&step.bodies[index], &picks)?,
                ))
            }
            Part::Keyword(text) => {
                self.spend(text.len())?;
                Ok(Value::Nothing)
            }
            Part::LineEnd | Part::Rule(_) => Ok(Value::Nothing),
        }
    }

    fn field(
        &mut self,
        field: &'f Field,
        conditions: &[Condition<'f>],
        pick: Pick,
        style: Style,
    ) -> Drawn<'f, Value> {
        let name = field.name.as_str();
        match &field.kind {
            Kind::Integer(bounds) | Kind::Decimal { bounds, .. } => {
                let range = self.scope.range(bounds).ok_or(Stuck::NoValue(name))?;
                let mut number = self.number(name, range, conditions, pick)?;
                if let Some(taken) = self.taken.iter_mut().rfind(|taken| taken.name == name) {
                    number = taken.take(number, range)?;
                }
                self.bind(name, number);
                Ok(Value::Number(number))
            }
            Kind::Word { length, alphabet } => {
                let (least, most) = self.scope.range(length).ok_or(Stuck::NoValue(name))?;
                let shortest = Number::from(!alphabet.contains(&' '));
                let length =
                    self.number(name, (least.max(shortest), most), conditions, Pick::Count)?;
                self.bind(name, length);
                let length = self.affordable(length)?;
                self.spend(length)?;
                Ok(Value::Text(self.word(alphabet, length, style)))
            }
            Kind::OneOf(words) => {
                let word = &words[style.position(self.dice, words.len())];
                self.spend(word.len())?;
                self.bind(name, word.chars().count() as Number);
                Ok(Value::Text(word.clone()))
            }
        }
    }

    fn word(&mut self, alphabet: &[char], length: usize, style: Style) -> String {
        let mut word = String::new();
        for position in 0..length {
            let mut index = style.position(self.dice, alphabet.len());
            // Nobody sees a blank at the end of a line, and few statements mean to allow one.
            if alphabet[index] == ' ' && (position == 0 || position == length - 1) {
                index = (index + 1) % alphabet.len();
            }
            word.push(alphabet[index]);
        }
        word
    }

    fn bind(&mut self, name: &'f str, value: Number) {
        self.scope.bind(name, value);
        for budget in &mut self.budgets {
            budget.charge(name, &self.scope);
        }
    }

    /// A value within `range` that meets the conditions, and leaves room in the sums.
    fn number(
        &mut self,
        name: &'f str,
        mut range: (Number, Number),
        conditions: &[Condition<'f>],
        pick: Pick,
    ) -> Drawn<'f, Number> {
        if range.0 > range.1 {
            return Err(Stuck::NoValue(name));
        }
        let mut conditions = Cow::Borrowed(conditions);
        for budget in &self.budgets {
            range = budget.narrow(name, range)?;
            if let Some(share) = budget.share(name) {
                conditions.to_mut().push(share);
            }
        }
        let mut unknown = Unknown {
            name,
            scope: &mut self.scope,
        };
        for condition in conditions.iter() {
            range = unknown.narrow(condition, range);
        }
        let (least, most) = range;
        let drawn = match pick {
            Pick::Styled(style) => style.number(self.dice, least, most),
            Pick::Count => style::count(self.dice, least, most, self.size),
            Pick::Fixed(value) => value.clamp(least, most),
        };
        let mut stuck = Stuck::NoValue(name);
        for offset in (0..=NEIGHBOURHOOD).flat_map(|distance| [-distance, distance]) {
            let value = drawn.saturating_add(offset);
            if !(least..=most).contains(&value) {
                continue;
            }
            let Some(unmet) = conditions
                .iter()
                .find(|it| !unknown.meets(it, it.relation, value))
            else {
                return Ok(value);
            };
            self.steps += 1;
            stuck = unmet.rule.map_or(stuck, Stuck::Rule);
        }
        Err(stuck)
    }
}
