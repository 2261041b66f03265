//! Who is who across assignments, whatever ids the LMS gave each time.
//!
//! Each student of each assignment starts as a person of their own. Persons are then joined by
//! ever weaker signs: a lasting id, the LMS's id with the name, the name, and the name's words in
//! any order. A sign that fits two students of one assignment joins nobody.

use std::collections::{BTreeMap, BTreeSet};

use crate::model::results::{Report, StudentId};
use crate::text::{folded_name, words_in_any_order};

/// One student, as one assignment's results have them.
pub struct Entry<'a> {
    /// The position of the assignment's report.
    pub assignment: usize,
    pub student: &'a StudentId,
    pub lasting_ids: BTreeSet<&'a str>,
    /// The LMS's id names the same student in its other assignments.
    has_steady_id: bool,
}

/// One student of the term.
#[derive(Default)]
pub struct Person<'a> {
    /// At least one, and at most one for each assignment, in their order.
    pub entries: Vec<Entry<'a>>,
    /// A namesake in another assignment may be this person, and nothing tells.
    pub is_in_doubt: bool,
}

pub fn people<'a>(reports: &[&'a Report]) -> Vec<Person<'a>> {
    let mut people = Vec::new();
    for (assignment, report) in reports.iter().enumerate() {
        people.extend(entries(assignment, report).map(|entry| Person {
            entries: vec![entry],
            is_in_doubt: false,
        }));
    }
    join_by_id(&mut people, lasting_ids);
    join_by_id(&mut people, steady_id);
    join_by_name(&mut people, folded_name);
    join_by_name(&mut people, words_in_any_order);
    for person in &mut people {
        person.entries.sort_by_key(|entry| entry.assignment);
    }
    people
}

/// Moodle numbers the participants of each assignment anew.
pub fn has_moodle_ids(report: &Report) -> bool {
    let class = report.class.as_ref();
    class.is_some_and(|class| class.layout.contains("Moodle"))
}

fn entries(assignment: usize, report: &Report) -> impl Iterator<Item = Entry<'_>> {
    let has_steady_id = !has_moodle_ids(report);
    let mut ids: BTreeMap<&StudentId, BTreeSet<&str>> = BTreeMap::new();
    for result in &report.results {
        let own = result.receipt.lasting_ids.iter().map(|id| id.trim());
        let known = ids.entry(&result.student).or_default();
        known.extend(own.filter(|id| !id.is_empty()));
    }
    ids.into_iter().map(move |(student, lasting_ids)| Entry {
        assignment,
        student,
        lasting_ids,
        has_steady_id,
    })
}

fn lasting_ids(entry: &Entry<'_>) -> Vec<String> {
    entry
        .lasting_ids
        .iter()
        .map(|id| id.to_lowercase())
        .collect()
}

fn steady_id(entry: &Entry<'_>) -> Vec<String> {
    match &entry.student.lms_id {
        Some(id) if entry.has_steady_id => vec![format!("{id} {}", entry.student.name)],
        _ => Vec::new(),
    }
}

fn join_by_id(people: &mut Vec<Person<'_>>, ids: fn(&Entry<'_>) -> Vec<String>) {
    join_all(people, ids, |sharers| are_apart(sharers));
}

fn join_by_name(people: &mut Vec<Person<'_>>, spelling: fn(&str) -> String) {
    let name = |entry: &Entry<'_>| vec![spelling(&entry.student.name)];
    let left = join_all(people, name, |namesakes| {
        are_apart(namesakes)
            && pairs(namesakes)
                .all(|(a, b)| !a.is_in_doubt && !b.is_in_doubt && !a.has_other_id_than(b))
    });
    for namesakes in left {
        for &position in &namesakes {
            let person = &people[position];
            let may_be = |other: &Person<'_>| {
                person.is_apart_from(other) && !person.has_other_id_than(other)
            };
            if namesakes.iter().any(|&other| may_be(&people[other])) {
                people[position].is_in_doubt = true;
            }
        }
    }
}

