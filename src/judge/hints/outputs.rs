//! Hints from what the wrong outputs have in common.

use std::collections::HashSet;

use super::Evidence;
use crate::model::results::{Advice, CaseResult, Clue, Digests, Excerpt, Hint};

/// A count that starts or ends in the wrong place is off by no more. A larger offset has other
/// causes, such as a variable that is never set.
const LARGEST_MISCOUNT: u64 = 2;

fn offset(case: &CaseResult) -> Option<i64> {
    case.clues().iter().find_map(|clue| match clue {
        Clue::OffBy(offset) => Some(*offset),
        _ => None,
    })
}

fn words(excerpt: &Excerpt) -> impl Iterator<Item = &str> {
    excerpt
        .lines
        .iter()
        .flat_map(|line| line.split_whitespace())
}

/// Whether the first wrong word is the expected zero with a minus sign.
fn has_negative_zero(case: &CaseResult) -> bool {
    let Some(difference) = case.detail.as_ref().and_then(|it| it.difference.as_ref()) else {
        return false;
    };
    let mut pairs = words(&difference.expected).zip(words(&difference.actual));
    pairs
        .find(|(expected, actual)| expected != actual)
        .is_some_and(|(expected, actual)| {
            actual.strip_prefix('-') == Some(expected) && expected.parse() == Ok(0.0_f64)
        })
}

impl Evidence<'_> {
    pub(super) fn negative_zero(&self) -> Option<Hint> {
        let is_seen = self.failures.iter().any(|case| has_negative_zero(case));
        is_seen.then(|| Advice::NegativeZero.into())
    }

    fn wrong_answers(&self) -> impl Iterator<Item = Digests<'_>> {
        self.failures.iter().filter_map(|case| case.digests())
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
        let by = offset(first).filter(|by| by.unsigned_abs() <= LARGEST_MISCOUNT)?;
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
