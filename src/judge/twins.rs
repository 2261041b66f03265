//! Cases that are links to the same files, as where subtasks share them. One run decides them all.

use std::collections::HashMap;
use std::path::PathBuf;

use crate::fingerprint::Fingerprint;
use crate::problem::{Case, CaseFile, CaseOptions, Problem};

/// Which of a problem's cases are the same. Each is known by its position.
pub struct Twins {
    /// For each case, the first that is the same as it, which may be itself.
    firsts: Vec<usize>,
    /// For each such first case, all that are the same as it, in order.
    sets: Vec<Vec<usize>>,
}

/// All that the result of a case depends on.
#[derive(PartialEq, Eq, Hash)]
struct Identity {
    input: PathBuf,
    answer: Option<PathBuf>,
    options: Fingerprint,
}

impl Twins {
    pub fn of(problem: &Problem) -> Self {
        let count = problem.cases.len();
        let mut firsts: Vec<usize> = (0..count).collect();
        // Most problems have no link, and need not ask the file system.
        if !problem.origin.linked.is_empty() {
            let mut seen = HashMap::new();
            for (index, case) in problem.cases.iter().enumerate() {
                if let Some(identity) = identity(problem, case) {
                    firsts[index] = *seen.entry(identity).or_insert(index);
                }
            }
        }
        let mut sets = vec![Vec::new(); count];
        for (index, first) in firsts.iter().enumerate() {
            sets[*first].push(index);
        }
        Self { firsts, sets }
    }

    /// The first case that is the same as this one.
    pub fn first(&self, index: usize) -> usize {
        self.firsts[index]
    }

    /// Every case that is the same as this one, with itself.
    pub fn all(&self, index: usize) -> &[usize] {
        &self.sets[self.first(index)]
    }
}

/// `None` for a case that is more than an input and an answer.
fn identity(problem: &Problem, case: &Case) -> Option<Identity> {
    if !case.options.suit_any_input() || case.options.files.is_some() {
        return None;
    }
    let mut options = CaseOptions::clone(&case.options);
    options.validator_args.clear();
    // Only a checker's points are held against these.
    if problem.rules.checking.compares() {
        options.max_points = None;
        options.is_pass_fail = false;
    }
    let answer = match case.expected.first() {
        Some(file) => Some(real_path(file)?),
        None => None,
    };
    Some(Identity {
        input: real_path(&case.input)?,
        answer,
        options: Fingerprint::of("options").value(&options).finish(),
    })
}

fn real_path(file: &CaseFile) -> Option<PathBuf> {
    if !file.is_own_file() {
        return None;
    }
    file.path.canonicalize().ok()
}
