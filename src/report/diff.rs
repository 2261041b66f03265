//! A [`Difference`] as rows to show. The verdict never comes from here.

use std::time::Duration;

use similar::{DiffTag, TextDiff};

use crate::model::results::{Difference, Excerpt};
use crate::text;

const MOST_ROWS: usize = 24;
const MOST_CHANGED_IN_A_ROW: usize = 5;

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

pub fn rows(difference: &Difference, context: usize) -> Vec<Row> {
    let (expected, actual) = (&difference.expected, &difference.actual);
    let [old, new] =
        [expected, actual].map(|excerpt| Vec::from_iter(excerpt.lines.iter().map(String::as_str)));
    let diff = TextDiff::configure()
        .timeout(Duration::from_millis(200))
        .diff_slices(&old, &new);
    let mut hunks = diff.grouped_ops(context);
    let mut goes_on = expected.cut || actual.cut;
    // Where the excerpts end, they differ merely by ending at different lines.
    let ends_unevenly =
        |op: &similar::DiffOp| matches!(op.tag(), DiffTag::Delete | DiffTag::Insert);
    if goes_on
        && hunks.len() > 1
        && hunks
            .last()
            .and_then(|hunk| hunk.last())
            .is_some_and(ends_unevenly)
    {
        hunks.pop();
    }
    let (mut rows, mut shown) = (Vec::new(), 0);
    for (index, op) in hunks.iter().flat_map(|hunk| hunk.iter().enumerate()) {
        if shown >= MOST_ROWS {
            goes_on = true;
            break;
        }
        if index == 0 && shown > 0 && !matches!(rows.last(), Some(Row::Gap)) {
            rows.push(Row::Gap);
        }
        if op.tag() == DiffTag::Equal {
            rows.extend(
                op.old_range()
                    .zip(op.new_range())
                    .map(|(old, new)| Row::Same(line(expected, old), line(actual, new))),
            );
            shown += op.old_range().len();
            continue;
        }
        let mut wanted = Vec::from_iter(
            op.old_range()
                .take(MOST_CHANGED_IN_A_ROW)
                .map(|index| line(expected, index)),
        );
        let mut got = Vec::from_iter(
            op.new_range()
                .take(MOST_CHANGED_IN_A_ROW)
                .map(|index| line(actual, index)),
        );
        wanted
            .iter_mut()
            .zip(&mut got)
            .for_each(|(wanted, got)| stress(wanted, got));
        shown += wanted.len() + got.len();
        rows.push(Row::Changed(wanted, got));
        if op.old_range().len().max(op.new_range().len()) > MOST_CHANGED_IN_A_ROW {
            rows.push(Row::Gap);
        }
    }
    if goes_on && !matches!(rows.last(), Some(Row::Gap)) {
        rows.push(Row::Gap);
    }
    rows
}

/// Marks what lies between the start and the end that two lines share.
fn stress(a: &mut Line, b: &mut Line) {
    let shared = |a: &mut dyn Iterator<Item = char>, b: &mut dyn Iterator<Item = char>| -> usize {
        a.zip(b)
            .take_while(|(a, b)| a == b)
            .map(|(a, _)| a.len_utf8())
            .sum()
    };
    let start = shared(&mut a.before.chars(), &mut b.before.chars());
    let end = shared(
        &mut a.before[start..].chars().rev(),
        &mut b.before[start..].chars().rev(),
    );
    for line in [&mut *a, &mut *b] {
        line.after = line.before.split_off(line.before.len() - end);
        line.stressed = line.before.split_off(start);
    }
    for line in [a, b] {
        // White space is shown only where it is the difference.
        if line.stressed.replace("\\r", "").trim().is_empty() {
            line.stressed = line.stressed.replace(' ', "·").replace('\t', "→");
        }
    }
}

/// The rows one under the other: each line with its sign, and `None` for a gap.
pub fn unified(rows: &[Row]) -> Vec<Option<(char, &Line)>> {
    let mut lines = Vec::new();
    for row in rows {
        match row {
            Row::Same(_, line) => lines.push(Some((' ', line))),
            Row::Changed(wanted, got) => lines.extend(
                wanted
                    .iter()
                    .map(|line| Some(('-', line)))
                    .chain(got.iter().map(|line| Some(('+', line)))),
            ),
            Row::Gap => lines.push(None),
        }
    }
    lines
}

/// For formats that have no markup for a diff.
pub fn plain(difference: &Difference) -> String {
    let show = |entry: Option<(char, &Line)>| match entry {
        Some((sign, line)) => format!("{sign} {}{}{}\n", line.before, line.stressed, line.after),
        None => "  …\n".to_owned(),
    };
    unified(&rows(difference, 3))
        .into_iter()
        .map(show)
        .collect()
}
