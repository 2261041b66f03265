//! The one error type. Its kind decides the exit code, and its source is the failure underneath.

use std::fmt;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

pub type Result<T, E = Error> = std::result::Result<T, E>;

type Source = dyn std::error::Error + Send + Sync;

/// Why grading could not be done. A failing submission is not an error: it is a verdict.
#[derive(Debug, Clone, thiserror::Error)]
pub enum Error {
    /// The call, the configuration or the problem is wrong.
    #[error(transparent)]
    Usage(Cause),
    /// The grader or one of the problem's own programs failed.
    #[error(transparent)]
    Internal(Cause),
    /// The run was stopped from outside.
    #[error("interrupted")]
    Interrupted,
}

impl Error {
    pub fn usage(message: impl Into<String>) -> Self {
        Self::Usage(Cause::new(message.into(), None))
    }

    pub fn internal(message: impl Into<String>) -> Self {
        Self::Internal(Cause::new(message.into(), None))
    }
}

/// What went wrong in our words, and the error of the system or a library that lay under it.
#[derive(Debug, Clone)]
pub struct Cause {
    message: String,
    // Shared, because one failure of a checker or a toolchain is the result of many cases.
    source: Option<Arc<Source>>,
}

impl Cause {
    fn new(message: String, source: Option<Box<Source>>) -> Self {
        Self {
            message,
            source: source.map(Arc::from),
        }
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.source {
            Some(source) => write!(formatter, "{}: {source}", self.message),
            None => formatter.write_str(&self.message),
        }
    }
}

impl std::error::Error for Cause {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        Some(self.source.as_deref()?)
    }
}

/// Returns early with an [`Error::Usage`].
macro_rules! refuse {
    ($($format:tt)*) => {
        return Err($crate::error::Error::usage(format!($($format)*)))
    };
}
pub(crate) use refuse;

/// Fails with all of `faults` at once, if there are any.
pub fn refuse_all(faults: Vec<String>) -> Result<()> {
    /// More would scroll the first ones away.
    const MOST_SHOWN: usize = 20;
    if faults.is_empty() {
        return Ok(());
    }
    let mut message = faults[..faults.len().min(MOST_SHOWN)].join("\nerror: ");
    if faults.len() > MOST_SHOWN {
        message += &format!("\n… and {} more", faults.len() - MOST_SHOWN);
    }
    Err(Error::usage(message))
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

/// Says what was being done when a foreign error came up, and keeps that error as the source.
pub trait Context<T> {
    /// A file that the user named cannot be read.
    fn reading(self, path: &Path) -> Result<T>;
    /// A file that the user named cannot be written.
    fn writing(self, path: &Path) -> Result<T>;
    /// Work of our own failed; `task` completes "cannot …".
    fn trying_to(self, task: &str) -> Result<T>;
}

impl<T, E: Into<Box<Source>>> Context<T> for std::result::Result<T, E> {
    fn reading(self, path: &Path) -> Result<T> {
        self.map_err(|source| {
            let message = format!("cannot read {}", path.display());
            Error::Usage(Cause::new(message, Some(source.into())))
        })
    }

    fn writing(self, path: &Path) -> Result<T> {
        self.map_err(|source| {
            let message = format!("cannot write {}", path.display());
            Error::Usage(Cause::new(message, Some(source.into())))
        })
    }

    fn trying_to(self, task: &str) -> Result<T> {
        self.map_err(|source| {
            Error::Internal(Cause::new(format!("cannot {task}"), Some(source.into())))
        })
    }
}

#[cfg(test)]
mod tests {
    use std::error::Error as _;
    use std::io;

    use super::*;

    #[test]
    fn the_error_underneath_is_said_and_kept() {
        let failed: io::Result<()> = Err(io::Error::new(io::ErrorKind::StorageFull, "no room"));
        let error = failed.trying_to("copy a program").unwrap_err();
        assert_eq!(error.to_string(), "cannot copy a program: no room");
        let source = error.source().unwrap().downcast_ref::<io::Error>();
        assert_eq!(source.unwrap().kind(), io::ErrorKind::StorageFull);
    }
}
