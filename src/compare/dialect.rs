//! The built-in comparisons of other judges, each of which has its own idea of a line.

use std::io::{self, BufRead};

use bstr::ByteSlice;

use super::cursor::Cursor;
use super::{Mismatch, decimal, is_space};
use crate::model::{Comparison, Dialect};

/// Where the texts part by the rules of `dialect`. It holds one line of each in memory, or all of
/// them where their order is free.
pub fn compare(
    dialect: Dialect,
    rules: &Comparison,
    expected: impl BufRead,
    actual: impl BufRead,
) -> io::Result<Option<Mismatch>> {
    let mut expected = Lines::new(expected, dialect, true);
    let mut actual = Lines::new(actual, dialect, false);
    if matches!(dialect, Dialect::SortedLines | Dialect::SortedTokens) {
        let wanted = expected.sorted(rules)?;
        let got = actual.sorted(rules)?;
        let same = std::iter::zip(&wanted, &got).take_while(|(a, b)| a.text == b.text);
        let same = same.count();
        if same == wanted.len() && same == got.len() {
            return Ok(None);
        }
        return Ok(Some(Mismatch {
            expected: expected.start_of(wanted.get(same)),
            actual: actual.start_of(got.get(same)),
        }));
    }
    loop {
        let at = match (expected.next_counted()?, actual.next_counted()?) {
            (None, None) => return Ok(None),
            (Some(wanted), Some(got)) => line_mismatch(dialect, rules, &wanted, &got),
            (Some(rest), None) | (None, Some(rest))
                if dialect == Dialect::WhiteDiff && rest.is_blank() =>
            {
                None
            }
            (wanted, got) => Some(Mismatch {
                expected: expected.start_of(wanted.as_ref()),
                actual: actual.start_of(got.as_ref()),
            }),
        };
        if at.is_some() {
            return Ok(at);
        }
    }
}

fn line_mismatch(
    dialect: Dialect,
    rules: &Comparison,
    wanted: &Line,
    got: &Line,
) -> Option<Mismatch> {
    let at = |expected: usize, actual: usize| Mismatch {
        expected: wanted.start + expected as u64,
        actual: got.start + actual as u64,
    };
    if wanted.text == got.text {
        return None;
    }
    if let Dialect::Identical | Dialect::Stripped | Dialect::StrippedFiltered = dialect {
        let (a, b) = match dialect {
            Dialect::Identical => (&wanted.text[..], &got.text[..]),
            _ => (wanted.stripped(), got.stripped()),
        };
        let agrees = |(a, b): &(&u8, &u8)| a == b || rules.ignore_case && a.eq_ignore_ascii_case(b);
        let same = std::iter::zip(a, b).take_while(agrees).count();
        return (same < a.len().max(b.len())).then(|| at(same, same));
    }
    let mut wanted_tokens = wanted.tokens();
    let mut got_tokens = got.tokens();
    loop {
        match (wanted_tokens.next(), got_tokens.next()) {
            (None, None) => return None,
            (Some((_, a)), Some((_, b))) if tokens_agree(rules, a, b) => {}
            (a, b) => {
                return Some(at(
                    a.map_or(wanted.text.len(), |(offset, _)| offset),
                    b.map_or(got.text.len(), |(offset, _)| offset),
                ));
            }
        }
    }
}

fn tokens_agree(rules: &Comparison, wanted: &[u8], got: &[u8]) -> bool {
    if wanted == got || (rules.ignore_case && wanted.eq_ignore_ascii_case(got)) {
        return true;
    }
    let (Some(wanted), Some(got)) = (decimal(wanted), decimal(got)) else {
        return false;
    };
    // These round as DMOJ's do, which decides a number that lies on the very bound.
    match (rules.absolute_tolerance, rules.relative_tolerance) {
        (None, None) => false,
        (Some(absolute), None) => (got - wanted).abs() <= absolute,
        (None, Some(relative)) => {
            let (a, b) = (wanted * (1.0 - relative), wanted * (1.0 + relative));
            (a.min(b)..=a.max(b)).contains(&got)
        }
        (Some(absolute), Some(relative)) => {
            (got - wanted).abs() <= absolute || (1.0 - got / wanted).abs() <= relative
        }
    }
}

/// A line without its ending, and its offset in the text.
struct Line {
    start: u64,
    text: Vec<u8>,
}

impl Line {
    fn stripped(&self) -> &[u8] {
        let last = self.text.iter().rposition(|byte| !is_space(*byte));
        &self.text[..last.map_or(0, |last| last + 1)]
    }

    fn is_blank(&self) -> bool {
        self.stripped().is_empty()
    }

    /// Each with its offset in the line.
    fn tokens(&self) -> impl Iterator<Item = (usize, &[u8])> {
        let mut next = 0;
        let parts = self.text.split(|byte| is_space(*byte)).map(move |part| {
            let offset = next;
            next += part.len() + 1;
            (offset, part)
        });
        parts.filter(|(_, part)| !part.is_empty())
    }
}

/// The lines of one text.
struct Lines<R> {
    cursor: Cursor<R>,
    dialect: Dialect,
    /// DMOJ mends the line endings of an answer, and never those of an output.
    is_answer: bool,
    has_ended: bool,
}

impl<R: BufRead> Lines<R> {
    fn new(reader: R, dialect: Dialect, is_answer: bool) -> Self {
        Self {
            cursor: Cursor::new(reader),
            dialect,
            is_answer,
            has_ended: false,
        }
    }

