//! A program of one file is graded under a name that is nobody's. Identical programs are then
//! graded once whatever they are called, and no student's result names another's file.

use std::sync::Arc;

use crate::model::results::{Advice, Clue, Detail, Exception, Outcome, SubmissionResult};
use crate::submission::Submission;
use crate::text;

pub struct Alias {
    neutral: String,
    own: String,
}

impl Alias {
    /// Renames the submission's file, if it has only one beside the staff's. Those go on knowing it
    /// by its `placed_as`.
    pub fn give(submission: &mut Submission) -> Option<Self> {
        let Submission::Sources(sources) = submission else {
            return None;
        };
        let mut own_files = sources.files.iter_mut().filter(|file| !file.is_staffs);
        let (Some(file), None) = (own_files.next(), own_files.next()) else {
            return None;
        };
        let neutral = format!("hand_in_source.{}", file.path().extension()?.to_str()?);
        let own = text::one_line(&file.name);
        file.name.clone_from(&neutral);
        Some(Self { neutral, own })
    }

    /// The result with the student's own file name wherever a compiler or a runtime used the alias.
    pub fn undo(&self, mut result: SubmissionResult) -> SubmissionResult {
        let grade = &mut result.grade;
        if let Outcome::DoesNotCompile { errors: message }
        | Outcome::Unclear { reason: message }
        | Outcome::OurFailure {
            cause: Some(message),
        } = &mut grade.outcome
        {
            self.restore(message);
        }
        for deduction in &mut grade.deductions {
            self.restore(&mut deduction.reason);
        }
        for hint in &mut grade.hints {
            if let Some(line) = &mut hint.line {
                self.restore(&mut line.place.file);
            }
            match &mut hint.advice {
                Advice::ReadsFile { place, .. } => self.restore(&mut place.file),
                Advice::Exception(exception) => self.restore_exception(exception),
                _ => {}
            }
        }
        for case in &mut grade.cases {
            // Students with one program share its details, so only those that change are copied.
            if let Some(detail) = &mut case.detail
                && detail.stderr.is_some()
            {
                self.restore_detail(Arc::make_mut(detail));
            }
        }
        for source in &mut result.sources {
            self.restore(&mut source.name);
        }
        if let Some(counterexample) = &mut result.counterexample
            && let Some(stderr) = &mut counterexample.stderr
        {
            self.restore(stderr);
        }
        result
    }

    fn restore_detail(&self, detail: &mut Detail) {
        if let Some(stderr) = &mut detail.stderr {
            self.restore(stderr);
        }
        for clue in &mut detail.clues {
            if let Clue::Exception(exception) = clue {
                self.restore_exception(exception);
            }
        }
    }

    fn restore_exception(&self, exception: &mut Exception) {
        if let Some(place) = &mut exception.place {
            self.restore(&mut place.file);
        }
    }

    fn restore(&self, text: &mut String) {
        *text = text.replace(&self.neutral, &self.own);
    }
}
