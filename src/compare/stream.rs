//! The comparison itself, in one pass and in constant memory.

use std::io::{self, BufRead};

use super::cursor::Cursor;
use super::number::{self, LONGEST_NUMBER};
use super::{Mismatch, is_space};
use crate::model::{Comparison, Mode};

/// This much of a token is kept: enough to see that it is too long for a number.
const KEPT_TOKEN_BYTES: usize = LONGEST_NUMBER + 1;

/// The first difference that `rules` do not forgive, however the readers cut their texts in chunks.
///
/// Equal stretches are skipped at the speed of `memcmp`. The rules are consulted only where the
/// bytes differ.
pub fn compare_streams(
    rules: &Comparison,
    expected: impl BufRead,
    actual: impl BufRead,
) -> io::Result<Option<Mismatch>> {
    if let Some(dialect) = rules.dialect
        && rules.mode == Mode::Lines
    {
        return super::dialect::compare(dialect, rules, expected, actual);
    }
    let mut pair = Pair {
        rules,
        expected: Cursor::new(expected),
        actual: Cursor::new(actual),
        token: Vec::new(),
    };
    loop {
        pair.skip_common()?;
        let here = pair.position();
        let wanted = pair.expected.peek()?;
        let got = pair.actual.peek()?;
        if wanted.is_none() && got.is_none() {
            return Ok(None);
        }
        // Between tokens, both sides must start one. Inside a token, it is enough that one goes on.
        let tokens_differ = if pair.token.is_empty() {
            is_in_token(wanted) && is_in_token(got)
        } else {
            is_in_token(wanted) || is_in_token(got)
        };
        if tokens_differ {
            if !(pair.forgive_after_nul()? || pair.forgive_close_numbers()?) {
                return Ok(Some(here));
            }
        } else if !pair.forgive_white_space()? {
            // Where white space does not count, the difference lies after it.
            return Ok(Some(match rules.mode {
                Mode::Tokens => pair.position(),
                _ => here,
            }));
        }
        pair.token.clear();
    }
}

/// The two texts, read side by side.
///
/// Each `forgive_` method is called where they differ. It tells whether its rule allows the
/// difference, and if so leaves both cursors after it.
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

    /// Moves on to where the texts differ, or one of them ends.
    fn skip_common(&mut self) -> io::Result<()> {
        loop {
            let wanted = self.expected.chunk()?;
            let got = self.actual.chunk()?;
            let available = wanted.len().min(got.len());
            let length = common_length(
                &wanted[..available],
                &got[..available],
                self.rules.ignore_case,
            );
            keep_last_token(&mut self.token, &wanted[..length]);
            self.expected.advance(length);
            self.actual.advance(length);
            if length < available || available == 0 {
                return Ok(());
            }
        }
    }

    /// To a C program, a token ends at its first NUL.
    fn forgive_after_nul(&mut self) -> io::Result<bool> {
        if !self.rules.reads_like_c {
            return Ok(false);
        }
        let both_have_ended = self.token.contains(&0)
            || (ends_c_token(self.expected.peek()?) && ends_c_token(self.actual.peek()?));
        if both_have_ended {
            self.expected.skip_while(|byte| !is_space(byte))?;
            self.actual.skip_while(|byte| !is_space(byte))?;
        }
        Ok(both_have_ended)
    }

    /// Two numbers agree if they are within either tolerance.
    fn forgive_close_numbers(&mut self) -> io::Result<bool> {
        if !self.rules.has_tolerance() {
            return Ok(false);
        }
        let read_number = if self.rules.reads_like_c {
            number::like_scanf
        } else {
            number::decimal
        };

        let shared_length = self.token.len();
        self.expected
            .finish_token(&mut self.token, KEPT_TOKEN_BYTES)?;
        let wanted = read_number(&self.token);
        self.token.truncate(shared_length);
        self.actual
            .finish_token(&mut self.token, KEPT_TOKEN_BYTES)?;
        let got = read_number(&self.token);

        let (Some(wanted), Some(got)) = (wanted, got) else {
            return Ok(false);
        };
        Ok(self.rules.tolerates(wanted, got))
    }

    fn forgive_white_space(&mut self) -> io::Result<bool> {
        match self.rules.mode {
            Mode::Exact => Ok(false),
            Mode::Tokens => {
                let wanted = self.expected.skip_while(is_space)?;
                let got = self.actual.skip_while(is_space)?;
                Ok(wanted.is_some() == got.is_some())
            }
            _ => self.forgive_trailing_space(),
        }
    }

    /// Blanks at the end of a line do not count, nor do empty lines at the end of the text.
    fn forgive_trailing_space(&mut self) -> io::Result<bool> {
        let wanted = self.expected.skip_while(is_blank)?;
        let got = self.actual.skip_while(is_blank)?;
        match (wanted, got) {
            (Some(b'\n'), Some(b'\n')) => Ok(true),
            (None, _) | (_, None) => {
                let is_padding = |byte| is_blank(byte) || byte == b'\n';
                Ok(self.expected.skip_while(is_padding)?.is_none()
                    && self.actual.skip_while(is_padding)?.is_none())
            }
            _ => Ok(false),
        }
    }
}

fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\r')
}

/// `None` is the end of the text.
fn is_in_token(next: Option<u8>) -> bool {
    next.is_some_and(|byte| !is_space(byte))
}

fn ends_c_token(next: Option<u8>) -> bool {
    !is_in_token(next) || next == Some(0)
}

/// Makes `token` the unfinished token at the end of `skipped`, which may continue the one it held.
fn keep_last_token(token: &mut Vec<u8>, skipped: &[u8]) {
    let mut end = &skipped[skipped.len().saturating_sub(KEPT_TOKEN_BYTES)..];
    if let Some(space) = end.iter().rposition(|byte| is_space(*byte)) {
        token.clear();
        end = &end[space + 1..];
    }
    token.extend_from_slice(end);
    token.truncate(KEPT_TOKEN_BYTES);
}

/// For how many bytes `a` and `b` agree.
fn common_length(a: &[u8], b: &[u8], ignore_case: bool) -> usize {
    /// Blocks of this size compile to a few vector instructions.
    const BLOCK: usize = 32;
    let (a_blocks, _) = a.as_chunks::<BLOCK>();
    let (b_blocks, _) = b.as_chunks::<BLOCK>();
    let equal_blocks = std::iter::zip(a_blocks, b_blocks)
        .take_while(|(a, b)| a == b || (ignore_case && a.eq_ignore_ascii_case(*b)))
        .count();
    let start = equal_blocks * BLOCK;
    let equal_bytes = std::iter::zip(&a[start..], &b[start..])
        .take_while(|(a, b)| a == b || (ignore_case && a.eq_ignore_ascii_case(b)))
        .count();
    start + equal_bytes
}
