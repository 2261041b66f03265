//! Text cut down to the room that there is for it.

use std::borrow::Cow;

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::wording::count;

/// The start of `text` that fits in `columns` terminal cells, with `…` where it was cut.
pub fn clip(text: &str, columns: usize) -> Cow<'_, str> {
    if text.width() <= columns {
        return Cow::Borrowed(text);
    }
    let mut clipped = String::new();
    let mut used = "…".width();
    for character in text.chars() {
        used += character.width().unwrap_or(1);
        if used > columns {
            break;
        }
        clipped.push(character);
    }
    clipped.push('…');
    Cow::Owned(clipped)
}

/// `text`, clipped or filled with blanks to exactly `columns` cells.
pub fn fit(text: &str, columns: usize) -> String {
    let text = clip(text, columns);
    format!("{text}{}", " ".repeat(columns.saturating_sub(text.width())))
}

/// The first `most` lines, each clipped, and a note of what was left out.
pub fn first_lines(text: &str, most: usize, columns: usize) -> String {
    let mut lines: Vec<_> = text
        .lines()
        .take(most)
        .map(|line| clip(line, columns))
        .collect();
    let more = text.lines().count().saturating_sub(most);
    if more > 0 {
        lines.push(format!("… {}", count(more, "more line")).into());
    }
    lines.join("\n")
}

/// The last `most` lines, each clipped, under a `…` if any were left out.
pub fn last_lines(text: &str, most: usize, columns: usize) -> String {
    let skipped = text.lines().count().saturating_sub(most);
    let mut lines = Vec::new();
    if skipped > 0 {
        lines.push(Cow::Borrowed("…"));
    }
    lines.extend(text.lines().skip(skipped).map(|line| clip(line, columns)));
    lines.join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn korean_text_is_clipped_by_its_width() {
        assert_eq!(clip("미로 탐색", 6), "미로 …");
        assert_eq!(fit("미로", 6), "미로  ");
    }

    #[test]
    fn lines_that_are_left_out_leave_a_mark() {
        assert_eq!(first_lines("a\nb\nc", 1, 80), "a\n… 2 more lines");
        assert_eq!(last_lines("a\nb\nc", 1, 80), "…\nc");
        assert_eq!(last_lines("a\nb", 2, 80), "a\nb");
    }
}
