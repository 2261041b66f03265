//! The LMS's own export, filled in so that it can be imported again.

use std::collections::HashMap;

use super::analysis::{Student, students};
use super::gradebook::{csv, score_cell};
use crate::error::Result;
use crate::model::results::{Lms, Report, Worksheet, WorksheetRow};
use crate::text;

const CANVAS_COLUMNS: [&str; 6] = ["Student", "ID", "SIS User ID", "SIS Login ID", "Integration ID", "Section"];

/// The file's name and content, where the roster was such an export.
pub fn render(report: &Report) -> Option<(&'static str, Result<Vec<u8>>)> {
    let class = report.class.as_ref().filter(|class| class.shard.is_none())?;
    let sheet = class.worksheet.as_ref()?;
    let students = students(report);
    let by_name: HashMap<_, _> = students.iter().map(|student| (student.0[0].student(), student)).collect();
    let rows = sheet.rows.iter().map(|row| {
        (row, row.student.as_ref().and_then(|(name, id)| by_name.get(&(name.as_str(), id.as_deref())).copied()))
    });
    Some(match sheet.lms {
        Lms::Canvas => ("canvas-import.csv", csv(canvas(report, sheet, rows.collect()))),
        Lms::Moodle => ("moodle-import.csv", csv(moodle(sheet, rows.collect()))),
    })
}

type Rows<'a> = Vec<(&'a WorksheetRow, Option<&'a Student<'a>>)>;

/// The LMS may mark the assignment out of another total than we do.
fn scaled(student: &Student<'_>, out_of: Option<&String>) -> String {
    let out_of = out_of
        .and_then(|cell| cell.trim().replace(',', ".").parse::<f64>().ok())
        .filter(|out_of| *out_of > 0.0 && student.max_score() > 0.0);
    score_cell(student.score().map(|score| out_of.map_or(score, |out_of| score * out_of / student.max_score())))
}

fn canvas(report: &Report, sheet: &Worksheet, rows: Rows<'_>) -> Vec<Vec<String>> {
    let kept = Vec::from_iter(
        (0..sheet.header.len()).filter(|column| CANVAS_COLUMNS.contains(&sheet.header[*column].as_str())),
    );
    let names = Vec::from_iter(
        report.problems.iter().flat_map(|problem| [Some(&problem.name), problem.title.as_ref()]).flatten(),
    );
    // An assignment's column is headed "NAME (ID)". Any other heading makes a new assignment.
    let is_ours = |column: &usize| {
        let title = sheet.header[*column].rsplit_once(" (").map(|(title, _)| title.to_lowercase());
        title.is_some_and(|title| {
            names.iter().any(|name| {
                title == name.to_lowercase()
                    || title.split(|c: char| !c.is_alphanumeric()).any(|word| word == name.to_lowercase())
            })
        })
    };
    let matching = Vec::from_iter((0..sheet.header.len()).filter(is_ours));
    let column = matching.first().filter(|_| matching.len() == 1 && report.problems.len() == 1);
    let possible =
        sheet.rows.iter().find(|row| row.cells.first().is_some_and(|first| first.trim() == "Points Possible"));
    let out_of = column.zip(possible).and_then(|(column, row)| row.cells.get(*column));
    let full = rows.iter().find_map(|(_, student)| *student).map(|student| text::points(student.max_score()));

    let line = |cells: &[String], last: String| {
        Vec::from_iter(kept.iter().map(|column| cells.get(*column).cloned().unwrap_or_default()).chain([last]))
    };
    let fresh_title =
        || text::some_of(report.problems.iter().map(|problem| problem.title.as_ref().unwrap_or(&problem.name)), 5);
    let head = [
        line(&sheet.header, column.map_or_else(fresh_title, |column| sheet.header[*column].clone())),
        line(&["    Points Possible".to_owned()], out_of.cloned().or(full).unwrap_or_default()),
    ];
    head.into_iter()
        .chain(rows.into_iter().filter_map(|(row, student)| Some(line(&row.cells, scaled(student?, out_of)))))
        .collect()
}

fn moodle(sheet: &Worksheet, rows: Rows<'_>) -> Vec<Vec<String>> {
    let column = |name: &str| sheet.header.iter().position(|heading| heading.eq_ignore_ascii_case(name));
    let fill = |(row, student): (&WorksheetRow, Option<&Student<'_>>)| {
        let mut cells = row.cells.clone();
        cells.resize(sheet.header.len(), String::new());
        if let Some((student, grade)) = student.filter(|student| student.score().is_some()).zip(column("Grade")) {
            cells[grade] = scaled(student, column("Maximum Grade").map(|column| &cells[column]));
            if let Some(comments) = column("Feedback comments").filter(|column| cells[*column].is_empty()) {
                let summaries = student.0.iter().map(|it| {
                    format!("{}: {}, {} of {} cases passed", it.problem, it.verdict.words(), it.passed, it.total)
                });
                cells[comments] = summaries.collect::<Vec<_>>().join("; ");
            }
        }
        cells
    };
    [sheet.header.clone()].into_iter().chain(rows.into_iter().map(fill)).collect()
}
