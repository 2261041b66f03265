//! What became of one case. The journal stores these types, under keys that no other release shares.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::model::{Size, Verdict};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CaseResult {
    pub name: String,
    pub verdict: Verdict,
    pub cpu_ms: f64,
    pub wall_ms: f64,
    pub memory_kib: u64,
    pub exit_code: Option<i32>,
    pub signal: Option<i32>,
    /// Why it failed.
    pub message: Option<String>,
    /// Why it was not run, where that was decided and did not just happen.
    #[serde(skip)]
    pub skip_reason: Option<SkipReason>,
    /// It passed, with most of the time or memory limit used.
    pub close: bool,
    /// The machine could have caused its failure, so it was run again alone.
    pub rerun: bool,
    /// It failed, and the program did something else when it was run again.
    pub is_unstable: bool,
    /// What a checker gave, where that is not all or nothing.
    pub credit: Option<Credit>,
    pub detail: Option<Arc<Detail>>,
}

impl CaseResult {
    /// A result with nothing measured.
    pub fn not_run(name: &str, verdict: Verdict, message: Option<String>) -> Self {
        Self {
            name: name.to_owned(),
            verdict,
            cpu_ms: 0.0,
            wall_ms: 0.0,
            memory_kib: 0,
            exit_code: None,
            signal: None,
            message,
            skip_reason: None,
            close: false,
            rerun: false,
            is_unstable: false,
            credit: None,
            detail: None,
        }
    }

    pub fn memory(&self) -> Size {
        // A saved result may hold any number.
        Size(self.memory_kib.saturating_mul(1024))
    }

    pub fn clues(&self) -> &[Clue] {
        self.detail.as_ref().map_or(&[], |detail| &detail.clues)
    }

    pub fn digests(&self) -> Option<Digests<'_>> {
        self.detail.as_ref()?.digests()
    }

    /// Whether its excerpts were dropped.
    pub fn is_abridged(&self) -> bool {
        self.detail.as_ref().is_some_and(|it| it.omitted_bytes > 0)
    }

    /// The end of its standard error, where it failed.
    pub fn stderr(&self) -> &str {
        let detail = self.detail.as_deref();
        detail.and_then(|it| it.stderr.as_deref()).unwrap_or("")
    }

    /// The uncaught exception that it ended with.
    pub fn exception(&self) -> Option<&Exception> {
        self.clues().iter().find_map(|clue| match clue {
            Clue::Exception(exception) => Some(exception),
            _ => None,
        })
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum SkipReason {
    /// Its group's points were already lost, so it could not change the score.
    GroupLost,
    FailFast,
    MaxTimeouts,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Credit {
    /// A share of the case's points, from 0 to 1.
    Share(f64),
    /// A number of points.
    Points(f64),
}

/// A bounded excerpt of a failing case.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Detail {
    /// How the program was called, where the case has arguments or a command.
    pub command: Option<String>,
    pub difference: Option<Difference>,
    /// What differs besides the output.
    pub parts: Vec<WrongPart>,
    /// The start of the output, where a checker judged it.
    pub output: Option<String>,
    /// The end of standard error.
    pub stderr: Option<String>,
    /// The end of an interactive case: `<` to the program, `>` from it.
    pub dialogue: Option<String>,
    /// A checker's message that is not for students.
    pub staff_message: Option<String>,
    pub clues: Vec<Clue>,
    /// How much text was dropped, in a class, because earlier failures show enough.
    pub omitted_bytes: usize,
}

impl Detail {
    /// That of the output, and then those of the other parts.
    pub fn differences(&self) -> impl Iterator<Item = &Difference> {
        let of_parts = self.parts.iter().flat_map(|part| &part.difference);
        self.difference.iter().chain(of_parts)
    }

    /// The digests of what was expected and of what was printed, for a wrong output.
    pub fn digests(&self) -> Option<Digests<'_>> {
        self.clues.iter().find_map(|clue| match clue {
            Clue::Digests { expected, actual } => Some(Digests { expected, actual }),
            _ => None,
        })
    }
}

pub struct Digests<'a> {
    pub expected: &'a str,
    pub actual: &'a str,
}

/// Standard error or a written file that is not as expected.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct WrongPart {
    /// `None` for standard error.
    pub file: Option<String>,
    pub message: String,
    /// A file that is not text has none.
    pub difference: Option<Difference>,
}

impl WrongPart {
    pub fn name(&self) -> &str {
        self.file.as_deref().unwrap_or("standard error")
    }

    /// Its name, and what is wrong with it.
    pub fn heading(&self) -> String {
        format!("{}: {}", self.name(), self.message)
    }
}

/// The lines around the first difference.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Difference {
    /// Where the program's output first differs, both from 1.
    pub line: u64,
    pub column: u64,
    pub expected: Excerpt,
    pub actual: Excerpt,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Excerpt {
    pub first_line: u64,
    pub lines: Vec<String>,
    /// The text goes on after these lines.
    pub cut: bool,
}

/// Something seen on one failing case. Hints are drawn from the clues of all cases together.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Clue {
    NoOutput,
    /// Only the white space differs.
    WhiteSpace,
    /// Only the letter case differs.
    LetterCase,
    /// The answer is there, among other text.
    ExtraOutput,
    /// The output is one whole number, this far from the answer.
    OffBy(i64),
    /// Short digests, which tell whether two cases expect or print the same.
    Digests {
        expected: String,
        actual: String,
    },
    DeepStack,
    HeapExhausted,
    /// It ran out of time without computing.
    Idle,
    /// It and the interactor waited for each other.
    Deadlock,
    NoOutputFile,
    Exception(Exception),
    /// The output would pass under this rule.
    PassesWith(LooserRule),
}

/// A setting in `[compare]` that lets more outputs pass.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum LooserRule {
    Tokens,
    IgnoreCase,
    Contains,
    Numbers,
}

impl LooserRule {
    /// Those that give up the least come first.
    pub const ALL: [Self; 4] = [
        Self::Tokens,
        Self::IgnoreCase,
        Self::Contains,
        Self::Numbers,
    ];
}

/// An exception that nothing caught. Of one that wraps another, it is the first cause.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Exception {
    pub name: String,
    /// On one line.
    pub message: Option<String>,
    /// The innermost place in the program's own files. After a stack overflow, the one that recurs.
    pub place: Option<Place>,
    pub pointer: Option<Pointer>,
}

/// Where in its line a runtime says that an exception arose, in characters from 0.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Pointer {
    Column(usize),
    /// It is counted from the line's first word.
    Stretch {
        start: usize,
        end: usize,
    },
}

/// A line of a source file, under the name that its author gave it.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Place {
    pub file: String,
    pub line: u32,
}
