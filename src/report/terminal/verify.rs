//! What `verify` found.

use unicode_width::UnicodeWidthStr;

use super::{BOLD, DIM, GREEN, Page, RED, YELLOW, paint, style_of};
use crate::model::Verdict;
use crate::model::results::{Finding, Grade, Scores, Severity};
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

/// How a row is divided.
struct Columns {
    name: usize,
    /// More cases than these go on in further lines.
    cases: usize,
}

impl Page {
    fn solution_columns(&self, names: &[&str], cases: usize) -> Columns {
        let widest = names.iter().map(|name| name.width()).max().unwrap_or(0);
        // The names get about two fifths of the page at most.
        let name = widest.min(self.width * 2 / 5 + 2);
        let room = self.width - name - VERDICT_COLUMNS;
        Columns {
            name,
            cases: if cases <= room {
                room
            } else {
                room / RULER_STEP * RULER_STEP
            },
        }
    }

    /// The head of a table with a row for each of `names`, and a column for each case.
    pub fn solution_ruler(&mut self, names: &[&str], cases: usize) {
        let columns = self.solution_columns(names, cases);
        let mut label = "case";
        for start in (0..cases).step_by(columns.cases) {
            let end = cases.min(start + columns.cases);
            let numbers = (start + 1..=end).step_by(RULER_STEP);
            let ruler: String = numbers.map(|it| format!("{it:<RULER_STEP$}")).collect();
            let ruler = text::clip(ruler.trim_end(), columns.cases);
            self.line(paint(DIM, format!("{label:>0$}     {ruler}", columns.name)));
            label = "";
        }
    }

    /// The row of the one of `names` that is called `name`, with its score by group below.
    pub fn solution_row(&mut self, names: &[&str], name: &str, grade: &Grade) {
        let columns = self.solution_columns(names, grade.cases.len());
        let verdict = grade.verdict();
        let code = match verdict {
            Verdict::Skipped | Verdict::Missing => "-".to_owned(),
            other => other.to_string(),
        };
        let mut start = format!(
            "{} {} ",
            text::fit(&text::one_line(name), columns.name),
            paint(style_of(verdict), text::fit(&code, 3))
        );
        for block in grade.cases.chunks(columns.cases) {
            let cells = block
                .iter()
                .map(|case| paint(style_of(case.verdict), letter(case.verdict)));
            self.line(start + &cells.collect::<String>());
            start = " ".repeat(columns.name + VERDICT_COLUMNS);
        }
        if let Some(scores) = Scores::of(grade) {
            self.prose("  ", DIM, &scores.to_string());
        }
    }

    /// What the cells of the table mean.
    pub fn solution_legend<'g>(&mut self, grades: impl IntoIterator<Item = &'g Grade>) {
        let mut cases = grades.into_iter().flat_map(|grade| &grade.cases);
        let has_skipped = cases.any(|case| case.verdict == Verdict::Skipped);
        let skipped = if has_skipped { " - not run;" } else { "" };
        let legend = format!(
            ". passed;{skipped} a letter is a verdict's first. `gradekit list` numbers the cases."
        );
        self.prose("", DIM, &legend);
    }

    /// The findings of at least the severity `least`, the gravest last, and a line that counts them.
    pub fn findings(
        &mut self,
        problem: &str,
        findings: &[Finding],
        least: Severity,
        is_interrupted: bool,
    ) {
        let mut shown: Vec<_> = findings.iter().filter(|it| it.severity >= least).collect();
        shown.sort_by_key(|finding| finding.severity);
        self.gap();
        for finding in shown {
            let (label, style) = match finding.severity {
                Severity::Note => ("note: ", BOLD),
                Severity::Warning => ("warning: ", YELLOW),
                Severity::Fault => ("fault: ", RED),
            };
            self.prose(label, style.bold(), &finding.observation.to_string());
        }
        if is_interrupted {
            self.prose(
                "interrupted: ",
                YELLOW.bold(),
                "this is what is known so far",
            );
        }
        let count = |severity| findings.iter().filter(|it| it.severity == severity).count();
        let outcome = match count(Severity::Fault) {
            0 if !is_interrupted => paint(GREEN.bold(), "verified"),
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
