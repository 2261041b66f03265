//! What a TA should know about a result, besides its verdict. `report/words` has the sentences.

use serde::{Deserialize, Serialize};

use super::Verdict;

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
    /// The work is the team's, and this member of it handed it in.
    HandedInByTeammate {
        member: String,
    },
    /// `files` could have been the program, but `graded` was taken.
    PassedOver {
        graded: String,
        files: Vec<String>,
    },
    /// Files that are no programs and played no part.
    NotGraded {
        files: Vec<String>,
    },
    /// Links in a hand-in, which could lead to anyone's files.
    LinksNotFollowed {
        files: Vec<String>,
    },
    /// A notebook, or a file such as `sum.py.txt`, was graded as the source that it stands for.
    ReadAs {
        file: String,
        source: String,
    },
    /// A source's encoding was guessed, and matters outside its comments. `line` is the first that
    /// is not UTF-8.
    GuessedEncoding {
        file: String,
        line: usize,
        encoding: String,
    },
    /// A source has bytes that mean nothing in its encoding, outside its comments.
    BadBytes {
        file: String,
        line: usize,
        encoding: String,
    },
    /// The student's name in `file`, a roster or a download, was read in a guessed encoding.
    GuessedName {
        file: String,
        encoding: String,
    },
    Repaired(Repair),
    SkippedAfterTimeouts {
        cases: usize,
        timeouts: usize,
    },
    /// Failed cases on which a second run printed something else.
    Unstable {
        cases: Vec<String>,
    },
    /// A sentence from a saved file that this release does not know.
    Saved(String),
}

impl Note {
    /// Whether it could change the mark of a result with this verdict, so that a person should
    /// decide. The other notes are only for the record.
    pub fn needs_a_look(&self, verdict: Verdict) -> bool {
        match self {
            Self::Late
            | Self::EarlierFilesReplaced { .. }
            | Self::NotOnRoster
            | Self::MatchedByLogin { .. }
            | Self::AmbiguousOnRoster
            | Self::SkippedAfterTimeouts { .. }
            | Self::Unstable { .. }
            | Self::Saved(_) => true,
            Self::PassedOver { .. }
            | Self::LinksNotFollowed { .. }
            | Self::ReadAs { .. }
            | Self::GuessedEncoding { .. }
            | Self::BadBytes { .. } => verdict != Verdict::Accepted,
            Self::GuessedName { .. } => verdict == Verdict::Missing,
            Self::HandedInByTeammate { .. } | Self::NotGraded { .. } | Self::Repaired(_) => false,
        }
    }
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
    /// It was built to another standard of its language than the first, such as `C++20`.
    OtherStandard { standard: String },
    /// It was built as its language's `fallback`. Both are the languages' titles.
    OtherLanguage {
        written_in: String,
        built_as: String,
    },
}
