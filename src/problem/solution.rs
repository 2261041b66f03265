//! The solutions that come with a problem, and what each is declared to do.

use std::path::{Path, PathBuf};

use super::{NamePattern, Source};
use crate::error::Result;
use crate::files::{children, file_name};
use crate::model::Verdict::{
    self, Accepted, CompileError, MemoryLimit, OutputLimit, Partial, RuntimeError, TimeLimit,
    WrongAnswer,
};

/// The folder in a problem that holds its solutions, in one folder for each kind.
pub const FOLDER: &str = "submissions";

/// Every way in which a program that runs can fail a case.
pub const FAILURES: [Verdict; 6] = [
    WrongAnswer,
    Partial,
    TimeLimit,
    MemoryLimit,
    OutputLimit,
    RuntimeError,
];

/// A program that a setter wrote to be right, or to be wrong in a known way.
#[derive(Debug, Clone)]
pub struct Solution {
    /// Its path under `submissions/`.
    pub name: String,
    pub source: Source,
    /// None where its folder declares nothing that we know.
    pub expectations: Vec<Expectation>,
    /// Where the time limit is inferred, it must leave this solution room.
    pub bounds_time: bool,
    /// Or only on the cases that match these.
    pub bounds_time_in: Vec<String>,
    /// Its judge runs Python on PyPy, and so it may be too slow without.
    pub wants_faster_runtime: bool,
}

impl Solution {
    /// A solution of which nothing is expected yet.
    pub(super) fn new(name: String, source: Source) -> Self {
        Self {
            name,
            source,
            expectations: Vec::new(),
            bounds_time: false,
            bounds_time_in: Vec::new(),
            wants_faster_runtime: false,
        }
    }

    /// Whether it is declared to earn some of the points, and so to lose some.
    pub fn is_partial(&self) -> bool {
        let mut expectations = self.expectations.iter();
        expectations.any(|it| matches!(it, Expectation::PartOfThePoints))
    }

    /// Whether something is declared of each case, even of those that have no say in the score.
    pub fn is_held_to_every_case(&self) -> bool {
        let mut expectations = self.expectations.iter();
        expectations.any(|it| matches!(it, Expectation::Cases { .. } | Expectation::Message { .. }))
    }

    /// Whether it is declared to pass every case.
    pub fn is_right(&self) -> bool {
        self.expectations
            .iter()
            .any(|expectation| match expectation {
                Expectation::Verdict(verdicts) => all_pass(verdicts),
                Expectation::Cases {
                    scope: None,
                    permitted: Some(verdicts),
                    ..
                } => all_pass(verdicts),
                // The groups also accept a partly right solution, but that bounds no time.
                Expectation::Graded(verdicts) => all_pass(verdicts) && self.bounds_time,
                _ => false,
            })
    }
}

fn all_pass(verdicts: &[Verdict]) -> bool {
    verdicts
        .iter()
        .all(|verdict| matches!(verdict, Accepted | Partial))
}

/// One thing that `verify` holds a solution to.
#[derive(Debug, Clone)]
pub enum Expectation {
    /// The submission's verdict is one of these.
    Verdict(Vec<Verdict>),
    /// The groups' own rules come to one of these, the worst failure deciding.
    Graded(Vec<Verdict>),
    /// Every case in `scope` gets one of `permitted`, and some case one of `required`.
    Cases {
        scope: Option<NamePattern>,
        permitted: Option<Vec<Verdict>>,
        required: Option<Vec<Verdict>>,
    },
    /// The score of `group`, or else of the whole, lies within these bounds.
    Score {
        group: Option<String>,
        least: f64,
        most: f64,
    },
    /// Some points, or a checker's partial verdict, and not the full score.
    PartOfThePoints,
    /// The full score, where the groups also accept a solution that has less.
    AllThePoints,
    /// The checker says this on some case in `scope`.
    Message {
        scope: Option<NamePattern>,
        text: String,
    },
}

/// A program under `submissions/*/`.
pub struct Listed {
    /// The folder that it lies in, such as `accepted`.
    pub folder: String,
    /// Its path under `submissions/`.
    pub name: String,
    pub path: PathBuf,
}

/// Everything under `submissions/*/` that is not a note.
pub fn listed(root: &Path) -> Result<Vec<Listed>> {
    let mut found = Vec::new();
    for folder in children(&root.join(FOLDER))? {
        for path in children(&folder)? {
            let extension = path.extension().unwrap_or_default();
            if extension == "md" || extension == "txt" {
                continue;
            }
            found.push(Listed {
                folder: file_name(&folder),
                name: format!("{}/{}", file_name(&folder), file_name(&path)),
                path,
            });
        }
    }
    Ok(found)
}

/// The solutions of a problem that is no package, where each folder is named for a verdict.
pub fn by_folder(root: &Path) -> Result<Vec<Solution>> {
    let mut solutions = Vec::new();
    for Listed { folder, name, path } in listed(root)? {
        let mut solution = Solution::new(name, Source::at(path));
        if let Some(expectation) = expectation_of(&folder) {
            solution.expectations.push(expectation);
        }
        solution.bounds_time = solution.is_right();
        solutions.push(solution);
    }
    Ok(solutions)
}

fn expectation_of(folder: &str) -> Option<Expectation> {
    let verdicts = match folder.to_lowercase().replace('-', "_").as_str() {
        "accepted" | "ac" => vec![Accepted],
        "partially_accepted" | "partial" | "pa" => return Some(Expectation::PartOfThePoints),
        "wrong_answer" | "wa" => vec![WrongAnswer],
        "time_limit_exceeded" | "tle" => vec![TimeLimit],
        "memory_limit_exceeded" | "mle" => vec![MemoryLimit],
        "output_limit_exceeded" | "ole" => vec![OutputLimit],
        "run_time_error" | "runtime_error" | "re" => vec![RuntimeError, MemoryLimit],
        "compile_error" | "ce" => vec![CompileError],
        "brute_force" => vec![TimeLimit, MemoryLimit, RuntimeError],
        "rejected" => FAILURES.to_vec(),
        _ => return None,
    };
    Some(Expectation::Verdict(verdicts))
}
