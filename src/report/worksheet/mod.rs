//! The LMS's own export, filled in so that it can be imported again.

mod canvas;
mod columns;
mod marks;
mod moodle;
mod moodle_columns;
mod table;

use std::collections::HashMap;

pub use self::columns::{CanvasColumns, recognise};
pub use self::marks::Remarks;
pub use self::moodle_columns::{MoodleColumns, participant_id};
use super::analysis::{Student, students};
use super::gradebook::csv;
use crate::error::{Result, refuse};
use crate::model::results::{ClassInfo, ImportOptions, Lms, Report, Worksheet};

const CANVAS_FILE: &str = "canvas-import.csv";
const MOODLE_FILE: &str = "moodle-import.csv";

/// The file of marks to upload to the LMS.
pub struct Import {
    lms: Lms,
    /// With the header.
    lines: Vec<Vec<String>>,
    /// The column whose text must go back to the LMS as it came.
    staff_column: Option<usize>,
    /// The assignment that the marks will go to, where the sheet has several.
    pub assignment: Option<String>,
    pub remarks: Remarks,
}

/// A row of the sheet, with the results of the student who was matched to it.
struct Row<'a> {
    cells: &'a [String],
    student: Option<&'a Student<'a>>,
}

/// Refuses options that do not fit the roster, which is `sheet` where it is an LMS's own export.
pub fn check(sheet: Option<&Worksheet>, options: &ImportOptions) -> Result<()> {
    let Some(wanted) = &options.column else {
        return Ok(());
    };
    match sheet {
        Some(sheet) if sheet.lms == Lms::Canvas => canvas::chosen_column(sheet, wanted).map(drop),
        _ => refuse!(
            "--column picks an assignment in Canvas's gradebook export; give that export as --roster"
        ),
    }
}

impl Import {
    /// Every name that [`Import::file_name`] can give.
    pub const FILE_NAMES: [&'static str; 2] = [CANVAS_FILE, MOODLE_FILE];

    /// `None` unless the roster was the LMS's own export, and the report holds the whole class on
    /// every case. An error says why that export cannot take our marks.
    pub fn of(report: &Report) -> Option<Result<Self>> {
        let class = report.class.as_ref()?;
        if class.shard.is_some() || report.is_partial {
            return None;
        }
        Some(Self::fill(report, class, class.worksheet.as_ref()?))
    }

    fn fill(report: &Report, class: &ClassInfo, sheet: &Worksheet) -> Result<Self> {
        let students = students(report);
        let by_id: HashMap<_, _> = students.iter().map(|it| (it.id(), it)).collect();
        let mut rows = Vec::new();
        for row in &sheet.rows {
            rows.push(Row {
                cells: &row.cells,
                student: row.student.as_ref().and_then(|id| by_id.get(id).copied()),
            });
        }
        match sheet.lms {
            Lms::Canvas => canvas::fill(report, class, sheet, &rows),
            Lms::Moodle => moodle::fill(&class.import, sheet, &rows),
        }
    }

    pub fn file_name(&self) -> &'static str {
        match self.lms {
            Lms::Canvas => CANVAS_FILE,
            Lms::Moodle => MOODLE_FILE,
        }
    }

    pub fn render(&self) -> Result<Vec<u8>> {
        csv(self.lines.clone(), self.staff_column)
    }
}

impl Row<'_> {
    /// A row may be shorter than the header.
    fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }
}
