//! A compiler's errors or a stack trace, in a box whose lines may wrap.
//!
//! A row of carets would point at the wrong place once its line wraps, so it becomes a mark.

use std::ops::Range;

use askama::Template;

use crate::report::diff::Line;

#[derive(Template)]
#[template(config = "src/report/html/askama.toml", path = "diagnostic.html")]
pub struct Diagnostic {
    lines: Vec<Line>,
}

impl Diagnostic {
    pub fn of(text: &str) -> Self {
        let mut lines: Vec<Line> = Vec::new();
        for row in text.trim_start_matches('\n').lines() {
            if let Some(columns) = caret_columns(row)
                && let Some(above) = lines.last_mut()
                && can_be_marked(above)
            {
                // A missing `;` is pointed at after the line's end.
                let missing = columns.end.saturating_sub(above.before.len());
                above.before += &" ".repeat(missing);
                above.after = above.before.split_off(columns.end);
                above.stressed = above.before.split_off(columns.start);
            } else {
                lines.push(Line {
                    before: row.to_owned(),
                    ..Line::default()
                });
            }
        }
        Self { lines }
    }
}

/// What a row such as `   |   ~~^~~` points at. Any other row points at nothing.
fn caret_columns(row: &str) -> Option<Range<usize>> {
    let row = row.trim_end();
    let carets = row.trim_start_matches([' ', '|']);
    let is_carets = carets.contains('^') && carets.chars().all(|it| "^~ ".contains(it));
    is_carets.then(|| row.len() - carets.len()..row.len())
}

/// Tools differ in how they count the columns of tabs and wide characters.
fn can_be_marked(line: &Line) -> bool {
    line.stressed.is_empty() && line.before.is_ascii() && !line.before.contains('\t')
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(text: &str) -> Vec<String> {
        let lines = Diagnostic::of(text).lines.into_iter();
        lines
            .map(|it| format!("{}[{}]{}", it.before, it.stressed, it.after))
            .collect()
    }

    #[test]
    fn carets_become_a_mark_on_the_line_above() {
        assert_eq!(shown(" 2 | f(a + b);\n   |   ~ ^ ~"), [" 2 | f([a + b]);"]);
        assert_eq!(shown("int a\n     ^"), ["int a[ ]"]);
    }

    #[test]
    fn carets_stay_where_their_columns_are_in_doubt() {
        for text in ["가 = 1\n ^", "\ta = 1\n ^", "a = 1\n^ here"] {
            assert_eq!(shown(text).len(), 2, "{text}");
        }
    }
}
