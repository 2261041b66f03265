//! The variables on the line of an uncaught exception. `judge/hints` has all else of it.

use super::Failure;
use crate::error::Result;
use crate::judge::Judge;
use crate::judge::hints::{OwnFiles, exception_hint, plain_exception};
use crate::language::variables_on;
use crate::model::Verdict;
use crate::model::results::{Advice, Exception, Hint};

impl Judge<'_> {
    pub(super) fn exception_findings(&self, failure: &Failure<'_>) -> Result<Vec<Hint>> {
        let grade = failure.grade;
        let case = grade
            .cases
            .iter()
            .find(|it| Some(it.name.as_str()) == failure.case);
        let graded = case.and_then(plain_exception);
        let has_raised = match case {
            Some(_) => graded.is_some(),
            None => failure.verdict == Verdict::RuntimeError,
        };
        // Without that hint, a known cause has explained the exception better.
        let has_hint = grade.hints.iter().any(|it| it.advice.code() == "exception");
        if !has_raised || !has_hint {
            return Ok(Vec::new());
        }
        let Some(program) = failure.program.showing_variables() else {
            return Ok(Vec::new());
        };
        let judged = self.judge(&program, failure.trial)?;
        let Some(again) = plain_exception(&judged.result) else {
            return Ok(Vec::new());
        };
        if graded.is_some_and(|it| it.name != again.name || it.place != again.place) {
            return Ok(Vec::new());
        }
        let stderr = String::from_utf8_lossy(&judged.stderr);
        Ok(Vec::from_iter(with_variables(failure, again, &stderr)))
    }
}

fn with_variables(failure: &Failure<'_>, exception: &Exception, stderr: &str) -> Option<Hint> {
    let hint = exception_hint(exception, failure.case, &OwnFiles::of(failure.submission));
    let line = hint.line.as_ref()?;
    let variables = variables_on(line, stderr);
    if variables.is_empty() {
        return None;
    }
    let advice = Advice::ExceptionWithVariables {
        name: exception.name.clone(),
        message: exception.message.clone(),
        line: line.place.line,
        case: failure.case.map(str::to_owned),
        variables,
    };
    Some(Hint { advice, ..hint })
}
