//! Judging beside the staff's files: their faults cost no marks, and their text is not shown.

use super::Judge;
use super::attempt::Attempt;
use crate::build::Program;
use crate::error::Error;
use crate::submission::{NoProgram, Reader, Submission};
use crate::text;

impl Judge<'_> {
    /// `failure`, or ours in its place where the staff's files make the reference fail in the same
    /// words.
    pub(super) fn blame_staff(&self, submission: &Submission, failure: NoProgram) -> NoProgram {
        if let NoProgram::DoesNotCompile(errors) = &failure
            && let Some(sources) = submission.sources()
            && sources.files.iter().any(|file| file.is_staffs)
            && let Some(references) = self.errors_of_reference()
            && let Some(shared) = first_error(&references)
            && errors.lines().any(|line| line == shared)
        {
            return NoProgram::Failed(Error::internal(format!(
                "the reference does not compile with the staff's files either:\n{errors}"
            )));
        }
        failure
    }

    fn errors_of_reference(&self) -> Option<String> {
        let source = self.problem.authoring.reference.as_ref()?;
        let reference = Reader::for_solutions(self.problem).read(source).ok()?;
        let languages = &self.problem.submissions.languages;
        match self.engine.builder().build(&reference, languages) {
            Err(NoProgram::DoesNotCompile(errors)) => Some(errors),
            _ => None,
        }
    }
}

/// Drops the diff of a standard error that quotes the staff's source. The trace is shown without it.
pub(super) fn hide_quoted_driver(attempt: &mut Attempt, program: &Program) {
    let parts = &mut attempt.ruling.detail.parts;
    let Some(part) = parts.iter_mut().find(|part| part.file.is_none()) else {
        return;
    };
    let stderr = text::escape_controls(&attempt.execution.stderr);
    if program
        .hide_staff_source(&stderr)
        .lines()
        .ne(stderr.lines())
    {
        part.message = "it is not what was expected".to_owned();
        part.difference = None;
    }
}

fn first_error(errors: &str) -> Option<&str> {
    let is_error = |line: &&str| line.contains("error") || line.contains("undefined");
    errors.lines().find(is_error).or(errors.lines().last())
}
