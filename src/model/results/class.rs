//! What a class's report holds besides its students' results.

use super::{AdjustmentsTable, Receipt, StudentId};
use crate::model::Note;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct ClassInfo {
    /// The kind of download that was recognised, in words.
    pub layout: String,
    /// In a shard: a digest of the hand-ins, problems and flags, which all shards of one run share.
    pub split_digest: String,
    pub shard: Option<Shard>,
    pub unassigned: Vec<Unassigned>,
    pub worksheet: Option<Worksheet>,
    /// The groups of a class's only problem, whether or not anyone reached them.
    pub groups: Vec<String>,
    /// Why a student without a hand-in gets no score rather than 0, each reason with its fix.
    pub open_questions: Vec<String>,
    pub import: ImportOptions,
    /// What tells this assignment from the others of a term.
    pub assignment: String,
    pub adjustments: Option<AdjustmentsTable>,
}

/// How the LMS's own export is filled in.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct ImportOptions {
    /// A mark that the sheet already has is left as it is.
    pub keeps_marks: bool,
    /// The heading of the assignment that the marks go to, where the TA named it.
    pub column: Option<String>,
}

/// One of the parts that a class is split into, to be graded on several machines.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Shard {
    /// From 1.
    pub index: usize,
    pub count: usize,
}

impl Shard {
    /// Whether the hand-in at `position`, from 0, is graded in this part.
    pub fn holds(self, position: usize) -> bool {
        position % self.count + 1 == self.index
    }
}

/// A file that could not be given to a student or a problem.
#[derive(Debug, Clone, PartialEq)]
pub struct Unassigned {
    pub path: String,
    pub reason: String,
}

/// The LMS's own export, kept to be filled in.
#[derive(Debug, Clone, PartialEq)]
pub struct Worksheet {
    pub lms: Lms,
    pub header: Vec<String>,
    pub rows: Vec<WorksheetRow>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Lms {
    Canvas,
    Moodle,
}

#[derive(Debug, Clone, PartialEq)]
pub struct WorksheetRow {
    pub cells: Vec<String>,
    /// Whose results belong in this row.
    pub student: Option<StudentId>,
}

/// A class as it would be graded.
pub struct Preview {
    pub matches: Vec<Match>,
    pub unassigned: Vec<Unassigned>,
    pub open_questions: Vec<String>,
}

/// One student's files for one problem.
pub struct Match {
    pub student: StudentId,
    pub problem: String,
    /// The program's files, or what would come of having none.
    pub files: Result<Vec<String>, String>,
    pub receipt: Receipt,
    pub notes: Vec<Note>,
}
