//! `gradekit init` and `gradekit add`.

use std::io::{IsTerminal, Read};
use std::path::{Path, PathBuf};

use super::console::Console;
use super::flags::Common;
use super::{Exit, start};
use crate::error::{Context, Result, refuse};
use crate::files::Blob;
use crate::model::{MB, Mode, Size, Warning};
use crate::problem::{self, LoadOptions, Problem};
use crate::report::terminal::{BOLD, Page};
use crate::text;
use crate::workflow::{Events, ProblemSet, Purpose, scaffold};

const LARGEST_INPUT: u64 = 256 * MB;
/// Enough of a new answer is shown to see that it is the right one.
const SHOWN_BYTES: u64 = 4096;
const SHOWN_LINES: usize = 5;
const SHOWN_COLUMNS: usize = 200;

/// Start a small working problem, to be changed into your own
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gradekit init problems/week1")]
pub struct InitArgs {
    /// The problem's folder; nothing in it is overwritten
    dir: PathBuf,
}

/// Save standard input as a new case
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gradekit add problems/week1 < input.txt
  gradekit add problems/week1 sample/2 --answer 42 < input.txt")]
pub struct AddArgs {
    /// The problem's folder
    problem: PathBuf,
    /// The case's name, such as sample/2 [default: the next free number]
    name: Option<String>,
    /// The expected output [default: the reference's]
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    answer: Option<String>,
    /// A file with the expected output
    #[arg(long, value_name = "FILE", conflicts_with = "answer")]
    answer_file: Option<PathBuf>,
    #[command(flatten)]
    common: Common,
}

impl InitArgs {
    pub fn run(&self, console: &Console) -> Result<Exit> {
        let made = scaffold::init(&self.dir)?;
        let files = text::count(made.len(), "file");
        let folder = self.dir.to_string_lossy();
        let mut page = console.page();
        page.prose(
            "made ",
            BOLD,
            &format!("{files} in {folder}; start with problem.toml, and try:"),
        );
        for command in ["run", "verify"] {
            page.line(format!(
                "  gradekit {command} {}",
                text::shell_word(&folder)
            ));
        }
        console.show(&page)?;
        Ok(Exit::Passed)
    }
}

impl AddArgs {
    pub fn run(&self, console: &Console) -> Result<Exit> {
        // The name is checked before anyone types an input, and before Ctrl-C is ours to handle.
        let options = self.common.options();
        let set = ProblemSet::load(&self.problem, &options, Purpose::Fill, console)?;
        let problem = &set.problems[0];
        let place = scaffold::place_for(problem, self.name.as_deref())?;
        let answer = self.given_answer(problem)?;
        let input = tidy(read_input(console)?, Path::new("standard input"), problem)?;

        let session = start::session(&self.problem, &options, Purpose::Fill, Vec::new(), console)?;
        let judge = session.only_judge()?;
        let answer = scaffold::add_case(&judge, &place, input, answer)?;
        let start = text::escape_controls(answer.head(SHOWN_BYTES).trying_to("read the answer")?);
        let mut page = console.page();
        say_saved(&place, &mut page);
        page.block(
            "expected",
            &text::first_lines(&start, SHOWN_LINES, SHOWN_COLUMNS),
        );
        warn_if_broken(judge.problem, console);
        console.show(&page)?;
        Ok(Exit::Passed)
    }

    fn given_answer(&self, problem: &Problem) -> Result<Option<Blob>> {
        if let Some(file) = &self.answer_file {
            return Ok(Some(tidy(Blob::open(file).reading(file)?, file, problem)?));
        }
        let Some(text) = &self.answer else {
            return Ok(None);
        };
        let line = format!("{}\n", text.trim_end_matches('\n'));
        Ok(Some(line.into_bytes().into()))
    }
}

/// Mends the line endings of a text from `origin`, unless every byte counts in this problem.
fn tidy(text: Blob, origin: &Path, problem: &Problem) -> Result<Blob> {
    if problem.rules.comparison.mode == Mode::Exact {
        return Ok(text);
    }
    text.cleaned().reading(origin)
}

fn read_input(console: &Console) -> Result<Blob> {
    if std::io::stdin().is_terminal() {
        console.write(b"Type or paste the input, then press Ctrl-D.\n")?;
    }
    let mut input = Vec::new();
    std::io::stdin()
        .take(LARGEST_INPUT + 1)
        .read_to_end(&mut input)
        .reading(Path::new("standard input"))?;
    if input.is_empty() || input.len() as u64 > LARGEST_INPUT {
        refuse!(
            "standard input must hold the case's input, of at most {}",
            Size(LARGEST_INPUT)
        );
    }
    Ok(input.into())
}

pub fn say_saved(case: &scaffold::NewCase, page: &mut Page) {
    let files = format!("{} and {}", case.input.display(), case.answer.display());
    page.prose("saved ", BOLD, &files);
}

/// A new case may belong to no group.
pub fn warn_if_broken(problem: &Problem, console: &Console) {
    if let Err(error) = problem::load(problem.location.clone(), &LoadOptions::default()) {
        let message = error.to_string();
        let fault = message.lines().next().unwrap_or_default().to_owned();
        console.warn(Warning::ProblemNeedsChange { fault });
    }
}
