//! A problem: its cases, its rules and its own programs, whatever layout they came in.

mod case;
mod groups;
mod layout;
mod load;
mod locate;
pub mod settings;
mod solution;
mod source;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;

pub use self::case::{Case, CaseFile, CaseOptions, NamePattern};
pub use self::load::{LoadOptions, load};
pub use self::locate::{Location, is_set, left_out_of, locate};
use self::settings::{Layers, Protocol};
pub use self::solution::{Expectation, Solution};
pub use self::source::{Source, SourcePath};
use crate::error::{Result, refuse, refuse_all};
use crate::language::Languages;
use crate::model::results::{CaseInfo, ProblemInfo};
use crate::model::{Comparison, Limits, Presentation, Reveal};
use crate::score::Group;
use crate::text;

/// Its cases, its rules for judging and for submissions, and the tools that its setter uses.
#[derive(Debug, Clone)]
pub struct Problem {
    pub location: Location,
    pub title: Option<String>,
    /// In report order.
    pub cases: Vec<Case>,
    /// No case was left out by `--case`.
    pub is_whole: bool,
    pub rules: JudgingRules,
    pub submissions: SubmissionRules,
    pub authoring: Authoring,
    pub presentation: Presentation,
    pub reveal: Reveal,
    pub origin: Origin,
}

/// How a program is run on a case, and what its output earns.
#[derive(Debug, Clone)]
pub struct JudgingRules {
    pub limits: Limits,
    /// For the problem's own programs, except the reference.
    pub tool_limits: Limits,
    /// Set while the time limit is yet to be inferred from the right solutions.
    pub timing: Option<Timing>,
    pub input_file: Option<PathBuf>,
    pub output_file: Option<PathBuf>,
    pub comparison: Comparison,
    pub checking: Checking,
    pub scoring: Group,
}

/// What may be handed in, and what is added to it.
#[derive(Debug, Clone)]
pub struct SubmissionRules {
    pub languages: Languages,
    /// Files that are added to every submission.
    pub included: Vec<Included>,
    pub largest_source: Option<u64>,
}

/// A folder of files that are added to the submissions in one language.
#[derive(Debug, Clone)]
pub struct Included {
    /// `None` is for the languages that have no folder of their own.
    pub language: Option<String>,
    pub folder: PathBuf,
}

/// What a setter makes and checks the cases with. No mark depends on it.
#[derive(Debug, Clone, Default)]
pub struct Authoring {
    pub reference: Option<Source>,
    pub validators: Vec<Validator>,
    pub visualizer: Option<Source>,
    pub batches: Vec<Batch>,
    pub stress: Option<Generator>,
    /// `None` where they are found by the names of their folders.
    pub solutions: Option<Vec<Solution>>,
    /// Inputs that the validators must reject.
    pub invalid_inputs: Vec<Case>,
    /// What `verify` cannot check, though no verdict depends on it.
    pub unchecked: Vec<String>,
    /// What breaks the format's rules, though it can be graded.
    pub faults: Vec<String>,
    /// The checker must accept a sample's answer as an output.
    pub samples_show_output: bool,
    /// The groups that decide a solution's one verdict, where the format has such.
    pub grading: Option<Group>,
}

/// The files that a problem was read from.
#[derive(Debug, Clone)]
pub struct Origin {
    /// The layout's name, in words.
    pub layout: &'static str,
    /// It is in a judge's own format, which brings its own settings and solutions.
    pub is_package: bool,
    pub layers: Layers,
    pub warnings: Vec<String>,
    /// Where links lead out of the problem's folder.
    pub linked: Vec<PathBuf>,
}

#[derive(Debug, Clone, Copy, Serialize)]
pub struct Timing {
    /// The limit is the slowest right solution's time, times this.
    pub multiplier: f64,
    /// And rounded up to a multiple of this.
    pub resolution: Duration,
}

/// Without a checker or an interactor, outputs are compared.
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
}

impl Checking {
    pub fn compares(&self) -> bool {
        self.checker.is_none() && self.interactor.is_none()
    }

    /// Whether an output can be judged without running the submission.
    pub fn is_batch(&self) -> bool {
        self.interactor.is_none() && self.passes.is_none()
    }
}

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

#[derive(Debug, Clone)]
pub struct Validator {
    pub name: String,
    pub source: Source,
    /// It reads a file as it was saved, and not with its line endings mended.
    pub reads_raw_input: bool,
    /// The exit codes by which it calls an input valid.
    pub valid_codes: &'static [i32],
}

#[derive(Debug, Clone)]
pub struct Generator {
    pub source: Source,
    pub size: u64,
    pub args: Vec<String>,
}

/// One `[[generate]]`: the cases' names and seeds.
#[derive(Debug, Clone)]
pub struct Batch {
    pub generator: Generator,
    pub cases: Vec<(String, u32)>,
}

