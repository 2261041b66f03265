//! Where failing inputs are looked for, and in what order.

use std::ops::Range;
use std::sync::atomic::Ordering;
use std::time::Instant;

use super::search::{Failure, Search};
use super::source::{Candidate, Reach};
use crate::error::{Context, Result};
use crate::model::results::{Basis, InputOrigin};

/// Another student's input of up to this size is readable as it is.
const LARGEST_SHARED_AS_IT_IS: u64 = 48;
/// Nobody works through a larger input by hand, so the whole budget goes into finding a smaller.
const LARGEST_READABLE: u64 = 1024;
/// The inputs of the second search are numbered from here, so that it repeats none of the first.
const FIRST_NUMBER_OF_SECOND_SEARCH: usize = 1 << 24;
/// The second search asks the generator only for this many of the smallest sizes.
const SMALL_SIZES: usize = 12;
/// An input that is up to this many times as large as the best may still shrink to less.
const RESTART_GROWTH: u64 = 4;
/// After this many inputs, a bug that more of the same kind would show is rare.
const THOROUGH: usize = 3000;

impl Search<'_> {
    /// The smallest failing input that can be found within the budget.
    pub(super) fn smallest_failure(
        &self,
        known: &[Candidate],
        cases: &[usize],
    ) -> Result<Option<Failure>> {
        let hit = self.first(known.len(), |index| {
            self.try_candidate(&known[index], self.limits)
        })?;
        if let Some((_, shared)) = hit {
            return self.shared_or_own(shared).map(Some);
        }
        let Some(failure) = self.any_failure(cases)? else {
            return Ok(None);
        };
        let mut best = self.shrink(failure)?;
        let outcome = self.search_again(&mut best);
        self.survive(outcome)?;
        Ok(Some(best))
    }

    fn any_failure(&self, cases: &[usize]) -> Result<Option<Failure>> {
        // One input of each size finds most bugs. The cases may hold what no generator makes.
        let round = self.source.sizes().len();
        if let Some(failure) = self.among_generated(Reach::Within, 0..round, self.deadline)? {
            return Ok(Some(failure));
        }
        if let Some(failure) = self.among_cases(cases)? {
            return Ok(Some(failure));
        }
        if !self.source.makes(Reach::Beyond) {
            return self.among_generated(Reach::Within, round..usize::MAX, self.deadline);
        }
        // A third of the time is kept for the inputs that go beyond the cases.
        let now = Instant::now();
        let until = now + self.deadline.saturating_duration_since(now) / 3 * 2;
        match self.among_generated(Reach::Within, round..THOROUGH, until)? {
            Some(failure) => Ok(Some(failure)),
            None => self.among_generated(Reach::Beyond, 0..usize::MAX, self.deadline),
        }
    }

    /// Sharing an input groups the students, which is worth a few bytes but not half of them.
    fn shared_or_own(&self, shared: Failure) -> Result<Failure> {
        if shared.size() <= LARGEST_SHARED_AS_IT_IS {
            return Ok(shared);
        }
        let own = self.shrink(shared.clone())?;
        Ok(if own.size() * 2 <= shared.size() {
            own
        } else {
            shared
        })
    }

    /// The smallest cases come first. One with arguments or files of its own is left out, since a
    /// counterexample is an input and nothing more.
    fn among_cases(&self, positions: &[usize]) -> Result<Option<Failure>> {
        let judge = self.judge;
        let mut cases: Vec<_> = positions
            .iter()
            .map(|it| &judge.problem.cases[*it])
            .filter(|case| case.options.suit_any_input())
            .collect();
        cases.sort_by_key(|case| case.input.size);
        let hit = self.first(cases.len(), |index| {
            let case = cases[index];
            let trial = judge.trial(case)?;
            self.cases_tried.fetch_add(1, Ordering::Relaxed);
            let origin = InputOrigin::Case {
                name: case.name.clone(),
                is_sample: case.sample,
            };
            self.try_input(trial, self.limits, origin, Basis::Case)
        })?;
        Ok(hit.map(|(_, failure)| failure))
    }

    /// Tries the inputs with these numbers, going round the sizes.
    fn among_generated(
        &self,
        reach: Reach,
        numbers: Range<usize>,
        until: Instant,
    ) -> Result<Option<Failure>> {
        if !self.source.makes(reach) {
            return Ok(None);
        }
        let hit = self.first_before(until, numbers.len(), |index| {
            let drawn = self.source.draw(reach, self.seed, numbers.start + index)?;
            self.try_drawn(drawn, u64::MAX)
        })?;
        Ok(hit.map(|(_, failure)| failure))
    }

    /// Runs the program on a new input, if that has fewer bytes than `bound`.
    fn try_drawn(&self, drawn: Option<Candidate>, bound: u64) -> Result<Option<Failure>> {
        let Some(candidate) = drawn else {
            return Ok(None);
        };
        if candidate.input.len() >= bound || self.must_avoid(&candidate.input) {
            return Ok(None);
        }
        // Only inputs that showed nothing are remembered, so no thread can hide a failure from
        // another.
        let digest = candidate.input.digest().trying_to("read an input")?;
        if self.harmless.lock().contains(&digest) {
            return Ok(None);
        }
        let failure = self
            .try_candidate(&candidate, self.limits)
            .map_err(|error| self.source.traced(error, &candidate.origin))?;
        if failure.is_none() {
            self.harmless.lock().insert(digest);
        }
        Ok(failure)
    }

    /// Shrinking ends in a local minimum. Other small inputs with the same verdict lead to others.
    fn search_again(&self, best: &mut Failure) -> Result<()> {
        // Each timeout would cost the whole limit.
        if !self.source.makes(Reach::Within) || best.is_timeout() {
            return Ok(());
        }
        let effort = self.effort(best)?;
        let mut tried = 0;
        let mut restarts_left = effort.restarts;
        loop {
            let is_withheld = self.hides_secrets() && self.gives_away_a_case(best);
            let mut sizes = self.source.sizes();
            let most_inputs = if best.size() > LARGEST_READABLE {
                usize::MAX
            } else if is_withheld {
                THOROUGH
            } else {
                sizes = &sizes[..sizes.len().min(SMALL_SIZES)];
                effort.inputs
            };
            let bound = self.size_bound(best, restarts_left > 0);
            let reach = best.reach();
            let hit = self.first(most_inputs.saturating_sub(tried), |index| {
                let size = sizes[(tried + index) % sizes.len()];
                let number = FIRST_NUMBER_OF_SECOND_SEARCH + tried + index;
                let drawn = self.source.draw_sized(reach, self.seed, number, size)?;
                let failure = self.try_drawn(drawn, bound)?;
                Ok(failure.filter(|it| it.result.verdict == best.result.verdict))
            })?;
            let Some((index, other)) = hit else {
                return Ok(());
            };
            tried += index + 1;
            restarts_left = restarts_left.saturating_sub(1);
            let other = self.shrink(other)?;
            // Even a larger input beats one that may not be shown, or that the task may not allow.
            let is_safer = reach == Reach::Beyond && other.reach() == Reach::Within;
            if other.size() < best.size() || is_withheld || is_safer {
                *best = other;
            }
        }
    }

    /// Only inputs with fewer bytes than this are run. Those larger than `best` are worth it while
    /// restarts are left, or `best` stems from a secret case.
    fn size_bound(&self, best: &Failure, may_restart: bool) -> u64 {
        let wants_other_origin = self.hides_secrets() && best.is_from_secret_case();
        if may_restart || wants_other_origin {
            best.size() * RESTART_GROWTH
        } else {
            best.size()
        }
    }
}
