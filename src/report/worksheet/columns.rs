//! Which LMS a sheet is from, and what its columns hold.

use super::moodle_columns::MoodleColumns;
use super::table::column_named;
use crate::model::results::Lms;

/// The LMS whose own export this is, if it is one.
pub fn recognise<Row: AsRef<[String]>>(header: &[String], rows: &[Row]) -> Option<Lms> {
    if CanvasColumns::of(header).is_some() {
        Some(Lms::Canvas)
    } else if MoodleColumns::of(header, rows).is_some() {
        Some(Lms::Moodle)
    } else {
        None
    }
}

/// The columns of Canvas's gradebook export, from 0.
#[derive(Debug, Clone, PartialEq)]
pub struct CanvasColumns {
    /// Canvas's own id. The one or two columns before it hold the name.
    pub id: usize,
    pub sis_user_id: Option<usize>,
    pub sis_login_id: Option<usize>,
    /// Each column that identifies a student, with its heading as the importer spells it.
    pub(super) identity: Vec<(usize, &'static str)>,
}

impl CanvasColumns {
    /// In the order that the importer wants.
    const IDENTITY: [&'static str; 9] = [
        "Student",
        "LastName",
        "FirstName",
        "ID",
        "SIS User ID",
        "SIS Login ID",
        "Integration ID",
        "Root Account",
        "Section",
    ];

    pub fn of(header: &[String]) -> Option<Self> {
        let column = |name: &str| column_named(header, &[name]);
        let has_name = column("Student").is_some()
            || (column("LastName").is_some() && column("FirstName").is_some());
        if !has_name || column("Section").is_none() {
            return None;
        }
        let mut identity = Vec::new();
        for name in Self::IDENTITY {
            if let Some(column) = column(name) {
                identity.push((column, name));
            }
        }
        Some(Self {
            id: column("ID")?,
            sis_user_id: column("SIS User ID"),
            sis_login_id: column("SIS Login ID"),
            identity,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_export_is_told_from_a_plain_roster() {
        for (header, row, expected) in [
            ("Student,ID,Section", "One,1,A", Some(Lms::Canvas)),
            ("STUDENT,id,section", "One,1,A", Some(Lms::Canvas)),
            ("LastName,FirstName,ID,Section", "", Some(Lms::Canvas)),
            ("Identifier,Grade", "Participant 1,", Some(Lms::Moodle)),
            ("Student,ID", "One,1", None),
            ("ID,Name,Bewertung", "1,One,", None),
            ("login,name,mark,year", "student-01,One,,2026", None),
        ] {
            let cells = |line: &str| line.split(',').map(String::from).collect::<Vec<_>>();
            let found = recognise(&cells(header), &[cells(row)]);
            assert_eq!(found, expected, "{header}");
        }
    }
}
