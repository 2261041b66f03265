//! Which scores stand out in a class, and which pairs belong together.

use std::collections::HashMap;

use crate::model::results::{SimilarPair, Spread};

/// No pair stands out with a lower score, however unlike the others are.
const LOWEST_THRESHOLD: f64 = 0.25;
/// And every pair does with this one, even where half of the class has one program.
const HIGHEST_THRESHOLD: f64 = 0.8;
/// Fewer scores say nothing about a class.
const FEWEST_SCORES: usize = 10;
/// It makes the median distance from the median comparable to a standard deviation.
const DEVIATION_FACTOR: f64 = 1.4826;
const NARROWEST_SPREAD: f64 = 0.02;
/// With ten times as many pairs, the best score that chance gives is about this many widths higher.
const WIDTHS_FOR_TEN_TIMES: f64 = 2.0;

/// Medians are used, so that the copies themselves do not widen it.
pub fn spread(mut scores: Vec<f64>) -> Option<Spread> {
    if scores.len() < FEWEST_SCORES {
        return None;
    }
    let typical = median(&mut scores);
    for score in &mut scores {
        *score = (*score - typical).abs();
    }
    let width = (median(&mut scores) * DEVIATION_FACTOR).max(NARROWEST_SPREAD);
    Some(Spread { typical, width })
}

fn median(values: &mut [f64]) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// The score from which a pair among this many hand-ins stands out.
pub fn threshold(spread: Option<Spread>, hand_ins: usize) -> f64 {
    let Some(Spread { typical, width }) = spread else {
        return LOWEST_THRESHOLD;
    };
    let pairs = (hand_ins * (hand_ins - 1) / 2) as f64;
    let by_chance = typical + width * WIDTHS_FOR_TEN_TIMES * pairs.log10();
    by_chance.clamp(LOWEST_THRESHOLD, HIGHEST_THRESHOLD)
}

/// Numbers the groups of `pairs`, which are in order of their scores, among this many hand-ins.
/// Tells for each pair whether it is the one that brought its hand-ins into one group.
pub fn join_into_groups(pairs: &mut [SimilarPair], hand_ins: usize) -> Vec<bool> {
    let mut leaders: Vec<usize> = (0..hand_ins).collect();
    let mut joins = Vec::new();
    for pair in pairs.iter() {
        let (a, b) = (leader(&mut leaders, pair.a), leader(&mut leaders, pair.b));
        leaders[b] = a;
        joins.push(a != b);
    }
    let mut numbers = HashMap::new();
    for pair in pairs {
        let next = numbers.len() + 1;
        pair.group = Some(*numbers.entry(leader(&mut leaders, pair.a)).or_insert(next));
    }
    joins
}

/// The hand-in that stands for the group of `member`.
fn leader(leaders: &mut [usize], mut member: usize) -> usize {
    while leaders[member] != member {
        // This keeps the ways short.
        leaders[member] = leaders[leaders[member]];
        member = leaders[member];
    }
    member
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn copies_do_not_move_the_spread() {
        let ordinary = [0.0, 0.05, 0.1, 0.1, 0.1, 0.1, 0.1, 0.15, 0.2];
        let spread = spread([&ordinary[..], &[1.0, 1.0]].concat()).unwrap();
        assert_eq!(spread.typical, 0.1);
        assert!((spread.width - 0.074).abs() < 0.001, "{spread:?}");
    }

    #[test]
    fn a_larger_class_needs_a_higher_score() {
        let spread = Some(Spread {
            typical: 0.1,
            width: 0.04,
        });
        assert_eq!(threshold(spread, 5), LOWEST_THRESHOLD);
        assert!((threshold(spread, 1000) - 0.556).abs() < 0.001);
    }

    #[test]
    fn pairs_that_share_a_hand_in_are_one_group() {
        let pair = |(a, b)| SimilarPair {
            a,
            b,
            ..SimilarPair::default()
        };
        let mut pairs = [(4, 5), (0, 1), (2, 3), (1, 2), (0, 3)].map(pair);
        let joins = join_into_groups(&mut pairs, 6);
        assert_eq!(pairs.map(|it| it.group.unwrap()), [1, 2, 2, 2, 2]);
        assert_eq!(joins, [true, true, true, true, false]);
    }
}
