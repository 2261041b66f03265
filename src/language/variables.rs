//! The variables at an uncaught exception, as a family's `showing_variables` command reports them.

use std::ffi::OsString;

use serde::Deserialize;

use super::Language;
use crate::model::results::{SourceLine, Variable};
use crate::text;

/// Starts each line of the report.
const MARK: &str = "gradekit-variables ";
/// The program can write such a line too, so these bounds are kept here as well.
const MOST_VARIABLES: usize = 6;
const LONGEST_TEXT: usize = 60;

/// One call that was under way. The innermost is reported last.
#[derive(Deserialize)]
struct Frame {
    line: u32,
    /// The start of that line, which tells it from the same line of another file.
    code: String,
    variables: Vec<Variable>,
}

impl Language {
    /// `command`, changed so that its standard error suits [`variables_on`].
    pub fn showing_variables(&self, command: &[OsString]) -> Option<Vec<OsString>> {
        self.family().showing_variables(command)
    }
}

/// What `stderr` reports of the innermost call that was on `line`.
pub fn variables_on(line: &SourceLine, stderr: &str) -> Vec<Variable> {
    let mut frames = stderr
        .lines()
        .filter_map(|it| serde_json::from_str::<Frame>(it.strip_prefix(MARK)?).ok());
    let is_on_line = |frame: &Frame| {
        frame.line == line.place.line && line.text.trim_start().starts_with(&frame.code)
    };
    let Some(frame) = frames.rfind(is_on_line) else {
        return Vec::new();
    };
    let short = |text: &str| text::clip(&text::one_line(text), LONGEST_TEXT).into_owned();
    let variables = frame.variables.iter().take(MOST_VARIABLES);
    variables
        .map(|it| Variable {
            name: short(&it.name),
            type_name: short(&it.type_name),
            length: it.length,
            value: it.value.as_deref().map(short),
        })
        .collect()
}
