//! Standard output and error: colour, width, progress, and a reader that has gone away.

use std::io::{self, IsTerminal, Write};
use std::sync::OnceLock;

use anstream::AutoStream;
use clap::ColorChoice;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::error::{Context, Error, Result};
use crate::model::{Presentation, Show, Warning};
use crate::report::terminal::{BOLD, Page, RED, YELLOW, paint};
use crate::text;
use crate::workflow::{Event, Events, Stage};

/// For a pipe or a file, which has no width of its own.
const USUAL_COLUMNS: usize = 80;
const REDRAWS_PER_SECOND: u8 = 10;

#[derive(clap::Args, Clone, Copy)]
#[command(next_help_heading = "Output")]
#[group(id = "output")]
pub struct Flags {
    /// When to use colour; `auto` also respects NO_COLOR
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto")]
    color: ColorChoice,
    /// Print only the summary
    #[arg(short, long, global = true, conflicts_with = "verbose")]
    pub quiet: bool,
    /// Print every case
    #[arg(short, long, global = true)]
    pub verbose: bool,
}

pub struct Console {
    pub flags: Flags,
    /// An export goes to standard output, so all else goes to standard error.
    pub stdout_is_taken: bool,
    bar: OnceLock<ProgressBar>,
}

impl Console {
    pub fn new(flags: Flags) -> Self {
        Self {
            flags,
            stdout_is_taken: false,
            bar: OnceLock::new(),
        }
    }

    fn colors(&self) -> anstream::ColorChoice {
        match self.flags.color {
            ColorChoice::Auto => anstream::ColorChoice::Auto,
            ColorChoice::Always => anstream::ColorChoice::Always,
            ColorChoice::Never => anstream::ColorChoice::Never,
        }
    }

    /// An empty page of the terminal's width.
    pub fn page(&self) -> Page {
        let chosen = std::env::var("COLUMNS").ok().and_then(|it| it.parse().ok());
        let measured = || {
            let (width, _) = terminal_size::terminal_size_of(io::stdout())?;
            Some(usize::from(width.0))
        };
        Page::new(chosen.or_else(measured).unwrap_or(USUAL_COLUMNS))
    }

    /// A problem's own presentation, unless `--quiet` or `--verbose` overrules it.
    pub fn presentation(&self, usual: Presentation) -> Presentation {
        let show = if self.flags.quiet {
            Show::Summary
        } else if self.flags.verbose {
            Show::All
        } else {
            usual.show
        };
        Presentation { show, ..usual }
    }

    pub fn show(&self, page: &Page) -> Result<()> {
        if self.stdout_is_taken {
            self.write_to_stderr(&page.text);
            return Ok(());
        }
        self.clear_progress();
        // Stripping colours piece by piece would write piece by piece.
        let colors = AutoStream::new(io::stdout(), self.colors()).current_choice();
        let mut text = AutoStream::new(Vec::new(), colors);
        text.write_all(page.text.as_bytes())
            .trying_to("format the report")?;
        self.write(&text.into_inner())
    }

    /// Writes to standard output. A reader that has seen enough, such as `head`, is no failure.
    pub fn write(&self, bytes: &[u8]) -> Result<()> {
        let mut stdout = io::stdout();
        match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
            Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            written => written.trying_to("write to standard output"),
        }
    }

    /// Asks a person for something, on standard error, where a pipe does not take it.
    pub fn prompt(&self, request: &str) {
        self.write_to_stderr(&format!("{}\n", paint(BOLD, request)));
    }

    pub fn error(&self, error: &Error) {
        let label = paint(RED.bold(), "error:");
        // One error may list several faults, each under a label of its own.
        let message = text::escape_controls(error.to_string());
        let message = message.replace("\nerror:", &format!("\n{label}"));
        self.write_to_stderr(&format!("{label} {message}\n"));
    }

    fn write_to_stderr(&self, text: &str) {
        self.clear_progress();
        // There is nowhere left to report a failure.
        let _ = AutoStream::new(io::stderr(), self.colors()).write_all(text.as_bytes());
    }

    fn show_warning(&self, warning: &Warning) {
        let mut page = self.page();
        page.prose("warning: ", YELLOW.bold(), &warning.to_string());
        self.write_to_stderr(&page.text);
    }

    fn start_progress(&self, stage: Stage<'_>, steps: usize) {
        if self.flags.quiet || !io::stderr().is_terminal() {
            return;
        }
        let bar = self.bar.get_or_init(|| {
            let target = ProgressDrawTarget::stderr_with_hz(REDRAWS_PER_SECOND);
            ProgressBar::with_draw_target(None, target)
        });
        let style = ProgressStyle::with_template("{msg} [{bar:24}] {pos}/{len}, {eta} left")
            .unwrap_or_else(|_| ProgressStyle::default_bar());
        bar.set_style(style.progress_chars("=> "));
        bar.reset();
        bar.set_length(steps as u64);
        bar.set_message(label(stage).to_owned());
    }

    fn clear_progress(&self) {
        if let Some(bar) = self.bar.get() {
            bar.finish_and_clear();
        }
    }
}

impl Events for Console {
    fn send(&self, event: Event<'_>) {
        match event {
            Event::StageBegan { stage, steps } => self.start_progress(stage, steps),
            Event::StepsDone(steps) => {
                if let Some(bar) = self.bar.get() {
                    bar.inc(steps as u64);
                }
            }
            Event::Warning(warning) => self.show_warning(&warning),
            Event::DownloadRead { .. } if self.flags.quiet => {}
            Event::DownloadRead {
                path,
                layout,
                hand_ins,
            } => {
                let hand_ins = text::count(hand_ins, "hand-in");
                let mut page = self.page();
                page.prose(
                    "read ",
                    BOLD,
                    &format!("{} as {layout}: {hand_ins}", path.display()),
                );
                page.gap();
                // An output that fails here fails again with the report, which says so.
                let _ = self.show(&page);
            }
        }
    }
}

fn label(stage: Stage<'_>) -> &str {
    match stage {
        Stage::TimingSolutions => "timing the accepted solutions",
        Stage::Grading { problem } => problem,
        Stage::GradingClass => "grading",
        Stage::Explaining => "finding small inputs",
        Stage::Diagnosing => "looking for the line",
        Stage::Searching => "searching",
        Stage::Generating => "generating",
        Stage::Regenerating => "running the solution",
        Stage::CheckingCases => "checking the cases",
        Stage::RunningSolutions => "running the solutions",
    }
}
