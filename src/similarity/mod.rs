//! Finds the hand-ins that are alike.
//!
//! 1. Each hand-in becomes an `outline`: its `words` are cut into `statements`, what is `unused` or
//!    `plumbing` is taken out, and the rest is written in one way (`rewrite`).
//! 2. The outline gives the pieces of its `shape`, and its `quirks`.
//! 3. The `index` weighs each piece by its rarity in the class, and finds the pairs that share some.
//! 4. A pair's score is the share of their weight that both have, raised by rare quirks.
//! 5. The `ranking` says which pairs stand out, and the first of those get their matching `parts`.

mod index;
mod outline;
mod parts;
mod plumbing;
mod quirks;
mod ranking;
mod rewrite;
mod shape;
mod statements;
#[cfg(test)]
mod tests;
mod unused;
mod words;

use std::collections::{BTreeMap, HashSet};

use rayon::prelude::*;

use self::index::{Index, Shape};
use self::outline::Outline;
pub use self::outline::Source;
pub use self::quirks::WrongOutput;
use self::quirks::{Oddness, RareQuirks};
use crate::model::results::{Author, SimilarPair, Similarity, SourceText, Unassigned};

/// A likeness means nothing unless the shared pieces count for this much. It is about five lines
/// that nobody else has.
const LEAST_SHARED_MASS: f64 = 50.0;
/// About this many pairs are scored to learn a class's spread.
const SAMPLE_PAIRS: usize = 5000;
/// This many pairs get their parts, and this much of each hand-in is kept for them.
const MOST_SHOWN: usize = 200;
const SOURCE_BYTES: usize = 256 * 1024;

/// A hand-in to compare.
pub struct Entry {
    pub author: Author,
    pub sources: Vec<Source>,
    pub wrong_outputs: Vec<WrongOutput>,
}

/// Which pairs a comparison lists.
#[derive(Clone, Copy, PartialEq)]
pub enum Listing {
    StandingOut,
    AllScored,
}

/// Compares the `entries`, on the thread pool that it is called in.
pub fn compare(entries: &[Entry], starter: &[Source], listing: Listing) -> Similarity {
    let class = Class::new(entries, starter);
    let spread = ranking::spread(class.sample());
    let threshold = ranking::threshold(spread, entries.len());

    let candidates = class.index.candidates().into_par_iter();
    let mut scored: Vec<Scored> = candidates.filter_map(|(a, b)| class.score(a, b)).collect();
    scored.sort_by(|a, b| b.pair.score.total_cmp(&a.pair.score));
    let (mut pairs, mut others) = (Vec::new(), Vec::new());
    for Scored { pair, shared_mass } in scored {
        if pair.score >= threshold && shared_mass >= LEAST_SHARED_MASS {
            pairs.push(pair);
        } else if listing == Listing::AllScored {
            others.push(pair);
        }
    }
    let joins = ranking::join_into_groups(&mut pairs, entries.len());
    // One large group must not take the page from all the others.
    let mut shown: Vec<_> = pairs.iter_mut().zip(joins).collect();
    shown.sort_by_key(|(_, joins)| !joins);
    let mut shown: Vec<_> = shown.into_iter().map(|(pair, _)| pair).collect();
    shown.extend(&mut others);
    shown.truncate(MOST_SHOWN);
    shown
        .into_par_iter()
        .for_each(|pair| class.add_evidence(pair));

    pairs.append(&mut others);
    pairs.sort_by(|a, b| b.score.total_cmp(&a.score));
    let is_short = |entry: &usize| class.index.mass(*entry) < LEAST_SHARED_MASS;
    Similarity {
        problem: None,
        compared: entries.len(),
        too_short: (0..entries.len()).filter(is_short).count(),
        spread,
        threshold,
        authors: keep_authors(&mut pairs, entries),
        pairs,
        left_out: class.left_out,
    }
}

struct Class<'a> {
    entries: &'a [Entry],
    index: Index,
    quirks: RareQuirks,
    left_out: Vec<Unassigned>,
}

/// What is kept of a hand-in's outline.
struct Summary {
    shape: Shape,
    quirks: Vec<(u64, Oddness)>,
    is_cut: bool,
}

struct Scored {
    pair: SimilarPair,
    shared_mass: f64,
}

impl Entry {
    /// That of its largest file.
    fn family(&self) -> &'static str {
        let largest = self.sources.iter().max_by_key(|it| it.text.len());
        let language = largest.and_then(|it| it.language.as_ref());
        language.map_or("", |it| it.family_name())
    }

    fn summary(&self) -> Summary {
        let outline = Outline::of(&self.sources);
        let pieces = shape::pieces(&outline);
        let mut pieces: Vec<u64> = pieces.iter().map(|it| it.digest).collect();
        pieces.sort_unstable();
        pieces.dedup();
        Summary {
            shape: Shape {
                pieces,
                family: self.family(),
            },
            quirks: quirks::oddities(&quirks::of(&outline, &self.wrong_outputs)),
            is_cut: outline.is_cut,
        }
    }
}

