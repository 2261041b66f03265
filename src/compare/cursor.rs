//! Reading a text in chunks, without holding more than one.

use std::io::{self, BufRead};

use super::is_space;

/// A reader that knows its offset.
pub struct Cursor<R> {
    reader: R,
    offset: u64,
}

impl<R: BufRead> Cursor<R> {
    pub fn new(reader: R) -> Self {
        Self { reader, offset: 0 }
    }

    pub fn offset(&self) -> u64 {
        self.offset
    }

    /// The next bytes, which stay unread. It is empty only at the end.
    pub fn chunk(&mut self) -> io::Result<&[u8]> {
        self.reader.fill_buf()
    }

    /// Passes `length` bytes of the current chunk.
    pub fn advance(&mut self, length: usize) {
        self.reader.consume(length);
        self.offset += length as u64;
    }

    /// The next byte, or `None` at the end.
    pub fn peek(&mut self) -> io::Result<Option<u8>> {
        Ok(self.chunk()?.first().copied())
    }

    /// Passes the bytes that are `skipped`, and peeks at the first that is not.
    pub fn skip_while(&mut self, skipped: impl Fn(u8) -> bool) -> io::Result<Option<u8>> {
        loop {
            let chunk = self.chunk()?;
            let length = chunk.iter().take_while(|byte| skipped(**byte)).count();
            let next = chunk.get(length).copied();
            self.advance(length);
            if next.is_some() || length == 0 {
                return Ok(next);
            }
        }
    }

    /// Adds the rest of the current token to `token`, up to a length of `limit`.
    pub fn finish_token(&mut self, token: &mut Vec<u8>, limit: usize) -> io::Result<()> {
        loop {
            let chunk = self.chunk()?;
            let length = chunk
                .iter()
                .take(limit - token.len())
                .take_while(|byte| !is_space(**byte))
                .count();
            token.extend_from_slice(&chunk[..length]);
            let done = length < chunk.len() || length == 0;
            self.advance(length);
            if done {
                return Ok(());
            }
        }
    }
}
