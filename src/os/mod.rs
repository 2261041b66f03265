//! The few things outside the sandbox that differ between operating systems. Another system gets
//! a file of its own beside `unix.rs`, with the same functions.

mod unix;

use serde::{Deserialize, Serialize};

pub use self::unix::*;

/// What tells whether a file has changed, without reading it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamp {
    pub size: u64,
    /// When its content was last written, in nanoseconds. A program may set this to anything.
    pub modified: i128,
    /// When anything about it was last changed, such as its mode or its number of links.
    pub changed: i128,
}

impl Stamp {
    /// Whether the content is as it was, even where the file has been linked or given a new mode.
    pub fn has_same_content_as(self, other: Self) -> bool {
        self.size == other.size && self.modified == other.modified
    }
}
