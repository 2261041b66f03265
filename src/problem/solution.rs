//! The solutions that come with a problem, and what each is declared to do.

use std::path::{Path, PathBuf};

use super::{NamePattern, Source};
use crate::error::Result;
use crate::files::{children, file_name};
use crate::model::Verdict::{self, *};

pub const FOLDER: &str = "submissions";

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
}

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
    Score {
        group: Option<String>,
        least: f64,
        most: f64,
    },
    /// Some points, or a checker's partial verdict, and not the full score.
    PartOfThePoints,
    /// The checker says this on some case in `scope`.
    Message {
        scope: Option<NamePattern>,
        text: String,
    },
}

pub const FAILURES: [Verdict; 6] = [
    WrongAnswer,
    Partial,
    TimeLimit,
    MemoryLimit,
    OutputLimit,
    RuntimeError,
];

/// The name and path of everything under `submissions/*/`.
pub fn listed(root: &Path) -> Result<Vec<(String, String, PathBuf)>> {
    let mut found = Vec::new();
    for folder in children(&root.join(FOLDER))? {
        for path in children(&folder)? {
            let is_note = path
                .extension()
                .is_some_and(|extension| extension == "md" || extension == "txt");
            if !is_note {
                found.push((
                    file_name(&folder),
                    format!("{}/{}", file_name(&folder), file_name(&path)),
                    path,
                ));
            }
        }
    }
    Ok(found)
}

/// In a problem of our own, each folder is named for a verdict.
pub fn by_folder(root: &Path) -> Result<Vec<Solution>> {
    let solution = |(folder, name, path): (String, String, PathBuf)| {
        let verdicts = match folder.to_lowercase().replace('-', "_").as_str() {
            "accepted" | "ac" => vec![Accepted],
            "partially_accepted" | "partial" | "pa" => {
                let expectations = vec![Expectation::PartOfThePoints];
                return Solution {
                    name,
                    source: Source::at(path),
                    expectations,
                    bounds_time: false,
                    bounds_time_in: Vec::new(),
                };
            }
            "wrong_answer" | "wa" => vec![WrongAnswer],
            "time_limit_exceeded" | "tle" => vec![TimeLimit],
            "memory_limit_exceeded" | "mle" => vec![MemoryLimit],
            "output_limit_exceeded" | "ole" => vec![OutputLimit],
            "run_time_error" | "runtime_error" | "re" => vec![RuntimeError, MemoryLimit],
            "compile_error" | "ce" => vec![CompileError],
            "brute_force" => vec![TimeLimit, MemoryLimit, RuntimeError],
            "rejected" => FAILURES.to_vec(),
            _ => Vec::new(),
        };
        let bounds_time = verdicts == [Accepted];
        let expectations = (!verdicts.is_empty())
            .then_some(Expectation::Verdict(verdicts))
            .into_iter()
            .collect();
        Solution {
            name,
            source: Source::at(path),
            expectations,
            bounds_time,
            bounds_time_in: Vec::new(),
        }
    };
    Ok(listed(root)?.into_iter().map(solution).collect())
}

impl Solution {
    /// Whether it is declared to pass every case.
    pub fn is_right(&self) -> bool {
        let passes = |verdicts: &[Verdict]| {
            verdicts
                .iter()
                .all(|verdict| matches!(verdict, Accepted | Partial))
        };
        self.expectations
            .iter()
            .any(|expectation| match expectation {
                Expectation::Verdict(verdicts)
                | Expectation::Cases {
                    scope: None,
                    permitted: Some(verdicts),
                    ..
                } => passes(verdicts),
                Expectation::Graded(verdicts) => passes(verdicts) && self.bounds_time,
                _ => false,
            })
    }
}
