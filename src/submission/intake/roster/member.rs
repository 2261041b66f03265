//! The student in a row of a roster.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::Grouping;
use super::moodle_times::{self, Deadlines};
use crate::model::results::Receipt;
use crate::report::worksheet::{MoodleColumns, participant_id};
use crate::text::{self, folded};

/// Rows that Canvas adds, and those that people add under a table.
const NO_STUDENTS: [&str; 6] = [
    "Points Possible",
    "Student, Test",
    "Test Student",
    "Total",
    "Average",
    "합계",
];
/// What people write for a student who is in no group, as `folded` makes it.
const NO_GROUP: [&str; 10] = [
    "none",
    "no",
    "na",
    "solo",
    "alone",
    "individual",
    "tbd",
    "unassigned",
    "없음",
    "개인",
];
/// What a gradebook shows in place of a mark that is still due.
const AWAITS_A_MARK: &str = "Needs Grading";

// Headings as `folded` makes them, the most telling first.
const NAMES: &[&str] = &[
    "student",
    "fullname",
    "name",
    "studentname",
    "이름",
    "성명",
    "학생",
    "학생명",
];
const GIVEN_NAMES: &[&str] = &["firstname", "givenname"];
const FAMILY_NAMES: &[&str] = &["lastname", "surname", "familyname"];
/// Beside this column, `이름` holds only the given name.
const KOREAN_FAMILY_NAME: &[&str] = &["성"];
/// Moodle's participant id, which is another in each assignment.
const PARTICIPANT_IDS: &[&str] = &["identifier", "식별자"];
const IDS: &[&str] = &[
    "id번호",
    "id",
    "studentid",
    "학번",
    "studentnumber",
    "idnumber",
    "orgdefinedid",
    "sid",
    "userid",
    "sisuserid",
    "sisloginid",
    "username",
    "login",
    "아이디",
    "githubusername",
    "rosteridentifier",
    "email",
    "emailaddress",
    "이메일",
    "이메일주소",
    "netid",
];
const TEAMS: &[&str] = &["team", "teamname", "팀", "팀명"];
const GROUPS: &[&str] = &["group", "groupname", "조", "모둠", "그룹"];

/// A student on the roster.
#[derive(Default)]
pub struct Member {
    /// Counted from the first row below the header.
    pub row: usize,
    /// The first id, where the roster has no name.
    pub name: String,
    pub has_name: bool,
    /// The first is the one that results carry.
    pub ids: Vec<String>,
    /// The word before Moodle's participant id, which stands for the name in anonymous marking.
    pub alias: Option<String>,
    pub group: Option<String>,
    /// The sheet says that they handed something in.
    pub has_submitted: bool,
    /// What the sheet tells about them and their hand-in.
    pub receipt: Receipt,
}

/// Whether a cell could head the column of a name or an id.
pub fn is_heading(cell: &str) -> bool {
    let cell = folded(cell);
    [NAMES, GIVEN_NAMES, FAMILY_NAMES, PARTICIPANT_IDS, IDS]
        .iter()
        .any(|known| known.contains(&cell.as_str()))
}

/// Reads the rows under one header.
pub struct Columns {
    headings: Vec<String>,
    moodle: Option<MoodleColumns>,
    deadlines: Deadlines,
    group: Option<usize>,
    pub grouping: Grouping,
}

impl Columns {
    /// `moodle` is given where the sheet is Moodle's worksheet.
    pub fn new(header: &[String], rows: &[Vec<String>], moodle: Option<MoodleColumns>) -> Self {
        let headings: Vec<String> = header.iter().map(|cell| folded(cell)).collect();
        // A column after the mark is the TA's own, and no more sure than in any other roster.
        let moodles_group = moodle
            .as_ref()
            .and_then(|it| it.group.filter(|&group| group < it.mark));
        let team = moodles_group.or(positions(&headings, TEAMS).next());
        let group = team.or(positions(&headings, GROUPS).next());
        Self {
            group,
            grouping: match team {
                Some(_) => Grouping::Teams,
                None => Grouping::TeamsOrSections,
            },
            deadlines: Deadlines::of(moodle.as_ref().and_then(|it| it.due), rows),
            headings,
            moodle,
        }
    }

