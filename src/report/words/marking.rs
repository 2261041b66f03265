//! A mark, and the way to it, in words.

use std::fmt;

use super::out_of;
use crate::model::results::{
    Adjustment, LatenessDoubt, MemoryFault, MemoryFaultKind, RuleBreach, SubmissionResult,
};
use crate::text;

impl SubmissionResult {
    /// The mark as "75/100", or that there is none.
    pub fn mark_text(&self) -> String {
        match self.mark() {
            Some(mark) => out_of(mark, self.grade.max_score),
            None => "no score".to_owned(),
        }
    }

    /// The way from the cases' score to the mark, a line for each step. Empty where there is none.
    pub fn way_to_mark(&self) -> Vec<String> {
        if self.marking.steps.is_empty() {
            return Vec::new();
        }
        let mut lines = vec![format!("cases: {}", self.grade.score_text())];
        lines.extend(self.marking.steps.iter().map(Adjustment::to_string));
        lines.push(format!("mark: {}", self.mark_text()));
        lines
    }
}

/// "late: -20".
impl fmt::Display for Adjustment {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = if self.points < 0.0 { '-' } else { '+' };
        let points = text::points(self.points.abs());
        write!(out, "{}: {sign}{points}", text::one_line(&self.reason))
    }
}

/// The cause and its fix, for staff.
impl fmt::Display for LatenessDoubt {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::NoTime => {
                "the time of the hand-in is not known; give the LMS's sheet as --roster, or set \
                 `time` in [late]"
            }
            Self::NoZone => {
                "the hand-in's time and the deadline may be in different time zones; set `zone` \
                 in [late]"
            }
            Self::NoDeadline => "there is no deadline; set `due` in [late]",
            Self::NotHowLate => {
                "the LMS says late but not how late, which serves only `flat` with no grace or \
                 extension; take points off in adjustments.csv"
            }
            Self::OnTimeForLms => {
                "handed in after `due`, but on time for the LMS; give the student's own `due` in \
                 adjustments.csv"
            }
        })
    }
}

impl fmt::Display for RuleBreach {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Forbidden { name, place } => write!(out, "the code uses `{name}` at {place}"),
            Self::Required { name } => write!(out, "the code does not use `{name}`"),
            Self::Memory(MemoryFault { kind, place }) => {
                out.write_str(match kind {
                    MemoryFaultKind::Leak | MemoryFaultKind::StillReachable if place.is_none() => {
                        "the program never frees some memory"
                    }
                    MemoryFaultKind::Leak | MemoryFaultKind::StillReachable => {
                        "the program never frees the memory allocated"
                    }
                    MemoryFaultKind::InvalidAccess => "invalid memory access",
                    MemoryFaultKind::InvalidFree => "invalid `free` or `delete`",
                })?;
                match place {
                    Some(place) => write!(out, " at {place}"),
                    None => Ok(()),
                }
            }
        }
    }
}