/// Joins those who share a sign, where `may_join` allows it. Returns the positions of each group
/// that still shares one.
fn join_all<'a>(
    people: &mut Vec<Person<'a>>,
    signs: impl Fn(&Entry<'a>) -> Vec<String>,
    may_join: impl Fn(&[&Person<'a>]) -> bool,
) -> Vec<BTreeSet<usize>> {
    // A person who is joined by one sign is found by their others in the next round.
    loop {
        let groups = sharers(people, &signs);
        let before = people.len();
        for group in &groups {
            let members: Vec<_> = group.iter().map(|&position| &people[position]).collect();
            let has_moved = members.iter().any(|person| person.entries.is_empty());
            if !has_moved && may_join(&members) {
                join(people, group);
            }
        }
        people.retain(|person| !person.entries.is_empty());
        if people.len() == before {
            return groups;
        }
    }
}

/// For each sign that several people have, their positions.
fn sharers<'a>(
    people: &[Person<'a>],
    signs: impl Fn(&Entry<'a>) -> Vec<String>,
) -> Vec<BTreeSet<usize>> {
    let mut by_sign: BTreeMap<String, BTreeSet<usize>> = BTreeMap::new();
    for (position, person) in people.iter().enumerate() {
        for sign in person.entries.iter().flat_map(&signs) {
            by_sign.entry(sign).or_default().insert(position);
        }
    }
    by_sign
        .into_values()
        .filter(|group| group.len() > 1)
        .collect()
}

/// Moves all the group's entries to its first person.
fn join(people: &mut [Person<'_>], group: &BTreeSet<usize>) {
    let Some(&first) = group.first() else { return };
    for &other in group.iter().skip(1) {
        let entries = std::mem::take(&mut people[other].entries);
        people[first].entries.extend(entries);
    }
}

fn pairs<T: Copy>(items: &[T]) -> impl Iterator<Item = (T, T)> {
    let firsts = items.iter().enumerate();
    firsts.flat_map(|(index, &a)| items[index + 1..].iter().map(move |&b| (a, b)))
}

fn are_apart(people: &[&Person<'_>]) -> bool {
    pairs(people).all(|(a, b)| a.is_apart_from(b))
}

/// An email address and a student number can be one student's, but two of a kind cannot.
#[derive(PartialEq)]
enum IdKind {
    Email,
    Number,
    Login,
}

impl IdKind {
    fn of(id: &str) -> Self {
        if id.contains('@') {
            Self::Email
        } else if id.bytes().all(|byte| byte.is_ascii_digit()) {
            Self::Number
        } else {
            Self::Login
        }
    }
}

impl<'a> Person<'a> {
    pub fn lasting_ids(&self) -> impl Iterator<Item = &'a str> {
        self.entries
            .iter()
            .flat_map(|entry| entry.lasting_ids.iter().copied())
    }

    /// No assignment has both.
    fn is_apart_from(&self, other: &Person<'_>) -> bool {
        let mut own = self.entries.iter();
        own.all(|a| other.entries.iter().all(|b| a.assignment != b.assignment))
    }

    /// Their lasting ids show them to be two students.
    fn has_other_id_than(&self, other: &Person<'_>) -> bool {
        let is_contradicted = |own: &str| {
            let mut theirs = other.lasting_ids();
            theirs.any(|id| IdKind::of(id) == IdKind::of(own) && !id.eq_ignore_ascii_case(own))
        };
        self.lasting_ids().any(is_contradicted)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::results::ClassInfo;
    use crate::report::samples::{report, result, scored};

    /// Each student is written "name/LMS's id/lasting ids", and `;` parts them.
    fn assignment(layout: &str, students: &str) -> Report {
        let mut results = Vec::new();
        for student in students.split(';') {
            let mut fields = student.split('/');
            let mut result = result(fields.next().unwrap(), scored(0.0), vec![]);
            result.student.lms_id = fields.next().map(str::to_owned);
            result.receipt.lasting_ids = fields.map(str::to_owned).collect();
            results.push(result);
        }
        let mut report = report(results);
        report.class = Some(ClassInfo {
            layout: layout.into(),
            ..ClassInfo::default()
        });
        report
    }

    /// Each person as the LMS's ids that they had, with `?` for one in doubt.
    fn joined(layout: &str, assignments: &[&str]) -> String {
        let reports: Vec<_> = assignments
            .iter()
            .map(|it| assignment(layout, it))
            .collect();
        let mut lines = Vec::new();
        for person in people(&Vec::from_iter(&reports)) {
            let ids = person
                .entries
                .iter()
                .map(|it| it.student.lms_id.as_deref().unwrap());
            lines.push(ids.collect::<String>() + if person.is_in_doubt { "?" } else { "" });
        }
        lines.sort();
        lines.join(" ")
    }

    #[test]
    fn students_are_joined_only_where_that_is_no_guess() {
        let table: [(&[&str], &str); 12] = [
            (&["a b/1;c/2", "c/3;B, Á/4"], "14 23"),
            (&["가 나다/1", "가나다/2"], "12"),
            (&["a b/1;b a/2", "b a/3;a b/4"], "14 23"),
            (&["old/1/s@x", "new/2/S@x"], "12"),
            (&["a/1/7;a/2/8", "a/3/8;a/4/7"], "14 23"),
            (&["a/1/7", "b/2/s@x", "c/3/7/s@x"], "123"),
            (&["a/1/7", "a/2/s@x"], "12"),
            (&["a/1/7", "a/2/8"], "1 2"),
            (&["a/1/7", "a/2", "a/3/8"], "1? 2? 3?"),
            (&["a/1;a/2", "a/3"], "1? 2? 3?"),
            (&["a/1;a/2", "a/1;a/2"], "1? 1? 2? 2?"),
            (&["a/1/none;b/2/none", "b/3/none;a/4/none"], "14 23"),
        ];
        for (assignments, expected) in table {
            assert_eq!(
                joined("a Moodle download", assignments),
                expected,
                "{assignments:?}"
            );
        }
    }

    #[test]
    fn an_id_that_the_lms_keeps_tells_namesakes_apart() {
        assert_eq!(
            joined("a Canvas download", &["a/1;a/2", "a/2;a/1"]),
            "11 22"
        );
    }
}
