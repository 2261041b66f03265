//! `gradekit verify`.

use std::path::PathBuf;

use super::console::Console;
use super::exports::Exports;
use super::flags::Common;
use super::{Exit, start};
use crate::error::Result;
use crate::model::results::{Grade, Severity};
use crate::problem::Problem;
use crate::report::terminal::{Commands, YELLOW};
use crate::workflow::Purpose;
use crate::workflow::verify::{Listener, Verification, verify};

/// Stands in the place of a solution's name, where a problem could not be verified at all.
const FAILURE_LABEL: &str = "verify";

/// Check a problem: valid inputs, current answers, and the declared verdict for each solution
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gradekit verify problems/2178
  gradekit verify kattis-package.zip")]
pub struct Args {
    /// A problem, or a folder of problems
    problem: PathBuf,
    #[command(flatten)]
    common: Common,
    #[command(flatten)]
    exports: Exports,
}

impl Args {
    pub fn run(&self, console: &mut Console) -> Result<Exit> {
        let options = self.common.options();
        self.exports.around(console, |console| {
            let mut session = start::session(
                &self.problem,
                &options,
                Purpose::Inspect,
                Vec::new(),
                console,
            )?;
            let is_set = session.is_set;
            let mut report = session.new_report();
            let verified = verify(&mut session, &Table(console), |problem, verification| {
                let notice = report.partial_notice();
                show(problem, &verification, notice, is_set, console)?;
                report.interrupted = verification.is_interrupted;
                report.problems.push(verification.problem);
                report.results.extend(verification.results);
                report.findings.extend(verification.findings);
                Ok(())
            });
            self.exports.write_if_failed(verified, console, |cause| {
                let mut report = report.clone();
                session.add_failure(&mut report, FAILURE_LABEL, cause);
                report
            })?;
            self.exports.write(&report, console)?;
            let has_fault = report
                .findings
                .iter()
                .any(|it| it.severity == Severity::Fault);
            Ok(Exit::of(&report, has_fault))
        })
    }
}

/// Prints the table of solutions row by row. An output that fails here fails again with the
/// findings, which says so.
struct Table<'a>(&'a Console);

impl Listener for Table<'_> {
    fn solutions_began(&self, problem: &Problem, names: &[&str]) {
        if !self.0.flags.quiet {
            let mut page = self.0.page();
            page.solution_ruler(names, problem.cases.len());
            let _ = self.0.show(&page);
        }
    }

    fn solution_done(&self, names: &[&str], name: &str, grade: &Grade) {
        if !self.0.flags.quiet {
            let mut page = self.0.page();
            page.solution_row(names, name, grade);
            let _ = self.0.show(&page);
        }
    }
}

fn show(
    problem: &Problem,
    verification: &Verification,
    notice: Option<&str>,
    is_set: bool,
    console: &Console,
) -> Result<()> {
    let Verification {
        results,
        findings,
        is_interrupted,
        ..
    } = verification;
    let is_quiet = console.flags.quiet;
    let mut page = console.page();
    if !is_quiet && !results.is_empty() {
        page.solution_legend(results.iter().map(|it| &it.grade));
    }
    if console.flags.verbose {
        let presentation = console.presentation(problem.presentation);
        for result in results {
            page.submission(
                result,
                Some(&verification.problem),
                &presentation,
                &Commands::default(),
            );
        }
    }
    if let Some(notice) = notice {
        page.gap();
        page.prose("", YELLOW, notice);
    }
    let least = if is_quiet {
        Severity::Fault
    } else {
        Severity::Note
    };
    page.findings(problem.name(), findings, least, *is_interrupted);
    if is_set && !is_quiet {
        page.gap();
    }
    console.show(&page)
}
