//! `gradekit verify`.

use std::path::PathBuf;

use super::console::Console;
use super::exports::Exports;
use super::flags::Common;
use super::{Exit, start};
use crate::error::Result;
use crate::model::results::Severity;
use crate::workflow::Purpose;
use crate::workflow::verify::{Verification, verify};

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
            let verified = verify(&mut session, |verification| {
                show(&verification, is_set, console)?;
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

fn show(verification: &Verification, is_set: bool, console: &Console) -> Result<()> {
    let name = &verification.problem.name;
    let mut page = console.page();
    if console.flags.quiet {
        page.findings(name, &verification.findings, Severity::Fault);
    } else {
        page.solution_table(&verification.results);
        page.findings(name, &verification.findings, Severity::Note);
        if is_set {
            page.gap();
        }
    }
    console.show(&page)
}
