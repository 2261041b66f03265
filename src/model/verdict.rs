//! The verdicts, with their codes and their words.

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
    fn code(self) -> &'static str {
        match self {
            Self::Accepted => "AC",
            Self::Partial => "PA",
            Self::WrongAnswer => "WA",
            Self::TimeLimit => "TLE",
            Self::MemoryLimit => "MLE",
            Self::OutputLimit => "OLE",
            Self::RuntimeError => "RE",
            Self::CompileError => "CE",
            Self::JudgeError => "JE",
            Self::Skipped => "SKIP",
            Self::Missing => "MISSING",
        }
    }

    /// The verdict as a sentence has it, such as "wrong answer".
    pub(crate) fn words(self) -> &'static str {
        match self {
            Self::Accepted => "accepted",
            Self::Partial => "partly right",
            Self::WrongAnswer => "wrong answer",
            Self::TimeLimit => "time limit exceeded",
            Self::MemoryLimit => "memory limit exceeded",
            Self::OutputLimit => "output limit exceeded",
            Self::RuntimeError => "runtime error",
            Self::CompileError => "compile error",
            Self::JudgeError => "judge error",
            Self::Skipped => "not run",
            Self::Missing => "nothing handed in",
        }
    }

    /// Whether the case was tried and did not pass.
    pub(crate) fn is_failure(self) -> bool {
        !matches!(self, Self::Accepted | Self::Skipped | Self::Missing)
    }
}

/// The code that reports use, such as `AC`.
impl fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.code())
    }
}
