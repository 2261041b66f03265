//! Random choices from ChaCha's raw words, which no release of a library changes.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use crate::input_format::grammar::Number;

pub struct Dice(ChaCha8Rng);

impl Dice {
    pub fn new(seed: u32, size: u64) -> Self {
        let mut key = [0; 32];
        key[..4].copy_from_slice(&seed.to_le_bytes());
        key[4..12].copy_from_slice(&size.to_le_bytes());
        Self(ChaCha8Rng::from_seed(key))
    }

    /// `count` is at least 1.
    pub fn below(&mut self, count: usize) -> usize {
        (self.0.next_u64() % count as u64) as usize
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    /// With both ends. `least` is at most `most`.
    pub fn between(&mut self, least: Number, most: Number) -> Number {
        let word = u128::from(self.0.next_u64()) << 64 | u128::from(self.0.next_u64());
        least.wrapping_add_unsigned(word % most.abs_diff(least).saturating_add(1))
    }

    /// `items` is not empty.
    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}
