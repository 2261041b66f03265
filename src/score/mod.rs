//! From the verdicts of cases to a mark, and to the cases that can be skipped.
//!
//! Every way to score a problem is one tree of [`Group`]s with cases as its leaves. This file has
//! the tree, and `marks.rs` walks it with a submission's results.

mod marks;
#[cfg(test)]
mod tests;

use serde::Serialize;

pub use self::marks::Marks;
use crate::model::rounded;

/// A node of the tree that a problem's points hang on.
#[derive(Debug, Clone, Serialize)]
pub struct Group {
    /// Empty for a group that reports do not show, such as the root.
    pub name: String,
    pub members: Vec<Member>,
    pub total: Total,
    pub acceptance: Acceptance,
    pub stop: Stop,
    /// A case with part of its points counts as accepted.
    pub accepts_partial: bool,
    /// Its verdict is that of its first failure, and not of its worst.
    pub blames_first: bool,
    /// Earlier groups that must be accepted for this one to be run.
    pub requires: Vec<String>,
    /// The most that it can give, where its members do not tell.
    pub max_score: Option<f64>,
}

/// What a group is made of.
#[derive(Debug, Clone, Serialize)]
pub enum Member {
    Case {
        /// Its place among the problem's cases.
        index: usize,
        points: f64,
        points_if_failed: f64,
    },
    Group(Group),
    /// Run and reported, but without effect on the mark.
    Unscored(Group),
}

impl Member {
    /// A case that earns nothing if it fails.
    pub fn case(index: usize, points: f64) -> Self {
        Self::Case {
            index,
            points,
            points_if_failed: 0.0,
        }
    }
}

/// How a group's score follows from those of its members.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub enum Total {
    Sum,
    /// The sum, but nothing unless the group is accepted.
    SumIfAccepted,
    Least,
    Most,
    Mean,
    /// These points if the group is accepted.
    Fixed(f64),
}

impl Total {
    /// The score of a group whose members have `scores`.
    fn of(self, scores: &[f64], is_accepted: bool) -> f64 {
        let sum: f64 = scores.iter().sum();
        match self {
            Self::SumIfAccepted | Self::Fixed(_) if !is_accepted => 0.0,
            Self::Fixed(points) => points,
            Self::Sum | Self::SumIfAccepted => sum,
            Self::Mean => sum / scores.len().max(1) as f64,
            Self::Least => scores.iter().copied().reduce(f64::min).unwrap_or(0.0),
            Self::Most => scores.iter().copied().reduce(f64::max).unwrap_or(0.0),
        }
    }
}

/// Which of its members must be accepted for a group to be.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub enum Acceptance {
    All,
    Any,
    /// None of them need be.
    Always,
}

/// When the rest of a group is not run.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub enum Stop {
    Never,
    /// After a member that is not accepted.
    OnRejection,
    /// The same, except that part of the points keeps the group going.
    OnLoss,
}

impl Group {
    /// A group that is accepted when all its members are, and that requires no other.
    pub fn new(name: &str, members: Vec<Member>, total: Total, stop: Stop) -> Self {
        Self {
            name: name.to_owned(),
            members,
            total,
            acceptance: Acceptance::All,
            stop,
            accepts_partial: false,
            blames_first: false,
            requires: Vec::new(),
            max_score: None,
        }
    }

    /// The root of a problem without groups, whose cases share `points` evenly.
    pub fn ungrouped(case_count: usize, points: f64) -> Self {
        let cases: Vec<usize> = (0..case_count).collect();
        Self::each("", &cases, points)
    }

    /// `points`, shared evenly by `cases`.
    pub fn each(name: &str, cases: &[usize], points: f64) -> Self {
        let share = points / cases.len() as f64;
        let members = cases.iter().map(|&case| Member::case(case, share));
        Self::new(name, members.collect(), Total::Sum, Stop::Never)
    }

    /// `points`, which the worst of `cases` decides.
    pub fn all(name: &str, cases: &[usize], points: f64) -> Self {
        let members = cases.iter().map(|&case| Member::case(case, points));
        Self::new(name, members.collect(), Total::Least, Stop::OnLoss)
    }

    /// The groups directly under this one, scored or not.
    pub fn subgroups(&self) -> impl Iterator<Item = &Group> {
        self.members.iter().filter_map(|member| match member {
            Member::Case { .. } => None,
            Member::Group(group) | Member::Unscored(group) => Some(group),
        })
    }

    /// The named groups that have no groups under them, which may be this one itself.
    pub fn reported_groups(&self) -> Vec<&Group> {
        if self.subgroups().next().is_some() {
            self.subgroups().flat_map(Self::reported_groups).collect()
        } else if self.name.is_empty() {
            Vec::new()
        } else {
            vec![self]
        }
    }

    /// Whether every scored case lies in a group that declares its `max_score`.
    pub fn is_bounded(&self) -> bool {
        self.max_score.is_some()
            || self.members.iter().all(|member| match member {
                Member::Case { .. } => false,
                Member::Group(group) => group.is_bounded(),
                Member::Unscored(_) => true,
            })
    }

    /// Whether a failure can make other cases needless.
    pub fn can_skip(&self) -> bool {
        self.stop != Stop::Never
            || !self.requires.is_empty()
            || self.subgroups().any(Self::can_skip)
    }

    /// The full score: as declared, or else what passing every case earns.
    pub fn max_score(&self) -> f64 {
        if let Some(declared) = self.max_score {
            return declared;
        }
        let scores: Vec<f64> = self
            .members
            .iter()
            .filter_map(|member| match member {
                Member::Case { points, .. } => Some(*points),
                Member::Group(group) => Some(group.max_score()),
                Member::Unscored(_) => None,
            })
            .collect();
        rounded(self.total.of(&scores, true))
    }
}
