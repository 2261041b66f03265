//! The library's public face. It is small, because all of it is kept for ever.

use std::ffi::OsStr;
use std::path::Path;
use std::time::Duration;

use crate::cancel::Cancel;
use crate::error;
use crate::model::results::{self, CaseResult, Grade};
use crate::model::{Time, Verdict};
use crate::sandbox::Policy;
use crate::workflow::run::{self, Subject};
use crate::workflow::{Options, ProblemSet, Purpose, Session, Silent};
use crate::{problem, report};

/// Why grading could not be done. A failing submission is not an error: it is a verdict.
#[derive(Debug, Clone, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The call, the configuration or the problem is wrong.
    #[error("{0}")]
    Usage(String),
    /// The grader or one of the problem's own programs failed.
    #[error("{0}")]
    Internal(String),
    /// The run was stopped from outside.
    #[error("interrupted")]
    Interrupted,
}

impl From<error::Error> for Error {
    fn from(error: error::Error) -> Self {
        match error {
            error::Error::Usage(cause) => Self::Usage(cause.to_string()),
            error::Error::Internal(cause) => Self::Internal(cause.to_string()),
            error::Error::Interrupted => Self::Interrupted,
        }
    }
}

/// A problem: its cases and its rules.
#[derive(Debug, Clone)]
pub struct Problem(problem::Problem);

impl Problem {
    /// Loads a folder or a zip; else a name under `problems/`; else `2178`, which is bundled.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let set = ProblemSet::load(path, &Options::default(), Purpose::Grade, &Silent)?;
        match <[_; 1]>::try_from(set.problems) {
            Ok([problem]) => Ok(Self(problem)),
            Err(_) => Err(Error::Usage(format!(
                "{} holds several problems; load each by its own folder",
                path.display()
            ))),
        }
    }

    /// The name of its folder.
    pub fn name(&self) -> &str {
        self.0.name()
    }

    /// The names of its cases, in report order.
    pub fn case_names(&self) -> impl Iterator<Item = &str> {
        self.0.cases.iter().map(|case| case.name.as_str())
    }
}

/// Grades programs, in parallel and with the best isolation that the machine gives.
#[derive(Debug, Clone, Default)]
pub struct Grader(Options);

impl Grader {
    /// A grader that uses as many cores as the machine and its free memory allow.
    pub fn new() -> Self {
        Self::default()
    }

    /// Runs this many cases at once.
    #[must_use]
    pub fn jobs(mut self, jobs: usize) -> Self {
        self.0.jobs = Some(jobs.max(1));
        self
    }

    /// Makes grading fail where programs cannot be shut off from files and the network.
    #[must_use]
    pub fn require_isolation(mut self) -> Self {
        self.0.isolation = Policy::Required;
        self
    }

    /// Grades a source file, a folder of sources, an executable or `builtin:2178`.
    pub fn grade(&self, problem: &Problem, submission: impl AsRef<Path>) -> Result<Report, Error> {
        self.grade_subject(problem, &Subject::Named(submission.as_ref().to_owned()))
    }

    /// Grades a command of your own. It runs in your folder and environment, with limits but no isolation.
    pub fn grade_command(
        &self,
        problem: &Problem,
        command: impl IntoIterator<Item = impl AsRef<OsStr>>,
    ) -> Result<Report, Error> {
        let words = command.into_iter().map(|word| word.as_ref().to_owned());
        self.grade_subject(problem, &Subject::Command(words.collect()))
    }

    fn grade_subject(&self, problem: &Problem, subject: &Subject) -> Result<Report, Error> {
        let set = ProblemSet {
            problems: vec![problem.0.clone()],
            is_set: false,
        };
        let private = subject.private_paths();
        let mut session = Session::start(set, &self.0, private, Cancel::default(), &Silent)?;
        let all = run::grade(&mut session, subject, &self.0.schedule)?;
        let result = &all.results[0];
        if let Some(reason) = result.grade.why_no_program() {
            return Err(Error::Usage(format!("{}: {reason}", result.student.name)));
        }
        let hints = result.grade.hints.iter();
        let hints = hints.map(|hint| hint.advice.to_string()).collect();
        Ok(Report { all, hints })
    }
}

/// What became of one submission.
#[derive(Debug, Clone)]
pub struct Report {
    /// It has one result.
    all: results::Report,
    /// That result's hints, in words.
    hints: Vec<String>,
}

impl Report {
    fn grade(&self) -> &Grade {
        &self.all.results[0].grade
    }

    /// [`Verdict::JudgeError`] if any case's is; else that of the first failing case.
    pub fn verdict(&self) -> Verdict {
        self.grade().verdict()
    }

    /// `None` after a judge error, which must not be counted as 0.
    pub fn score(&self) -> Option<f64> {
        self.all.results[0].mark()
    }

    /// The full score.
    pub fn max_score(&self) -> f64 {
        self.grade().max_score
    }

    /// The compiler's errors, or the cause of a judge error that kept all cases from running.
    pub fn message(&self) -> Option<&str> {
        self.grade().message()
    }

    /// What the student should change.
    pub fn hints(&self) -> impl Iterator<Item = &str> {
        self.hints.iter().map(String::as_str)
    }

    /// Every case, in report order.
    pub fn cases(&self) -> impl Iterator<Item = CaseReport<'_>> {
        self.grade().cases.iter().map(CaseReport)
    }

    /// All of the report, as `gradekit run --json` writes it.
    pub fn to_json(&self) -> Result<String, Error> {
        let json = report::JSON.render(&self.all)?;
        Ok(String::from_utf8_lossy(&json).trim_end().to_owned())
    }
}

/// What became of one case.
#[derive(Debug, Clone, Copy)]
pub struct CaseReport<'a>(&'a CaseResult);

impl<'a> CaseReport<'a> {
    /// Its path from the problem's folder, without the extension.
    pub fn name(&self) -> &'a str {
        &self.0.name
    }

    /// Its verdict.
    pub fn verdict(&self) -> Verdict {
        self.0.verdict
    }

    /// The CPU time of all the program's threads and processes.
    pub fn cpu_time(&self) -> Duration {
        Time::from_ms(self.0.cpu_ms).0
    }

    /// Their peak resident memory, in bytes.
    pub fn memory(&self) -> u64 {
        self.0.memory_kib * 1024
    }

    /// Why it failed.
    pub fn message(&self) -> Option<&'a str> {
        self.0.message.as_deref()
    }
}
