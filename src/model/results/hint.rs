//! What a student should change. `report/words` has each hint's code and sentences.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{Exception, Fault, Place};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Hint {
    pub advice: Advice,
    /// The line of the student's own source that it is about.
    pub line: Option<SourceLine>,
    /// The advice holds something seen on this case, and is shown only where the case may be.
    pub quotes_case: Option<String>,
    /// What is said instead where that case may not be shown. It holds nothing that a program
    /// printed, and no value of its variables.
    pub without_case: Option<Advice>,
}

impl From<Advice> for Hint {
    fn from(advice: Advice) -> Self {
        Self {
            advice,
            line: None,
            quotes_case: None,
            without_case: None,
        }
    }
}

/// A line of source, as it is shown under a hint.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SourceLine {
    pub place: Place,
    pub text: String,
    /// The bytes of `text` that are marked.
    pub marked: Range<usize>,
}

impl SourceLine {
    /// A longer line was not written for people.
    const LONGEST: usize = 400;

    /// The line at `place` in `source`, which is the text of that file. It is marked from its first
    /// word to its last.
    pub fn of(source: &str, place: Place) -> Option<Self> {
        let index = (place.line as usize).checked_sub(1)?;
        let line = source.lines().nth(index)?;
        let text = line[..line.floor_char_boundary(Self::LONGEST)].trim_end();
        Some(Self {
            place,
            marked: text.len() - text.trim_start().len()..text.len(),
            text: text.to_owned(),
        })
    }

    /// The same line, marked from its first word to its last.
    pub fn marking_all(self) -> Self {
        let words = self.text.len() - self.text.trim_start().len()..self.text.len();
        self.marking(words)
    }

    /// The same line with only these bytes marked, if it has them.
    pub fn marking(mut self, bytes: Range<usize>) -> Self {
        if !bytes.is_empty() && self.text.get(bytes.clone()).is_some() {
            self.marked = bytes;
        }
        self
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Advice {
    NoOutput,
    /// Other cases do get an output.
    SometimesNoOutput,
    /// The source defines `name` on this line, and nothing calls it.
    NeverCalled {
        name: String,
        line: u32,
    },
    NegativeZero,
    ExtraOutput,
    WhiteSpace,
    LetterCase,
    /// The stack overflowed.
    Recursion,
    /// Most of the time goes to this line, or to what starts there.
    SlowLine {
        line: u32,
        kind: SlowKind,
    },
    /// How the time grew with the size of made-up inputs.
    Growth {
        growth: Growth,
        measure: SizeMeasure,
    },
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
    /// As much of an exception on a secret case as may be told.
    SecretException {
        name: Option<String>,
        line: Option<u32>,
    },
    /// An exception, and the variables on its line. A made-up input has no `case`.
    ExceptionWithVariables {
        name: String,
        message: Option<String>,
        line: u32,
        case: Option<String>,
        variables: Vec<Variable>,
    },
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
    /// What a compiler or a tool found on this line of a C or C++ program.
    Fault {
        line: u32,
        fault: Fault,
    },
    /// The result changes with what fresh memory holds, but no tool tells where that is read.
    ReadsUnsetMemory,
    /// The input passes without optimisation, or else when the program is linked dynamically.
    PassesInOtherBuild {
        needs_no_optimisation: bool,
    },
    /// One that brings its own words: from `language/mistakes.toml`, or from a saved file.
    Worded {
        code: String,
        text: String,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum SlowKind {
    Line,
    Loop,
    /// The line has a recursive call.
    Recursion,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Growth {
    Power(u8),
    /// Faster than any usual power.
    Steep,
}

/// What is meant by an input's size.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum SizeMeasure {
    Values,
    Characters,
    LargestNumber,
}

/// A definition whose name is nearly the one that was asked for.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct NearMiss {
    pub name: String,
    pub line: usize,
}

/// What a variable, or a part of one, held when an exception arose.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Variable {
    /// As the source spells it.
    pub name: String,
    pub type_name: String,
    /// That of a text or a collection.
    pub length: Option<u64>,
    /// As the language writes it, where that is short.
    pub value: Option<String>,
}
