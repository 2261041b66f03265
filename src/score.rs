//! From the verdicts of cases to a mark, and to the cases that no longer matter.

use serde::Serialize;

use crate::model::Verdict;
use crate::model::results::{CaseResult, Credit, GroupResult};

/// A node of the tree that a problem's points hang on.
#[derive(Debug, Clone, Serialize)]
pub struct Group {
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

#[derive(Debug, Clone, Serialize)]
pub enum Member {
    Case {
        index: usize,
        points: f64,
        points_if_failed: f64,
    },
    Group(Group),
    /// Run and reported, but without effect on the mark.
    Unscored(Group),
}

impl Member {
    pub fn case(index: usize, points: f64) -> Self {
        Self::Case {
            index,
            points,
            points_if_failed: 0.0,
        }
    }
}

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

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub enum Acceptance {
    All,
    Any,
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

pub struct Marks {
    pub score: f64,
    /// By the groups' own rules, which may accept a submission that fails some cases.
    pub verdict: Verdict,
    pub groups: Vec<GroupResult>,
    /// For each case, whether its result has a say.
    pub counted: Vec<bool>,
}

#[derive(Clone, Copy)]
struct Outcome {
    accepted: bool,
    verdict: Verdict,
    lost: bool,
    score: f64,
}

impl Group {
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

    /// `points`, shared evenly by `cases`.
    pub fn each(name: &str, cases: &[usize], points: f64) -> Self {
        let share = points / cases.len() as f64;
        Self::new(
            name,
            cases
                .iter()
                .map(|case| Member::case(*case, share))
                .collect(),
            Total::Sum,
            Stop::Never,
        )
    }

    /// `points`, which the worst of `cases` decides.
    pub fn all(name: &str, cases: &[usize], points: f64) -> Self {
        Self::new(
            name,
            cases
                .iter()
                .map(|case| Member::case(*case, points))
                .collect(),
            Total::Least,
            Stop::OnLoss,
        )
    }

    pub fn subgroups(&self) -> impl Iterator<Item = &Group> {
        self.members.iter().filter_map(|member| match member {
            Member::Case { .. } => None,
            Member::Group(group) | Member::Unscored(group) => Some(group),
        })
    }

    /// Whether a declared most covers every case.
    pub fn is_bounded(&self) -> bool {
        let is_bounded = |member: &Member| match member {
            Member::Case { .. } => false,
            Member::Group(group) => group.is_bounded(),
            Member::Unscored(_) => true,
        };
        self.max_score.is_some() || self.members.iter().all(is_bounded)
    }

    /// Whether a failure can make other cases needless.
    pub fn can_skip(&self) -> bool {
        self.stop != Stop::Never
            || !self.requires.is_empty()
            || self.subgroups().any(Self::can_skip)
    }

    pub fn max_score(&self) -> f64 {
        let scores = self.members.iter().filter_map(|member| match member {
            Member::Case { points, .. } => Some(*points),
            Member::Group(group) => Some(group.max_score()),
            Member::Unscored(_) => None,
        });
        self.max_score
            .unwrap_or_else(|| rounded(self.total.of(&scores.collect::<Vec<_>>(), true)))
    }

    /// A case without a result yet counts as passed, so that `counted` only ever shrinks.
    pub fn marks(&self, results: &[Option<CaseResult>]) -> Marks {
        let mut tally = Tally {
            results,
            counted: vec![false; results.len()],
            accepted: Vec::new(),
            groups: Vec::new(),
        };
        let outcome = tally.group(self);
        Marks {
            score: rounded(outcome.score),
            verdict: outcome.verdict,
            groups: tally.groups,
            counted: tally.counted,
        }
    }
}

/// Thirds must add up to a whole mark.
fn rounded(score: f64) -> f64 {
    (score * 1e6).round() / 1e6 + 0.0
}

impl Total {
    fn of(self, scores: &[f64], accepted: bool) -> f64 {
        let sum = || scores.iter().sum::<f64>();
        match self {
            Self::SumIfAccepted | Self::Fixed(_) if !accepted => 0.0,
            Self::Fixed(points) => points,
            Self::Sum | Self::SumIfAccepted => sum(),
            Self::Mean => sum() / scores.len().max(1) as f64,
            Self::Least => scores.iter().copied().reduce(f64::min).unwrap_or(0.0),
            Self::Most => scores.iter().copied().reduce(f64::max).unwrap_or(0.0),
        }
    }
}

struct Tally<'a> {
    results: &'a [Option<CaseResult>],
    counted: Vec<bool>,
    accepted: Vec<&'a str>,
    groups: Vec<GroupResult>,
}

impl<'a> Tally<'a> {
    fn group(&mut self, group: &'a Group) -> Outcome {
        let may_run = group
            .requires
            .iter()
            .all(|name| self.accepted.contains(&name.as_str()));
        let mut outcomes = Vec::new();
        for member in group.members.iter().filter(|_| may_run) {
            let outcome = match member {
                Member::Case {
                    index,
                    points,
                    points_if_failed,
                } => self.case(group, *index, *points, *points_if_failed),
                Member::Group(inner) | Member::Unscored(inner) => self.group(inner),
            };
            if matches!(member, Member::Unscored(_)) {
                continue;
            }
            outcomes.push(outcome);
            if (group.stop == Stop::OnRejection && !outcome.accepted)
                || (group.stop == Stop::OnLoss && outcome.lost)
            {
                break;
            }
        }
        let accepted = may_run
            && match group.acceptance {
                Acceptance::All => outcomes.iter().all(|outcome| outcome.accepted),
                Acceptance::Any => {
                    outcomes.is_empty() || outcomes.iter().any(|outcome| outcome.accepted)
                }
                Acceptance::Always => true,
            };
        let score = group.total.of(
            &outcomes
                .iter()
                .map(|outcome| outcome.score)
                .collect::<Vec<_>>(),
            accepted,
        );
        if accepted {
            self.accepted.push(&group.name);
        }
        if !group.name.is_empty() && group.subgroups().next().is_none() {
            self.groups.push(GroupResult {
                name: group.name.clone(),
                score: rounded(score),
                max_score: group.max_score(),
            });
        }
        let mut failures = outcomes
            .iter()
            .filter(|outcome| !accepted && !outcome.accepted)
            .map(|outcome| outcome.verdict);
        let blamed = if group.blames_first {
            failures.next()
        } else {
            failures.max()
        };
        Outcome {
            accepted,
            verdict: blamed.unwrap_or(Verdict::Accepted),
            lost: !accepted,
            score,
        }
    }

    fn case(&mut self, group: &Group, index: usize, points: f64, points_if_failed: f64) -> Outcome {
        self.counted[index] = true;
        let (verdict, credit) = self.results[index]
            .as_ref()
            .map_or((Verdict::Accepted, None), |case| {
                (case.verdict, case.credit)
            });
        // Our own failure skips nothing: the rest is still worth knowing.
        let accepted = matches!(verdict, Verdict::Accepted | Verdict::JudgeError)
            || (verdict == Verdict::Partial && group.accepts_partial);
        let score = match credit {
            Some(Credit::Share(share)) => share * points,
            Some(Credit::Points(given)) => given,
            None if accepted => points,
            None => points_if_failed,
        };
        Outcome {
            accepted,
            verdict,
            lost: !accepted && verdict != Verdict::Partial,
            score,
        }
    }
}
