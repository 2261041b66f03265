//! `gradekit try`. Standard output carries the program's output and nothing else.

use std::io::{self, BufRead, IsTerminal, Write};
use std::path::{Path, PathBuf};

use super::console::Console;
use super::flags::{Common, Diagnosis};
use super::{Exit, paste, start};
use crate::error::{Context, Result, refuse};
use crate::files::{self, Blob};
use crate::judge::Tryout;
use crate::model::{MB, Size, Verdict};
use crate::report::terminal::{BOLD, DIM, paint};
use crate::sandbox::LONG_STDERR;
use crate::text;
use crate::workflow::{ProblemSet, Purpose, Session, tryout};

const LARGEST_INPUT: u64 = 1024 * MB;

/// Run a program on an input that has no answer, and show all that it prints
#[derive(clap::Args)]
#[command(
    allow_missing_positional = true,
    after_help = "\
Examples:
  gradekit try sum.py
  gradekit try 2178 maze.cpp --input big.txt > out.txt
  gradekit try 2178 maze.cpp --case sample/1"
)]
pub struct Args {
    /// The problem whose limits and files apply [default: none]
    problem: Option<PathBuf>,
    /// A source file, a folder of sources or an executable
    submission: PathBuf,
    /// The input [default: standard input]
    #[arg(long, value_name = "FILE", conflicts_with = "cases")]
    input: Option<PathBuf>,
    #[command(flatten)]
    diagnosis: Diagnosis,
    #[command(flatten)]
    common: Common,
}

impl Args {
    pub fn run(&self, console: &mut Console) -> Result<Exit> {
        console.stdout_is_taken = true;
        let console = &*console;
        let options = self.common.options();
        if self.problem.is_none() && !options.cases.is_empty() {
            refuse!("--case picks one of a problem's cases; name the problem before the program");
        }
        let load = |problem: &Path| ProblemSet::load(problem, &options, Purpose::Fill, console);
        // Ctrl-C at the prompt must leave no temporary folder, so that one goes at once.
        let mut set = match &self.problem {
            Some(problem) => load(problem)?,
            None => load(&start::BlankProblem::new("try")?.folder)?,
        };
        let submission = tryout::read_submission(&set, &self.submission, &options)?;
        let input = match &self.input {
            Some(file) => Some(files::read(file, LARGEST_INPUT)?.into()),
            None if options.cases.is_empty() => Some(paste::read("the input", "--input", console)?),
            None => None,
        };
        let blank;
        if self.problem.is_none() {
            blank = start::BlankProblem::new("try")?;
            set = load(&blank.folder)?;
        }

        let private = vec![self.submission.clone()];
        let cancel = start::cancel_on_signals()?;
        let mut session = Session::start(set, &options, private, cancel, console)?;
        session.warn_of_weak_isolation();
        let diagnoses = self.diagnosis.is_on() && !console.flags.quiet;
        let tried = tryout::try_out(&mut session, &submission, input, diagnoses, |it| {
            show(it, console)
        })?;
        let mut page = console.page();
        if !console.flags.quiet {
            page.advice(&tried.grade, None);
        }
        console.show(&page)?;
        Ok(match tried.grade.verdict() {
            Verdict::Accepted => Exit::Passed,
            Verdict::JudgeError => Exit::OurFailure,
            _ => Exit::Failed,
        })
    }
}

fn show(tried: &Tryout, console: &Console) -> Result<()> {
    // This takes a progress bar off the screen.
    console.show(&console.page())?;
    show_output(&tried.output, console)?;
    let mut page = console.page();
    if !tried.stderr.is_empty() {
        show_stderr(tried, console)?;
        if !tried.stderr.ends_with(b"\n") {
            page.line("");
        }
    }
    if tried.stderr.len() > LONG_STDERR {
        let kept = Size(LONG_STDERR as u64);
        let note = format!("standard error is longer than {kept}, so its middle is left out");
        page.prose("note: ", BOLD, &note);
    }
    page.ending(&tried.grade);
    console.show(&page)
}

fn show_output(output: &Blob, console: &Console) -> Result<()> {
    let mut reader = output.buffered();
    if io::stdout().is_terminal() {
        for line in reader.split(b'\n') {
            let line = line.trying_to("read the program's output")?;
            console.write((text::escape_controls(line) + "\n").as_bytes())?;
        }
        return Ok(());
    }
    loop {
        let chunk = reader.fill_buf().trying_to("read the program's output")?;
        if chunk.is_empty() {
            return Ok(());
        }
        console.write(chunk)?;
        let length = chunk.len();
        reader.consume(length);
    }
}

fn show_stderr(tried: &Tryout, console: &Console) -> Result<()> {
    let mut stderr = io::stderr();
    // There is nowhere left to report a failure of either write.
    if stderr.is_terminal() {
        let mut page = console.page();
        page.line(paint(DIM, "standard error:"));
        console.show(&page)?;
        let _ = stderr.write_all(tried.stderr_as_text().as_bytes());
    } else {
        let _ = stderr.write_all(&tried.stderr);
    }
    Ok(())
}
