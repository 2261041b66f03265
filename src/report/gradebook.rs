//! `gradebook.csv`, as Excel opens it rightly.

use super::analysis::{Student, by_problem, students};
use crate::error::{Context, Result};
use crate::model::results::Report;
use crate::text;

/// Without it, Excel reads the file in the local code page.
pub const BOM: &[u8] = b"\xef\xbb\xbf";
const COLUMNS: [&str; 9] = [
    "student",
    "score",
    "max_score",
    "verdict",
    "passed",
    "total",
    "language",
    "notes",
    "id",
];

/// No cell is a formula, but for those of `staff_column`, whose text must go back to the LMS as it came.
pub fn csv(
    rows: impl IntoIterator<Item = Vec<String>>,
    staff_column: Option<usize>,
) -> Result<Vec<u8>> {
    let mut writer = csv::WriterBuilder::new()
        .terminator(csv::Terminator::CRLF)
        .flexible(true)
        .from_writer(BOM.to_vec());
    let harmless = |(column, cell): (usize, String)| {
        if Some(column) == staff_column {
            return cell;
        }
        let cell = text::one_line(cell);
        let is_formula = cell.trim_start().starts_with(['=', '+', '-', '@'])
            && cell.parse::<f64>().is_err()
            && cell != "-";
        if is_formula { format!("'{cell}") } else { cell }
    };
    rows.into_iter()
        .try_for_each(|row| writer.write_record(row.into_iter().enumerate().map(harmless)))
        .trying_to("write CSV")?;
    writer.into_inner().trying_to("write CSV")
}

/// An empty cell for no score: never 0.
pub fn score_cell(score: Option<f64>) -> String {
    score.map(text::points).unwrap_or_default()
}

pub fn render(report: &Report) -> Result<Vec<u8>> {
    let problems = Vec::from_iter(by_problem(report).into_iter().map(|(name, _)| name));
    let groups = report
        .results
        .iter()
        .map(|result| &result.groups[..])
        .find(|groups| !groups.is_empty())
        .unwrap_or_default();
    let parts = if problems.len() > 1 {
        problems.clone()
    } else {
        groups.iter().map(|group| group.name.as_str()).collect()
    };
    let row = |student: Student<'_>| {
        let results = &student.0;
        let mut languages = Vec::from_iter(
            results
                .iter()
                .filter_map(|result| result.language.as_deref()),
        );
        languages.sort_unstable();
        languages.dedup();
        let part = |name: &&str| match problems.len() {
            1 => results[0]
                .groups
                .iter()
                .find(|group| group.name == *name)
                .map(|group| group.score)
                .or(results[0].score),
            _ => results.iter().find(|result| result.problem == *name)?.score,
        };
        let fixed = [
            results[0].submission.clone(),
            score_cell(student.score()),
            text::points(student.max_score()),
            student.verdict().to_string(),
            results
                .iter()
                .fold(0_usize, |sum, result| sum.saturating_add(result.passed))
                .to_string(),
            results
                .iter()
                .fold(0_usize, |sum, result| sum.saturating_add(result.total))
                .to_string(),
            languages.join(" "),
            student.notes(),
            results[0].student_id.clone().unwrap_or_default(),
        ];
        fixed
            .into_iter()
            .chain(parts.iter().map(part).map(score_cell))
            .collect()
    };
    let heading = |name: &&str| {
        if COLUMNS.contains(name) {
            format!("{name} (points)")
        } else {
            (*name).to_owned()
        }
    };
    let header = COLUMNS
        .map(String::from)
        .into_iter()
        .chain(parts.iter().map(heading))
        .collect();
    csv(
        [header]
            .into_iter()
            .chain(students(report).into_iter().map(row)),
        None,
    )
}
