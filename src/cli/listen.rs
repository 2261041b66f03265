//! `gradekit listen`.

use std::path::{Path, PathBuf};

use super::console::Console;
use super::{Exit, start};
use crate::error::{Context, Error, Result};
use crate::report::terminal::paint;
use crate::report::terminal::{BOLD, DIM, GREEN, Page, YELLOW};
use crate::text;
use crate::workflow::listen::{Arrival, KNOWN_PORTS, Listener, Refusal, Remark, Saved, Task};

/// A fault in JSON may quote a whole value.
const FAULT_COLUMNS: usize = 200;

/// Make a problem folder of each problem that Competitive Companion sends
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gradekit listen
  gradekit listen contest --port 10045")]
pub struct Args {
    /// Where the folders go; nothing in it is overwritten [default: here]
    dir: Option<PathBuf>,
    /// The port on this machine; 0 takes any that is free
    #[arg(long, value_name = "N", default_value_t = KNOWN_PORTS[0])]
    port: u16,
}

/// How many problems of the latest contest have come.
#[derive(Default)]
struct Progress {
    batch: String,
    arrived: usize,
}

impl Progress {
    /// Counts `task`, and returns its title with its place in its contest.
    fn heading(&mut self, task: &Task) -> String {
        let Some(batch) = task.batch.as_ref().filter(|batch| batch.size > 1) else {
            return task.title();
        };
        if self.batch != batch.id {
            self.batch.clone_from(&batch.id);
            self.arrived = 0;
        }
        self.arrived += 1;
        format!("{} ({} of {})", task.title(), self.arrived, batch.size)
    }
}

impl Args {
    pub fn run(&self, console: &Console) -> Result<Exit> {
        let listener = Listener::open(self.port)?;
        let parent = self.dir.as_deref().unwrap_or(Path::new(""));
        std::fs::create_dir_all(parent).writing(parent)?;
        let cancel = start::cancel_on_signals()?;
        console.show(&greeting(listener.port, console))?;

        let mut progress = Progress::default();
        let mut last_refusal = None;
        listener.serve(parent, &cancel, |arrival| {
            let mut page = console.page();
            match arrival {
                Arrival::Saved(task, saved) => {
                    last_refusal = None;
                    page.line("");
                    say_saved(task, &progress.heading(task), &saved, &mut page);
                }
                Arrival::NotSaved(task, error) => {
                    let heading = progress.heading(task);
                    console.error(&Error::usage(format!("{heading} was not saved: {error}")));
                }
                // A page that keeps trying must not scroll the problems away.
                Arrival::Refused(refusal) if last_refusal.as_ref() == Some(&refusal) => {}
                Arrival::Refused(refusal) => {
                    page.prose("refused ", YELLOW.bold(), &refusal_words(&refusal));
                    last_refusal = Some(refusal);
                }
            }
            console.show(&page)
        })?;
        Ok(Exit::Interrupted)
    }
}

fn greeting(port: u16, console: &Console) -> Page {
    let mut page = console.page();
    page.line(format!(
        "{} on port {port}; Ctrl-C ends it",
        paint(BOLD, "listening")
    ));
    if !KNOWN_PORTS.contains(&port) {
        let note = format!("add {port} to \"Custom ports\" in Competitive Companion's options");
        page.prose("note: ", BOLD, &note);
    }
    page.prose(
        "",
        DIM,
        "Open a problem or a contest, and click Competitive Companion's green plus.",
    );
    page
}

fn say_saved(task: &Task, heading: &str, saved: &Saved, page: &mut Page) {
    let folder = saved.folder.to_string_lossy();
    if saved.is_new {
        page.prose("saved ", GREEN.bold(), &format!("{heading} in {folder}"));
        page.prose("  ", DIM, &contents(task));
    } else {
        page.prose(
            "kept ",
            BOLD,
            &format!("{folder} as it is: {heading} is there already"),
        );
    }
    for remark in task.remarks() {
        if saved.is_new || remark == Remark::Interactive {
            page.prose("note: ", YELLOW.bold(), remark_words(remark));
        }
    }
    // The folder keeps the name from passing for a flag.
    let start = if folder.starts_with('-') { "./" } else { "" };
    let folder = text::shell_word(&format!("{start}{folder}"));
    let command = if task.is_interactive() {
        format!("gradekit try {folder} PROGRAM")
    } else if task.samples().is_empty() {
        format!("gradekit add {folder} sample/")
    } else {
        format!("gradekit run {folder} PROGRAM")
    };
    page.command("next:", &command);
}

/// "2 samples, 1000 ms, 256 MB, reads in.txt".
fn contents(task: &Task) -> String {
    let mut parts = vec![text::count(task.samples().len(), "sample")];
    parts.extend(task.milliseconds().map(|it| format!("{it} ms")));
    parts.extend(task.megabytes().map(|it| format!("{it} MB")));
    parts.extend(task.input_file().map(|it| format!("reads {it}")));
    parts.extend(task.output_file().map(|it| format!("writes {it}")));
    parts.join(", ")
}

fn remark_words(remark: Remark) -> &'static str {
    match remark {
        Remark::Interactive => {
            "it is interactive, and cannot be graded without the judge's interactor, so it has no \
             cases. `try` runs a program on replies that you write beforehand"
        }
        Remark::NoSamples => "no sample came with it; paste one from the page",
        Remark::EmptyAnswer => "a sample's expected output is empty; check that against the page",
        Remark::NoTimeLimit => "no usable time limit came with it, so the default holds",
        Remark::NoMemoryLimit => "no usable memory limit came with it, so the default holds",
        Remark::TightMemory => {
            "even a small program may need more memory than this here; if so, raise `memory` in \
             its problem.toml"
        }
        Remark::FilesNotUsed => {
            "the judge's file names cannot be used here, so programs read standard input and \
             write standard output"
        }
    }
}

fn refusal_words(refusal: &Refusal) -> String {
    match refusal {
        Refusal::FromWebPage => "a request from a web page, and not from the extension".to_owned(),
        Refusal::NotPostOfJson => "a request that is no POST of application/json".to_owned(),
        Refusal::TooLarge => "a request that is too large".to_owned(),
        Refusal::Incomplete => "a request that did not arrive whole; send it again".to_owned(),
        Refusal::NotProblem(fault) => {
            format!(
                "a request that holds no problem: {}",
                text::clip(&text::one_line(fault), FAULT_COLUMNS)
            )
        }
    }
}
