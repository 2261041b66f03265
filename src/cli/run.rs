//! `gradekit run`.

use std::ffi::OsString;
use std::path::PathBuf;

use super::console::Console;
use super::exports::Exports;
use super::flags::{Common, Diagnosis};
use super::watch::Watch;
use super::{Exit, start};
use crate::error::{Error, Result};
use crate::model::results::Report;
use crate::model::{Show, Verdict};
use crate::problem::Problem;
use crate::report::terminal::{Commands, Rerun};
use crate::text::shell_word;
use crate::workflow::run::{self, Subject};
use crate::workflow::{Purpose, Session, diagnose, secrecy, stress};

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
    problem: PathBuf,
    /// A source file, a folder of sources, an executable or builtin:2178 [default: the reference]
    submission: Option<PathBuf>,
    /// A command of your own; it runs in your folder, with limits but no isolation
    #[arg(last = true, conflicts_with_all = ["submission", "watch"])]
    command: Vec<OsString>,
    /// Grade again on each save, the last failures first
    #[arg(short, long)]
    watch: bool,
    /// Stop unless the submission is kept from the cases and the exports, by isolation or by permissions
    #[arg(long, conflicts_with = "command")]
    require_secrecy: bool,
    #[command(flatten)]
    diagnosis: Diagnosis,
    #[command(flatten)]
    common: Common,
    #[command(flatten)]
    exports: Exports,
}

impl Args {
    pub fn run(&self, console: &mut Console) -> Result<Exit> {
        let options = self.common.options();
        self.exports.around(console, |console| {
            let nothing_yet = Report {
                interrupted: true,
                ..Report::default()
            };
            self.exports.write_interim(&nothing_yet, console);

            let subject = self
                .common
                .subject(self.submission.as_ref(), &self.command)?;
            let private = subject.private_paths();
            let mut session =
                start::session(&self.problem, &options, Purpose::Grade, private, console)?;
            // A built-in program and a command of the user's own never get isolation.
            let source = subject.source(&session, &session.problems[0])?;
            if source.path().is_some() || session.is_set {
                session.warn_of_weak_isolation();
            }
            if self.require_secrecy {
                secrecy::require(&session, &self.exports.files())?;
            }
            if self.watch {
                let watch = Watch {
                    problem: &self.problem,
                    subject: &subject,
                    exports: self.exports.paths().collect(),
                    present: &|session, report| self.present(session, &subject, report, console),
                    console,
                };
                return watch.until_interrupted(&session);
            }
            let report = self.grade(&mut session, &subject, console)?;
            self.present(&session, &subject, report, console)
        })
    }

    fn grade(
        &self,
        session: &mut Session<'_>,
        subject: &Subject,
        console: &Console,
    ) -> Result<Report> {
        let schedule = &session.options.schedule;
        let graded = if self.exports.follow_the_run() {
            let save = |report: &Report| self.exports.write_interim(report, console);
            run::grade_and_save(session, subject, schedule, Some(&save))
        } else {
            run::grade(session, subject, schedule)
        };
        self.exports.write_if_failed(graded, console, |cause| {
            run::failure_report(session, subject, cause)
        })
    }

    /// The report is printed even where an export cannot be written, and the other way round.
    fn present(
        &self,
        session: &Session<'_>,
        subject: &Subject,
        mut report: Report,
        console: &Console,
    ) -> Result<Exit> {
        let results = &report.results;
        if let Some(reason) = results[0].grade.why_no_program()
            && results.iter().all(|it| it.grade.why_no_program().is_some())
        {
            // The message below is the one to report.
            let _ = self.exports.write_final(&report, console);
            // Not an `Err`, which would replace the exports that tell a student what is wrong.
            let name = &results[0].student.name;
            let mut message = format!("{name}: {reason}");
            // With a language, the file was found, and the reason lies in it.
            if results[0].grade.language.is_none() {
                message += "; name the one file to grade";
            }
            console.error(&Error::usage(message));
            return Ok(Exit::Usage);
        }
        if !report.interrupted {
            // The marks are safe, even if the whole job is killed during the second look.
            self.exports.write_interim(&report, console);
        }
        let shown = self.show_results(session, subject, &mut report, console);
        let exported = self.exports.write_final(&report, console);
        shown?;
        exported?;
        let mut grades = report.results.iter().map(|it| &it.grade);
        let has_failed = grades.any(|it| it.verdict() != Verdict::Accepted);
        Ok(Exit::of(&report, has_failed))
    }

    /// Where a failure gets a second look, its verdict is printed first and its hints afterwards,
    /// since the look may prove a guess wrong.
    fn show_results(
        &self,
        session: &Session<'_>,
        subject: &Subject,
        report: &mut Report,
        console: &Console,
    ) -> Result<()> {
        let count = report.results.len();
        for (index, result) in report.results.iter_mut().enumerate() {
            let mut problems = session.problems.iter();
            let Some(problem) = problems.find(|it| it.name() == result.problem) else {
                continue;
            };
            let presentation = console.presentation(problem.presentation);
            let shows_hints = presentation.show != Show::Summary;
            let looks_again = self.diagnosis.is_on()
                && !report.interrupted
                && (shows_hints || self.exports.paths().next().is_some())
                && diagnose::is_wanted(problem, &result.grade);
            let mut shown = result.clone();
            if looks_again {
                shown.grade.hints.clear();
            }
            let commands = self.suggested_commands(problem, subject);
            let mut page = console.page();
            page.submission(&shown, report.problems.get(index), &presentation, &commands);
            if looks_again {
                console.show(&page)?;
                run::diagnose(session, subject, result, None)?;
                page = console.page();
                if shows_hints {
                    page.hints_after_summary(&result.grade.hints);
                }
            }
            if index + 1 < count && !console.flags.quiet {
                page.line("");
            }
            console.show(&page)?;
        }
        Ok(())
    }

    /// The commands that repeat this one on a single case, and that search for a small input.
    fn suggested_commands(&self, problem: &Problem, subject: &Subject) -> Commands {
        let mut arguments = vec![problem.location.argument.clone()];
        let mut own_command = String::new();
        match subject {
            Subject::Reference => {}
            // The folder keeps the name from passing for a flag.
            Subject::Named(path) if path.to_string_lossy().starts_with('-') => {
                arguments.push(format!("./{}", path.display()));
            }
            Subject::Named(path) => arguments.push(path.display().to_string()),
            Subject::Command(words) => {
                let words = words.iter().map(|word| word.to_string_lossy());
                own_command = format!(" -- {}", shell_words(words));
            }
        }
        arguments.extend(self.common.verdict_flags());
        let arguments = shell_words(arguments);
        let can_stress = stress::is_supported(problem) && !matches!(subject, Subject::Reference);
        Commands {
            stress: can_stress.then(|| format!("gradekit stress {arguments}{own_command}")),
            rerun: Some(Rerun {
                before_case: format!("gradekit run {arguments}"),
                after_case: own_command,
            }),
        }
    }
}

pub(super) fn shell_words(words: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let words = words.into_iter().map(|word| shell_word(word.as_ref()));
    words.collect::<Vec<_>>().join(" ")
}
