//! Canvas's gradebook import: the columns that identify a student, and one assignment.

use super::marks::{Remarks, mark_to_enter, scaled};
use super::{CanvasColumns, Import, Row};
use crate::error::{Result, refuse};
use crate::model::results::{ClassInfo, Lms, Report, Worksheet};
use crate::text::{self, folded};

const POINTS_POSSIBLE: &str = "    Points Possible";
/// A new assignment is named for this many of its problems.
const MOST_TITLES: usize = 5;
/// A refusal lists this many of the export's assignments.
const MOST_HEADINGS: usize = 20;

/// A column that is headed "TITLE (ID)".
struct Assignment<'a> {
    column: usize,
    heading: &'a str,
    title: &'a str,
    id: &'a str,
}

impl Assignment<'_> {
    /// Whether the title is a problem's `name`, or has it as a word.
    fn mentions(&self, name: &str) -> bool {
        let title = self.title.to_lowercase();
        let name = name.to_lowercase();
        // The `1` of "Quiz 1" is too little to go by.
        let is_telling = name.chars().count() > 2;
        let mut words = title.split(|character: char| !character.is_alphanumeric());
        title == name || (is_telling && words.any(|word| word == name))
    }

    /// The folder `lab4` is "Lab 4" and "Lab 4: Trees". One word of a title is too little, for
    /// many a folder is called `problems`.
    fn is_named_as_folder(&self, folder: &str) -> bool {
        let folder = folded(folder);
        let start = self.title.split_once(':').map_or(self.title, |it| it.0);
        !folder.is_empty() && (folded(self.title) == folder || folded(start) == folder)
    }
}

fn assignments(sheet: &Worksheet) -> Vec<Assignment<'_>> {
    let mut assignments = Vec::new();
    for (column, heading) in sheet.header.iter().enumerate() {
        if let Some((title, rest)) = heading.rsplit_once(" (")
            && let Some(id) = rest.strip_suffix(')')
            && id.parse::<u64>().is_ok()
        {
            assignments.push(Assignment {
                column,
                heading,
                title,
                id,
            });
        }
    }
    assignments
}

/// The column of the one assignment that `fits`.
fn only_column(sheet: &Worksheet, fits: impl Fn(&Assignment<'_>) -> bool) -> Option<usize> {
    let fitting: Vec<_> = assignments(sheet).into_iter().filter(fits).collect();
    match &fitting[..] {
        [only] => Some(only.column),
        _ => None,
    }
}

/// The column that the TA named by its heading, title or id.
pub(super) fn chosen_column(sheet: &Worksheet, wanted: &str) -> Result<usize> {
    let lower_case = wanted.to_lowercase();
    let is_wanted = |it: &Assignment<'_>| {
        let names = [it.heading, it.title, it.id];
        names.iter().any(|name| name.to_lowercase() == lower_case)
    };
    if let Some(column) = only_column(sheet, is_wanted) {
        return Ok(column);
    }
    let all = assignments(sheet);
    if all.is_empty() {
        refuse!("--column \"{wanted}\": the roster has no assignments; export the whole gradebook");
    }
    let headings = all.iter().map(|it| format!("\"{}\"", it.heading));
    refuse!(
        "--column \"{wanted}\" does not name one assignment of the roster; choose from {}",
        text::some_of(headings, MOST_HEADINGS)
    );
}

/// The one column that is named for the report's one problem, or else for the problems' folder.
fn column_by_name(report: &Report, class: &ClassInfo, sheet: &Worksheet) -> Option<usize> {
    if let [problem] = &report.problems[..] {
        let title = problem.title.as_ref().unwrap_or(&problem.name);
        let column = only_column(sheet, |it| it.mentions(&problem.name) || it.mentions(title));
        if column.is_some() {
            return column;
        }
    }
    only_column(sheet, |it| it.is_named_as_folder(&class.assignment))
}

/// Any heading that Canvas does not know makes a new assignment.
fn new_heading(report: &Report) -> String {
    let titles = report
        .problems
        .iter()
        .map(|it| it.title.as_ref().unwrap_or(&it.name));
    text::some_of(titles, MOST_TITLES)
}

/// The points that the export gives to the assignment in `column`, or else our own.
fn points_possible(rows: &[Row<'_>], column: Option<usize>) -> String {
    let label = folded(POINTS_POSSIBLE);
    if let Some(column) = column
        && let Some(row) = rows.iter().find(|row| folded(row.cell(0)) == label)
        && let Some(theirs) = row.cells.get(column)
    {
        return theirs.clone();
    }
    match rows.iter().find_map(|row| row.student) {
        Some(student) => text::points(student.max_score()),
        None => String::new(),
    }
}

pub(super) fn fill(
    report: &Report,
    class: &ClassInfo,
    sheet: &Worksheet,
    rows: &[Row<'_>],
) -> Result<Import> {
    let Some(CanvasColumns { identity, .. }) = CanvasColumns::of(&sheet.header) else {
        refuse!(
            "the export lacks the columns that identify a student; export it from Canvas again"
        );
    };
    let column = match &class.import.column {
        Some(wanted) => Some(chosen_column(sheet, wanted)?),
        None => column_by_name(report, class, sheet),
    };
    let heading = match column {
        Some(column) => sheet.header[column].clone(),
        None => new_heading(report),
    };
    let maximum = points_possible(rows, column);

    let mut header: Vec<String> = identity.iter().map(|(_, name)| name.to_string()).collect();
    header.push(heading.clone());
    let mut points_line = vec![String::new(); identity.len()];
    points_line[0] = POINTS_POSSIBLE.to_owned();
    points_line.push(maximum.clone());
    let mut lines = vec![header, points_line];

    let mut remarks = Remarks::default();
    for row in rows {
        let Some(student) = row.student else { continue };
        let mut cell = column.map_or("", |column| row.cell(column)).to_owned();
        if let Some(mark) = mark_to_enter(student, &cell) {
            let ours = scaled(mark, student.max_score(), &maximum);
            if remarks.admits(student, &cell, &ours, &class.import) {
                cell = ours;
            }
        }
        let mut line: Vec<String> = identity
            .iter()
            .map(|&(column, _)| row.cell(column).to_owned())
            .collect();
        line.push(cell);
        lines.push(line);
    }
    Ok(Import {
        lms: Lms::Canvas,
        lines,
        staff_column: None,
        assignment: Some(heading),
        remarks,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sheet() -> Worksheet {
        let header = "Lab 4: Trees (77),Quiz (5),Quiz (6),Extra problems (9),Final Score";
        Worksheet {
            lms: Lms::Canvas,
            header: header.split(',').map(String::from).collect(),
            rows: Vec::new(),
        }
    }

    #[test]
    fn a_column_is_chosen_by_its_heading_title_or_id() {
        for (wanted, expected) in [
            ("Quiz (6)", Some(2)),
            ("lab 4: trees", Some(0)),
            ("5", Some(1)),
            ("Quiz", None),
            ("Final Score", None),
        ] {
            assert_eq!(chosen_column(&sheet(), wanted).ok(), expected, "{wanted}");
        }
    }

    #[test]
    fn a_folder_must_be_named_as_one_assignment_is() {
        for (folder, expected) in [
            ("lab4", Some(0)),
            ("lab", None),
            ("problems", None),
            ("quiz", None),
        ] {
            let found = only_column(&sheet(), |it| it.is_named_as_folder(folder));
            assert_eq!(found, expected, "{folder}");
        }
    }
}
