//! Finds the simplest shapes that all inputs have.
//!
//! A draft is a shape for the start of every input. It grows by one item at a time, and of each
//! size only the cheapest drafts are kept. The body of a block is drafted in the same way from the
//! block's first round, and then tried on all its rounds.

use std::collections::BTreeMap;

use super::lines::{Line, is_numeric};
use super::shape::{Command, Count, Cursor, Item, Length, List, Observer, Slot};

/// The lines that a search may pass, which bounds its time on any input.
const MOST_STEPS: usize = 4_000_000;
/// Beyond the three smallest, inputs take part in the search up to this many lines in all.
const MOST_LINES: usize = 6_000;
const MOST_INPUTS: usize = 24;
const FEWEST_INPUTS: usize = 3;
const DRAFTS_KEPT: usize = 8;
const SHAPES_RETURNED: usize = 4;
/// The items in a whole input, and in one of its tests.
const MOST_ITEMS: usize = 9;
const MOST_ITEMS_IN_TEST: usize = 6;
/// More tokens than this in a line are a list.
const MOST_SINGLE_TOKENS: usize = 8;
const MOST_TOKENS_BEFORE_LIST: usize = 3;
/// Counts are looked for among this many of the latest single fields.
const COUNTS_IN_SIGHT: usize = 8;
/// Fewer lines than this are listed one by one.
const FEWEST_FIXED_ROUNDS: usize = 4;
const MOST_COMMANDS: usize = 12;
/// Where commands differ only in their word, each must be this common to be told apart.
const LINES_FOR_EACH_COMMAND: usize = 15;
const MOST_LIKE_COMMANDS: usize = 4;

// What the parts of a shape cost. A length that nothing explains fits nearly any input, and so
// costs more than several lines that explain it.
const LINE_COST: usize = 10;
const MIXED_FIELD_COST: usize = 25;
const TEXT_COST: usize = 30;
const SENTINEL_COST: usize = 16;
const OPEN_LINE_COST: usize = 35;
const OPEN_BLOCK_COST: usize = 60;

/// The shapes that fit a sample of `inputs`, simplest first. The inputs come smallest first.
pub fn simplest_shapes<'t>(inputs: &'t [Vec<Line<'t>>]) -> Vec<Vec<Item>> {
    let mut start = Draft::default();
    let mut lines = 0;
    let stride = inputs.len().div_ceil(MOST_INPUTS).max(1);
    for input in inputs.iter().step_by(stride) {
        lines += input.len();
        if lines > MOST_LINES && start.cursors.len() >= FEWEST_INPUTS {
            break;
        }
        start.cursors.push(Cursor::new(input));
    }
    let mut search = Search {
        steps_left: MOST_STEPS,
    };
    // Plain shapes come first, so that the costlier search for tests cannot starve them.
    let mut drafts = search.grow(start.clone(), MOST_ITEMS);
    let mut openings = vec![start];
    for draft in &drafts {
        if draft.items.len() <= 2 && !draft.is_complete() {
            openings.push(draft.clone());
        }
    }
    for opening in &openings {
        drafts.extend(search.with_tests(opening));
    }
    drafts.retain(Draft::is_complete);
    drafts.sort_by_key(|draft| draft.cost);
    drafts.truncate(SHAPES_RETURNED);
    drafts.into_iter().map(|draft| draft.items).collect()
}

#[derive(Clone, Default)]
struct Draft<'t> {
    items: Vec<Item>,
    /// Where the items end in each input.
    cursors: Vec<Cursor<'t>>,
    /// The single fields that a count may name.
    in_sight: Vec<Slot>,
    next_slot: Slot,
    cost: usize,
}

impl<'t> Draft<'t> {
    fn is_complete(&self) -> bool {
        self.cursors.iter().all(|cursor| cursor.rest.is_empty())
    }

    /// An empty draft for the first round of a block, in the inputs where that has a round.
    fn first_round(&self, length: &Length) -> Option<Self> {
        let mut cursors = Vec::new();
        for cursor in &self.cursors {
            if cursor.lines_within(length)? > 0 {
                cursors.push(cursor.clone());
            }
        }
        if cursors.is_empty() {
            return None;
        }
        Some(Self {
            cursors,
            in_sight: self.in_sight.clone(),
            next_slot: self.next_slot,
            ..Self::default()
        })
    }

