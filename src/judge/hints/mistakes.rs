//! Holds the entries of `language/mistakes.toml` against a submission.

use super::Evidence;
use crate::language::Mistake;
use crate::model::Verdict;
use crate::model::results::{Advice, CaseResult, Hint};

pub fn hint(mistake: &Mistake) -> Hint {
    Hint::from(Advice::Worded {
        code: mistake.code.clone(),
        text: mistake.advice.clone(),
    })
}

fn exits_silently(case: &CaseResult) -> bool {
    case.verdict == Verdict::RuntimeError && case.exit_code.is_some() && case.stderr().is_empty()
}

impl Evidence<'_> {
    /// Whether all the signs that `mistake` names are there.
    pub(super) fn shows(&self, mistake: &Mistake) -> bool {
        let failures = || self.failures.iter().copied();
        if let Some(family) = &mistake.family
            && self
                .sources
                .is_none_or(|it| it.language.family_name() != family)
        {
            return false;
        }
        if let Some(sign) = &mistake.compiler_says
            && !sign.0.is_match(&self.compiler_errors)
        {
            return false;
        }
        if let Some(sign) = &mistake.a_failure_says
            && !failures().any(|case| sign.0.is_match(case.stderr()))
        {
            return false;
        }
        if let Some(sign) = &mistake.every_failure_says
            && !failures().all(|case| sign.0.is_match(case.stderr()))
        {
            return false;
        }
        if mistake.a_failure_exits_silently && !failures().any(exits_silently) {
            return false;
        }
        match &mistake.code_has {
            Some(text) => self.has_code(text, mistake.source_lacks.as_deref()),
            None => true,
        }
    }

    /// Whether a file has `text` outside its comments, and `unless` nowhere.
    fn has_code(&self, text: &str, unless: Option<&str>) -> bool {
        let Some(sources) = self.sources else {
            return false;
        };
        sources.own_files().any(|file| {
            file.text.contains(text)
                && unless.is_none_or(|unless| !file.text.contains(unless))
                && sources.language.without_comments(&file.text).contains(text)
        })
    }
}