    /// The student in a row, if it has one.
    pub fn member(&self, row: usize, cells: &[String]) -> Option<Member> {
        // A file that was pasted together repeats its header.
        let folded_cells = cells.iter().map(|cell| folded(cell));
        if folded_cells.eq(self.headings.iter().cloned()) {
            return None;
        }
        let mut member = Member {
            row,
            group: value(cells, self.group).filter(|group| !means_no_group(group)),
            has_submitted: cells
                .iter()
                .any(|it| it.eq_ignore_ascii_case(AWAITS_A_MARK)),
            ..Member::default()
        };
        if let Some(moodle) = &self.moodle {
            member.has_submitted |= moodle_times::has_submitted(cells, moodle);
            member.receipt = moodle_times::receipt(cells, moodle, &self.deadlines);
        }
        self.read_ids(cells, &mut member);
        let name = self.full_name(cells);
        member.has_name = name.is_some();
        member.name = name.or(member.ids.first().cloned())?;
        // Markdown has a row of dashes under the header.
        let is_rule = member.name.chars().all(|it| matches!(it, '-' | ':'));
        if is_rule || NO_STUDENTS.contains(&member.name.as_str()) {
            return None;
        }
        Some(member)
    }

    fn read_ids(&self, cells: &[String], member: &mut Member) {
        let participant = match &self.moodle {
            Some(moodle) => Some(moodle.id),
            None => positions(&self.headings, PARTICIPANT_IDS).next(),
        };
        let mut lasting: Vec<usize> = positions(&self.headings, IDS).collect();
        if let Some(moodle) = &self.moodle {
            lasting.extend([moodle.id_number, moodle.email].into_iter().flatten());
            lasting.retain(|&column| column != moodle.id);
        }
        if let Some(column) = participant
            && let Some(cell) = value(cells, Some(column))
        {
            match self.split_participant(&cell) {
                Some((alias, id)) => {
                    member.alias = Some(alias.to_owned());
                    member.ids.push(id.to_owned());
                }
                None if self.moodle.is_some() => member.ids.push(bare_id(&cell).to_owned()),
                None => lasting.insert(0, column),
            }
        }
        for cell in lasting.into_iter().filter_map(|it| value(cells, Some(it))) {
            let id = bare_id(&cell).to_owned();
            if !id.is_empty() && !member.receipt.lasting_ids.contains(&id) {
                member.ids.push(id.clone());
                member.receipt.lasting_ids.push(id);
            }
        }
    }

    /// The word and the number of `Participant 7`. Outside a worksheet, `s7` is an id as a whole.
    fn split_participant<'c>(&self, cell: &'c str) -> Option<(&'c str, &'c str)> {
        let id = participant_id(cell)?;
        let word = cell.strip_suffix(id)?.trim();
        let is_moodles = self.moodle.is_some() || ["Participant", "참가자"].contains(&word);
        is_moodles.then_some((word, id))
    }

    fn full_name(&self, cells: &[String]) -> Option<String> {
        if let Some(moodle) = &self.moodle {
            return value(cells, moodle.name);
        }
        let under =
            |wanted| positions(&self.headings, wanted).find_map(|it| value(cells, Some(it)));
        if let Some(name) = under(NAMES) {
            return Some(under(KOREAN_FAMILY_NAME).unwrap_or_default() + &name);
        }
        match (under(GIVEN_NAMES), under(FAMILY_NAMES)) {
            (Some(given), Some(family)) => Some(format!("{given} {family}")),
            (given, family) => given.or(family),
        }
    }
}

/// The columns with the `wanted` headings, in the order of `wanted`.
fn positions(headings: &[String], wanted: &[&str]) -> impl Iterator<Item = usize> {
    wanted
        .iter()
        .filter_map(|wanted| headings.iter().position(|heading| heading == wanted))
}

/// The cell in `column`, unless it is empty.
fn value(cells: &[String], column: Option<usize>) -> Option<String> {
    let value = plain_name(&text::one_line(cells.get(column?)?));
    (!value.is_empty()).then_some(value)
}

fn means_no_group(cell: &str) -> bool {
    cell.chars().all(|it| it.is_ascii_punctuation()) || NO_GROUP.contains(&folded(cell).as_str())
}

/// Brightspace writes `#` before an id, and a spreadsheet may write a number as `17.0`.
fn bare_id(id: &str) -> &str {
    id.trim_start_matches('#').trim_end_matches(".0")
}

/// A name with a plain blank for each no-break space or other character that cannot be seen. Those
/// are spelled out in `name`, as [`text::one_line`] leaves them.
pub fn plain_name(name: &str) -> String {
    static SPELLED_OUT: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\\u\{[0-9a-f]+\}").expect("the pattern is valid"));
    let name = if name.contains('\\') {
        SPELLED_OUT.replace_all(name, " ")
    } else {
        name.into()
    };
    name.split_whitespace().collect::<Vec<_>>().join(" ")
}
