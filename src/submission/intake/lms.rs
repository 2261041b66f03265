//! The names that each kind of download gives to a student's files.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;
use std::sync::LazyLock;

use regex_lite::{Captures, Regex};

use super::Item;
use super::matching::ProblemNames;
use crate::files;

macro_rules! pattern {
    ($name:ident, $text:literal) => {
        static $name: LazyLock<Regex> =
            LazyLock::new(|| Regex::new($text).expect("the pattern is valid"));
    };
}
pattern!(
    MOODLE,
    r"(?s)^([^/]+?)_(\d+)_assignsubmission_[a-z]+_?/?(.*)$"
);
pattern!(
    CANVAS,
    r"(?s)^([^/]+?)_(LATE_|late_)?(\d+)_(?:(\d+)_(.+)|((?:text|link)\.html))$"
);
pattern!(
    BLACKBOARD,
    r"(?s)^([^/]+_[^/]+)_attempt_(\d{4}(?:-\d\d){5})(?:_(.+)|\.txt)$"
);
pattern!(UPLOADED_AGAIN, r"^([^/]+?)(?:-\d\d?)+(\.\w+(?:/.*)?)$");
pattern!(RECEIPT_NAME, r"(?m)^[^:\n]*:.*\(([^()\n]+)\)\s*$");

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Layout {
    Moodle,
    Canvas,
    Blackboard,
    Repositories,
    ByHand,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub enum Attempt {
    #[default]
    Only,
    /// A later upload replaces the file of the same name.
    Upload(u128),
    /// A later attempt replaces all the files.
    At(String),
}

/// Whose a file is.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Claim {
    pub student: String,
    pub id: Option<String>,
    /// Its name within the hand-in; empty for a receipt or a bare folder.
    pub file: String,
    /// A header `io-1.h` may be `io.h` handed in again, or be called just that.
    pub other_name: Option<String>,
    pub attempt: Attempt,
    pub is_late: bool,
}

impl Claim {
    /// The id decides where there is one: two students of one name stay two.
    pub fn owner(&self) -> (bool, String) {
        (
            self.id.is_some(),
            self.id.clone().unwrap_or_else(|| self.student.clone()),
        )
    }
}

/// Tells a Blackboard user from the assignment, though both may hold underscores.
#[derive(Default)]
pub struct Receipts {
    users: HashMap<String, String>,
    assignment: String,
}

impl Receipts {
    pub fn of(items: &[Item]) -> Self {
        let named = Vec::from_iter(
            items
                .iter()
                .filter_map(|item| Some((BLACKBOARD.captures(&item.name)?, item))),
        );
        let users = named
            .iter()
            .filter(|(parts, _)| parts.get(3).is_none())
            .filter_map(|(parts, receipt)| {
                let text = files::read_text(receipt.path.as_ref()?, 1 << 20).ok()?;
                let user = RECEIPT_NAME.captures(&text)?[1].to_owned();
                parts[1]
                    .ends_with(&format!("_{user}"))
                    .then(|| (parts[1].to_owned(), user))
            });
        let users: HashMap<_, _> = users.collect();
        let heads = Vec::from_iter(named.iter().map(|(parts, _)| &parts[1]));
        let starts = heads
            .first()
            .into_iter()
            .flat_map(|first| first.rmatch_indices('_').map(|(end, _)| &first[..=end]));
        let by_receipt = users
            .iter()
            .map(|(head, user)| &head[..head.len() - user.len()])
            .min();
        let assignment = by_receipt
            .into_iter()
            .chain(starts)
            .find(|start| heads.iter().all(|head| head.starts_with(start)));
        Self {
            assignment: assignment.unwrap_or_default().to_owned(),
            users,
        }
    }

    fn user<'a>(&'a self, head: &'a str) -> &'a str {
        let after_assignment = head
            .strip_prefix(&self.assignment)
            .filter(|_| !self.assignment.is_empty());
        self.users
            .get(head)
            .map(String::as_str)
            .or(after_assignment)
            .or(head.rsplit('_').next())
            .unwrap_or(head)
    }
}

