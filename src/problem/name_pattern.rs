//! Patterns that choose cases and solutions by their `/`-separated names.

use std::path::Path;

use globset::{GlobBuilder, GlobMatcher};

use crate::text;

/// Matches a name, or a folder that it lies in. A pattern always matches its own text, even where
/// that is not a valid glob.
#[derive(Debug, Clone)]
pub struct NamePattern {
    text: String,
    glob: Option<GlobMatcher>,
}

impl NamePattern {
    /// A pattern whose `*` also matches `/`.
    pub fn new(pattern: &str) -> Self {
        Self::build(pattern, false)
    }

    /// A pattern whose `*` stops at `/`.
    pub fn within_folders(pattern: &str) -> Self {
        Self::build(pattern, true)
    }

    fn build(pattern: &str, star_stops_at_slash: bool) -> Self {
        let text = text::name_of(pattern.trim_end_matches('/'));
        let glob = GlobBuilder::new(&with_trimmed_choices(&text))
            .empty_alternates(true)
            .literal_separator(star_stops_at_slash)
            .build();
        Self {
            glob: glob.ok().map(|glob| glob.compile_matcher()),
            text,
        }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn matches(&self, name: &str) -> bool {
        Path::new(name).ancestors().any(|path| {
            path == Path::new(&self.text)
                || self.glob.as_ref().is_some_and(|glob| glob.is_match(path))
        })
    }
}

/// `pattern` without the spaces around the choices in its braces, as in `{a, b}`.
fn with_trimmed_choices(pattern: &str) -> String {
    let mut trimmed = String::new();
    let mut depth = 0_usize;
    for piece in pattern.split_inclusive(['{', ',', '}']) {
        let text = piece.trim_end_matches(['{', ',', '}']);
        let mark = &piece[text.len()..];
        trimmed += if depth > 0 { text.trim() } else { text };
        trimmed += mark;
        match mark {
            "{" => depth += 1,
            "}" => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    trimmed
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_matches_a_name_or_a_folder_above_it() {
        for (pattern, name, matches) in [
            ("secret/1", "secret/1", true),
            ("secret/1", "secret/10", false),
            ("secret", "secret/large/1", true),
            ("secret/", "secret/1", true),
            ("sec", "secret/1", false),
            ("large", "secret/large/1", false),
            ("secret/?", "secret/7", true),
            ("{small,large}", "large/1", true),
            ("{small, large}", "large/1", true),
            ("*{ 4 }{ 2 }", "secret/42", true),
            ("*{ 4 }{ 2 }", "secret/43", false),
            ("{,1}0", "0", true),
            ("{a b, c}, d", "a b, d", true),
        ] {
            let found = NamePattern::new(pattern).matches(name);
            assert_eq!(found, matches, "{pattern} on {name}");
        }
    }

    #[test]
    fn only_one_kind_of_star_crosses_folders() {
        assert!(NamePattern::new("*-big").matches("secret/1-big"));
        assert!(!NamePattern::within_folders("*-big").matches("secret/1-big"));
        assert!(NamePattern::within_folders("*/*-big").matches("secret/1-big"));
    }

    #[test]
    fn a_pattern_matches_its_own_text() {
        for text in ["a[1", "a[1]", "a{b"] {
            assert!(NamePattern::new(text).matches(text), "{text}");
        }
    }
}
