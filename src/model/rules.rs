//! The rules that a run is held to.

use std::time::Duration;

use clap::ValueEnum;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What one run of a program may use.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Limits {
    /// CPU time of the whole process tree.
    pub time: Duration,
    /// `None` follows the time limit.
    pub wall: Option<Duration>,
    /// Peak resident bytes.
    pub memory: u64,
    /// Bytes of output.
    pub output: u64,
}

impl Limits {
    /// The limit on the wall clock. Unless it is set, it leaves room to wait on a busy machine.
    pub fn wall(&self) -> Duration {
        self.wall.unwrap_or(self.time * 2 + Duration::from_secs(1))
    }

    /// The CPU time at which a program is stopped. That is a little past its limit, so that a
    /// narrow miss can be told from an endless loop.
    pub fn stop_time(&self) -> Duration {
        self.time + self.time / 4
    }
}

#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, ValueEnum,
)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    /// Trailing blanks, trailing empty lines and CRLF do not count
    #[default]
    Lines,
    /// No white space counts
    Tokens,
    /// Every byte counts
    Exact,
    /// The expected lines appear in order, with anything around them
    Contains,
    /// The expected text is a pattern that the output holds
    Regex,
    /// Only the numbers count, in order
    Numbers,
}

impl Mode {
    /// Whether a right output may hold text that the expected one lacks.
    pub fn is_loose(self) -> bool {
        self.is_search() || self == Self::Numbers
    }

    /// Whether the expected text is only a part or a description of a right output, so that a
    /// right output cannot stand in for it.
    pub fn is_search(self) -> bool {
        matches!(self, Self::Contains | Self::Regex)
    }
}

/// When an output counts as equal to the expected one.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub struct Comparison {
    pub mode: Mode,
    pub ignore_case: bool,
    pub absolute_tolerance: Option<f64>,
    pub relative_tolerance: Option<f64>,
    /// As in Kattis's default validator: a NUL ends a token's text, and a number is what `scanf`
    /// takes for one.
    pub reads_like_c: bool,
    /// As in GitHub Classroom: both texts are trimmed, `contains` looks for the expected text in
    /// one piece and also inside words, and a pattern's `^` and `$` are the ends of the output.
    pub reads_like_classroom: bool,
    /// As on testcase.ac: in the mode `lines`, a line break and one space are the same.
    pub joins_lines: bool,
    /// Takes the place of the mode `lines`.
    pub dialect: Option<Dialect>,
}

/// Another judge's built-in comparison. All but the first are DMOJ's.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub enum Dialect {
    /// CMS's: each line has the same tokens, and blank lines count except at the end.
    WhiteDiff,
    /// The same, but no blank line counts.
    Standard,
    /// The same, but a line of blanks counts where an empty one does not.
    Floats,
    /// Every byte counts, once the answer's line endings are mended.
    Identical,
    /// The same, except for white space at the end of a line.
    Stripped,
    /// The same, and empty lines do not count.
    StrippedFiltered,
    SortedLines,
    SortedTokens,
}

impl Comparison {
    pub fn has_tolerance(&self) -> bool {
        self.absolute_tolerance.is_some() || self.relative_tolerance.is_some()
    }

    /// Whether `got` is within either tolerance of `wanted`.
    pub fn tolerates(&self, wanted: f64, got: f64) -> bool {
        let error = (wanted - got).abs();
        self.absolute_tolerance.is_some_and(|bound| error <= bound)
            || self
                .relative_tolerance
                .is_some_and(|bound| error <= bound * wanted.abs())
    }
}

/// Whose data a student's feedback shows.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Reveal {
    #[default]
    Samples,
    All,
    None,
}

impl Reveal {
    /// Whether students see a case of this kind.
    pub(crate) fn shows(self, is_sample: bool) -> bool {
        match self {
            Self::All => true,
            Self::Samples => is_sample,
            Self::None => false,
        }
    }
}

/// How far a program was shut off from the machine.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Isolation {
    None,
    Partial,
    Full,
}

impl Isolation {
    /// The level as settings, flags and reports spell it.
    pub fn name(self) -> &'static str {
        match self {
            Self::None => "none",
            Self::Partial => "partial",
            Self::Full => "full",
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema, ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum DiffStyle {
    Unified,
    SideBySide,
    None,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema, ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Show {
    /// The few smallest failures in full, and a list of the rest
    Failures,
    /// Every case, and every failure in full
    All,
    /// Only the last line
    Summary,
}

/// How a report looks.
#[derive(Debug, Clone, Copy)]
pub struct Presentation {
    pub diff: DiffStyle,
    /// Equal lines around a difference.
    pub context: usize,
    pub show: Show,
}

impl Default for Presentation {
    fn default() -> Self {
        Self {
            diff: DiffStyle::Unified,
            context: 3,
            show: Show::Failures,
        }
    }
}
