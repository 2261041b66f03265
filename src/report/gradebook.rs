//! `gradebook.csv`, as Excel opens it rightly.

use std::collections::BTreeSet;

use super::analysis::{Student, by_problem, students};
use super::{Export, similar};
use crate::error::{Context, Result};
use crate::model::results::{Grade, Report};
use crate::text;

pub const CSV: Export = Export::new("csv", "A gradebook", render);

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

/// A column after the fixed ones: a problem where there are several, and else a group of cases.
enum Part<'a> {
    Problem(&'a str),
    Group(&'a str),
}

fn render(report: &Report) -> Result<Vec<u8>> {
    if report.is_only_similarity() {
        return csv(similar::rows(report), None);
    }
    let parts = parts(report);
    let mut header = COLUMNS.map(String::from).to_vec();
    for Part::Problem(name) | Part::Group(name) in &parts {
        header.push(if COLUMNS.contains(name) {
            format!("{name} (points)")
        } else {
            (*name).to_owned()
        });
    }
    let mut rows = vec![header];
    rows.extend(
        students(report)
            .iter()
            .map(|student| row(report, student, &parts)),
    );
    csv(rows, None)
}

fn parts(report: &Report) -> Vec<Part<'_>> {
    let problems = by_problem(report);
    if problems.len() > 1 {
        return problems.iter().map(|it| Part::Problem(it.name)).collect();
    }
    let mut names: Vec<&str> = match &report.class {
        Some(class) => class.groups.iter().map(String::as_str).collect(),
        None => Vec::new(),
    };
    // Outside a class, and in older saved results, only the grades name the groups.
    for group in report.results.iter().flat_map(|it| it.grade.groups()) {
        if !names.contains(&group.name.as_str()) {
            names.push(&group.name);
        }
    }
    names.into_iter().map(Part::Group).collect()
}

fn row(report: &Report, student: &Student<'_>, parts: &[Part<'_>]) -> Vec<String> {
    let languages: BTreeSet<&str> = student
        .grades()
        .filter_map(|it| it.language.as_deref())
        .collect();
    // Saved results may hold any number.
    let sum =
        |count: fn(&Grade) -> usize| student.grades().map(count).fold(0, usize::saturating_add);
    let mut cells = vec![
        student.id().name.clone(),
        score_cell(student.score()),
        text::points(student.max_score()),
        student.verdict().to_string(),
        sum(Grade::passed).to_string(),
        sum(Grade::total).to_string(),
        languages.into_iter().collect::<Vec<_>>().join(" "),
        notes(report, student),
        student.id().lms_id.clone().unwrap_or_default(),
    ];
    cells.extend(parts.iter().map(|part| score_cell(score_in(student, part))));
    cells
}

fn notes(report: &Report, student: &Student<'_>) -> String {
    let own = student.notes();
    match report.partial_notice() {
        Some(notice) if own.is_empty() => notice.to_owned(),
        Some(notice) => format!("{notice}; {own}"),
        None => own,
    }
}

fn score_in(student: &Student<'_>, part: &Part<'_>) -> Option<f64> {
    match part {
        Part::Problem(name) => student.result_on(name)?.mark(),
        Part::Group(name) => {
            let grade = &student.results[0].grade;
            match grade.groups().iter().find(|group| group.name == *name) {
                Some(group) => Some(group.score),
                // A group that was never reached earned nothing.
                None => grade.score().and(Some(0.0)),
            }
        }
    }
}

/// An empty cell for no score: never 0.
fn score_cell(score: Option<f64>) -> String {
    score.map(text::points).unwrap_or_default()
}

/// No cell is a formula, but for those of `staff_column`, whose text must go back to the LMS as it came.
pub(super) fn csv(rows: Vec<Vec<String>>, staff_column: Option<usize>) -> Result<Vec<u8>> {
    let mut writer = csv::WriterBuilder::new()
        .terminator(csv::Terminator::CRLF)
        .flexible(true)
        .from_writer(BOM.to_vec());
    for mut row in rows {
        for (column, cell) in row.iter_mut().enumerate() {
            if Some(column) != staff_column {
                *cell = without_formula(cell);
            }
        }
        writer.write_record(row).trying_to("write CSV")?;
    }
    writer.into_inner().trying_to("write CSV")
}

/// A spreadsheet takes a cell that starts with an apostrophe for text.
fn without_formula(cell: &str) -> String {
    let cell = text::one_line(cell);
    let is_number = cell.parse::<f64>().is_ok() || cell == "-";
    if cell.trim_start().starts_with(['=', '+', '-', '@']) && !is_number {
        format!("'{cell}")
    } else {
        cell
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Verdict;
    use crate::model::results::{GroupResult, Outcome};
    use crate::report::samples::{report, result};

    #[test]
    fn only_formulas_get_an_apostrophe() {
        for (cell, written) in [
            ("=1+1", "'=1+1"),
            (" @x", "' @x"),
            ("-1.5", "-1.5"),
            ("-", "-"),
        ] {
            assert_eq!(without_formula(cell), written);
        }
    }

    #[test]
    fn a_group_that_was_never_reached_has_zero_and_no_score_has_nothing() {
        let reached = |names: &[&str]| {
            let group = |name: &&str| GroupResult {
                name: (*name).to_owned(),
                score: 30.0,
                max_score: 50.0,
            };
            Outcome::Graded {
                verdict: Verdict::WrongAnswer,
                score: 30.0 * names.len() as f64,
                groups: names.iter().map(group).collect(),
            }
        };
        let report = report(vec![
            result("student-01", reached(&["a"]), vec![]),
            result("student-02", reached(&["a", "b"]), vec![]),
            result("student-03", Outcome::OurFailure { cause: None }, vec![]),
        ]);
        let parts = parts(&report);
        let cells = |student| row(&report, student, &parts)[COLUMNS.len()..].join(",");
        let students = students(&report);
        let cells: Vec<_> = students.iter().map(cells).collect();
        assert_eq!(cells, ["30,0", "30,30", ","]);
    }
}
