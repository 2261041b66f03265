//! Which member of a roster a hand-in is from.

use std::collections::{BTreeSet, HashMap};

use super::member::plain_name;
use super::teams::is_numbered_team;
use super::{Grouping, Member, Roster};
use crate::model::results::Lms;
use crate::submission::intake::hand_in::{HandIn, HandedInBy};
use crate::text::folded;

/// What joins the pieces of a hand-in's name, as in `20250001_student` or `maze-login`.
const SEPARATORS: [char; 3] = ['-', '_', ' '];
/// A shorter piece, such as the `1` of `team-1`, would equal someone's id by chance.
const SHORTEST_PIECE: usize = 3;
/// A shorter number may be an LMS's own, or a team's, and equal someone's id by chance.
const SHORTEST_TELLING_NUMBER: usize = 7;

/// What speaks for the members that a hand-in could be from.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Evidence {
    /// Its id, or its whole name.
    Whole,
    /// An id or a name within its name.
    Piece,
    /// Its id, under a name that is not theirs: so Canvas names a group's work.
    IdUnderOtherName,
    /// Only that a word of its name is their login.
    Guess,
}

/// Looks hand-ins up among the members.
pub struct Finder<'a> {
    members: &'a [Member],
    by_id: Index,
    by_name: Index,
    grouping: Grouping,
    /// The LMS that named the hand-ins.
    download: Option<Lms>,
    /// The roster is the export of the download's own LMS.
    shares_ids: bool,
    /// The download has one word, such as "Participant", in place of every name.
    is_anonymous: bool,
    /// Its ids are not the download's, though some are equal by chance.
    has_other_ids: bool,
    /// How many hand-ins' names start or end with each text.
    affixes: HashMap<String, usize>,
}

impl<'a> Finder<'a> {
    pub fn new(roster: &'a Roster, hand_ins: &[HandIn], download: Option<Lms>) -> Self {
        let members = &roster.members;
        let mut by_id = Index::default();
        let mut by_name = Index::default();
        for (index, member) in members.iter().enumerate() {
            for id in &member.ids {
                by_id.add(folded(id), index);
                if let Some((login, _domain)) = id.split_once('@') {
                    by_id.add(folded(login), index);
                }
            }
            for spelling in spellings(&member.name) {
                by_name.add(spelling, index);
            }
        }

        let mut affixes = HashMap::new();
        let mut has_other_ids = false;
        for hand_in in hand_ins {
            for cut in cuts(&hand_in.student) {
                *affixes.entry(cut.piece.to_owned()).or_default() += 1;
            }
            let same_id = by_id.find(hand_in.id.as_deref());
            let same_name = by_name.find([hand_in.student.as_str()]);
            if !same_id.is_empty() && !same_name.is_empty() && same_id.is_disjoint(&same_name) {
                has_other_ids = true;
            }
        }
        Self {
            members,
            by_id,
            by_name,
            grouping: roster.grouping,
            download,
            shares_ids: download.is_some() && roster.lms == download,
            is_anonymous: have_one_name(hand_ins),
            has_other_ids,
            affixes,
        }
    }

    /// Moodle's worksheet has groups only where the download is of teams.
    pub fn is_of_moodle_teams(&self) -> bool {
        self.shares_ids && self.download == Some(Lms::Moodle) && self.grouping == Grouping::Teams
    }

    /// The members for whom the strongest evidence speaks; none if nothing speaks for any.
    pub fn candidates(&self, hand_in: &HandIn) -> (Vec<usize>, Evidence) {
        let name = plain_name(&hand_in.student);
        let is_a_teams = hand_in.handed_in_by != HandedInBy::Student;
        let (mut members, mut evidence) = self.by_own_id(hand_in, &name);
        if is_a_teams {
            // Of a team's ids, only Canvas's is a member's.
            evidence = Evidence::IdUnderOtherName;
            if self.download != Some(Lms::Canvas) {
                members.clear();
            }
        } else if members.is_empty() && !self.shares_ids {
            let lasting_ids = hand_in.receipt.lasting_ids.iter().map(String::as_str);
            let by_email = self.by_id.find(lasting_ids.filter(|id| id.contains('@')));
            (members, evidence) = match self.download {
                _ if !by_email.is_empty() => (by_email, Evidence::Whole),
                Some(_) => self.by_name_from_lms(&name),
                None if is_numbered_team(&name) => strongest([
                    (self.by_id.find([name.as_str()]), Evidence::Whole),
                    (self.by_name.find([name.as_str()]), Evidence::Whole),
                ]),
                None => self.by_own_name(&name),
            };
        }
        (members.into_iter().collect(), evidence)
    }

