//! Blackboard: `ASSIGNMENT_USER_attempt_<time>_FILE`, with a receipt `….txt` for each attempt.
//!
//! The download may hold every attempt, and a later one replaces all the files of those before.
//! The word `attempt` is in the language of whoever downloads.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use regex_lite::Regex;

use super::{Claim, Download, DownloadLayout, file_named, pattern, time};
use crate::files;
use crate::model::MB;
use crate::model::results::Moment;
use crate::submission::intake::hand_in::Item;

/// `head` is `ASSIGNMENT_USER`. Both may hold underscores, so [`Users`] has to tell them apart.
static NAME: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"(?s)^(?<head>[^/]+?_[^/]+?)_(?<word>[^/_\d]+)_(?<time>\d{4}(?:-\d\d){5})",
        r"(?:_(?<file>.+)|\.txt)$",
    ))
});
/// A receipt's line `Name: Student One (student_01)`, in any language.
static RECEIPT_USER: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?m)^[^:\n]*:.*\((?<user>[^()\n]+)\)\s*$"));

/// A receipt is a few lines, and whatever the student typed.
const LARGEST_RECEIPT: u64 = MB;

pub struct Blackboard;

impl DownloadLayout for Blackboard {
    fn title(&self) -> &'static str {
        "a Blackboard download"
    }

    fn recognises(&self, download: &Download<'_>) -> bool {
        let names: Vec<_> = download.names().map(|name| NAME.captures(name)).collect();
        let fitting: Vec<_> = names.iter().flatten().collect();
        let words: HashSet<_> = fitting.iter().map(|parts| &parts["word"]).collect();
        if words.contains("attempt") {
            return true;
        }
        // Any other word could be part of a name made by hand, so more has to fit.
        if words.len() != 1 || !download.mostly_fits(&names) {
            return false;
        }
        let heads: HashSet<_> = fitting.iter().map(|parts| &parts["head"]).collect();
        let has_receipt = fitting.iter().any(|parts| parts.name("file").is_none());
        (has_receipt || heads.len() > 1) && Users::of(download.items).assignment.is_some()
    }

    fn claims(&self, download: &Download<'_>) -> Vec<Option<Claim>> {
        let users = Users::of(download.items);
        download.names().map(|name| claim(name, &users)).collect()
    }

    fn is_own_name(&self, name: &str) -> bool {
        NAME.is_match(name)
    }

    fn doubt_without_files(&self) -> Option<&'static str> {
        Some("the attempt has no file; its receipt may hold the program as text")
    }
}

fn claim(name: &str, users: &Users) -> Option<Claim> {
    let parts = NAME.captures(name)?;
    let user = users.in_head(&parts["head"]);
    let clock = time::from_digits(&parts["time"]);
    Some(Claim {
        student: user.to_owned(),
        id: Some(user.to_owned()),
        file: parts.name("file").and_then(|it| file_named(it.as_str())),
        // The digits run from the year to the second, so a later time is a larger number.
        attempt: parts["time"].replace('-', "").parse().ok()?,
        time: clock.map(Moment::Local),
        lasting_ids: vec![user.to_owned()],
        ..Claim::default()
    })
}

/// Tells the user from the assignment in the head of a name.
struct Users {
    /// For each head that has a receipt, the user that the receipt names.
    by_receipt: HashMap<String, String>,
    /// What all heads start with, up to and with the underscore before the user.
    assignment: Option<String>,
}

impl Users {
    fn of(items: &[Item]) -> Self {
        let mut heads = Vec::new();
        let mut by_receipt = HashMap::new();
        for item in items {
            let Some(parts) = NAME.captures(&item.name) else {
                continue;
            };
            let head = parts["head"].to_owned();
            if parts.name("file").is_none()
                && let Some(user) = user_in_receipt(item)
                && head.ends_with(&format!("_{user}"))
            {
                by_receipt.insert(head.clone(), user);
            }
            heads.push(head);
        }
        Self {
            assignment: assignment(&heads, &by_receipt).map(str::to_owned),
            by_receipt,
        }
    }

    fn in_head<'a>(&'a self, head: &'a str) -> &'a str {
        if let Some(user) = self.by_receipt.get(head) {
            return user;
        }
        if let Some(assignment) = &self.assignment
            && let Some(user) = head.strip_prefix(assignment)
        {
            return user;
        }
        head.rsplit_once('_').map_or(head, |(_, user)| user)
    }
}

fn user_in_receipt(receipt: &Item) -> Option<String> {
    let text = files::read_text(receipt.path.as_ref()?, LARGEST_RECEIPT).ok()?;
    Some(RECEIPT_USER.captures(&text)?["user"].to_owned())
}

/// The start that a receipt shows to be the assignment, or else the longest that all heads share.
fn assignment<'a>(heads: &'a [String], by_receipt: &'a HashMap<String, String>) -> Option<&'a str> {
    let is_shared = |start: &str| heads.iter().all(|head| head.starts_with(start));
    let before_user = by_receipt
        .iter()
        .filter_map(|(head, user)| head.strip_suffix(user.as_str()))
        .min();
    if let Some(start) = before_user
        && is_shared(start)
    {
        return Some(start);
    }
    let first = heads.first()?;
    first
        .rmatch_indices('_')
        .map(|(underscore, _)| &first[..=underscore])
        .find(|start| is_shared(start))
}
