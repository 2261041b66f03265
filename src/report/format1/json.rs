//! These types *are* format 1. A field may be added, with a default, but never renamed or dropped.
//! Their names and comments become the JSON Schema.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::model::results::{Basis, MatchingPart, SharedQuirk, Spread, Unexplained};
use crate::model::{Deadline, Isolation, LateRule, Reveal, Verdict};

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// The results of one run of gradekit.
#[derive(PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Report<Results = Vec<SubmissionResult>> {
    /// The version of this format.
    pub format: u32,
    /// One entry for each submission and problem.
    pub results: Results,
    #[serde(default)]
    pub problems: Vec<ProblemInfo>,
    /// Present where the results come from `class`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub class: Option<ClassInfo>,
    /// What `verify` found.
    #[serde(default, skip_serializing_if = "is_default")]
    pub findings: Vec<Finding>,
    /// Present where hand-ins were compared. The most alike come first.
    #[serde(default, skip_serializing_if = "is_default")]
    pub similar: Option<Vec<SimilarPair>>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub comparisons: Vec<Comparison>,
    /// The run was stopped before its end.
    #[serde(default, skip_serializing_if = "is_default")]
    pub interrupted: bool,
    /// `--case` left cases out, so the scores are no marks for the whole problem.
    #[serde(default, skip_serializing_if = "is_default")]
    pub partial: bool,
}

#[derive(Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ProblemInfo {
    pub name: String,
    pub title: Option<String>,
    /// A digest of everything in the problem that can change a mark. Only `class` computes it.
    pub version: Option<String>,
    pub reveal: Reveal,
    /// The keys of `[late]`, in a class.
    #[serde(skip_serializing_if = "is_default")]
    pub late: Option<LateRule>,
    /// In a class: the command that grades as it did, up to the submission's path.
    #[serde(skip_serializing_if = "is_default")]
    pub command: Option<String>,
    /// In the order of each result's `cases`.
    pub cases: Vec<CaseInfo>,
}

#[derive(Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct CaseInfo {
    pub name: String,
    pub sample: bool,
    /// The start of the input, where a submission failed on it.
    #[serde(skip_serializing_if = "is_default")]
    pub input: Option<InputPreview>,
    /// In a class: the input's file, from the folder that gradekit ran in.
    #[serde(skip_serializing_if = "is_default")]
    pub file: Option<String>,
}

#[derive(Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct InputPreview {
    pub text: String,
    /// The size of the whole input.
    pub bytes: u64,
    #[serde(skip_serializing_if = "is_default")]
    pub picture: Option<Picture>,
}

/// What the visualizer drew.
#[derive(Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Picture {
    pub text: Option<String>,
    pub svg: Option<String>,
}

#[derive(PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SubmissionResult {
    pub problem: String,
    /// The file's name, or in a class the student's.
    pub submission: String,
    /// The id that the LMS or the roster gives the student.
    #[serde(default, skip_serializing_if = "is_default")]
    pub student_id: Option<String>,
    pub language: Option<String>,
    pub isolation: Isolation,
    /// What a `partial` isolation did not shut off.
    #[serde(default, skip_serializing_if = "is_default")]
    pub isolation_gaps: Vec<String>,
    pub verdict: Verdict,
    /// The final mark; `null` where no fair one can be given.
    pub score: Option<f64>,
    /// What the cases alone earned.
    #[serde(default)]
    pub raw_score: Option<f64>,
    /// Each step from `raw_score` to `score`.
    #[serde(default)]
    pub adjustments: Vec<Adjustment>,
    pub max_score: f64,
    pub passed: usize,
    pub total: usize,
    /// The compiler's errors, or why there is no mark.
    #[serde(default, skip_serializing_if = "is_default")]
    pub message: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub notes: Vec<String>,
    #[serde(default)]
    pub hints: Vec<Hint>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub groups: Vec<GroupResult>,
    pub cases: Vec<CaseResult>,
    #[serde(default)]
    pub counterexample: Option<Counterexample>,
    /// Why `--explain` has no input for this student.
    #[serde(default, skip_serializing_if = "is_default")]
    pub unexplained: Option<Unexplained>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub sources: Vec<SourceText>,
    /// The file or folder that `run` would take, in a class whose download is unpacked.
    #[serde(default, skip_serializing_if = "is_default")]
    pub path: Option<String>,
    /// From staff, for the student.
    #[serde(default, skip_serializing_if = "is_default")]
    pub comment: Option<String>,
    /// Why nothing was taken off, though the work may be late.
    #[serde(default, skip_serializing_if = "is_default")]
    pub lateness_doubt: Option<LatenessDoubt>,
    /// `[late]` was held against this hand-in.
    #[serde(default, skip_serializing_if = "is_default")]
    pub lateness_judged: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub hand_in: Receipt,
}

#[derive(PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Adjustment {
    pub kind: AdjustmentKind,
    /// What it adds, or takes where negative.
    pub points: f64,
    pub reason: String,
}

#[derive(PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum AdjustmentKind {
    Rule,
    Late,
    Add,
    /// The mark is kept between 0 and the maximum.
    Bounds,
    /// Staff set the mark. A `raw_score` of `null` counts as 0 here.
    Score,
}

