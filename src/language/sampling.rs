//! Reading what a sampler wrote, and finding the loops that its lines lie in.
//!
//! Every sampler writes its stacks as Python's `faulthandler` does, the innermost frame first:
//!
//! ```text
//! Stack
//!   File "a.py", line 7
//!   0x401136
//! ```
//!
//! The heading is `Safepoint` where the runtime stops only at calls and at the turns of loops.

use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::sync::LazyLock;

use regex_lite::Regex;

use super::Language;
use super::family::samplers::{Attachment, Sampler};
use crate::model::results::Place;
use crate::text;

/// The file that a sampler writes in the working folder.
pub const SAMPLES_FILE: &str = "gradekit_samples";
const TAB_WIDTH: usize = 4;

/// Where a program was at one moment.
#[derive(Debug, Clone, PartialEq)]
pub struct Sample {
    /// The innermost first.
    pub frames: Vec<Place>,
    /// The first frame is where the time went. Otherwise it is only in the same loop.
    pub is_exact: bool,
}

impl Language {
    /// Its family's sampler, if that suits its commands.
    pub fn sampler(&self) -> Option<Sampler> {
        let sampler = self.family().sampler()?;
        let fits = match sampler.attachment {
            Attachment::Linked { .. } => self.run() == ["{binary}"],
            Attachment::Loaded { start, .. } => self.run().last().is_some_and(|it| it == start),
        };
        fits.then_some(sampler)
    }

    /// The lines of each loop in `text`, an inner loop before the one around it.
    pub fn loops(&self, text: &str) -> Vec<RangeInclusive<u32>> {
        static HEAD: LazyLock<Regex> = LazyLock::new(|| text::pattern(r"\b(for|while|do)\b"));
        static TAIL: LazyLock<Regex> = LazyLock::new(|| text::pattern(r"^\s*\}\s*while\b"));
        let code = self.family().syntax().only_code(text);
        let lines: Vec<_> = code.lines().collect();
        let mut loops = Vec::new();
        for (index, line) in lines.iter().enumerate().rev() {
            if HEAD.is_match(line) && !TAIL.is_match(line) {
                let first = index as u32 + 1;
                loops.push(first..=first + body_length(line, &lines[index + 1..]) as u32);
            }
        }
        loops
    }
}

/// How many of the lines `below` a loop's `head` belong to it: as its braces say, or else its
/// indentation.
fn body_length(head: &str, below: &[&str]) -> usize {
    let opened = |line: &str| line.matches('{').count() as i64 - line.matches('}').count() as i64;
    let mut depth = opened(head);
    let mut length = 0;
    for (index, line) in below.iter().enumerate() {
        if line.trim().is_empty() {
            continue;
        }
        let opens_body = length == 0 && line.trim_start().starts_with('{');
        if depth <= 0 && !opens_body && indentation(line) <= indentation(head) {
            break;
        }
        length = index + 1;
        let was_open = depth > 0;
        depth += opened(line);
        if was_open && depth <= 0 && indentation(line) <= indentation(head) {
            break;
        }
    }
    length
}

fn indentation(line: &str) -> usize {
    let blanks = line.chars().take_while(|it| it.is_whitespace());
    blanks
        .map(|it| if it == '\t' { TAB_WIDTH } else { 1 })
        .sum()
}

/// The addresses in a sampler's file, one on each line, for the resolver.
pub fn sampled_addresses(written: &str) -> String {
    let mut addresses: Vec<_> = written.lines().map(str::trim).collect();
    addresses.retain(|line| address(line).is_some());
    addresses.sort_unstable();
    addresses.dedup();
    addresses.join("\n") + "\n"
}

fn address(line: &str) -> Option<u64> {
    u64::from_str_radix(line.trim().strip_prefix("0x")?, 16).ok()
}

