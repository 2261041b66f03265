use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What became of a case or a submission.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[non_exhaustive]
pub enum Verdict {
    /// The output is right.
    #[serde(rename = "AC")]
    Accepted,
    /// A checker gave part of the points.
    #[serde(rename = "PA")]
    Partial,
    /// The output is wrong.
    #[serde(rename = "WA")]
    WrongAnswer,
    /// Past the limit on CPU time or on the wall clock.
    #[serde(rename = "TLE")]
    TimeLimit,
    /// Past the memory limit.
    #[serde(rename = "MLE")]
    MemoryLimit,
    /// Past the output limit.
    #[serde(rename = "OLE")]
    OutputLimit,
    /// A crash, or an exit code other than 0.
    #[serde(rename = "RE")]
    RuntimeError,
    /// The source does not compile.
    #[serde(rename = "CE")]
    CompileError,
    /// The grader's or the problem's failure. It never costs marks.
    #[serde(rename = "JE")]
    JudgeError,
    /// Not run.
    #[serde(rename = "SKIP")]
    Skipped,
    /// Nothing was handed in.
    #[serde(rename = "MISSING")]
    Missing,
}

impl Verdict {
    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Accepted => ("AC", "accepted"),
            Self::Partial => ("PA", "partly right"),
            Self::WrongAnswer => ("WA", "wrong answer"),
            Self::TimeLimit => ("TLE", "time limit exceeded"),
            Self::MemoryLimit => ("MLE", "memory limit exceeded"),
            Self::OutputLimit => ("OLE", "output limit exceeded"),
            Self::RuntimeError => ("RE", "runtime error"),
            Self::CompileError => ("CE", "compile error"),
            Self::JudgeError => ("JE", "judge error"),
            Self::Skipped => ("SKIP", "not run"),
            Self::Missing => ("MISSING", "nothing handed in"),
        }
    }

    pub(crate) fn words(self) -> &'static str {
        self.names().1
    }

    /// Whether the case was tried and did not pass.
    pub(crate) fn is_failure(self) -> bool {
        !matches!(self, Self::Accepted | Self::Skipped | Self::Missing)
    }
}

/// The code that reports use, such as `AC`.
impl fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.names().0)
    }
}
