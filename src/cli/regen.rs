//! `gradekit regen` and `gradekit gen`.

use std::path::PathBuf;

use super::console::Console;
use super::flags::Common;
use super::{Exit, start};
use crate::error::{Context, Result, refuse};
use crate::problem::Problem;
use crate::report::terminal::{BOLD, Page, YELLOW};
use crate::text;
use crate::workflow::changes::{Change, Kind};
use crate::workflow::regen::Stale;
use crate::workflow::{Purpose, generate, update};

/// Without `--verbose`, further changes are only named.
const MOST_DIFFS: usize = 5;

/// Write the expected outputs from the reference solution, all or nothing
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gradekit regen problems/2178
  gradekit regen my-problem --with solution.py --check")]
pub struct RegenArgs {
    /// A problem, or a folder of problems
    problem: PathBuf,
    /// Use this solution instead of the reference
    #[arg(long, value_name = "SUBMISSION")]
    with: Option<PathBuf>,
    /// Write nothing, and exit with 1 where an output is stale or missing
    #[arg(long)]
    check: bool,
    #[command(flatten)]
    common: Common,
}

/// Write the cases that [[generate]] describes, all or nothing
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gradekit gen problems/2178
  gradekit gen problems --check
  gradekit gen problems/2178 --print --seed 7 --size 5")]
pub struct GenArgs {
    /// A problem, or a folder of problems
    problem: PathBuf,
    /// Write nothing, and exit with 1 where a case is stale or missing
    #[arg(long)]
    check: bool,
    /// Print one input, from the generator or input.format, and write nothing
    #[arg(long, conflicts_with = "check")]
    print: bool,
    /// The seed of the printed input
    #[arg(long, value_name = "N", requires = "print", default_value_t = 1)]
    seed: u32,
    /// The size of the printed input [default: the generator's, or 100]
    #[arg(long, value_name = "N", requires = "print", value_parser = clap::value_parser!(u64).range(1..))]
    size: Option<u64>,
    #[command(flatten)]
    common: Common,
}

impl RegenArgs {
    pub fn run(&self, console: &Console) -> Result<Exit> {
        let options = self.common.options();
        let private = self.with.iter().cloned().collect();
        let mut session =
            start::session(&self.problem, &options, Purpose::Rewrite, private, console)?;
        let mut printer = ChangePrinter::new(self.check, console);
        update::answers(
            &mut session,
            self.with.as_deref(),
            self.check,
            &mut |problem, done| printer.show(problem, &done.changes, &done.stale),
        )?;
        Ok(printer.exit)
    }
}

impl GenArgs {
    pub fn run(&self, console: &Console) -> Result<Exit> {
        let options = self.common.options();
        if !options.cases.is_empty() {
            refuse!("gen makes all the cases or none; drop --case");
        }
        let mut session =
            start::session(&self.problem, &options, Purpose::Fill, Vec::new(), console)?;
        if self.print {
            let input = generate::one_input(&session.only_judge()?, self.seed, self.size)?;
            console.write(&input.head(input.len()).trying_to("read the input")?)?;
            return Ok(Exit::Passed);
        }
        let mut printer = ChangePrinter::new(self.check, console);
        update::cases(&mut session, self.check, &mut |problem, changes| {
            printer.show(problem, &changes, &[])
        })?;
        Ok(printer.exit)
    }
}

fn show_stale(problem: &Problem, stale: &[Stale], page: &mut Page) {
    for text in stale {
        let file = text.path.strip_prefix(problem.root()).unwrap_or(&text.path);
        let place = format!("{} of {}, in {}", text.part, text.case, file.display());
        page.prose("by hand ", YELLOW, &place);
        if let Some(difference) = &text.difference {
            page.diff(difference, &problem.presentation, ["old", "new"]);
        }
    }
}

/// Prints each problem's changes, and keeps the exit code that they add up to.
struct ChangePrinter<'a> {
    only_check: bool,
    console: &'a Console,
    exit: Exit,
}

impl<'a> ChangePrinter<'a> {
    fn new(only_check: bool, console: &'a Console) -> Self {
        Self {
            only_check,
            console,
            exit: Exit::Passed,
        }
    }

    fn show(&mut self, problem: &Problem, changes: &[Change], stale: &[Stale]) -> Result<()> {
        let flags = self.console.flags;
        let mut page = self.console.page();
        let listed = if flags.quiet { &[] } else { changes };
        for (index, change) in listed.iter().enumerate() {
            let name = change
                .path
                .strip_prefix(problem.root())
                .unwrap_or(&change.path);
            page.prose(self.label(change.kind), YELLOW, &name.to_string_lossy());
            if let Some(difference) = &change.difference
                && (index < MOST_DIFFS || flags.verbose)
            {
                page.diff(difference, &problem.presentation, ["old", "new"]);
            }
        }
        let files = text::count(changes.len(), "file");
        let mut summary = if changes.is_empty() && !stale.is_empty() {
            "no file to write".to_owned()
        } else if changes.is_empty() {
            "every file is up to date".to_owned()
        } else if self.only_check {
            self.exit = Exit::Failed;
            format!("{files} out of date; run this again without --check")
        } else {
            format!("{files} changed")
        };
        if !stale.is_empty() {
            self.exit = Exit::Failed;
            summary += &format!("; {} to change by hand", text::count(stale.len(), "text"));
            if !flags.quiet {
                show_stale(problem, stale, &mut page);
            }
        }
        page.prose(
            &format!("{}: ", text::one_line(problem.name())),
            BOLD,
            &summary,
        );
        self.console.show(&page)
    }

    fn label(&self, kind: Kind) -> &'static str {
        match kind {
            Kind::New if self.only_check => "missing ",
            Kind::Changed if self.only_check => "stale   ",
            Kind::Removed if self.only_check => "unused  ",
            Kind::New => "new     ",
            Kind::Changed => "changed ",
            Kind::Removed => "removed ",
        }
    }
}
