//! Grades judge-style submissions: load a problem, grade a program, read the report.
//!
//! ```
//! use gradekit::{Grader, Problem, Verdict};
//!
//! let problem = Problem::load("2178")?;
//! let report = Grader::new().jobs(2).grade(&problem, "builtin:2178")?;
//! assert_eq!(report.verdict(), Verdict::Accepted);
//! assert_eq!(report.score(), Some(100.0));
//!
//! let report = Grader::new().grade_command(&problem, ["echo", "15"])?;
//! let first_failure = report.cases().find(|case| case.verdict() != Verdict::Accepted).unwrap();
//! assert_eq!(first_failure.name(), "sample/2");
//! # Ok::<(), gradekit::Error>(())
//! ```
//!
//! Programs are started by helper processes, which are your own executable run again and diverted
//! before its `main`. So link this crate into an executable, not into a shared library.

mod api;
mod build;
mod builtin;
mod cancel;
mod cli;
mod compare;
mod error;
mod files;
mod fingerprint;
#[cfg(fuzzing)]
#[doc(hidden)]
pub mod fuzzing;
mod input_format;
mod judge;
mod language;
mod marking;
mod model;
mod os;
mod problem;
mod protocol;
mod report;
mod sandbox;
mod score;
mod similarity;
mod submission;
mod text;
mod workflow;

pub use api::{CaseReport, Error, Grader, Problem, Report};
#[doc(hidden)]
pub use cli::command_line;
pub use model::Verdict;
