//! Shrinking by an input's format.

use super::{Edits, GuessingShrinker, Shrinker};
use crate::input_format::{Format, Shrinks};

/// Proposes only inputs that fit its format. For an input that does not fit, such as a case that an
/// inferred format did not foresee, it guesses at the structure.
pub struct FormatShrinker<'a>(pub &'a Format);

impl Shrinker for FormatShrinker<'_> {
    fn edits(&self, input: &[u8]) -> Box<dyn Edits> {
        let shrinks = self.0.shrinks(input);
        if shrinks.count() == 0 && self.0.check(input).is_err() {
            return GuessingShrinker.edits(input);
        }
        Box::new(shrinks)
    }
}

impl Edits for Shrinks {
    fn count(&self) -> usize {
        Shrinks::count(self)
    }

    fn apply(&self, index: usize) -> Option<Vec<u8>> {
        Shrinks::apply(self, index)
    }
}
