//! One person's work, graded on one problem or on each of a set.

use std::ffi::OsString;
use std::path::PathBuf;

use super::Session;
use super::diagnose::{self, FailedProgram, SmallInput};
use super::events::{CaseCounter, Stage};
use super::interim::{Interim, Save};
use crate::error::{Error, Result, refuse};
use crate::judge::{Observer, ScheduleOptions};
use crate::model::results::{Report, SubmissionResult};
use crate::problem::{Problem, Source};
use crate::submission::intake::{HandIn, shares};
use crate::submission::{NoProgram, Reader, Submission};

/// What the user wants graded.
#[derive(Clone)]
pub enum Subject {
    /// Each problem's own reference solution.
    Reference,
    /// A source file, a folder, an executable or a built-in's name.
    Named(PathBuf),
    /// A command of the user's own.
    Command(Vec<OsString>),
}

impl Subject {
    pub fn path(&self) -> Option<&PathBuf> {
        match self {
            Self::Named(path) => Some(path),
            Self::Reference | Self::Command(_) => None,
        }
    }

    /// What the program may not see of its own surroundings.
    pub fn private_paths(&self) -> Vec<PathBuf> {
        self.path().cloned().into_iter().collect()
    }

    /// The program that it stands for on `problem`.
    pub fn source(&self, session: &Session<'_>, problem: &Problem) -> Result<Source> {
        match self {
            Self::Named(name) => session.options.source(name),
            Self::Command(words) => Ok(Source::Command(words.clone())),
            Self::Reference => match problem.require_reference() {
                Ok(reference) => Ok(reference.clone()),
                Err(cause) => Err(Error::usage(format!("name a submission to grade: {cause}"))),
            },
        }
    }
}

/// The report of a job on `subject` that we failed at before it had any result.
pub fn failure_report(session: &Session<'_>, subject: &Subject, cause: &str) -> Report {
    let source = subject.source(session, &session.problems[0]);
    let label = source.map(|it| it.label()).unwrap_or_default();
    let mut report = session.new_report();
    session.add_failure(&mut report, &label, cause);
    report
}

/// What is to be graded on one problem.
struct Entry {
    label: String,
    submission: Result<Submission, NoProgram>,
}

/// An interrupted run still returns what it finished.
pub fn grade(
    session: &mut Session<'_>,
    subject: &Subject,
    schedule: &ScheduleOptions,
) -> Result<Report> {
    grade_and_save(session, subject, schedule, None)
}

/// [`grade`], which gives the marks so far to `save` as the cases end.
pub fn grade_and_save(
    session: &mut Session<'_>,
    subject: &Subject,
    schedule: &ScheduleOptions,
    save: Option<Save<'_>>,
) -> Result<Report> {
    session.infer_time_limits()?;
    let schedule = &ScheduleOptions {
        smallest_first: save.is_some(),
        ..schedule.clone()
    };
    // One file is meant for one problem of a set, and is not missing for the others.
    let is_one_file = session.is_set && subject.path().is_some_and(|path| path.is_file());
    let mut report = session.new_report();
    for (judge, entry) in session.judges().iter().zip(entries(session, subject)?) {
        if is_one_file && matches!(entry.submission, Err(NoProgram::Missing(_))) {
            continue;
        }
        let problem = judge.problem.name();
        let stage = Stage::Grading { problem };
        session.events.begin(stage, judge.problem.cases.len());
        let counter = CaseCounter(session.events);
        let run = |observer: &dyn Observer| judge.grade(&entry.submission, schedule, observer);
        let mut grade = match save {
            // After an interruption, the marks that were saved last must stay.
            Some(save) if !session.engine.cancel().is_cancelled() => {
                let interim = Interim {
                    judge,
                    label: &entry.label,
                    finished: &report,
                    save,
                };
                interim.follow(&counter, run)?
            }
            _ => run(&counter)?,
        };
        if let Ok(submission) = &entry.submission {
            grade.notes.extend_from_slice(submission.notes());
        }
        session.warn_of_inputs(judge);
        report.problems.push(judge.describe([&grade]));
        let result = SubmissionResult::new(problem, &entry.label, grade);
        report.results.push(result);
    }
    if report.results.is_empty() {
        refuse!("the submission is for none of these problems; name the problem itself");
    }
    report.interrupted = session.engine.cancel().is_cancelled();
    Ok(report)
}

/// Gives `result`, which `subject` has just earned, its second look.
pub fn diagnose(
    session: &Session<'_>,
    subject: &Subject,
    result: &mut SubmissionResult,
    small_input: Option<&SmallInput>,
) -> Result<()> {
    // Files that can no longer be read have changed since, and their lines would be other lines.
    let entries = entries(session, subject).unwrap_or_default();
    for (judge, entry) in session.judges().iter().zip(entries) {
        if judge.problem.name() == result.problem
            && let Ok(submission) = &entry.submission
        {
            session.events.begin(Stage::Diagnosing, 1);
            let failed = FailedProgram {
                submission,
                grade: &result.grade,
                small_input,
            };
            let findings = diagnose::findings(judge, &failed)?;
            diagnose::add(&mut result.grade.hints, findings);
        }
    }
    Ok(())
}

/// One entry for each problem.
fn entries(session: &Session<'_>, subject: &Subject) -> Result<Vec<Entry>> {
    let problems = &session.problems;
    let mut entries = Vec::new();
    // Among several problems, the user's files are matched to them by name, as in a class.
    if let Some(path) = subject.path()
        && problems.len() > 1
        && path.exists()
    {
        let hand_in = HandIn::at(path)?;
        let (shares, _) = shares(&hand_in, problems, true);
        for (share, problem) in shares.iter().zip(problems) {
            entries.push(Entry {
                label: hand_in.student.clone(),
                submission: share.read(problem, session.options.language.as_deref()),
            });
        }
        return Ok(entries);
    }
    for problem in problems {
        let source = subject.source(session, problem)?;
        entries.push(Entry {
            label: source.label(),
            submission: Reader::for_solutions(problem).read(&source),
        });
    }
    Ok(entries)
}
