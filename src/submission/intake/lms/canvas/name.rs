//! The parts of a name in Canvas's download.
//!
//! - An assignment: `name_[LATE_]<user id>_<upload id>_FILE`, or `…<user id>_text.html`. A group's
//!   work has the group's name and one member's id.
//! - Graded anonymously: `[LATE_]anon_<anonymous id>_<upload id>_FILE`.
//! - A quiz: `<name><user id>_question_<question id>_<upload id>_FILE`.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use regex_lite::{Captures, Regex};

use crate::submission::intake::lms::{Download, pattern};
use crate::submission::intake::matching::ProblemNames;

const LATE: &str = r"(?<late>LATE_|late_)?";
const FILE: &str = r"(?:(?<number>\d+)_(?<file>.+)|(?<typed>(?:text|link)\.html))$";

static ASSIGNMENT: LazyLock<Regex> =
    LazyLock::new(|| pattern(&format!(r"(?s)^(?<student>[^/]+?)_{LATE}(?<id>\d+)_{FILE}")));
/// The other way to read `lab_1_11_900_a.c`.
static NUMBERED_GROUP: LazyLock<Regex> = LazyLock::new(|| {
    pattern(&format!(
        r"(?s)^(?<student>[^/]+?_\d+)_(?<id>[1-9]\d*)_{FILE}"
    ))
});
static ANONYMOUS: LazyLock<Regex> =
    LazyLock::new(|| pattern(&format!(r"(?s)^{LATE}(?<id>anon_[A-Za-z0-9]+)_{FILE}")));
static QUIZ: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?s)^(?<head>(?<student>[-a-z0-9_]*?)(?<id>\d+))_question_\d+_(?<number>\d+)_(?<file>.+)$",
    )
});

/// Groups are counted from 1, and a course has fewer than a hundred.
const LONGEST_GROUP_NUMBER: usize = 2;
/// A site whose users have ids this long has none of two digits among its students.
const LONG_USER_ID: usize = 4;

/// One file of the download.
#[derive(Clone, Copy)]
pub struct Upload<'a> {
    pub whole: &'a str,
    pub student: &'a str,
    pub id: Option<&'a str>,
    pub sender: Sender,
    /// Canvas's id for the file. Typed text has none.
    pub number: Option<&'a str>,
    pub file: &'a str,
    /// A quiz's names do not tell.
    pub is_late: Option<bool>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Sender {
    /// Or a group whose name could be a person's, which only the roster can tell.
    User,
    NumberedGroup,
    Anonymous,
}

/// Equal for the uploads that were handed in together.
#[derive(PartialEq, Eq, Hash)]
pub struct Attempt<'a> {
    owner: &'a str,
    is_late: Option<bool>,
}

impl<'a> Upload<'a> {
    fn new(whole: &'a str, parts: &Captures<'a>, sender: Sender) -> Option<Self> {
        let id = part(parts, "id");
        Some(Self {
            whole,
            student: part(parts, "student").or(id)?,
            id,
            sender,
            number: part(parts, "number"),
            file: part(parts, "file").or(part(parts, "typed"))?,
            is_late: Some(part(parts, "late").is_some()),
        })
    }

    pub fn attempt(&self) -> Attempt<'a> {
        Attempt {
            owner: self.id.unwrap_or(self.student),
            is_late: self.is_late,
        }
    }

    /// Neither typed text nor an answer in a quiz.
    pub fn is_assignment_file(&self) -> bool {
        self.number.is_some() && self.is_late.is_some()
    }
}

pub fn fits(name: &str) -> bool {
    read(name).is_some()
}

/// One answer for each of the download's items.
pub fn read_all<'a>(download: &Download<'a>) -> Vec<Option<Upload<'a>>> {
    let names = download.items.iter().map(|item| item.name.as_str());
    let uploads: Vec<_> = names.map(read).collect();
    let class = Class::of(uploads.iter().flatten());
    let settled = |upload: Upload<'a>| {
        let upload = class.as_group(&upload, download.problems).unwrap_or(upload);
        // `student_20250001_2178_maze.py` was named by hand.
        if names_a_problem(&upload, download.problems) {
            return None;
        }
        Some(upload)
    };
    uploads.into_iter().map(|it| it.and_then(settled)).collect()
}

