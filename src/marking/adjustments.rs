//! `adjustments.csv`: a TA's own file, which is read and never changed.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use super::names::{Directory, Named};
use crate::error::{Context, Result, refuse, refuse_all};
use crate::files::sheet::{self, Row};
use crate::model::results::{AdjustmentsTable, StudentId};
use crate::model::{Amount, Deadline, Warning};
use crate::text::{self, Decoder};

const COLUMNS: [&str; 6] = ["student", "problem", "score", "add", "due", "comment"];

const DELIMITERS: [char; 3] = [',', ';', '\t'];
/// By this column the overview knows the rows that it wrote.
const OVERVIEW_COLUMN: &str = "page_entry";

/// The file, not yet held against a class.
pub struct Adjustments {
    path: PathBuf,
    header: Vec<String>,
    columns: HashMap<&'static str, usize>,
    rows: Vec<Row>,
}

/// What staff decided for one student, on one problem or on the total.
#[derive(Debug, Clone, Default)]
pub struct Decision {
    pub problem: Option<String>,
    pub score: Option<Amount>,
    pub add: Vec<Amount>,
    pub due: Option<Deadline>,
    pub comments: Vec<String>,
}

/// All of the file's rows, each with its student.
#[derive(Default)]
pub struct Decisions {
    by_student: HashMap<StudentId, Vec<Decision>>,
    pub(super) table: Option<AdjustmentsTable>,
}

impl Decisions {
    pub(super) fn of(&self, student: &StudentId) -> &[Decision] {
        self.by_student.get(student).map_or(&[], Vec::as_slice)
    }
}

impl Adjustments {
    /// The file that the TA named, else `adjustments.csv` in the `--out` folder, if it is there.
    pub fn locate(named: Option<&Path>, out: Option<&Path>) -> Option<PathBuf> {
        if let Some(named) = named {
            return Some(named.to_owned());
        }
        let usual = out?.join("adjustments.csv");
        // A broken link is not a missing file, but a fault.
        usual.symlink_metadata().is_ok().then_some(usual)
    }

    pub fn read(path: &Path, decoder: Decoder) -> Result<Self> {
        let bytes = sheet::read(path)?;
        let sheet = sheet::parse(&decoder.decode(&bytes).text, count_headings).reading(path)?;
        let header = sheet.header.unwrap_or_default();
        let mut columns = HashMap::new();
        for (position, heading) in header.iter().enumerate() {
            let folded = text::folded(heading);
            if let Some(column) = COLUMNS.into_iter().find(|it| *it == folded)
                && columns.insert(column, position).is_some()
            {
                refuse!(
                    "{}: two columns are headed `{column}`; keep one",
                    path.display()
                );
            }
        }
        let is_empty = header.is_empty() && sheet.rows.is_empty();
        if !is_empty && !columns.contains_key("student") {
            refuse!(
                "{}: no column is headed `student`; start the file with the line {}",
                path.display(),
                COLUMNS.join(",")
            );
        }
        Ok(Self {
            path: path.to_owned(),
            header,
            columns,
            rows: sheet.rows,
        })
    }

    /// Names the headings that mean nothing to us. One may be a TA's own notes, or a slip.
    pub fn warning(&self) -> Option<Warning> {
        let mut ignored = Vec::new();
        for (position, heading) in self.header.iter().enumerate() {
            let is_known =
                heading == OVERVIEW_COLUMN || self.columns.values().any(|known| *known == position);
            if !heading.is_empty() && !is_known {
                ignored.push(text::one_line(heading));
            }
        }
        if ignored.is_empty() {
            return None;
        }
        Some(Warning::IgnoredColumns {
            file: self.path.clone(),
            columns: ignored,
        })
    }

