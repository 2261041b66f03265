//! Telling a compiler's complaints from its own failures.

use super::Run;
use crate::error::{Context, Error, Result};
use crate::model::{Limits, Size};
use crate::sandbox::{Breach, Status};
use crate::{language, os, text};

/// The first errors are the ones that help, and the rest often follow from them.
const MOST_LINES: usize = 25;
const MOST_COLUMNS: usize = 240;
/// Enough of its standard output to fill those lines.
const MOST_STDOUT_BYTES: u64 = 16 * 1024;

/// What a compiler said against its sources, or `None` if it took them. A failure that the sources
/// cannot have caused is an error.
pub fn complaint(run: &Run<'_>, limits: &Limits) -> Result<Option<String>> {
    let execution = &run.execution;
    let ending = match execution.breach {
        None if execution.status == Status::Exited(0) => return Ok(None),
        None if execution.status.signal_or_childs().is_some_and(os::is_kill) => {
            return Err(Error::internal(
                "the compiler was killed from outside; is the machine out of memory?",
            ));
        }
        None if execution.stderr.is_empty() && run.stdout.len() == 0 => {
            format!("the compiler {}", execution.status.describe())
        }
        None => String::new(),
        Some(Breach::Memory) => {
            format!("compiling took more than {} of memory", Size(limits.memory))
        }
        Some(Breach::Time | Breach::Wall) => {
            format!("compiling took more than {} s", limits.time.as_secs())
        }
        Some(_) => "compiling made too much output or too many processes".to_owned(),
    };
    let stdout = run
        .stdout
        .head(MOST_STDOUT_BYTES)
        .trying_to("read a compiler's output")?;
    let output = text::escape_controls([&execution.stderr[..], &stdout].concat());
    let errors = text::first_lines(
        &language::compiler_errors(&output),
        MOST_LINES,
        MOST_COLUMNS,
    );
    Ok(Some(format!("{errors}\n{ending}").trim().to_owned()))
}
