//! What `verify` has to say about a problem.

use super::{Grade, GroupResult};
use crate::model::{Time, Verdict, Warning};

#[derive(Debug, Clone, PartialEq)]
pub struct Finding {
    pub problem: String,
    pub severity: Severity,
    pub observation: Observation,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Note,
    /// The setter can do something about it, and probably should.
    Warning,
    Fault,
}

/// Cases and solutions are given by their names, and `problem` as the user typed it.
#[derive(Debug, Clone, PartialEq)]
pub enum Observation {
    /// In the words of a layout's reader, of a suite or of a saved report.
    Quoted(String),
    AboutCases(Warning),
    /// A part of a package that we do not run.
    Unchecked(String),
    NoValidator,
    InvalidInput {
        case: String,
        reason: String,
    },
    /// An input that is meant to be invalid passes every validator.
    NotRejected {
        case: String,
    },
    /// Each set of cases has one input.
    Duplicates {
        sets: Vec<Vec<String>>,
    },
    UnreachedBounds {
        file: &'static str,
        bounds: Vec<String>,
    },
    NoAnswers {
        problem: String,
        cases: Vec<String>,
    },
    AnswerRejected {
        case: String,
    },
    ReferenceFails {
        problem: String,
        cases: Vec<String>,
    },
    SuiteWithoutEach {
        suite: String,
    },
    NotJudged {
        solution: String,
        cause: String,
    },
    UnknownLanguage {
        solutions: Vec<String>,
    },
    Undeclared {
        solution: String,
        verdict: Verdict,
    },
    Breached {
        solution: String,
        breach: Breach,
        /// Where the problem has groups.
        scores: Option<Scores>,
        /// The title of a faster runtime that the solution is meant for, and that is not installed.
        lacked_runtime: Option<String>,
    },
    /// The cases that a flag left out might bear out what is declared for these.
    Undecided {
        solutions: Vec<String>,
    },
    CaughtOnce {
        solution: String,
        case: String,
    },
    NoWrongSolution,
    /// Solutions ran on the runtime of this title and name, which submissions do not get unasked.
    FasterRuntime {
        title: String,
        name: String,
    },
    TimeMargins {
        limit: Time,
        slowest_right: TimeShare,
        fastest_too_slow: Option<TooSlow>,
    },
}

/// How a solution departs from what is declared for it.
#[derive(Debug, Clone, PartialEq)]
pub enum Breach {
    DoesNotCompile {
        errors: String,
    },
    BreaksRule {
        reason: String,
    },
    WrongVerdict {
        wanted: Vec<Verdict>,
        got: Verdict,
        case: Option<String>,
        errors: Option<String>,
    },
    /// It is meant to be wrong.
    PassesEveryCase,
    NotPermitted {
        permitted: Vec<Verdict>,
        got: Verdict,
        case: String,
    },
    NeverGets {
        required: Vec<Verdict>,
    },
    WrongScore {
        group: Option<String>,
        least: f64,
        most: f64,
        scored: Option<f64>,
    },
    NotPartOfThePoints {
        got: Verdict,
    },
    /// With the verdict and the name of the first case that it fails, if it fails any.
    LosesPoints {
        failure: Option<(Verdict, String)>,
    },
    /// It is meant to be right, and fails a case that costs no points.
    FailsUnscoredCase {
        got: Verdict,
        case: String,
    },
    NeverSays {
        text: String,
    },
}

/// A solution's points, in all and by group.
#[derive(Debug, Clone, PartialEq)]
pub struct Scores {
    pub score: f64,
    pub max_score: f64,
    /// Those that are worth points.
    pub groups: Vec<GroupResult>,
}

impl Scores {
    /// `None` for a grade without a score, or without groups.
    pub fn of(grade: &Grade) -> Option<Self> {
        let mut groups = grade.groups().to_vec();
        groups.retain(|group| group.max_score > 0.0);
        if groups.is_empty() {
            return None;
        }
        Some(Self {
            score: grade.score()?,
            max_score: grade.max_score,
            groups,
        })
    }
}

/// How much of its time limit a solution takes: 1.0 is all of it.
#[derive(Debug, Clone, PartialEq)]
pub struct TimeShare {
    pub solution: String,
    pub share: f64,
}

#[derive(Debug, Clone, PartialEq)]
pub struct TooSlow {
    pub time: TimeShare,
    /// It was stopped at that share, and needs more.
    pub was_stopped: bool,
}
