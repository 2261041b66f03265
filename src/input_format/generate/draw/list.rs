//! The rounds of one repeat, and what its rules keep track of from round to round.

use std::collections::{HashMap, HashSet};

use super::{Drawing, Drawn, Pick, Stuck};
use crate::input_format::evaluate::Scope;
use crate::input_format::generate::condition::{Condition, Total, names};
use crate::input_format::generate::graph;
use crate::input_format::generate::mend::{self, Key};
use crate::input_format::generate::plan::{ROUNDS, Step, bounds, repeat_field};
use crate::input_format::generate::style::Style;
use crate::input_format::grammar::{End, Expression, Format, Number, Part, Relation, Repeat, Rule};
use crate::input_format::record::Record;

/// How often a round is drawn before the fault is looked for in the values before it.
const TRIES_FOR_A_ROUND: usize = 12;

/// The values that a field with distinct values has had.
pub struct Taken<'f> {
    pub name: &'f str,
    rule: &'f Rule,
    /// For each, a larger value below which none is free.
    next: HashMap<Number, Number>,
}

impl<'f> Taken<'f> {
    /// The first free value from `wanted` on, going round to the least.
    pub fn take(&mut self, wanted: Number, (least, most): (Number, Number)) -> Drawn<'f, Number> {
        for start in [wanted, least] {
            let free = self.free_from(start);
            if free <= most {
                self.next
                    .insert(free, free.checked_add(1).ok_or(Stuck::Rule(self.rule))?);
                return Ok(free);
            }
        }
        Err(Stuck::Rule(self.rule))
    }

    fn free_from(&mut self, mut value: Number) -> Number {
        let mut passed = Vec::new();
        while let Some(&next) = self.next.get(&value) {
            passed.push(value);
            value = next;
        }
        for taken in passed {
            self.next.insert(taken, value);
        }
        value
    }
}

/// What the remaining rounds may still add to a sum.
#[derive(Clone)]
pub struct Budget<'f> {
    rule: &'f Rule,
    term: &'f Expression,
    names: Vec<&'f str>,
    least: Number,
    most: Number,
    /// The rounds after the present one.
    later: Number,
    /// Whether the term is one field, which each round has once.
    is_once_a_round: bool,
}

impl<'f> Budget<'f> {
    pub fn charge(&mut self, name: &str, scope: &Scope<'_>) {
        if self.names.contains(&name)
            && let Some(value) = scope.value(self.term)
        {
            self.least = self.least.saturating_sub(value);
            self.most = self.most.saturating_sub(value);
        }
    }

    /// The values of `name` after which the later rounds can still reach the sum.
    pub fn narrow(
        &self,
        name: &str,
        (least, most): (Number, Number),
    ) -> Drawn<'f, (Number, Number)> {
        if !self.is_once_a_round || !self.names.contains(&name) {
            return Ok((least, most));
        }
        let low = least.max(self.least.saturating_sub(most.saturating_mul(self.later)));
        let high = most.min(self.most.saturating_sub(least.saturating_mul(self.later)));
        if low > high {
            return Err(Stuck::Rule(self.rule));
        }
        Ok((low, high))
    }

    /// Any other term gets an even share of what is left.
    pub fn share(&self, name: &str) -> Option<Condition<'f>> {
        if self.is_once_a_round || !self.names.contains(&name) {
            return None;
        }
        Some(Condition {
            left: self.term.clone(),
            relation: Relation::AtMost,
            right: Expression::Number(self.most / (self.later + 1)),
            rule: Some(self.rule),
        })
    }
}

/// The rounds so far, for a rule that no two agree in these positions.
struct Seen<'f> {
    rule: &'f Rule,
    positions: Vec<usize>,
    keys: HashSet<Vec<Key>>,
}

impl Seen<'_> {
    fn key(&self, round: &Record) -> Vec<Key> {
        self.positions
            .iter()
            .map(|&at| mend::key(&round[at]))
            .collect()
    }
}