#[derive(PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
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

/// What the LMS and the roster tell about a hand-in.
#[derive(Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Receipt {
    /// It has no offset where the LMS names none.
    #[serde(skip_serializing_if = "is_default")]
    pub time: Option<Deadline>,
    /// The LMS's own word.
    #[serde(skip_serializing_if = "is_default")]
    pub late: Option<bool>,
    /// A deadline that the LMS gave to this student alone.
    #[serde(skip_serializing_if = "is_default")]
    pub due: Option<Deadline>,
    #[serde(skip_serializing_if = "is_default")]
    pub team: Option<String>,
    /// The path under which the LMS takes feedback back.
    #[serde(skip_serializing_if = "is_default")]
    pub return_path: Option<String>,
    /// The ids that stay the student's from one assignment to the next.
    #[serde(skip_serializing_if = "is_default")]
    pub lasting_ids: Vec<String>,
}

#[derive(PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Hint {
    pub code: String,
    pub text: String,
    /// The text holds something seen on this case, and is shown only where the case may be.
    #[serde(default, skip_serializing_if = "is_default")]
    pub quotes_case: Option<String>,
    /// What a student reads in place of `text`, where that case may not be shown.
    #[serde(default, skip_serializing_if = "is_default")]
    pub text_without_case: Option<String>,
    /// The student's source file that it is about.
    #[serde(default, skip_serializing_if = "is_default")]
    pub file: Option<String>,
    /// The line in that file, from 1.
    #[serde(default, skip_serializing_if = "is_default")]
    pub line: Option<u32>,
    /// The text of that line.
    #[serde(default, skip_serializing_if = "is_default")]
    pub source: Option<String>,
    /// The part of `source` that is marked, in bytes of UTF-8: the first, and the one after the last.
    #[serde(default, skip_serializing_if = "is_default")]
    pub marked: Option<[usize; 2]>,
}

#[derive(PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct GroupResult {
    pub name: String,
    pub score: f64,
    pub max_score: f64,
}

#[derive(PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct CaseResult {
    pub name: String,
    pub verdict: Verdict,
    pub cpu_ms: f64,
    pub wall_ms: f64,
    pub memory_kib: u64,
    pub exit_code: Option<i32>,
    pub signal: Option<i32>,
    pub message: Option<String>,
    /// It passed, with more than 80% of the time or memory limit used.
    #[serde(default, skip_serializing_if = "is_default")]
    pub close: bool,
    /// Crowding could have caused its TLE, so it was run again alone.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rerun: bool,
    /// What a checker gave, where that is not all or nothing.
    #[serde(default, skip_serializing_if = "is_default")]
    pub credit: Option<Credit>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub detail: Option<Detail>,
}

#[derive(PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Credit {
    /// A share of the case's points, from 0 to 1.
    Share(f64),
    /// A number of points.
    Points(f64),
}

/// A bounded excerpt of a failing case.
#[derive(Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Detail {
    /// How the program was called, where the case has arguments or a command.
    #[serde(skip_serializing_if = "is_default")]
    pub command: Option<String>,
    /// What differs besides the output.
    #[serde(skip_serializing_if = "is_default")]
    pub parts: Vec<WrongPart>,
    #[serde(skip_serializing_if = "is_default")]
    pub difference: Option<Difference>,
    /// The start of the output, where a checker judged it.
    #[serde(skip_serializing_if = "is_default")]
    pub output: Option<String>,
    /// The end of standard error.
    #[serde(skip_serializing_if = "is_default")]
    pub stderr: Option<String>,
    /// The end of an interactive case: `<` to the program, `>` from it.
    #[serde(skip_serializing_if = "is_default")]
    pub dialogue: Option<String>,
    /// A checker's message that is not for students.
    #[serde(skip_serializing_if = "is_default")]
    pub staff_message: Option<String>,
    /// What the hints are drawn from.
    #[serde(skip_serializing_if = "is_default")]
    pub clues: Vec<Clue>,
    /// In a class: how much of the excerpts was dropped, because earlier failures show enough.
    #[serde(skip_serializing_if = "is_default")]
    pub omitted_bytes: usize,
}

/// Standard error or a written file that is not as expected.
#[derive(Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct WrongPart {
    /// Absent for standard error.
    #[serde(skip_serializing_if = "is_default")]
    pub file: Option<String>,
    pub message: String,
    /// Absent for a file that is not text.
    #[serde(skip_serializing_if = "is_default")]
    pub difference: Option<Difference>,
}

/// The lines around the first difference.
#[derive(Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Difference {
    /// Where the program's output first differs, both from 1.
    pub line: u64,
    pub column: u64,
    pub expected: Excerpt,
    pub actual: Excerpt,
}

#[derive(Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Excerpt {
    pub first_line: u64,
    pub lines: Vec<String>,
    /// The text goes on after these lines.
    #[serde(skip_serializing_if = "is_default")]
    pub cut: bool,
}

