//! `gradekit run`.

use std::ffi::OsString;
use std::path::PathBuf;

use super::Exit;
use super::console::Console;
use super::exports::Exports;
use super::flags::Common;
use super::session::{self, Purpose, Session};
use crate::error::{Error, Result, refuse};
use crate::judge::{Judge, ScheduleOptions};
use crate::model::Verdict;
use crate::model::results::Report;
use crate::problem::{Problem, Source};
use crate::report::terminal::Commands;
use crate::submission::intake::{HandIn, shares};
use crate::submission::{NoProgram, Reader, Submission};
use crate::text::shell_word;
use crate::workflow::{Counter, Progress, stress};

/// Grade one submission on every case
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gradekit run 2178 Main.java
  gradekit run problems/2178 ./a.out --case 'sample/*'
  gradekit run problems/2178 -- python3 maze.py
  gradekit run 2178 maze.cpp --watch")]
pub struct Args {
    /// A folder or zip, a name under problems/, or 2178
    pub problem: PathBuf,
    /// A source file, a folder of sources, an executable or builtin:2178 [default: the reference]
    pub submission: Option<PathBuf>,
    /// A command of your own; it runs in your folder, with limits but no isolation
    #[arg(last = true, conflicts_with_all = ["submission", "watch"])]
    command: Vec<OsString>,
    /// Grade again on each save, the last failures first
    #[arg(short, long)]
    watch: bool,
    #[command(flatten)]
    pub common: Common,
    #[command(flatten)]
    pub exports: Exports,
}

impl Args {
    pub fn run(&self, console: &mut Console) -> Result<Exit> {
        self.exports.around(console, |console| {
            self.common.allow_command(&self.command)?;
            let private = self.submission.iter().cloned().collect();
            let mut session = Session::open(
                &self.problem,
                &self.common,
                Purpose::Grade,
                private,
                console,
            )?;
            let runs_programs =
                self.source(&session.problems[0])?.path().is_some() || session.is_set;
            session.get_ready(&self.common, runs_programs, console)?;
            if self.watch {
                return super::watch::watch(self, session, console);
            }
            self.present(
                &session,
                &self.grade(&session, &self.common.plan(), console)?,
                console,
            )
        })
    }

    fn source(&self, problem: &Problem) -> Result<Source> {
        match &self.submission {
            Some(name) => session::submission(name, &self.common),
            None if self.command.is_empty() => problem
                .require_reference()
                .cloned()
                .map_err(|cause| Error::usage(format!("name a submission to grade: {cause}"))),
            None => Ok(Source::Command(self.command.clone())),
        }
    }

    /// For each problem, a label and what is to be graded on it.
    fn submissions(
        &self,
        session: &Session,
    ) -> Result<Vec<(String, Result<Submission, NoProgram>)>> {
        let problems = &session.problems;
        if let Some(path) = self
            .submission
            .as_ref()
            .filter(|path| session.is_set && problems.len() > 1 && path.exists())
        {
            let hand_in = HandIn::at(path)?;
            let read = shares(&hand_in, problems, true).0.into_iter().zip(problems);
            return Ok(read
                .map(|(share, problem)| {
                    (
                        hand_in.student.clone(),
                        share.read(problem, self.common.language.as_deref()),
                    )
                })
                .collect());
        }
        problems
            .iter()
            .map(|problem| {
                self.source(problem)
                    .map(|source| (source.label(), Reader::for_solutions(problem).read(&source)))
            })
            .collect()
    }

    pub fn grade(
        &self,
        session: &Session,
        plan: &ScheduleOptions,
        console: &Console,
    ) -> Result<Report> {
        let mut report = Report::new(Vec::new(), Vec::new());
        let is_one_file =
            session.is_set && self.submission.as_ref().is_some_and(|path| path.is_file());
        for (judge, (label, submission)) in session.judges().iter().zip(self.submissions(session)?)
        {
            if is_one_file && matches!(submission, Err(NoProgram::Missing(_))) {
                continue;
            }
            console.begin(judge.problem.name(), judge.problem.cases.len());
            let result = judge.grade(&label, &submission, plan, &Counter(console))?;
            judge
                .warning()
                .iter()
                .for_each(|warning| console.warn(warning));
            report.problems.push(judge.describe([&result]));
            report.results.push(result);
        }
        if report.results.is_empty() {
            refuse!("the submission is for none of these problems; name the problem itself");
        }
        report.interrupted = session.engine.cancel().is_cancelled();
        Ok(report)
    }

    pub fn present(&self, session: &Session, report: &Report, console: &Console) -> Result<Exit> {
        let exported = self.exports.write(report, console);
        if let Some((result, reason)) = report
            .results
            .iter()
            .find_map(|result| Some((result, result.unusable()?)))
            .filter(|_| report.results.iter().all(|it| it.unusable().is_some()))
        {
            // Not an `Err`, which would replace the exports that tell a student what is wrong.
            console.error(&Error::usage(format!(
                "{}: {reason}; name the one file to grade",
                result.submission
            )));
            return Ok(Exit::Usage);
        }
        for (judge, (index, result)) in report.results.iter().enumerate().filter_map(|entry| {
            Some((
                session
                    .judges()
                    .into_iter()
                    .find(|it| it.problem.name() == entry.1.problem)?,
                entry,
            ))
        }) {
            let mut page = console.page();
            page.submission(
                result,
                report.problems.get(index),
                &session::presentation(judge.problem.presentation, console),
                &self.commands(&judge),
            );
            if index + 1 < report.results.len() && !console.flags.quiet {
                page.gap();
            }
            console.show(&page)?;
        }
        exported?;
        Ok(Exit::of(
            report,
            report
                .results
                .iter()
                .any(|result| result.verdict != Verdict::Accepted),
        ))
    }

    fn commands(&self, judge: &Judge<'_>) -> Commands {
        let problem = judge.problem;
        let words = |words: &mut dyn Iterator<Item = String>| {
            String::from_iter(words.map(|word| format!(" {}", shell_word(&word))))
        };
        let as_argument = |path: &PathBuf| {
            format!(
                "{}{}",
                if path.to_string_lossy().starts_with('-') {
                    "./"
                } else {
                    ""
                },
                path.display()
            )
        };
        let given = words(
            &mut [problem.location.argument.clone()]
                .into_iter()
                .chain(self.submission.iter().map(as_argument))
                .chain(self.common.verdict_flags()),
        );
        let command = words(
            &mut self
                .command
                .iter()
                .map(|word| word.to_string_lossy().into_owned()),
        );
        let after = if command.is_empty() {
            command
        } else {
            format!(" --{command}")
        };
        let can_stress =
            stress::is_supported(problem) && (self.submission.is_some() || !after.is_empty());
        Commands {
            stress: can_stress.then(|| format!("gradekit stress{given}{after}")),
            rerun: Some((format!("gradekit run{given}"), after)),
        }
    }
}