fn read(name: &str) -> Option<Upload<'_>> {
    if name.contains("anon_")
        && let Some(parts) = ANONYMOUS.captures(name)
    {
        return Upload::new(name, &parts, Sender::Anonymous);
    }
    if name.contains("_question_")
        && let Some(parts) = QUIZ.captures(name)
    {
        return read_quiz(name, &parts);
    }
    let mut upload = Upload::new(name, &ASSIGNMENT.captures(name)?, Sender::User)?;
    if let Some((_, last_word)) = upload.student.rsplit_once('_')
        && last_word.parse::<u32>().is_ok()
    {
        upload.sender = Sender::NumberedGroup;
    }
    Some(upload)
}

fn read_quiz<'a>(name: &'a str, parts: &Captures<'a>) -> Option<Upload<'a>> {
    let mut upload = Upload::new(name, parts, Sender::User)?;
    upload.is_late = None;
    upload.student = upload.student.trim_matches('_');
    if parts["id"].starts_with('0') {
        // No id starts so. The name ends in digits, and nothing shows where they stop.
        upload.student = part(parts, "head")?;
        upload.id = None;
    } else if upload.student.is_empty() {
        // Canvas has dropped the letters of a name in another script.
        upload.student = upload.id?;
    }
    Some(upload)
}

fn part<'a>(parts: &Captures<'a>, name: &str) -> Option<&'a str> {
    parts.name(name).map(|found| found.as_str())
}

fn names_a_problem(upload: &Upload<'_>, problems: &ProblemNames) -> bool {
    let number = upload.number.unwrap_or_default();
    !problems.named_in(number).is_empty()
}

/// How names and ids go together, where the first number in each name is taken for the id.
#[derive(Default)]
struct Class<'a> {
    names_by_id: HashMap<Option<&'a str>, HashSet<&'a str>>,
    ids_by_name: HashMap<&'a str, HashSet<Option<&'a str>>>,
}

impl<'a> Class<'a> {
    fn of<'u>(uploads: impl Iterator<Item = &'u Upload<'a>>) -> Self
    where
        'a: 'u,
    {
        let mut class = Self::default();
        for upload in uploads {
            let names = class.names_by_id.entry(upload.id).or_default();
            names.insert(upload.student);
            let ids = class.ids_by_name.entry(upload.student).or_default();
            ids.insert(upload.id);
        }
        class
    }

    /// `lab_1_11_900_a.c` is the group `lab_1`'s `a.c`, or user 1's `900_a.c`. This gives the
    /// group's upload, where the first number cannot well be a user's id.
    fn as_group(&self, upload: &Upload<'a>, problems: &ProblemNames) -> Option<Upload<'a>> {
        if upload.sender != Sender::User || upload.is_late != Some(false) {
            return None;
        }
        let first = upload.id?;
        let is_shared = self.names_by_id[&upload.id].len() > 1;
        if !is_shared && first.len() > LONGEST_GROUP_NUMBER {
            return None;
        }
        let parts = NUMBERED_GROUP.captures(upload.whole)?;
        let group = Upload::new(upload.whole, &parts, Sender::NumberedGroup)?;
        if group.id != upload.number || names_a_problem(&group, problems) {
            return None;
        }
        // A user has one name.
        if is_shared {
            return Some(group);
        }
        let member = group.id?;
        let is_counted = first.len() == 1
            || self.ids_by_name[upload.student].len() > 1
            || member.len() >= LONG_USER_ID;
        // A site has more files than users.
        let has_upload_id = group.number.is_none_or(|it| it.len() >= member.len());
        (is_counted && has_upload_id).then_some(group)
    }
}
