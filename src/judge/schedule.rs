//! Which of a submission's cases are run, and in what order. What is skipped depends only on the
//! verdicts and on that order, never on which thread was quicker.

use std::cmp::Reverse;

use super::twins::Twins;
use crate::model::Verdict;
use crate::model::results::{CaseResult, SkipReason};
use crate::problem::Problem;
use crate::score::Group;

/// When a submission's remaining cases may be skipped.
#[derive(Debug, Clone, Default)]
pub struct ScheduleOptions {
    /// After the first failure, the rest is skipped.
    pub fail_fast: bool,
    /// After this many TLEs, the rest is skipped.
    pub max_timeouts: Option<usize>,
    /// The rest of a lost group is run too.
    pub every_case: bool,
    /// But only up to the first TLE, after which each such case may cost the whole limit.
    pub until_timeout: bool,
    /// The names of cases to run before the others.
    pub first: Vec<String>,
    /// For a run that may be cut off: a slow program then has the points that it can earn.
    pub smallest_first: bool,
}

impl ScheduleOptions {
    pub fn every_case() -> Self {
        Self {
            every_case: true,
            ..Self::default()
        }
    }
}

/// The state of one submission's cases. Each is known by its position in the problem.
pub struct Schedule<'a> {
    problem: &'a Problem,
    options: &'a ScheduleOptions,
    twins: &'a Twins,
    /// Those that tell which cases have no say any more.
    groups: &'a Group,
    order: Vec<usize>,
    can_skip: bool,
    results: Vec<Option<CaseResult>>,
    /// For the first of each set of twins, whether one of them has been started.
    is_started: Vec<bool>,
    /// For each case that is not wanted, why.
    skipped: Vec<Option<SkipReason>>,
}

impl<'a> Schedule<'a> {
    /// `known` has a place for each case, with its result where an earlier run left one.
    pub fn new(
        problem: &'a Problem,
        twins: &'a Twins,
        options: &'a ScheduleOptions,
        known: Vec<Option<CaseResult>>,
    ) -> Self {
        let groups = match &problem.authoring.grading {
            Some(grading) if options.until_timeout => grading,
            _ => &problem.rules.scoring,
        };
        let skips_lost_groups = !options.every_case || options.until_timeout;
        let can_skip = options.fail_fast
            || options.max_timeouts.is_some()
            || (skips_lost_groups && groups.can_skip());
        let mut order: Vec<usize> = (0..known.len()).collect();
        order.sort_by_cached_key(|index| {
            let case = &problem.cases[*index];
            let is_first = options.first.contains(&case.name);
            let magnitude = i64::from(case.input.size.max(1).ilog2());
            // Where all will be run anyway, the largest go first, so that no core ends up
            // waiting for one.
            let urgency = if can_skip {
                0
            } else if options.smallest_first {
                -magnitude
            } else {
                magnitude
            };
            Reverse((is_first, urgency))
        });
        let mut schedule = Self {
            problem,
            options,
            twins,
            groups,
            order,
            can_skip,
            is_started: vec![false; known.len()],
            skipped: vec![None; known.len()],
            results: known,
        };
        schedule.decide_what_is_skipped();
        schedule
    }

    /// The wanted cases that have no result yet, in order.
    pub fn pending(&self) -> Vec<usize> {
        let is_pending = |index: &usize| self.is_wanted(*index) && self.results[*index].is_none();
        self.order.iter().copied().filter(is_pending).collect()
    }

    fn is_wanted(&self, index: usize) -> bool {
        self.skipped[index].is_none()
    }

    /// Whether the caller is to run this case, and then [`Self::record`] its result. It is not if
    /// the case is no longer wanted, or gets the result of a twin.
    pub fn claim(&mut self, index: usize) -> bool {
        let first = self.twins.first(index);
        if !self.is_wanted(index) || self.is_started[first] {
            return false;
        }
        self.is_started[first] = true;
        true
    }

    /// Gives a result to a case and to its twins. Returns those that had none, each with its own.
    pub fn record(&mut self, index: usize, result: &CaseResult) -> Vec<(usize, CaseResult)> {
        let mut recorded = Vec::new();
        for &twin in self.twins.all(index) {
            if self.results[twin].is_none() {
                let name = self.problem.cases[twin].name.clone();
                let result = CaseResult {
                    name,
                    ..result.clone()
                };
                self.results[twin] = Some(result.clone());
                recorded.push((twin, result));
            }
        }
        if result.verdict.is_failure() {
            self.decide_what_is_skipped();
        }
        recorded
    }

    /// Goes through the cases as one thread would have run them.
    fn decide_what_is_skipped(&mut self) {
        if !self.can_skip {
            return;
        }
        let counted = self.groups.marks(&self.results).counted;
        let mut stopped_by = None;
        let mut timeouts = 0;
        for &index in &self.order {
            self.skipped[index] = stopped_by;
            if stopped_by.is_some() {
                continue;
            }
            let is_too_dear = self.options.until_timeout && timeouts > 0;
            if !counted[index] && (!self.options.every_case || is_too_dear) {
                self.skipped[index] = Some(SkipReason::GroupLost);
                continue;
            }
            let Some(result) = &self.results[index] else {
                continue;
            };
            if self.options.fail_fast && result.verdict.is_failure() {
                stopped_by = Some(SkipReason::FailFast);
            } else if result.verdict == Verdict::TimeLimit {
                timeouts += 1;
                if self.options.max_timeouts == Some(timeouts) {
                    stopped_by = Some(SkipReason::MaxTimeouts);
                }
            }
        }
    }

    /// Fills every place. A case that was run only because a thread got ahead counts as skipped.
    pub fn finish(mut self) -> Vec<Option<CaseResult>> {
        for (index, case) in self.problem.cases.iter().enumerate() {
            let skip_reason = self.skipped[index];
            if skip_reason.is_some() || self.results[index].is_none() {
                self.results[index] = Some(CaseResult {
                    skip_reason,
                    ..CaseResult::not_run(&case.name, Verdict::Skipped, None)
                });
            }
        }
        self.results
    }
}
