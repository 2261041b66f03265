//! Results as text. Everything here works from a [`Report`] alone, so saved results render again.

mod alike;
pub mod analysis;
pub mod diff;
pub mod feedback_zip;
mod format1;
pub mod gradebook;
mod gradescope;
pub mod html;
mod junit;
mod markdown;
pub mod merge;
mod plain;
mod redact;
#[cfg(test)]
mod samples;
mod similar;
pub mod terminal;
pub mod withheld;
mod words;
pub mod worksheet;

use std::io::{self, Write};

pub use self::format1::{JSON, Mark, load, results_schema, saved_marks, write_json};
pub use self::gradebook::CSV;
pub use self::html::HTML;
use crate::error::{Context, Result};
use crate::model::results::Report;

/// Each of these is a flag of every command that has results, in this order.
pub const EXPORTS: &[Export] = &[
    JSON,
    junit::JUNIT,
    HTML,
    CSV,
    markdown::MARKDOWN,
    gradescope::GRADESCOPE,
];

/// A file format that a report can be written in.
pub struct Export {
    /// Without its dashes.
    pub flag: &'static str,
    pub help: &'static str,
    /// It cannot describe a whole class.
    pub is_for_one_submission: bool,
    /// Its reader may end us at any moment, so `run` keeps the marks so far in it.
    pub follows_the_run: bool,
    render: fn(&Report) -> Result<Vec<u8>>,
    /// For a format whose reader must be told even where there are no results.
    render_failure: Option<fn() -> Result<Vec<u8>>>,
}

impl Export {
    const fn new(
        flag: &'static str,
        help: &'static str,
        render: fn(&Report) -> Result<Vec<u8>>,
    ) -> Self {
        Self {
            flag,
            help,
            is_for_one_submission: false,
            follows_the_run: false,
            render,
            render_failure: None,
        }
    }

    pub fn render(&self, report: &Report) -> Result<Vec<u8>> {
        (self.render)(report)
    }

    /// The file for a command that failed before it had results, if the format has one.
    pub fn on_failure(&self) -> Option<Result<Vec<u8>>> {
        self.render_failure.map(|render| render())
    }
}

fn pretty_json(value: &impl serde::Serialize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    write_pretty_json(value, &mut bytes).trying_to("write JSON")?;
    Ok(bytes)
}

fn write_pretty_json(value: &impl serde::Serialize, mut out: impl Write) -> io::Result<()> {
    serde_json::to_writer_pretty(&mut out, value)?;
    out.write_all(b"\n")
}
