//! `gradekit stress`.

use std::ffi::OsString;
use std::path::PathBuf;

use super::console::Console;
use super::exports::Exports;
use super::flags::{Common, Diagnosis, Search};
use super::{Exit, scaffold, start};
use crate::error::{Result, refuse};
use crate::model::results::Basis;
use crate::model::{Size, Verdict};
use crate::problem::Problem;
use crate::report::terminal::{BOLD, Commands, GREEN, Page};
use crate::text;
use crate::workflow::diagnose::SmallInput;
use crate::workflow::run::{self, Subject};
use crate::workflow::stress::{self, SearchResult, Stressed};
use crate::workflow::{Options, Purpose, Session};

/// Look for an input on which a submission fails, and make it small
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gradekit stress 2178 Main.java
  gradekit stress problems/2178 maze.cpp --seed 7 --budget 30s --save secret/tiny
  gradekit stress sol.cpp --reference brute.cpp --generator gen.py")]
pub struct Args {
    /// A folder or zip, a name under problems/, or 2178; not needed with --reference and --generator
    #[arg(required_unless_present_all = ["reference", "generator"])]
    problem: Option<PathBuf>,
    /// A source file, a folder of sources or an executable
    #[arg(required_unless_present_any = ["command", "reference", "generator"])]
    submission: Option<PathBuf>,
    /// A command of your own instead, as for `run`
    #[arg(last = true, conflicts_with = "submission")]
    command: Vec<OsString>,
    /// The right solution, instead of the problem's
    #[arg(long, value_name = "FILE")]
    reference: Option<String>,
    /// Prints an input when it is called with SEED and SIZE
    #[arg(long, value_name = "FILE")]
    generator: Option<String>,
    /// Reads an input, and exits with 0 if it is valid
    #[arg(long, value_name = "FILE")]
    validator: Option<String>,
    #[command(flatten)]
    search: Search,
    /// Add the input to the problem as this case
    #[arg(long, value_name = "NAME")]
    save: Option<String>,
    #[command(flatten)]
    diagnosis: Diagnosis,
    #[command(flatten)]
    common: Common,
    #[command(flatten)]
    exports: Exports,
}

impl Args {
    fn options(&self) -> Options {
        let mut options = self.common.options();
        let settings = &mut options.settings;
        settings.reference.clone_from(&self.reference);
        settings.validator.clone_from(&self.validator);
        settings.stress.generator.clone_from(&self.generator);
        options
    }

    /// With no PROBLEM, clap takes the submission for it.
    fn problem_and_submission(&self) -> Result<(Option<&PathBuf>, Option<&PathBuf>)> {
        let has_program = self.submission.is_some() || !self.command.is_empty();
        if self.problem.is_some() && has_program {
            return Ok((self.problem.as_ref(), self.submission.as_ref()));
        }
        if self.reference.is_none() || self.generator.is_none() {
            refuse!("name a problem and a submission, or give both --reference and --generator");
        }
        if self.problem.is_none() && !has_program {
            refuse!("name the submission to search");
        }
        if self.save.is_some() {
            refuse!("--save adds a case to a problem; name one before the submission");
        }
        Ok((None, self.problem.as_ref()))
    }

    pub fn run(&self, console: &mut Console) -> Result<Exit> {
        let options = self.options();
        self.exports.around(console, |console| {
            let (problem, submission) = self.problem_and_submission()?;
            let subject = self.common.subject(submission, &self.command)?;
            let blank;
            let problem = if let Some(problem) = problem {
                problem
            } else {
                blank = start::BlankProblem::new("stress")?;
                &blank.folder
            };
            let private = subject.private_paths();
            let mut session = start::session(problem, &options, Purpose::Author, private, console)?;
            let save_as = self.save.as_deref();
            let stressed = stress::stress(&mut session, &subject, self.search.options(), save_as);
            let mut stressed = self.exports.write_if_failed(stressed, console, |cause| {
                run::failure_report(&session, &subject, cause)
            })?;

            let problem = &session.problems[0];
            let result = &stressed.report.results[0];
            let mut page = console.page();
            match &stressed.search {
                Some(search) => describe(search, problem, &mut page, console.flags.quiet),
                None => page.submission(result, None, &problem.presentation, &Commands::default()),
            }
            if let Some(case) = &stressed.saved {
                scaffold::say_saved(case, &mut page);
                scaffold::warn_if_broken(problem, console);
            }
            console.show(&page)?;
            let has_failed = result.grade.verdict() != Verdict::Accepted;
            let diagnosed = self.diagnose(&session, &subject, &mut stressed, console);
            self.exports.write(&stressed.report, console)?;
            diagnosed?;
            Ok(Exit::of(&stressed.report, has_failed))
        })
    }

    /// Looks for the line on the input that was found, and prints it.
    fn diagnose(
        &self,
        session: &Session<'_>,
        subject: &Subject,
        stressed: &mut Stressed,
        console: &Console,
    ) -> Result<()> {
        let found = stressed.search.as_ref().and_then(|it| it.found.as_ref());
        let Some(small_input) = found.and_then(SmallInput::of) else {
            return Ok(());
        };
        if !self.diagnosis.is_on() || console.flags.quiet {
            return Ok(());
        }
        let result = &mut stressed.report.results[0];
        run::diagnose(session, subject, result, Some(&small_input))?;
        let mut page = console.page();
        page.hints_after_summary(&result.grade.hints);
        console.show(&page)
    }
}

/// What a person should know of inputs that no setter asked for.
fn note_on_inputs(inputs_from: Basis) -> Option<&'static str> {
    let note = match inputs_from {
        Basis::Inferred => "the inputs follow an inferred format; `gradekit infer` prints it",
        Basis::Edited => "no format fits the cases, so they were only edited; write input.format",
        Basis::Case => "no format fits the cases, so no input was made; write input.format",
        _ => return None,
    };
    Some(note)
}

fn describe(search: &SearchResult, problem: &Problem, page: &mut Page, is_quiet: bool) {
    let Some(found) = &search.found else {
        if let Some(note) = note_on_inputs(search.inputs_from) {
            page.prose("note: ", BOLD, note);
        }
        let mut tried = format!("on {}", text::count(search.inputs_tried, "generated input"));
        if !problem.cases.is_empty() {
            let cases = text::count(problem.cases.len(), "case");
            tried += &format!(" and {} of {cases}", search.cases_tried);
        }
        page.prose("no failure ", GREEN.bold(), &tried);
        return;
    };
    if !is_quiet {
        page.counterexample(&found.counterexample);
        page.gap();
    }
    // The counterexample has said so itself where its basis is a guess.
    if let Some(basis) = found.counterexample.basis
        && (is_quiet || !basis.is_guessed())
    {
        page.prose("note: ", BOLD, &basis.to_string());
    }
    if let Some(failure) = &search.late_failure {
        page.prose(
            "note: ",
            BOLD,
            &format!("the search ended early: {failure}"),
        );
    }
    if search.ran_out_of_time {
        let note = "the time ran out; a larger --budget may give a smaller input";
        page.prose("note: ", BOLD, note);
    }
    let mut input = format!("an input of {}", Size(found.input.len()));
    if found.input.len() < found.original_size {
        input += &format!(", shrunk from {}", Size(found.original_size));
    }
    page.prose(
        "found ",
        BOLD,
        &format!("{input}; it came from {}", found.origin),
    );
}
