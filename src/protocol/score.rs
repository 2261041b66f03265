//! From a checker's score to a verdict and credit.

use serde::Serialize;

use super::decision::Decision;
use super::fault::Fault;
use crate::compare::decimal;
use crate::model::Verdict;
use crate::model::results::Credit;
use crate::text;

/// A share this close to 1 is full marks that were rounded on the way.
const ROUNDING: f64 = 1e-9;
/// This much is quoted of a word that is not a score.
const QUOTED_COLUMNS: usize = 40;

/// What a checker's score means.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub enum ScoreUnit {
    /// From 0 to 1.
    #[default]
    Share,
    Percent,
    /// Out of the case's `max_points`.
    Points,
    /// The same, and every accepted output gets one.
    RequiredPoints,
    /// The format allows none here.
    Forbidden,
}

/// What one case is worth, and how its problem lets a checker score it.
#[derive(Debug, Clone, Copy, Default)]
pub struct Stakes {
    pub unit: ScoreUnit,
    /// What a score in points is out of.
    pub max_points: Option<f64>,
    /// The case's group allows no partial score.
    pub is_pass_fail: bool,
}

impl Stakes {
    /// The same stakes, for a reply that names its own unit.
    pub(super) fn in_unit(&self, unit: ScoreUnit) -> Self {
        Self { unit, ..*self }
    }

    /// What `score` earns: nothing is a wrong answer, all is accepted, and the rest is partly right.
    pub(super) fn decide(&self, score: f64, message: &str) -> Result<Decision, Fault> {
        let points = Credit::Points(score);
        let (share, credit) = match (self.unit, self.max_points) {
            (ScoreUnit::RequiredPoints, _) => {
                return Ok(Decision::new(Verdict::Accepted, Some(points), message));
            }
            // A case that is worth nothing, such as a sample, has no score to speak of.
            (ScoreUnit::Points, None | Some(0.0)) => return Ok(Decision::accepted()),
            (ScoreUnit::Points, Some(most)) => (score / most, points),
            (ScoreUnit::Percent, _) => (score / 100.0, Credit::Share(score / 100.0)),
            (ScoreUnit::Share | ScoreUnit::Forbidden, _) => (score, Credit::Share(score)),
        };
        if share == 0.0 {
            Ok(Decision::wrong(message))
        } else if (share - 1.0).abs() < ROUNDING {
            Ok(Decision::accepted())
        } else if (0.0..1.0).contains(&share) {
            Ok(Decision::new(Verdict::Partial, Some(credit), message))
        } else {
            Err(Fault::ScoreOutOfRange(score))
        }
    }
}

/// The number that `text` starts with.
pub(super) fn read_score(text: &str) -> Result<f64, Fault> {
    let word = text.split_whitespace().next().unwrap_or_default();
    decimal(word.as_bytes())
        .ok_or_else(|| Fault::NotAScore(text::clip(word, QUOTED_COLUMNS).into_owned()))
}

#[cfg(test)]
mod tests {
    use super::super::testing::{partial, stakes};
    use super::ScoreUnit::{Percent, Points, RequiredPoints, Share};
    use super::*;

    #[test]
    fn a_score_is_read_in_its_unit() {
        let with_points = Decision::new(Verdict::Accepted, Some(Credit::Points(12.0)), "why");
        for (unit, most, score, expected) in [
            (Share, None, 0.0, Decision::wrong("why")),
            (Share, None, 0.5, partial(Credit::Share(0.5), "why")),
            (Share, None, 1.0, Decision::accepted()),
            (Share, None, 1.0 + 1e-12, Decision::accepted()),
            (Share, None, 1.0 - 1e-12, Decision::accepted()),
            (Percent, None, 25.0, partial(Credit::Share(0.25), "why")),
            (Percent, None, 100.0, Decision::accepted()),
            (Points, Some(8.0), 2.0, partial(Credit::Points(2.0), "why")),
            (Points, Some(8.0), 8.0, Decision::accepted()),
            (Points, Some(0.0), 3.0, Decision::accepted()),
            (Points, None, 3.0, Decision::accepted()),
            (RequiredPoints, None, 12.0, with_points),
        ] {
            let decided = stakes(unit, most).decide(score, "why");
            assert_eq!(decided, Ok(expected), "{score} as {unit:?} of {most:?}");
        }
    }

    #[test]
    fn a_score_out_of_range_is_a_fault() {
        for (unit, most, score) in [
            (Share, None, -0.1),
            (Share, None, 1.001),
            (Percent, None, 101.0),
            (Points, Some(8.0), 9.0),
        ] {
            let decided = stakes(unit, most).decide(score, "");
            assert_eq!(decided, Err(Fault::ScoreOutOfRange(score)));
        }
    }

    #[test]
    fn a_score_is_a_finite_first_word() {
        assert_eq!(read_score(" 0.5 of 1\n"), Ok(0.5));
        for word in ["", "nan", "inf", "half", "0,5"] {
            assert_eq!(read_score(word), Err(Fault::NotAScore(word.into())));
        }
    }
}
