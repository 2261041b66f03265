//! A [`Difference`] as rows to show. The verdict never comes from here.

use std::time::Duration;

use similar::{DiffOp, DiffTag, TextDiff};

use crate::model::results::{Difference, Excerpt};
use crate::text;

/// A diff fits on one screen, and one long change leaves room for the next.
const MOST_ROWS: usize = 24;
const MOST_CHANGED_IN_A_ROW: usize = 5;
/// After this long, a coarser diff will do.
const DIFF_TIME: Duration = Duration::from_millis(200);
/// Equal lines around a change, in the formats that have no setting for it.
pub const USUAL_CONTEXT: usize = 3;

#[derive(Debug, Clone, Default)]
pub struct Line {
    pub number: u64,
    /// The text before the part that differs, that part, and the text after it.
    pub before: String,
    pub stressed: String,
    pub after: String,
}

#[derive(Debug, Clone)]
pub enum Row {
    Same(Line, Line),
    /// The expected lines, and the program's lines in their place.
    Changed(Vec<Line>, Vec<Line>),
    /// Something is left out here.
    Gap,
}

fn line(excerpt: &Excerpt, index: usize) -> Line {
    Line {
        number: excerpt.first_line.saturating_add(index as u64),
        before: text::escape_controls(&excerpt.lines[index]).replace('\n', " "),
        ..Line::default()
    }
}

/// The changes, each with `context` equal lines around it.
pub fn rows(difference: &Difference, context: usize) -> Vec<Row> {
    let Difference {
        expected, actual, ..
    } = difference;
    let old: Vec<&str> = expected.lines.iter().map(String::as_str).collect();
    let new: Vec<&str> = actual.lines.iter().map(String::as_str).collect();
    let diff = TextDiff::configure()
        .timeout(DIFF_TIME)
        .diff_slices(&old, &new);
    let mut hunks = diff.grouped_ops(context);
    let is_cut = expected.cut || actual.cut;
    // Where the excerpts end, they differ merely by ending at different lines.
    if is_cut
        && let [_, .., last_hunk] = &hunks[..]
        && let Some(last) = last_hunk.last()
        && matches!(last.tag(), DiffTag::Delete | DiffTag::Insert)
    {
        hunks.pop();
    }

    let mut rows = Vec::new();
    let mut lines_shown = 0;
    for hunk in hunks {
        if lines_shown > 0 {
            push_gap(&mut rows);
        }
        for op in hunk {
            if lines_shown >= MOST_ROWS {
                push_gap(&mut rows);
                return rows;
            }
            lines_shown += push_rows(&mut rows, op, difference);
        }
    }
    if is_cut {
        push_gap(&mut rows);
    }
    rows
}

fn push_gap(rows: &mut Vec<Row>) {
    if !matches!(rows.last(), Some(Row::Gap)) {
        rows.push(Row::Gap);
    }
}

/// Returns how many lines the new rows take.
fn push_rows(rows: &mut Vec<Row>, op: DiffOp, difference: &Difference) -> usize {
    let expected = op
        .old_range()
        .map(|index| line(&difference.expected, index));
    let printed = op.new_range().map(|index| line(&difference.actual, index));
    if op.tag() == DiffTag::Equal {
        rows.extend(expected.zip(printed).map(|(old, new)| Row::Same(old, new)));
        return op.old_range().len();
    }
    let mut expected: Vec<_> = expected.take(MOST_CHANGED_IN_A_ROW).collect();
    let mut printed: Vec<_> = printed.take(MOST_CHANGED_IN_A_ROW).collect();
    for (old, new) in expected.iter_mut().zip(&mut printed) {
        stress(old, new);
    }
    let lines = expected.len() + printed.len();
    rows.push(Row::Changed(expected, printed));
    if op.old_range().len().max(op.new_range().len()) > MOST_CHANGED_IN_A_ROW {
        rows.push(Row::Gap);
    }
    lines
}

/// The bytes that two texts have in common before they first differ.
fn shared_bytes(a: impl Iterator<Item = char>, b: impl Iterator<Item = char>) -> usize {
    let shared = a.zip(b).take_while(|(a, b)| a == b);
    shared.map(|(character, _)| character.len_utf8()).sum()
}

/// Marks what lies between the start and the end that two lines share.
fn stress(a: &mut Line, b: &mut Line) {
    let start = shared_bytes(a.before.chars(), b.before.chars());
    let end = shared_bytes(
        a.before[start..].chars().rev(),
        b.before[start..].chars().rev(),
    );
    for line in [a, b] {
        line.after = line.before.split_off(line.before.len() - end);
        line.stressed = line.before.split_off(start);
        // White space is shown only where it is the difference.
        if line.stressed.replace("\\r", "").trim().is_empty() {
            line.stressed = line.stressed.replace(' ', "·").replace('\t', "→");
        }
    }
}

/// Whose a line of a unified diff is.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Side {
    Both,
    Expected,
    Printed,
}

impl Side {
    pub fn sign(self) -> char {
        match self {
            Self::Both => ' ',
            Self::Expected => '-',
            Self::Printed => '+',
        }
    }
}

/// The rows one under the other, with `None` for a gap.
pub fn unified(rows: &[Row]) -> Vec<Option<(Side, &Line)>> {
    let mut lines = Vec::new();
    for row in rows {
        match row {
            Row::Same(_, line) => lines.push(Some((Side::Both, line))),
            Row::Changed(expected, printed) => {
                lines.extend(expected.iter().map(|line| Some((Side::Expected, line))));
                lines.extend(printed.iter().map(|line| Some((Side::Printed, line))));
            }
            Row::Gap => lines.push(None),
        }
    }
    lines
}

/// For formats that have no markup for a diff.
pub fn plain(difference: &Difference) -> String {
    let mut text = String::new();
    for entry in unified(&rows(difference, USUAL_CONTEXT)) {
        text += &match entry {
            Some((side, line)) => {
                format!(
                    "{} {}{}{}\n",
                    side.sign(),
                    line.before,
                    line.stressed,
                    line.after
                )
            }
            None => "  …\n".to_owned(),
        };
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    fn difference(expected: &str, actual: &str) -> Difference {
        let excerpt = |text: &str| Excerpt {
            first_line: 1,
            lines: text.split(',').map(str::to_owned).collect(),
            cut: false,
        };
        Difference {
            expected: excerpt(expected),
            actual: excerpt(actual),
            ..Difference::default()
        }
    }

    #[test]
    fn blanks_are_shown_only_where_they_are_the_difference() {
        assert_eq!(plain(&difference("1 2", "1  2")), "- 1 2\n+ 1 ·2\n");
        assert_eq!(plain(&difference("1 2", "1 3")), "- 1 2\n+ 1 3\n");
    }

    #[test]
    fn a_long_change_is_cut_with_a_gap() {
        let text = plain(&difference("a", "1,2,3,4,5,6,7"));
        assert_eq!(text, "- a\n+ 1\n+ 2\n+ 3\n+ 4\n+ 5\n  …\n");
    }
}
