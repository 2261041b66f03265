//! What `verify` found.

use unicode_width::UnicodeWidthStr;

use super::{BOLD, DIM, GREEN, Page, RED, YELLOW, paint, style_of};
use crate::model::Verdict;
use crate::model::results::{Finding, Severity, SubmissionResult};
use crate::text;

fn letter(verdict: Verdict) -> char {
    match verdict {
        Verdict::Accepted => '.',
        Verdict::Skipped => '-',
        other => other.to_string().chars().next().unwrap_or('?'),
    }
}

impl Page {
    /// A row for each solution and a column for each case, in as many blocks as the width needs.
    pub fn solution_table(&mut self, results: &[SubmissionResult]) {
        let Some(first) = results.first() else { return };
        let columns = results
            .iter()
            .map(|result| result.submission.width())
            .max()
            .unwrap_or(0)
            .min(self.width * 2 / 5 + 2);
        let per_block = self.width - columns - 5;
        for start in (0..first.cases.len()).step_by(per_block) {
            let block = start..first.cases.len().min(start + per_block);
            let ruler: String = block
                .clone()
                .step_by(10)
                .map(|index| format!("{:<10}", index + 1))
                .collect();
            self.gap();
            self.line(paint(
                DIM,
                format!(
                    "{:>columns$}     {}",
                    "case",
                    text::clip(ruler.trim_end(), per_block)
                ),
            ));
            for result in results {
                let cells = result.cases.iter().skip(start).take(block.len());
                let cells: String = cells
                    .map(|case| paint(style_of(case.verdict), letter(case.verdict)))
                    .collect();
                let verdict = paint(
                    style_of(result.verdict),
                    text::fit(&result.verdict.to_string(), 3),
                );
                self.line(format!(
                    "{} {verdict} {cells}",
                    text::fit(&text::one_line(&result.submission), columns)
                ));
            }
        }
        self.prose(
            "",
            DIM,
            ". passed; a letter is a verdict's first. `gradekit list` numbers the cases.",
        );
    }

    pub fn findings(&mut self, problem: &str, findings: &[Finding], least: Severity) {
        self.gap();
        for (severity, label, style) in [
            (Severity::Note, "note: ", BOLD),
            (Severity::Warning, "warning: ", YELLOW),
            (Severity::Fault, "fault: ", RED),
        ] {
            let chosen = findings
                .iter()
                .filter(|finding| finding.severity == severity && severity >= least);
            chosen.for_each(|finding| self.prose(label, style.bold(), &finding.text));
        }
        let count = |severity| {
            findings
                .iter()
                .filter(|finding| finding.severity == severity)
                .count()
        };
        let (faults, warnings) = (
            text::count(count(Severity::Fault), "fault"),
            text::count(count(Severity::Warning), "warning"),
        );
        let outcome = if count(Severity::Fault) == 0 {
            paint(GREEN.bold(), "verified")
        } else {
            paint(RED.bold(), "not verified")
        };
        self.line(format!(
            "{}: {outcome}, {faults}, {warnings}",
            text::one_line(problem)
        ));
    }
}
