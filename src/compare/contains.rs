//! The mode in which the expected lines appear in the output, with anything around them.

use std::io::{self, BufRead};

use bstr::ByteSlice;

use super::number::LONGEST_NUMBER;
use super::numbers::{agree, is_inside_number, number_at};
use super::window::{Around, Window};
use super::{Mismatch, Shortfall, is_space, quoted};
use crate::files::Blob;
use crate::model::Comparison;
use crate::text;

/// The first expected line that the output lacks, after the lines before it.
pub fn compare(
    rules: &Comparison,
    expected: &Blob,
    actual: &Blob,
) -> io::Result<Option<Shortfall>> {
    let mut output = Window::new(actual);
    let mut lines = expected.buffered();
    let mut at = Mismatch {
        expected: 0,
        actual: 0,
    };
    let mut found = 0;
    loop {
        let mut line = Vec::new();
        let length = if rules.reads_like_classroom {
            io::Read::read_to_end(&mut lines, &mut line)?
        } else {
            lines.read_until(b'\n', &mut line)?
        };
        if length == 0 {
            return Ok(None);
        }
        let text = line.trim_end_with(|it| u8::try_from(it).is_ok_and(is_space));
        if !text.is_empty() {
            let Some(end) = (Wanted { rules, text }).find(&mut output, at.actual)? else {
                let message = describe(text, found);
                return Ok(Some(Shortfall { at, message }));
            };
            at.actual = end;
            found += 1;
        }
        at.expected += length as u64;
    }
}

fn describe(missing: &[u8], found: usize) -> String {
    let missing = quoted(missing);
    if found == 0 {
        return format!("looked for {missing} in the output, and did not find it");
    }
    let found = text::count(found, "expected line");
    format!(
        "found {found}, then looked for {missing} in the rest of the output, and did not find it"
    )
}

/// One text to look for.
struct Wanted<'a> {
    rules: &'a Comparison,
    text: &'a [u8],
}

impl Wanted<'_> {
    /// Where its first occurrence from the offset `from` on ends.
    fn find(&self, output: &mut Window<'_>, from: u64) -> io::Result<Option<u64>> {
        // Under a tolerance, each number may be printed with many more digits.
        let numbers = self.text.split(|byte| !byte.is_ascii_digit());
        let numbers = numbers.filter(|digits| !digits.is_empty()).count();
        let reach = self.text.len() + LONGEST_NUMBER + numbers * f64::DIGITS as usize * 2;
        for offset in from..output.end() {
            if let Some(length) = self.length_at(output.around(offset, reach)?) {
                return Ok(Some(offset + length as u64));
            }
        }
        Ok(None)
    }

    /// How much of the output it covers, if it stands at `place`.
    fn length_at(&self, place: Around<'_>) -> Option<usize> {
        let length = if self.rules.has_tolerance() {
            self.length_with_close_numbers(place)?
        } else {
            let printed = place.after.get(..self.text.len())?;
            if !self.is_same(self.text, printed) {
                return None;
            }
            printed.len()
        };
        let is_whole = !is_cut(place) && !is_cut(Around::at(place.after, length));
        (is_whole || self.rules.reads_like_classroom).then_some(length)
    }

    fn length_with_close_numbers(&self, place: Around<'_>) -> Option<usize> {
        let mut wanted_end = 0;
        let mut printed_end = 0;
        while wanted_end < self.text.len() {
            let printed = match printed_end {
                0 => place,
                _ => Around::at(place.after, printed_end),
            };
            let (wanted, got) = match number_at(Around::at(self.text, wanted_end)) {
                // The digits of a long number are not read again from each of them.
                Some(_) if printed_end == 0 && is_cut(place) => return None,
                Some(wanted) => (
                    wanted,
                    number_at(printed).filter(|got| agree(self.rules, wanted, got))?,
                ),
                None => {
                    let wanted = &self.text[wanted_end..=wanted_end];
                    (
                        wanted,
                        printed
                            .after
                            .get(..1)
                            .filter(|got| self.is_same(wanted, got))?,
                    )
                }
            };
            wanted_end += wanted.len();
            printed_end += got.len();
        }
        Some(printed_end)
    }

    fn is_same(&self, wanted: &[u8], got: &[u8]) -> bool {
        wanted == got || (self.rules.ignore_case && wanted.eq_ignore_ascii_case(got))
    }
}

/// Whether `place` lies inside a word or a number, so that `valid` is not found in `invalid`, nor
/// `5` in `15`, `-5` or `5.5`.
fn is_cut(place: Around<'_>) -> bool {
    let follows = |is_kind: fn(&u8) -> bool| place.before.last().is_some_and(is_kind);
    match place.after {
        [b'0'..=b'9', ..] => is_inside_number(place),
        [b'.', b'0'..=b'9', ..]
        | [b'e' | b'E', b'0'..=b'9', ..]
        | [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..]
            if follows(u8::is_ascii_digit) =>
        {
            true
        }
        [next, ..] => next.is_ascii_alphabetic() && follows(u8::is_ascii_alphabetic),
        [] => false,
    }
}
