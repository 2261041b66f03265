//! Moodle's grading worksheet: every column as it came, with the mark and a comment filled in.

use super::marks::{Remarks, is_near, mark_to_enter, number, scaled};
use super::{Import, MoodleColumns, Row};
use crate::error::{Result, refuse};
use crate::model::results::{ImportOptions, Lms, Worksheet};
use crate::report::analysis::Student;
use crate::text;

/// How our summary of a problem ends, by which we know a comment of an earlier run.
const END_OF_SUMMARY: &str = " cases passed";
/// A refusal quotes this many of a scale's labels.
const MOST_LABELS: usize = 6;

pub(super) fn fill(options: &ImportOptions, sheet: &Worksheet, rows: &[Row<'_>]) -> Result<Import> {
    let all_cells: Vec<&[String]> = rows.iter().map(|row| row.cells).collect();
    let Some(columns) = MoodleColumns::of(&sheet.header, &all_cells) else {
        refuse!("the worksheet has no column for the mark; download it from Moodle again");
    };
    let mut remarks = Remarks::default();
    let mut lines = vec![sheet.header.clone()];
    for row in rows {
        let mut cells = row.cells.to_vec();
        cells.resize(sheet.header.len(), String::new());
        let present = row.cell(columns.mark);
        if let Some(student) = row.student
            && let Some(mark) = mark_to_enter(student, present)
        {
            match mark_cell(mark, student.max_score(), row, &columns)? {
                MarkCell::Taken(ours) => {
                    if remarks.admits(student, present, &ours, options) {
                        cells[columns.mark] = ours;
                        if let Some(comments) = columns.comments {
                            cells[comments] = comment(student, row.cell(comments));
                        }
                    }
                }
                MarkCell::NotTaken(why) => {
                    remarks.not_entered.push(format!("{}: {why}", student.id()));
                }
            }
        }
        if let (Some(student), Some(column)) = (row.student, columns.comments)
            && student
                .comments()
                .any(|own| !cells[column].contains(&as_html(own)))
        {
            let remark = format!("{}: your comment, as the row stays as it is", student.id());
            remarks.not_entered.push(remark);
        }
        lines.push(cells);
    }
    Ok(Import {
        lms: Lms::Moodle,
        lines,
        staff_column: columns.comments,
        assignment: None,
        remarks,
    })
}

/// Moodle's importer passes over a mark that it does not take, without a word.
enum MarkCell {
    Taken(String),
    /// With the reason.
    NotTaken(String),
}

fn mark_cell(
    mark: f64,
    max_score: f64,
    row: &Row<'_>,
    columns: &MoodleColumns,
) -> Result<MarkCell> {
    if let Some(scale) = columns.scale {
        return label(mark, max_score, row.cell(scale));
    }
    let maximum = columns.maximum.map_or("", |column| row.cell(column));
    let cell = scaled(mark, max_score, maximum);
    if let (Some(ours), Some(highest)) = (number(&cell), number(maximum))
        && !(0.0..=highest).contains(&ours)
    {
        let why = format!("{cell} is not between 0 and {maximum}");
        return Ok(MarkCell::NotTaken(why));
    }
    Ok(MarkCell::Taken(cell))
}

/// Only a scale that counts up to our own maximum tells what its labels are worth. With any other,
/// the pass mark is the course's to say, and a 1 may be the best mark or the worst.
fn label(mark: f64, max_score: f64, scale: &str) -> Result<MarkCell> {
    let labels: Vec<&str> = scale.lines().map(str::trim).collect();
    let values: Option<Vec<f64>> = labels.iter().map(|label| number(label)).collect();
    let values = values.unwrap_or_default();
    let ends_at_maximum = values.last().is_some_and(|&top| is_near(top, max_score));
    if !ends_at_maximum || !values.is_sorted() {
        refuse!(
            "the assignment is marked on a scale ({}), and nothing says which label a score earns; \
             enter the labels from gradebook.csv, or set the assignment's grade type to points in \
             Moodle and download the worksheet again",
            text::some_of(&labels, MOST_LABELS)
        );
    }
    Ok(match values.iter().position(|&it| is_near(it, mark)) {
        Some(position) => MarkCell::Taken(labels[position].to_owned()),
        None => MarkCell::NotTaken(format!("the scale has no {}", text::points(mark))),
    })
}

/// The comment for a cell that holds `present`. What staff wrote in Moodle stays, and gains only
/// what they wrote in the adjustments.
fn comment(student: &Student<'_>, present: &str) -> String {
    if present.is_empty() || is_ours(student, present) {
        return as_html(&our_comment(student));
    }
    let mut comment = present.to_owned();
    for own in student.comments() {
        let html = as_html(own);
        // Moodle may export a comment with its HTML or without.
        if !comment.contains(own) && !comment.contains(&html) {
            comment = format!("{comment} {html}");
        }
    }
    comment
}

/// A summary of each problem, and in brackets the way to the mark and what staff have to say.
fn our_comment(student: &Student<'_>) -> String {
    let mut summaries = Vec::new();
    let mut details = Vec::new();
    for result in &student.results {
        summaries.push(format!(
            "{}: {}, {} of {}{END_OF_SUMMARY}",
            result.problem,
            result.grade.verdict().words(),
            result.grade.passed(),
            result.grade.total()
        ));
        let steps = result.way_to_mark().join(", ");
        if steps.is_empty() {
            continue;
        }
        if student.results.len() > 1 {
            details.push(format!("{}: {steps}", result.problem));
        } else {
            details.push(steps);
        }
    }
    details.extend(student.comments().map(str::to_owned));
    if details.is_empty() {
        summaries.join("; ")
    } else {
        format!("{} [{}]", summaries.join("; "), details.join("; "))
    }
}

/// Whether an earlier run wrote the comment, and nobody has written before or after it.
fn is_ours(student: &Student<'_>, comment: &str) -> bool {
    let starts_with = |problem: &str| comment.starts_with(&format!("{problem}: "));
    let has_our_start = student
        .results
        .iter()
        .any(|it| starts_with(&it.problem) || starts_with(&as_html(&it.problem)));
    let has_details = comment.contains(&format!("{END_OF_SUMMARY} [")) && comment.ends_with(']');
    has_our_start && (comment.ends_with(END_OF_SUMMARY) || has_details)
}

/// Moodle shows a comment as HTML.
fn as_html(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('\n', "<br>")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::results::{Adjustment, AdjustmentKind, Marking};
    use crate::report::samples::{result, scored};

    const SUMMARY: &str = "p: wrong answer, 0 of 0 cases passed";

    #[test]
    fn our_comment_is_replaced_and_that_of_staff_only_grows() {
        let mut result = result("student-01", scored(50.0), Vec::new());
        result.marking = Marking {
            steps: vec![Adjustment {
                kind: AdjustmentKind::Late,
                points: -10.0,
                reason: "late".to_owned(),
            }],
            comment: Some("a<b".to_owned()),
            ..Marking::default()
        };
        let student = Student {
            results: vec![&result],
        };
        let ours = format!("{SUMMARY} [cases: 50/100, late: -10, mark: 40/100; a&lt;b]");
        let prefixed = format!("See me. {SUMMARY}");
        for (present, expected) in [
            ("", ours.clone()),
            (SUMMARY, ours.clone()),
            (&format!("{SUMMARY} [old]"), ours.clone()),
            (&prefixed, format!("{prefixed} a&lt;b")),
            ("See me. a<b", "See me. a<b".to_owned()),
        ] {
            assert_eq!(comment(&student, present), expected, "{present}");
        }
    }

    #[test]
    fn a_label_is_given_only_where_the_scale_counts_our_points() {
        for (scale, mark, expected) in [
            ("0\n1\n2", 1.0, "1"),
            ("0\n1\n2", 1.5, "the scale has no 1.5"),
            ("1\n2\n3\n4", 2.0, "refused"),
            ("3\n1\n2", 2.0, "refused"),
            ("Fail\nPass", 2.0, "refused"),
            ("", 2.0, "refused"),
        ] {
            let found = match label(mark, 2.0, scale) {
                Ok(MarkCell::Taken(text) | MarkCell::NotTaken(text)) => text,
                Err(_) => "refused".to_owned(),
            };
            assert_eq!(found, expected, "{scale:?}");
        }
    }
}
