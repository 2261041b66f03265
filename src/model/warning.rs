//! What the person who runs a command should know, though the command goes on.

use std::path::PathBuf;

use super::Isolation;
use super::results::Unexplained;

#[derive(Debug, Clone, PartialEq)]
pub enum Warning {
    /// In a folder of problems, this one has cases but no problem file.
    FolderLeftOut(PathBuf),
    /// What a layout's reader says of a problem's files.
    AboutFiles(String),
    /// The machine gives less than `full`, for the reason in `obstacle`.
    WeakIsolation { level: Isolation, obstacle: String },
    /// The time limit was inferred without these right solutions.
    Untimed { solutions: Vec<String> },
    /// The reference does not pass this suite here, so everybody gets a JE.
    SuiteFails { suite: String, cause: String },
    /// The inputs of these cases have trailing blanks or empty last lines.
    UntidyInputs { problem: String, cases: Vec<String> },
    /// These cases' answers are not Unicode. Each comes with the encoding that was guessed for it.
    GuessedAnswers {
        problem: String,
        guesses: Vec<(String, &'static str)>,
    },
    /// `--explain` has no program to tell it the answers.
    CannotExplainWithoutReference { problem: String },
    /// `--explain` has nothing to make inputs with.
    CannotExplain { problem: String },
    /// In this mode, the reference's output is no expected text.
    CannotExplainInMode { problem: String, mode: &'static str },
    /// `--explain` has no input to show these students.
    Unexplained {
        problem: String,
        students: Vec<String>,
        reason: Unexplained,
    },
    /// Of the `failing` students, this many see no input that they fail on.
    NoInputShown {
        problem: String,
        students: usize,
        failing: usize,
        secrecy: Secrecy,
        /// `--explain` was not given, and could search this problem.
        may_explain: bool,
    },
    /// `--explain` makes its inputs from the cases, by an inferred format or else by edits.
    GuessedInputs { problem: String, has_format: bool },
    /// It prints one input for several seeds.
    GeneratorIgnoresSeed { generator: String },
    /// It prints several inputs for one seed.
    GeneratorNotRepeatable { generator: String },
    /// Someone had edited a file in the `--out` folder, and that version was kept as `copy`.
    EditedFileKept { copy: PathBuf },
    /// These columns of the adjustments mean nothing to us.
    IgnoredColumns { file: PathBuf, columns: Vec<String> },
    /// A class was interrupted, and can be resumed.
    Unfinished,
    /// After a case was added, the problem no longer loads.
    ProblemNeedsChange { fault: String },
}

/// Why students are not shown a case.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Secrecy {
    /// Samples are shown, and it is none.
    SecretCases,
    /// Samples would be shown, but the problem has none.
    NoSamples,
    NothingRevealed,
}
