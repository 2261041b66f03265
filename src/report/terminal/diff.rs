//! A diff in the terminal.

use anstyle::Style;
use unicode_width::UnicodeWidthStr;

use super::{CYAN, DIM, GREEN, Page, RED, paint};
use crate::model::results::Difference;
use crate::model::{DiffStyle, Presentation};
use crate::report::diff::{Line, Row, rows, unified};
use crate::text;

/// The three parts of a line, cut to `columns` around the one that differs.
fn cut(line: &Line, columns: usize) -> [String; 3] {
    let [mut before, stressed, after] =
        [&line.before, &line.stressed, &line.after].map(|part| part.replace('\t', " "));
    let is_stressed = !(stressed.is_empty() && after.is_empty());
    if is_stressed && before.width() > columns * 2 / 3 {
        let reversed: String = before.chars().rev().collect();
        before = text::clip(&reversed, columns / 3).chars().rev().collect();
    }
    let mut room = columns;
    [before, stressed, after].map(|part| {
        let part = if room == 0 {
            String::new()
        } else {
            text::clip(&part, room).into_owned()
        };
        room = if part.ends_with('…') && part.width() + 1 >= room {
            0
        } else {
            room - part.width().min(room)
        };
        part
    })
}

fn painted(parts: &[String; 3], style: Style) -> String {
    let styles = [style, style.bold().invert(), style];
    parts
        .iter()
        .zip(styles)
        .filter(|(part, _)| !part.is_empty())
        .map(|(part, style)| paint(style, part))
        .collect()
}

impl Page {
    pub fn diff(&mut self, difference: &Difference, look: &Presentation, sides: [&str; 2]) {
        let rows = rows(difference, look.context);
        let digits = (difference
            .expected
            .first_line
            .max(difference.actual.first_line)
            .saturating_add(50))
        .ilog10() as usize
            + 1;
        match look.diff {
            DiffStyle::Unified => self.unified(&rows, digits, sides),
            DiffStyle::SideBySide => self.side_by_side(&rows, digits, sides),
            DiffStyle::None => {}
        }
    }

    fn unified(&mut self, rows: &[Row], digits: usize, [wanted, got]: [&str; 2]) {
        self.line(format!(
            "  {}  {}  {}",
            paint(CYAN, "diff"),
            paint(GREEN, format!("- {wanted}")),
            paint(RED, format!("+ {got}"))
        ));
        let mut has_pointed = false;
        for entry in unified(rows) {
            let Some((sign, line)) = entry else {
                self.line(format!("    {:>digits$} …", ""));
                continue;
            };
            let style = [('-', GREEN), ('+', RED)]
                .into_iter()
                .find(|known| known.0 == sign)
                .map_or(Style::new(), |known| known.1);
            let parts = cut(line, self.width.saturating_sub(digits + 7));
            self.line(format!(
                "    {} {} {}",
                paint(DIM, format!("{:>digits$}", line.number)),
                paint(style, sign),
                painted(&parts, style)
            ));
            // Without colour, this is what shows the place.
            if sign == '+'
                && !has_pointed
                && !parts[1].is_empty()
                && parts[0].width() + parts[2].width() > 2
            {
                self.line(format!(
                    "{}{}",
                    " ".repeat(digits + 7 + parts[0].width()),
                    paint(RED, "^".repeat(parts[1].width()))
                ));
                has_pointed = true;
            }
        }
    }

    fn side_by_side(&mut self, rows: &[Row], digits: usize, [wanted, got]: [&str; 2]) {
        let columns = ((self.width - 7) / 2).saturating_sub(digits + 1);
        let half = |line: Option<&Line>, style| {
            let Some(line) = line else {
                return " ".repeat(digits + 1 + columns);
            };
            let parts = cut(line, columns);
            let padding = " ".repeat(columns.saturating_sub(parts.concat().width()));
            format!(
                "{} {}{padding}",
                paint(DIM, format!("{:>digits$}", line.number)),
                painted(&parts, style)
            )
        };
        self.line(format!(
            "    {}   {}",
            paint(GREEN, text::fit(wanted, digits + 1 + columns)),
            paint(RED, got)
        ));
        for row in rows {
            match row {
                Row::Same(left, right) => self.line(format!(
                    "    {}   {}",
                    half(Some(left), Style::new()),
                    half(Some(right), Style::new())
                )),
                Row::Gap => self.line("    …"),
                Row::Changed(left, right) => {
                    for index in 0..left.len().max(right.len()) {
                        let mark = if index >= right.len() {
                            '<'
                        } else if index >= left.len() {
                            '>'
                        } else {
                            '|'
                        };
                        self.line(format!(
                            "    {} {mark} {}",
                            half(left.get(index), GREEN),
                            half(right.get(index), RED)
                        ));
                    }
                }
            }
        }
    }
}
