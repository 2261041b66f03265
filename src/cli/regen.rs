//! `gradekit regen` and `gradekit gen`.

use std::path::PathBuf;

use super::Exit;
use super::console::Console;
use super::flags::Common;
use super::session::{self, Purpose, Session};
use crate::error::{Result, refuse};
use crate::judge::Judge;
use crate::report::terminal::{BOLD, YELLOW};
use crate::text;
use crate::workflow::changes::{Change, Kind};
use crate::workflow::{generate, regen};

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
  gradekit gen problems --check")]
pub struct GenArgs {
    /// A problem, or a folder of problems
    problem: PathBuf,
    /// Write nothing, and exit with 1 where a case is stale or missing
    #[arg(long)]
    check: bool,
    #[command(flatten)]
    common: Common,
}

impl RegenArgs {
    pub fn run(&self, console: &Console) -> Result<Exit> {
        let mut session = Session::open(
            &self.problem,
            &self.common,
            Purpose::Inspect,
            self.with.iter().cloned().collect(),
            console,
        )?;
        let chosen = self
            .with
            .as_ref()
            .map(|name| session::submission(name, &self.common))
            .transpose()?;
        if chosen.is_some() {
            session.only_judge()?;
        }
        // Timing the solutions would need the very answers that are about to be written.
        session
            .problems
            .iter_mut()
            .for_each(|problem| _ = problem.allow_any_time());
        session
            .problems
            .retain(|problem| !session.is_set || problem.rules.checking.is_batch());
        update(&session, self.check, console, |judge| {
            regen::regenerate(
                judge,
                chosen
                    .as_ref()
                    .map_or_else(|| judge.problem.require_reference(), Ok)?,
                self.check,
                console,
            )
        })
    }
}

impl GenArgs {
    pub fn run(&self, console: &Console) -> Result<Exit> {
        if !self.common.cases.is_empty() {
            refuse!("gen makes all the cases or none; drop --case");
        }
        let mut session = Session::open(
            &self.problem,
            &self.common,
            Purpose::Fill,
            Vec::new(),
            console,
        )?;
        if session
            .problems
            .iter()
            .any(|problem| !problem.authoring.batches.is_empty())
        {
            session
                .problems
                .retain(|problem| !problem.authoring.batches.is_empty());
        }
        update(&session, self.check, console, |judge| {
            generate::generate(judge, self.check, console)
        })
    }
}

fn update(
    session: &Session,
    only_check: bool,
    console: &Console,
    job: impl Fn(&Judge<'_>) -> Result<Vec<Change>>,
) -> Result<Exit> {
    let mut exit = Exit::Passed;
    for judge in session.judges() {
        let problem = judge.problem;
        if !only_check {
            problem.location.require_writable()?;
        }
        let changes = job(&judge)?;
        judge
            .warning()
            .iter()
            .for_each(|warning| console.warn(warning));
        let mut page = console.page();
        for (index, change) in changes.iter().enumerate().filter(|_| !console.flags.quiet) {
            let labels = match change.kind {
                Kind::New => ["new     ", "missing "],
                Kind::Changed => ["changed ", "stale   "],
                Kind::Removed => ["removed ", "unused  "],
            };
            page.prose(
                labels[usize::from(only_check)],
                YELLOW,
                &change
                    .path
                    .strip_prefix(problem.root())
                    .unwrap_or(&change.path)
                    .to_string_lossy(),
            );
            let difference = change
                .difference
                .as_ref()
                .filter(|_| index < MOST_DIFFS || console.flags.verbose);
            difference.iter().for_each(|difference| {
                page.diff(difference, &problem.presentation, ["old", "new"])
            });
        }
        let outcome = match (changes.len(), only_check) {
            (0, _) => "every file is up to date".to_owned(),
            (count, true) => format!(
                "{} out of date; run this again without --check",
                text::count(count, "file")
            ),
            (count, false) => format!("{} changed", text::count(count, "file")),
        };
        page.prose(
            &format!("{}: ", text::one_line(problem.name())),
            BOLD,
            &outcome,
        );
        console.show(&page)?;
        if only_check && !changes.is_empty() {
            exit = Exit::Failed;
        }
    }
    Ok(exit)
}
