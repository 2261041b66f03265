//! Which member of a roster a hand-in is from.

use std::collections::{BTreeSet, HashMap};

use crate::submission::intake::hand_in::HandIn;
use crate::text::folded;

/// What joins the pieces of a hand-in's name, as in `20250001_student` or `maze-login`.
const SEPARATORS: [char; 3] = ['-', '_', ' '];
/// A shorter piece, such as the `1` of `team-1`, would equal someone's id by chance.
const SHORTEST_PIECE: usize = 3;

/// A student on the roster.
pub struct Member {
    /// Counted from the first row below the header.
    pub row: usize,
    pub name: String,
    /// The first is the one that results carry.
    pub ids: Vec<String>,
}

/// The members that a hand-in could be from.
pub struct Candidates {
    /// Indices of members.
    pub members: BTreeSet<usize>,
    /// All that speaks for them is that a word of the hand-in's name is their login.
    pub is_guess: bool,
}

/// Looks hand-ins up among the members.
pub struct Finder<'a> {
    members: &'a [Member],
    by_id: Index,
    by_name: Index,
    /// The roster is the export of the download's own LMS.
    shares_ids: bool,
    /// Its ids are not the download's, though some are equal by chance.
    has_other_ids: bool,
    /// How many hand-ins' names start or end with each text.
    affixes: HashMap<String, usize>,
}

impl<'a> Finder<'a> {
    pub fn new(members: &'a [Member], hand_ins: &[HandIn], shares_ids: bool) -> Self {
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
            shares_ids,
            has_other_ids,
            affixes,
        }
    }

    /// The members for whom the strongest evidence speaks; none if nothing speaks for any.
    pub fn candidates(&self, hand_in: &HandIn) -> Candidates {
        let mut members = self.by_own_id(hand_in);
        if members.is_empty() && !self.shares_ids {
            members = self.by_own_name(&hand_in.student);
        }
        // A word of a person's name is often another's login, so a name with a blank is not tried.
        let is_guess = members.is_empty() && !self.shares_ids && !hand_in.student.contains(' ');
        if is_guess {
            members = self.by_id.find(pieces(&hand_in.student));
        }
        Candidates { members, is_guess }
    }

    /// The members with the id that the download gives to the hand-in.
    fn by_own_id(&self, hand_in: &HandIn) -> BTreeSet<usize> {
        let mut members = self.by_id.find(hand_in.id.as_deref());
        if self.shares_ids {
            members.retain(|&member| self.members[member].ids.first() == hand_in.id.as_ref());
        } else if self.has_other_ids {
            members.clear();
        }
        members
    }

    /// The members that a hand-in's name stands for. The whole outranks a piece, and an id
    /// outranks a name.
    fn by_own_name(&self, name: &str) -> BTreeSet<usize> {
        let numbers = pieces(name).filter(|piece| piece.contains(char::is_numeric));
        let strongest_first = [
            self.by_id.find([name]),
            self.by_name.find([name]),
            self.by_id.find(numbers),
            self.by_id.find(self.logins(name)),
            self.by_name.find(pieces(name)),
        ];
        strongest_first
            .into_iter()
            .find(|members| !members.is_empty())
            .unwrap_or_default()
    }

    /// What is left of `name` without a start or an end that another hand-in has too: the
    /// repository `maze-login` ends in a login.
    fn logins<'n>(&self, name: &'n str) -> Vec<&'n str> {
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
        self.0.entry(key).or_default().push(member);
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

/// A name, [`folded`], with each of its words first in turn: "One, Student" is "Student One".
fn spellings(name: &str) -> Vec<String> {
    let mut words: Vec<String> = name
        .split([' ', ',', '_', '\u{a0}'])
        .map(folded)
        .filter(|word| !word.is_empty())
        .collect();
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