    fn next_lines(&self) -> Option<Vec<&'t Line<'t>>> {
        self.cursors.iter().map(|it| it.rest.first()).collect()
    }

    fn block_lengths(&self) -> Vec<Length> {
        let mut lengths = counts(&self.in_sight);
        if let Some(run) = all_same(self.cursors.iter().map(|it| like_lines(it.rest)))
            && run >= FEWEST_FIXED_ROUNDS
        {
            lengths.push(Length::Counted(Count::Fixed(run)));
        }
        let last_lines = self.cursors.iter().map(|it| Some(it.rest.last()?.text));
        if let Some(Some(last)) = all_same(last_lines)
            && is_sentinel(last, self.cursors.len())
        {
            lengths.push(Length::Until(last.to_owned()));
        }
        lengths.push(Length::ToTheEnd);
        lengths
    }
}

/// An item that may come next.
struct Step {
    item: Item,
    next_slot: Slot,
    cost: usize,
}

struct Search {
    steps_left: usize,
}

impl Search {
    /// The drafts that add up to `most_items` lines and blocks of like lines to `start`.
    fn grow<'t>(&mut self, start: Draft<'t>, most_items: usize) -> Vec<Draft<'t>> {
        let mut all = Vec::new();
        let mut latest = vec![start];
        for _ in 0..most_items {
            let mut longer = Vec::new();
            for draft in &latest {
                if self.steps_left == 0 {
                    break;
                }
                for step in line_steps(draft).into_iter().chain(block_steps(draft)) {
                    if let Some(grown) = self.take(draft, step) {
                        longer.push(grown);
                    }
                }
            }
            longer.sort_by_key(|draft| draft.cost);
            let (complete, mut open): (Vec<_>, Vec<_>) =
                longer.into_iter().partition(Draft::is_complete);
            open.truncate(DRAFTS_KEPT);
            all.extend(complete.into_iter().take(DRAFTS_KEPT));
            all.extend(open.iter().cloned());
            latest = open;
        }
        all
    }

    /// The drafts that follow `opening` with tests of several lines each.
    fn with_tests<'t>(&mut self, opening: &Draft<'t>) -> Vec<Draft<'t>> {
        let mut drafts = Vec::new();
        for length in opening.block_lengths() {
            let Some(start) = opening.first_round(&length) else {
                continue;
            };
            for body in self.grow(start, MOST_ITEMS_IN_TEST) {
                let is_open = body.items.iter().any(Item::is_open_ended);
                if body.items.len() == 1 && !matches!(body.items[0], Item::Block { .. })
                    || is_open && length == Length::ToTheEnd
                {
                    continue;
                }
                let step = Step {
                    cost: body.cost + length_cost(&length, OPEN_BLOCK_COST),
                    next_slot: body.next_slot,
                    item: Item::Block {
                        length: length.clone(),
                        body: body.items,
                    },
                };
                if let Some(draft) = self.take(opening, step) {
                    drafts.push(draft);
                }
            }
        }
        drafts
    }

    /// `draft` with one more item, if every input goes on in that way.
    fn take<'t>(&mut self, draft: &Draft<'t>, step: Step) -> Option<Draft<'t>> {
        let mut census = Census {
            steps_left: &mut self.steps_left,
            has_number: vec![false; step.next_slot],
            has_word: vec![false; step.next_slot],
        };
        let mut cursors = Vec::new();
        for cursor in &draft.cursors {
            let mut cursor = cursor.clone();
            cursor.pass(&step.item, &mut census)?;
            cursors.push(cursor);
        }
        let mixed = (draft.next_slot..step.next_slot)
            .filter(|&slot| census.has_number[slot] && census.has_word[slot])
            .count();
        let mut in_sight = draft.in_sight.clone();
        if let Item::Row { head, .. } = &step.item {
            in_sight.extend(head.clone().filter(|&slot| !census.has_word[slot]));
        }
        let mut items = draft.items.clone();
        items.push(step.item);
        Some(Draft {
            items,
            cursors,
            in_sight,
            next_slot: step.next_slot,
            cost: draft.cost + step.cost + mixed * MIXED_FIELD_COST,
        })
    }
}

