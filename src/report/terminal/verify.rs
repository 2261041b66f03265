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

/// What a row takes besides its name and its cells: a verdict, and a blank on each side.
const VERDICT_COLUMNS: usize = 5;
/// Every tenth case has its number above it.
const RULER_STEP: usize = 10;

impl Page {
    /// A row for each solution and a column for each case, in as many blocks as the width needs.
    pub fn solution_table(&mut self, results: &[SubmissionResult]) {
        let Some(widest) = results.iter().map(|it| it.student.name.width()).max() else {
            return;
        };
        // The names get about two fifths of the page at most.
        let name_columns = widest.min(self.width * 2 / 5 + 2);
        let per_block = self.width - name_columns - VERDICT_COLUMNS;
        let cases = results[0].grade.cases.len();
        for start in (0..cases).step_by(per_block) {
            let end = cases.min(start + per_block);
            let numbers = (start + 1..=end).step_by(RULER_STEP);
            let ruler: String = numbers.map(|it| format!("{it:<RULER_STEP$}")).collect();
            let ruler = text::clip(ruler.trim_end(), per_block);
            self.gap();
            self.line(paint(DIM, format!("{:>name_columns$}     {ruler}", "case")));
            for result in results {
                let name = text::fit(&text::one_line(&result.student.name), name_columns);
                let verdict = result.grade.verdict();
                let verdict = paint(style_of(verdict), text::fit(&verdict.to_string(), 3));
                let block = result.grade.cases.iter().take(end).skip(start);
                let cells = block.map(|case| paint(style_of(case.verdict), letter(case.verdict)));
                self.line(format!("{name} {verdict} {}", cells.collect::<String>()));
            }
        }
        self.prose(
            "",
            DIM,
            ". passed; a letter is a verdict's first. `gradekit list` numbers the cases.",
        );
    }

    /// The findings of at least the severity `least`, the gravest last, and a line that counts them.
    pub fn findings(&mut self, problem: &str, findings: &[Finding], least: Severity) {
        let mut shown: Vec<_> = findings.iter().filter(|it| it.severity >= least).collect();
        shown.sort_by_key(|finding| finding.severity);
        self.gap();
        for finding in shown {
            let (label, style) = match finding.severity {
                Severity::Note => ("note: ", BOLD),
                Severity::Warning => ("warning: ", YELLOW),
                Severity::Fault => ("fault: ", RED),
            };
            self.prose(label, style.bold(), &finding.text);
        }
        let count = |severity| findings.iter().filter(|it| it.severity == severity).count();
        let outcome = match count(Severity::Fault) {
            0 => paint(GREEN.bold(), "verified"),
            _ => paint(RED.bold(), "not verified"),
        };
        self.line(format!(
            "{}: {outcome}, {}, {}",
            text::one_line(problem),
            text::count(count(Severity::Fault), "fault"),
            text::count(count(Severity::Warning), "warning")
        ));
    }
}
