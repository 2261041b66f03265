//! The few lines around a mismatch: all that is kept of a wrong output.

use std::io::{self, BufRead, Read};

use bstr::ByteSlice;

use super::Mismatch;
use crate::files::Blob;
use crate::model::results::{Difference, Excerpt};
use crate::model::{Comparison, Mode};
use crate::text;

const LINES_AFTER: usize = 24;
const LINE_BYTES: usize = 200;
/// Of a long line, this much is kept before the column that differs.
const LEAD_BYTES: u64 = 24;
const WINDOW_BYTES: u64 = 64 * 1024;

pub fn difference(
    rules: &Comparison,
    expected: &Blob,
    actual: &Blob,
    at: Mismatch,
    context: usize,
) -> io::Result<Difference> {
    let (wanted, got) = (
        Place::find(expected, at.expected)?,
        Place::find(actual, at.actual)?,
    );
    let mut difference = Difference {
        line: got.line,
        column: got.column,
        expected: wanted.excerpt(expected, rules.mode, context)?,
        actual: got.excerpt(actual, rules.mode, context)?,
    };
    forgive_lines(rules, &mut difference, wanted.line);
    Ok(difference)
}

/// A line that passes under the rules must not show up in the diff.
fn forgive_lines(rules: &Comparison, difference: &mut Difference, expected_line: u64) {
    let lead = |excerpt: &Excerpt, line: u64| (line - excerpt.first_line) as usize;
    let (wanted_lead, got_lead) = (
        lead(&difference.expected, expected_line),
        lead(&difference.actual, difference.line),
    );
    let wanted = difference
        .expected
        .lines
        .iter_mut()
        .skip(wanted_lead.saturating_sub(got_lead));
    let got = difference
        .actual
        .lines
        .iter()
        .skip(got_lead.saturating_sub(wanted_lead));
    for (index, (wanted, got)) in wanted.zip(got).enumerate() {
        let passes = matches!(
            super::compare_streams(rules, wanted.as_bytes(), got.as_bytes()),
            Ok(None)
        );
        if passes && index != wanted_lead.min(got_lead) {
            wanted.clone_from(got);
        }
    }
}

struct Place {
    offset: u64,
    line_start: u64,
    line: u64,
    column: u64,
}

impl Place {
    fn find(text: &Blob, offset: u64) -> io::Result<Self> {
        let mut place = Self {
            offset,
            line_start: 0,
            line: 1,
            column: 1,
        };
        let (mut reader, mut passed) = (text.buffered().take(offset), 0);
        while let chunk @ [_, ..] = reader.fill_buf()? {
            let mut last_line = chunk;
            if let Some(end) = chunk.rfind_byte(b'\n') {
                place.line += memchr::memchr_iter(b'\n', chunk).count() as u64;
                (place.line_start, place.column) = (passed + end as u64 + 1, 1);
                last_line = &chunk[end + 1..];
            }
            place.column += last_line
                .iter()
                .filter(|byte| !is_continuation(**byte))
                .count() as u64;
            let length = chunk.len();
            passed += length as u64;
            reader.consume(length);
        }
        // Two characters may differ only in their last byte.
        if place.column > 1
            && text
                .skip(offset)
                .head(1)?
                .first()
                .is_some_and(|byte| is_continuation(*byte))
        {
            place.column -= 1;
        }
        Ok(place)
    }

    fn excerpt(&self, text: &Blob, mode: Mode, context: usize) -> io::Result<Excerpt> {
        let before_start = self.line_start.saturating_sub(WINDOW_BYTES);
        let before = text
            .skip(before_start)
            .head(self.line_start - before_start)?;
        let whole_lines = before
            .lines_with_terminator()
            .skip(usize::from(before_start > 0))
            .collect::<Vec<_>>();
        let mut lines: Vec<_> = whole_lines
            .iter()
            .rev()
            .take(context)
            .rev()
            .map(|line| show(line, mode))
            .collect();
        let first_line = self.line - lines.len() as u64;

        let is_far = self.offset - self.line_start > 2 * LEAD_BYTES;
        let rest = text.skip(if is_far {
            self.offset - LEAD_BYTES
        } else {
            self.line_start
        });
        let window = rest.head(WINDOW_BYTES)?;
        let torn = if is_far {
            window
                .iter()
                .take(3)
                .take_while(|byte| is_continuation(**byte))
                .count()
        } else {
            0
        };
        let mut following = window[torn..].lines_with_terminator();
        for (index, line) in following.by_ref().take(LINES_AFTER).enumerate() {
            lines.push(format!(
                "{}{}",
                if is_far && index == 0 { "…" } else { "" },
                show(line, mode)
            ));
        }
        let cut = following.next().is_some() || rest.len() > WINDOW_BYTES;
        while !cut && mode != Mode::Exact && lines.last().is_some_and(String::is_empty) {
            lines.pop();
        }
        Ok(Excerpt {
            first_line,
            lines,
            cut,
        })
    }
}

fn is_continuation(byte: u8) -> bool {
    byte & 0xC0 == 0x80
}

/// White space at the end of a line is kept only where it counts.
fn show(line: &[u8], mode: Mode) -> String {
    let content = match mode {
        Mode::Exact => line.strip_suffix(b"\n").unwrap_or(line),
        _ => line.trim_end_with(|c| matches!(c, ' ' | '\t' | '\r' | '\n')),
    };
    if content.len() > LINE_BYTES {
        let end = (LINE_BYTES - 3..=LINE_BYTES)
            .rfind(|end| !is_continuation(content[*end]))
            .unwrap_or(LINE_BYTES);
        return text::escape_controls(&content[..end]) + "…";
    }
    let unfinished = mode == Mode::Exact && !line.ends_with(b"\n");
    text::escape_controls(content) + if unfinished { "⟨no newline⟩" } else { "" }
}
