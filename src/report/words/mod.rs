//! The sentences for what the rest of gradekit keeps as data.

mod fault;
mod finding;
mod hint;
mod marking;
mod note;
mod search;
pub mod similarity;
mod timeout;
mod warning;
mod withheld;

use std::fmt;

pub use self::note::MOST_FILES_IN_A_NOTE;
use crate::model::results::{CaseResult, Grade, InputOrigin, Place, Report, SkipReason, StudentId};
use crate::text;

/// Under a failure whose excerpts were dropped.
pub const ABRIDGED: &str =
    "Only the first failures are kept in full. Run this case again to see all of it.";

/// "name (id)", on one line.
impl fmt::Display for StudentId {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&text::one_line(&self.name))?;
        match &self.lms_id {
            Some(id) if *id != self.name => write!(out, " ({})", text::one_line(id)),
            _ => Ok(()),
        }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "line {} of {}", self.line, self.file)
    }
}

impl fmt::Display for InputOrigin {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Generator {
                command: Some(command),
                ..
            } => write!(out, "`{command}`"),
            Self::Generator { seed, size, .. } => {
                write!(out, "the generator, with seed {seed} and size {size}")
            }
            Self::Case { name, .. } => write!(out, "the case {name}"),
            Self::Format => write!(out, "input.format"),
            Self::InferredFormat => write!(out, "the format inferred from the cases"),
            Self::EditedCase => write!(out, "an edit of a case"),
            Self::OtherSubmission => write!(out, "another submission"),
        }
    }
}

impl SkipReason {
    pub fn words(self) -> &'static str {
        match self {
            Self::GroupLost => "its group is already lost",
            Self::FailFast => "skipped by --fail-fast",
            Self::MaxTimeouts => "skipped by --max-timeouts",
        }
    }
}

impl Report {
    /// What every output of a run with `--case` has to say.
    pub fn partial_notice(&self) -> Option<&'static str> {
        self.is_partial.then_some(
            "partial run: only the cases chosen by --case count, so these scores are not final marks",
        )
    }
}

impl CaseResult {
    /// Why it failed, or why it was skipped.
    pub fn explanation(&self) -> Option<&str> {
        self.message
            .as_deref()
            .or(self.skip_reason.map(SkipReason::words))
    }
}

impl Grade {
    /// "75/100", or that there is no score.
    pub fn score_text(&self) -> String {
        match self.score() {
            Some(score) => out_of(score, self.max_score),
            None => "no score".to_owned(),
        }
    }
}

/// "75/100".
pub fn out_of(score: f64, max_score: f64) -> String {
    format!("{}/{}", text::points(score), text::points(max_score))
}
