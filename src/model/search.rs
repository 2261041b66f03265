//! What a search's finding rests on, and why a search has none.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Why an input is taken to be one that the task allows.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Basis {
    /// It is one of the problem's cases.
    Case,
    /// The problem's generator printed it.
    Generator,
    /// The problem's validator accepts it.
    Validator,
    /// It fits `input.format`, and any validator accepts it.
    Format,
    /// It fits a format that was inferred from the problem's inputs.
    Inferred,
    /// It is a case with values from other cases in it.
    Edited,
    /// It has the inferred shape, but goes beyond what any case shows. Students do not see it.
    Beyond,
}

impl Basis {
    /// Whether only our own guess says that the input is valid.
    pub fn is_guessed(self) -> bool {
        matches!(self, Self::Inferred | Self::Edited | Self::Beyond)
    }
}

/// Why `--explain` has no input to show a student who fails.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Unexplained {
    /// The problem cannot be searched, as where it has no reference.
    Unsupported,
    /// No program ran, or it failed no case.
    NoFailingRun,
    /// No input gave the student's verdict.
    NotFound,
    /// The budget ended before an input was found that may be shown.
    OutOfTime,
    /// The only input found is a secret case, or close to one.
    Secret,
    /// The only input found goes beyond what the cases show.
    Beyond,
    /// One of the problem's programs failed, or the search was interrupted.
    SearchFailed,
}
