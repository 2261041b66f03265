//! A hand-in with its disguises taken off.

use std::collections::HashSet;

use super::statements::{self, Statement};
use super::words::{self, Role, Word};
use super::{rewrite, unused};
use crate::language::{self, Language, Phrasing};

/// No more of a hand-in is compared, so that a huge one cannot stall the run. A project of 20,000
/// lines fits.
const MOST_WORDS: usize = 200_000;

/// One file of a hand-in.
pub struct Source {
    pub name: String,
    pub text: String,
    /// `None` where it is in no known language.
    pub language: Option<Language>,
}

pub struct Comment<'t> {
    pub text: &'t str,
    /// The position of the statement that it stands before or beside, as the code was written.
    statement: usize,
}

pub struct Outline<'t> {
    pub statements: Vec<Statement<'t>>,
    pub comments: Vec<Comment<'t>>,
    /// The names that its author chose, and so could change. All others are a library's.
    own_names: HashSet<&'t str>,
    /// It has more than [`MOST_WORDS`].
    pub is_cut: bool,
}

impl<'t> Outline<'t> {
    /// Only the code that plays a part.
    pub fn of(sources: &'t [Source]) -> Self {
        let mut outline = Self::as_written(sources);
        let is_in_use = unused::which_are_in_use(&outline.statements);
        let is_kept = |it: &Comment<'_>| is_in_use.get(it.statement) != Some(&false);
        outline.comments.retain(is_kept);
        let mut is_in_use = is_in_use.into_iter();
        outline
            .statements
            .retain(|_| is_in_use.next() == Some(true));
        outline.rewrite();
        unused::drop_assignments(&mut outline.statements);
        outline
    }

    /// With its unused code, which in starter code is still to be used.
    pub fn of_all(sources: &'t [Source]) -> Self {
        let mut outline = Self::as_written(sources);
        outline.rewrite();
        outline
    }

    fn as_written(sources: &'t [Source]) -> Self {
        let mut outline = Self {
            statements: Vec::new(),
            comments: Vec::new(),
            own_names: HashSet::new(),
            is_cut: false,
        };
        // The small files first, so that a huge one does not take their room.
        let mut files: Vec<_> = sources.iter().enumerate().collect();
        files.sort_by_key(|(_, source)| source.text.len());
        let mut room = MOST_WORDS;
        for (file, Source { text, language, .. }) in files {
            let (words, comments) = match language {
                Some(language) => words::split(text, language.tokens(text), room),
                None => words::split(text, language::plain_tokens(text), room),
            };
            outline.is_cut |= words.len() >= room;
            room -= words.len();
            let phrasing = language.as_ref().map(|it| it.phrasing());
            let phrasing = phrasing.unwrap_or(Phrasing::Indentation);
            let statements = statements::cut(&words, phrasing, file);
            for comment in comments {
                let before =
                    statements.partition_point(|it| (it.last_line() as usize) < comment.line);
                outline.comments.push(Comment {
                    text: comment.text,
                    statement: outline.statements.len() + before,
                });
            }
            outline.statements.extend(statements);
            outline.own_names.extend(own_names(&words));
        }
        for statement in &mut outline.statements {
            mark_members(&mut statement.words, &outline.own_names);
        }
        outline
    }

    fn rewrite(&mut self) {
        self.statements = self.statements.iter().flat_map(rewrite::plain).collect();
    }

    pub fn is_own(&self, word: &Word<'_>) -> bool {
        word.role == Role::Name && self.own_names.contains(word.text)
    }
}

/// In `Math.max`, `max` is not the author's function of that name.
fn mark_members(words: &mut [Word<'_>], own_names: &HashSet<&str>) {
    for index in 2..words.len() {
        let owner = &words[index - 2];
        let is_a_library = owner.role == Role::Member
            || owner.role == Role::Name && !own_names.contains(owner.text);
        if is_a_library && words[index - 1].text == "." && words[index].role == Role::Name {
            words[index].role = Role::Member;
        }
    }
}

/// The names that stand somewhere as only a declared or an assigned name can. In doubt a name is
/// the author's own, since renaming must never help.
fn own_names<'t>(words: &[Word<'t>]) -> impl Iterator<Item = &'t str> {
    (0..words.len()).filter_map(|index| {
        let word = words[index];
        let previous = words[..index].last();
        let next = words.get(index + 1);
        let is_member = previous.is_some_and(|it| matches!(it.text, "." | "::" | "->"));
        let follows_a_type = word.indent.is_none()
            && previous.is_some_and(|it| {
                matches!(it.text, ">" | "]" | "*" | "&")
                    || matches!(
                        it.role,
                        Role::Name | Role::Declaration | Role::Function | Role::Class
                    )
            });
        let is_called_or_a_type = next.is_some_and(|it| {
            matches!(it.text, "(" | "." | "::" | "<")
                || it.role == Role::Name && it.indent.is_none()
        });
        let is_own = next.is_some_and(|it| it.text == "=")
            || follows_a_type
            || !is_member && !is_called_or_a_type;
        (word.role == Role::Name && is_own).then_some(word.text)
    })
}
