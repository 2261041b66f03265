//! The exit codes. Scripts rely on them.

use crate::error::Error;
use crate::model::Verdict;
use crate::model::results::Report;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Exit {
    Passed = 0,
    Failed = 1,
    Usage = 2,
    OurFailure = 3,
    Interrupted = 130,
}

impl Exit {
    /// `has_failed` is what exit code 1 means for the command.
    pub fn of(report: &Report, has_failed: bool) -> Self {
        if report.interrupted {
            Self::Interrupted
        } else if report.has(Verdict::JudgeError) {
            Self::OurFailure
        } else if has_failed {
            Self::Failed
        } else {
            Self::Passed
        }
    }

    pub fn of_error(error: &Error) -> Self {
        match error {
            Error::Usage(_) => Self::Usage,
            Error::Internal(_) => Self::OurFailure,
            Error::Interrupted => Self::Interrupted,
        }
    }
}
