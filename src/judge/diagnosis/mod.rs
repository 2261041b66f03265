//! A second look at a failure, to find its line. It never changes a verdict.
//!
//! The program runs again on one failing input, under the tools that its language has. A tool that
//! is missing or that fails only means that it has no finding.

mod exception;
mod native;
mod slow_line;

use super::{Judge, Trial};
use crate::build::Program;
use crate::error::{Error, Result};
use crate::model::Verdict;
use crate::model::results::{Grade, Hint};
use crate::submission::Submission;

/// A program, and the input on which it is looked at.
pub struct Failure<'a> {
    pub submission: &'a Submission,
    /// As it was graded.
    pub program: &'a Program,
    pub grade: &'a Grade,
    pub trial: &'a Trial<'a>,
    /// What the program got on that input.
    pub verdict: Verdict,
    /// The case that the input is. A made-up input has none, and the student may see it.
    pub case: Option<&'a str>,
}

impl Judge<'_> {
    /// What the tools found, the surest first.
    pub fn diagnose(&self, failure: &Failure<'_>) -> Result<Vec<Hint>> {
        let mut findings = Vec::new();
        for look in [
            Self::native_findings,
            Self::exception_findings,
            Self::slow_line_findings,
        ] {
            match look(self, failure) {
                Ok(found) => findings.extend(found),
                Err(Error::Interrupted) => return Err(Error::Interrupted),
                Err(_) => {}
            }
        }
        Ok(findings)
    }
}
