//! Saved results: the one place that knows their JSON. `json.rs` is the format, and `write.rs` and
//! `read.rs` convert the model's types to it and from it.

mod files;
mod json;
mod read;
mod sentences;
mod similar;
#[cfg(test)]
mod tests;
mod write;

use std::io::{self, BufRead, Write};

use serde::Deserialize;

use super::Export;
use crate::error::{Result, refuse};
use crate::model::Verdict;
use crate::model::results::{Report, StudentId};

const FORMAT: u32 = 1;

pub const JSON: Export = Export::new(
    "json",
    "All results, which `gradekit report` can render again",
    |report| super::pretty_json(&write::report(report)),
);

/// The bytes of [`JSON`], one result at a time.
pub fn write_json(report: &Report, out: impl Write) -> io::Result<()> {
    super::write_pretty_json(&write::report(report), out)
}

pub fn results_schema() -> serde_json::Value {
    schemars::schema_for!(json::Report).to_value()
}

/// Reads saved results of any released format. `origin` names them in errors.
pub fn load(text: &str, origin: &str) -> Result<Report> {
    #[derive(Deserialize)]
    struct Versioned {
        format: u32,
    }

    if let Ok(Versioned { format }) = serde_json::from_str(text)
        && format > FORMAT
    {
        refuse!(
            "{origin} is in format {format}, and this gradekit reads up to {FORMAT}; upgrade gradekit"
        );
    }
    match serde_json::from_str::<json::Report>(text) {
        Ok(saved) => Ok(read::report(saved)),
        Err(cause) => refuse!("{origin} does not hold gradekit results: {cause}"),
    }
}

/// As much of an earlier result as tells whether a mark has moved.
pub struct Mark {
    pub problem: String,
    pub student: StudentId,
    pub verdict: Verdict,
    pub score: Option<f64>,
}

/// The marks in saved results, read without their cases. An interrupted or a partial run has none.
/// `None` if these are no results at all.
pub fn saved_marks(results: impl BufRead) -> Option<Vec<Mark>> {
    #[derive(Deserialize)]
    struct Saved {
        #[serde(rename = "format")]
        _format: u32,
        #[serde(default)]
        interrupted: bool,
        #[serde(default)]
        partial: bool,
        results: Vec<SavedMark>,
    }

    #[derive(Deserialize)]
    struct SavedMark {
        problem: String,
        submission: String,
        student_id: Option<String>,
        verdict: Verdict,
        score: Option<f64>,
    }

    let saved: Saved = serde_json::from_reader(results).ok()?;
    if saved.interrupted || saved.partial {
        return Some(Vec::new());
    }
    let marks = saved.results.into_iter().map(|mark| Mark {
        problem: mark.problem,
        student: StudentId {
            name: mark.submission,
            lms_id: mark.student_id,
        },
        verdict: mark.verdict,
        score: mark.score,
    });
    Some(marks.collect())
}
