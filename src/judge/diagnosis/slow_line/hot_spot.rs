//! From samples of a stack to the one place that took most of the time, if there is one.

use std::ops::RangeInclusive;

use crate::language::sampling::Sample;
use crate::model::results::{Place, SlowKind};

/// Fewer samples could agree by chance.
const FEWEST_SAMPLES: usize = 10;
/// A place is named only if it has this share of the samples.
const CLEAR_PERCENT: usize = 75;
/// Lambdas and comprehensions put their line on a stack a few times without any recursion.
const RECURSIVE_FRAMES: usize = 5;

pub struct Loop<'a> {
    pub file: &'a str,
    pub lines: RangeInclusive<u32>,
}

impl Loop<'_> {
    fn holds(&self, place: &Place) -> bool {
        self.file == place.file && self.lines.contains(&place.line)
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct HotSpot {
    pub kind: SlowKind,
    pub place: Place,
}

/// The narrowest place that most `samples` lie in. `loops` has inner ones before outer ones.
pub fn find(samples: &[Sample], loops: &[Loop<'_>]) -> Option<HotSpot> {
    if samples.len() < FEWEST_SAMPLES {
        return None;
    }
    let spots: Vec<_> = samples.iter().map(|it| spots_of(it, loops)).collect();
    let is_clear = |spot: &&HotSpot| {
        let count = spots.iter().filter(|it| it.contains(spot)).count();
        count * 100 >= samples.len() * CLEAR_PERCENT
    };
    let clear_spots = spots
        .iter()
        .map(|of_sample| of_sample.iter().filter(is_clear).collect::<Vec<_>>());
    let fullest = clear_spots.max_by_key(Vec::len)?;
    fullest.first().copied().cloned()
}

/// All that one sample lies in, from narrow to wide.
fn spots_of(sample: &Sample, loops: &[Loop<'_>]) -> Vec<HotSpot> {
    let frames = &sample.frames;
    let recurs =
        |place: &&Place| frames.iter().filter(|it| it == place).count() >= RECURSIVE_FRAMES;
    let recursive_calls: Vec<_> = frames.iter().filter(recurs).collect();
    let mut spots = Vec::new();
    let mut add = |kind, place: &Place| {
        let place = place.clone();
        let spot = HotSpot { kind, place };
        if !spots.contains(&spot) {
            spots.push(spot);
        }
    };
    if let Some(innermost) = frames.first()
        && sample.is_exact
        && !recursive_calls.contains(&innermost)
    {
        add(SlowKind::Line, innermost);
    }
    for frame in frames {
        if recursive_calls.contains(&frame) {
            add(SlowKind::Recursion, frame);
        }
        for around in loops.iter().filter(|it| it.holds(frame)) {
            // A loop that recurses is slow for the number of its calls.
            if !recursive_calls.iter().any(|call| around.holds(call)) {
                let head = Place {
                    file: around.file.to_owned(),
                    line: *around.lines.start(),
                };
                add(SlowKind::Loop, &head);
            }
        }
    }
    spots
}

#[cfg(test)]
mod tests {
    use super::*;
    use SlowKind::{Line, Loop as InLoop, Recursion};

    /// Each stack is sampled ten times. Loops are at lines 10 to 19, 12 to 15, and 30 to 33.
    fn found(stacks: &[&[u32]], is_exact: bool) -> Option<(SlowKind, u32)> {
        let file = "a";
        let place = |line: &u32| Place {
            file: file.into(),
            line: *line,
        };
        let sample = |stack: &&[u32]| Sample {
            frames: stack.iter().map(place).collect(),
            is_exact,
        };
        let samples: Vec<_> = stacks.repeat(10).iter().map(sample).collect();
        let loops = [30..=33, 12..=15, 10..=19].map(|lines| Loop { file, lines });
        find(&samples, &loops).map(|spot| (spot.kind, spot.place.line))
    }

    #[test]
    fn the_narrowest_place_with_most_samples_is_named() {
        assert_eq!(found(&[&[13]], true), Some((Line, 13)));
        assert_eq!(found(&[&[13], &[14]], true), Some((InLoop, 12)));
        assert_eq!(found(&[&[13], &[17]], true), Some((InLoop, 10)));
        assert_eq!(found(&[&[2, 13], &[3, 14]], true), Some((InLoop, 12)));
    }

    #[test]
    fn no_place_is_named_where_the_time_is_spread_or_spent_elsewhere() {
        assert_eq!(found(&[&[13], &[31]], true), None);
        assert_eq!(found(&[&[13], &[]], true), None);
        assert_eq!(found(&[], true), None);
    }

    #[test]
    fn a_safepoint_tells_only_the_loop() {
        assert_eq!(found(&[&[15]], false), Some((InLoop, 12)));
        assert_eq!(found(&[&[2]], false), None);
    }

    #[test]
    fn recursion_is_named_before_the_loop_that_it_goes_through() {
        let stacks: [&[u32]; 2] = [&[31, 32, 32, 32, 32, 32], &[30, 32, 32, 32, 32, 32]];
        assert_eq!(found(&stacks, true), Some((Recursion, 32)));
        assert_eq!(found(&[&[2, 2, 2]], true), Some((Line, 2)));
    }
}
