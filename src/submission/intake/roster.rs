//! The list of students: reading it, and adding those who handed in nothing.

use std::path::Path;

use unicode_normalization::UnicodeNormalization;

use super::HandIn;
use super::identity::{Finder, Member, folded};
use crate::error::{Context, Result, refuse};
use crate::model::MB;
use crate::model::results::{Lms, Worksheet, WorksheetRow};
use crate::{files, text};

const LARGEST_FILE: u64 = 32 * MB;
/// Headings as [`folded`] makes them, the most telling first.
const NAMES: [&str; 8] = [
    "student",
    "fullname",
    "name",
    "studentname",
    "이름",
    "성명",
    "학생",
    "학생명",
];
const GIVEN_NAMES: [&str; 2] = ["firstname", "givenname"];
const FAMILY_NAMES: [&str; 3] = ["lastname", "surname", "familyname"];
/// Beside this column, `이름` holds only the given name.
const KOREAN_FAMILY_NAME: [&str; 1] = ["성"];
#[rustfmt::skip]
const IDS: [&str; 21] = [
    "identifier", "식별자", "id번호", "id", "studentid", "학번", "studentnumber", "idnumber", "userid", "sisuserid", "sisloginid", "username",
    "login", "아이디", "githubusername", "rosteridentifier", "email", "emailaddress", "이메일", "이메일주소", "netid",
];

pub struct Roster {
    members: Vec<Member>,
    lms: Option<Lms>,
    header: Vec<String>,
    rows: Vec<Vec<String>>,
}

fn is_heading(cell: &str) -> bool {
    [&NAMES[..], &GIVEN_NAMES, &FAMILY_NAMES, &IDS]
        .concat()
        .contains(&folded(cell).as_str())
}

fn table(text: &str, delimiter: u8) -> csv::Result<Vec<Vec<String>>> {
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter)
        .from_reader(text.as_bytes());
    // Excel's `="007"` keeps the zeros, and a blank before a quoted cell leaves its quotes in it.
    let tidy = |cell: &str| {
        let inner = cell
            .trim()
            .trim_start_matches('=')
            .strip_prefix('"')
            .and_then(|rest| rest.strip_suffix('"'));
        inner.unwrap_or(cell.trim()).nfc().collect()
    };
    let rows = reader
        .records()
        .map(|record| Ok(record?.iter().map(tidy).collect::<Vec<String>>()));
    rows.filter(|row| {
        !row.as_ref()
            .is_ok_and(|cells| cells.iter().all(String::is_empty))
    })
    .collect()
}

/// Among the first rows, the one with the most known headings: a title may stand above it.
fn header_of(rows: &[Vec<String>]) -> Option<(usize, usize)> {
    let counted = rows
        .iter()
        .take(20)
        .map(|row| row.iter().filter(|cell| is_heading(cell)).count())
        .enumerate();
    counted
        .filter(|(_, known)| *known > 0)
        .min_by_key(|(row, known)| (std::cmp::Reverse(*known), *row))
}