    /// Where `line` starts. One that is lacking would start at the end of the text.
    fn start_of(&self, line: Option<&Line>) -> u64 {
        line.map_or(self.cursor.offset(), |line| line.start)
    }

    /// The next line that the dialect does not pass over.
    fn next_counted(&mut self) -> io::Result<Option<Line>> {
        while let Some(line) = self.next_line()? {
            let is_passed_over = match self.dialect {
                Dialect::WhiteDiff | Dialect::Identical | Dialect::Stripped => false,
                Dialect::Standard | Dialect::SortedTokens => line.is_blank(),
                Dialect::Floats | Dialect::StrippedFiltered | Dialect::SortedLines => {
                    line.text.is_empty()
                }
            };
            if !is_passed_over {
                return Ok(Some(line));
            }
        }
        Ok(None)
    }

    /// What follows the last line ending is a line too, even if it is empty.
    fn next_line(&mut self) -> io::Result<Option<Line>> {
        if self.has_ended {
            return Ok(None);
        }
        let endings: &[u8] = match self.dialect {
            Dialect::WhiteDiff => b"\n",
            Dialect::Identical if !self.is_answer => b"\n",
            _ => b"\r\n",
        };
        let mut line = Line {
            start: self.cursor.offset(),
            text: Vec::new(),
        };
        loop {
            let chunk = self.cursor.chunk()?;
            if chunk.is_empty() {
                // An answer counts as if its last line were ended.
                self.has_ended = !self.is_answer || line.text.is_empty();
                return Ok(Some(line));
            }
            let length = chunk.find_byteset(endings).unwrap_or(chunk.len());
            let ending = chunk.get(length).copied();
            line.text.extend_from_slice(&chunk[..length]);
            self.cursor.advance(length);
            if let Some(ending) = ending {
                self.cursor.advance(1);
                if self.is_answer && ending == b'\r' && self.cursor.peek()? == Some(b'\n') {
                    self.cursor.advance(1);
                }
                return Ok(Some(line));
            }
        }
    }

    /// All tokens, or all lines with one blank between their tokens, in order.
    fn sorted(&mut self, rules: &Comparison) -> io::Result<Vec<Line>> {
        let mut items = Vec::new();
        while let Some(mut line) = self.next_counted()? {
            if rules.ignore_case {
                line.text.make_ascii_lowercase();
            }
            if self.dialect == Dialect::SortedTokens {
                items.extend(line.tokens().map(|(offset, token)| Line {
                    start: line.start + offset as u64,
                    text: token.to_vec(),
                }));
            } else {
                line.text = bstr::join(" ", line.tokens().map(|(_, token)| token));
                items.push(line);
            }
        }
        items.sort_by(|a, b| a.text.cmp(&b.text));
        Ok(items)
    }
}

#[cfg(test)]
mod tests {
    use std::io::BufReader;

    use super::*;

    #[test]
    fn each_dialect_forgives_what_its_judge_does() {
        for (dialect, expected, actual, passes) in [
            (Dialect::WhiteDiff, "1 2\n3\n", " 1\t 2\r\n3\n\n ", true),
            (Dialect::WhiteDiff, "1 2\n", "1\n2\n", false),
            (Dialect::WhiteDiff, "1\n2\n", "1\n\n2\n", false),
            (Dialect::WhiteDiff, "1\n", "\n1\n", false),
            (Dialect::WhiteDiff, "1\n\n2\n", "1\n", false),
            (Dialect::Standard, "1 2\n3\n", "\n 1  2\n \n3", true),
            (Dialect::Standard, "1 2\n", "1\r2\n", false),
            (Dialect::Standard, "1\n", "1.0\n", false),
            (Dialect::Floats, "1\n2\n", "1\n\n 2", true),
            (Dialect::Floats, "1\n2\n", "1\n \n2\n", false),
            (Dialect::Identical, "a\r\nb", "a\nb\n", true),
            (Dialect::Identical, "a\n", "a", false),
            (Dialect::Identical, "a\n", "a\r\n", false),
            (Dialect::Identical, "", "", true),
            (Dialect::Stripped, "a\r\nb", "a \nb\t\n", true),
            (Dialect::Stripped, "a\n", " a\n", false),
            (Dialect::Stripped, "a\n", "a", false),
            (Dialect::StrippedFiltered, "a\nb\n", "a \n\nb", true),
            (Dialect::SortedLines, "1 2\n3\n", "3\n\n1  2", true),
            (Dialect::SortedLines, "1 2\n3\n", "3\n2 1\n", false),
            (Dialect::SortedTokens, "1 2\n3\n", "3 2\n1", true),
            (Dialect::SortedTokens, "1 2 2\n", "1 1 2\n", false),
            (Dialect::SortedTokens, "1\n", "1 2\n", false),
        ] {
            for chunk in [1, 64] {
                let read = |text: &'static str| BufReader::with_capacity(chunk, text.as_bytes());
                let at = compare(
                    dialect,
                    &Comparison::default(),
                    read(expected),
                    read(actual),
                );
                let has_passed = at.unwrap().is_none();
                assert_eq!(has_passed, passes, "{dialect:?} {expected:?} {actual:?}");
            }
        }
    }

    #[test]
    fn a_mismatch_is_at_the_token_that_differs() {
        let (expected, actual) = (&b"a\n1 2\n"[..], &b"a\n\n1   3\n"[..]);
        let at = compare(Dialect::Standard, &Comparison::default(), expected, actual);
        let wanted = Mismatch {
            expected: 4,
            actual: 7,
        };
        assert_eq!(at.unwrap(), Some(wanted));
    }
}
