//! `gradekit stress`.

use std::ffi::OsString;
use std::path::PathBuf;

use super::Exit;
use super::console::Console;
use super::exports::Exports;
use super::flags::{Common, Search};
use super::session::{self, Purpose, Session};
use crate::error::{Error, Result, refuse};
use crate::judge::{Judge, ScheduleOptions, Unobserved};
use crate::model::results::{Report, SubmissionResult};
use crate::model::{Size, Verdict};
use crate::problem::Source;
use crate::report::terminal::{BOLD, Commands, GREEN, Page};
use crate::submission::Reader;
use crate::text;
use crate::workflow::stress::{SearchResult, Searcher};
use crate::workflow::{Progress, scaffold};

/// Look for an input on which a submission fails, and make it small
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gradekit stress 2178 Main.java
  gradekit stress problems/2178 maze.cpp --seed 7 --budget 30s --save secret/tiny")]
pub struct Args {
    /// A folder or zip, a name under problems/, or 2178
    problem: PathBuf,
    /// A source file, a folder of sources or an executable
    #[arg(required_unless_present = "command")]
    submission: Option<PathBuf>,
    /// A command of your own instead, as for `run`
    #[arg(last = true, conflicts_with = "submission")]
    command: Vec<OsString>,
    #[command(flatten)]
    search: Search,
    /// Add the input to the problem as this case
    #[arg(long, value_name = "NAME")]
    save: Option<String>,
    #[command(flatten)]
    common: Common,
    #[command(flatten)]
    exports: Exports,
}

impl Args {
    pub fn run(&self, console: &mut Console) -> Result<Exit> {
        self.exports.around(console, |console| {
            self.common.allow_command(&self.command)?;
            let mut session = Session::open(
                &self.problem,
                &self.common,
                Purpose::Inspect,
                self.submission.iter().cloned().collect(),
                console,
            )?;
            let named = self
                .submission
                .as_ref()
                .map(|name| session::submission(name, &self.common))
                .transpose()?;
            let source = named.unwrap_or_else(|| Source::Command(self.command.clone()));
            session.get_ready(&self.common, source.path().is_some(), console)?;
            let judge = session.only_judge()?;
            let mut page = console.page();
            let result = self.search(&judge, &source, &mut page, console)?;
            let has_failed = result.verdict != Verdict::Accepted;
            let report = Report::new(vec![judge.problem.info()], vec![result]);
            console.show(&page)?;
            self.exports.write(&report, console)?;
            Ok(Exit::of(&report, has_failed))
        })
    }

    fn search(
        &self,
        judge: &Judge<'_>,
        source: &Source,
        page: &mut Page,
        console: &Console,
    ) -> Result<SubmissionResult> {
        let problem = judge.problem;
        let place = self
            .save
            .as_deref()
            .map(|name| scaffold::place_for(problem, Some(name)))
            .transpose()?;
        console.begin("searching", 1);
        let submission = Reader::for_solutions(problem).read(source);
        let (searcher, built) = judge.engine.install(|| {
            rayon::join(
                || Searcher::new(judge, false),
                || submission.clone().and_then(|read| judge.build(&read)),
            )
        });
        let searcher = searcher?;
        let program = match built {
            Ok(program) => program,
            Err(no_program) => {
                let result = judge.grade(
                    &source.label(),
                    &Err(no_program),
                    &ScheduleOptions::default(),
                    &Unobserved,
                )?;
                judge.engine.cancel().check()?;
                if let Some(reason) = result.unusable() {
                    refuse!("{}: {reason}", result.submission);
                }
                page.submission(&result, None, &problem.presentation, &Commands::default());
                return Ok(result);
            }
        };
        let gradable = |index: &usize| {
            !problem.cases[*index].expected.is_empty() || !problem.rules.checking.compares()
        };
        let cases = Vec::from_iter((0..problem.cases.len()).filter(gradable));
        let outcome = searcher.search(&program, self.search.options(), &[], &cases)?;
        if outcome.inputs_tried + outcome.cases_tried == 0 {
            return Err(Error::usage("no input was tried; raise --budget"));
        }
        describe(&outcome, judge, page, console.flags.quiet);

        let tried = outcome.inputs_tried + outcome.cases_tried;
        let mut result = judge.blank_result(&source.label(), &submission);
        (result.verdict, result.passed, result.total) = (Verdict::Accepted, tried, tried);
        if let Some(found) = outcome.found {
            if let Some(place) = place {
                scaffold::add_case(judge, &place, found.input, Some(found.expected))?;
                page.prose(
                    "saved ",
                    BOLD,
                    &format!("{} and {}", place[0].display(), place[1].display()),
                );
                super::scaffold::warn_if_broken(problem, console);
            }
            // How many more were tried meanwhile depends on the number of jobs.
            (result.verdict, result.passed, result.total) = (found.counterexample.verdict, 0, 1);
            result.counterexample = Some(found.counterexample);
        }
        Ok(result)
    }
}

fn describe(outcome: &SearchResult, judge: &Judge<'_>, page: &mut Page, is_quiet: bool) {
    let Some(found) = &outcome.found else {
        let (inputs, cases) = (
            text::count(outcome.inputs_tried, "generated input"),
            text::count(judge.problem.cases.len(), "case"),
        );
        return page.prose(
            "no failure ",
            GREEN.bold(),
            &format!("on {inputs} and {} of {cases}", outcome.cases_tried),
        );
    };
    if !is_quiet {
        page.counterexample(&found.counterexample);
        page.gap();
    }
    if judge.problem.authoring.validators.is_empty() {
        page.prose(
            "note: ",
            BOLD,
            "the problem has no validator, so only smaller generator sizes were tried",
        );
    }
    if outcome.ran_out_of_time {
        page.prose(
            "note: ",
            BOLD,
            "the time ran out; a larger --budget may give a smaller input",
        );
    }
    let shrunk = (found.input.len() < found.original_size)
        .then(|| format!(", shrunk from {}", Size(found.original_size)));
    page.prose(
        "found ",
        BOLD,
        &format!(
            "an input of {}{}; it came from {}",
            Size(found.input.len()),
            shrunk.unwrap_or_default(),
            found.origin
        ),
    );
}
