//! A diff in the terminal.

use anstyle::Style;
use unicode_width::UnicodeWidthStr;

use super::{CYAN, DIM, GREEN, Page, RED, paint};
use crate::model::results::Difference;
use crate::model::{DiffStyle, Presentation};
use crate::report::diff::{Line, Row, Side, rows, unified};
use crate::text;

/// No diff goes further than this past its first line, which tells how wide its numbers get.
const MOST_LINES: u64 = 50;
/// What a row takes besides its numbers and its text: the indent, a sign and the blanks around it.
const FRAME_COLUMNS: usize = 7;

/// `line`, cut to `columns` around the part that differs.
fn cut(line: &Line, columns: usize) -> Line {
    let mut before = line.before.replace('\t', " ");
    let is_stressed = !line.stressed.is_empty() || !line.after.is_empty();
    // A long start would push the difference out of sight, so only its end is kept.
    if is_stressed && before.width() > columns * 2 / 3 {
        let reversed: String = before.chars().rev().collect();
        before = text::clip(&reversed, columns / 3).chars().rev().collect();
    }
    let mut room = columns;
    let before = take_from_room(&before, &mut room);
    let stressed = take_from_room(&line.stressed, &mut room);
    let after = take_from_room(&line.after, &mut room);
    Line {
        number: line.number,
        before,
        stressed,
        after,
    }
}

/// As much of `part` as fits. Nothing follows a part that was clipped.
fn take_from_room(part: &str, room: &mut usize) -> String {
    if *room == 0 {
        return String::new();
    }
    let part = text::clip(&part.replace('\t', " "), *room).into_owned();
    let was_clipped = part.ends_with('…') && part.width() + 1 >= *room;
    *room = if was_clipped {
        0
    } else {
        room.saturating_sub(part.width())
    };
    part
}

fn painted(line: &Line, style: Style) -> String {
    let parts = [
        (&line.before, style),
        (&line.stressed, style.bold().invert()),
        (&line.after, style),
    ];
    let parts = parts.into_iter().filter(|(part, _)| !part.is_empty());
    parts.map(|(part, style)| paint(style, part)).collect()
}

fn number(line: &Line, digits: usize) -> String {
    paint(DIM, format!("{:>digits$}", line.number))
}

impl Page {
    /// `sides` are what the expected text and the printed one are called.
    pub fn diff(&mut self, difference: &Difference, presentation: &Presentation, sides: [&str; 2]) {
        let rows = rows(difference, presentation.context);
        let first_line = difference
            .expected
            .first_line
            .max(difference.actual.first_line);
        let digits = first_line.saturating_add(MOST_LINES).to_string().len();
        match presentation.diff {
            DiffStyle::Unified => self.unified(&rows, digits, sides),
            DiffStyle::SideBySide => self.side_by_side(&rows, digits, sides),
            DiffStyle::None => {}
        }
    }

    fn unified(&mut self, rows: &[Row], digits: usize, [expected, printed]: [&str; 2]) {
        self.line(format!(
            "  {}  {}  {}",
            paint(CYAN, "diff"),
            paint(GREEN, format!("- {expected}")),
            paint(RED, format!("+ {printed}"))
        ));
        let margin = digits + FRAME_COLUMNS;
        let mut has_pointed = false;
        for entry in unified(rows) {
            let Some((side, line)) = entry else {
                self.line(format!("    {:>digits$} …", ""));
                continue;
            };
            let style = match side {
                Side::Both => Style::new(),
                Side::Expected => GREEN,
                Side::Printed => RED,
            };
            let line = cut(line, self.width.saturating_sub(margin));
            let sign = paint(style, side.sign());
            self.line(format!(
                "    {} {sign} {}",
                number(&line, digits),
                painted(&line, style)
            ));
            // Without colour, this is what shows the place. A very short line needs no pointer.
            let has_context = line.before.width() + line.after.width() > 2;
            if side == Side::Printed && !has_pointed && !line.stressed.is_empty() && has_context {
                let indent = " ".repeat(margin + line.before.width());
                self.line(indent + &paint(RED, "^".repeat(line.stressed.width())));
                has_pointed = true;
            }
        }
    }

    fn side_by_side(&mut self, rows: &[Row], digits: usize, [expected, printed]: [&str; 2]) {
        let columns = ((self.width - FRAME_COLUMNS) / 2).saturating_sub(digits + 1);
        let half_width = digits + 1 + columns;
        let half = |line: Option<&Line>, style| {
            let Some(line) = line else {
                return " ".repeat(half_width);
            };
            let line = cut(line, columns);
            let used = line.before.width() + line.stressed.width() + line.after.width();
            let padding = " ".repeat(columns.saturating_sub(used));
            format!(
                "{} {}{padding}",
                number(&line, digits),
                painted(&line, style)
            )
        };
        let heading = paint(GREEN, text::fit(expected, half_width));
        self.line(format!("    {heading}   {}", paint(RED, printed)));
        for row in rows {
            match row {
                Row::Same(left, right) => {
                    let plain = Style::new();
                    self.line(format!(
                        "    {}   {}",
                        half(Some(left), plain),
                        half(Some(right), plain)
                    ));
                }
                Row::Gap => self.line("    …"),
                Row::Changed(left, right) => {
                    for index in 0..left.len().max(right.len()) {
                        let (left, right) = (left.get(index), right.get(index));
                        let mark = match (left, right) {
                            (_, None) => '<',
                            (None, _) => '>',
                            _ => '|',
                        };
                        self.line(format!(
                            "    {} {mark} {}",
                            half(left, GREEN),
                            half(right, RED)
                        ));
                    }
                }
            }
        }
    }
}
