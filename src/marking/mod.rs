//! From the cases' scores to final marks: lateness, and what staff say in `adjustments.csv`.
//!
//! It needs nothing but a report, so saved results can be marked again and no program runs.

mod adjustments;
mod lateness;
mod names;
mod steps;

pub use self::adjustments::{Adjustments, Decisions};
pub use self::names::Named;
use crate::error::{Result, refuse};
use crate::model::results::{Report, SubmissionResult};

/// Marks saved results again, by other adjustments than they were saved with.
pub fn apply_to_saved(report: &mut Report, adjustments: &Adjustments) -> Result<()> {
    if report.class.is_none() {
        refuse!("adjustments are for the results of `gradekit class`, and these are not");
    }
    let students = report
        .results
        .chunk_by(is_same_student)
        .map(|results| Named {
            id: results[0].student.clone(),
            lasting_ids: &results[0].receipt.lasting_ids,
        });
    let problems: Vec<&str> = report.problems.iter().map(|it| it.name.as_str()).collect();
    let decisions = adjustments.decide(&students.collect::<Vec<_>>(), &problems)?;
    apply(report, &decisions);
    Ok(())
}

fn is_same_student(a: &SubmissionResult, b: &SubmissionResult) -> bool {
    a.student == b.student
}

/// Gives each result its way to the mark, in place of any that it had. A student's results must
/// lie together, as they do in a class.
pub fn apply(report: &mut Report, decisions: &Decisions) {
    for results in report.results.chunk_by_mut(is_same_student) {
        let own = decisions.of(&results[0].student);
        steps::mark_student(results, &report.problems, own);
    }
    if let Some(class) = &mut report.class {
        class.adjustments = decisions.table.clone();
    }
}
