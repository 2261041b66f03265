//! Who works with whom, and which work is a team's.

use std::collections::{BTreeSet, HashMap};
use std::fs::File;

use super::{Grouping, Member};
use crate::submission::intake::hand_in::{HandIn, HandedInBy, Item};
use crate::text::{self, folded};

/// A `group` with more members than this is not taken for a team on one member's hand-in.
const LARGEST_TEAM: usize = 6;
/// The group `3` hands in as `team-3`, and the other way round.
const WORDS_FOR_A_TEAM: [&str; 4] = ["team", "group", "팀", "조"];

/// Gives each member that the download lists a copy of their team's hand-in.
pub fn split_among_listed_members(hand_ins: Vec<HandIn>) -> Vec<HandIn> {
    let mut split = Vec::new();
    for hand_in in hand_ins {
        match &hand_in.handed_in_by {
            HandedInBy::Team { members } if !members.is_empty() => {
                for member in members {
                    let mut copy = copy_for_member(&hand_in, &hand_in.student);
                    copy.student = text::one_line(&member.name);
                    copy.id = member.lms_id.as_ref().map(text::one_line);
                    split.push(copy);
                }
            }
            _ => split.push(hand_in),
        }
    }
    split
}

/// The work of `team` as one member's hand-in, which is still to be given their name and id.
pub fn copy_for_member(work: &HandIn, team: &str) -> HandIn {
    let mut copy = work.clone();
    copy.handed_in_by = HandedInBy::Student;
    copy.receipt.team = Some(team.to_owned());
    copy.receipt.lasting_ids.clear();
    copy
}

/// The members who have the same value in the roster's column of groups.
pub struct Group<'a> {
    pub name: &'a str,
    /// Indices of members.
    pub members: Vec<usize>,
}

/// A roster's groups, by their names.
pub struct Groups<'a> {
    pub all: Vec<Group<'a>>,
    by_spelling: HashMap<String, usize>,
    by_key: HashMap<String, Vec<usize>>,
}

impl<'a> Groups<'a> {
    pub fn of(members: &'a [Member]) -> Self {
        let mut groups = Self {
            all: Vec::new(),
            by_spelling: HashMap::new(),
            by_key: HashMap::new(),
        };
        for (index, member) in members.iter().enumerate() {
            let Some(name) = &member.group else { continue };
            let next = groups.all.len();
            let group = *groups
                .by_spelling
                .entry(name.to_lowercase())
                .or_insert(next);
            if group == next {
                let members = Vec::new();
                groups.all.push(Group { name, members });
                groups.by_key.entry(key(name)).or_default().push(group);
            }
            groups.all[group].members.push(index);
        }
        groups
    }

    /// The indices of the groups that `name` could stand for. An LMS drops punctuation from a
    /// name, so `1.11` and `11.1` are both meant by `111`, even beside a group of just that name.
    pub fn named(&self, name: &str) -> &[usize] {
        if name.contains(|it: char| !it.is_alphanumeric())
            && let Some(group) = self.by_spelling.get(&name.to_lowercase())
        {
            return std::slice::from_ref(group);
        }
        self.by_key.get(&key(name)).map_or(&[], Vec::as_slice)
    }
}

/// Whether the name is such as `Team 101`, whose number is no student's.
pub fn is_numbered_team(name: &str) -> bool {
    let key = key(name);
    key != folded(name) && key.chars().all(|it| it.is_ascii_digit())
}

/// What the ways to write one group's name have in common.
fn key(name: &str) -> String {
    let name = folded(name);
    for word in WORDS_FOR_A_TEAM {
        if let Some(rest) = name.strip_prefix(word).or(name.strip_suffix(word))
            && !rest.is_empty()
        {
            return rest.to_owned();
        }
    }
    name
}

/// What the members' own hand-ins mean for those in their group who have none.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Sharing {
    /// Nobody handed in, or the group is a section.
    Nothing,
    /// There is one piece of work, and it is the team's.
    OneWork,
    Unclear,
}

/// One answer for each group. `own` has the hand-in of each member who has one.
pub fn sharing(groups: &[Group<'_>], grouping: Grouping, own: &[Option<HandIn>]) -> Vec<Sharing> {
    let works: Vec<usize> = groups.iter().map(|it| different_works(it, own)).collect();
    let most_works = works.iter().copied().max().unwrap_or(0);
    let sharing_of = |(group, works): (&Group<'_>, usize)| match grouping {
        _ if works == 0 => Sharing::Nothing,
        Grouping::Teams if works == 1 => Sharing::OneWork,
        Grouping::TeamsOrSections if most_works > LARGEST_TEAM => Sharing::Nothing,
        Grouping::TeamsOrSections if most_works == 1 && group.members.len() <= LARGEST_TEAM => {
            Sharing::OneWork
        }
        _ => Sharing::Unclear,
    };
    groups.iter().zip(works).map(sharing_of).collect()
}

fn different_works(group: &Group<'_>, own: &[Option<HandIn>]) -> usize {
    let hand_ins = group.members.iter().filter_map(|&it| own[it].as_ref());
    let hand_ins: Vec<&HandIn> = hand_ins.filter(|it| !is_empty(it)).collect();
    if hand_ins.len() < 2 {
        return hand_ins.len();
    }
    let contents: BTreeSet<_> = hand_ins.into_iter().map(contents).collect();
    contents.len()
}

/// Whether the hand-in is no more than its student's name, as an empty folder is.
pub fn is_empty(hand_in: &HandIn) -> bool {
    hand_in.items.is_empty() && hand_in.doubt.is_none()
}

/// Equal for hand-ins of the same files. Their names do not count: they are often the student's.
pub fn contents(hand_in: &HandIn) -> BTreeSet<String> {
    let content = |item: &Item| digest(item).unwrap_or_else(|| item.name.clone());
    hand_in.items.iter().map(content).collect()
}

fn digest(item: &Item) -> Option<String> {
    let file = File::open(item.path.as_ref()?).ok()?;
    let digest = blake3::Hasher::new().update_reader(file).ok()?.finalize();
    Some(digest.to_string())
}
