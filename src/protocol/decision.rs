//! What a checker decided, in terms that are the same for every protocol.

use std::path::Path;

use crate::model::Verdict;
use crate::model::results::Credit;
use crate::text;

/// A student's message shares the screen with those of other cases.
const MESSAGE_LINES: usize = 6;
/// Staff look for a checker's mistakes in theirs, and need more of it.
const STAFF_MESSAGE_LINES: usize = 30;
const MESSAGE_COLUMNS: usize = 240;

/// A checker's or interactor's ruling on one output.
#[derive(Debug, Clone, PartialEq)]
pub struct Decision {
    /// Accepted, partly right or wrong.
    pub verdict: Verdict,
    /// What was earned, where that is not all or nothing.
    pub credit: Option<Credit>,
    /// For the student. It may be empty.
    pub message: String,
    /// Never shown to the student.
    pub staff_message: Option<String>,
    /// It asks for another pass, whose input is this one of the files that it left.
    pub next_input: Option<&'static Path>,
}

impl Decision {
    pub(super) fn new(verdict: Verdict, credit: Option<Credit>, message: &str) -> Self {
        Self {
            verdict,
            credit,
            message: text::first_lines(message.trim(), MESSAGE_LINES, MESSAGE_COLUMNS),
            staff_message: None,
            next_input: None,
        }
    }

    /// A right output needs no explaining, so it has no message.
    pub(super) fn accepted() -> Self {
        Self::new(Verdict::Accepted, None, "")
    }

    pub(super) fn wrong(message: &str) -> Self {
        Self::new(Verdict::WrongAnswer, None, message)
    }

    /// The same decision with a message for staff, unless that is blank.
    pub(super) fn with_staff_message(mut self, message: &str) -> Self {
        let message = text::first_lines(message.trim(), STAFF_MESSAGE_LINES, MESSAGE_COLUMNS);
        if !message.is_empty() {
            self.staff_message = Some(message);
        }
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_message_is_cut() {
        let message = Decision::wrong(&"why\n".repeat(100)).message;
        assert_eq!(message.matches("why").count(), MESSAGE_LINES);
    }

    #[test]
    fn a_blank_message_for_staff_is_none() {
        let decision = Decision::accepted().with_staff_message(" \n");
        assert_eq!(decision.staff_message, None);
    }
}
