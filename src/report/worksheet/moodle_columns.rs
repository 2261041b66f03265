//! Finds the columns of Moodle's grading worksheet, whose headings are in the user's language.
//!
//! The order is the same in every language, with the optional columns in brackets:
//!
//! ```text
//! id, [name, identity fields], status, [opens, due, cut-off], [group], [marker],
//! mark, [maximum or scale], [workflow state], can be changed,
//! [submission modified, online text], mark modified, [comments]
//! ```
//!
//! The headings below serve where that order leaves a doubt, or columns were deleted.

use super::marks::number;
use super::table::{Table, column_named, has_year};

const ID: &[&str] = &["Identifier", "식별자", "Identificador"];
/// German's heading, which many a plain roster has too.
const SHORT_ID: &[&str] = &["ID"];
const NAME: &[&str] = &[
    "Full name",
    "이름",
    "성명",
    "Vollständiger Name",
    "Nombre completo",
];
const ID_NUMBER: &[&str] = &[
    "ID number",
    "ID 번호",
    "학번",
    "ID-Nummer",
    "Matrikelnummer",
    "Número de ID",
];
const STATUS: &[&str] = &[
    "Status",
    "상태",
    "Estado",
    "Estatus",
    "Statut",
    "Stato",
    "ステータス",
    "状态",
    "Статус",
];
const DUE: &[&str] = &["Due date"];
const GROUP: &[&str] = &["Group", "모둠", "그룹", "Gruppe", "Grupo", "Groupe"];
const MARK: &[&str] = &["Grade", "성적", "Bewertung", "Calificación"];
const MAXIMUM: &[&str] = &[
    "Maximum grade",
    "최대 성적",
    "최고 성적",
    "Bestwertung",
    "Calificación máxima",
];
const SCALE: &[&str] = &["Scale", "척도", "Skala", "Escala"];
const SUBMITTED: &[&str] = &["Last modified (submission)"];
const COMMENTS: &[&str] = &["Feedback comments"];

/// When submissions open, are due and are cut off: they are there together or not at all.
const OVERRIDE_DATES: usize = 3;

/// The columns of Moodle's grading worksheet, from 0. One that is absent or in doubt is `None`.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct MoodleColumns {
    /// [`participant_id`] reads its cells.
    pub id: usize,
    /// Anonymous marking has none.
    pub name: Option<usize>,
    pub email: Option<usize>,
    /// The student's number or, where the sheet has only that, their login.
    pub id_number: Option<usize>,
    pub status: Option<usize>,
    /// Each student's deadline, where somebody has an override.
    pub due: Option<usize>,
    pub group: Option<usize>,
    pub mark: usize,
    pub maximum: Option<usize>,
    /// Its cells list the labels, one to a line and the lowest first.
    pub scale: Option<usize>,
    /// When the submission was last modified, or `-` where there is none.
    pub submitted: Option<usize>,
    pub comments: Option<usize>,
}

/// The number in a cell such as `Participant 11` or `참가자11`.
pub fn participant_id(cell: &str) -> Option<&str> {
    let cell = cell.trim();
    let (word, number) = cell.split_at(cell.find(|it: char| it.is_ascii_digit())?);
    let is_id = word.contains(char::is_alphabetic) && number.bytes().all(|it| it.is_ascii_digit());
    is_id.then_some(number)
}

impl MoodleColumns {
    /// `None` for a sheet that is not Moodle's worksheet.
    pub fn of<Row: AsRef<[String]>>(header: &[String], rows: &[Row]) -> Option<Self> {
        let id = column_named(header, ID);
        let is_participant = |row: &&[String]| {
            let cell = row.get(id.unwrap_or(0));
            cell.is_some_and(|it| participant_id(it).is_some())
        };
        let rows = rows
            .iter()
            .map(AsRef::as_ref)
            .filter(is_participant)
            .collect();
        let table = Table { header, rows };
        // A plain roster with a column `ID` has no maximum.
        let has_short_id = table.named(SHORT_ID) == Some(0)
            && table.has_rows()
            && table.named(MAXIMUM).or(table.named(SCALE)).is_some();
        let is_id_named = id.is_some() || has_short_id;
        let mark = match mark_by_order(&table) {
            Some(mark) => mark,
            None if is_id_named => table.named(MARK)?,
            None => return None,
        };
        let mut columns = Self {
            id: id.unwrap_or(0),
            mark,
            ..Self::default()
        };
        columns.find_after_mark(&table);
        columns.find_before_mark(&table);
        Some(columns)
    }

    fn find_after_mark(&mut self, table: &Table<'_>) {
        let next = self.mark + 1;
        self.scale = table.named(SCALE);
        self.maximum = table.named(MAXIMUM);
        if self.scale.is_none() && self.maximum.is_none() {
            if table.is_maximum(next) {
                self.maximum = Some(next);
            } else if table.is_scale(next) {
                self.scale = Some(next);
            }
        }

        let times = table.times_from(next);
        self.submitted = table.named(SUBMITTED);
        if let [submitted, _marked, ..] = times[..] {
            self.submitted.get_or_insert(submitted);
        }
        self.comments = table.named(COMMENTS);
        // Not the last of the times: a comment that is full of numbers looks like one.
        if let Some(marked) = times.get(1).or(times.first())
            && marked + 1 < table.header.len()
        {
            self.comments.get_or_insert(marked + 1);
        }
    }

