//! `gradekit init` and `gradekit add`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::console::Console;
use super::flags::Common;
use super::{Exit, paste, start};
use crate::error::{Context, Result, refuse};
use crate::files::{self, Blob};
use crate::model::{ExpectedExit, Mode, Warning};
use crate::problem::{self, LoadOptions, Problem};
use crate::report::terminal::{BOLD, Page};
use crate::text;
use crate::workflow::new_folder::NewFolder;
use crate::workflow::record::{Extras, record};
use crate::workflow::{Events, ProblemSet, Purpose, scaffold};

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

/// Save a pasted or piped input as a new case
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gradekit add sum
  gradekit add problems/week1 < input.txt
  gradekit add problems/week1 sample/2 --answer 42 < input.txt
  gradekit add problems/copy --arg in.txt --arg out.txt --file in.txt --writes out.txt")]
pub struct AddArgs {
    /// The problem's folder, which is made if there is none
    problem: PathBuf,
    /// The case's name, such as sample/2 [default: the next free number]
    name: Option<String>,
    /// The expected output [default: the reference's, or else a second paste]
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    answer: Option<String>,
    /// A file with the expected output
    #[arg(long, value_name = "FILE", conflicts_with = "answer")]
    answer_file: Option<PathBuf>,
    /// An argument for the program; repeat it for more
    #[arg(long = "arg", value_name = "WORD", allow_hyphen_values = true)]
    args: Vec<String>,
    /// A file for the program's working folder, under its own name or as NAME
    #[arg(long = "file", value_name = "[NAME=]FILE", value_parser = placed_file)]
    files: Vec<(String, PathBuf)>,
    /// A file that the program must write, as the reference does
    #[arg(long, value_name = "NAME", value_parser = working_name)]
    writes: Vec<String>,
    /// The exit code that passes: a number, nonzero or any
    #[arg(long, value_name = "CODE")]
    exit: Option<ExpectedExit>,
    /// Expect the reference's standard error too
    #[arg(long)]
    stderr: bool,
    #[command(flatten)]
    common: Common,
}

fn placed_file(text: &str) -> Result<(String, PathBuf), String> {
    match text.split_once('=') {
        Some((name, file)) => Ok((working_name(name)?, file.into())),
        None => Ok((working_name(&files::file_name(text.as_ref()))?, text.into())),
    }
}

fn working_name(name: &str) -> Result<String, String> {
    if name.split('/').any(|part| matches!(part, "" | "." | "..")) {
        return Err("write a name in the working folder, such as out.txt".to_owned());
    }
    Ok(name.to_owned())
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
        let new_folder = NewFolder::make(&self.problem)?;
        let set = ProblemSet::load(&self.problem, &options, Purpose::Fill, console)?;
        // Ctrl-C at the prompt must leave no empty folder, so it is made again afterwards.
        drop(new_folder);
        let problem = &set.problems[0];
        let place = scaffold::place_for(problem, self.name.as_deref())?;
        let extras = self.extras()?;
        let is_pair = extras == Extras::default();
        let (input, answer) = self.read_case(problem, is_pair, console)?;

        let new_folder = NewFolder::make(&self.problem)?;
        let session = start::session(&self.problem, &options, Purpose::Fill, Vec::new(), console)?;
        let judge = session.only_judge()?;
        let mut table = None;
        let answer = if is_pair {
            scaffold::add_case(&judge, &place, input, answer)?
        } else {
            let recorded = record(&judge, &place, input, answer, &extras)?;
            table = Some(recorded.table);
            recorded.answer
        };
        let start = text::escape_controls(answer.head(SHOWN_BYTES).trying_to("read the answer")?);
        let mut page = console.page();
        if new_folder.is_some() {
            page.prose(
                "made ",
                BOLD,
                &format!("the folder {}", self.problem.display()),
            );
        }
        say_saved(&place, &mut page);
        if let Some(table) = table {
            page.block("added to problem.toml", &table);
        }
        page.block(
            "expected",
            &text::first_lines(&start, SHOWN_LINES, SHOWN_COLUMNS),
        );
        say_next(judge.problem, &mut page);
        warn_if_broken(judge.problem, console);
        console.show(&page)?;
        Ok(Exit::Passed)
    }

    /// The input, and the answer unless the reference is to give it.
    fn read_case(
        &self,
        problem: &Problem,
        is_pair: bool,
        console: &Console,
    ) -> Result<(Blob, Option<Blob>)> {
        let mut answer = self.given_answer(problem)?;
        let wants_pattern = problem.rules.comparison.mode == Mode::Regex;
        let must_ask = answer.is_none() && (wants_pattern || problem.authoring.reference.is_none());
        if must_ask && !paste::is_possible() {
            if wants_pattern {
                refuse!("this problem's expected outputs are patterns; give one with --answer");
            }
            refuse!(
                "{} has no reference solution to give the answer; give it with --answer TEXT or \
                 --answer-file FILE",
                problem.location.argument
            );
        }
        if self.stderr || !self.writes.is_empty() {
            problem.require_reference()?;
        }

        let origin = Path::new("standard input");
        let input = paste::read("the input", "`< FILE`", console)?;
        if is_pair && input.len() == 0 {
            refuse!("standard input must hold the case's input, and it is empty");
        }
        if must_ask {
            let what = if wants_pattern {
                "the expected output's pattern"
            } else {
                "the expected output"
            };
            let pasted = paste::read(what, "--answer-file", console)?;
            // It is more likely one Ctrl-D too many than a program that is to print nothing.
            if pasted.len() == 0 {
                refuse!(
                    "no expected output was given, so nothing was saved; for an empty one, use --answer ''"
                );
            }
            answer = Some(tidy(pasted, origin, problem)?);
        }
        Ok((tidy(input, origin, problem)?, answer))
    }

    fn extras(&self) -> Result<Extras> {
        let files: BTreeMap<_, _> = self.files.iter().cloned().collect();
        if files.len() < self.files.len() {
            refuse!("two --file have the same name; write one as NAME=FILE");
        }
        Ok(Extras {
            args: self.args.clone(),
            files,
            writes: self.writes.clone(),
            exit: self.exit,
            judges_stderr: self.stderr,
        })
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

/// Who has a reference is setting the problem, and who has none is solving it.
fn say_next(problem: &Problem, page: &mut Page) {
    let folder = text::shell_word(&problem.location.argument);
    let command = match problem.authoring.reference {
        Some(_) => format!("gradekit verify {folder}"),
        None => format!("gradekit run {folder} PROGRAM"),
    };
    page.command("next:", &command);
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
