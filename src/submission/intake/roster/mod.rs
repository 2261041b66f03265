//! The list of students: matching it to the hand-ins, and adding those who handed in nothing.
//!
//! `read` finds the table in a file, and `member` the student in each row. [`enrol`] then asks `owner`
//! whose each hand-in is, lets `class` give them out, and asks `guard` whether the students who are
//! left surely have none.

mod class;
mod enrol;
mod guard;
mod identity;
mod member;
mod moodle_times;
mod owner;
#[cfg(test)]
mod property;
mod read;
mod teams;
#[cfg(test)]
mod tests;

pub use self::enrol::{Enrolment, enrol};
use self::member::Member;
use crate::model::Note;
use crate::model::results::Lms;

/// A class list, or an LMS's worksheet that serves as one.
pub struct Roster {
    members: Vec<Member>,
    /// The LMS whose worksheet this is.
    lms: Option<Lms>,
    grouping: Grouping,
    header: Vec<String>,
    /// All the rows below the header, with those that are no students.
    rows: Vec<Vec<String>>,
    /// The note for a name that may be misread, where the encoding had to be guessed.
    guess: Option<Note>,
}

/// What the groups in a roster are.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Grouping {
    /// Moodle's own column, or one that is headed `team`.
    Teams,
    /// A column that is headed `group` may hold lab sections.
    TeamsOrSections,
}
