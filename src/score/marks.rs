//! The walk through a tree of groups that turns one submission's results into its marks.

use std::collections::HashMap;

use super::{Acceptance, Group, Member, Stop, rounded};
use crate::model::Verdict;
use crate::model::results::{CaseResult, Credit, GroupResult};

/// What a submission's results come to.
pub struct Marks {
    pub score: f64,
    /// By the groups' own rules, which may accept a submission that fails some cases.
    pub verdict: Verdict,
    /// The named groups that have no groups under them. One that was never reached has 0.
    pub groups: Vec<GroupResult>,
    /// For each case, whether its result has a say.
    pub counted: Vec<bool>,
}

impl Group {
    /// The marks for `results`, which has a place for each of the problem's cases.
    ///
    /// A case without a result yet counts as passed, so that `counted` only ever shrinks.
    pub fn marks(&self, results: &[Option<CaseResult>]) -> Marks {
        let mut tally = Tally {
            results,
            counted: vec![false; results.len()],
            accepted_groups: Vec::new(),
            group_scores: HashMap::new(),
        };
        let root = tally.group(self);
        let mut groups = Vec::new();
        for group in self.reported_groups() {
            let score = tally.group_scores.get(group.name.as_str());
            groups.push(GroupResult {
                name: group.name.clone(),
                score: rounded(score.copied().unwrap_or(0.0)),
                max_score: group.max_score(),
            });
        }
        Marks {
            score: rounded(root.score),
            verdict: root.verdict,
            groups,
            counted: tally.counted,
        }
    }
}

/// How one case or group did, as the group above it sees it.
#[derive(Clone, Copy)]
struct Subtotal {
    score: f64,
    verdict: Verdict,
    is_accepted: bool,
    /// It is not accepted, and is no case with part of its points either.
    is_lost: bool,
}

/// What the walk has found so far.
struct Tally<'a> {
    results: &'a [Option<CaseResult>],
    counted: Vec<bool>,
    accepted_groups: Vec<&'a str>,
    /// By name, for the groups that were reached.
    group_scores: HashMap<&'a str, f64>,
}

impl<'a> Tally<'a> {
    fn group(&mut self, group: &'a Group) -> Subtotal {
        let may_run = group
            .requires
            .iter()
            .all(|name| self.accepted_groups.contains(&name.as_str()));
        let members = if may_run {
            self.members(group)
        } else {
            Vec::new()
        };
        let is_accepted = may_run && accepts(group.acceptance, &members);
        let scores: Vec<f64> = members.iter().map(|member| member.score).collect();
        let score = group.total.of(&scores, is_accepted);

        if is_accepted {
            self.accepted_groups.push(&group.name);
        }
        if group.subgroups().next().is_none() {
            self.group_scores.insert(&group.name, score);
        }
        let verdict = if is_accepted {
            Verdict::Accepted
        } else {
            // A group that was not run has no failure of its own.
            blamed_failure(group, &members).unwrap_or(Verdict::Accepted)
        };
        Subtotal {
            score,
            verdict,
            is_accepted,
            is_lost: !is_accepted,
        }
    }

    /// The scored members of `group`, up to the one that stops it.
    fn members(&mut self, group: &'a Group) -> Vec<Subtotal> {
        let mut subtotals = Vec::new();
        for member in &group.members {
            let subtotal = match member {
                Member::Case {
                    index,
                    points,
                    points_if_failed,
                } => self.case(group, *index, *points, *points_if_failed),
                Member::Group(inner) => self.group(inner),
                Member::Unscored(inner) => {
                    // It is still reported, and a later group may require it.
                    self.group(inner);
                    continue;
                }
            };
            subtotals.push(subtotal);
            if stops_after(group.stop, subtotal) {
                break;
            }
        }
        subtotals
    }

    fn case(&mut self, group: &Group, index: usize, points: f64, if_failed: f64) -> Subtotal {
        self.counted[index] = true;
        let result = self.results[index].as_ref();
        let verdict = result.map_or(Verdict::Accepted, |result| result.verdict);
        let is_accepted = match verdict {
            // Our own failure skips nothing: the rest is still worth knowing.
            Verdict::Accepted | Verdict::JudgeError => true,
            Verdict::Partial => group.accepts_partial,
            _ => false,
        };
        let score = match result.and_then(|result| result.credit) {
            Some(Credit::Share(share)) => share * points,
            Some(Credit::Points(given)) => given,
            None if is_accepted => points,
            None => if_failed,
        };
        Subtotal {
            score,
            verdict,
            is_accepted,
            is_lost: !is_accepted && verdict != Verdict::Partial,
        }
    }
}

fn accepts(acceptance: Acceptance, members: &[Subtotal]) -> bool {
    match acceptance {
        Acceptance::All => members.iter().all(|member| member.is_accepted),
        Acceptance::Any => members.is_empty() || members.iter().any(|member| member.is_accepted),
        Acceptance::Always => true,
    }
}

fn stops_after(stop: Stop, member: Subtotal) -> bool {
    match stop {
        Stop::Never => false,
        Stop::OnRejection => !member.is_accepted,
        Stop::OnLoss => member.is_lost,
    }
}

/// The first or the worst verdict of the members that are not accepted.
fn blamed_failure(group: &Group, members: &[Subtotal]) -> Option<Verdict> {
    let mut failures = members
        .iter()
        .filter(|member| !member.is_accepted)
        .map(|member| member.verdict);
    if group.blames_first {
        failures.next()
    } else {
        failures.max()
    }
}