impl Problem {
    pub fn name(&self) -> &str {
        &self.location.name
    }

    pub fn root(&self) -> &Path {
        &self.location.root
    }

    pub fn solutions(&self) -> Result<Vec<Solution>> {
        self.authoring
            .solutions
            .clone()
            .map_or_else(|| solution::by_folder(self.root()), Ok)
    }

    /// Whether `NAME.in` with `NAME.out` would be found as a case.
    pub fn takes_new_cases(&self) -> bool {
        self.origin.layout == layout::PAIRS
    }

    /// Where the time limit is yet to be inferred, sets one that any right solution meets.
    pub fn allow_any_time(&mut self) -> Option<Timing> {
        self.rules
            .timing
            .take()
            .inspect(|_| self.rules.limits.time = Duration::from_secs(60))
    }

    pub fn comparison_for(&self, options: &CaseOptions) -> Comparison {
        options.comparison.unwrap_or(self.rules.comparison)
    }

    /// For an input that is not one of the cases.
    pub fn usual_options(&self) -> Arc<CaseOptions> {
        self.cases
            .last()
            .map(|case| case.options.clone())
            .unwrap_or_default()
    }

    pub fn require_reference(&self) -> Result<&Source> {
        match &self.authoring.reference {
            Some(reference) => Ok(reference),
            None => refuse!(
                "{} has no reference solution; name one in its problem.toml: reference = \"FILE\"",
                self.location.argument
            ),
        }
    }

    pub fn require_cases(&self) -> Result<()> {
        if self.cases.is_empty() {
            let fix = if self.rules.checking.protocol == Protocol::Kattis && self.origin.is_package
            {
                "a package keeps them in data/sample and data/secret, as pairs such as 1.in and 1.ans"
            } else if self.authoring.batches.is_empty() {
                "a case is a pair such as 1.in and 1.out"
            } else {
                "`gradekit gen` makes them"
            };
            refuse!("{} has no cases; {fix}", self.location.argument);
        }
        Ok(())
    }

    pub fn needs_answers(&self) -> bool {
        self.rules.checking.compares() || self.rules.checking.needs_answers
    }

    /// Fails unless every case can be graded.
    pub fn require_answers(&self) -> Result<()> {
        self.require_cases()?;
        let missing = self
            .cases
            .iter()
            .filter(|case| case.expected.is_empty() && self.needs_answers());
        let fault = |case: &Case| {
            let (input, slot) = (case.input.path.display(), case.expected_slot.display());
            format!(
                "{input} has no expected output; add {slot}, or run `gradekit regen {}`",
                text::shell_word(&self.location.argument)
            )
        };
        refuse_all(missing.map(fault).collect())
    }

    /// Keeps only the cases that `--case` names.
    pub fn select(&mut self, patterns: &[String]) -> Result<()> {
        if patterns.is_empty() {
            return Ok(());
        }
        self.require_cases()?;
        let mut chosen = vec![false; self.cases.len()];
        for pattern in patterns {
            let exact = self.cases.iter().any(|case| case.name == *pattern);
            let wide = NamePattern::new(pattern.strip_suffix(".in").unwrap_or(pattern));
            let matches = |case: &Case| {
                if exact {
                    case.name == *pattern
                } else {
                    wide.matches(&case.name)
                }
            };
            if !self.cases.iter().any(matches) {
                let names = text::some_of(self.cases.iter().map(|case| &case.name), 6);
                refuse!(
                    "--case `{pattern}` matches no case of {}; the cases are {names}",
                    self.name()
                );
            }
            chosen
                .iter_mut()
                .zip(&self.cases)
                .for_each(|(chosen, case)| *chosen |= matches(case));
        }
        let mut chosen = chosen.into_iter();
        self.keep_cases(|_| chosen.next() == Some(true));
        Ok(())
    }

    /// Those that remain share the points evenly, as groups make no sense in part.
    pub fn keep_cases(&mut self, is_kept: impl FnMut(&Case) -> bool) {
        let before = self.cases.len();
        self.cases.retain(is_kept);
        if self.cases.len() < before {
            self.rules.scoring = Group::each(
                "",
                &Vec::from_iter(0..self.cases.len()),
                self.rules.scoring.max_score(),
            );
            (self.is_whole, self.authoring.grading) = (false, None);
        }
    }

    pub fn info(&self) -> ProblemInfo {
        let case = |case: &Case| CaseInfo {
            name: case.name.clone(),
            sample: case.sample,
            input: None,
        };
        ProblemInfo {
            name: self.name().to_owned(),
            title: self.title.clone(),
            version: None,
            reveal: self.reveal,
            cases: self.cases.iter().map(case).collect(),
        }
    }

    /// What no judged program may see.
    pub fn private_paths(&self) -> impl Iterator<Item = PathBuf> {
        [self.root().to_owned()]
            .into_iter()
            .chain(self.origin.linked.iter().cloned())
    }
}