/// The digests of the pieces and quirks of starter code, whether a student uses all of it or not.
fn digests_of_starter(starter: &[Source]) -> HashSet<u64> {
    let mut digests = HashSet::new();
    for file in starter.chunks(1).chain([starter]) {
        for outline in [Outline::of(file), Outline::of_all(file)] {
            digests.extend(shape::pieces(&outline).iter().map(|it| it.digest));
            digests.extend(quirks::of(&outline, &[]).keys());
        }
    }
    digests
}

impl<'a> Class<'a> {
    fn new(entries: &'a [Entry], starter: &[Source]) -> Self {
        let summaries: Vec<Summary> = entries.par_iter().map(Entry::summary).collect();
        let (mut shapes, mut quirks, mut left_out) = (Vec::new(), Vec::new(), Vec::new());
        for (summary, entry) in summaries.into_iter().zip(entries) {
            shapes.push(summary.shape);
            quirks.push(summary.quirks);
            if summary.is_cut {
                left_out.push(Unassigned {
                    path: entry.author.student.name.clone(),
                    reason: "the hand-in is so long that only its start was compared".into(),
                });
            }
        }
        let starter = digests_of_starter(starter);
        Self {
            entries,
            index: Index::new(shapes, &starter),
            quirks: RareQuirks::new(quirks, &starter),
            left_out,
        }
    }

    /// `None` for two that are not compared, or that share nothing.
    fn score(&self, a: usize, b: usize) -> Option<Scored> {
        if !self.are_compared(a, b) {
            return None;
        }
        let shared_mass = self.index.shared_mass(a, b);
        if shared_mass == 0.0 {
            return None;
        }
        let by_shape = shared_mass / (self.index.mass(a) * self.index.mass(b)).sqrt();
        let pair = SimilarPair {
            a,
            b,
            score: with_quirks(by_shape.min(1.0), self.quirks.shared_mass(a, b)),
            ..SimilarPair::default()
        };
        Some(Scored { pair, shared_mass })
    }

    /// Two members of one team are not, and neither are two earlier hand-ins.
    fn are_compared(&self, a: usize, b: usize) -> bool {
        let (of_a, of_b) = (&self.entries[a].author, &self.entries[b].author);
        match (&of_a.earlier, &of_b.earlier) {
            (Some(_), Some(_)) => false,
            (None, None) => of_a.team.is_none() || of_a.team != of_b.team,
            _ => true,
        }
    }

    /// The scores of ordinary pairs: each hand-in with the next few in its family of languages.
    fn sample(&self) -> Vec<f64> {
        let mut families: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
        for (position, entry) in self.entries.iter().enumerate() {
            families.entry(entry.family()).or_default().push(position);
        }
        let mut pairs = Vec::new();
        for family in families.values() {
            let reach = SAMPLE_PAIRS.div_ceil(self.entries.len());
            for (place, own) in family.iter().enumerate() {
                let next = family[place + 1..].iter().take(reach);
                pairs.extend(next.map(|other| (*own, *other)));
            }
        }
        pairs.retain(|(a, b)| self.are_compared(*a, *b));
        let score = |(a, b)| self.score(a, b).map_or(0.0, |it| it.pair.score);
        pairs.into_par_iter().map(score).collect()
    }

    fn add_evidence(&self, pair: &mut SimilarPair) {
        let entry = &self.entries[pair.a];
        let a = Outline::of(&entry.sources);
        let b = Outline::of(&self.entries[pair.b].sources);
        pair.parts = parts::matching(&a, &b, &self.index);
        let quirks = quirks::of(&a, &entry.wrong_outputs);
        pair.quirks = self.quirks.evidence(pair.a, pair.b, &quirks);
    }
}

/// Rare quirks make a likeness of shape count up to three times. Without one they count for nothing,
/// since two honest students can share a template's comments.
fn with_quirks(by_shape: f64, quirks_mass: f64) -> f64 {
    let times = 3.0 - 2.0 * (-quirks_mass / 2.0).exp();
    let score = 1.0 - (1.0 - by_shape).powf(times);
    (score * 1000.0).round() / 1000.0
}

/// The authors of the `pairs`, which are changed to refer to them.
fn keep_authors(pairs: &mut [SimilarPair], entries: &[Entry]) -> Vec<Author> {
    let mut positions = vec![None; entries.len()];
    let mut authors: Vec<Author> = Vec::new();
    for pair in pairs {
        for side in [&mut pair.a, &mut pair.b] {
            let entry = &entries[*side];
            *side = *positions[*side].get_or_insert(authors.len());
            if *side == authors.len() {
                authors.push(entry.author.clone());
            }
            let author = &mut authors[*side];
            if !pair.parts.is_empty() && author.sources.is_empty() {
                let files = entry.sources.iter().map(|it| (&*it.name, &*it.text));
                author.sources = SourceText::starts_of(files, SOURCE_BYTES);
            }
        }
    }
    authors
}
