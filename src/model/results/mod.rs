//! What grading comes to. `report/format1` converts these types to and from the saved JSON.

mod audit;
mod case;
mod class;
mod fault;
mod finding;
mod grade;
mod hint;
mod marking;
mod memory;
mod similarity;

use serde::{Deserialize, Serialize};

pub use self::audit::{Audit, Dispute, InputCounts, ProposedCase};
pub use self::case::{
    CaseResult, Clue, Credit, Detail, Difference, Digests, Exception, Excerpt, LooserRule, Place,
    Pointer, SkipReason, WrongPart,
};
pub use self::class::{
    ClassInfo, ImportOptions, Lms, Match, Preview, Shard, Unassigned, Worksheet, WorksheetRow,
};
pub use self::fault::{Fault, Unset};
pub use self::finding::{Breach, Finding, Observation, Scores, Severity, TimeShare, TooSlow};
pub use self::grade::{Grade, GroupResult, Outcome, SavedOutcome};
pub use self::hint::{Advice, Growth, Hint, NearMiss, SizeMeasure, SlowKind, SourceLine, Variable};
pub use self::marking::{
    Adjustment, AdjustmentKind, AdjustmentsTable, LatenessDoubt, Marking, Moment, Receipt,
    RuleBreach,
};
pub use self::memory::{MemoryCheck, MemoryFault, MemoryFaultKind};
pub use self::similarity::{Author, SimilarPair, Similarity};
pub use super::likeness::{LineRange, MatchingPart, QuirkKind, SharedQuirk, Spread};
pub use super::search::{Basis, Unexplained};
use super::{LateRule, Note, Reveal, Verdict};
use crate::text;

/// The results of one run of gradekit.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Report {
    pub problems: Vec<ProblemInfo>,
    /// One for each submission and problem.
    pub results: Vec<SubmissionResult>,
    /// Present where the results come from `class`.
    pub class: Option<ClassInfo>,
    /// What `verify` found.
    pub findings: Vec<Finding>,
    /// One for each problem whose hand-ins were compared.
    pub similarity: Vec<Similarity>,
    /// The run was stopped before its end.
    pub interrupted: bool,
    /// `--case` left cases out, so the scores are no marks for the whole problem.
    pub is_partial: bool,
}

impl Report {
    pub fn problem(&self, name: &str) -> Option<&ProblemInfo> {
        self.problems.iter().find(|problem| problem.name == name)
    }

    /// Whether it is from `similar`, and so has no grades.
    pub fn is_only_similarity(&self) -> bool {
        self.results.is_empty() && !self.similarity.is_empty()
    }

    /// Whether any submission got this verdict.
    pub fn has(&self, verdict: Verdict) -> bool {
        let mut grades = self.results.iter().map(|result| &result.grade);
        grades.any(|grade| grade.verdict() == verdict)
    }
}

/// What tells one student from any other. Outside a class, the name is the submission's own.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct StudentId {
    pub name: String,
    /// The id that the LMS or the roster gives. It keeps two students of one name apart.
    pub lms_id: Option<String>,
}

impl StudentId {
    pub fn named(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            lms_id: None,
        }
    }
}

/// One student's grade on one problem, with what helps a person to understand it.
#[derive(Debug, Clone, PartialEq)]
pub struct SubmissionResult {
    pub problem: String,
    pub student: StudentId,
    pub grade: Grade,
    pub counterexample: Option<Counterexample>,
    /// Why `--explain` has no input for this student.
    pub unexplained: Option<Unexplained>,
    /// The start of each source file, in a class.
    pub sources: Vec<SourceText>,
    /// The file or folder that `run` would take, in a class whose download is unpacked.
    pub path: Option<String>,
    pub receipt: Receipt,
    pub marking: Marking,
}

