//! Results as text. Everything here works from a [`Report`] alone, so saved results render again.

pub mod analysis;
pub mod diff;
pub mod gradebook;
mod gradescope;
pub mod html;
mod junit;
mod markdown;
pub mod merge;
mod redact;
pub mod terminal;
mod words;
pub mod worksheet;

pub use gradescope::failure as gradescope_failure;

use crate::error::{Context, Result, refuse};
use crate::model::results::{FORMAT, Report, SubmissionResult};
use crate::text;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Format {
    Json,
    Junit,
    Html,
    Csv,
    Markdown,
    Gradescope,
}

pub fn render(format: Format, report: &Report) -> Result<Vec<u8>> {
    match format {
        Format::Json => json(report),
        Format::Junit => junit::render(report),
        Format::Html => html::render(report).map(String::into_bytes),
        Format::Csv => gradebook::render(report),
        Format::Markdown => Ok(markdown::render(report).into_bytes()),
        Format::Gradescope => json(&gradescope::render(report)?),
    }
}

fn json(value: &impl serde::Serialize) -> Result<Vec<u8>> {
    let mut bytes = serde_json::to_vec_pretty(value).trying_to("write JSON")?;
    bytes.push(b'\n');
    Ok(bytes)
}

/// Reads saved results of any released format. `origin` names them in errors.
pub fn load(json: &str, origin: &str) -> Result<Report> {
    #[derive(serde::Deserialize)]
    struct Versioned {
        format: u32,
    }
    match (
        serde_json::from_str::<Report>(json),
        serde_json::from_str::<Versioned>(json),
    ) {
        (_, Ok(Versioned { format })) if format > FORMAT => {
            refuse!(
                "{origin} is in format {format}, and this gradekit reads up to {FORMAT}; upgrade gradekit"
            )
        }
        (Ok(report), _) => Ok(report),
        (Err(cause), _) => refuse!("{origin} does not hold gradekit results: {cause}"),
    }
}

/// "75/100", or that there is no score.
fn score_text(result: &SubmissionResult) -> String {
    result.score.map_or("no score".into(), |score| {
        format!("{}/{}", text::points(score), text::points(result.max_score))
    })
}

/// "name (id)".
pub fn student_text(result: &SubmissionResult) -> String {
    let id = result
        .student_id
        .as_ref()
        .filter(|id| **id != result.submission)
        .map(|id| format!(" ({id})"));
    text::one_line(result.submission.clone() + &id.unwrap_or_default())
}
