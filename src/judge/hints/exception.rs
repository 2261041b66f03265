//! The hints for an uncaught exception and for a full stack.

use super::Evidence;
use super::lines::{OwnFiles, only};
use crate::language::common_exception;
use crate::model::results::{Advice, CaseResult, Clue, Exception, Hint, SourceLine};

/// The exception that a case ended with. An overflowing stack has its own hint, which says more.
pub fn plain_exception(case: &CaseResult) -> Option<&Exception> {
    if case.clues().contains(&Clue::DeepStack) {
        return None;
    }
    case.exception()
}

/// `case` is the one that `exception` was seen on. A made-up input has none.
pub fn exception_hint(exception: &Exception, case: Option<&str>, files: &OwnFiles) -> Hint {
    let line = files.line_of_exception(exception);
    let mut exception = exception.clone();
    // Code that was inlined from a library gets a line after the end of the file.
    if line.is_none() && files.iter().next().is_some() {
        exception.place = None;
    }
    if let Some(line) = &line
        && let Some(place) = &mut exception.place
        && !place.file.ends_with('…')
    {
        place.clone_from(&line.place);
    }
    let secret = Advice::SecretException {
        name: common_exception(&exception.name).map(str::to_owned),
        line: line.as_ref().map(|line| line.place.line),
    };
    Hint {
        advice: Advice::Exception(exception),
        line,
        quotes_case: case.map(str::to_owned),
        without_case: case.is_some().then_some(secret),
    }
}

impl Evidence<'_> {
    /// Samples come first among the failures, so it is from one that students may see if any is.
    pub(super) fn exception(&self) -> Option<Hint> {
        self.failures.iter().find_map(|case| {
            let exception = plain_exception(case)?;
            Some(exception_hint(exception, Some(&case.name), &self.files))
        })
    }

    /// Where the stack overflowed. A program that was stopped leaves no trace, and then the source
    /// tells only if it has one recursive function.
    pub(super) fn recursing_line(&self) -> Option<SourceLine> {
        let traced = self.failures.iter().find_map(|case| {
            let place = case.exception()?.place.as_ref()?;
            case.clues()
                .contains(&Clue::DeepStack)
                .then(|| self.files.line_at(place))?
        });
        traced.or_else(|| only(self.files.recursive_calls()))
    }
}