#[derive(PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Clue {
    NoOutput,
    WhiteSpace,
    LetterCase,
    ExtraOutput,
    /// The output is one whole number, this far from the answer.
    OffBy(i64),
    /// Short digests of the expected output and of the program's.
    Digests(String, String),
    DeepStack,
    HeapExhausted,
    Idle,
    Deadlock,
    NoOutputFile,
    /// The output would pass under this rule.
    PassesWith(LooserRule),
    /// An uncaught exception: its name, and its place in the submission where known.
    Exception(String, Option<String>),
}

#[derive(PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Counterexample {
    pub input: String,
    pub expected: String,
    pub actual: String,
    pub verdict: Verdict,
    #[serde(default, skip_serializing_if = "is_default")]
    pub message: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub stderr: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub picture: Option<Picture>,
    /// The program does not behave the same on every run with this input.
    #[serde(default, skip_serializing_if = "is_default")]
    pub unstable: bool,
    /// The input is a secret case or close to one, so students do not see it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub secret: bool,
    /// Why the input is taken to be valid.
    #[serde(default, skip_serializing_if = "is_default")]
    pub basis: Option<Basis>,
}

#[derive(PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SourceText {
    pub name: String,
    pub text: String,
}

#[derive(Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ClassInfo {
    /// The kind of download that was recognised.
    pub layout: String,
    /// In a shard: a digest of the hand-ins, problems and flags, which all shards of one run share.
    pub students_digest: String,
    pub shard: Option<Shard>,
    /// What could not be given to a student or a problem.
    pub unassigned: Vec<Unassigned>,
    /// The LMS's own export, kept to be filled in.
    pub worksheet: Option<Worksheet>,
    /// The groups of a class's only problem, whether or not anyone reached them.
    #[serde(skip_serializing_if = "is_default")]
    pub groups: Vec<String>,
    /// Why a student without a hand-in has no score rather than 0.
    #[serde(skip_serializing_if = "is_default")]
    pub open_questions: Vec<String>,
    /// What tells this assignment from the others of a term.
    #[serde(skip_serializing_if = "is_default")]
    pub assignment: String,
    /// `--keep-marks`.
    #[serde(skip_serializing_if = "is_default")]
    pub keep_marks: bool,
    /// `--column`.
    #[serde(skip_serializing_if = "is_default")]
    pub column: Option<String>,
    /// `adjustments.csv` as it was read.
    #[serde(skip_serializing_if = "is_default")]
    pub adjustments: Option<AdjustmentsTable>,
}

#[derive(PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct AdjustmentsTable {
    pub header: Vec<String>,
    /// The position of each known column.
    pub columns: BTreeMap<String, usize>,
    pub rows: Vec<Vec<String>>,
}

#[derive(PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Shard {
    /// From 1.
    pub index: usize,
    pub count: usize,
}

#[derive(PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Unassigned {
    pub path: String,
    pub reason: String,
}

#[derive(PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Worksheet {
    pub lms: Lms,
    pub header: Vec<String>,
    pub rows: Vec<WorksheetRow>,
}

#[derive(PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Lms {
    Canvas,
    Moodle,
}

#[derive(PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct WorksheetRow {
    pub cells: Vec<String>,
    /// The `submission` and `student_id` of the results that belong in this row.
    pub student: Option<(String, Option<String>)>,
}

#[derive(PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Finding {
    pub problem: String,
    pub severity: Severity,
    pub text: String,
}

#[derive(PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Note,
    Warning,
    Fault,
}

/// A setting in `[compare]` that lets more outputs pass.
#[derive(PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum LooserRule {
    Tokens,
    IgnoreCase,
    Contains,
    Numbers,
}

/// Two hand-ins that are alike. This is evidence, and bears on no mark.
#[derive(Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct SimilarPair {
    /// The students. One from an earlier download has its name and a `/` in front.
    pub a: String,
    pub b: String,
    /// From 0 to 1.
    pub score: f64,
    pub problem: Option<String>,
    /// How many of the class's spreads the score is above the typical one.
    pub stands_out_by: Option<f64>,
    /// Pairs that stand out and share a hand-in have one number. Other pairs have none.
    pub group: Option<usize>,
    pub evidence: Vec<SharedQuirk>,
    pub parts: Vec<MatchingPart>,
    /// Its position in `comparisons`.
    pub comparison: usize,
    /// The positions of `a` and `b` in that comparison's `hand_ins`.
    pub hand_ins: [usize; 2],
}

/// How the hand-ins for one problem were compared.
#[derive(Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Comparison {
    pub problem: Option<String>,
    pub compared: usize,
    /// How many have too little code of their own for a likeness to mean anything.
    pub too_short: usize,
    pub spread: Option<Spread>,
    /// A pair stands out from this score on.
    pub threshold: f64,
    /// Those that are in a pair.
    pub hand_ins: Vec<ComparedHandIn>,
    pub left_out: Vec<Unassigned>,
}

#[derive(Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ComparedHandIn {
    pub student: String,
    pub student_id: Option<String>,
    pub team: Option<String>,
    /// The earlier download that it is from.
    pub earlier: Option<String>,
    pub sources: Vec<SourceText>,
}
