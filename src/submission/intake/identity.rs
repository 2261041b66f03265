//! Which member of a roster a hand-in is from.

use std::collections::{BTreeSet, HashMap};

use unicode_normalization::UnicodeNormalization;

use super::HandIn;

const SEPARATORS: [char; 3] = ['-', '_', ' '];

pub struct Member {
    pub row: usize,
    pub name: String,
    /// The first is the one that results carry.
    pub ids: Vec<String>,
}

/// Only letters and digits, in lower case and without accents: how Canvas writes names too.
pub fn folded(text: &str) -> String {
    text.nfkd()
        .filter(|character| character.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .nfc()
        .collect()
}

/// A name, whichever of its parts comes first.
fn spellings(name: &str) -> impl Iterator<Item = String> {
    let words = Vec::from_iter(
        name.split([' ', ',', '_', '\u{a0}'])
            .map(folded)
            .filter(|word| !word.is_empty()),
    );
    (0..words.len()).map(move |split| [&words[split..], &words[..split]].concat().concat())
}

#[derive(Default)]
struct Index(HashMap<String, Vec<usize>>);

impl Index {
    fn find<'k>(&self, keys: impl IntoIterator<Item = &'k str>) -> BTreeSet<usize> {
        keys.into_iter()
            .filter_map(|key| self.0.get(&folded(key)))
            .flatten()
            .copied()
            .collect()
    }
}

/// A name cut in two at each separator, as one piece and the rest.
fn cuts(name: &str) -> impl Iterator<Item = (&str, &str)> + Clone {
    name.match_indices(SEPARATORS)
        .flat_map(|(at, _)| [(&name[at..], &name[..at]), (&name[..at], &name[at..])])
}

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
        let (mut by_id, mut by_name) = (Index::default(), Index::default());
        for (index, member) in members.iter().enumerate() {
            let ids = member
                .ids
                .iter()
                .flat_map(|id| [folded(id), folded(id.split('@').next().unwrap_or(id))]);
            ids.for_each(|key| by_id.0.entry(key).or_default().push(index));
            spellings(&member.name).for_each(|key| by_name.0.entry(key).or_default().push(index));
        }
        let has_other_ids = hand_ins.iter().any(|hand_in| {
            let (same_id, same_name) = (
                by_id.find(hand_in.id.as_deref()),
                by_name.find([hand_in.student.as_str()]),
            );
            !same_id.is_empty() && !same_name.is_empty() && same_id.is_disjoint(&same_name)
        });
        let mut affixes = HashMap::new();
        for (piece, _) in hand_ins.iter().flat_map(|hand_in| cuts(&hand_in.student)) {
            *affixes.entry(piece.to_owned()).or_default() += 1;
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

    /// The members that a hand-in could be from, and whether that is only a guess. An id outranks a name.
    pub fn candidates(&self, hand_in: &HandIn) -> (BTreeSet<usize>, bool) {
        let mut same_id = self.by_id.find(hand_in.id.as_deref());
        if self.shares_ids {
            same_id.retain(|member| self.members[*member].ids.first() == hand_in.id.as_ref());
            return (same_id, false);
        }
        same_id.retain(|_| !self.has_other_ids);
        // `20250001_student` holds an id and a name, and the repository `maze-login` ends in a login.
        let name = hand_in.student.as_str();
        let pieces = cuts(name)
            .map(|(piece, _)| piece)
            .chain(name.split(SEPARATORS));
        let pieces = pieces.filter(|piece| folded(piece).chars().count() > 2);
        let logins = cuts(name)
            .filter(|(_, rest)| !name.contains(' ') && self.affixes.get(*rest) > Some(&1));
        let sure = [
            same_id,
            self.by_id.find([name]),
            self.by_name.find([name]),
            self.by_id.find(
                pieces
                    .clone()
                    .filter(|piece| piece.contains(char::is_numeric)),
            ),
            self.by_id.find(
                logins
                    .map(|(piece, _)| piece)
                    .filter(|piece| folded(piece).chars().count() > 2),
            ),
            self.by_name.find(pieces.clone()),
        ];
        // A word of someone's name is often another's login.
        let guess = || {
            (
                self.by_id.find(pieces.filter(|_| !name.contains(' '))),
                true,
            )
        };
        sure.into_iter()
            .find(|members| !members.is_empty())
            .map_or_else(guess, |members| (members, false))
    }
}
