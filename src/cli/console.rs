//! Standard output and error: colour, width, progress, and a reader that has gone away.

use std::io::{self, IsTerminal, Write};
use std::sync::OnceLock;

use anstream::AutoStream;
use clap::ColorChoice;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::error::{Context, Error, Result};
use crate::report::terminal::{Page, RED, YELLOW, paint};
use crate::text;
use crate::workflow::Progress;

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

    pub fn page(&self) -> Page {
        let chosen = std::env::var("COLUMNS")
            .ok()
            .and_then(|columns| columns.parse().ok());
        Page::new(
            chosen
                .or_else(|| Some(terminal_size::terminal_size_of(io::stdout())?.0.0.into()))
                .unwrap_or(80),
        )
    }

    pub fn show(&self, page: &Page) -> Result<()> {
        if self.stdout_is_taken {
            self.say(&page.text);
            return Ok(());
        }
        self.clear_progress();
        // Stripping colours piece by piece would write piece by piece.
        let mut text = AutoStream::new(
            Vec::new(),
            AutoStream::new(io::stdout(), self.colors()).current_choice(),
        );
        text.write_all(page.text.as_bytes())
            .trying_to("format the report")?;
        self.write(&text.into_inner())
    }

    /// A reader that has seen enough, such as `head`, is no failure.
    pub fn write(&self, bytes: &[u8]) -> Result<()> {
        match io::stdout()
            .write_all(bytes)
            .and_then(|()| io::stdout().flush())
        {
            Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            written => written.trying_to("write to standard output"),
        }
    }

    fn say(&self, text: &str) {
        self.clear_progress();
        let _ = AutoStream::new(io::stderr(), self.colors()).write_all(text.as_bytes());
    }

    pub fn warn(&self, warning: &str) {
        let mut page = self.page();
        page.prose("warning: ", YELLOW.bold(), warning);
        self.say(&page.text);
    }

    pub fn error(&self, error: &Error) {
        let label = paint(RED.bold(), "error:");
        self.say(&format!(
            "{label} {}\n",
            text::escape_controls(error.to_string()).replace("\nerror:", &format!("\n{label}"))
        ));
    }

    fn clear_progress(&self) {
        self.bar
            .get()
            .into_iter()
            .for_each(ProgressBar::finish_and_clear);
    }
}

impl Progress for Console {
    fn begin(&self, label: &str, steps: usize) {
        if self.flags.quiet || !io::stderr().is_terminal() {
            return;
        }
        let bar = self.bar.get_or_init(|| {
            ProgressBar::with_draw_target(None, ProgressDrawTarget::stderr_with_hz(10))
        });
        let style = ProgressStyle::with_template("{msg} [{bar:24}] {pos}/{len}, {eta} left")
            .unwrap_or_else(|_| ProgressStyle::default_bar());
        bar.set_style(style.progress_chars("=> "));
        bar.reset();
        bar.set_length(steps as u64);
        bar.set_message(label.to_owned());
    }

    fn advance(&self, steps: usize) {
        self.bar
            .get()
            .into_iter()
            .for_each(|bar| bar.inc(steps as u64));
    }
}
