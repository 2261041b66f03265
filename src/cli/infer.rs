//! `gradekit infer`.

use std::fs::File;
use std::io::Write;
use std::path::PathBuf;

use super::Exit;
use super::console::Console;
use crate::error::{Context, Result, refuse};
use crate::input_format::{Inferred, USUAL_SAMPLE_BYTES};
use crate::problem::{FORMAT_FILE, Problem};
use crate::report::terminal::{BOLD, YELLOW};
use crate::text;
use crate::workflow::{Options, ProblemSet, Purpose, infer};

/// A saved format validates every case, so it is worth some seconds to study more of them.
const SAMPLE_BYTES_TO_SAVE: usize = 24 << 20;

/// Print the input format that a problem's inputs follow
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gradekit infer my-problem
  gradekit infer my-problem --write")]
pub struct Args {
    /// A problem
    problem: PathBuf,
    /// Save it as the problem's input.format, unless there is one
    #[arg(long)]
    write: bool,
}

impl Args {
    pub fn run(&self, console: &Console) -> Result<Exit> {
        let set = ProblemSet::load(
            &self.problem,
            &Options::default(),
            Purpose::Inspect,
            console,
        )?;
        let [problem] = &set.problems[..] else {
            refuse!(
                "{} holds several problems; name one of them",
                self.problem.display()
            );
        };
        let mut sample_bytes = USUAL_SAMPLE_BYTES;
        if self.write {
            check_can_save(problem)?;
            sample_bytes = SAMPLE_BYTES_TO_SAVE;
        }
        let cases = infer::plain_cases(problem).len();
        let Some(inferred) = infer::from_sample(problem, sample_bytes)? else {
            let mut page = console.page();
            let inputs = text::count(cases, "input");
            let message =
                format!("no format was found for its {inputs}; write {FORMAT_FILE} by hand");
            page.prose(
                &format!("{}: ", text::one_line(problem.name())),
                BOLD,
                &message,
            );
            console.show(&page)?;
            return Ok(Exit::Failed);
        };
        let declaration = declaration(&inferred, cases);
        console.write(text::escape_controls(&declaration).as_bytes())?;
        if self.write {
            save(problem, &inferred, &declaration, console)?;
        }
        Ok(Exit::Passed)
    }
}

/// The format, under a comment that says what it rests on.
fn declaration(inferred: &Inferred, cases: usize) -> String {
    let mut basis = text::count(cases, "input");
    if inferred.studied < cases {
        basis = format!("{} of {basis}", inferred.studied);
    }
    format!(
        "# Inferred from {basis}. Check its ranges and rules against the statement.\n{}",
        inferred.format
    )
}

fn check_can_save(problem: &Problem) -> Result<()> {
    problem.location.require_writable()?;
    let path = problem.root().join(FORMAT_FILE);
    if path.symlink_metadata().is_ok() {
        refuse!(
            "{} exists already; remove it, or drop --write",
            path.display()
        );
    }
    Ok(())
}

fn save(
    problem: &Problem,
    inferred: &Inferred,
    declaration: &str,
    console: &Console,
) -> Result<()> {
    let misfits = infer::misfits(problem, inferred)?;
    let path = problem.root().join(FORMAT_FILE);
    let mut file = File::create_new(&path).writing(&path)?;
    file.write_all(declaration.as_bytes()).writing(&path)?;
    let mut page = console.page();
    page.prose("new     ", YELLOW, FORMAT_FILE);
    if let Some(first) = misfits.first() {
        let message = format!(
            "it rejects {}, such as {}, for stray blanks or line ends or for values that were not \
             studied; `gradekit verify` shows where",
            text::count(misfits.len(), "case"),
            text::one_line(&first.name)
        );
        page.prose("check   ", YELLOW, &message);
    }
    console.show(&page)
}