    /// The members with the id that the download gives to the hand-in.
    fn by_own_id(&self, hand_in: &HandIn, name: &str) -> (BTreeSet<usize>, Evidence) {
        let id = hand_in.id.as_deref().unwrap_or_default();
        let mut members = self.by_id.find([id]);
        if self.shares_ids {
            members.retain(|&member| self.members[member].ids.first() == hand_in.id.as_ref());
        } else if self.has_other_ids {
            members.clear();
        }
        let is_sure = self.shares_ids || is_telling(id);
        // A number that may be equal by chance does not decide between namesakes.
        if !is_sure && self.by_name.find([name]).len() > 1 {
            members.clear();
        }
        let is_named = |&member: &usize| {
            let member = &self.members[member];
            let is_from_quiz =
                is_sure && self.download == Some(Lms::Canvas) && is_ascii_part(name, &member.name);
            is_from_quiz || self.bears_out(name, member)
        };
        if members.iter().any(is_named) {
            members.retain(is_named);
            return (members, Evidence::Whole);
        }
        match self.download {
            // The number in a team's folder is the group's.
            Some(Lms::Moodle) => members.clear(),
            Some(Lms::Canvas) if is_sure => {
                return (members, Evidence::IdUnderOtherName);
            }
            _ if is_sure || name == id => {}
            _ => members.clear(),
        }
        (members, Evidence::Whole)
    }

    /// Whether a hand-in called `name` is named as `member`'s would be.
    fn bears_out(&self, name: &str, member: &Member) -> bool {
        let whole = folded(name);
        if let Some(alias) = &member.alias
            && (self.is_anonymous || whole.ends_with(&folded(alias)))
        {
            return true;
        }
        if !member.has_name {
            return self.download != Some(Lms::Moodle);
        }
        let own_words = words(&member.name);
        if self.download == Some(Lms::Canvas) {
            // Canvas runs the words together, in either order.
            return own_words.iter().all(|word| whole.contains(word));
        }
        let given_words = words(name);
        spellings(&member.name).contains(&whole)
            || own_words.iter().all(|word| given_words.contains(word))
    }

    /// The members that a hand-in's name stands for. The whole outranks a piece, and an id
    /// outranks a name.
    fn by_own_name(&self, name: &str) -> (BTreeSet<usize>, Evidence) {
        let numbers = pieces(name).filter(|piece| piece.contains(char::is_numeric));
        // A word of a person's name is often another's login, so a name with a blank is not tried.
        let logins = if name.contains(' ') {
            BTreeSet::new()
        } else {
            self.by_id.find(pieces(name))
        };
        strongest([
            (self.by_id.find([name]), Evidence::Whole),
            (self.by_name.find([name]), Evidence::Whole),
            (self.by_id.find(numbers), Evidence::Piece),
            (self.by_id.find(self.logins(name)), Evidence::Piece),
            (self.by_name.find(pieces(name)), Evidence::Piece),
            (logins, Evidence::Guess),
        ])
    }

    /// An LMS gives a student's full name or a team's, so a word of it tells nothing. Some sites
    /// add the student's number, and Moodle before 4.1 puts `GROUP-` first.
    fn by_name_from_lms(&self, name: &str) -> (BTreeSet<usize>, Evidence) {
        let is_number = |piece: &str| {
            piece.chars().filter(char::is_ascii_digit).count() >= SHORTEST_TELLING_NUMBER
        };
        let names = cuts(name)
            .filter(|cut| cut.piece.starts_with('-') || is_number(cut.rest))
            .map(|cut| cut.piece);
        let numbers = pieces(name).chain([name]).filter(|piece| is_number(piece));
        strongest([
            (self.by_name.find([name]), Evidence::Whole),
            (self.by_id.find(numbers), Evidence::Piece),
            (self.by_name.find(names), Evidence::Piece),
        ])
    }

