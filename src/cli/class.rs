//! `gradekit class`.

use std::path::{Path, PathBuf};

use super::console::Console;
use super::exports::Exports;
use super::flags::{Common, Diagnosis, Search};
use super::{Exit, start};
use crate::error::{Error, Result};
use crate::files;
use crate::marking::Adjustments;
use crate::model::results::{ImportOptions, Shard};
use crate::similarity::Listing;
use crate::workflow::Purpose;
use crate::workflow::class::{self, ClassOptions, GradedClass};
use crate::workflow::similar::SimilarOptions;

/// Grade a folder or zip of many students' work
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gradekit class problems/2178 download.zip --out graded
  gradekit class problems hand-ins --roster students.csv --explain --out graded
  gradekit class 2178 download.zip --shard 2/8 --out parts/2")]
pub struct Args {
    /// A problem, or a folder of problems
    problem: PathBuf,
    /// The download from the LMS, or one file, folder or zip per student
    submissions: PathBuf,
    /// Where the gradebook, the overview and the feedback go; a second run there does only what changed
    #[arg(short, long, value_name = "DIR", required_unless_present = "dry_run")]
    out: Option<PathBuf>,
    /// The list of students, which shows who handed in nothing
    #[arg(long, value_name = "CSV")]
    roster: Option<PathBuf>,
    /// How the files are named, such as "{id}_{student}/{file}", where no LMS's way fits
    #[arg(long, value_name = "PATTERN")]
    pattern: Option<String>,
    /// Show who is matched to which files, and run nothing
    #[arg(long)]
    dry_run: bool,
    /// Extensions, points and comments [default: adjustments.csv in --out]
    #[arg(long, value_name = "CSV")]
    adjust: Option<PathBuf>,
    /// Leave the marks that are already in the LMS's sheet
    #[arg(long)]
    keep_marks: bool,
    /// The assignment in Canvas's gradebook that the marks go to
    #[arg(long, value_name = "HEADING")]
    column: Option<String>,
    /// Grade only part K of N; `gradekit report` merges the parts
    #[arg(long, value_name = "K/N", value_parser = parse_shard)]
    shard: Option<Shard>,
    /// Put a small failing input into each failing student's feedback
    #[arg(long)]
    explain: bool,
    #[command(flatten)]
    diagnosis: Diagnosis,
    /// Show in the overview which hand-ins are alike; no mark changes
    #[arg(long, conflicts_with = "shard")]
    similar: bool,
    /// With --similar: code that everybody was given; may be repeated
    #[arg(long, value_name = "PATH", requires = "similar")]
    starter: Vec<PathBuf>,
    /// With --similar: another year's download to compare with; may be repeated
    #[arg(long, value_name = "PATH", requires = "similar")]
    earlier: Vec<PathBuf>,
    /// Exit with 1 where a mark needs a person's decision
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    search: Search,
    #[command(flatten)]
    common: Common,
    #[command(flatten)]
    exports: Exports,
}

fn parse_shard(text: &str) -> Result<Shard, &'static str> {
    if let Some((index, count)) = text.split_once('/')
        && let (Ok(index), Ok(count)) = (index.trim().parse(), count.trim().parse())
        && (1..=count).contains(&index)
    {
        return Ok(Shard { index, count });
    }
    Err("write K/N with K from 1 to N, such as 2/8")
}

/// The name of the problem's own folder, however the path to it is written.
pub(super) fn assignment_name(problem: &Path) -> String {
    let full = problem.canonicalize();
    files::file_name(full.as_deref().unwrap_or(problem))
}

impl Args {
    pub fn run(&self, console: &mut Console) -> Result<Exit> {
        let options = self.common.options();
        let class_options = ClassOptions {
            download: self.submissions.clone(),
            out: self.out.clone(),
            roster: self.roster.clone(),
            adjustments: Adjustments::locate(self.adjust.as_deref(), self.out.as_deref()),
            pattern: self.pattern.clone(),
            import: ImportOptions {
                keeps_marks: self.keep_marks,
                column: self.column.clone(),
            },
            assignment: assignment_name(&self.problem),
            shard: self.shard,
            explain: self.explain.then(|| self.search.options()),
            diagnoses: self.explain && self.diagnosis.is_on(),
            similar: self.similar.then(|| SimilarOptions {
                starter: self.starter.clone(),
                earlier: self.earlier.clone(),
                listing: Listing::StandingOut,
            }),
            export_for_one: self.exports.for_one_submission(),
        };
        let private = class_options.private_paths();
        if self.dry_run {
            let session =
                start::session(&self.problem, &options, Purpose::Grade, private, console)?;
            let preview = class::preview(&session, &class_options)?;
            let mut page = console.page();
            page.preview(&preview);
            console.show(&page)?;
            return Ok(Exit::Passed);
        }
        self.exports.around(console, |console| {
            let mut session =
                start::session(&self.problem, &options, Purpose::Grade, private, console)?;
            let mut graded = class::grade(&mut session, &class_options)?;
            for (info, problem) in graded.report.problems.iter_mut().zip(&session.problems) {
                info.command = Some(self.run_command(&problem.location.argument));
            }
            self.present(&graded, console)
        })
    }

    /// The start of the command that grades one submission as this class was graded.
    fn run_command(&self, problem: &str) -> String {
        let mut words = vec![problem.to_owned()];
        words.extend(self.common.verdict_flags());
        format!("gradekit run {}", super::run::shell_words(words))
    }

    /// The marks are printed even where a file could not be written.
    fn present(&self, graded: &GradedClass, console: &Console) -> Result<Exit> {
        let report = &graded.report;
        let filled = graded.out.write(report, console);
        let exported = self.exports.write(report, console);
        let written = filled.and(exported);

        let mut page = console.page();
        page.questions_of(report);
        if console.flags.quiet {
            page.class_summary(report);
        } else {
            page.moved_marks(&graded.earlier_marks, report);
            page.class(report, console.flags.verbose);
            page.similarity(report);
            page.cases_run(graded.cases_run, report);
            if written.is_ok() {
                page.out_folder(graded.out.path(), report);
            }
        }
        let has_failed = self.strict && !graded.undecided.is_empty();
        if has_failed {
            page.undecided(&graded.undecided);
        }
        console.show(&page)?;
        written?;
        if let Some(cause) = &graded.explain_failure {
            return Err(Error::internal(format!(
                "the marks are complete, but --explain stopped: {cause}"
            )));
        }
        Ok(Exit::of(report, has_failed))
    }
}
