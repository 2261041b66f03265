//! The well-known mistakes of each language, as data. `judge/hints` holds them against a submission.

use std::sync::LazyLock;

use regex_lite::Regex;
use serde::{Deserialize, Deserializer, de};

/// The tables of `mistakes.toml`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Mistakes {
    pub compile_error: Vec<Mistake>,
    pub cause: Vec<Mistake>,
    pub symptom: Vec<Mistake>,
}

/// It fits a submission where all the signs that it names are there.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Mistake {
    /// The hint's code, which scripts may rely on.
    pub code: String,
    pub advice: String,
    /// The family of languages that it is limited to.
    pub family: Option<String>,
    /// In the compiler's errors, with plain quotes for curly ones.
    pub compiler_says: Option<Pattern>,
    /// The compiler names the place at most this many lines above those words.
    #[serde(default)]
    pub place_above: usize,
    /// In the standard error of some failing case.
    pub a_failure_says: Option<Pattern>,
    /// In that of every failing case.
    pub every_failure_says: Option<Pattern>,
    /// Some case ends with an exit code other than 0, and says nothing.
    #[serde(default)]
    pub a_failure_exits_silently: bool,
    /// Some case breaks the memory limit, and not by filling a runtime's heap.
    #[serde(default)]
    pub a_failure_runs_out_of_memory: bool,
    /// A function calls itself. The hint is about that call, unless a trace shows the line.
    #[serde(default)]
    pub recurses: bool,
    /// In a source file, outside its comments. The hint marks its group, or else all of it.
    pub code_has: Option<Pattern>,
    /// Text that is nowhere in that same file.
    pub source_lacks: Option<String>,
}

/// A regular expression.
pub struct Pattern(pub Regex);

impl<'de> Deserialize<'de> for Pattern {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        Regex::new(&text).map(Self).map_err(de::Error::custom)
    }
}

/// Read when the first program fails, so that a passing one pays nothing.
pub static MISTAKES: LazyLock<Mistakes> = LazyLock::new(|| {
    toml::from_str(include_str!("mistakes.toml")).expect("the built-in mistakes are valid")
});
