//! Makes inputs of a format.
//!
//! Stored cases depend on the bytes that a seed and a size give, so every choice here, and the
//! order of the choices, must stay as it is.

mod condition;
mod dice;
mod draw;
mod graph;
mod mend;
mod plan;
mod style;
#[cfg(test)]
mod tests;

use std::fmt;

use self::dice::Dice;
use self::draw::{Drawing, Stuck};
use self::plan::Plan;
use super::grammar::{Format, MOST_ROUNDS, Number, Part};

/// An early value can leave no room for a later one, and then the input is begun again.
const MOST_ATTEMPTS: usize = 200;
/// After so many attempts, the rules may need a larger input than was asked for.
const ATTEMPTS_AT_ONE_SIZE: usize = 25;
/// The parts and letters of all attempts together, which bounds the time.
const MOST_WORK: usize = 4 * draw::MOST_STEPS;

/// Why a format gave no input.
#[derive(Debug, Clone, PartialEq)]
pub struct CannotGenerate {
    reason: String,
}

impl fmt::Display for CannotGenerate {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.reason)
    }
}

impl std::error::Error for CannotGenerate {}

impl Format {
    /// A valid input, the same on every machine. Counts and lengths go up to `size`, and beyond it
    /// only where the format leaves no choice.
    pub fn generate(&self, seed: u32, size: u64) -> Result<Vec<u8>, CannotGenerate> {
        let plan = Plan::new(self);
        let mut dice = Dice::new(seed, size);
        let mut size = Number::from(size).clamp(1, MOST_ROUNDS);
        let mut work = 0;
        let mut reason = String::new();
        for attempt in 1..=MOST_ATTEMPTS {
            let mut drawing = Drawing::new(&plan, &mut dice, size);
            let drawn = drawing.input();
            work += drawing.steps;
            match drawn {
                Ok(record) => {
                    let input = self.write(&record);
                    match self.check(&input) {
                        Ok(()) => return Ok(input),
                        Err(misfit) => reason = misfit.message,
                    }
                }
                Err(stuck) => {
                    if matches!(stuck, Stuck::TooLarge) {
                        size = (size / 2).max(1);
                    }
                    reason = describe(&stuck);
                }
            }
            if work > MOST_WORK {
                break;
            }
            if attempt % ATTEMPTS_AT_ONE_SIZE == 0 {
                size = (size * 2).min(MOST_ROUNDS);
            }
        }
        Err(CannotGenerate { reason })
    }
}

fn describe(stuck: &Stuck<'_>) -> String {
    match stuck {
        Stuck::TooLarge => "its inputs are too large".to_owned(),
        Stuck::NoValue(name) => format!("no value is left within the bounds of `{name}`"),
        Stuck::NoRounds => "no number of values or lines keeps to its bounds and rules".to_owned(),
        Stuck::Sentinel(text) => format!("every round looks like the end, \"{text}\""),
        Stuck::Rule(rule) => {
            let body = vec![Part::Rule((*rule).clone())];
            let rule = Format { body }.to_string();
            format!("found no values that meet `{}`", rule.trim())
        }
    }
}
