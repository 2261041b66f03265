//! The list of students: matching it to the hand-ins, and adding those who handed in nothing.

mod identity;
mod read;
#[cfg(test)]
mod tests;

use self::identity::{Candidates, Finder, Member};
use super::Intake;
use super::hand_in::{self, HandIn};
use crate::error::Result;
use crate::model::Note;
use crate::model::results::{Lms, Worksheet, WorksheetRow};

/// A class list, or an LMS's worksheet that serves as one.
pub struct Roster {
    members: Vec<Member>,
    /// The LMS whose worksheet this is.
    lms: Option<Lms>,
    header: Vec<String>,
    /// All the rows below the header, with those that are no students.
    rows: Vec<Vec<String>>,
    /// The note for a name that may be misread, where the encoding had to be guessed.
    guess: Option<Note>,
}

/// What came of matching a download to the class.
pub struct Enrolment {
    /// To be filled in, where the roster is an LMS's own export.
    pub worksheet: Option<Worksheet>,
    /// Why a student without a hand-in gets no score rather than 0, each reason with its fix.
    pub open_questions: Vec<String>,
}

/// Leaves `intake` with one hand-in for each student, those who handed in nothing included.
pub fn enrol(intake: &mut Intake, roster: Option<&Roster>) -> Result<Enrolment> {
    let lms = intake.layout.worksheet_lms();
    Ok(Enrolment {
        worksheet: roster.and_then(|it| it.apply(&mut intake.hand_ins, lms)),
        open_questions: Vec::new(),
    })
}

impl Roster {
    /// Adds a hand-in for each member who has none, and notes what does not fit. `download` is the
    /// LMS whose ids the hand-ins have.
    pub(super) fn apply(
        &self,
        hand_ins: &mut Vec<HandIn>,
        download: Option<Lms>,
    ) -> Option<Worksheet> {
        let shares_ids = self.lms.is_some() && self.lms == download;
        let matches = Matches::find(&self.members, hand_ins, shares_ids);
        let mut rows: Vec<WorksheetRow> = self.rows.iter().map(|row| unplaced(row)).collect();

        for (hand_in, candidates) in hand_ins.iter_mut().zip(&matches.by_hand_in) {
            if candidates.members.is_empty() {
                hand_in.notes.push(Note::NotOnRoster);
                continue;
            }
            let Some(member) = matches.sole_member(candidates) else {
                hand_in.notes.push(Note::AmbiguousOnRoster);
                continue;
            };
            let member = &self.members[member];
            if candidates.is_guess {
                hand_in.notes.push(Note::MatchedByLogin {
                    member: member.name.clone(),
                });
            }
            // A hand-in of the same name bears the guess out.
            if member.name != hand_in.student {
                self.note_guess(member, hand_in);
            }
            if hand_in.id.is_none() {
                hand_in.id = member.ids.first().cloned();
            }
            place(hand_in, &mut rows[member.row]);
        }

        for (index, member) in self.members.iter().enumerate() {
            if matches.may_be_absent(index) {
                let mut absent = empty_hand_in(member);
                self.note_guess(member, &mut absent);
                if !matches.by_member[index].is_empty() {
                    absent.doubt = Some("a hand-in fits this and another row of the roster".into());
                }
                place(&absent, &mut rows[member.row]);
                hand_ins.push(absent);
            }
        }

        hand_in::sort(hand_ins);
        // A student whom the roster lists twice is still one student.
        hand_ins.dedup_by(|later, earlier| {
            later.student == earlier.student && later.id == earlier.id && later.items.is_empty()
        });
        Some(Worksheet {
            lms: self.lms?,
            header: self.header.clone(),
            rows,
        })
    }

    fn note_guess(&self, member: &Member, hand_in: &mut HandIn) {
        if let Some(note) = &self.guess
            && !member.name.is_ascii()
        {
            hand_in.notes.push(note.clone());
        }
    }
}

/// Which hand-ins fit which members, by their indices.
struct Matches {
    by_hand_in: Vec<Candidates>,
    by_member: Vec<Vec<usize>>,
}

impl Matches {
    fn find(members: &[Member], hand_ins: &[HandIn], shares_ids: bool) -> Self {
        let finder = Finder::new(members, hand_ins, shares_ids);
        let mut by_hand_in = Vec::new();
        let mut by_member = vec![Vec::new(); members.len()];
        for (index, hand_in) in hand_ins.iter().enumerate() {
            let candidates = finder.candidates(hand_in);
            for &member in &candidates.members {
                by_member[member].push(index);
            }
            by_hand_in.push(candidates);
        }
        Self {
            by_hand_in,
            by_member,
        }
    }

    /// The one member that a hand-in fits, if no other hand-in fits them too.
    fn sole_member(&self, candidates: &Candidates) -> Option<usize> {
        let member = *candidates.members.first()?;
        let is_one_to_one = candidates.members.len() == 1 && self.by_member[member].len() == 1;
        is_one_to_one.then_some(member)
    }

    /// Where every namesake has handed something in, nobody is missing.
    fn may_be_absent(&self, member: usize) -> bool {
        let hand_ins = &self.by_member[member];
        let namesakes = hand_ins
            .iter()
            .map(|&hand_in| self.by_hand_in[hand_in].members.len())
            .max();
        hand_ins.len() < namesakes.unwrap_or(1)
    }
}

fn empty_hand_in(member: &Member) -> HandIn {
    HandIn {
        student: member.name.clone(),
        id: member.ids.first().cloned(),
        ..HandIn::default()
    }
}

fn unplaced(cells: &[String]) -> WorksheetRow {
    WorksheetRow {
        cells: cells.to_vec(),
        student: None,
    }
}

/// Says that the mark for `hand_in` belongs in `row`.
fn place(hand_in: &HandIn, row: &mut WorksheetRow) {
    row.student = Some(hand_in.student_id());
}