/// What a round must not look like.
struct Sentinel<'f> {
    text: &'f str,
    round: Format,
    is_line: bool,
}

impl Sentinel<'_> {
    fn starts(&self, round: &Record) -> bool {
        let written = self.round.write(round);
        let mut pieces = written.split(|&byte| byte == b'\n' || (byte == b' ' && !self.is_line));
        pieces.next() == Some(self.text.as_bytes())
    }
}

/// The values of one end of a graph's edges.
struct Column {
    position: usize,
    values: Vec<Number>,
}

impl<'f> Drawing<'_, 'f> {
    /// `outer` is the style of the list as a whole, which the rows of a matrix share.
    pub(super) fn list(
        &mut self,
        repeat: &'f Repeat,
        step: &Step<'f>,
        outer: Style,
    ) -> Drawn<'f, Vec<Record>> {
        let (least, most) = self.scope.range(&repeat.rounds).ok_or(Stuck::NoRounds)?;
        if least.max(0) > most {
            return Err(Stuck::NoRounds);
        }
        let count = self.number(ROUNDS, (least.max(0), most), &step.conditions, Pick::Count)?;
        let count = self.affordable(count)?;
        let (taken, budgets, copies) = (self.taken.len(), self.budgets.len(), self.copies);
        self.copies *= count.max(1);
        let rounds = self.rounds(repeat, step, count, outer);
        self.taken.truncate(taken);
        self.budgets.truncate(budgets);
        self.copies = copies;
        rounds
    }

    fn rounds(
        &mut self,
        repeat: &'f Repeat,
        step: &Step<'f>,
        count: usize,
        outer: Style,
    ) -> Drawn<'f, Vec<Record>> {
        let body = &step.bodies[0];
        let first_budget = self.budgets.len();
        let mut seen = self.track(repeat, &step.rules);
        let columns = self.graph(repeat, &step.rules, count)?;
        let sentinel = match &repeat.end {
            End::Sentinel(text) => Some(Sentinel {
                text,
                round: Format {
                    body: repeat.body.clone(),
                },
                is_line: repeat.is_over_lines(),
            }),
            End::Count | End::Exhausted => None,
        };
        let mut picks = self.picks(body);
        if let [only @ Pick::Styled(_)] = &mut picks[..] {
            *only = Pick::Styled(outer);
        }
        let mut rounds = Vec::with_capacity(count);
        for index in 0..count {
            for column in &columns {
                picks[column.position] = Pick::Fixed(column.values[index]);
            }
            for budget in &mut self.budgets[first_budget..] {
                budget.later = (count - index - 1) as Number;
            }
            let round = self.round(body, &picks, &seen, sentinel.as_ref())?;
            for seen in &mut seen {
                seen.keys.insert(seen.key(&round));
            }
            rounds.push(round);
        }
        // Else the first rounds would always be those that use up a sum.
        if self.budgets.len() > first_budget {
            self.dice.shuffle(&mut rounds);
        }
        mend::order_rounds(self.dice, repeat, &step.rules, &mut rounds);
        Ok(rounds)
    }

    /// One round that is new, and is not the sentinel.
    fn round(
        &mut self,
        body: &[Step<'f>],
        picks: &[Pick],
        seen: &[Seen<'f>],
        sentinel: Option<&Sentinel<'f>>,
    ) -> Drawn<'f, Record> {
        let (mark, budgets) = (self.scope.mark(), self.budgets.clone());
        // The more rounds there are, the longer it may take to hit on a new one.
        let earlier = seen.first().map_or(0, |seen| seen.keys.len());
        let mut tries_left = TRIES_FOR_A_ROUND * (earlier + 1);
        let mut drawn = self.body(body, picks);
        loop {
            let stuck = match drawn {
                Ok(round) => match refusal(&round, seen, sentinel) {
                    Some(stuck) => stuck,
                    None => return Ok(round),
                },
                Err(stuck) => stuck,
            };
            tries_left -= 1;
            if tries_left == 0 || matches!(stuck, Stuck::TooLarge) {
                return Err(stuck);
            }
            self.scope.forget(mark);
            self.budgets.clone_from(&budgets);
            let mut again = self.picks(body);
            for (new, old) in again.iter_mut().zip(picks) {
                match old {
                    Pick::Styled(_) if tries_left.is_multiple_of(2) => {
                        *new = Pick::Styled(Style::even(self.size));
                    }
                    Pick::Fixed(_) => *new = *old,
                    Pick::Styled(_) | Pick::Count => {}
                }
            }
            drawn = self.body(body, &again);
        }
    }

    /// Starts to keep track of sums and of distinct values.
    fn track(&mut self, repeat: &Repeat, rules: &[&'f Rule]) -> Vec<Seen<'f>> {
        let mut seen = Vec::new();
        for &rule in rules {
            let fields = match rule {
                Rule::Distinct(fields) => &fields[..],
                Rule::Permutation(field) => std::slice::from_ref(field),
                _ => {
                    self.track_sum(repeat, rule);
                    continue;
                }
            };
            if let [name] = fields {
                self.taken.push(Taken {
                    name,
                    rule,
                    next: HashMap::new(),
                });
            }
            let positions = fields
                .iter()
                .map(|name| Some(repeat_field(repeat, name)?.0));
            if let Some(positions) = positions.collect() {
                seen.push(Seen {
                    rule,
                    positions,
                    keys: HashSet::new(),
                });
            }
        }
        seen
    }

    fn track_sum(&mut self, repeat: &Repeat, rule: &'f Rule) {
        if let Some(total) = Total::of(rule)
            && let Expression::Sum(term) = total.total
            && let Some((least, most)) = total.range(&self.scope)
        {
            let is_once_a_round =
                matches!(&**term, Expression::Name(name) if repeat_field(repeat, name).is_some());
            self.budgets.push(Budget {
                rule,
                term,
                names: names(term),
                least,
                most,
                later: 0,
                is_once_a_round,
            });
        }
    }

    /// Both ends of all edges, where the rounds are the edges of a graph.
    fn graph(
        &mut self,
        repeat: &Repeat,
        rules: &[&'f Rule],
        count: usize,
    ) -> Drawn<'f, Vec<Column>> {
        let mut shapes = Vec::new();
        let mut last = None;
        for &rule in rules {
            if let Rule::Graph { shape, from, to } = rule {
                shapes.push(*shape);
                last = Some((rule, repeat_field(repeat, from), repeat_field(repeat, to)));
            }
        }
        let Some((rule, Some((from, field)), Some((to, _)))) = last else {
            return Ok(Vec::new());
        };
        let Some((least, most)) = bounds(field).and_then(|it| self.scope.range(it)) else {
            return Ok(Vec::new());
        };
        let is_plain = rules.iter().any(|rule| matches!(rule, Rule::Distinct(_)))
            || repeat.body.iter().any(|part| matches!(part, Part::Rule(_)));
        let vertices = most.saturating_sub(least).saturating_add(1);
        self.spend(count / 2)?;
        let edges =
            graph::edges(self.dice, &shapes, vertices, count, is_plain).ok_or(Stuck::Rule(rule))?;
        let (starts, ends) = edges
            .iter()
            .map(|&(start, end)| (least + start as Number, least + end as Number))
            .unzip();
        Ok(vec![
            Column {
                position: from,
                values: starts,
            },
            Column {
                position: to,
                values: ends,
            },
        ])
    }
}

fn refusal<'f>(
    round: &Record,
    seen: &[Seen<'f>],
    sentinel: Option<&Sentinel<'f>>,
) -> Option<Stuck<'f>> {
    if let Some(sentinel) = sentinel
        && sentinel.starts(round)
    {
        return Some(Stuck::Sentinel(sentinel.text));
    }
    let repeated = seen
        .iter()
        .find(|seen| seen.keys.contains(&seen.key(round)))?;
    Some(Stuck::Rule(repeated.rule))
}
