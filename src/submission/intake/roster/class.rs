//! Gives the hand-ins out among a roster's members.

use jiff::Timestamp;
use jiff::tz::Offset;

use super::Grouping;
use super::guard::{Cause, Guard};
use super::identity::{Evidence, Finder};
use super::owner::Owner;
use super::teams::{self, Group, Groups, Sharing};
use super::{Member, Roster};
use crate::model::Note;
use crate::model::results::{Lms, Moment, Worksheet, WorksheetRow};
use crate::submission::intake::hand_in::{HandIn, HandedInBy};

/// The roster's members, while the hand-ins are given out among them.
pub struct Class<'a> {
    roster: &'a Roster,
    download: Option<Lms>,
    guard: &'a mut Guard,
    /// Each member's hand-in.
    own: Vec<Option<HandIn>>,
    /// For each member, the hand-ins that fit them but could not be given to them.
    rivals: Vec<Rivals>,
    /// The hand-ins that are no member's.
    unplaced: Vec<HandIn>,
}

#[derive(Clone, Copy, Default)]
struct Rivals {
    hand_ins: usize,
    /// The most members that one of them fits.
    namesakes: usize,
}

impl<'a> Class<'a> {
    pub fn new(roster: &'a Roster, download: Option<Lms>, guard: &'a mut Guard) -> Self {
        Self {
            roster,
            download,
            guard,
            own: vec![None; roster.members.len()],
            rivals: vec![Rivals::default(); roster.members.len()],
            unplaced: Vec::new(),
        }
    }

    /// Gives each hand-in to the one member or team that it fits, unless another fits them too.
    pub fn place(&mut self, hand_ins: Vec<HandIn>, groups: &Groups<'_>) {
        let finder = Finder::new(self.roster, &hand_ins, self.download);
        let owners: Vec<Owner> = hand_ins
            .iter()
            .map(|hand_in| Owner::of(hand_in, &finder, groups))
            .collect();
        let mut of_member = vec![0; self.own.len()];
        let mut of_team = vec![0; groups.all.len()];
        for owner in &owners {
            match owner {
                Owner::Members(members, _) => {
                    for &member in members {
                        of_member[member] += 1;
                    }
                }
                Owner::Team(group) => of_team[*group] += 1,
                Owner::Unclear => {}
            }
        }

        let mut team_work = Vec::new();
        for (hand_in, owner) in hand_ins.into_iter().zip(owners) {
            match owner {
                Owner::Team(group) if of_team[group] == 1 => team_work.push((group, hand_in)),
                Owner::Team(_) | Owner::Unclear => self.leave_ambiguous(hand_in, &[]),
                Owner::Members(members, evidence) => match members[..] {
                    [] => self.leave_unmatched(hand_in),
                    [member] if of_member[member] == 1 => self.give(member, hand_in, evidence),
                    _ => self.leave_ambiguous(hand_in, &members),
                },
            }
        }
        // Last, because what a member handed in alone stays theirs.
        for (group, hand_in) in team_work {
            self.give_to_team(&groups.all[group], hand_in);
        }
    }

    fn leave_unmatched(&mut self, mut hand_in: HandIn) {
        let cause = match hand_in.handed_in_by {
            HandedInBy::Student => Cause::NotOnRoster,
            HandedInBy::Team { .. } => Cause::UnknownTeam,
        };
        if !teams::is_empty(&hand_in) {
            self.guard.record(cause, &hand_in.student);
        }
        hand_in.notes.push(Note::NotOnRoster);
        self.unplaced.push(hand_in);
    }

    fn leave_ambiguous(&mut self, mut hand_in: HandIn, members: &[usize]) {
        for &member in members {
            let rivals = &mut self.rivals[member];
            rivals.hand_ins += 1;
            rivals.namesakes = rivals.namesakes.max(members.len());
        }
        self.guard.record(Cause::Ambiguous, &hand_in.student);
        hand_in.notes.push(Note::AmbiguousOnRoster);
        self.unplaced.push(hand_in);
    }

    fn give(&mut self, index: usize, mut hand_in: HandIn, evidence: Evidence) {
        let member = &self.roster.members[index];
        match evidence {
            Evidence::Whole | Evidence::Piece => {}
            Evidence::IdUnderOtherName => self.guard.record(Cause::UnknownTeam, &hand_in.student),
            Evidence::Guess => {
                self.guard.record(Cause::Guessed, &hand_in.student);
                hand_in.notes.push(Note::MatchedByLogin {
                    member: member.name.clone(),
                });
            }
        }
        // A hand-in of the same name bears the guess out.
        if member.name != hand_in.student {
            self.note_guessed_name(member, &mut hand_in);
        }
        if hand_in.id.is_none() {
            hand_in.id = member.ids.first().cloned();
        }
        self.own[index] = Some(hand_in);
    }

    fn give_to_team(&mut self, team: &Group<'_>, mut work: HandIn) {
        let takers = self.without_work(team);
        for &index in &takers {
            let member = &self.roster.members[index];
            let mut copy = copy_for(member, &work, team);
            // Moodle passes a file in the team's folder to all members. Canvas's name is one's own.
            if self.download != Some(Lms::Moodle) && copy.id != work.id {
                copy.receipt.return_path = None;
            }
            self.own[index] = Some(copy);
        }
        if takers.is_empty() {
            work.notes.push(Note::AmbiguousOnRoster);
            self.unplaced.push(work);
        }
    }