/// Notes which fields hold numbers and which words, and counts the search's steps.
struct Census<'s> {
    steps_left: &'s mut usize,
    has_number: Vec<bool>,
    has_word: Vec<bool>,
}

impl Observer<'_> for Census<'_> {
    const SEES_ALL: bool = false;

    fn token(&mut self, slot: Slot, token: &str) {
        // The start of a long token tells enough.
        const LOOKED_AT: usize = 24;
        if is_numeric(token.get(..LOOKED_AT).unwrap_or(token)) {
            self.has_number[slot] = true;
        } else {
            self.has_word[slot] = true;
        }
    }

    fn may_go_on(&mut self) -> bool {
        *self.steps_left = self.steps_left.saturating_sub(1);
        *self.steps_left > 0
    }
}

/// The ways to read the next line.
fn line_steps(draft: &Draft<'_>) -> Vec<Step> {
    let Some(lines) = draft.next_lines() else {
        return Vec::new();
    };
    let first = draft.next_slot;
    let mut steps = Vec::new();
    if let Some(width) = all_same(lines.iter().map(|line| line.tokens.len())) {
        if width <= MOST_SINGLE_TOKENS {
            steps.push(Step {
                item: Item::Row {
                    head: first..first + width,
                    list: None,
                },
                next_slot: first + width,
                cost: LINE_COST + width,
            });
        } else {
            steps.push(list_step(first, 0, 1, Length::Counted(Count::Fixed(width))));
        }
    }
    let narrowest = lines.iter().map(|it| it.tokens.len()).min().unwrap_or(0);
    for single in 0..=narrowest.min(MOST_TOKENS_BEFORE_LIST) {
        let mut in_sight = draft.in_sight.clone();
        in_sight.extend(first..first + single);
        for length in counts(&in_sight) {
            if matches!(length, Length::Counted(Count::Field(_, 0))) {
                steps.push(list_step(first, single, 2, length.clone()));
                steps.push(list_step(first, single, 3, length.clone()));
            }
            steps.push(list_step(first, single, 1, length));
        }
    }
    if let Some(Some(last)) = all_same(lines.iter().map(|line| line.tokens.last()))
        && is_numeric(last)
        && is_sentinel(last, lines.len())
    {
        steps.push(list_step(first, 0, 1, Length::Until((*last).to_owned())));
    }
    let has_words = lines.iter().any(|line| {
        !line
            .tokens
            .iter()
            .take(MOST_SINGLE_TOKENS)
            .all(|it| is_numeric(it))
    });
    if has_words {
        steps.push(Step {
            item: Item::Text(first),
            next_slot: first + 1,
            cost: LINE_COST + TEXT_COST,
        });
    } else {
        steps.push(list_step(first, 0, 1, Length::ToTheEnd));
    }
    steps
}

/// A line of `single` tokens, and then groups of `width`.
fn list_step(first: Slot, single: usize, width: usize, length: Length) -> Step {
    let group = first + single..first + single + width;
    Step {
        next_slot: group.end,
        cost: LINE_COST + single + width + length_cost(&length, OPEN_LINE_COST),
        item: Item::Row {
            head: first..group.start,
            list: Some(List { length, group }),
        },
    }
}

/// The ways to read several like lines.
fn block_steps(draft: &Draft<'_>) -> Vec<Step> {
    let mut steps = Vec::new();
    for length in draft.block_lengths() {
        let Some(start) = draft.first_round(&length) else {
            continue;
        };
        let mut rounds = line_steps(&start);
        if let Some(commands) = commands_step(&start, &length) {
            rounds.push(commands);
        }
        for round in rounds {
            // Any numbers on any lines: that would fit everything, and say nothing.
            if length == Length::ToTheEnd && round.item.is_open_ended() {
                continue;
            }
            steps.push(Step {
                cost: round.cost + length_cost(&length, OPEN_BLOCK_COST),
                next_slot: round.next_slot,
                item: Item::Block {
                    length: length.clone(),
                    body: vec![round.item],
                },
            });
        }
    }
    steps
}

