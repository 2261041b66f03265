//! The LMS's own export, filled in so that it can be imported again.

mod canvas;
mod columns;
mod moodle;
mod moodle_columns;

use std::collections::HashMap;

pub use self::columns::{CanvasColumns, recognise};
pub use self::moodle_columns::{MoodleColumns, participant_id};
use super::analysis::{Student, students};
use crate::error::Result;
use crate::model::Verdict;
use crate::model::results::{Lms, Report, Worksheet};
use crate::text;

const CANVAS_FILE: &str = "canvas-import.csv";
const MOODLE_FILE: &str = "moodle-import.csv";

/// The file to upload to the LMS. There is one where the roster was the LMS's own export, and the
/// report holds the whole class on every case.
pub struct Import<'a> {
    report: &'a Report,
    sheet: &'a Worksheet,
}

/// A row of the sheet, with the results of the student who was matched to it.
struct Row<'a> {
    cells: &'a [String],
    student: Option<&'a Student<'a>>,
}

impl<'a> Import<'a> {
    /// Every name that [`Import::file_name`] can give.
    pub const FILE_NAMES: [&'static str; 2] = [CANVAS_FILE, MOODLE_FILE];

    pub fn of(report: &'a Report) -> Option<Self> {
        let class = report.class.as_ref()?;
        if class.shard.is_some() || report.is_partial {
            return None;
        }
        let sheet = class.worksheet.as_ref()?;
        Some(Self { report, sheet })
    }

    pub fn file_name(&self) -> &'static str {
        match self.sheet.lms {
            Lms::Canvas => CANVAS_FILE,
            Lms::Moodle => MOODLE_FILE,
        }
    }

    /// The assignment that the marks will go to, where the sheet has several.
    pub fn assignment(&self) -> Option<String> {
        match self.sheet.lms {
            Lms::Canvas => Some(canvas::heading(self.report, self.sheet)),
            Lms::Moodle => None,
        }
    }

    pub fn render(&self) -> Result<Vec<u8>> {
        let students = students(self.report);
        let by_id: HashMap<_, _> = students.iter().map(|it| (it.id(), it)).collect();
        let mut rows = Vec::new();
        for row in &self.sheet.rows {
            rows.push(Row {
                cells: &row.cells,
                student: row.student.as_ref().and_then(|id| by_id.get(id).copied()),
            });
        }
        match self.sheet.lms {
            Lms::Canvas => canvas::render(self.report, self.sheet, &rows),
            Lms::Moodle => moodle::render(self.sheet, &rows),
        }
    }
}

/// The student's mark, scaled to the cell `out_of` where the LMS has another total than we do.
/// `None` leaves the LMS's `present` mark: we have none, the student is excused, or staff have
/// marked work that we never saw.
fn mark(student: &Student<'_>, out_of: Option<&String>, present: &str) -> Option<String> {
    let is_unseen = student.grades().all(|it| it.verdict() == Verdict::Missing);
    if present.eq_ignore_ascii_case("EX") || (is_unseen && !present.is_empty()) {
        return None;
    }
    let mut score = student.score()?;
    if let Some(cell) = out_of
        && let Ok(out_of) = cell.trim().replace(',', ".").parse::<f64>()
        && out_of > 0.0
        && student.max_score() > 0.0
    {
        score = score * out_of / student.max_score();
    }
    Some(text::points(score))
}
