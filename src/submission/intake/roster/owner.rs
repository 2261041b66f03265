//! Whether a hand-in is a student's or a team's.

use super::identity::{Evidence, Finder};
use super::teams::Groups;
use crate::submission::intake::hand_in::HandIn;

/// Whose a hand-in could be.
pub enum Owner {
    /// Indices of members; none if nothing speaks for any.
    Members(Vec<usize>, Evidence),
    /// The index of a group.
    Team(usize),
    /// Its name is that of several groups, or of a group and of a student in another.
    Unclear,
}

impl Owner {
    pub fn of(hand_in: &HandIn, finder: &Finder<'_>, groups: &Groups<'_>) -> Self {
        let (members, evidence) = finder.candidates(hand_in);
        let mut named = groups.named(&hand_in.student);
        if named.is_empty() && members.is_empty() {
            // The repository `maze-red` ends in a team's name.
            let ends = finder.logins(&hand_in.student).into_iter();
            let mut found = ends.map(|end| groups.named(end));
            named = found.find(|it| !it.is_empty()).unwrap_or_default();
        }
        let is_a_members =
            !members.is_empty() && evidence == Evidence::Whole && !finder.is_of_moodle_teams();
        match *named {
            [] => Self::Members(members, evidence),
            [group] if !is_a_members => Self::Team(group),
            // An id tells a student from a group of the same name.
            _ if is_a_members && hand_in.id.is_some() => Self::Members(members, evidence),
            [group]
                if members
                    .iter()
                    .all(|it| groups.all[group].members.contains(it)) =>
            {
                Self::Members(members, evidence)
            }
            _ => Self::Unclear,
        }
    }
}
