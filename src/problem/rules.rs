//! How a program is run on a case, and what its output earns.

use std::path::PathBuf;
use std::time::Duration;

use serde::Serialize;

use super::{CaseOptions, RuleTable, Source};
use crate::model::{Comparison, ExpectedExit, Limits};
use crate::protocol::{Protocol, ScoreUnit};
use crate::score::Group;

/// More than any right solution takes, and still an end to one that loops.
const GENEROUS_TIME: Duration = Duration::from_secs(60);

/// All that decides a verdict and a mark, apart from the cases themselves.
#[derive(Debug, Clone)]
pub struct JudgingRules {
    pub limits: Limits,
    /// For the problem's own programs, except the reference.
    pub tool_limits: Limits,
    /// Set while the time limit is yet to be inferred from the right solutions.
    pub timing: Option<Timing>,
    /// The input is also put at this path in the working folder.
    pub input_file: Option<PathBuf>,
    /// This file in the working folder is judged instead of standard output.
    pub output_file: Option<PathBuf>,
    pub comparison: Comparison,
    /// Patterns that are taken out of both texts before they are compared.
    pub ignored: Vec<String>,
    /// On the cases that name none.
    pub exit: ExpectedExit,
    pub checking: Checking,
    pub scoring: Group,
    pub code_rules: Vec<RuleTable>,
}

impl JudgingRules {
    /// Where the time limit is yet to be inferred, sets one that any right solution meets, and
    /// returns how to infer the real one.
    pub fn allow_any_time(&mut self) -> Option<Timing> {
        let timing = self.timing.take()?;
        self.limits.time = GENEROUS_TIME;
        Some(timing)
    }

    /// How outputs are compared on a case with these options.
    pub fn comparison_for(&self, options: &CaseOptions) -> Comparison {
        options.comparison.unwrap_or(self.comparison)
    }

    /// How a program must end on a case with these options.
    pub fn exit_for(&self, options: &CaseOptions) -> ExpectedExit {
        options.exit.unwrap_or(self.exit)
    }

    /// The limits on a case with these options, before a language adds to them.
    pub fn limits_for(&self, options: &CaseOptions) -> Limits {
        Limits {
            time: options.time.unwrap_or(self.limits.time),
            ..self.limits
        }
    }

    /// Whether a case cannot be graded without its expected output.
    pub fn needs_answers(&self) -> bool {
        self.checking.compares() || self.checking.needs_answers
    }
}

/// How a time limit is inferred from the right solutions.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct Timing {
    /// The limit is the slowest right solution's time, times this.
    pub multiplier: f64,
    /// And rounded up to a multiple of this.
    pub resolution: Duration,
}

/// The programs that judge an output. Without a checker or an interactor, outputs are compared.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Checking {
    #[serde(skip)]
    pub checker: Option<Source>,
    #[serde(skip)]
    pub interactor: Option<Source>,
    pub protocol: Protocol,
    /// How often a submission may be run on one case, where that is more than once.
    pub passes: Option<usize>,
    pub score_unit: ScoreUnit,
    /// Every case needs its answer, though there is a checker.
    pub needs_answers: bool,
    /// The checker gets the output and the answer without white space at the ends of their lines.
    pub trims_texts: bool,
}

impl Checking {
    /// Whether gradekit's own comparison judges the outputs.
    pub fn compares(&self) -> bool {
        self.checker.is_none() && self.interactor.is_none()
    }

    /// Whether an output can be judged without running the submission.
    pub fn is_batch(&self) -> bool {
        self.interactor.is_none() && self.passes.is_none()
    }
}
