//! What a TA should know about a result, besides its verdict. `report/words` has the sentences.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq)]
pub enum Note {
    /// The LMS marks the hand-in as late.
    Late,
    /// A later attempt replaced this many files.
    EarlierFilesReplaced {
        count: usize,
    },
    NotOnRoster,
    /// The hand-in's name holds a word that is this roster member's login.
    MatchedByLogin {
        member: String,
    },
    /// The hand-in fits several rows of the roster, or shares its row with another.
    AmbiguousOnRoster,
    /// `files` could have been the program, but `graded` was taken.
    PassedOver {
        graded: String,
        files: Vec<String>,
    },
    /// Files that are no programs and played no part.
    NotGraded {
        files: Vec<String>,
    },
    Repaired(Repair),
    SkippedAfterTimeouts {
        cases: usize,
        timeouts: usize,
    },
    /// A sentence from a saved file that this release does not know.
    Saved(String),
}

/// A second chance for sources that do not compile here, though they did for their author.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Repair {
    /// No-break spaces and other look-alikes from a web page became plain spaces.
    PlainSpaces,
    /// An `#include` was spelled in the letter case that its file has.
    IncludeCase,
    /// Sources that nothing leads to were left out.
    WithoutDrafts { files: Vec<String> },
    /// It was built as its language's `fallback`. Both are the languages' titles.
    OtherLanguage {
        written_in: String,
        built_as: String,
    },
}
