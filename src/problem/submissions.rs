//! What a problem lays down for the submissions to it.

use std::path::PathBuf;

use super::{Commands, Constants, Drivers};
use crate::language::Languages;
use crate::model::LateRule;

/// What may be handed in, and what is added to it.
#[derive(Debug, Clone)]
pub struct SubmissionRules {
    pub languages: Languages,
    pub late: Option<LateRule>,
    pub drivers: Drivers,
    pub commands: Commands,
    /// Files that are added to every submission.
    pub included: Vec<Included>,
    /// The most bytes of source, where the problem sets a limit.
    pub largest_source: Option<u64>,
    /// The names of the languages that may be handed in, where a package allows only some.
    pub allowed_languages: Option<Vec<String>>,
    /// For the included files and the problem's own programs, and never for a student's.
    pub constants: Constants,
}

/// A folder of files that are added to the submissions in one language.
#[derive(Debug, Clone)]
pub struct Included {
    /// `None` is for the languages that have no folder of their own.
    pub language: Option<String>,
    pub folder: PathBuf,
}
