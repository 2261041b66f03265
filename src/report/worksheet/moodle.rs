//! Moodle's grading worksheet: every column as it came, with the mark and a comment filled in.

use super::{Row, mark};
use crate::error::Result;
use crate::model::results::Worksheet;
use crate::report::analysis::Student;
use crate::report::gradebook::csv;

/// How a comment of ours ends. Any other was written by staff, and stays.
const END_OF_OUR_COMMENT: &str = " cases passed";

fn column_of(sheet: &Worksheet, names: &[&str]) -> Option<usize> {
    let is_named = |heading: &String| names.iter().any(|name| heading.eq_ignore_ascii_case(name));
    sheet.header.iter().position(is_named)
}

pub fn render(sheet: &Worksheet, rows: &[Row<'_>]) -> Result<Vec<u8>> {
    let grade = column_of(sheet, &["Grade", "성적"]);
    let maximum = column_of(sheet, &["Maximum Grade", "최고 성적"]);
    let comments = column_of(sheet, &["Feedback comments"]);
    let mut lines = vec![sheet.header.clone()];
    for row in rows {
        let mut cells = row.cells.to_vec();
        cells.resize(sheet.header.len(), String::new());
        if let (Some(student), Some(grade)) = (row.student, grade)
            && let Some(mark) = mark(student, maximum.map(|it| &cells[it]), &cells[grade])
        {
            cells[grade] = mark;
            if let Some(comments) = comments
                && (cells[comments].is_empty() || cells[comments].ends_with(END_OF_OUR_COMMENT))
            {
                cells[comments] = comment(student);
            }
        }
        lines.push(cells);
    }
    csv(lines, comments)
}

fn comment(student: &Student<'_>) -> String {
    let mut parts = Vec::new();
    for result in &student.results {
        parts.push(format!(
            "{}: {}, {} of {}{END_OF_OUR_COMMENT}",
            result.problem,
            result.grade.verdict().words(),
            result.grade.passed(),
            result.grade.total()
        ));
    }
    parts.join("; ")
}
