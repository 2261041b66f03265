//! Comparing an output with the expected one: streaming, on bytes.

mod cursor;
mod excerpt;
mod number;
mod symptoms;
#[cfg(test)]
mod tests;

use std::io::{self, BufRead};

pub use excerpt::difference;
pub use number::decimal;
pub use symptoms::symptoms;

use self::cursor::Cursor;
use self::number::LONGEST_NUMBER;
use crate::files::Blob;
use crate::model::{Comparison, Mode};

/// The offsets at which two texts part.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Mismatch {
    pub expected: u64,
    pub actual: u64,
}

pub fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\r')
}

fn is_word(byte: Option<u8>) -> bool {
    byte.is_some_and(|byte| !is_space(byte))
}

pub fn compare(rules: &Comparison, expected: &Blob, actual: &Blob) -> io::Result<Option<Mismatch>> {
    match (expected.in_memory(), actual.in_memory()) {
        (Some(expected), Some(actual)) => compare_streams(rules, expected, actual),
        _ => compare_streams(rules, expected.buffered(), actual.buffered()),
    }
}

/// Equal stretches are skipped at the speed of `memcmp`. The rules are consulted only where the
/// bytes differ.
pub fn compare_streams(
    rules: &Comparison,
    expected: impl BufRead,
    actual: impl BufRead,
) -> io::Result<Option<Mismatch>> {
    let mut pair = Pair {
        rules,
        expected: Cursor::new(expected),
        actual: Cursor::new(actual),
        token: Vec::new(),
    };
    loop {
        pair.skip_common()?;
        let here = pair.position();
        let (wanted, got) = (pair.expected.peek()?, pair.actual.peek()?);
        if wanted.is_none() && got.is_none() {
            return Ok(None);
        }
        let tokens_differ = if pair.token.is_empty() {
            is_word(wanted) && is_word(got)
        } else {
            is_word(wanted) || is_word(got)
        };
        let forgiven = if tokens_differ {
            pair.pass_after_nul()? || pair.pass_close_numbers()?
        } else {
            pair.pass_white_space()?
        };
        if !forgiven {
            // Where white space does not count, the difference lies after it.
            return Ok(Some(if rules.mode == Mode::Tokens && !tokens_differ {
                pair.position()
            } else {
                here
            }));
        }
        pair.token.clear();
    }
}

struct Pair<'a, E, A> {
    rules: &'a Comparison,
    expected: Cursor<E>,
    actual: Cursor<A>,
    /// The part of the current token that both sides share.
    token: Vec<u8>,
}

impl<E: BufRead, A: BufRead> Pair<'_, E, A> {
    fn position(&self) -> Mismatch {
        Mismatch {
            expected: self.expected.offset(),
            actual: self.actual.offset(),
        }
    }

    fn skip_common(&mut self) -> io::Result<()> {
        loop {
            let (wanted, got) = (self.expected.chunk()?, self.actual.chunk()?);
            let available = wanted.len().min(got.len());
            let length = common_length(
                &wanted[..available],
                &got[..available],
                self.rules.ignore_case,
            );
            let end = &wanted[length.saturating_sub(LONGEST_NUMBER + 1)..length];
            let token_start = end
                .iter()
                .rposition(|byte| is_space(*byte))
                .map(|space| space + 1);
            if token_start.is_some() {
                self.token.clear();
            }
            self.token
                .extend_from_slice(&end[token_start.unwrap_or(0)..]);
            self.token.truncate(LONGEST_NUMBER + 1);
            self.expected.advance(length);
            self.actual.advance(length);
            if length < available || available == 0 {
                return Ok(());
            }
        }
    }

    fn pass_after_nul(&mut self) -> io::Result<bool> {
        let ends = |byte: Option<u8>| !is_word(byte) || byte == Some(0);
        let is_over = self.rules.reads_like_c
            && (self.token.contains(&0)
                || (ends(self.expected.peek()?) && ends(self.actual.peek()?)));
        if is_over {
            self.expected.skip_while(|byte| !is_space(byte))?;
            self.actual.skip_while(|byte| !is_space(byte))?;
        }
        Ok(is_over)
    }

    fn pass_close_numbers(&mut self) -> io::Result<bool> {
        let (absolute, relative) = (self.rules.absolute_tolerance, self.rules.relative_tolerance);
        if absolute.is_none() && relative.is_none() {
            return Ok(false);
        }
        let (shared, read) = (
            self.token.len(),
            if self.rules.reads_like_c {
                number::like_scanf
            } else {
                decimal
            },
        );
        self.expected
            .finish_token(&mut self.token, LONGEST_NUMBER + 1)?;
        let wanted = read(&self.token);
        self.token.truncate(shared);
        self.actual
            .finish_token(&mut self.token, LONGEST_NUMBER + 1)?;
        let (Some(wanted), Some(got)) = (wanted, read(&self.token)) else {
            return Ok(false);
        };
        let error = (wanted - got).abs();
        Ok(absolute.is_some_and(|bound| error <= bound)
            || relative.is_some_and(|bound| error <= bound * wanted.abs()))
    }

    fn pass_white_space(&mut self) -> io::Result<bool> {
        match self.rules.mode {
            Mode::Exact => Ok(false),
            Mode::Tokens => Ok(self.expected.skip_while(is_space)?.is_some()
                == self.actual.skip_while(is_space)?.is_some()),
            Mode::Lines => match (
                self.expected.skip_while(is_blank)?,
                self.actual.skip_while(is_blank)?,
            ) {
                (Some(b'\n'), Some(b'\n')) => Ok(true),
                (None, _) | (_, None) => {
                    let is_padding = |byte| is_blank(byte) || byte == b'\n';
                    Ok(self.expected.skip_while(is_padding)?.is_none()
                        && self.actual.skip_while(is_padding)?.is_none())
                }
                _ => Ok(false),
            },
        }
    }
}

fn common_length(a: &[u8], b: &[u8], ignore_case: bool) -> usize {
    const BLOCK: usize = 32;
    let same = |a: &[u8], b: &[u8]| a == b || (ignore_case && a.eq_ignore_ascii_case(b));
    let blocks = a
        .as_chunks::<BLOCK>()
        .0
        .iter()
        .zip(b.as_chunks::<BLOCK>().0);
    let start = blocks.take_while(|(a, b)| a == b || same(*a, *b)).count() * BLOCK;
    let bytes = a[start..].iter().zip(&b[start..]);
    start
        + bytes
            .take_while(|(a, b)| a == b || (ignore_case && a.eq_ignore_ascii_case(b)))
            .count()
}
