//! Looking at a text of any size around one place at a time.

use std::io;

use crate::files::Blob;

/// This much is read at once, besides what a caller must see.
const CHUNK: u64 = 64 * 1024;
/// Enough to tell whether a place lies inside a number.
const LEAD: u64 = 2;

/// The part of a text that is in memory. It moves only forward.
pub struct Window<'a> {
    text: &'a Blob,
    start: u64,
    bytes: Vec<u8>,
}

/// A place in a text, with the last few bytes before it and the first ones after it.
#[derive(Clone, Copy)]
pub struct Around<'a> {
    pub before: &'a [u8],
    pub after: &'a [u8],
}

impl<'a> Window<'a> {
    pub fn new(text: &'a Blob) -> Self {
        Self {
            text,
            start: 0,
            bytes: Vec::new(),
        }
    }

    /// The length of the whole text.
    pub fn end(&self) -> u64 {
        self.text.len()
    }

    /// The text around `offset`, with `reach` bytes after it unless it ends sooner.
    pub fn around(&mut self, offset: u64, reach: usize) -> io::Result<Around<'_>> {
        let first = offset.saturating_sub(LEAD);
        let last = self.end().min(offset + reach as u64);
        if last > self.start + self.bytes.len() as u64 {
            self.start = first;
            self.bytes = self.text.skip(first).head(CHUNK + 2 * reach as u64)?;
        }
        let bytes = &self.bytes[(first - self.start) as usize..(last - self.start) as usize];
        let (before, after) = bytes.split_at((offset - first) as usize);
        Ok(Around { before, after })
    }
}

impl<'a> Around<'a> {
    /// The place at `offset` in a text that is in memory.
    pub fn at(text: &'a [u8], offset: usize) -> Self {
        let (before, after) = text.split_at(offset);
        Self { before, after }
    }
}
