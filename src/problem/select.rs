//! Narrows a problem down to some of its cases.

use std::collections::HashSet;

use super::{Case, NamePattern, Problem};
use crate::error::{Result, refuse};
use crate::score::Group;
use crate::text;

/// Enough names to show how the cases are named.
const NAMES_SHOWN: usize = 6;

impl Problem {
    /// Keeps only the cases that `--case` names. Without a pattern, all are kept.
    pub fn select(&mut self, patterns: &[String]) -> Result<()> {
        if patterns.is_empty() {
            return Ok(());
        }
        self.require_cases()?;
        let mut chosen = HashSet::new();
        for pattern in patterns {
            let names = self.names_matching(pattern);
            if names.is_empty() {
                let known = self.cases.iter().map(|case| &case.name);
                refuse!(
                    "--case `{pattern}` matches no case of {}; the cases are {}",
                    self.name(),
                    text::some_of(known, NAMES_SHOWN)
                );
            }
            chosen.extend(names);
        }
        self.keep_cases(|case| chosen.contains(&case.name));
        Ok(())
    }

    /// A case's exact name means that case alone, though it may also be a folder's or a pattern.
    fn names_matching(&self, pattern: &str) -> Vec<String> {
        if self.cases.iter().any(|case| case.name == pattern) {
            return vec![pattern.to_owned()];
        }
        let pattern = NamePattern::new(pattern.strip_suffix(".in").unwrap_or(pattern));
        self.cases
            .iter()
            .filter(|case| case.is_matched_by(&pattern))
            .map(|case| case.name.clone())
            .collect()
    }

    /// Drops the other cases. Those that remain share the points evenly, as groups make no sense
    /// in part.
    pub fn keep_cases(&mut self, is_kept: impl FnMut(&Case) -> bool) {
        let count_before = self.cases.len();
        self.cases.retain(is_kept);
        if self.cases.len() < count_before {
            self.rules.scoring = Group::ungrouped(self.cases.len(), self.rules.scoring.max_score());
            self.authoring.grading = None;
            self.is_whole = false;
        }
    }
}
