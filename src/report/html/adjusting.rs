//! The part of the overview in which a TA types adjustments, and downloads them with those of the
//! present `adjustments.csv`.

use serde_json::json;

use super::script_data;
use crate::model::results::{Report, SubmissionResult};
use crate::report::merge::is_term;

const SCRIPT: &str = concat!(
    include_str!("drafts.js"),
    include_str!("sheet.js"),
    include_str!("editor.js")
);

pub struct Adjusting {
    pub script: &'static str,
    /// The assignment and the TA's present file, as JSON for the script.
    pub data: String,
}

impl Adjusting {
    /// Only one assignment of a class has an `adjustments.csv`.
    pub fn of(report: &Report) -> Option<Self> {
        let class = report.class.as_ref()?;
        if is_term(report) {
            return None;
        }
        let table = class.adjustments.clone().unwrap_or_default();
        let present = json!({
            // `./hw1/` and `hw1` are one assignment.
            "assignment": class.assignment.trim_matches(['.', '/']),
            "table": { "header": table.header, "rows": table.rows, "columns": table.columns },
        });
        Some(Self {
            script: SCRIPT,
            data: script_data(&present),
        })
    }
}

/// What a row of `adjustments.csv` may call this student. The page writes the first.
pub fn ids_of(result: &SubmissionResult) -> Vec<&str> {
    let mut ids = Vec::from_iter(result.student.lms_id.as_deref());
    ids.push(&result.student.name);
    ids.extend(result.receipt.lasting_ids.iter().map(String::as_str));
    ids
}
