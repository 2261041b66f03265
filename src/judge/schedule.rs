//! Which cases are run, and in what order. What is skipped depends only on verdicts and on that
//! order, never on which thread was quicker.

use std::cmp::Reverse;

use crate::model::Verdict;
use crate::model::results::CaseResult;
use crate::problem::Problem;

#[derive(Debug, Clone, Default)]
pub struct ScheduleOptions {
    pub fail_fast: bool,
    /// After this many TLEs, the rest is skipped.
    pub max_timeouts: Option<usize>,
    /// Also the rest of a lost group.
    pub every_case: bool,
    /// Cases to run before the others.
    pub first: Vec<String>,
}

pub struct Schedule<'a> {
    problem: &'a Problem,
    plan: &'a ScheduleOptions,
    order: Vec<usize>,
    can_skip: bool,
    pub results: Vec<Option<CaseResult>>,
    /// For each case that is not wanted, why.
    skipped: Vec<Option<&'static str>>,
}

pub const AFTER_TIMEOUTS: &str = "skipped by --max-timeouts";

impl<'a> Schedule<'a> {
    pub fn new(
        problem: &'a Problem,
        plan: &'a ScheduleOptions,
        results: Vec<Option<CaseResult>>,
    ) -> Self {
        let can_skip = plan.fail_fast
            || plan.max_timeouts.is_some()
            || (!plan.every_case && problem.rules.scoring.can_skip());
        let mut order = Vec::from_iter(0..results.len());
        // Where all will be run anyway, the longest go first, so that no core ends up waiting for one.
        order.sort_by_cached_key(|index| {
            let case = &problem.cases[*index];
            (
                !plan.first.contains(&case.name),
                Reverse(if can_skip {
                    0
                } else {
                    case.input.size.max(1).ilog2()
                }),
            )
        });
        let mut schedule = Self {
            problem,
            plan,
            order,
            can_skip,
            skipped: vec![None; results.len()],
            results,
        };
        schedule.reconsider();
        schedule
    }

    /// The wanted cases that have no result yet.
    pub fn pending(&self) -> Vec<usize> {
        self.order
            .iter()
            .copied()
            .filter(|index| self.is_wanted(*index) && self.results[*index].is_none())
            .collect()
    }

    pub fn is_wanted(&self, index: usize) -> bool {
        self.skipped[index].is_none()
    }

    pub fn record(&mut self, index: usize, result: CaseResult) {
        let is_failure = result.verdict.is_failure();
        self.results[index] = Some(result);
        if is_failure {
            self.reconsider();
        }
    }

    fn reconsider(&mut self) {
        if !self.can_skip {
            return;
        }
        let counted = self.problem.rules.scoring.marks(&self.results).counted;
        let (mut stopped, mut timeouts) = (None, 0);
        for &index in &self.order {
            let is_lost = !counted[index] && !self.plan.every_case;
            self.skipped[index] = stopped.or(is_lost.then_some("its group is already lost"));
            match self.results[index]
                .as_ref()
                .filter(|_| self.skipped[index].is_none())
                .map(|result| result.verdict)
            {
                Some(verdict) if self.plan.fail_fast && verdict.is_failure() => {
                    stopped = Some("skipped by --fail-fast")
                }
                Some(Verdict::TimeLimit) => {
                    timeouts += 1;
                    stopped = self
                        .plan
                        .max_timeouts
                        .filter(|most| timeouts >= *most)
                        .map(|_| AFTER_TIMEOUTS);
                }
                _ => {}
            }
        }
    }

    /// A result for every case. One that was run only because a thread got ahead is dropped.
    pub fn finish(self) -> Vec<Option<CaseResult>> {
        let cases = self
            .results
            .into_iter()
            .zip(self.skipped)
            .zip(&self.problem.cases);
        let settle = |((result, skipped), case): (
            (Option<CaseResult>, Option<&str>),
            &crate::problem::Case,
        )| {
            let not_run =
                || CaseResult::not_run(&case.name, Verdict::Skipped, skipped.map(Into::into));
            Some(result.filter(|_| skipped.is_none()).unwrap_or_else(not_run))
        };
        cases.map(settle).collect()
    }
}
