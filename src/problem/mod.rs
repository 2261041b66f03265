//! A problem: its cases, its rules and its own programs, whatever layout they came in.
//!
//! [`locate`] turns what the user typed into folders. [`load`] reads one of them by its `layout`,
//! lays the user's `settings` over what that finds, and gives a [`Problem`].

mod authoring;
mod case;
mod code_rules;
mod commands;
mod constants;
mod declared;
mod drivers;
mod groups;
mod layout;
mod load;
mod locate;
mod name_pattern;
mod origin;
mod patterns;
mod recipe;
mod rules;
mod select;
pub mod settings;
mod solution;
mod source;
mod submissions;
mod suite;
mod test_id;
mod unpack;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use self::authoring::{Authoring, Batch, FORMAT_FILE, Generator, Validator};
pub use self::case::{Case, CaseFile, CaseOptions};
pub use self::code_rules::RuleTable;
pub use self::commands::{Commands, Surroundings};
pub use self::constants::Constants;
pub use self::drivers::Drivers;
pub use self::load::{LoadOptions, load};
pub use self::locate::{
    Location, PROBLEMS_FOLDER, has_inputs, is_set, is_unknown, left_out_of, locate,
};
pub use self::name_pattern::NamePattern;
pub use self::origin::Origin;
pub use self::recipe::{MadeFile, Product, Recipe};
pub use self::rules::{Checking, JudgingRules, Timing};
pub use self::solution::{Expectation, Solution};
pub use self::source::{MadeHeader, Source, SourcePath};
pub use self::submissions::{Included, SubmissionRules};
pub use self::suite::{FoundTests, Suite, SuiteTest};
pub use self::test_id::TestId;
use crate::error::{Result, refuse, refuse_all};
use crate::model::results::{CaseInfo, ProblemInfo};
use crate::model::{Presentation, Reveal};
use crate::text::{self, Decoder};

/// Its cases, its rules for judging and for submissions, and the tools that its setter uses.
#[derive(Debug, Clone)]
pub struct Problem {
    pub location: Location,
    pub title: Option<String>,
    /// In report order.
    pub cases: Vec<Case>,
    /// No case was left out by `--case`.
    pub is_whole: bool,
    /// For its cases, and for the sources and rosters that go with it.
    pub decoder: Decoder,
    pub rules: JudgingRules,
    pub submissions: SubmissionRules,
    pub authoring: Authoring,
    pub presentation: Presentation,
    pub reveal: Reveal,
    pub origin: Origin,
}

impl Problem {
    pub fn name(&self) -> &str {
        &self.location.name
    }

    pub fn root(&self) -> &Path {
        &self.location.root
    }

    /// The options for an input that is not one of the cases.
    pub fn usual_options(&self) -> Arc<CaseOptions> {
        // Samples come first, so the last case is a secret one if any is.
        match self.cases.iter().rfind(|it| it.options.suit_any_input()) {
            Some(case) => case.options.clone(),
            None => Arc::default(),
        }
    }

    /// Fails if there is no case, and says how to get some.
    pub fn require_cases(&self) -> Result<()> {
        if !self.cases.is_empty() {
            return Ok(());
        }
        let advice = match self.origin.advice_without_cases {
            Some(advice) => advice,
            None if self.authoring.batches.is_empty() => "a case is a pair such as 1.in and 1.out",
            None => "`gradekit gen` makes them",
        };
        refuse!("{} has no cases; {advice}", self.location.argument)
    }

    /// Fails unless every case can be graded.
    pub fn require_answers(&self) -> Result<()> {
        self.require_cases()?;
        let mut faults = Vec::new();
        for case in &self.cases {
            for file in case.missing_files() {
                faults.push(self.missing_file_fault(case, file));
            }
            if case.lacks_answer() && self.rules.needs_answers() {
                faults.push(self.missing_answer_fault(case));
            }
        }
        refuse_all(faults)
    }

    fn missing_answer_fault(&self, case: &Case) -> String {
        let problem = text::shell_word(&self.location.argument);
        let input = case.input.path.to_string_lossy();
        let answer = case.expected_slot.display();
        let fault = format!("{input} has no expected output; add {answer}");
        if self.authoring.reference.is_some() {
            return format!("{fault}, or run `gradekit regen {problem}`");
        }
        format!(
            "{fault}, or see what a program prints with `gradekit try {problem} PROGRAM --input {}`",
            text::shell_word(&input)
        )
    }

    fn missing_file_fault(&self, case: &Case, file: &CaseFile) -> String {
        let title = format!("{} is missing", file.path.display());
        let help = format!(
            "add it, or run `gradekit regen {}`",
            text::shell_word(&self.location.argument)
        );
        declared::fault_in_writes(&self.origin.layers, &case.name, &title, &help)
    }

    /// What a report keeps of the problem.
    pub fn info(&self) -> ProblemInfo {
        let cases = self.cases.iter().map(|case| CaseInfo {
            name: case.name.clone(),
            sample: case.sample,
            input: None,
            file: None,
        });
        ProblemInfo {
            name: self.name().to_owned(),
            title: self.title.clone(),
            version: None,
            reveal: self.reveal,
            late: None,
            command: None,
            cases: cases.collect(),
        }
    }

    /// What no judged program may see.
    pub fn private_paths(&self) -> impl Iterator<Item = PathBuf> {
        let outside = self.origin.linked.iter().chain(self.origin.copies.roots());
        std::iter::once(self.root().to_owned()).chain(outside.cloned())
    }
}
