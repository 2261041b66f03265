//! `gradekit similar`.

use std::path::PathBuf;

use super::console::Console;
use super::exports::Exports;
use super::{Exit, start};
use crate::error::Result;
use crate::report::terminal::BOLD;
use crate::report::{CSV, HTML, JSON};
use crate::similarity::Listing;
use crate::workflow::similar::{self, Download, SimilarOptions};
use crate::workflow::{Options, Purpose};

/// Show which hand-ins are alike, without running them
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gradekit similar download.zip --html similar.html
  gradekit similar hand-ins --starter skeleton --earlier last-year.zip")]
pub struct Args {
    /// The download from the LMS, or one file, folder or zip per student
    submissions: PathBuf,
    /// Code that everybody was given, which counts for nothing; may be repeated
    #[arg(long, value_name = "PATH")]
    starter: Vec<PathBuf>,
    /// Another year's download to compare with; may be repeated
    #[arg(long, value_name = "PATH")]
    earlier: Vec<PathBuf>,
    /// The list of students, whose teams are not compared within themselves
    #[arg(long, value_name = "CSV")]
    roster: Option<PathBuf>,
    /// How the files are named, as for `class`
    #[arg(long, value_name = "PATTERN")]
    pattern: Option<String>,
    /// List the pairs that do not stand out too
    #[arg(long)]
    all: bool,
    /// Use this instead of the nearest gradekit.toml
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// The pairs with their evidence (`-` is standard output)
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// One row for each pair
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// A page for staff that shows each pair side by side
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

impl Args {
    pub fn run(&self, console: &mut Console) -> Result<Exit> {
        let exports = Exports::of([(&JSON, &self.json), (&CSV, &self.csv), (&HTML, &self.html)]);
        let options = Options {
            course_file: self.config.clone(),
            ..Options::default()
        };
        let download = Download {
            path: &self.submissions,
            roster: self.roster.as_deref(),
            pattern: self.pattern.as_deref(),
            outputs: exports.files().into_iter().map(PathBuf::from).collect(),
        };
        let similar_options = SimilarOptions {
            starter: self.starter.clone(),
            earlier: self.earlier.clone(),
            listing: if self.all {
                Listing::AllScored
            } else {
                Listing::StandingOut
            },
        };
        exports.around(console, |console| {
            let blank = start::BlankProblem::new("similar")?;
            let session =
                start::session(&blank.folder, &options, Purpose::Fill, Vec::new(), console)?;
            let report = similar::compare_download(&session, &download, &similar_options)?;
            let mut page = console.page();
            page.similarity(&report);
            if self.html.is_none() && report.similarity.iter().any(|it| !it.pairs.is_empty()) {
                page.prose(
                    "next: ",
                    BOLD,
                    "add --html similar.html to read the pairs side by side",
                );
            }
            console.show(&page)?;
            exports.write(&report, console)?;
            Ok(Exit::Passed)
        })
    }
}