/// The lines of a block as commands, if a few first tokens tell how long each line is.
fn commands_step(start: &Draft<'_>, length: &Length) -> Option<Step> {
    let mut widths = BTreeMap::new();
    let mut lines = 0;
    for cursor in &start.cursors {
        for line in cursor.rest[..cursor.lines_within(length)?]
            .iter()
            .take(MOST_LINES)
        {
            let (word, arguments) = line.tokens.split_first()?;
            let width = *widths.entry(*word).or_insert(arguments.len());
            if width != arguments.len()
                || width > MOST_SINGLE_TOKENS
                || widths.len() > MOST_COMMANDS
            {
                return None;
            }
            lines += 1;
        }
    }
    let is_plausible = match all_same(widths.values()) {
        Some(&width) => {
            width >= 2
                && (2..=MOST_LIKE_COMMANDS).contains(&widths.len())
                && lines >= LINES_FOR_EACH_COMMAND * widths.len()
        }
        // A command that never comes twice may be any word.
        None => 2 * lines >= 3 * widths.len(),
    };
    if !is_plausible {
        return None;
    }
    // Lines such as `2 7 9` and `1 4` are a count and its list.
    let is_list = widths
        .iter()
        .all(|(word, width)| word.parse() == Ok(*width));
    let mut next_slot = start.next_slot;
    let mut commands = Vec::new();
    for (word, width) in widths {
        commands.push(Command {
            word: word.to_owned(),
            arguments: next_slot..next_slot + width,
        });
        next_slot += width;
    }
    Some(Step {
        item: Item::Commands(commands),
        next_slot,
        cost: if is_list { 2 * LINE_COST } else { LINE_COST },
    })
}

/// The lengths that the latest fields could give.
fn counts(in_sight: &[Slot]) -> Vec<Length> {
    let latest = &in_sight[in_sight.len().saturating_sub(COUNTS_IN_SIGHT)..];
    let mut counts = Vec::new();
    for (index, &slot) in latest.iter().enumerate() {
        counts.extend([0, -1, 1].map(|offset| Count::Field(slot, offset)));
        counts.push(Count::Twice(slot));
        if let Some(&next) = latest.get(index + 1) {
            counts.extend([Count::Sum(slot, next), Count::Product(slot, next)]);
        }
    }
    counts.into_iter().map(Length::Counted).collect()
}

fn length_cost(length: &Length, open_cost: usize) -> usize {
    match length {
        Length::Counted(Count::Field(_, 0)) => 2,
        Length::Counted(Count::Field(_, -1)) => 6,
        Length::Counted(Count::Fixed(_) | Count::Twice(_) | Count::Product(..)) => 12,
        // Dearer than one more line, or two blocks, whose fields then keep their own ranges.
        Length::Counted(Count::Field(..) | Count::Sum(..)) => 22,
        Length::Until(_) => SENTINEL_COST,
        Length::ToTheEnd => open_cost,
    }
}

/// Whether a text that ends all of so many inputs is likely to be there for that purpose.
fn is_sentinel(text: &str, inputs: usize) -> bool {
    const ENOUGH_FOR_ANY_TEXT: usize = 3;
    let is_usual = text.split(' ').all(|token| matches!(token, "0" | "-1"));
    !text.is_empty() && (is_usual || inputs >= ENOUGH_FOR_ANY_TEXT)
}

/// How many lines at the start have as many tokens as the first.
fn like_lines(lines: &[Line<'_>]) -> usize {
    lines
        .iter()
        .take(MOST_LINES)
        .take_while(|line| line.tokens.len() == lines[0].tokens.len())
        .count()
}

fn all_same<T: PartialEq>(mut values: impl Iterator<Item = T>) -> Option<T> {
    let first = values.next()?;
    values.all(|value| value == first).then_some(first)
}
