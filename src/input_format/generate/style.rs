//! Which values are favoured. A field keeps one style through a list, so that whole lists come out
//! tied, extreme or sparse.

use super::dice::Dice;
use crate::input_format::grammar::Number;

/// Up to this size, most values are ones that a person can check by hand.
const SMALL_SIZE: Number = 10;
/// In a sparse word, one letter in so many differs from the rest.
const SPARSENESS: usize = 8;

#[derive(Clone, Copy)]
enum Spread {
    NearZero,
    /// Two or three neighbouring values, or two letters.
    Few,
    Same,
    Edges,
    Even,
    Mixed,
}

#[derive(Clone, Copy)]
pub struct Style {
    spread: Spread,
    /// Decides which value or letter is the favoured one.
    favourite: usize,
    size: Number,
}

impl Style {
    pub fn any(dice: &mut Dice, size: Number) -> Self {
        use Spread::{Edges, Even, Few, Mixed, NearZero, Same};
        let spreads = if size <= SMALL_SIZE {
            [
                NearZero, NearZero, NearZero, NearZero, Few, Few, Same, Edges, Even, Mixed,
            ]
        } else {
            [
                NearZero, NearZero, Few, Same, Edges, Even, Even, Even, Mixed, Mixed,
            ]
        };
        Self {
            spread: dice.pick(&spreads),
            favourite: dice.below(1 << 30),
            size,
        }
    }

    /// It favours nothing, for where the favoured values are used up.
    pub fn even(size: Number) -> Self {
        Self {
            spread: Spread::Even,
            favourite: 0,
            size,
        }
    }

    pub fn number(self, dice: &mut Dice, least: Number, most: Number) -> Number {
        let edges = [
            least,
            most,
            0,
            1,
            -1,
            least.saturating_add(1),
            most.saturating_sub(1),
        ];
        let spread = match self.spread {
            Spread::Mixed => dice.pick(&[Spread::NearZero, Spread::Edges, Spread::Even]),
            other => other,
        };
        let value = match spread {
            Spread::NearZero => near_zero(dice, least, most, self.size + 2),
            Spread::Few => near_zero(dice, least, most, 1 + (self.favourite % 2) as Number),
            Spread::Same => edges[self.favourite % edges.len()],
            Spread::Edges if dice.one_in(2) => dice.pick(&[least, most]),
            Spread::Edges => dice.pick(&edges),
            Spread::Even | Spread::Mixed => dice.between(least, most),
        };
        value.clamp(least, most)
    }

    /// The position of one of `count` letters, words or bodies.
    pub fn position(self, dice: &mut Dice, count: usize) -> usize {
        let favourite = self.favourite % count;
        match self.spread {
            Spread::Same => favourite,
            Spread::Few => (favourite + dice.below(2)) % count,
            Spread::Mixed if !dice.one_in(SPARSENESS) => favourite,
            Spread::Edges => dice.pick(&[0, count - 1]),
            Spread::NearZero | Spread::Even | Spread::Mixed => dice.below(count),
        }
    }
}

fn near_zero(dice: &mut Dice, least: Number, most: Number, reach: Number) -> Number {
    let centre = Number::clamp(0, least, most);
    dice.between(
        centre.saturating_sub(reach).max(least),
        centre.saturating_add(reach).min(most),
    )
}

/// A count or a length: often the most that `size` allows, and sometimes the least.
pub fn count(dice: &mut Dice, least: Number, most: Number, size: Number) -> Number {
    let most = size.clamp(least, most);
    match dice.below(8) {
        0 => least,
        1..=3 => most,
        _ => dice.between(least, most),
    }
}
