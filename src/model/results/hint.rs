//! What a student should change. `report/words` has each hint's code and sentences.

use super::{Exception, Place};

#[derive(Debug, Clone, PartialEq)]
pub struct Hint {
    pub advice: Advice,
    /// It holds something seen on this case, and is shown only where the case may be.
    pub quotes_case: Option<String>,
}

impl From<Advice> for Hint {
    fn from(advice: Advice) -> Self {
        Self {
            advice,
            quotes_case: None,
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub enum Advice {
    NoOutput,
    ExtraOutput,
    WhiteSpace,
    LetterCase,
    /// The stack overflowed.
    Recursion,
    HeapFull,
    Idle,
    /// The program and the interactor waited for each other.
    Flush,
    /// The answer belongs in this file.
    NoOutputFile {
        file: String,
    },
    /// The source opens `path`, which is not there. The input is in `provided`, or else only on
    /// standard input.
    ReadsFile {
        place: Place,
        path: String,
        provided: Option<String>,
    },
    Exception(Exception),
    /// The staff's driver uses `name`, which the student has not defined.
    MissingFunction {
        name: String,
        near_miss: Option<NearMiss>,
    },
    /// The student has defined `name`, but not so that the driver can use it.
    UnreachableFunction {
        name: String,
    },
    /// Every wrong answer is too large by this much.
    OffBy(i64),
    /// Nearly every case fails, and all with one output.
    OutputNeverChanges,
    /// Many cases pass, and the others all get one output.
    SameWrongOutput,
    /// One that brings its own words: from `language/mistakes.toml`, or from a saved file.
    Worded {
        code: String,
        text: String,
    },
}

/// A definition whose name is nearly the one that was asked for.
#[derive(Debug, Clone, PartialEq)]
pub struct NearMiss {
    pub name: String,
    pub line: usize,
}
