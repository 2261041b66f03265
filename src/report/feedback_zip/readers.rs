//! Who will read a file of the zip, and what they may all see.

use std::collections::HashMap;

use super::address::Address;
use crate::error::Result;
use crate::model::results::{Lms, Marking, Report, StudentId, SubmissionResult};
use crate::report::analysis::Student;
use crate::report::html;
use crate::report::worksheet::participant_id;

const MARKS_DIFFER: &str =
    "This page shows the team's score on the cases. Your own mark may differ from it.";

/// Whom the LMS may give a file to.
pub enum Audience<'a> {
    Student,
    Team(Team<'a>),
}

pub struct Team<'a> {
    pub name: &'a str,
    members: Vec<&'a Student<'a>>,
}

/// Everyone in the class whom a file could reach.
pub struct Readers<'a> {
    /// The ids in Moodle's worksheet, each with the student who was matched to its row.
    participants: HashMap<&'a str, Option<&'a StudentId>>,
    teams: HashMap<&'a str, Vec<&'a Student<'a>>>,
}

impl<'a> Readers<'a> {
    pub fn of(report: &'a Report, students: &'a [Student<'a>]) -> Self {
        let mut participants = HashMap::new();
        if let Some(class) = &report.class
            && let Some(sheet) = &class.worksheet
            && sheet.lms == Lms::Moodle
        {
            for row in &sheet.rows {
                if let Some(id) = row.cells.first().and_then(|cell| participant_id(cell)) {
                    participants.insert(id, row.student.as_ref());
                }
            }
        }
        let mut teams: HashMap<_, Vec<_>> = HashMap::new();
        for student in students {
            if let Some(team) = team_of(student) {
                teams.entry(team).or_default().push(student);
            }
        }
        Self {
            participants,
            teams,
        }
    }

    /// Who reads the file at `address`, which the hand-ins of `holders` have, or why it could reach
    /// somebody else.
    pub fn at(
        &self,
        address: &Address,
        holders: &[&Student<'a>],
    ) -> Result<Audience<'a>, &'static str> {
        let team = team_of(holders[0]);
        let is_one_team = team.is_some() && holders.iter().all(|it| team_of(it) == team);
        if holders.len() > 1 && !is_one_team {
            return Err("another student's hand-in has the same name");
        }
        let Some(name) = team else {
            return Ok(Audience::Student);
        };
        if let Some(id) = &address.moodle_id
            && let Some(&participant) = self.participants.get(id.as_str())
        {
            // Not every Moodle reads the id of a team's folder as a group's.
            if !holders.iter().any(|it| Some(it.id()) == participant) {
                return Err("Moodle could take the team's id for that of another participant");
            }
            if holders.len() == 1 {
                return Ok(Audience::Student);
            }
        }
        // Canvas passes a file for one member on to the whole group.
        let members = self.teams[name].clone();
        Ok(Audience::Team(Team { name, members }))
    }
}

impl Team<'_> {
    /// The page that every member may read.
    pub fn page(&self, report: &Report) -> Result<String> {
        let first = self.members[0];
        let shared: Vec<_> = first.results.iter().map(|it| self.shared(it)).collect();
        let results = shared.iter().collect();
        html::feedback(report, &Student { results })
    }

    /// One member's `result`, without what holds for only some of the members.
    fn shared(&self, result: &SubmissionResult) -> SubmissionResult {
        let mut shared = result.clone();
        shared.student = StudentId::named(self.name);
        for member in &self.members {
            let Some(theirs) = member.result_on(&result.problem) else {
                continue;
            };
            let notes = &mut shared.grade.notes;
            notes.retain(|note| theirs.grade.notes.contains(note));
            let (own, other) = (&result.marking, &theirs.marking);
            if own.steps != other.steps || own.comment != other.comment {
                shared.marking = Marking {
                    comment: Some(MARKS_DIFFER.to_owned()),
                    ..Marking::default()
                };
            }
        }
        shared
    }
}

pub fn team_of<'a>(student: &Student<'a>) -> Option<&'a str> {
    let mut results = student.results.iter();
    results.find_map(|result| result.receipt.team.as_deref())
}