    fn find_before_mark(&mut self, table: &Table<'_>) {
        let first = self.id + 1;
        self.email = (first..self.mark).find(|&column| table.is_email(column));
        let dates = override_dates(table, first, self.mark);
        self.due = table.named(DUE).or(dates.map(|opens| opens + 1));
        self.status = table.named(STATUS).or(self.status_by_order(table, dates));
        self.group = table.named(GROUP).or(self.group_by_order(table, dates));

        self.name = table.named(NAME);
        if first < self.status.unwrap_or(self.mark) {
            self.name.get_or_insert(first);
        }
        self.id_number = table.named(ID_NUMBER);
        if let Some(email) = self.email
            && email - 1 > first
        {
            self.id_number.get_or_insert(email - 1);
        }
    }

    /// The status stands before the dates. Without them, it is sure only where no other column
    /// could be it: a department looks like a status, and a status like a group.
    fn status_by_order(&self, table: &Table<'_>, dates: Option<usize>) -> Option<usize> {
        if let Some(opens) = dates {
            return Some(opens - 1);
        }
        let status = table.named(GROUP).unwrap_or(self.mark).checked_sub(1)?;
        let last_known = self.email.unwrap_or(self.id + 1);
        (status == last_known + 1 && mark_by_order(table).is_some()).then_some(status)
    }

    /// A single column between the status and the mark is the group, unless the assignment has a
    /// marking workflow: then it may be the marker.
    fn group_by_order(&self, table: &Table<'_>, dates: Option<usize>) -> Option<usize> {
        let next = match dates {
            Some(opens) => opens + OVERRIDE_DATES,
            None => self.status? + 1,
        };
        let first_time = *table.times_from(self.mark + 1).first()?;
        // The maximum and "can be changed" stand between the mark and the times in any case.
        let has_workflow = first_time > self.mark + 3;
        match self.mark.checked_sub(next)? {
            1 if !has_workflow => Some(next),
            2 if has_workflow => Some(next),
            _ => None,
        }
    }
}

/// The mark stands before the maximum or scale, and a time follows one or two words later.
fn mark_by_order(table: &Table<'_>) -> Option<usize> {
    (2..table.header.len()).find(|&mark| {
        let are_numbers = table
            .cells(mark)
            .all(|it| it.is_empty() || number(it).is_some());
        let is_mark = (are_numbers && table.is_maximum(mark + 1)) || table.is_scale(mark + 1);
        let is_word = |cell: &str| cell.contains(char::is_alphabetic);
        is_mark
            && table.cells(mark + 2).all(is_word)
            && (table.is_time(mark + 3) || table.is_time(mark + 4))
    })
}

/// The first of the three columns of dates between the status and the mark.
fn override_dates(table: &Table<'_>, first: usize, mark: usize) -> Option<usize> {
    let may_be_date = |cell: &str| matches!(cell, "" | "-") || has_year(cell);
    (first + 1..=mark.checked_sub(OVERRIDE_DATES)?).find(|&opens| {
        let mut dates = opens..opens + OVERRIDE_DATES;
        let has_status = table.cells(opens - 1).all(|it| !it.is_empty());
        has_status
            && table.cells(opens + 1).any(has_year)
            && dates.all(|column| table.cells(column).all(may_be_date))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const TIME: &str = "2026년 10월 5일 21:26";

    /// The columns of a sheet with one row, whose headings are in no language unless given.
    fn columns(row: &str, headings: &[(usize, &str)]) -> Option<MoodleColumns> {
        let row: Vec<String> = row.split('|').map(|it| it.replace("TIME", TIME)).collect();
        let mut header = vec!["?".to_owned(); row.len()];
        for &(column, heading) in headings {
            header[column] = heading.to_owned();
        }
        MoodleColumns::of(&header, &[row])
    }

    #[test]
    fn the_id_follows_a_word_in_any_language() {
        for (cell, id) in [
            ("Participant 7", Some("7")),
            ("참가자11", Some("11")),
            ("Teilnehmer/in501", Some("501")),
            ("501", None),
            ("a1b2", None),
        ] {
            assert_eq!(participant_id(cell), id, "{cell}");
        }
    }

    #[test]
    fn every_column_is_found_by_the_order_alone() {
        let row = "P1|One|2025|a@b.org|done||TIME||red|7,50|10,00|yes|TIME|text|-|2178: 1 of 3, 33";
        let expected = MoodleColumns {
            id: 0,
            name: Some(1),
            id_number: Some(2),
            email: Some(3),
            status: Some(4),
            due: Some(6),
            group: Some(8),
            mark: 9,
            maximum: Some(10),
            scale: None,
            submitted: Some(12),
            comments: Some(15),
        };
        assert_eq!(columns(row, &[]), Some(expected));
    }

    #[test]
    fn a_scale_stands_in_place_of_the_maximum() {
        let found = columns("P1|One|done||no\nyes|yes|-|-", &[]).unwrap();
        assert_eq!((found.mark, found.scale, found.maximum), (3, Some(4), None));
    }

    #[test]
    fn a_column_that_may_be_no_group_is_not_taken_for_one() {
        let status = [(3, "Status")];
        for (row, headings, group) in [
            ("P1|One|a@b|done|red||10|yes|-|-", &status[..], Some(4)),
            ("P1|One|a@b|done|red||10|yes|-|-", &[], None),
            ("P1|One|a@b|done|marker||10|state|yes|-|-", &status, None),
            ("P1|One|a@b|done|red|||10|state|yes|-|-", &status, Some(4)),
        ] {
            assert_eq!(columns(row, headings).unwrap().group, group, "{row}");
        }
    }
}
