//! Steps through the tokens and line ends of an input.

use super::Misfit;
use crate::text;

/// This much of a token is quoted in a message.
const QUOTED_CHARACTERS: usize = 24;

pub(super) struct Cursor<'i> {
    input: &'i [u8],
    pub offset: usize,
    line_start: usize,
}

/// A token, which is empty where there is none, and its offset.
#[derive(Clone, Copy)]
pub(super) struct Token<'i> {
    pub bytes: &'i [u8],
    pub offset: usize,
}

impl<'i> Cursor<'i> {
    pub fn new(input: &'i [u8]) -> Self {
        Self {
            input,
            offset: 0,
            line_start: 0,
        }
    }

    pub fn is_at_end(&self) -> bool {
        self.offset == self.input.len()
    }

    pub fn is_at_line_end(&self) -> bool {
        self.is_at_end() || self.input[self.offset] == b'\n'
    }

    /// The next token of this line or, if `has_blanks`, all that is left of the line.
    pub fn peek(&self, has_blanks: bool) -> Token<'i> {
        let is_after_token = self.offset > self.line_start && !self.is_at_line_end();
        let offset = self.offset + usize::from(is_after_token);
        let rest = &self.input[offset..];
        let length = rest
            .iter()
            .position(|byte| *byte == b'\n' || (*byte == b' ' && !has_blanks));
        Token {
            bytes: &rest[..length.unwrap_or(rest.len())],
            offset,
        }
    }

    /// Moves past a token that `peek` gave.
    pub fn take(&mut self, token: Token<'_>) {
        if !token.bytes.is_empty() {
            self.offset = token.offset + token.bytes.len();
        }
    }

    /// The last line needs no line end, unless it is empty.
    pub fn take_line_end(&mut self) -> Result<(), Misfit> {
        if !self.is_at_line_end() || (self.is_at_end() && self.offset == self.line_start) {
            let mut token = self.peek(false);
            if token.bytes.is_empty() {
                token.offset = self.offset;
            }
            return Err(self.expected("the end of the line", token));
        }
        self.offset = self.input.len().min(self.offset + 1);
        self.line_start = self.offset;
        Ok(())
    }

    pub fn expected(&self, wanted: &str, token: Token<'_>) -> Misfit {
        let found = match self.input.get(token.offset) {
            _ if !token.bytes.is_empty() => quoted(token.bytes),
            None => "the end of the input".to_owned(),
            Some(b'\n') if token.offset == self.line_start => "an empty line".to_owned(),
            Some(b'\n') => "the end of the line".to_owned(),
            Some(_) => "an extra blank".to_owned(),
        };
        self.misfit(token.offset, format!("expected {wanted}, found {found}"))
    }

    pub fn misfit(&self, offset: usize, message: String) -> Misfit {
        let before = &self.input[..offset];
        let line_start = memchr::memrchr(b'\n', before).map_or(0, |at| at + 1);
        Misfit {
            line: memchr::memchr_iter(b'\n', before).count() + 1,
            column: String::from_utf8_lossy(&before[line_start..])
                .chars()
                .count()
                + 1,
            message,
        }
    }
}

pub(super) fn quoted(token: &[u8]) -> String {
    let token = String::from_utf8_lossy(token);
    let shown: String = token.chars().take(QUOTED_CHARACTERS).collect();
    let cut = if shown.len() < token.len() { "…" } else { "" };
    let shown = shown.replace('\r', "\\r").replace('\t', "\\t");
    format!("`{}{cut}`", text::escape_controls(shown))
}
