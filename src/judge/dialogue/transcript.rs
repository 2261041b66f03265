//! The end of a dialogue, as a report shows it.

use crate::text;

/// At least this much of the end is kept, and at most twice as much.
const KEPT_BYTES: usize = 4096;
/// The last few exchanges show what went wrong.
const SHOWN_LINES: usize = 12;
const SHOWN_COLUMNS: usize = 200;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Speaker {
    Student,
    Interactor,
}

impl Speaker {
    /// What its lines start with.
    fn mark(self) -> &'static [u8] {
        match self {
            Self::Student => b"> ",
            Self::Interactor => b"< ",
        }
    }
}

/// The latest lines of both sides in the order in which they came, each with its speaker's mark.
#[derive(Default)]
pub struct Transcript {
    bytes: Vec<u8>,
    /// Who is in the middle of a line.
    mid_line: Option<Speaker>,
}

impl Transcript {
    pub fn add(&mut self, speaker: Speaker, printed: &[u8]) {
        let end = &printed[printed.len().saturating_sub(KEPT_BYTES)..];
        for line in end.split_inclusive(|byte| *byte == b'\n') {
            if self.mid_line != Some(speaker) {
                self.start_line(speaker);
            }
            self.bytes.extend_from_slice(line);
            self.mid_line = (!line.ends_with(b"\n")).then_some(speaker);
        }
        if self.bytes.len() > 2 * KEPT_BYTES {
            self.bytes.drain(..self.bytes.len() - KEPT_BYTES);
        }
    }

    pub fn last_lines(&self) -> String {
        text::last_lines(
            &text::escape_controls(&self.bytes),
            SHOWN_LINES,
            SHOWN_COLUMNS,
        )
    }

    fn start_line(&mut self, speaker: Speaker) {
        if self.mid_line.is_some() {
            self.bytes.push(b'\n');
        }
        self.bytes.extend_from_slice(speaker.mark());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_goes_on_until_it_ends_or_the_other_side_speaks() {
        let mut transcript = Transcript::default();
        transcript.add(Speaker::Interactor, b"100\n7\n");
        transcript.add(Speaker::Student, b"? ");
        transcript.add(Speaker::Interactor, b"");
        transcript.add(Speaker::Student, b"50");
        transcript.add(Speaker::Interactor, b"lower\n");
        assert_eq!(transcript.last_lines(), "< 100\n< 7\n> ? 50\n< lower");
    }

    #[test]
    fn an_endless_dialogue_keeps_only_its_end() {
        let mut transcript = Transcript::default();
        for number in 0..10_000 {
            transcript.add(Speaker::Student, format!("{number}\n").as_bytes());
        }
        assert!(transcript.bytes.len() <= 2 * KEPT_BYTES);
        assert!(transcript.last_lines().ends_with("> 9998\n> 9999"));
    }
}
