//! Hints, each with its line of source under it.

use unicode_width::UnicodeWidthStr;

use super::{DIM, Page, YELLOW, paint};
use crate::model::results::{Hint, SourceLine};
use crate::text;

const INDENT: &str = "      ";
/// A long line is cut so that this much of what comes before the mark is still seen.
const COLUMNS_BEFORE_MARK: usize = 20;

impl Page {
    pub fn hints(&mut self, hints: &[Hint]) {
        for hint in hints {
            self.prose("hint: ", YELLOW.bold(), &hint.advice.to_string());
            if let Some(line) = &hint.line {
                self.source_line(line);
            }
        }
    }

    /// For a page that follows a report which is printed already.
    pub fn hints_after_summary(&mut self, hints: &[Hint]) {
        if !hints.is_empty() {
            self.line("");
            self.hints(hints);
        }
    }

    /// `FILE:LINE` comes first, since editors' terminals make a link of it.
    fn source_line(&mut self, line: &SourceLine) {
        let place = format!("{}:{}", text::one_line(&line.place.file), line.place.line);
        self.line(format!("{INDENT}{}", paint(DIM, place)));
        let shown = |part: &str| text::escape_controls(part).replace('\t', "    ");
        let mut before = shown(line.text[..line.marked.start].trim_start());
        let marked = shown(&line.text[line.marked.clone()]);
        let after = shown(&line.text[line.marked.end..]);
        let columns = self.width - INDENT.len() - 2;
        if before.width() + marked.width() > columns && before.width() > COLUMNS_BEFORE_MARK {
            before = format!("…{}", end_of(&before, COLUMNS_BEFORE_MARK));
        }
        let whole = format!("{before}{marked}{after}");
        let carets = "^".repeat(marked.width().min(columns - before.width()));
        let bar = paint(DIM, "|");
        self.line(format!("{INDENT}{bar} {}", text::clip(&whole, columns)));
        let blanks = " ".repeat(before.width());
        self.line(format!(
            "{INDENT}{bar} {blanks}{}",
            paint(YELLOW.bold(), carets)
        ));
    }
}

/// The last characters of `text` that fit in `columns`.
fn end_of(text: &str, columns: usize) -> &str {
    let mut ends = text.char_indices().map(|(start, _)| &text[start..]);
    ends.find(|end| end.width() <= columns).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::results::Place;

    fn shown(source: &str, marked: &str) -> Vec<String> {
        let place = Place {
            file: "a.c".into(),
            line: 1,
        };
        let start = source.find(marked).unwrap();
        let line = SourceLine::of(source, place).unwrap();
        let mut page = Page::new(40);
        page.source_line(&line.marking(start..start + marked.len()));
        let plain = anstream::adapter::strip_str(&page.text).to_string();
        plain.lines().map(|it| it.trim_start().to_owned()).collect()
    }

    #[test]
    fn the_mark_stands_under_its_text_after_wide_letters_and_tabs() {
        let lines = shown("\t合计 =\ta[i];", "a[i]");
        assert_eq!(lines, ["a.c:1", "| 合计 =    a[i];", "|           ^^^^"]);
    }

    #[test]
    fn a_long_line_is_cut_around_the_mark() {
        let source = format!("{} + a[i] + {}", "x".repeat(80), "y".repeat(80));
        let lines = shown(&source, "a[i]");
        assert_eq!(lines[1], "| …xxxxxxxxxxxxxxxxx + a[i] + yyy…");
        assert_eq!(lines[2], "|                      ^^^^");
    }

    #[test]
    fn a_control_character_in_the_source_stays_text() {
        assert!(shown("puts(\"\x1b[2J\");", "puts")[1].contains("[2J"));
    }
}
