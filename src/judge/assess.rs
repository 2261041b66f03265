//! Judging an output: by the problem's checker, or else by comparing it with the expected one.

use std::io;

use bstr::ByteSlice;

use super::Judge;
use super::checker::Assessment;
use super::ruling::Ruling;
use super::trial::{Trial, WorkingFile};
use crate::compare::Texts;
use crate::error::{Context, Result};
use crate::files::Blob;
use crate::model::Verdict;
use crate::model::results::Clue;
use crate::problem::CaseOptions;
use crate::text;

/// A checker does not say where an output is wrong, so the report shows this much of its start.
const SHOWN_BYTES: u64 = 4096;
const SHOWN_LINES: usize = 10;
const SHOWN_COLUMNS: usize = 200;

const BOM: &[u8] = "\u{feff}".as_bytes();

impl Judge<'_> {
    /// Whether an output that is already there would pass.
    pub fn accepts(&self, trial: &Trial<'_>, output: &Blob) -> Result<bool> {
        let assessment = self.assess(trial, output, &[])?;
        Ok(assessment.ruling.verdict == Verdict::Accepted)
    }

    /// Judges an output. `checker_files` are those that the checker left in the pass before.
    pub(super) fn assess(
        &self,
        trial: &Trial<'_>,
        output: &Blob,
        checker_files: &[WorkingFile],
    ) -> Result<Assessment> {
        let Some(checker) = self.checker()? else {
            let ruling = self
                .compare_output(trial, output)
                .trying_to("compare the outputs")?;
            return Ok(Assessment {
                ruling,
                next_pass: None,
            });
        };
        let mut assessment = self.ask_checker(checker, trial, output, checker_files)?;
        if assessment.ruling.verdict.is_failure() {
            show_start(&mut assessment.ruling, output).trying_to("read a program's output")?;
        }
        Ok(assessment)
    }

    fn compare_output(&self, trial: &Trial<'_>, output: &Blob) -> io::Result<Ruling> {
        let expected = self.answer_as_printed(trial, output)?;
        self.compare_texts(&trial.options, &expected, output)
    }

    /// Holds any text that a program made against the expected one, by a case's rules.
    pub(super) fn compare_texts(
        &self,
        options: &CaseOptions,
        expected: &Blob,
        output: &Blob,
    ) -> io::Result<Ruling> {
        let rules = self.problem.rules.comparison_for(options);
        let texts = Texts::new(rules, &self.problem.rules.ignored, expected, output)?;
        let Some(failure) = texts.failure(self.problem.presentation.context)? else {
            return Ok(Ruling::accepted());
        };
        let mut ruling = Ruling::new(Verdict::WrongAnswer, failure.message);
        ruling.detail.difference = Some(failure.difference);
        ruling.detail.clues = failure.clues;
        Ok(ruling)
    }

    /// The answer in the form that the program chose: with its BOM or without, and in its legacy
    /// encoding or in UTF-8. Sources are made UTF-8, and so their literals are printed in that.
    fn answer_as_printed(&self, trial: &Trial<'_>, output: &Blob) -> io::Result<Blob> {
        let answer = &trial.expected;
        if let Some(encoding) = self.legacy_encoding(answer, &trial.options)?
            && output.is_utf8()?
        {
            return answer.transcoded(encoding);
        }
        if output.head(BOM.len() as u64)? == BOM {
            return Ok(answer.unskipped());
        }
        Ok(answer.clone())
    }
}

fn show_start(ruling: &mut Ruling, output: &Blob) -> io::Result<()> {
    let start = output.head(SHOWN_BYTES)?;
    let shown = text::first_lines(&text::escape_controls(&start), SHOWN_LINES, SHOWN_COLUMNS);
    ruling.detail.output = Some(shown);
    if start.trim().is_empty() {
        ruling.detail.clues.push(Clue::NoOutput);
    }
    Ok(())
}
