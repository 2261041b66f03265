//! How a program ended on an input that has no answer.

use super::failure::usage;
use super::{BOLD, DIM, Page, paint, style_of};
use crate::model::Verdict;
use crate::model::results::Grade;

impl Page {
    /// A good end is not called accepted, as nothing has looked at the output.
    pub fn ending(&mut self, grade: &Grade) {
        let verdict = grade.verdict();
        let case = grade
            .cases
            .first()
            .filter(|case| case.verdict != Verdict::JudgeError);
        let Some(case) = case else {
            self.line(paint(
                style_of(verdict),
                format!("{verdict} {}", verdict.words()),
            ));
            for line in grade.message().unwrap_or_default().lines() {
                self.prose("  ", DIM, line);
            }
            return;
        };
        let ending = match (verdict, case.exit_code) {
            (Verdict::Accepted | Verdict::WrongAnswer, Some(code)) => {
                paint(BOLD, format!("exited with code {code}"))
            }
            _ => paint(style_of(verdict), format!("{verdict} {}", verdict.words())),
        };
        let mut line = format!("{ending}  {}", paint(DIM, usage(case)));
        if case.close {
            line += "  close to a limit";
        }
        self.line(line);
        if let Some(message) = &case.message {
            self.prose("  ", DIM, message);
        }
    }
}
