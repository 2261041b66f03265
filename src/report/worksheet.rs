//! The LMS's own export, filled in so that it can be imported again.

use std::collections::HashMap;

use super::analysis::{Student, students};
use super::gradebook::csv;
use crate::error::Result;
use crate::model::Verdict;
use crate::model::results::{Lms, Report, Worksheet, WorksheetRow};
use crate::text;

const COMMENTS: [&str; 1] = ["Feedback comments"];
const CANVAS_COLUMNS: [&str; 6] = [
    "Student",
    "ID",
    "SIS User ID",
    "SIS Login ID",
    "Integration ID",
    "Section",
];

/// The file's name and content, where the roster was such an export.
pub fn render(report: &Report) -> Option<(&'static str, Result<Vec<u8>>)> {
    let class = report
        .class
        .as_ref()
        .filter(|class| class.shard.is_none())?;
    let sheet = class.worksheet.as_ref()?;
    let students = students(report);
    let by_name: HashMap<_, _> = students
        .iter()
        .map(|student| (student.0[0].student(), student))
        .collect();
    let rows = sheet.rows.iter().map(|row| {
        (
            row,
            row.student
                .as_ref()
                .and_then(|(name, id)| by_name.get(&(name.as_str(), id.as_deref())).copied()),
        )
    });
    Some(match sheet.lms {
        Lms::Canvas => (
            "canvas-import.csv",
            csv(canvas(report, sheet, rows.collect()), None),
        ),
        Lms::Moodle => (
            "moodle-import.csv",
            csv(moodle(sheet, rows.collect()), column_of(sheet, &COMMENTS)),
        ),
    })
}

type Rows<'a> = Vec<(&'a WorksheetRow, Option<&'a Student<'a>>)>;

/// `None` leaves the LMS's `present` mark: we have none, the student is excused, or staff have
/// marked work that we never saw. The LMS may mark out of another total than we do.
fn mark(student: &Student<'_>, out_of: Option<&String>, present: &str) -> Option<String> {
    let is_unseen = student
        .0
        .iter()
        .all(|result| result.verdict == Verdict::Missing);
    let is_kept = present.eq_ignore_ascii_case("EX") || (is_unseen && !present.is_empty());
    let score = student.score().filter(|_| !is_kept)?;
    let out_of = out_of
        .and_then(|cell| cell.trim().replace(',', ".").parse::<f64>().ok())
        .filter(|out_of| *out_of > 0.0 && student.max_score() > 0.0);
    Some(text::points(out_of.map_or(score, |out_of| {
        score * out_of / student.max_score()
    })))
}

/// Canvas's one column "NAME (ID)" that is named for the problem. The `1` of "Quiz 1" is too little to go by.
fn assignment(report: &Report, sheet: &Worksheet) -> Option<usize> {
    let [problem] = &report.problems[..] else {
        return None;
    };
    let is_ours = |heading: &String| {
        let title = heading
            .rsplit_once(" (")
            .map_or(String::new(), |(title, _)| title.to_lowercase());
        problem
            .title
            .iter()
            .chain([&problem.name])
            .map(|name| name.to_lowercase())
            .any(|name| {
                title == name
                    || (name.chars().count() > 2
                        && title
                            .split(|c: char| !c.is_alphanumeric())
                            .any(|word| word == name))
            })
    };
    let first = sheet.header.iter().position(is_ours)?;
    (sheet.header.iter().rposition(is_ours) == Some(first)).then_some(first)
}

/// Any heading that Canvas does not know makes a new assignment.
pub fn canvas_heading(report: &Report, sheet: &Worksheet) -> String {
    let fresh = || {
        text::some_of(
            report
                .problems
                .iter()
                .map(|problem| problem.title.as_ref().unwrap_or(&problem.name)),
            5,
        )
    };
    assignment(report, sheet).map_or_else(fresh, |column| sheet.header[column].clone())
}

fn canvas(report: &Report, sheet: &Worksheet, rows: Rows<'_>) -> Vec<Vec<String>> {
    let kept = Vec::from_iter(
        (0..sheet.header.len())
            .filter(|column| CANVAS_COLUMNS.contains(&sheet.header[*column].as_str())),
    );
    let column = assignment(report, sheet);
    let possible = sheet.rows.iter().find(|row| {
        row.cells
            .first()
            .is_some_and(|first| first.trim() == "Points Possible")
    });
    let out_of = column
        .zip(possible)
        .and_then(|(column, row)| row.cells.get(column));
    let full = rows
        .iter()
        .find_map(|(_, student)| *student)
        .map(|student| text::points(student.max_score()));

    let line = |cells: &[String], last: String| {
        Vec::from_iter(
            kept.iter()
                .map(|column| cells.get(*column).cloned().unwrap_or_default())
                .chain([last]),
        )
    };
    let head = [
        line(&sheet.header, canvas_heading(report, sheet)),
        line(
            &["    Points Possible".to_owned()],
            out_of.cloned().or(full).unwrap_or_default(),
        ),
    ];
    let fill = |(row, student): (&WorksheetRow, Option<&Student<'_>>)| {
        let present = column
            .and_then(|column| row.cells.get(column))
            .map_or("", String::as_str);
        Some(line(
            &row.cells,
            mark(student?, out_of, present).unwrap_or(present.to_owned()),
        ))
    };
    head.into_iter()
        .chain(rows.into_iter().filter_map(fill))
        .collect()
}

fn column_of(sheet: &Worksheet, names: &[&str]) -> Option<usize> {
    sheet
        .header
        .iter()
        .position(|heading| names.iter().any(|name| heading.eq_ignore_ascii_case(name)))
}

fn moodle(sheet: &Worksheet, rows: Rows<'_>) -> Vec<Vec<String>> {
    const OURS: &str = " cases passed";
    let fill = |(row, student): (&WorksheetRow, Option<&Student<'_>>)| {
        let mut cells = row.cells.clone();
        cells.resize(sheet.header.len(), String::new());
        let out_of = column_of(sheet, &["Maximum Grade", "최고 성적"]).map(|column| &cells[column]);
        if let Some((student, grade)) = student.zip(column_of(sheet, &["Grade", "성적"]))
            && let Some(mark) = mark(student, out_of, &cells[grade])
        {
            cells[grade] = mark;
            let is_free =
                |column: &usize| cells[*column].is_empty() || cells[*column].ends_with(OURS);
            if let Some(comments) = column_of(sheet, &COMMENTS).filter(is_free) {
                let summaries = student.0.iter().map(|it| {
                    format!(
                        "{}: {}, {} of {}{OURS}",
                        it.problem,
                        it.verdict.words(),
                        it.passed,
                        it.total
                    )
                });
                cells[comments] = summaries.collect::<Vec<_>>().join("; ");
            }
        }
        cells
    };
    [sheet.header.clone()]
        .into_iter()
        .chain(rows.into_iter().map(fill))
        .collect()
}
