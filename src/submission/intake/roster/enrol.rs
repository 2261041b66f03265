//! From a download's hand-ins to one hand-in for each student.

use super::Roster;
use super::class::Class;
use super::guard::{Cause, Guard};
use super::teams::{self, Groups};

use crate::model::results::{Lms, Worksheet};
use crate::submission::intake::Intake;
use crate::submission::intake::hand_in::{self, HandIn};

/// What came of matching a download to the class.
pub struct Enrolment {
    /// To be filled in, where the roster is an LMS's own export.
    pub worksheet: Option<Worksheet>,
    /// Why a student without a hand-in gets no score rather than 0, each reason with its fix.
    pub open_questions: Vec<String>,
}

/// Leaves `intake` with one hand-in for each student, those who handed in nothing included.
pub fn enrol(intake: &mut Intake, roster: Option<&Roster>) -> Enrolment {
    let guard = Guard::of(intake);
    let download = intake.layout.worksheet_lms();
    enrol_hand_ins(&mut intake.hand_ins, download, roster, guard)
}

/// `download` is the LMS whose ids the hand-ins have.
pub(super) fn enrol_hand_ins(
    hand_ins: &mut Vec<HandIn>,
    download: Option<Lms>,
    roster: Option<&Roster>,
    mut guard: Guard,
) -> Enrolment {
    *hand_ins = teams::split_among_listed_members(std::mem::take(hand_ins));
    merge_repeated_students(hand_ins);
    let mut worksheet = None;
    if let Some(roster) = roster {
        let has_no_names = roster.members.iter().all(|it| it.ids.contains(&it.name));
        if download == Some(Lms::Canvas) && has_no_names {
            for hand_in in hand_ins.iter() {
                guard.record(Cause::RosterWithoutNames, &hand_in.student);
            }
        }
        let groups = Groups::of(&roster.members);
        let mut class = Class::new(roster, download, &mut guard);
        class.place(std::mem::take(hand_ins), &groups);
        class.share_within(&groups.all);
        class.add_the_absent();
        worksheet = class.worksheet();
        *hand_ins = class.into_hand_ins();
        merge_repeated_students(hand_ins);
    }
    Enrolment {
        worksheet,
        open_questions: guard.finish(hand_ins),
    }
}

/// Sorts the hand-ins. A student who is listed twice, by a roster or by two teams, is still one.
fn merge_repeated_students(hand_ins: &mut Vec<HandIn>) {
    hand_in::sort(hand_ins);
    hand_ins.dedup_by(|later, kept| {
        if later.student != kept.student || later.id != kept.id {
            return false;
        }
        if kept.items.is_empty() && !teams::is_empty(later) {
            std::mem::swap(later, kept);
        }
        if !later.items.is_empty() && teams::contents(later) != teams::contents(kept) {
            kept.doubt =
                Some("the student is in several teams or hand-ins, whose work differs".into());
        }
        true
    });
}
