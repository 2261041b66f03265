//! Which mark goes into a row, and how the sheet writes it.

use crate::model::Verdict;
use crate::model::results::ImportOptions;
use crate::report::analysis::Student;
use crate::text;

/// Marks are written with two decimals, so two that are closer than this are the same.
const HALF_A_HUNDREDTH: f64 = 0.005;

/// What a TA should know before the upload, in a line for each student.
#[derive(Debug, Default)]
pub struct Remarks {
    /// The sheet has another mark, which the import replaces.
    pub replaced: Vec<String>,
    /// The sheet has another mark, which stays as the TA asked.
    pub kept: Vec<String>,
    /// The LMS would not take our mark.
    pub not_entered: Vec<String>,
}

impl Remarks {
    /// Whether `ours` goes into a cell that holds `present`. Remarks on it where the two differ.
    pub(super) fn admits(
        &mut self,
        student: &Student<'_>,
        present: &str,
        ours: &str,
        options: &ImportOptions,
    ) -> bool {
        if present.is_empty() || is_same(present, ours) {
            return true;
        }
        let whose = student.id();
        if options.keeps_marks {
            self.kept.push(format!("{whose}: {present} (ours: {ours})"));
        } else {
            self.replaced.push(format!("{whose}: {present} → {ours}"));
        }
        !options.keeps_marks
    }
}

/// The student's mark for a cell that holds `present`. `None` leaves the row alone: we have no
/// mark, the student is excused, or staff have marked work that we never saw.
pub(super) fn mark_to_enter(student: &Student<'_>, present: &str) -> Option<f64> {
    let is_unseen = student.results.iter().all(|result| {
        result.grade.verdict() == Verdict::Missing && !result.marking.is_set_by_staff()
    });
    if present.eq_ignore_ascii_case("EX") || (is_unseen && !present.is_empty()) {
        return None;
    }
    student.score()
}

/// `mark` of `max_score` as a share of the sheet's `maximum`, and with its decimal separator.
/// Without a maximum it is not scaled.
pub(super) fn scaled(mark: f64, max_score: f64, maximum: &str) -> String {
    let mut mark = mark;
    if let Some(maximum) = number(maximum)
        && maximum > 0.0
        && max_score > 0.0
    {
        mark = mark * maximum / max_score;
    }
    let cell = text::points(mark);
    if maximum.rfind(',') > maximum.rfind('.') {
        cell.replace('.', ",")
    } else {
        cell
    }
}

/// The number in a cell. Its last point or comma is the decimal one.
pub(super) fn number(cell: &str) -> Option<f64> {
    let cell = cell.trim();
    let (whole, fraction) = cell.rsplit_once(['.', ',']).unwrap_or((cell, "0"));
    let whole = whole.replace(['.', ','], "");
    if whole.is_empty() {
        return None;
    }
    format!("{whole}.{fraction}").parse().ok()
}

pub(super) fn is_near(a: f64, b: f64) -> bool {
    (a - b).abs() < HALF_A_HUNDREDTH
}

fn is_same(present: &str, ours: &str) -> bool {
    match (number(present), number(ours)) {
        (Some(present), Some(ours)) => is_near(present, ours),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mark_is_scaled_and_written_as_the_maximum_is() {
        for (maximum, expected) in [
            ("10.00", "7.5"),
            ("10,00", "7,5"),
            ("10", "7.5"),
            ("1,001.00", "750.75"),
            ("1.001,00", "750,75"),
            ("0.00", "75"),
            ("", "75"),
            ("inf", "75"),
        ] {
            assert_eq!(scaled(75.0, 100.0, maximum), expected, "{maximum}");
        }
    }
}
