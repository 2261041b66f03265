//! `gradekit init` and `gradekit add`.

use std::io::{IsTerminal, Read};
use std::path::{Path, PathBuf};

use super::Exit;
use super::console::Console;
use super::flags::Common;
use super::session::{self, Purpose, Session};
use crate::error::{Context, Result, refuse};
use crate::files::Blob;
use crate::model::{MB, Mode, Size};
use crate::problem::{self, LoadOptions, Problem};
use crate::report::terminal::BOLD;
use crate::text;
use crate::workflow::scaffold;

const LARGEST_INPUT: u64 = 256 * MB;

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
        let mut page = console.page();
        page.prose(
            "made ",
            BOLD,
            &format!(
                "{} in {}; start with problem.toml, and try:",
                text::count(made.len(), "file"),
                self.dir.display()
            ),
        );
        let folder = text::shell_word(&self.dir.to_string_lossy());
        ["run", "verify"]
            .iter()
            .for_each(|command| page.line(format!("  gradekit {command} {folder}")));
        console.show(&page).map(|()| Exit::Passed)
    }
}

impl AddArgs {
    pub fn run(&self, console: &Console) -> Result<Exit> {
        // Before anyone types an input, and before Ctrl-C is ours to handle.
        let (problems, _) = session::load(&self.problem, &self.common, Purpose::Fill, console)?;
        let place = scaffold::place_for(&problems[0], self.name.as_deref())?;
        let is_exact = problems[0].rules.comparison.mode == Mode::Exact;
        let tidy = |text: Blob, origin: &Path| {
            if is_exact {
                Ok(text)
            } else {
                text.cleaned().reading(origin)
            }
        };
        let from_file = self
            .answer_file
            .as_ref()
            .map(|file| tidy(Blob::open(file).reading(file)?, file))
            .transpose()?;
        let answer = from_file.or(self.answer.as_ref().map(|text| {
            format!("{}\n", text.trim_end_matches('\n'))
                .into_bytes()
                .into()
        }));
        let input = tidy(read_input(console)?.into(), "standard input".as_ref())?;

        let session = Session::open(
            &self.problem,
            &self.common,
            Purpose::Fill,
            Vec::new(),
            console,
        )?;
        let judge = session.only_judge()?;
        let answer = scaffold::add_case(&judge, &place, input, answer)?;
        let mut page = console.page();
        page.prose(
            "saved ",
            BOLD,
            &format!("{} and {}", place[0].display(), place[1].display()),
        );
        page.block(
            "expected",
            &text::first_lines(
                &text::escape_controls(answer.head(4096).trying_to("read the answer")?),
                5,
                200,
            ),
        );
        warn_if_broken(judge.problem, console);
        console.show(&page).map(|()| Exit::Passed)
    }
}

fn read_input(console: &Console) -> Result<Vec<u8>> {
    if std::io::stdin().is_terminal() {
        console.write(b"Type or paste the input, then press Ctrl-D.\n")?;
    }
    let mut input = Vec::new();
    std::io::stdin()
        .take(LARGEST_INPUT + 1)
        .read_to_end(&mut input)
        .reading("standard input".as_ref())?;
    if input.is_empty() || input.len() as u64 > LARGEST_INPUT {
        refuse!(
            "standard input must hold the case's input, of at most {}",
            Size(LARGEST_INPUT)
        );
    }
    Ok(input)
}

/// A new case may belong to no group.
pub fn warn_if_broken(problem: &Problem, console: &Console) {
    if let Err(fault) = problem::load(problem.location.clone(), &LoadOptions::default()) {
        console.warn(&format!(
            "the problem needs a change before it can be graded: {}",
            fault.to_string().lines().next().unwrap_or_default()
        ));
    }
}
