//! Finds the lines that match in two hand-ins, to be shown side by side. No score depends on this.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use super::index::Index;
use super::outline::Outline;
use super::shape;
use super::statements::Statement;
use crate::model::results::{LineRange, MatchingPart};

/// A match is not looked for at more places than this, so that repetitive code costs little.
const MOST_PLACES: usize = 20;
/// A part whose shared pieces count for less is the task's, or chance.
const LEAST_MASS: f64 = 3.0;
/// A part ends where this many lines play no part, such as a function that is never called.
const LONGEST_GAP: u32 = 6;
const MOST_PARTS: usize = 200;

/// Statements that follow each other, and are the same on both sides.
struct Run {
    in_a: usize,
    in_b: usize,
    length: usize,
}

/// In the order of `a`'s lines. The longest are taken first, and no statement is in two.
pub fn matching(a: &Outline<'_>, b: &Outline<'_>, index: &Index) -> Vec<MatchingPart> {
    let masses = shared_masses(a, b, index);
    let mut runs = runs(a, b);
    runs.sort_by_key(|run| Reverse(run.length));
    let mut taken_in_a = vec![false; a.statements.len()];
    let mut taken_in_b = vec![false; b.statements.len()];
    let mut parts = Vec::new();
    for run in runs {
        let in_a = run.in_a..run.in_a + run.length;
        let in_b = run.in_b..run.in_b + run.length;
        let is_free =
            !taken_in_a[in_a.clone()].contains(&true) && !taken_in_b[in_b.clone()].contains(&true);
        if is_free && masses[in_a.clone()].iter().sum::<f64>() >= LEAST_MASS {
            taken_in_a[in_a.clone()].fill(true);
            taken_in_b[in_b.clone()].fill(true);
            parts.push(MatchingPart {
                a: lines(&a.statements[in_a]),
                b: lines(&b.statements[in_b]),
            });
        }
    }
    parts.truncate(MOST_PARTS);
    parts.sort_by_key(|part| (part.a.source, part.a.first));
    parts
}

/// For each statement of `a`, what its pieces that `b` has too count for.
fn shared_masses(a: &Outline<'_>, b: &Outline<'_>, index: &Index) -> Vec<f64> {
    let of_b: HashSet<u64> = shape::pieces(b).iter().map(|it| it.digest).collect();
    let mut masses = vec![0.0; a.statements.len()];
    for piece in shape::pieces(a) {
        if of_b.contains(&piece.digest) {
            masses[piece.statement] += index.weight(piece.digest);
        }
    }
    masses
}

fn runs(a: &Outline<'_>, b: &Outline<'_>) -> Vec<Run> {
    let digests = |outline: &Outline<'_>| -> Vec<u64> {
        let statements = outline.statements.iter();
        statements
            .map(|it| shape::statement_digest(outline, it))
            .collect()
    };
    let (of_a, of_b) = (digests(a), digests(b));
    let mut places: HashMap<u64, Vec<usize>> = HashMap::new();
    for (position, digest) in of_b.iter().enumerate() {
        places.entry(*digest).or_default().push(position);
    }
    let mut runs = Vec::new();
    // For each distance between the two sides, the position in `a` up to which a run reaches.
    let mut reached: HashMap<usize, usize> = HashMap::new();
    for (in_a, digest) in of_a.iter().enumerate() {
        for &in_b in places.get(digest).into_iter().flatten().take(MOST_PLACES) {
            let reached = reached.entry(in_a.wrapping_sub(in_b)).or_default();
            if in_a < *reached {
                continue;
            }
            let goes_on = |step: &usize| {
                let (in_a, in_b) = (in_a + step, in_b + step);
                of_a.get(in_a).is_some_and(|it| of_b.get(in_b) == Some(it))
                    && follows(&a.statements, in_a)
                    && follows(&b.statements, in_b)
            };
            let length = 1 + (1..of_a.len()).take_while(goes_on).count();
            *reached = in_a + length;
            runs.push(Run { in_a, in_b, length });
        }
    }
    runs
}

/// Whether the statement at `position` lies right after the one before it.
fn follows(statements: &[Statement<'_>], position: usize) -> bool {
    let (before, own) = (&statements[position - 1], &statements[position]);
    before.file == own.file && own.first_line() <= before.last_line() + LONGEST_GAP
}

fn lines(statements: &[Statement<'_>]) -> LineRange {
    LineRange {
        source: statements[0].file,
        first: statements[0].first_line(),
        last: statements[statements.len() - 1].last_line(),
    }
}