/// The samples in a sampler's file. `resolved` is what the resolver said of its addresses.
pub fn read_samples(written: &str, resolved: &str) -> Vec<Sample> {
    static FRAME: LazyLock<Regex> = LazyLock::new(|| text::pattern(r#"File "(.*)", line (\d+)"#));
    let places = resolved_places(resolved);
    let mut samples: Vec<Sample> = Vec::new();
    for line in written.lines() {
        if !line.starts_with(' ') {
            samples.push(Sample {
                frames: Vec::new(),
                is_exact: line != "Safepoint",
            });
        } else if let Some(sample) = samples.last_mut() {
            match address(line).and_then(|it| places.get(&it)) {
                Some(inlined) => sample.frames.extend_from_slice(inlined),
                None => sample.frames.extend(place(&FRAME, line)),
            }
        }
    }
    samples
}

/// An address has a place for each function that was inlined there.
fn resolved_places(resolved: &str) -> HashMap<u64, Vec<Place>> {
    static PLACE: LazyLock<Regex> = LazyLock::new(|| text::pattern(r"^(.*):(\d+)"));
    let mut places: HashMap<u64, Vec<Place>> = HashMap::new();
    let mut current = 0;
    for line in resolved.lines() {
        match address(line) {
            Some(next) => current = next,
            None => places
                .entry(current)
                .or_default()
                .extend(place(&PLACE, line)),
        }
    }
    places
}

fn place(pattern: &Regex, line: &str) -> Option<Place> {
    let found = pattern.captures(line)?;
    Some(Place {
        file: unescaped(&found[1]),
        line: found[2].parse().ok()?,
    })
}

/// `faulthandler` writes what is not ASCII in a file's name as an escape.
fn unescaped(name: &str) -> String {
    static ESCAPE: LazyLock<Regex> =
        LazyLock::new(|| text::pattern(r"\\(x[0-9a-f]{2}|u[0-9a-f]{4}|U[0-9a-f]{8})"));
    let character = |found: &regex_lite::Captures<'_>| {
        let code = u32::from_str_radix(&found[1][1..], 16).ok();
        String::from_iter(code.and_then(char::from_u32))
    };
    ESCAPE.replace_all(name, character).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::built_in;

    #[test]
    fn a_loop_ends_with_its_braces_or_its_indentation() {
        for (language, text, loops) in [
            ("c", "for (;;) {\na;\nb;\n}\n  c;", vec![(1, 4)]),
            ("c", "while (a)\n{\n  b;\n}\nc;", vec![(1, 4)]),
            (
                "c",
                "for (;;)\n  for (;;)\n    a;\nb;",
                vec![(2, 3), (1, 3)],
            ),
            ("c", "do {\n  a;\n} while (b);\nc;", vec![(1, 3)]),
            ("c", "// for\nputs(\"while\");", vec![]),
            ("python", "while a:\n  b\n\n# c\n  d\ne", vec![(1, 5)]),
        ] {
            let found = built_in(language).loops(text);
            let found: Vec<_> = found.into_iter().map(|it| it.into_inner()).collect();
            assert_eq!(found, loops, "{text}");
        }
    }

    #[test]
    fn a_frame_is_a_line_or_an_address_with_all_that_is_inlined_there() {
        let written = "Stack\n  0x1f\n  0x2\nSafepoint\n  File \"\\xe9.py\", line 3 in f\n";
        let resolved = "0x001f\nv.h:9 (discriminator 2)\na.c:4\n0x0002\n??:?\n";
        let describe = |sample: &Sample| {
            let frames = sample.frames.iter();
            let frames: Vec<_> = frames
                .map(|it| format!("{}:{}", it.file, it.line))
                .collect();
            format!("{} {}", sample.is_exact, frames.join(" "))
        };
        let found: Vec<_> = read_samples(written, resolved)
            .iter()
            .map(describe)
            .collect();
        assert_eq!(found, ["true v.h:9 a.c:4", "false é.py:3"]);
    }
}
