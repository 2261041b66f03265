//! Looking for the signs of every family in a trace.

use super::family::{self, Texts, TraceSigns};

pub fn signs(kind: fn(TraceSigns) -> Texts) -> impl Iterator<Item = &'static str> {
    family::collect(move |family| kind(family.trace_signs()))
}

pub fn has_sign(text: &str, kind: fn(TraceSigns) -> Texts) -> bool {
    signs(kind).any(|sign| text.contains(sign))
}

/// Whether `line` starts a trace that lists the innermost call last.
pub fn is_heading(line: &str) -> bool {
    signs(|signs| signs.innermost_last).any(|heading| line.strip_suffix(':') == Some(heading))
}