fn top(name: &str) -> &str {
    name.split('/').next().unwrap_or(name)
}

pub fn is_lms_name(name: &str) -> bool {
    [&MOODLE, &CANVAS, &BLACKBOARD]
        .iter()
        .any(|pattern| pattern.is_match(name))
}

/// `HW_3_20250001_sum.py` and `HW_3_20250002_sum.py` fit Canvas's pattern, as one student's uploads.
fn only_looks_like_canvas(items: &[Item]) -> bool {
    let all = Vec::from_iter(items.iter().filter_map(|item| CANVAS.captures(&item.name)));
    let distinct = |part: usize| {
        BTreeSet::from_iter(
            all.iter()
                .map(|parts| parts.get(part).map(|it| it.as_str())),
        )
        .len()
    };
    let is_odd = |parts: &Captures<'_>| {
        let is_student_number = parts
            .get(4)
            .is_some_and(|number| number.len() >= 8 && number.as_str().starts_with("20"));
        parts.get(2).is_none()
            && (parts[1].contains(char::is_uppercase) || parts[3].len() == 1 || is_student_number)
    };
    distinct(1) == 1 && distinct(3) < distinct(4) && all.iter().all(is_odd)
}

/// Steps into the one folder that holds the whole class. Tells whether that was a classroom's.
pub fn unwrap(items: &mut Vec<Item>, download: &Path) -> bool {
    let mut is_classroom = files::file_name(&download.with_extension("")).ends_with("-submissions");
    loop {
        let folders = BTreeSet::from_iter(
            items
                .iter()
                .filter(|item| item.name.contains('/') && item.trouble.is_none())
                .map(|item| top(&item.name)),
        );
        let Some(folder) = folders
            .first()
            .filter(|_| folders.len() == 1)
            .map(|folder| format!("{folder}/"))
        else {
            return is_classroom;
        };
        let (inside, beside): (Vec<_>, Vec<_>) = items
            .iter()
            .map(|item| &item.name)
            .partition(|name| name.starts_with(&folder));
        let inside = Vec::from_iter(inside.iter().map(|name| &name[folder.len()..]));
        // Zipping a folder puts that folder in the zip. In a plain folder, it may be the only student.
        let has_several = BTreeSet::from_iter(inside.iter().map(|name| top(name))).len() > 1;
        let is_wrapper = folder.ends_with("-submissions/")
            || inside.iter().any(|name| is_lms_name(name))
            || (has_several && download.is_file());
        if is_classroom
            || is_lms_name(&folder)
            || !is_wrapper
            || !beside
                .iter()
                .all(|name| super::is_clutter(name) || name.contains('/'))
        {
            return is_classroom;
        }
        is_classroom = folder.ends_with("-submissions/");
        items
            .iter_mut()
            .filter(|item| item.name.starts_with(&folder))
            .for_each(|item| item.name.replace_range(..folder.len(), ""));
        items.retain(|item| !item.name.is_empty() && item.name != ".git/");
        if !items.iter().any(|item| is_lms_name(&item.name)) {
            return is_classroom;
        }
    }
}

