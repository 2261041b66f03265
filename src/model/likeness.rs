//! The parts of a comparison of hand-ins that are saved as they are.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The scores of a class's ordinary pairs.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Spread {
    /// The median score.
    pub typical: f64,
    /// How far a score usually is from that, like a standard deviation.
    pub width: f64,
}

impl Spread {
    /// By how many widths `score` is above the typical one.
    pub fn distance(self, score: f64) -> f64 {
        (score - self.typical) / self.width
    }
}

/// Something that both have, and hardly anybody else.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SharedQuirk {
    pub kind: QuirkKind,
    /// For a wrong output, the name of the case.
    pub text: String,
    /// How many other hand-ins have it too.
    pub others: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum QuirkKind {
    Name,
    Number,
    Text,
    Comment,
    WrongOutput,
}

/// Lines that have the same shape in both hand-ins.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct MatchingPart {
    pub a: LineRange,
    pub b: LineRange,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct LineRange {
    /// The position of the file among the hand-in's sources.
    pub source: usize,
    /// Both from 1.
    pub first: u32,
    pub last: u32,
}
