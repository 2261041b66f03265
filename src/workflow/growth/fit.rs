//! From timings to a law of growth, where one fits them well.

use std::time::Duration;

use crate::model::results::{Advice, Growth, SizeMeasure};

/// Less time than this is lost in the clock's steps and the machine's noise.
const NOISE: Duration = Duration::from_millis(15);
const FEWEST_TIMINGS: usize = 3;
/// No timing may be off the fitted line by more than this, as a natural logarithm.
const LARGEST_RESIDUAL: f64 = 0.35;
/// How far a fitted exponent may be from the whole number that is named.
const EXPONENT_TOLERANCE: f64 = 0.35;
const HIGHEST_POWER: f64 = 4.0;
/// An exponent above this is taken for no power at all.
const STEEP_EXPONENT: f64 = 6.0;
/// A power shows only over sizes that differ by this factor.
const NARROWEST_SPAN: f64 = 1.8;
/// Below this size, lower terms blur a power. Above it, no exponential time would end.
const SMALL: f64 = 64.0;
/// A longer word is a text, whose length counts, and no single value.
const LONGEST_VALUE: u64 = 20;

/// An input's size by each measure.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Size {
    pub values: u64,
    characters: u64,
    pub largest_number: u64,
}

impl Size {
    pub fn of(input: &[u8]) -> Self {
        let text = String::from_utf8_lossy(input);
        let numbers = text.split_whitespace().filter_map(|it| it.parse().ok());
        Self {
            values: text.split_whitespace().count() as u64,
            characters: input.len() as u64,
            largest_number: numbers.max().unwrap_or(0),
        }
    }

    /// Whether its length lies in a few long words, and not in many values.
    pub fn is_text(self) -> bool {
        self.characters > self.values * LONGEST_VALUE
    }

    fn by(self, measure: SizeMeasure) -> f64 {
        match measure {
            SizeMeasure::Values => self.values as f64,
            SizeMeasure::Characters => self.characters as f64,
            SizeMeasure::LargestNumber => self.largest_number as f64,
        }
    }
}

pub struct Timing {
    pub size: Size,
    pub cpu: Duration,
}

/// The time of a run without the runtime's start, which is what the quickest run took. `None`
/// where the rest could be noise.
fn own_time(timing: &Timing, all: &[Timing]) -> Option<Duration> {
    let start = all.iter().map(|it| it.cpu).min()?;
    let own = timing.cpu - start;
    (own >= NOISE.max(start)).then_some(own)
}

/// Whether the last of `timings` stands out from the noise.
pub fn is_measurable(timings: &[Timing]) -> bool {
    let last = timings.last();
    last.is_some_and(|last| own_time(last, timings).is_some())
}

/// `timings` go from small inputs to large ones.
pub fn growth(timings: &[Timing]) -> Option<Advice> {
    let (first, last) = (timings.first()?.size, timings.last()?.size);
    let measure = if last.is_text() {
        SizeMeasure::Characters
    } else if last.values == first.values {
        SizeMeasure::LargestNumber
    } else {
        SizeMeasure::Values
    };
    let mut sizes = Vec::new();
    let mut log_times = Vec::new();
    for timing in timings.iter().rev() {
        let Some(time) = own_time(timing, timings) else {
            break;
        };
        sizes.push(timing.size.by(measure));
        log_times.push(time.as_secs_f64().ln());
    }
    if sizes.len() < FEWEST_TIMINGS {
        return None;
    }
    let (largest, smallest) = (sizes[0], sizes[sizes.len() - 1]);
    let log_sizes: Vec<_> = sizes.iter().map(|size| size.ln()).collect();
    let exponent = slope(&log_sizes, &log_times)?;
    let power = exponent.round();
    // Quick growth on ordinary inputs says nothing of the worst case. But an input that is only a
    // number has no other case.
    let lowest_power = match measure {
        SizeMeasure::LargestNumber => 1.0,
        _ => 2.0,
    };
    let growth = if exponent > STEEP_EXPONENT && largest <= SMALL {
        Growth::Steep
    } else if (exponent - power).abs() <= EXPONENT_TOLERANCE
        && (lowest_power..=HIGHEST_POWER).contains(&power)
        && largest > SMALL
        && largest >= smallest * NARROWEST_SPAN
    {
        Growth::Power(power as u8)
    } else {
        return None;
    };
    Some(Advice::Growth { growth, measure })
}

/// The slope of the line of least squares, if every point is near it.
fn slope(xs: &[f64], ys: &[f64]) -> Option<f64> {
    let mean = |values: &[f64]| values.iter().sum::<f64>() / values.len() as f64;
    let (mean_x, mean_y) = (mean(xs), mean(ys));
    let centred = || xs.iter().zip(ys).map(|(x, y)| (x - mean_x, y - mean_y));
    let slope =
        centred().map(|(x, y)| x * y).sum::<f64>() / centred().map(|(x, _)| x * x).sum::<f64>();
    let fits = centred().all(|(x, y)| (y - slope * x).abs() <= LARGEST_RESIDUAL);
    fits.then_some(slope)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// From pairs of a size and milliseconds, where `input` makes an input of a size.
    fn fitted(input: fn(usize) -> String, runs: &[(usize, u64)]) -> Option<(Growth, SizeMeasure)> {
        let timing = |(size, time): &(usize, u64)| Timing {
            size: Size::of(input(*size).as_bytes()),
            cpu: Duration::from_millis(*time),
        };
        match growth(&runs.iter().map(timing).collect::<Vec<_>>())? {
            Advice::Growth { growth, measure } => Some((growth, measure)),
            other => panic!("{other:?}"),
        }
    }

    fn list(size: usize) -> String {
        "7 ".repeat(size)
    }

    #[test]
    fn a_law_is_named_only_where_it_fits() {
        let square = Some(Growth::Power(2));
        let cube = Some(Growth::Power(3));
        let steep = Some(Growth::Steep);
        for (what, start, runs, law) in [
            ("square", 1, [(100, 40), (200, 170), (400, 610)], square),
            (
                "slow start",
                50,
                [(100, 110), (200, 290), (400, 1010)],
                square,
            ),
            ("cube", 1, [(100, 30), (140, 80), (200, 240)], cube),
            ("doubling", 1, [(20, 30), (22, 120), (24, 480)], steep),
            ("linear", 1, [(100, 40), (200, 80), (400, 160)], None),
            ("between", 1, [(100, 40), (200, 113), (400, 320)], None),
            ("erratic", 1, [(100, 40), (200, 500), (400, 640)], None),
            ("noise", 1, [(100, 2), (200, 5), (400, 17)], None),
            ("tiny", 1, [(4, 40), (8, 160), (16, 640)], None),
            ("narrow", 1, [(100, 100), (110, 121), (120, 144)], None),
            ("one size", 1, [(100, 40), (100, 160), (100, 640)], None),
        ] {
            let found = fitted(list, &[&[(1, start)], &runs[..]].concat());
            assert_eq!(found.map(|(growth, _)| growth), law, "{what}");
        }
    }

    #[test]
    fn the_size_is_what_grows_in_the_input() {
        let runs = [(1, 1), (100, 40), (200, 160), (400, 640)];
        let measure = |input| fitted(input, &runs).unwrap().1;
        assert_eq!(measure(list), SizeMeasure::Values);
        assert_eq!(measure(|size| "a".repeat(size)), SizeMeasure::Characters);
        assert_eq!(measure(|size| size.to_string()), SizeMeasure::LargestNumber);
    }
}