    fn without_work(&self, group: &Group<'_>) -> Vec<usize> {
        let members = group.members.iter().copied();
        members
            .filter(|&it| self.own[it].as_ref().is_none_or(teams::is_empty))
            .collect()
    }

    /// One member may hand in for the whole team.
    pub fn share_within(&mut self, groups: &[Group<'_>]) {
        let sharing = teams::sharing(groups, self.roster.grouping, &self.own);
        for (group, sharing) in groups.iter().zip(sharing) {
            for &index in &group.members {
                if self.roster.grouping == Grouping::Teams
                    && let Some(hand_in) = &mut self.own[index]
                {
                    hand_in.listed_team = Some(group.name.to_owned());
                }
            }
            match sharing {
                Sharing::Nothing => {}
                Sharing::OneWork => self.share_one_work(group),
                Sharing::Unclear => {
                    for index in self.without_work(group) {
                        let member = &self.roster.members[index];
                        let absent = self.own[index].get_or_insert_with(|| empty_hand_in(member));
                        self.guard.withhold(absent, Cause::UnclearGroup, group.name);
                    }
                }
            }
        }
    }

    fn share_one_work(&mut self, team: &Group<'_>) {
        let mut work = None;
        for &index in &team.members {
            if let Some(hand_in) = &mut self.own[index]
                && !teams::is_empty(hand_in)
            {
                hand_in.receipt.team = Some(team.name.to_owned());
                work.get_or_insert((index, hand_in.clone()));
            }
        }
        let Some((sender, work)) = work else { return };
        let sender = &self.roster.members[sender];
        for index in self.without_work(team) {
            let mut copy = copy_for(&self.roster.members[index], &work, team);
            // Feedback under the sender's name would reach the sender.
            copy.receipt.return_path = None;
            copy.notes.push(Note::HandedInByTeammate {
                member: sender.name.clone(),
            });
            self.own[index] = Some(copy);
        }
    }

    /// Adds a hand-in for each member who has none, and to all what the roster tells of them.
    pub fn add_the_absent(&mut self) {
        for (index, member) in self.roster.members.iter().enumerate() {
            let rivals = self.rivals[index];
            let mut hand_in = match self.own[index].take() {
                Some(hand_in) => hand_in,
                // Where every namesake has handed something in, nobody is missing.
                None if rivals.hand_ins >= rivals.namesakes.max(1) => continue,
                None => {
                    let mut absent = empty_hand_in(member);
                    self.note_guessed_name(member, &mut absent);
                    if rivals.hand_ins > 0 {
                        absent.doubt =
                            Some("a hand-in fits this and another row of the roster".into());
                    }
                    absent
                }
            };
            if member.has_submitted && hand_in.items.is_empty() {
                self.guard
                    .withhold(&mut hand_in, Cause::SheetSaysSubmitted, &member.name);
            }
            if hand_in.items.is_empty() && member.receipt.own_due.is_some_and(may_lie_ahead) {
                self.guard
                    .withhold(&mut hand_in, Cause::ExtensionStillRuns, &member.name);
            }
            complete_receipt(&mut hand_in, member);
            self.own[index] = Some(hand_in);
        }
    }

    fn note_guessed_name(&self, member: &Member, hand_in: &mut HandIn) {
        if let Some(note) = &self.roster.guess
            && !member.name.is_ascii()
        {
            hand_in.notes.push(note.clone());
        }
    }

    /// The roster's rows, each with the student whose mark belongs in it.
    pub fn worksheet(&self) -> Option<Worksheet> {
        let lms = self.roster.lms?;
        let mut rows = Vec::new();
        for cells in &self.roster.rows {
            rows.push(WorksheetRow {
                cells: cells.clone(),
                student: None,
            });
        }
        for (member, hand_in) in self.roster.members.iter().zip(&self.own) {
            rows[member.row].student = hand_in.as_ref().map(HandIn::student_id);
        }
        Some(Worksheet {
            lms,
            header: self.roster.header.clone(),
            rows,
        })
    }

    pub fn into_hand_ins(self) -> Vec<HandIn> {
        let own = self.own.into_iter().flatten();
        self.unplaced.into_iter().chain(own).collect()
    }
}

/// A time without a zone has passed only when it has on the clocks that are furthest behind.
fn may_lie_ahead(moment: Moment) -> bool {
    let now = Timestamp::now();
    match moment {
        Moment::Exact(exact) => exact > now,
        Moment::Local(clock) => clock > Offset::constant(-12).to_datetime(now),
    }
}

fn empty_hand_in(member: &Member) -> HandIn {
    HandIn {
        student: member.name.clone(),
        id: member.ids.first().cloned(),
        ..HandIn::default()
    }
}

fn copy_for(member: &Member, work: &HandIn, team: &Group<'_>) -> HandIn {
    HandIn {
        student: member.name.clone(),
        id: member.ids.first().cloned(),
        ..teams::copy_for_member(work, team.name)
    }
}

/// Adds what the roster tells to what the download has told.
fn complete_receipt(hand_in: &mut HandIn, member: &Member) {
    let (receipt, told) = (&mut hand_in.receipt, &member.receipt);
    receipt.time = receipt.time.or(told.time);
    receipt.is_late = receipt.is_late.or(told.is_late);
    receipt.own_due = receipt.own_due.or(told.own_due);
    for id in &told.lasting_ids {
        if !receipt.lasting_ids.contains(id) {
            receipt.lasting_ids.push(id.clone());
        }
    }
}
