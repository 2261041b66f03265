//! New inputs for a problem that no format fits: careful edits of the inputs that it has.
//!
//! An input keeps its shape, and gets words that another input of that shape has in the same
//! places. A number that counts lines or words is the same in both, so it stays right.

use std::collections::BTreeMap;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

/// A few changes keep most of what ties an input's values together.
const MOST_CHANGES: usize = 3;

/// Inputs that have the same number of words on each line. Each is a list of its words, and a word
/// ends with the blank that follows it.
type Family = Vec<Vec<String>>;

pub struct Remixer {
    /// Each has at least two members.
    families: Vec<Family>,
}

impl Remixer {
    /// `None` where no two inputs have one shape.
    pub fn new(inputs: &[String]) -> Option<Self> {
        let mut by_shape: BTreeMap<Vec<Vec<bool>>, Family> = BTreeMap::new();
        for input in inputs {
            let words = input.split_inclusive([' ', '\n']).map(str::to_owned);
            let words: Vec<String> = words.collect();
            let family = by_shape.entry(shape(input)).or_default();
            // A last word that is empty is not in the list, so one shape may have two lengths.
            let is_as_long = family.first().is_none_or(|it| it.len() == words.len());
            if is_as_long && !family.contains(&words) {
                family.push(words);
            }
        }
        let families: Vec<Family> = by_shape.into_values().filter(|it| it.len() > 1).collect();
        (!families.is_empty()).then_some(Self { families })
    }

    pub fn remix(&self, seed: u32) -> Vec<u8> {
        let mut random = ChaCha8Rng::seed_from_u64(seed.into());
        let mut below = |bound: usize| random.next_u32() as usize % bound;
        let family = &self.families[below(self.families.len())];
        let mut words = family[below(family.len())].clone();
        for _ in 0..=below(MOST_CHANGES) {
            let donor = &family[below(family.len())];
            let place = below(words.len());
            words[place].clone_from(&donor[place]);
        }
        words.concat().into_bytes()
    }
}

/// For each word of each line, whether it is a number.
fn shape(input: &str) -> Vec<Vec<bool>> {
    let of_line = |line: &str| {
        line.split(' ')
            .map(|it| it.parse::<f64>().is_ok())
            .collect()
    };
    input.split('\n').map(of_line).collect()
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn words_are_taken_only_from_the_same_place_in_the_same_shape() {
        let inputs = ["2\na 1\n", "2\nb 5\n", "3\nc 7 7\n"].map(str::to_owned);
        let remixer = Remixer::new(&inputs).unwrap();
        let made: BTreeSet<Vec<u8>> = (0..200).map(|seed| remixer.remix(seed)).collect();
        let possible = ["2\na 1\n", "2\na 5\n", "2\nb 1\n", "2\nb 5\n"];
        assert_eq!(made, possible.map(Vec::from).into());
    }

    #[test]
    fn inputs_of_different_shapes_give_nothing() {
        assert!(Remixer::new(&["1 2\n", "a 2\n", "1\n", ""].map(str::to_owned)).is_none());
    }
}
