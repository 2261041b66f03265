//! The keys of `problem.toml` and `gradekit.toml`.
//!
//! The doc comments here become the JSON Schema's descriptions, so they are written for users.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::language::LanguageTable;
use crate::model::{DiffStyle, ExpectedExit, LateRule, Mode, Reveal, Show, Size, Time};
use crate::problem::code_rules::RuleTable;
use crate::problem::drivers::DriverTable;
use crate::problem::suite::SuiteTable;
use crate::protocol::Protocol;

/// The settings of a gradekit problem.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub title: Option<String>,
    /// The right solution: a source file, a folder, an executable or `builtin:2178`.
    pub reference: Option<String>,
    /// Reads an input, and exits with 0 or 42 if it is valid.
    pub validator: Option<String>,
    /// Reads an input, and prints a picture of it.
    pub visualizer: Option<String>,
    /// The full score. Default: 100, or the sum of the groups.
    pub points: Option<f64>,
    /// Of the sources, rosters and cases that are not Unicode, such as `gbk`. Default: guessed.
    pub encoding: Option<String>,
    /// Folders in which a problem is looked for by its name. Not in `problem.toml`.
    pub problem_folders: Option<Vec<String>>,
    pub limits: LimitsTable,
    pub compare: CompareTable,
    pub report: ReportTable,
    pub io: IoTable,
    pub cases: CasesTable,
    pub case: Option<Vec<CaseTable>>,
    pub submission: SubmissionTable,
    pub suite: Option<Vec<SuiteTable>>,
    pub rule: Option<Vec<RuleTable>>,
    pub group: Option<Vec<GroupTable>>,
    pub generate: Option<Vec<GenerateTable>>,
    pub stress: StressTable,
    pub late: LateRule,
    pub language: BTreeMap<String, LanguageTable>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct LimitsTable {
    /// CPU time of all threads and processes. Default: 2s.
    pub time: Option<Time>,
    /// Time on the clock. Default: twice the time limit plus 1s.
    pub wall: Option<Time>,
    /// Peak resident memory. Default: 512MB.
    pub memory: Option<Size>,
    /// Default: 64MB.
    pub output: Option<Size>,
    /// CPU time for a checker, interactor, validator or generator. Default: 10s.
    pub tool_time: Option<Time>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CompareTable {
    pub mode: Option<Mode>,
    /// A to Z equal a to z.
    pub ignore_case: Option<bool>,
    /// A number passes within this absolute or relative error.
    pub float_tolerance: Option<f64>,
    pub float_absolute_tolerance: Option<f64>,
    pub float_relative_tolerance: Option<f64>,
    /// Patterns that are taken out of the output and the expected text first.
    pub ignore: Option<Vec<String>>,
    /// The exit code that passes, on every case that names none. Default: 0.
    pub exit: Option<ExpectedExit>,
    /// A program that judges the output.
    pub checker: Option<String>,
    /// A program that talks to the submission and judges it.
    pub interactor: Option<String>,
    pub protocol: Option<Protocol>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ReportTable {
    pub diff: Option<DiffStyle>,
    /// Equal lines shown around a difference. Default: 3.
    pub context: Option<usize>,
    pub show: Option<Show>,
    pub reveal: Option<Reveal>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct IoTable {
    /// The input is also put at this path in the working folder.
    pub input: Option<String>,
    /// This file is judged instead of standard output.
    pub output: Option<String>,
}

/// A case of its own, or more about the pair of files with this name.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CaseTable {
    pub name: String,
    pub args: Option<Vec<String>>,
    /// Default: NAME.in, else nothing.
    pub input: Option<String>,
    /// Default: NAME.out. With neither, standard output is not judged.
    pub expected: Option<String>,
    pub exit: Option<ExpectedExit>,
    /// Standard error is judged only where this is given.
    pub stderr: Option<String>,
    /// Names in the working folder, each with the file that is put there.
    #[serde(default)]
    pub files: BTreeMap<String, String>,
    /// Names that must be in the working folder afterwards, each with the file that it must equal.
    #[serde(default)]
    pub writes: BTreeMap<String, String>,
    pub mode: Option<Mode>,
    /// A command in place of the program, in a copy of its built folder.
    pub run: Option<Vec<String>>,
}

/// How a hand-in becomes a program.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SubmissionTable {
    /// A folder that is laid over the hand-in. A `main` in it starts the program.
    pub include: Option<String>,
    /// What the student's one source file is called there.
    pub name: Option<String>,
    /// Those two keys, for the submissions in one language.
    #[serde(default)]
    pub language: BTreeMap<String, DriverTable>,
    /// A command that builds the whole hand-in, in place of the language's compiler.
    pub build: Option<Vec<String>>,
    /// The command that starts the program.
    pub run: Option<Vec<String>>,
    /// Folders that builds and programs may read, such as those of libraries.
    pub read_only: Option<Vec<String>>,
    /// Variables for builds and programs.
    pub env: Option<BTreeMap<String, String>>,
}

/// For cases in a layout that is not recognised.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CasesTable {
    /// A pattern for the inputs, such as `tests/q*.txt`.
    pub input: Option<String>,
    /// A pattern for the expected outputs, whose wildcards stand for the same text.
    pub expected: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GroupTable {
    pub name: String,
    /// Patterns of case names.
    pub cases: Vec<String>,
    pub points: f64,
    #[serde(default)]
    pub scoring: Scoring,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Scoring {
    /// The points need every case.
    #[default]
    All,
    /// The cases share the points evenly.
    Each,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GenerateTable {
    /// The cases are NAME-1, NAME-2 and so on; without `count`, the one case is NAME.
    pub name: String,
    /// Called as `generator SEED SIZE ARGS…`. Default: the inputs come from `input.format`.
    pub generator: Option<String>,
    /// A program and its arguments, with `{seed}` and `{size}`, in place of `generator` and `args`.
    pub command: Option<Vec<String>>,
    pub count: Option<usize>,
    /// Default: 100.
    pub size: Option<u64>,
    /// The first case's seed; the next ones count up. Default: derived from the name.
    pub seed: Option<u32>,
    #[serde(default)]
    pub args: Vec<String>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct StressTable {
    /// Called as `generator SEED SIZE ARGS…`.
    pub generator: Option<String>,
    /// A program and its arguments, with `{seed}` and `{size}`, in place of `generator` and `args`.
    pub command: Option<Vec<String>>,
    /// SIZE grows from 1 to this. Default: 100.
    pub max_size: Option<u64>,
    pub args: Option<Vec<String>>,
}