    /// What is left of `name` without a start or an end that another hand-in has too: the
    /// repository `maze-login` ends in a login.
    pub fn logins<'n>(&self, name: &'n str) -> Vec<&'n str> {
        if name.contains(' ') {
            return Vec::new();
        }
        let is_shared = |affix: &str| self.affixes.get(affix).is_some_and(|&count| count > 1);
        cuts(name)
            .filter(|cut| is_shared(cut.rest) && is_long_enough(cut.piece))
            .map(|cut| cut.piece)
            .collect()
    }
}

/// Indices of members, by a [`folded`] text.
#[derive(Default)]
struct Index(HashMap<String, Vec<usize>>);

impl Index {
    fn add(&mut self, key: String, member: usize) {
        if !key.is_empty() {
            self.0.entry(key).or_default().push(member);
        }
    }

    /// The members that any of `texts` stands for.
    fn find<'t>(&self, texts: impl IntoIterator<Item = &'t str>) -> BTreeSet<usize> {
        texts
            .into_iter()
            .filter_map(|text| self.0.get(&folded(text)))
            .flatten()
            .copied()
            .collect()
    }
}

fn have_one_name(hand_ins: &[HandIn]) -> bool {
    let names: BTreeSet<&str> = hand_ins.iter().map(|it| it.student.as_str()).collect();
    hand_ins.len() > 1 && names.len() == 1
}

/// Whether `part` is what is left of `name` without its letters beyond ASCII, as in a Canvas quiz.
fn is_ascii_part(part: &str, name: &str) -> bool {
    let part = folded(part);
    let ascii: String = name.chars().filter(char::is_ascii).collect();
    spellings(&ascii).contains(&part) || (part.is_empty() && words(&ascii).is_empty())
}

/// The first of the findings that has any members.
fn strongest<const N: usize>(
    findings: [(BTreeSet<usize>, Evidence); N],
) -> (BTreeSet<usize>, Evidence) {
    let mut findings = findings.into_iter();
    findings
        .find(|(members, _)| !members.is_empty())
        .unwrap_or((BTreeSet::new(), Evidence::Whole))
}

/// Whether an id is too particular to be equal to another system's by chance.
fn is_telling(id: &str) -> bool {
    id.len() >= SHORTEST_TELLING_NUMBER || id.contains(char::is_alphabetic)
}

/// The words of a name, [`folded`].
fn words(name: &str) -> Vec<String> {
    name.split([' ', ',', '_', '-'])
        .map(folded)
        .filter(|word| !word.is_empty())
        .collect()
}

/// A name, [`folded`], with each of its words first in turn: "One, Student" is "Student One".
fn spellings(name: &str) -> Vec<String> {
    let mut words = words(name);
    let mut spellings = Vec::new();
    for _ in 0..words.len() {
        spellings.push(words.concat());
        words.rotate_left(1);
    }
    spellings
}

/// One side of a name that was cut at a separator, and the other side.
struct Cut<'a> {
    piece: &'a str,
    rest: &'a str,
}

/// Both sides of the cut at each separator.
fn cuts(name: &str) -> impl Iterator<Item = Cut<'_>> {
    name.match_indices(SEPARATORS).flat_map(|(at, _)| {
        let (start, end) = name.split_at(at);
        [
            Cut {
                piece: end,
                rest: start,
            },
            Cut {
                piece: start,
                rest: end,
            },
        ]
    })
}

/// The starts, ends and words of a name: `20250001_student` holds an id and a name.
fn pieces(name: &str) -> impl Iterator<Item = &str> {
    cuts(name)
        .map(|cut| cut.piece)
        .chain(name.split(SEPARATORS))
        .filter(|piece| is_long_enough(piece))
}

fn is_long_enough(piece: &str) -> bool {
    folded(piece).chars().count() >= SHORTEST_PIECE
}
