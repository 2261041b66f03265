//! A problem as a report describes it, so that the report can be rendered without the problem.

use super::Judge;
use crate::model::results::{Grade, InputPreview, ProblemInfo};
use crate::problem::Case;
use crate::text;

/// These bound a report's size, however many cases fail. Samples and small inputs come first.
const MOST_PREVIEWS: usize = 500;
const MOST_PICTURES: usize = 50;
/// A preview is about one screen.
const PREVIEW_BYTES: u64 = 16 * 1024;
const PREVIEW_LINES: usize = 24;
const PREVIEW_COLUMNS: usize = 120;

impl Judge<'_> {
    /// The problem, with the start of each input that any of `grades` failed on.
    pub fn describe<'g>(&self, grades: impl IntoIterator<Item = &'g Grade>) -> ProblemInfo {
        let cases = &self.problem.cases;
        let mut has_failed = vec![false; cases.len()];
        for (index, _) in grades.into_iter().flat_map(Grade::failures) {
            has_failed[index] = true;
        }
        let mut failed: Vec<usize> = (0..cases.len()).filter(|it| has_failed[*it]).collect();
        failed.sort_by_key(|index| (!cases[*index].sample, cases[*index].input.size));

        let mut info = self.problem.info();
        for (rank, index) in failed.into_iter().take(MOST_PREVIEWS).enumerate() {
            info.cases[index].input = self.preview(&cases[index], rank < MOST_PICTURES);
        }
        info
    }

    /// A preview is only a help, so an input that cannot be read just has none.
    fn preview(&self, case: &Case, with_picture: bool) -> Option<InputPreview> {
        if case.input.size == 0 && !case.options.suit_any_input() {
            return None;
        }
        let input = self.text_of(&case.input, &case.options).ok()?;
        let start = text::escape_controls(input.head(PREVIEW_BYTES).ok()?);
        let lines = start.lines().take(PREVIEW_LINES);
        Some(InputPreview {
            text: lines
                .map(|line| text::clip(line, PREVIEW_COLUMNS) + "\n")
                .collect(),
            bytes: input.len(),
            picture: if with_picture {
                self.picture(&input)
            } else {
                None
            },
        })
    }
}