impl Roster {
    pub fn read(path: &Path) -> Result<Self> {
        let bytes = files::read(path, LARGEST_FILE)?;
        if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0") {
            refuse!("{} is a spreadsheet; save it as CSV", path.display());
        }
        let text = text::decode(&bytes);
        let tables = b",;\t|"
            .map(|delimiter| table(&text, delimiter))
            .into_iter()
            .collect::<csv::Result<Vec<_>>>()
            .reading(path)?;
        let merit =
            |rows: &Vec<Vec<String>>| header_of(rows).map(|(row, known)| (known, rows[row].len()));
        let mut rows = tables
            .into_iter()
            .rev()
            .max_by_key(merit)
            .unwrap_or_default();
        let header = match header_of(&rows) {
            Some((row, _)) => rows.drain(..=row).next_back().unwrap_or_default(),
            None if rows.iter().all(|row| row.len() == 1) => vec!["name".to_owned()],
            None => refuse!(
                "{}: no column is headed `name`, `student` or `id`; add such a header row",
                path.display()
            ),
        };
        let headings = Vec::from_iter(header.iter().map(|cell| folded(cell)));
        let has = |wanted: &[&str]| {
            wanted
                .iter()
                .all(|name| headings.iter().any(|heading| heading == name))
        };
        let lms = [
            (Lms::Canvas, &["student", "id", "section"][..]),
            (Lms::Moodle, &["identifier", "grade"]),
            (Lms::Moodle, &["식별자", "성적"]),
        ];
        let lms = lms
            .into_iter()
            .find(|(_, columns)| has(columns))
            .map(|(lms, _)| lms);
        let members = Vec::from_iter(
            rows.iter()
                .enumerate()
                .filter_map(|(row, cells)| member(row, cells, &headings)),
        );
        if members.is_empty() {
            refuse!("{} lists no students", path.display());
        }
        Ok(Self {
            members,
            lms,
            header,
            rows,
        })
    }

    /// Adds a hand-in for each member who has none, and notes what does not fit.
    pub fn apply(&self, hand_ins: &mut Vec<HandIn>, download: Option<Lms>) -> Option<Worksheet> {
        let finder = Finder::new(
            &self.members,
            hand_ins,
            self.lms.is_some() && self.lms == download,
        );
        let (candidates, are_guessed): (Vec<_>, Vec<_>) =
            hand_ins.iter().map(|it| finder.candidates(it)).unzip();
        let mut claims = vec![Vec::new(); self.members.len()];
        candidates
            .iter()
            .enumerate()
            .for_each(|(hand_in, members)| {
                members
                    .iter()
                    .for_each(|member| claims[*member].push(hand_in))
            });

        let mut rows = Vec::from_iter(self.rows.iter().map(|cells| WorksheetRow {
            cells: cells.clone(),
            student: None,
        }));
        for ((hand_in, members), is_guessed) in
            hand_ins.iter_mut().zip(&candidates).zip(are_guessed)
        {
            match Vec::from_iter(members)[..] {
                [] => hand_in.notes.push("not on the roster".into()),
                [&only] if claims[only].len() == 1 => {
                    let name = &self.members[only].name;
                    hand_in.notes.extend(is_guessed.then(|| {
                        format!("taken for {name} on the roster, by a login in its name")
                    }));
                    hand_in.id = hand_in
                        .id
                        .take()
                        .or(self.members[only].ids.first().cloned());
                    rows[self.members[only].row].student =
                        Some((hand_in.student.clone(), hand_in.id.clone()));
                }
                _ => hand_in
                    .notes
                    .push("the roster does not tell which of its rows this is".into()),
            }
        }
        for (member, claims) in self.members.iter().zip(&claims) {
            // Where every namesake has handed something in, nobody is missing.
            let namesakes = claims
                .iter()
                .map(|hand_in| candidates[*hand_in].len())
                .max()
                .unwrap_or(1);
            if claims.len() < namesakes {
                let doubt = (!claims.is_empty())
                    .then(|| "a hand-in fits this and another row of the roster".to_owned());
                let absent = HandIn {
                    student: member.name.clone(),
                    id: member.ids.first().cloned(),
                    doubt,
                    ..HandIn::default()
                };
                rows[member.row].student = Some((absent.student.clone(), absent.id.clone()));
                hand_ins.push(absent);
            }
        }
        super::sort(hand_ins);
        hand_ins.dedup_by(|a, b| (&a.student, &a.id) == (&b.student, &b.id) && a.items.is_empty());
        self.lms.map(|lms| Worksheet {
            lms,
            header: self.header.clone(),
            rows,
        })
    }
}

fn member(row: usize, cells: &[String], headings: &[String]) -> Option<Member> {
    let values = |kinds: &'static [&str]| {
        let columns = kinds
            .iter()
            .filter_map(|kind| headings.iter().position(|heading| heading == kind));
        columns
            .filter_map(|column| cells.get(column))
            .filter(|cell| !cell.is_empty())
            .map(text::one_line)
    };
    let ids = Vec::from_iter(values(&IDS).map(|id| {
        id.trim_start_matches("Participant ")
            .trim_start_matches("참가자 ")
            .trim_end_matches(".0")
            .to_owned()
    }));
    let from_parts = values(&GIVEN_NAMES)
        .take(1)
        .chain(values(&FAMILY_NAMES).take(1))
        .reduce(|given, family| format!("{given} {family}"));
    let whole = values(&NAMES)
        .next()
        .map(|name| String::from_iter(values(&KOREAN_FAMILY_NAME)) + &name);
    let name = whole.or(from_parts).or(ids.first().cloned())?;
    // Canvas adds two rows of its own, and a pasted-together file repeats its header.
    let is_no_student = ["Points Possible", "Student, Test", "Test Student"]
        .contains(&name.as_str())
        || cells
            .iter()
            .map(|cell| folded(cell))
            .eq(headings.iter().cloned());
    (!is_no_student).then_some(Member { row, name, ids })
}
