//! Comparing an output with the expected one: streaming, on bytes.
//!
//! `stream.rs` decides whether two texts agree, and where they part if they do not. After a
//! mismatch, `excerpt.rs` keeps the lines around it and `symptoms.rs` looks for its likely cause;
//! neither has a say in the verdict.
//!
//! The modes for programs that talk are in `contains.rs`, `pattern.rs` and `numbers.rs`. [`Texts`]
//! chooses among them all. `dialect.rs` has the rules that other judges use in place of `lines`.

mod contains;
mod cursor;
mod dialect;
mod excerpt;
mod line_ends;
mod number;
mod numbers;
mod pattern;
mod stream;
mod symptoms;
#[cfg(test)]
mod tests;
mod texts;
mod window;

use std::io;

pub use self::excerpt::difference;
pub use self::line_ends::trim_line_ends;
pub use self::number::decimal;
pub use self::pattern::{check as check_pattern, read as read_pattern};
pub use self::stream::compare_streams;
pub use self::symptoms::symptoms;
pub use self::texts::Texts;
use crate::files::Blob;
use crate::model::Comparison;
use crate::text;

/// The offsets at which two texts part.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Mismatch {
    pub expected: u64,
    pub actual: u64,
}

/// Where an output stops being what its mode looks for.
struct Shortfall {
    at: Mismatch,
    /// What was looked for. Empty where the place says it all.
    message: String,
}

/// The first difference that `rules` do not forgive, or `None` if the texts agree. It holds whole
/// texts against each other, so a loose mode counts as `lines`.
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

/// The start of a text, for a message.
fn quoted(bytes: &[u8]) -> String {
    const COLUMNS: usize = 60;
    let start = &bytes[..bytes.len().min(COLUMNS * char::MAX_LEN_UTF8)];
    let line = text::escape_controls(start).replace('\n', "\\n");
    format!("`{}`", text::clip(&line, COLUMNS))
}
