//! The few lines around a mismatch: all that is kept of a wrong output.

use std::io::{self, BufRead, Read};

use bstr::ByteSlice;

use super::Mismatch;
use super::stream::compare_streams;
use crate::files::Blob;
use crate::model::results::{Difference, Excerpt};
use crate::model::{Comparison, Mode};
use crate::text;

/// Lines kept from the one that differs on: enough for a diff to find where the texts meet again.
const LINES_AFTER: usize = 24;
/// A line is cut after this, so that a result stays small whatever was printed.
const LINE_BYTES: usize = 200;
/// Of a long line, this much is kept before the column that differs.
const LEAD_BYTES: u64 = 24;
/// No more than this is read on either side of the mismatch.
const WINDOW_BYTES: u64 = 64 * 1024;
/// A character of UTF-8 has at most this many bytes after its first.
const MOST_CONTINUATIONS: usize = 3;

/// Both texts around the mismatch `at`, from `context` lines before it.
pub fn difference(
    rules: &Comparison,
    expected: &Blob,
    actual: &Blob,
    at: Mismatch,
    context: usize,
) -> io::Result<Difference> {
    let wanted = Place::find(expected, at.expected)?;
    let got = Place::find(actual, at.actual)?;
    let mut difference = Difference {
        line: got.line,
        column: got.column,
        expected: wanted.excerpt(expected, rules.mode, context)?,
        actual: got.excerpt(actual, rules.mode, context)?,
    };
    forgive_lines(rules, &mut difference, wanted.line);
    Ok(difference)
}

/// A line that passes under the rules must not show up in the diff, so it is made equal.
fn forgive_lines(rules: &Comparison, difference: &mut Difference, expected_line: u64) {
    // The excerpts are paired so that the two lines of the mismatch face each other.
    let wanted_lead = (expected_line - difference.expected.first_line) as usize;
    let got_lead = (difference.line - difference.actual.first_line) as usize;
    let shared_lead = wanted_lead.min(got_lead);
    let wanted_lines = difference.expected.lines.iter_mut();
    let got_lines = difference.actual.lines.iter();
    let pairs = std::iter::zip(
        wanted_lines.skip(wanted_lead - shared_lead),
        got_lines.skip(got_lead - shared_lead),
    );
    for (index, (wanted, got)) in pairs.enumerate() {
        let is_the_mismatch = index == shared_lead;
        let compared = compare_streams(rules, wanted.as_bytes(), got.as_bytes());
        if !is_the_mismatch && matches!(compared, Ok(None)) {
            wanted.clone_from(got);
        }
    }
}

/// Where an offset lies in a text.
struct Place {
    offset: u64,
    /// The offset at which its line starts.
    line_start: u64,
    /// From 1.
    line: u64,
    /// In characters, from 1.
    column: u64,
}

impl Place {
    fn find(text: &Blob, offset: u64) -> io::Result<Self> {
        let mut place = Self {
            offset: 0,
            line_start: 0,
            line: 1,
            column: 1,
        };
        let mut before = text.buffered().take(offset);
        loop {
            let chunk = before.fill_buf()?;
            let length = chunk.len();
            if length == 0 {
                break;
            }
            place.pass(chunk);
            before.consume(length);
        }
        // Two characters may differ only in their last byte.
        let next = text.skip(offset).head(1)?;
        if place.column > 1 && next.first().is_some_and(|byte| is_continuation(*byte)) {
            place.column -= 1;
        }
        Ok(place)
    }

    /// Moves to the end of `chunk`, which is the text that follows this place.
    fn pass(&mut self, chunk: &[u8]) {
        let mut last_line = chunk;
        if let Some(end) = chunk.rfind_byte(b'\n') {
            self.line += memchr::memchr_iter(b'\n', chunk).count() as u64;
            self.line_start = self.offset + end as u64 + 1;
            self.column = 1;
            last_line = &chunk[end + 1..];
        }
        let characters = last_line.iter().filter(|byte| !is_continuation(**byte));
        self.column += characters.count() as u64;
        self.offset += chunk.len() as u64;
    }

    fn excerpt(&self, text: &Blob, mode: Mode, context: usize) -> io::Result<Excerpt> {
        let mut lines = self.lines_before(text, mode, context)?;
        let first_line = self.line - lines.len() as u64;
        let onward = self.lines_onward(text, mode)?;
        lines.extend(onward.lines);
        // Empty lines at the end of a text count only in an exact comparison.
        if !onward.cut && mode != Mode::Exact {
            while lines.last().is_some_and(String::is_empty) {
                lines.pop();
            }
        }
        Ok(Excerpt {
            first_line,
            lines,
            cut: onward.cut,
        })
    }

    /// At most `context` whole lines that come before this place's own.
    fn lines_before(&self, text: &Blob, mode: Mode, context: usize) -> io::Result<Vec<String>> {
        let start = self.line_start.saturating_sub(WINDOW_BYTES);
        let window = text.skip(start).head(self.line_start - start)?;
        // A window that starts inside the text may start inside a line.
        let torn_lines = usize::from(start > 0);
        let whole: Vec<_> = window.lines_with_terminator().skip(torn_lines).collect();
        let nearest = &whole[whole.len().saturating_sub(context)..];
        Ok(nearest.iter().map(|line| show(line, mode)).collect())
    }

    /// This place's own line, without its start if that is far away, and those after it.
    fn lines_onward(&self, text: &Blob, mode: Mode) -> io::Result<Excerpt> {
        let starts_mid_line = self.offset - self.line_start > 2 * LEAD_BYTES;
        let rest = if starts_mid_line {
            text.skip(self.offset - LEAD_BYTES)
        } else {
            text.skip(self.line_start)
        };
        let window = rest.head(WINDOW_BYTES)?;
        let window = if starts_mid_line {
            without_torn_character(&window)
        } else {
            &window
        };
        let mut following = window.lines_with_terminator();
        let mut lines: Vec<_> = following
            .by_ref()
            .take(LINES_AFTER)
            .map(|line| show(line, mode))
            .collect();
        if starts_mid_line && let Some(first) = lines.first_mut() {
            first.insert(0, '…');
        }
        Ok(Excerpt {
            first_line: self.line,
            lines,
            cut: following.next().is_some() || rest.len() > WINDOW_BYTES,
        })
    }
}

/// Whether `byte` belongs to a character of UTF-8 and is not its first.
fn is_continuation(byte: u8) -> bool {
    byte & 0xC0 == 0x80
}

fn without_torn_character(bytes: &[u8]) -> &[u8] {
    let torn = bytes
        .iter()
        .take(MOST_CONTINUATIONS)
        .take_while(|byte| is_continuation(**byte))
        .count();
    &bytes[torn..]
}

/// One line as a report shows it. White space at its end is kept only where it counts.
fn show(line: &[u8], mode: Mode) -> String {
    let content = match mode {
        Mode::Exact => line.strip_suffix(b"\n").unwrap_or(line),
        _ => line.trim_end_with(|c| matches!(c, ' ' | '\t' | '\r' | '\n')),
    };
    if content.len() > LINE_BYTES {
        let end = (LINE_BYTES - MOST_CONTINUATIONS..=LINE_BYTES)
            .rfind(|end| !is_continuation(content[*end]))
            .unwrap_or(LINE_BYTES);
        return text::escape_controls(&content[..end]) + "…";
    }
    let mut shown = text::escape_controls(content);
    if mode == Mode::Exact && !line.ends_with(b"\n") {
        shown.push_str("⟨no newline⟩");
    }
    shown
}
