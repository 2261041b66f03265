//! Regular expressions of our own.

use regex_lite::Regex;

/// Compiles a pattern that stands in the source, and so is known to be valid.
pub fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}
