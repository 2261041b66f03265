//! Canvas's gradebook import: the columns that identify a student, and one assignment.

use super::{Row, mark};
use crate::error::Result;
use crate::model::results::{Report, Worksheet};
use crate::report::gradebook::csv;
use crate::text;

const STUDENT_COLUMNS: [&str; 6] = [
    "Student",
    "ID",
    "SIS User ID",
    "SIS Login ID",
    "Integration ID",
    "Section",
];
/// A new assignment is named for this many of its problems.
const MOST_TITLES: usize = 5;

/// Whether a heading "TITLE (ID)" is that of an assignment called `name`.
fn is_named(heading: &str, name: &str) -> bool {
    let Some((title, _id)) = heading.rsplit_once(" (") else {
        return false;
    };
    let title = title.to_lowercase();
    let name = name.to_lowercase();
    // The `1` of "Quiz 1" is too little to go by.
    let is_telling = name.chars().count() > 2;
    let mut words = title.split(|character: char| !character.is_alphanumeric());
    title == name || (is_telling && words.any(|word| word == name))
}

/// The one column that is named for the report's one problem.
fn assignment_column(report: &Report, sheet: &Worksheet) -> Option<usize> {
    let [problem] = &report.problems[..] else {
        return None;
    };
    let is_ours = |column: &usize| {
        let heading = &sheet.header[*column];
        is_named(heading, &problem.name)
            || problem
                .title
                .as_ref()
                .is_some_and(|it| is_named(heading, it))
    };
    let columns: Vec<usize> = (0..sheet.header.len()).filter(is_ours).collect();
    match columns[..] {
        [only] => Some(only),
        _ => None,
    }
}

/// Any heading that Canvas does not know makes a new assignment.
pub fn heading(report: &Report, sheet: &Worksheet) -> String {
    if let Some(column) = assignment_column(report, sheet) {
        return sheet.header[column].clone();
    }
    let titles = report
        .problems
        .iter()
        .map(|it| it.title.as_ref().unwrap_or(&it.name));
    text::some_of(titles, MOST_TITLES)
}

pub fn render(report: &Report, sheet: &Worksheet, rows: &[Row<'_>]) -> Result<Vec<u8>> {
    let column = assignment_column(report, sheet);
    let points_row = rows.iter().find(|row| {
        row.cells
            .first()
            .is_some_and(|it| it.trim() == "Points Possible")
    });
    let out_of = points_row.and_then(|row| row.cells.get(column?));
    let points_possible = match (out_of, rows.iter().find_map(|row| row.student)) {
        (Some(theirs), _) => theirs.clone(),
        (None, Some(student)) => text::points(student.max_score()),
        (None, None) => String::new(),
    };

    let mut lines = vec![
        line(sheet, &sheet.header, heading(report, sheet)),
        line(sheet, &["    Points Possible".to_owned()], points_possible),
    ];
    for row in rows {
        let Some(student) = row.student else { continue };
        let present = column.and_then(|it| row.cells.get(it).cloned());
        let present = present.unwrap_or_default();
        let cell = mark(student, out_of, &present).unwrap_or(present);
        lines.push(line(sheet, row.cells, cell));
    }
    csv(lines, None)
}

/// Those of `cells` that identify a student, and then `last`.
fn line(sheet: &Worksheet, cells: &[String], last: String) -> Vec<String> {
    let mut line = Vec::new();
    for (column, heading) in sheet.header.iter().enumerate() {
        if STUDENT_COLUMNS.contains(&heading.as_str()) {
            line.push(cells.get(column).cloned().unwrap_or_default());
        }
    }
    line.push(last);
    line
}