impl Layout {
    pub fn title(self) -> &'static str {
        match self {
            Self::Moodle => "a Moodle download",
            Self::Canvas => "a Canvas download",
            Self::Blackboard => "a Blackboard download",
            Self::Repositories => "classroom repositories",
            Self::ByHand => "one file, folder or zip per student",
        }
    }

    pub(super) fn recognise(items: &[Item], problems: &ProblemNames, is_classroom: bool) -> Self {
        let fits = |layout: Self| {
            items
                .iter()
                .filter(|item| {
                    layout
                        .claim(&item.name, problems, &Receipts::default())
                        .is_some()
                })
                .count()
        };
        let programs = items
            .iter()
            .filter(|item| !super::is_clutter(&item.name))
            .count();
        if let Some(marked) = [Self::Moodle, Self::Blackboard]
            .into_iter()
            .find(|layout| fits(*layout) > 0)
        {
            marked
        } else if fits(Self::Canvas) > 0
            && fits(Self::Canvas) * 2 >= programs
            && !only_looks_like_canvas(items)
        {
            Self::Canvas
        } else if is_classroom || items.iter().any(|item| item.name.ends_with("/.git/")) {
            Self::Repositories
        } else {
            Self::ByHand
        }
    }

    pub(super) fn claim(
        self,
        name: &str,
        problems: &ProblemNames,
        receipts: &Receipts,
    ) -> Option<Claim> {
        let file = |name: &str| {
            if name.ends_with('/') {
                String::new()
            } else {
                name.to_owned()
            }
        };
        match self {
            Self::Moodle => {
                let parts = MOODLE.captures(name)?;
                Some(Claim {
                    student: parts[1].into(),
                    id: Some(parts[2].into()),
                    file: file(&parts[3]),
                    ..Claim::default()
                })
            }
            Self::Canvas => {
                let parts = CANVAS.captures(name)?;
                // `student_20250001_2178_maze.py` was named by hand.
                let upload = parts.get(4).map_or("0", |number| number.as_str());
                let own = parts
                    .get(5)
                    .or(parts.get(6))
                    .filter(|_| problems.named_in(upload).is_empty())?
                    .as_str();
                let original = UPLOADED_AGAIN.replace(own, "$1$2");
                let name = if problems.named_in(&original) == problems.named_in(own) {
                    &original
                } else {
                    own
                };
                let is_header = ["h", "hpp"].contains(&super::extension(own).as_str());
                let other_name = (is_header && name != own).then(|| own.to_owned());
                let (attempt, is_late) = (
                    Attempt::Upload(upload.parse().ok()?),
                    parts.get(2).is_some(),
                );
                Some(Claim {
                    student: parts[1].into(),
                    id: Some(parts[3].into()),
                    file: file(name),
                    other_name,
                    attempt,
                    is_late,
                })
            }
            Self::Blackboard => {
                let parts = BLACKBOARD.captures(name)?;
                let (user, own) = (
                    receipts.user(&parts[1]).to_owned(),
                    parts.get(3).map_or("", |own| own.as_str()),
                );
                Some(Claim {
                    student: user.clone(),
                    id: Some(user),
                    file: file(own),
                    attempt: Attempt::At(parts[2].into()),
                    ..Claim::default()
                })
            }
            Self::Repositories | Self::ByHand => match name.split_once('/') {
                Some((folder, rest)) => (!["", "..", "."].contains(&folder)).then(|| Claim {
                    student: folder.into(),
                    file: file(rest),
                    ..Claim::default()
                }),
                None if self == Self::Repositories => None,
                None => {
                    let stem = name
                        .strip_suffix(".tar.gz")
                        .or(name.rsplit_once('.').map(|(stem, _)| stem))
                        .unwrap_or(name);
                    Some(Claim {
                        student: problems.removed_from(
                            stem,
                            super::is_container(name) && !name.ends_with(".ipynb"),
                        ),
                        file: name.into(),
                        ..Claim::default()
                    })
                }
            },
        }
    }
}

/// Runs every name parser, for fuzzing.
#[cfg(fuzzing)]
pub fn parse_names(names: &[&str]) {
    let mut items = Vec::from_iter(names.iter().map(|name| Item {
        name: (*name).into(),
        path: None,
        trouble: None,
    }));
    let problems = ProblemNames::of(["2178", "sum"]);
    let is_classroom = unwrap(&mut items, Path::new("download.zip"));
    let (layout, receipts) = (
        Layout::recognise(&items, &problems, is_classroom),
        Receipts::of(&items),
    );
    items
        .iter()
        .for_each(|item| drop(layout.claim(&item.name, &problems, &receipts)));
}
