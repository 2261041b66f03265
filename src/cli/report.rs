//! `gradekit report`.

use std::path::PathBuf;

use super::Exit;
use super::console::Console;
use super::exports::Exports;
use crate::error::{Result, refuse};
use crate::files;
use crate::marking::{self, Adjustments};
use crate::model::results::Report;
use crate::model::{MB, Presentation, Verdict};
use crate::report::terminal::{Commands, Page};
use crate::report::{self, merge};
use crate::text::Decoder;
use crate::workflow::Events;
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
    /// Extensions, points and comments, in place of the saved ones [default: adjustments.csv in --out]
    #[arg(long, value_name = "CSV")]
    adjust: Option<PathBuf>,
    /// Leave the marks that are already in the LMS's sheet
    #[arg(long)]
    keep_marks: bool,
    #[command(flatten)]
    exports: Exports,
}

impl Args {
    pub fn run(&self, console: &mut Console) -> Result<Exit> {
        self.exports.around(console, |console| {
            let mut report = self.load()?;
            self.mark_again(&mut report, console)?;
            let mut page = page(&report, console);
            if let Some(path) = &self.out {
                OutDir::open(path)?.write(&report, console)?;
                page.out_folder(path, &report);
            }
            self.exports.write(&report, console)?;
            console.show(&page)?;
            // It is not this run that was interrupted, if the saved one was.
            if report.has(Verdict::JudgeError) {
                Ok(Exit::OurFailure)
            } else {
                Ok(Exit::Passed)
            }
        })
    }

    fn mark_again(&self, report: &mut Report, console: &Console) -> Result<()> {
        if let Some(class) = &mut report.class {
            class.import.keeps_marks |= self.keep_marks;
        }
        let Some(path) = Adjustments::locate(self.adjust.as_deref(), self.out.as_deref()) else {
            return Ok(());
        };
        if merge::is_term(report) {
            refuse!(
                "{} cannot adjust a whole term; give it to one assignment's `class` or `report`",
                path.display()
            );
        }
        let adjustments = Adjustments::read(&path, Decoder::default())?;
        marking::apply_to_saved(report, &adjustments)?;
        if let Some(warning) = adjustments.warning() {
            console.warn(warning);
        }
        Ok(())
    }

    fn load(&self) -> Result<Report> {
        let mut parts = Vec::new();
        for path in &self.files {
            let file = if path.is_dir() {
                path.join("results.json")
            } else {
                path.clone()
            };
            let name = file.display().to_string();
            let part = report::load(&files::read_text(&file, LARGEST_FILE)?, &name)?;
            parts.push(merge::Part {
                file: name,
                report: part,
            });
        }
        merge::merge(parts)
    }
}

fn page(report: &Report, console: &Console) -> Page {
    let mut page = console.page();
    page.questions_of(report);
    if report.class.is_none() {
        page.partial_notice(report);
        let presentation = console.presentation(Presentation::default());
        for result in &report.results {
            let problem = report.problem(&result.problem);
            page.submission(result, problem, &presentation, &Commands::default());
        }
    } else if console.flags.quiet {
        page.class_summary(report);
    } else {
        page.class(report, console.flags.verbose);
    }
    if !console.flags.quiet {
        page.similarity(report);
    }
    page
}
