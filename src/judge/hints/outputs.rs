//! Hints from what the wrong outputs have in common.

use std::collections::HashSet;

use super::Evidence;
use crate::model::results::{Advice, CaseResult, Clue, Hint};

/// Digests of what a case expected and of what was printed.
struct Digests<'a> {
    expected: &'a str,
    actual: &'a str,
}

fn digests(case: &CaseResult) -> Option<Digests<'_>> {
    case.clues().iter().find_map(|clue| match clue {
        Clue::Digests { expected, actual } => Some(Digests { expected, actual }),
        _ => None,
    })
}

fn offset(case: &CaseResult) -> Option<i64> {
    case.clues().iter().find_map(|clue| match clue {
        Clue::OffBy(offset) => Some(*offset),
        _ => None,
    })
}

impl Evidence<'_> {
    fn wrong_answers(&self) -> impl Iterator<Item = Digests<'_>> {
        self.failures.iter().filter_map(|case| digests(case))
    }

    pub(super) fn distinct_wrong_outputs(&self) -> usize {
        let outputs: HashSet<_> = self.wrong_answers().map(|it| it.actual).collect();
        outputs.len()
    }

    /// A pattern needs every failure to be a wrong answer, and not all to expect the same.
    fn can_show_a_pattern(&self) -> bool {
        let answers: HashSet<_> = self.wrong_answers().map(|it| it.expected).collect();
        self.wrong_answers().count() == self.failures.len() && answers.len() > 1
    }

    pub(super) fn off_by(&self) -> Option<Hint> {
        let first = self.failures.first()?;
        let by = offset(first)?;
        if !self.can_show_a_pattern() || self.failures.iter().any(|it| offset(it) != Some(by)) {
            return None;
        }
        Some(Hint {
            quotes_case: Some(first.name.clone()),
            ..Advice::OffBy(by).into()
        })
    }

    pub(super) fn same_output(&self) -> Option<Hint> {
        if !self.can_show_a_pattern() || self.distinct_wrong_outputs() != 1 {
            None
        } else if self.nearly_all_fail() {
            Some(Advice::OutputNeverChanges.into())
        } else {
            Some(Advice::SameWrongOutput.into())
        }
    }
}
