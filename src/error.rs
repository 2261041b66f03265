//! The one error type. Its kind decides the exit code.

use std::fmt::Display;
use std::ops::Range;
use std::path::Path;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why grading could not be done. A failing submission is not an error: it is a verdict.
#[derive(Debug, Clone, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The call, the configuration or the problem is wrong.
    #[error("{0}")]
    Usage(String),
    /// The grader or one of the problem's own programs failed.
    #[error("{0}")]
    Internal(String),
    /// The run was stopped from outside.
    #[error("interrupted")]
    Interrupted,
}

/// Returns early with an [`Error::Usage`].
macro_rules! refuse {
    ($($format:tt)*) => {
        return Err($crate::error::Error::Usage(format!($($format)*)))
    };
}
pub(crate) use refuse;

/// Fails with all of `faults` at once, if there are any.
pub fn refuse_all(faults: Vec<String>) -> Result<()> {
    const MOST_SHOWN: usize = 20;
    if faults.is_empty() {
        return Ok(());
    }
    let mut message = faults[..faults.len().min(MOST_SHOWN)].join("\nerror: ");
    if faults.len() > MOST_SHOWN {
        message += &format!("\n… and {} more", faults.len() - MOST_SHOWN);
    }
    Err(Error::Usage(message))
}

/// A message with the lines of `source` that `span` points at.
pub fn point_at(path: &Path, source: &str, span: Range<usize>, title: &str, help: &str) -> String {
    let span = source.floor_char_boundary(span.start)..source.ceil_char_boundary(span.end);
    let mut mark = AnnotationKind::Primary.span(span);
    if !help.is_empty() {
        mark = mark.label(help);
    }
    let snippet = Snippet::source(source)
        .path(path.to_string_lossy())
        .annotation(mark);
    let rendered = Renderer::plain().render(&[Level::ERROR.primary_title(title).element(snippet)]);
    rendered
        .strip_prefix("error: ")
        .unwrap_or(&rendered)
        .to_owned()
}

/// Says what was being done when a foreign error came up.
pub trait Context<T> {
    /// A file that the user named cannot be read.
    fn reading(self, path: &Path) -> Result<T>;
    /// A file that the user named cannot be written.
    fn writing(self, path: &Path) -> Result<T>;
    /// Work of our own failed; `task` completes "cannot …".
    fn trying_to(self, task: &str) -> Result<T>;
}

impl<T, E: Display> Context<T> for std::result::Result<T, E> {
    fn reading(self, path: &Path) -> Result<T> {
        self.map_err(|cause| Error::Usage(format!("cannot read {}: {cause}", path.display())))
    }

    fn writing(self, path: &Path) -> Result<T> {
        self.map_err(|cause| Error::Usage(format!("cannot write {}: {cause}", path.display())))
    }

    fn trying_to(self, task: &str) -> Result<T> {
        self.map_err(|cause| Error::Internal(format!("cannot {task}: {cause}")))
    }
}
