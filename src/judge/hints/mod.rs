//! What a student should change, said once and only on evidence. A hint never changes a verdict.
//!
//! A cause that explains every failure is the only hint. Otherwise each symptom gets one.

mod missing_function;
mod mistakes;
mod outputs;
mod reads_file;
#[cfg(test)]
mod tests;

use std::path::Path;

use crate::language::MISTAKES;
use crate::model::Verdict;
use crate::model::results::{Advice, CaseResult, Clue, Hint, Outcome};
use crate::submission::{SourceFile, Sources};

/// The problem's `[io]` files, where it has any.
#[derive(Clone, Copy, Default)]
pub struct IoFiles<'a> {
    pub input: Option<&'a Path>,
    pub output: Option<&'a Path>,
}

/// All that hints are drawn from.
struct Evidence<'a> {
    io_files: IoFiles<'a>,
    sources: Option<&'a Sources>,
    compiler_errors: String,
    passed: usize,
    /// The student's own, in report order and so samples first.
    failures: Vec<&'a CaseResult>,
}

pub fn hints(
    io_files: IoFiles<'_>,
    sources: Option<&Sources>,
    outcome: &Outcome,
    cases: &[CaseResult],
) -> Vec<Hint> {
    let is_own_failure =
        |case: &&CaseResult| case.verdict.is_failure() && case.verdict != Verdict::JudgeError;
    let mut evidence = Evidence {
        io_files,
        sources,
        compiler_errors: String::new(),
        passed: cases
            .iter()
            .filter(|it| it.verdict == Verdict::Accepted)
            .count(),
        failures: cases.iter().filter(is_own_failure).collect(),
    };
    if let Outcome::DoesNotCompile { errors } = outcome {
        evidence.compiler_errors = errors.replace(['‘', '’'], "'");
        if let Some(hint) = evidence.missing_when_compiled() {
            return vec![hint];
        }
        let mut known = MISTAKES.compile_error.iter();
        return match known.find(|mistake| evidence.shows(mistake)) {
            Some(mistake) => vec![mistakes::hint(mistake)],
            None => Vec::new(),
        };
    }
    if evidence.failures.is_empty() {
        return Vec::new();
    }
    match evidence.cause() {
        Some(cause) => vec![cause],
        None => evidence.symptoms(),
    }
}

impl Evidence<'_> {
    fn files(&self) -> impl Iterator<Item = &SourceFile> {
        self.sources.into_iter().flat_map(Sources::own_files)
    }

    /// At most one case in five passes, as it does for a program that ignores its input.
    fn nearly_all_fail(&self) -> bool {
        self.passed * 4 <= self.failures.len()
    }

    fn cause(&self) -> Option<Hint> {
        let known = MISTAKES.cause.iter().find(|mistake| self.shows(mistake));
        match known {
            // What every failure says outranks what the source suggests.
            Some(mistake) if mistake.every_failure_says.is_some() => Some(mistakes::hint(mistake)),
            _ => self.reads_file().or(known.map(mistakes::hint)),
        }
    }

    fn symptoms(&self) -> Vec<Hint> {
        let mut hints = self.by_clue();
        let drawn = [
            self.missing_when_run().or_else(|| self.exception()),
            self.off_by(),
            self.same_output(),
        ];
        hints.extend(drawn.into_iter().flatten());
        for mistake in MISTAKES.symptom.iter().filter(|it| self.shows(it)) {
            match hints.iter_mut().find(|it| it.advice.code() == mistake.code) {
                Some(general) => *general = mistakes::hint(mistake),
                None => hints.push(mistakes::hint(mistake)),
            }
        }
        hints
    }

    /// The hints that follow from one clue.
    fn by_clue(&self) -> Vec<Hint> {
        let output_file = self.io_files.output.unwrap_or(Path::new(""));
        let file = output_file.display().to_string();
        let known = [
            (Clue::NoOutput, Advice::NoOutput),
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
        shown.map(|(_, advice)| advice.into()).collect()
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

    fn exception(&self) -> Option<Hint> {
        for case in &self.failures {
            // An overflowing stack has its own hint, which says more.
            if let Some(exception) = case.exception()
                && !case.clues().contains(&Clue::DeepStack)
            {
                return Some(Hint {
                    quotes_case: Some(case.name.clone()),
                    ..Advice::Exception(exception.clone()).into()
                });
            }
        }
        None
    }
}
