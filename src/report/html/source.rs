//! A student's source with its line numbers, and the lines that hints are about.

use askama::Template;

use crate::model::results::{SourceLine, SubmissionResult};
use crate::report::diff::Line;
use crate::report::plain;

/// Lines that follow each other. The style sheet numbers them, so a copy holds no numbers.
#[derive(Template)]
#[template(config = "src/report/html/askama.toml", path = "source.html")]
pub struct Listing {
    /// The number that comes before the first line's.
    lines_before: u32,
    rows: Vec<Row>,
}

struct Row {
    line: Line,
    /// Only a line that a hint links to has one.
    id: Option<String>,
}

impl Listing {
    /// The one line under a hint, without the indentation that would fill a phone's width.
    pub fn of_finding(finding: &SourceLine) -> Self {
        let mut line = plain::marked_line(finding);
        line.before = line.before.trim_start().to_owned();
        Self {
            lines_before: finding.place.line.saturating_sub(1),
            rows: vec![Row { line, id: None }],
        }
    }

    /// All that is kept of the source at `index`.
    pub fn of_source(result: &SubmissionResult, index: usize) -> Self {
        let source = &result.sources[index];
        let mut rows = Vec::new();
        for (number, text) in (1..).zip(source.text.lines()) {
            let mut findings = result.grade.hints.iter().flat_map(|hint| &hint.line);
            let finding =
                findings.find(|it| it.place.line == number && it.place.file == source.name);
            rows.push(Row {
                line: marked_like(text, finding),
                id: finding.map(|_| line_id(result, index, number)),
            });
        }
        Self {
            lines_before: 0,
            rows,
        }
    }
}

/// `text` with the finding's mark, if it has the same words in the same place.
fn marked_like(text: &str, finding: Option<&SourceLine>) -> Line {
    if let Some(line) = finding.map(plain::marked_line)
        && let Some(rest) = text.strip_prefix(&line.before)
        && let Some(after) = rest.strip_prefix(&line.stressed)
    {
        let after = after.to_owned();
        return Line { after, ..line };
    }
    Line {
        before: text.to_owned(),
        ..Line::default()
    }
}

/// The id of a finding's line in the listings of `result`, if they hold that line.
pub fn id_of_finding(result: &SubmissionResult, finding: &SourceLine) -> Option<String> {
    let place = &finding.place;
    let index = result.sources.iter().position(|it| it.name == place.file)?;
    let lines = result.sources[index].text.lines().count();
    let is_listed = (1..=lines).contains(&(place.line as usize));
    is_listed.then(|| line_id(result, index, place.line))
}

fn line_id(result: &SubmissionResult, source: usize, line: u32) -> String {
    format!("{}-{source}-L{line}", problem_id(&result.problem))
}

/// An id that no other problem's name gives, and that a link can hold as it is.
pub fn problem_id(name: &str) -> String {
    let mut id = "problem-".to_owned();
    for byte in name.bytes() {
        if byte.is_ascii_alphanumeric() {
            id.push(byte.into());
        } else {
            id += &format!("_{byte:02x}");
        }
    }
    id
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::results::Place;

    #[test]
    fn names_that_differ_only_in_their_signs_get_different_ids() {
        let names = ["a b", "a-b", "a_b", "a_20b", "가", "나"];
        let ids: std::collections::HashSet<_> = names.map(problem_id).into();
        assert_eq!(ids.len(), names.len());
    }

    #[test]
    fn a_line_that_differs_from_the_findings_is_shown_as_it_is() {
        let place = Place {
            file: "a.c".into(),
            line: 1,
        };
        let finding = SourceLine::of("a[n] = 1;", place).unwrap().marking(2..3);
        assert_eq!(marked_like("a[n] = 1;", Some(&finding)).stressed, "n");
        let other = marked_like("é", Some(&finding));
        assert_eq!((&*other.before, &*other.stressed), ("é", ""));
    }
}
