//! What a student should change, said once and only on evidence. A hint never changes a verdict.
//!
//! A cause that explains every failure is the only hint. Otherwise each symptom gets one.

mod exception;
mod lines;
mod missing_function;
mod mistakes;
mod never_called;
mod outputs;
mod reads_file;
#[cfg(test)]
mod tests;

use std::path::Path;

pub use self::exception::{exception_hint, plain_exception};
pub use self::lines::OwnFiles;
use crate::language::MISTAKES;
use crate::model::Verdict;
use crate::model::results::{Advice, CaseResult, Clue, Hint, Outcome};
use crate::submission::{Sources, Submission};

/// The problem's `[io]` files, where it has any.
#[derive(Clone, Copy, Default)]
pub struct IoFiles<'a> {
    pub input: Option<&'a Path>,
    pub output: Option<&'a Path>,
}

/// All that hints are drawn from.
struct Evidence<'a> {
    io_files: IoFiles<'a>,
    /// A whole tree that a course's commands build has none, but it has `files`.
    sources: Option<&'a Sources>,
    files: OwnFiles,
    compiler_errors: String,
    passed: usize,
    /// The student's own, in report order and so samples first.
    failures: Vec<&'a CaseResult>,
}

pub fn hints(
    io_files: IoFiles<'_>,
    submission: Option<&Submission>,
    outcome: &Outcome,
    cases: &[CaseResult],
) -> Vec<Hint> {
    let is_own_failure =
        |case: &&CaseResult| case.verdict.is_failure() && case.verdict != Verdict::JudgeError;
    let failures: Vec<_> = cases.iter().filter(is_own_failure).collect();
    if failures.is_empty() && !matches!(outcome, Outcome::DoesNotCompile { .. }) {
        return Vec::new();
    }
    let mut evidence = Evidence {
        io_files,
        sources: submission.and_then(Submission::sources),
        files: submission.map(OwnFiles::of).unwrap_or_default(),
        compiler_errors: String::new(),
        passed: cases
            .iter()
            .filter(|it| it.verdict == Verdict::Accepted)
            .count(),
        failures,
    };
    if let Outcome::DoesNotCompile { errors } = outcome {
        evidence.compiler_errors = errors.replace(['‘', '’'], "'");
        if let Some(hint) = evidence.missing_when_compiled() {
            return vec![hint];
        }
        let mut known = MISTAKES.compile_error.iter();
        return Vec::from_iter(known.find_map(|mistake| evidence.hint_for(mistake)));
    }
    match evidence.cause() {
        Some(cause) => vec![cause],
        None => evidence.symptoms(),
    }
}

/// The end of a case's standard error, and its exception, which a long trace pushes out of that.
fn said(case: &CaseResult) -> String {
    let mut text = case.stderr().to_owned();
    if let Some(exception) = case.exception() {
        let message = exception.message.as_deref().unwrap_or_default();
        text += &format!("\n{}: {message}", exception.name);
    }
    text
}

impl Evidence<'_> {
    /// At most one case in five passes, as it does for a program that ignores its input.
    fn nearly_all_fail(&self) -> bool {
        self.passed * 4 <= self.failures.len()
    }

    fn cause(&self) -> Option<Hint> {
        let mut causes = MISTAKES.cause.iter();
        match causes.find_map(|mistake| Some((mistake, self.hint_for(mistake)?))) {
            // What every failure says outranks what the source suggests.
            Some((mistake, hint)) if mistake.every_failure_says.is_some() => Some(hint),
            known => self
                .never_called()
                .or_else(|| self.reads_file())
                .or(known.map(|(_, hint)| hint)),
        }
    }

    fn symptoms(&self) -> Vec<Hint> {
        // What a trace shows comes before what the outputs suggest.
        let mut hints = Vec::from_iter(self.missing_when_run().or_else(|| self.exception()));
        hints.extend(self.by_clue());
        hints.extend(self.negative_zero());
        hints.extend(self.off_by());
        hints.extend(self.same_output());
        for mistake in &MISTAKES.symptom {
            let Some(hint) = self.hint_for(mistake) else {
                continue;
            };
            match hints.iter_mut().find(|it| it.advice.code() == mistake.code) {
                Some(general) => {
                    general.advice = hint.advice;
                    general.line = general.line.take().or(hint.line);
                }
                None => hints.push(hint),
            }
        }
        hints
    }

    /// The hints that follow from one clue.
    fn by_clue(&self) -> Vec<Hint> {
        let output_file = self.io_files.output.unwrap_or(Path::new(""));
        let file = output_file.display().to_string();
        let known = [
            (Clue::NoOutput, self.no_output()),
            (Clue::ExtraOutput, Advice::ExtraOutput),
            (Clue::WhiteSpace, Advice::WhiteSpace),
            (Clue::LetterCase, Advice::LetterCase),
            (Clue::DeepStack, Advice::Recursion),
            (Clue::HeapExhausted, Advice::HeapFull),
            (Clue::Idle, Advice::Idle),
            (Clue::Deadlock, Advice::Flush),
            (Clue::NoOutputFile, Advice::NoOutputFile { file }),
        ];
        let shown = known.into_iter().filter(|(clue, _)| self.has_clue(clue));
        let hint = |(clue, advice): (Clue, Advice)| match clue {
            Clue::DeepStack => Hint {
                line: self.recursing_line(),
                ..advice.into()
            },
            _ => advice.into(),
        };
        shown.map(hint).collect()
    }

    /// A program that prints on other cases has no need to learn how.
    fn no_output(&self) -> Advice {
        if self.passed > 0 || self.distinct_wrong_outputs() > 0 {
            Advice::SometimesNoOutput
        } else {
            Advice::NoOutput
        }
    }

    fn has_clue(&self, clue: &Clue) -> bool {
        let failures = self.failures.iter();
        let showing = failures.filter(|case| case.clues().contains(clue)).count();
        match clue {
            // A short answer turns up in a wrong output by chance, so most cases must show it.
            Clue::ExtraOutput => showing * 2 > self.failures.len(),
            _ => showing > 0,
        }
    }
}
