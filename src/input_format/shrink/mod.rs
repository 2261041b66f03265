//! Smaller versions of an input that keep its structure.
//!
//! ```text
//! Record → Outline ─cuts, values→ Draft ─mend→ Record → input
//! ```
//!
//! An edit only aims at a valid input. Whether it has made one is for the format's reader to say.

mod cuts;
mod draft;
mod outline;
mod references;
#[cfg(test)]
mod tests;
mod values;

use self::cuts::Cut;
use self::draft::Draft;
use self::outline::Outline;
use self::values::Lowering;
use super::grammar::Format;

/// The proposals for one input, the most promising first. Each is made only when it is wanted.
pub struct Shrinks {
    format: Format,
    input: Vec<u8>,
    outline: Outline,
    cuts: Vec<Cut>,
    lowerings: Vec<Lowering>,
}

impl Format {
    /// The ways to make `input` smaller. There are none where it does not fit this format.
    pub fn shrinks(&self, input: &[u8]) -> Shrinks {
        let outline = match self.read(input) {
            Ok(record) => Outline::of(self, &record),
            Err(_) => Outline::default(),
        };
        Shrinks {
            format: self.clone(),
            input: input.to_vec(),
            cuts: cuts::largest_first(&outline),
            lowerings: values::widest_first(&outline),
            outline,
        }
    }
}

impl Shrinks {
    /// How many proposals there are, with those that will come to nothing.
    pub fn count(&self) -> usize {
        self.cuts.len() + self.lowerings.len()
    }

    /// The proposal at `index`, if it fits the format and is smaller than the input.
    pub fn apply(&self, index: usize) -> Option<Vec<u8>> {
        let mut draft = Draft::of(&self.outline);
        match self.cuts.get(index) {
            Some(cut) => cut.apply(&mut draft)?,
            None => self
                .lowerings
                .get(index - self.cuts.len())?
                .apply(&mut draft),
        }
        let proposal = self.format.write(&draft.mended()?);
        if !is_smaller(&proposal, &self.input) || self.format.check(&proposal).is_err() {
            return None;
        }
        Some(proposal)
    }
}

/// Shorter, or as long and earlier in the order of bytes. Only finitely many texts are smaller
/// than any one, so every chain of proposals ends.
fn is_smaller(text: &[u8], other: &[u8]) -> bool {
    (text.len(), text) < (other.len(), other)
}
