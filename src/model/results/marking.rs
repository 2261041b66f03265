//! The way from the cases' score to the mark, and the facts about a hand-in that bear on it.

use std::collections::BTreeMap;

use jiff::Timestamp;
use jiff::civil::DateTime;

use super::{Grade, MemoryFault, Place};
use crate::model::rounded;

/// What the LMS tells about a hand-in, besides its files. What it does not tell is `None`.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Receipt {
    /// When the attempt that counts was handed in.
    pub time: Option<Moment>,
    /// The LMS's own word on lateness, which allows for its extensions.
    pub is_late: Option<bool>,
    /// A deadline that the LMS gave to this student alone.
    pub own_due: Option<Moment>,
    /// The team whose work this is.
    pub team: Option<String>,
    /// The path under which the LMS takes a file back as feedback. For Moodle it is the hand-in's
    /// folder, and for Canvas the name of an upload.
    pub return_path: Option<String>,
    /// The ids that stay the student's from one assignment to the next, such as an email address
    /// or a student number. Moodle's participant id is none.
    pub lasting_ids: Vec<String>,
}

/// A time as an LMS or a person writes it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Moment {
    Exact(Timestamp),
    /// What a clock showed, in a time zone that is not told.
    Local(DateTime),
}

/// One step from the cases' score to the mark.
#[derive(Debug, Clone, PartialEq)]
pub struct Adjustment {
    pub kind: AdjustmentKind,
    /// What it adds, or takes where negative.
    pub points: f64,
    /// For the student to read.
    pub reason: String,
}

/// In the order in which the steps are taken.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum AdjustmentKind {
    /// The program broke one of the problem's rules.
    Rule,
    Late,
    /// Points that staff gave or took.
    Add,
    /// The mark is kept between 0 and the maximum.
    Bounds,
    /// Staff set the mark. Where the cases gave no score, this step starts from 0.
    Score,
}

/// How a program breaks a rule.
pub enum RuleBreach {
    Forbidden { name: String, place: Place },
    Required { name: String },
    Memory(MemoryFault),
}

/// What staff and the course's rules made of a grade.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Marking {
    pub steps: Vec<Adjustment>,
    /// From staff, for the student.
    pub comment: Option<String>,
    /// The course has a rule for late work, and it was held against this hand-in.
    pub is_lateness_judged: bool,
    pub lateness_doubt: Option<LatenessDoubt>,
}

/// Why nothing was taken off, though the work may be late.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum LatenessDoubt {
    /// The download does not tell when it was handed in.
    NoTime,
    /// The time and the deadline are on different clocks.
    NoZone,
    /// Neither the settings nor the LMS name a deadline.
    NoDeadline,
    /// The LMS says only that it is late.
    NotHowLate,
    /// It came after our deadline, but the LMS does not call it late.
    OnTimeForLms,
}

/// `adjustments.csv` as it was read, so that the overview can hand it back with more rows.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct AdjustmentsTable {
    pub header: Vec<String>,
    /// The position of each column that we know, by its name in lower case.
    pub columns: BTreeMap<String, usize>,
    pub rows: Vec<Vec<String>>,
}

impl Marking {
    /// Where the steps lead from `score`. Only staff can give a mark where there is no score.
    pub fn mark(&self, score: Option<f64>) -> Option<f64> {
        if self.steps.is_empty() {
            return score;
        }
        let start = match score {
            Some(score) => score,
            None if self.is_set_by_staff() => 0.0,
            None => return None,
        };
        Some(rounded(
            self.steps.iter().fold(start, |sum, step| sum + step.points),
        ))
    }

    /// The marking of a grade that only the problem's rules bear on.
    pub fn by_rules(grade: &Grade) -> Self {
        let mut marking = Self {
            steps: grade.deductions.clone(),
            ..Self::default()
        };
        marking.keep_within_bounds(grade);
        marking
    }

    /// A checker may itself give more than the maximum, and that stands.
    pub fn keep_within_bounds(&mut self, grade: &Grade) {
        if let (Some(score), Some(mark)) = (grade.score(), self.mark(grade.score())) {
            self.bound(mark.max(score.min(0.0)).min(score.max(grade.max_score)) - mark);
        }
    }

    /// Adds a step back to a bound, unless `correction` is nothing.
    pub fn bound(&mut self, correction: f64) {
        let points = rounded(correction);
        if points == 0.0 {
            return;
        }
        let reason = if points > 0.0 {
            "a mark is never below 0"
        } else {
            "a mark is never above the maximum"
        };
        self.steps.push(Adjustment {
            kind: AdjustmentKind::Bounds,
            points,
            reason: reason.to_owned(),
        });
    }

    /// The steps for broken rules.
    pub fn deductions(&self) -> Vec<Adjustment> {
        self.steps
            .iter()
            .filter(|it| it.kind == AdjustmentKind::Rule)
            .cloned()
            .collect()
    }

    pub fn is_set_by_staff(&self) -> bool {
        self.steps.iter().any(|it| it.kind == AdjustmentKind::Score)
    }
}
