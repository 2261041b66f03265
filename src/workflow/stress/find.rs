//! Where failing inputs are looked for, and in what order.

use std::sync::atomic::Ordering;

use super::search::{Failure, MADE_UP, Search};
use crate::error::Result;
use crate::files::Blob;
use crate::model::results::InputOrigin;
use crate::workflow::inputs::NewInput;

/// Another student's input of up to this size is readable as it is.
const LARGEST_SHARED_AS_IT_IS: u64 = 48;
/// The inputs of the second search are numbered from here, so that it repeats none of the first.
const FIRST_NUMBER_OF_SECOND_SEARCH: usize = 1 << 24;
/// The second search asks the generator only for this many of the smallest sizes.
const SMALL_SIZES: usize = 12;
/// An input that is up to this many times as large as the best may still shrink to less.
const RESTART_GROWTH: u64 = 4;
/// Keeps the inputs of neighbouring seeds apart.
const SEED_STRIDE: u32 = 1_000_003;
/// Any language reads a seed below 2^31 as an int.
const SEED_MASK: u32 = 0x7fff_ffff;

/// From 1 to `largest`: in steps of a quarter while inputs are small, and then by doubling.
pub fn sizes_up_to(largest: u64) -> Vec<u64> {
    const LAST_SMALL_SIZE: u64 = 99;
    let mut size = 1;
    let mut sizes = vec![size];
    while size < largest {
        let step = if size <= LAST_SMALL_SIZE {
            size / 4
        } else {
            size
        };
        size = size.saturating_add(step.max(1)).min(largest);
        sizes.push(size);
    }
    sizes
}

impl Search<'_> {
    /// The smallest failing input that can be found within the budget.
    pub(super) fn smallest_failure(
        &self,
        known: &[Blob],
        cases: &[usize],
    ) -> Result<Option<Failure>> {
        if let Some(shared) = self.among_known(known)? {
            return self.shared_or_own(shared).map(Some);
        }
        // One input of each size finds most bugs. The cases may hold what no generator makes.
        let mut failure = self.among_generated(0, self.sizes.len())?;
        if failure.is_none() {
            failure = self.among_cases(cases)?;
        }
        if failure.is_none() {
            failure = self.among_generated(self.sizes.len(), usize::MAX)?;
        }
        match failure {
            Some(failure) => self.search_again(self.shrink(failure)?).map(Some),
            None => Ok(None),
        }
    }

    fn among_known(&self, known: &[Blob]) -> Result<Option<Failure>> {
        let hit = self.first(known.len(), |index| {
            match self.maker.of_input(MADE_UP, known[index].clone())? {
                NewInput::Valid(trial) => {
                    self.try_input(trial, self.limits, InputOrigin::OtherSubmission)
                }
                NewInput::Invalid { .. } => Ok(None),
            }
        })?;
        Ok(hit.map(|(_, failure)| failure))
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
        let judge = self.maker.judge;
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
            self.try_input(trial, self.limits, origin)
        })?;
        Ok(hit.map(|(_, failure)| failure))
    }

    /// Tries `count` inputs from the number `first_number` on, going round the sizes.
    fn among_generated(&self, first_number: usize, count: usize) -> Result<Option<Failure>> {
        if self.generator.is_none() {
            return Ok(None);
        }
        let hit = self.first(count, |index| {
            let size = self.sizes[index % self.sizes.len()];
            self.try_generated(first_number + index, size, u64::MAX)
        })?;
        Ok(hit.map(|(_, failure)| failure))
    }

    /// Runs the program on the generator's input of this number, if it has fewer bytes than `bound`.
    fn try_generated(&self, number: usize, size: u64, bound: u64) -> Result<Option<Failure>> {
        let Some(generator) = self.generator else {
            return Ok(None);
        };
        let seed = self
            .seed
            .wrapping_mul(SEED_STRIDE)
            .wrapping_add(number as u32)
            & SEED_MASK;
        let trial = self.maker.of_generator(MADE_UP, generator, seed, size)?;
        if trial.input.len() >= bound || self.is_secret(&trial.input) {
            return Ok(None);
        }
        self.inputs_tried.fetch_add(1, Ordering::Relaxed);
        self.try_input(trial, self.limits, InputOrigin::Generator { seed, size })
    }

    /// Shrinking ends in a local minimum. Other small inputs with the same verdict lead to others.
    fn search_again(&self, mut best: Failure) -> Result<Failure> {
        // Each timeout would cost the whole limit.
        if self.generator.is_none() || best.is_timeout() {
            return Ok(best);
        }
        let effort = self.effort(&best)?;
        let sizes = &self.sizes[..self.sizes.len().min(SMALL_SIZES)];
        let mut tried = 0;
        let mut restarts_left = effort.restarts;
        loop {
            let bound = self.size_bound(&best, restarts_left > 0);
            let hit = self.first(effort.inputs - tried, |index| {
                let number = tried + index;
                let size = sizes[number % sizes.len()];
                let failure =
                    self.try_generated(FIRST_NUMBER_OF_SECOND_SEARCH + number, size, bound)?;
                Ok(failure.filter(|it| it.result.verdict == best.result.verdict))
            })?;
            let Some((index, other)) = hit else {
                return Ok(best);
            };
            tried += index + 1;
            restarts_left = restarts_left.saturating_sub(1);
            let other = self.shrink(other)?;
            // Even a larger input beats one that may not be shown.
            let must_be_withheld = self.hides_secrets() && self.gives_away_a_case(&best);
            if other.size() < best.size() || must_be_withheld {
                best = other;
            }
        }
    }

    /// Only inputs with fewer bytes than this are run. Those larger than `best` are worth it while
    /// they can be shrunk, and either restarts are left or `best` stems from a secret case.
    fn size_bound(&self, best: &Failure, may_restart: bool) -> u64 {
        let wants_other_origin = self.hides_secrets() && best.is_from_secret_case();
        if self.shrinker.is_some() && (may_restart || wants_other_origin) {
            best.size() * RESTART_GROWTH
        } else {
            best.size()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_start_at_one_and_end_at_the_largest() {
        assert_eq!(sizes_up_to(1), [1]);
        assert_eq!(sizes_up_to(14), [1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 14]);
        assert_eq!(sizes_up_to(u64::MAX).last(), Some(&u64::MAX));
    }
}
