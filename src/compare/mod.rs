//! Comparing an output with the expected one: streaming, on bytes.
//!
//! `stream.rs` decides whether two texts agree, and where they part if they do not. After a
//! mismatch, `excerpt.rs` keeps the lines around it and `symptoms.rs` looks for its likely cause;
//! neither has a say in the verdict.

mod cursor;
mod excerpt;
mod number;
mod stream;
mod symptoms;
#[cfg(test)]
mod tests;

use std::io;

pub use self::excerpt::difference;
pub use self::number::decimal;
pub use self::stream::compare_streams;
pub use self::symptoms::symptoms;
use crate::files::Blob;
use crate::model::Comparison;

/// The offsets at which two texts part.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Mismatch {
    pub expected: u64,
    pub actual: u64,
}

/// The first difference that `rules` do not forgive, or `None` if the texts agree.
pub fn compare(rules: &Comparison, expected: &Blob, actual: &Blob) -> io::Result<Option<Mismatch>> {
    match (expected.in_memory(), actual.in_memory()) {
        (Some(expected), Some(actual)) => compare_streams(rules, expected, actual),
        _ => compare_streams(rules, expected.buffered(), actual.buffered()),
    }
}

/// Whether `byte` parts two tokens, as C's `isspace` has it.
fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}
