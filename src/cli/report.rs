//! `gradekit report`.

use std::path::PathBuf;

use super::console::Console;
use super::exports::Exports;
use super::{Exit, class, session};
use crate::error::Result;
use crate::files;
use crate::model::{MB, Presentation};
use crate::report::terminal::Commands;
use crate::report::{self, merge};
use crate::workflow::class::OutDir;

const LARGEST_FILE: u64 = 1024 * MB;

/// Merge saved results and render them again, running nothing
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gradekit report parts/*/results.json --out graded
  gradekit report graded/results.json --markdown -")]
pub struct Args {
    /// Files from --json, or the results.json of a class or its shards
    #[arg(required = true, value_name = "RESULTS.json")]
    files: Vec<PathBuf>,
    /// Fill this folder as `class` does
    #[arg(short, long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    exports: Exports,
}

impl Args {
    pub fn run(&self, console: &mut Console) -> Result<Exit> {
        self.exports.around(console, |console| {
            let load = |path: &PathBuf| {
                let path = if path.is_dir() {
                    path.join("results.json")
                } else {
                    path.clone()
                };
                let name = path.display().to_string();
                report::load(&files::read_text(&path, LARGEST_FILE)?, &name)
                    .map(|report| (name, report))
            };
            let report = merge::merge(self.files.iter().map(load).collect::<Result<_>>()?)?;
            let out = self.out.as_deref().map(OutDir::open).transpose()?;
            out.iter()
                .try_for_each(|out| class::write(out, &report, console))?;
            self.exports.write(&report, console)?;

            let mut page = console.page();
            let look = session::presentation(Presentation::default(), console);
            match (&report.class, console.flags.quiet) {
                (Some(_), true) => page.class_summary(&report),
                (Some(_), false) => page.class(&report, console.flags.verbose),
                (None, _) => report.results.iter().for_each(|result| {
                    page.submission(
                        result,
                        report.problem(&result.problem),
                        &look,
                        &Commands::default(),
                    )
                }),
            }
            out.iter()
                .for_each(|out| class::describe_folder(out, &report, &mut page));
            console.show(&page)?;
            Ok(Exit::of(
                &crate::model::results::Report {
                    interrupted: false,
                    ..report
                },
                false,
            ))
        })
    }
}
