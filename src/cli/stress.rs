//! `gradekit stress`.

use std::ffi::OsString;
use std::path::PathBuf;

use super::console::Console;
use super::exports::Exports;
use super::flags::{Common, Search};
use super::{Exit, scaffold, start};
use crate::error::Result;
use crate::model::{Size, Verdict};
use crate::problem::Problem;
use crate::report::terminal::{BOLD, Commands, GREEN, Page};
use crate::text;
use crate::workflow::stress::{self, SearchResult};
use crate::workflow::{Purpose, run};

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
        let options = self.common.options();
        self.exports.around(console, |console| {
            let subject = self
                .common
                .subject(self.submission.as_ref(), &self.command)?;
            let private = subject.private_paths();
            let mut session =
                start::session(&self.problem, &options, Purpose::Author, private, console)?;
            let save_as = self.save.as_deref();
            let stressed = stress::stress(&mut session, &subject, self.search.options(), save_as);
            let stressed = self.exports.write_if_failed(stressed, console, |cause| {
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
            self.exports.write(&stressed.report, console)?;
            let has_failed = result.grade.verdict() != Verdict::Accepted;
            Ok(Exit::of(&stressed.report, has_failed))
        })
    }
}

fn describe(search: &SearchResult, problem: &Problem, page: &mut Page, is_quiet: bool) {
    let Some(found) = &search.found else {
        let tried = format!(
            "on {} and {} of {}",
            text::count(search.inputs_tried, "generated input"),
            search.cases_tried,
            text::count(problem.cases.len(), "case")
        );
        page.prose("no failure ", GREEN.bold(), &tried);
        return;
    };
    if !is_quiet {
        page.counterexample(&found.counterexample);
        page.gap();
    }
    if problem.authoring.validators.is_empty() {
        let note = "the problem has no validator, so only smaller generator sizes were tried";
        page.prose("note: ", BOLD, note);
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
