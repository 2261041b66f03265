//! The hint for a script that only defines its solution, as on sites that call it for their users.

use super::Evidence;
use super::lines::line_of;
use crate::model::results::{Advice, Clue, Hint};
use crate::text;

const LONGEST_NAME: usize = 80;

impl Evidence<'_> {
    pub(super) fn never_called(&self) -> Option<Hint> {
        let sources = self.sources?;
        let is_silent = self
            .failures
            .iter()
            .all(|it| it.clues().contains(&Clue::NoOutput));
        if !is_silent || !self.nearly_all_fail() || sources.has_driver() {
            return None;
        }
        let entry = sources.entry();
        let function = sources.language.uncalled_function(&entry.text)?;
        let line = line_of(entry, function.line, function.name)?;
        let advice = Advice::NeverCalled {
            name: text::clip(function.name, LONGEST_NAME).into_owned(),
            line: line.place.line,
        };
        Some(Hint {
            line: Some(line),
            ..advice.into()
        })
    }
}
