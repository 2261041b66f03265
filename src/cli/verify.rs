//! `gradekit verify`.

use std::path::PathBuf;

use super::Exit;
use super::console::Console;
use super::exports::Exports;
use super::flags::Common;
use super::session::{Purpose, Session};
use crate::error::Result;
use crate::model::results::{Finding, Report, Severity};
use crate::workflow::verify::verify;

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
        self.exports.around(console, |console| {
            let mut session = Session::open(
                &self.problem,
                &self.common,
                Purpose::Inspect,
                Vec::new(),
                console,
            )?;
            session.get_ready(&self.common, true, console)?;
            let mut report = Report::new(Vec::new(), Vec::new());
            for judge in session.judges() {
                let (results, mut findings) = verify(&judge, console)?;
                let name = judge.problem.name();
                findings.extend(judge.warning().map(|text| Finding {
                    problem: name.to_owned(),
                    severity: Severity::Warning,
                    text,
                }));
                let mut page = console.page();
                if !console.flags.quiet {
                    page.solution_table(&results);
                }
                page.findings(
                    name,
                    &findings,
                    if console.flags.quiet {
                        Severity::Fault
                    } else {
                        Severity::Note
                    },
                );
                if session.is_set && !console.flags.quiet {
                    page.gap();
                }
                console.show(&page)?;
                report.problems.push(judge.describe(&results));
                report.results.extend(results);
                report.findings.extend(findings);
            }
            self.exports.write(&report, console)?;
            Ok(Exit::of(
                &report,
                report
                    .findings
                    .iter()
                    .any(|finding| finding.severity == Severity::Fault),
            ))
        })
    }
}
