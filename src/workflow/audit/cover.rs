//! Choosing few inputs that together expose every wrong program.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};

/// An input of up to this many bytes is read at a glance, so a smaller one is no better.
const AT_A_GLANCE: u64 = 32;
/// To save a case, a program may be shown an input of this many times its smallest.
const MOST_GROWTH: u64 = 2;

/// An input, by its size and the programs that it exposes.
pub struct Candidate {
    pub size: u64,
    pub exposes: BTreeSet<usize>,
}

/// A chosen candidate, by its position, and the programs that it was chosen for.
#[derive(Debug, PartialEq)]
pub struct Choice {
    pub candidate: usize,
    pub programs: Vec<usize>,
}

/// Whether an input of `size` bytes is small for a program whose `smallest` is known.
pub fn is_small(size: u64, smallest: u64) -> bool {
    size <= AT_A_GLANCE.max(smallest * MOST_GROWTH)
}

/// Gives every exposed program to exactly one choice, whose input is small for it. No choice could
/// be left out. Of two that do as much, the smaller wins, and then the earlier.
pub fn choose(candidates: &[Candidate]) -> Vec<Choice> {
    let suited = suited_programs(candidates);
    let mut left: BTreeSet<usize> = suited.iter().flatten().copied().collect();
    let all = left.clone();
    let mut chosen = Vec::new();
    while !left.is_empty()
        && let Some(best) = (0..candidates.len()).min_by_key(|&index| {
            let gain = suited[index].intersection(&left).count();
            (Reverse(gain), candidates[index].size)
        })
    {
        left = &left - &suited[best];
        chosen.push(best);
    }

    // Later choices may together do all that an earlier one does.
    for index in chosen.clone() {
        let others = chosen.iter().filter(|other| **other != index);
        let without: BTreeSet<usize> = others.flat_map(|it| &suited[*it]).copied().collect();
        if without == all {
            chosen.retain(|other| *other != index);
        }
    }

    let mut left = all;
    let mut choices = Vec::new();
    for candidate in chosen {
        let programs = suited[candidate].intersection(&left).copied().collect();
        left = &left - &suited[candidate];
        choices.push(Choice {
            candidate,
            programs,
        });
    }
    choices
}

/// For each candidate, the programs that it exposes and is small for.
fn suited_programs(candidates: &[Candidate]) -> Vec<BTreeSet<usize>> {
    let mut smallest: HashMap<usize, u64> = HashMap::new();
    for candidate in candidates {
        for &program in &candidate.exposes {
            let size = smallest.entry(program).or_insert(candidate.size);
            *size = candidate.size.min(*size);
        }
    }
    let mut suited = Vec::new();
    for candidate in candidates {
        let mut programs = candidate.exposes.clone();
        programs.retain(|program| is_small(candidate.size, smallest[program]));
        suited.push(programs);
    }
    suited
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chosen(candidates: &[(u64, &[usize])]) -> Vec<(usize, Vec<usize>)> {
        let candidates = candidates.iter().map(|(size, exposes)| Candidate {
            size: *size,
            exposes: exposes.iter().copied().collect(),
        });
        let choices = choose(&candidates.collect::<Vec<_>>());
        let choices = choices.into_iter();
        choices.map(|it| (it.candidate, it.programs)).collect()
    }

    #[test]
    fn one_input_that_exposes_all_beats_two_smaller_ones() {
        let choices = chosen(&[(2, &[0]), (2, &[1]), (9, &[0, 1]), (6, &[0, 1])]);
        assert_eq!(choices, [(3, vec![0, 1])]);
    }

    #[test]
    fn a_large_input_stands_only_for_those_that_have_no_small_one() {
        let choices = chosen(&[(900, &[0, 1]), (4, &[1])]);
        assert_eq!(choices, [(1, vec![1]), (0, vec![0])]);
    }

    #[test]
    fn a_choice_that_later_ones_make_needless_is_dropped() {
        let choices = chosen(&[(4, &[0, 1, 2, 3]), (4, &[0, 1, 4]), (4, &[2, 3, 5])]);
        assert_eq!(choices, [(1, vec![0, 1, 4]), (2, vec![2, 3, 5])]);
    }
}