impl SubmissionResult {
    /// For a submission that is graded outside a class, under the name that the user gave it.
    pub fn new(problem: &str, label: &str, grade: Grade) -> Self {
        Self {
            problem: problem.to_owned(),
            student: StudentId::named(label),
            marking: Marking::by_rules(&grade),
            grade,
            counterexample: None,
            unexplained: None,
            sources: Vec::new(),
            path: None,
            receipt: Receipt::default(),
        }
    }

    /// The final mark. `None` where no fair one can be given.
    pub fn mark(&self) -> Option<f64> {
        self.marking.mark(self.grade.score())
    }

    /// The notes that could change the mark, less those that staff or a rule have answered.
    pub fn open_notes(&self) -> impl Iterator<Item = &Note> {
        self.grade.notes.iter().filter(|note| {
            let is_answered = self.marking.is_set_by_staff()
                || (**note == Note::Late && self.marking.is_lateness_judged);
            !is_answered && note.needs_a_look(self.grade.verdict())
        })
    }

    /// Whether the mark is open, or something is known that could change it.
    pub fn needs_a_decision(&self) -> bool {
        self.mark().is_none()
            || self.marking.lateness_doubt.is_some()
            || self.open_notes().next().is_some()
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct SourceText {
    pub name: String,
    pub text: String,
}

impl SourceText {
    /// Files, given by name and text, as far as they fit into `room` bytes and safe to show.
    pub fn starts_of<'a>(
        files: impl Iterator<Item = (&'a str, &'a str)>,
        mut room: usize,
    ) -> Vec<Self> {
        let mut texts = Vec::new();
        for (name, whole) in files {
            let kept = &whole[..whole.floor_char_boundary(room)];
            room -= kept.len();
            let mut text = text::escape_controls(kept);
            if kept.len() < whole.len() {
                text.push('…');
            }
            let name = text::one_line(name);
            texts.push(Self { name, text });
        }
        texts
    }
}

/// As much of a problem as a report needs.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct ProblemInfo {
    pub name: String,
    pub title: Option<String>,
    /// A digest of everything in the problem that can change a mark. Only `class` computes it.
    pub version: Option<String>,
    pub reveal: Reveal,
    /// What late work costs.
    pub late: Option<LateRule>,
    /// In a class: the command that grades as it did, up to the submission's path.
    pub command: Option<String>,
    /// In the order of each grade's `cases`.
    pub cases: Vec<CaseInfo>,
}

impl ProblemInfo {
    /// The start of the input of the case at `index`, where it was kept.
    pub fn input_of(&self, index: usize) -> Option<&InputPreview> {
        self.cases.get(index)?.input.as_ref()
    }
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct CaseInfo {
    pub name: String,
    pub sample: bool,
    /// The start of the input, where a submission failed on it.
    pub input: Option<InputPreview>,
    /// In a class: the input's file, from the folder that gradekit ran in.
    pub file: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct InputPreview {
    pub text: String,
    /// The size of the whole input.
    pub bytes: u64,
    pub picture: Option<Picture>,
}

/// What the visualizer drew.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Picture {
    pub text: Option<String>,
    pub svg: Option<String>,
}

/// A small input on which a submission fails, clipped for showing.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Counterexample {
    pub input: String,
    pub expected: String,
    pub actual: String,
    pub verdict: Verdict,
    pub message: Option<String>,
    pub stderr: Option<String>,
    pub picture: Option<Picture>,
    /// The program does not behave the same on every run with this input.
    pub unstable: bool,
    /// The input is a secret case or close to one, so students do not see it.
    pub secret: bool,
    /// `None` in results that were saved without it.
    pub basis: Option<Basis>,
}

/// Where a search took an input from.
#[derive(Debug, Clone)]
pub enum InputOrigin {
    Generator {
        seed: u32,
        size: u64,
        /// How it was called, where seed and size do not say that.
        command: Option<String>,
    },
    Case {
        name: String,
        is_sample: bool,
    },
    /// `input.format`.
    Format,
    InferredFormat,
    EditedCase,
    /// It broke another student's program.
    OtherSubmission,
}
