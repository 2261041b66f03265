//! Whether a case's own command failed for lack of something that this machine should have.

use super::attempt::Attempt;
use crate::error::{Context, Error, Result};
use crate::language::machine_lack;
use crate::problem::CaseOptions;
use crate::text;

/// Tools say what they lack near the end of their output.
const READ_BYTES: u64 = 64 * 1024;
const QUOTED_COLUMNS: usize = 160;

/// An error, which gives no mark, where the failed `attempt` tells of such a lack.
pub(super) fn check(options: &CaseOptions, attempt: &Attempt) -> Result<()> {
    let Some(command) = &options.command else {
        return Ok(());
    };
    let end = attempt
        .output
        .skip(attempt.output.len().saturating_sub(READ_BYTES));
    let stdout = end.head(READ_BYTES).trying_to("read a program's output")?;
    let said = text::escape_controls([&attempt.execution.stderr[..], b"\n", &stdout].concat());
    let has_skipped_steps = !options.skipped_steps.is_empty();
    match machine_lack(&said, command, has_skipped_steps) {
        Some(line) => Err(lack(line, &options.skipped_steps)),
        None => Ok(()),
    }
}

fn lack(line: &str, skipped_steps: &[String]) -> Error {
    let quoted = text::clip(line.trim(), QUOTED_COLUMNS);
    let advice = match skipped_steps {
        [] => "install it".to_owned(),
        steps => format!("install what `{}` would", steps.join("; ")),
    };
    Error::internal(format!(
        "the test lacks something on this machine ({quoted}); {advice}"
    ))
}
