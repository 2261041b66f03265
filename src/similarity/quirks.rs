//! The texts and wrong outputs that few hand-ins have. They support a likeness of shape, and are
//! what a person is shown as evidence.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::outline::Outline;
use super::words::{Role, digest};
use crate::model::results::{QuirkKind, SharedQuirk};
use crate::text;

/// Shorter names, numbers and texts are in every program.
const SHORTEST: usize = 4;
/// A comment or a text of this many bytes is as telling as any.
const LONG: f64 = 30.0;
/// What more hand-ins have is a habit of the course.
const MOST_HOLDERS: usize = 4;
/// A quirk that counts for less, such as a short name, would only distract a reader.
const LEAST_SHOWN: f64 = 0.12;
const MOST_SHOWN: usize = 8;
const COLUMNS_SHOWN: usize = 80;

/// What a program printed on a case that it failed.
pub struct WrongOutput {
    pub case: String,
    pub digest: String,
}

pub struct Quirk<'t> {
    kind: QuirkKind,
    text: &'t str,
}

/// How unlikely it is that two who work apart both have a quirk.
#[derive(Clone, Copy)]
pub struct Oddness {
    /// From 0 to 1.
    value: f64,
    is_wrong_output: bool,
}

impl Quirk<'_> {
    fn oddness(&self) -> Oddness {
        let by_length = (self.text.len() as f64 / LONG).min(1.0);
        let value = match self.kind {
            QuirkKind::Name => by_length / 2.0,
            QuirkKind::Text | QuirkKind::Comment => by_length,
            QuirkKind::Number if is_round(self.text) => 0.1,
            QuirkKind::Number | QuirkKind::WrongOutput => 1.0,
        };
        let is_wrong_output = self.kind == QuirkKind::WrongOutput;
        Oddness {
            value,
            is_wrong_output,
        }
    }
}

/// Such as 2000, 100005 and 99999.
fn is_round(number: &str) -> bool {
    let is_filler = |digit: &u8| matches!(digit, b'0' | b'9' | b'_');
    number.bytes().filter(|digit| !is_filler(digit)).count() <= 2
}

/// A hand-in's quirks by their digests.
pub fn of<'t>(outline: &Outline<'t>, outputs: &'t [WrongOutput]) -> BTreeMap<u64, Quirk<'t>> {
    let mut quirks = BTreeMap::new();
    let mut add = |kind: QuirkKind, text: &'t str| {
        if text.len() >= SHORTEST {
            quirks.insert(digest((kind, text)), Quirk { kind, text });
        }
    };
    for word in outline.statements.iter().flat_map(|it| &it.words) {
        match word.role {
            Role::Number => add(QuirkKind::Number, word.text),
            Role::Literal => add(QuirkKind::Text, word.text),
            _ if outline.is_own(word) => add(QuirkKind::Name, word.text),
            _ => {}
        }
    }
    for line in outline.comments.iter().flat_map(|it| it.text.lines()) {
        let words = line.trim_matches(|it: char| it.is_whitespace() || "/*#-=".contains(it));
        add(QuirkKind::Comment, words);
    }
    for output in outputs {
        let quirk = Quirk {
            kind: QuirkKind::WrongOutput,
            text: &output.case,
        };
        quirks.insert(digest((&output.case, &output.digest)), quirk);
    }
    quirks
}

/// What is kept of a hand-in's quirks, in the order of their digests.
pub fn oddities(quirks: &BTreeMap<u64, Quirk<'_>>) -> Vec<(u64, Oddness)> {
    let quirks = quirks.iter();
    quirks.map(|(digest, it)| (*digest, it.oddness())).collect()
}

/// The quirks that a few hand-ins share.
pub struct RareQuirks {
    /// How many have each.
    holders: HashMap<u64, usize>,
    /// Each hand-in's, in the order of their digests.
    held: Vec<Vec<(u64, Oddness)>>,
}

impl RareQuirks {
    pub fn new(mut held: Vec<Vec<(u64, Oddness)>>, starter: &HashSet<u64>) -> Self {
        let mut holders: HashMap<u64, usize> = HashMap::new();
        for (digest, _) in held.iter().flatten() {
            *holders.entry(*digest).or_default() += 1;
        }
        holders.retain(|it, count| (2..=MOST_HOLDERS).contains(count) && !starter.contains(it));
        for own in &mut held {
            own.retain(|(digest, _)| holders.contains_key(digest));
        }
        Self { holders, held }
    }

    /// Those that both have, each by its digest and with what it counts for. The most telling come first.
    fn shared(&self, a: usize, b: usize) -> Vec<(u64, f64)> {
        let (mut shared, mut outputs) = (Vec::new(), Vec::new());
        for (digest, oddness) in &self.held[a] {
            if self.held[b].binary_search_by_key(digest, |it| it.0).is_ok() {
                let weight = oddness.value / (self.holders[digest] - 1) as f64;
                let list = if oddness.is_wrong_output {
                    &mut outputs
                } else {
                    &mut shared
                };
                list.push((*digest, weight));
            }
        }
        // One bug gives a wrong output on many cases, so only one of those counts.
        shared.extend(outputs.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)));
        shared.sort_by(|a, b| b.1.total_cmp(&a.1));
        shared
    }

    /// What the quirks that both have count for.
    pub fn shared_mass(&self, a: usize, b: usize) -> f64 {
        self.shared(a, b).iter().map(|(_, weight)| weight).sum()
    }

    /// The most telling of them. `of_a` are the quirks of `a`.
    pub fn evidence(
        &self,
        a: usize,
        b: usize,
        of_a: &BTreeMap<u64, Quirk<'_>>,
    ) -> Vec<SharedQuirk> {
        let shared = self.shared(a, b).into_iter().take(MOST_SHOWN);
        let shown = shared.filter(|(_, weight)| *weight >= LEAST_SHOWN);
        let describe = |(digest, _)| SharedQuirk {
            kind: of_a[&digest].kind,
            text: text::clip(&text::one_line(of_a[&digest].text), COLUMNS_SHOWN).into_owned(),
            others: self.holders[&digest] - 2,
        };
        shown.map(describe).collect()
    }
}
