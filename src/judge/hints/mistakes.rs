//! Holds the entries of `language/mistakes.toml` against a submission.

use regex_lite::Regex;

use super::lines::line_of;
use super::{Evidence, said};
use crate::language::{Mistake, place_in};
use crate::model::Verdict;
use crate::model::results::{Advice, CaseResult, Clue, Hint, SourceLine};

fn exits_silently(case: &CaseResult) -> bool {
    case.verdict == Verdict::RuntimeError && case.exit_code.is_some() && case.stderr().is_empty()
}

fn runs_out_of_memory(case: &CaseResult) -> bool {
    case.verdict == Verdict::MemoryLimit && !case.clues().contains(&Clue::HeapExhausted)
}

impl Evidence<'_> {
    /// The hint for `mistake`, if all the signs that it names are there.
    pub(super) fn hint_for(&self, mistake: &Mistake) -> Option<Hint> {
        if !self.failures_show(mistake) {
            return None;
        }
        let mut line = None;
        if let Some(sign) = &mistake.compiler_says {
            let found = sign.0.find(&self.compiler_errors)?;
            line = self.line_of_error(found.start(), mistake.place_above);
        }
        if mistake.every_failure_says.is_some() {
            let exception = self.failures.first().and_then(|case| case.exception());
            line = exception.and_then(|it| self.files.line_at(it.place.as_ref()?));
        }
        if let Some(code) = &mistake.code_has {
            line = Some(self.line_with(&code.0, mistake.source_lacks.as_deref())?);
        }
        if mistake.recurses {
            line = Some(self.recursing_line()?);
        }
        let advice = Advice::Worded {
            code: mistake.code.clone(),
            text: mistake.advice.clone(),
        };
        Some(Hint {
            line,
            ..advice.into()
        })
    }

    fn failures_show(&self, mistake: &Mistake) -> bool {
        let failures = || self.failures.iter().copied();
        if let Some(family) = &mistake.family
            && !self
                .files
                .iter()
                .any(|(language, _)| language.family_name() == family)
        {
            return false;
        }
        if let Some(sign) = &mistake.a_failure_says
            && !failures().any(|case| sign.0.is_match(&said(case)))
        {
            return false;
        }
        if let Some(sign) = &mistake.every_failure_says
            && !failures().all(|case| sign.0.is_match(&said(case)))
        {
            return false;
        }
        if mistake.a_failure_runs_out_of_memory && !failures().any(runs_out_of_memory) {
            return false;
        }
        !mistake.a_failure_exits_silently || failures().any(exits_silently)
    }

    /// The line that the compiler names at this byte of its errors, or at most `above` lines before.
    fn line_of_error(&self, byte: usize, above: usize) -> Option<SourceLine> {
        let index = self.compiler_errors[..byte].matches('\n').count();
        let errors: Vec<_> = self.compiler_errors.lines().take(index + 1).collect();
        errors.iter().rev().take(above + 1).find_map(|error| {
            let place = self
                .files
                .iter()
                .find_map(|(_, file)| place_in(error, &file.name))?;
            self.files.line_at(&place)
        })
    }

    /// Where a file has `code` outside its comments, and `unless` nowhere.
    fn line_with(&self, code: &Regex, unless: Option<&str>) -> Option<SourceLine> {
        self.files.iter().find_map(|(language, file)| {
            if unless.is_some_and(|unless| file.text.contains(unless)) {
                return None;
            }
            let text = language.without_comments(&file.text);
            let groups = code.captures(&text)?;
            let found = groups.get(1).or(groups.get(0))?;
            let number = text[..found.start()].matches('\n').count() + 1;
            line_of(file, number, found.as_str())
        })
    }
}