    /// Fails with every row that cannot be placed or read.
    pub fn decide(&self, students: &[Named<'_>], problems: &[&str]) -> Result<Decisions> {
        let directory = Directory::new(students);
        let mut decisions = Decisions::default();
        let mut faults = Vec::new();
        for row in &self.rows {
            if let Err(fault) = self.add_row(row, &directory, problems, &mut decisions) {
                let fault = text::one_line(fault);
                faults.push(format!(
                    "{}, line {}: {fault}",
                    self.path.display(),
                    row.line
                ));
            }
        }
        refuse_all(faults)?;
        decisions.table = Some(AdjustmentsTable {
            header: self.header.clone(),
            columns: self
                .columns
                .iter()
                .map(|(name, at)| ((*name).to_owned(), *at))
                .collect(),
            rows: self.rows.iter().map(|row| row.cells.clone()).collect(),
        });
        Ok(decisions)
    }

    fn add_row(
        &self,
        row: &Row,
        directory: &Directory<'_>,
        problems: &[&str],
        decisions: &mut Decisions,
    ) -> Result<(), String> {
        let mut beyond_header = row.cells.iter().skip(self.header.len());
        if beyond_header.any(|cell| !cell.is_empty()) {
            return Err(
                "it has more cells than the header; put \"quotes\" around a cell that \
                holds the delimiter"
                    .into(),
            );
        }
        let Some(name) = self.cell(row, "student") else {
            return Err("it names no student; fill in `student`, or remove the row".into());
        };
        let student = directory.find(name)?;
        let problem = problem_named(self.cell(row, "problem"), problems)?;

        let own = decisions.by_student.entry(student.clone()).or_default();
        let position = own.iter().position(|it| it.problem == problem);
        let position = position.unwrap_or_else(|| {
            own.push(Decision {
                problem,
                ..Decision::default()
            });
            own.len() - 1
        });
        let decision = &mut own[position];

        let score: Option<Amount> = self.value(row, "score")?;
        if score.is_some_and(Amount::is_negative) {
            return Err("a `score` is not negative; to take points off, use `add`".into());
        }
        set_once(&mut decision.score, score, "score")?;
        set_once(&mut decision.due, self.value(row, "due")?, "due")?;
        if let Some(points) = self.value(row, "add")? {
            decision.add.push(points);
        }
        if let Some(comment) = self.cell(row, "comment") {
            if let Some(other) = swallowed_row(comment, student, directory) {
                return Err(format!(
                    "the comment runs on into the row of {other}; close its \"quotes\""
                ));
            }
            decision.comments.push(comment.replace("\r\n", "\n"));
        }
        Ok(())
    }

    /// `None` for an empty cell. The apostrophe that keeps a cell from being a formula is dropped.
    fn cell<'a>(&self, row: &'a Row, column: &str) -> Option<&'a str> {
        let cell = row.cells.get(*self.columns.get(column)?)?;
        match cell.strip_prefix('\'') {
            Some(rest) if rest.starts_with(['=', '+', '-', '@']) => Some(rest),
            _ if cell.is_empty() => None,
            _ => Some(cell),
        }
    }

    fn value<T: FromStr<Err = String>>(
        &self,
        row: &Row,
        column: &str,
    ) -> Result<Option<T>, String> {
        let value = self.cell(row, column).map(str::parse).transpose();
        value.map_err(|fault| format!("in the column `{column}`, {fault}"))
    }
}

/// A quote that is never closed makes the rows below it part of a comment, where they would be lost.
fn swallowed_row<'a>(
    comment: &str,
    student: &StudentId,
    directory: &Directory<'a>,
) -> Option<&'a StudentId> {
    let rows = comment
        .lines()
        .skip(1)
        .filter(|line| line.contains(DELIMITERS));
    let mut named = rows
        .filter_map(|row| row.split(DELIMITERS).next())
        .filter_map(|cell| directory.find(cell).ok());
    named.find(|other| *other != student)
}

fn count_headings(cells: &[String], _below: &[Row]) -> usize {
    cells
        .iter()
        .filter(|cell| COLUMNS.contains(&text::folded(cell).as_str()))
        .count()
}

/// `None` stands for the total, which with one problem is that problem's mark.
fn problem_named(name: Option<&str>, problems: &[&str]) -> Result<Option<String>, String> {
    let Some(name) = name else {
        return Ok(None);
    };
    let exact = problems.iter().find(|it| **it == name);
    match exact.or(problems.iter().find(|it| it.eq_ignore_ascii_case(name))) {
        Some(_) if problems.len() == 1 => Ok(None),
        Some(problem) => Ok(Some((*problem).to_owned())),
        None => Err(format!(
            "there is no problem `{name}`; write one of {}, or nothing for the total",
            problems.join(", ")
        )),
    }
}

fn set_once<T: PartialEq>(
    slot: &mut Option<T>,
    value: Option<T>,
    column: &str,
) -> Result<(), String> {
    if value.is_none() {
        return Ok(());
    }
    if slot.is_some() && *slot != value {
        return Err(format!(
            "an earlier row gives this student another `{column}`; keep one"
        ));
    }
    *slot = value;
    Ok(())
}
