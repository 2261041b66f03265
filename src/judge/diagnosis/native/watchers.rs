//! Reads the first report of a sanitizer or of valgrind as a finding.
//!
//! A program can write such a report itself. So all text that is taken from one goes into a field
//! that `Fault::without_values` drops.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::finding::Finding;
use crate::judge::rules::OwnSources;
use crate::judge::rules::reports::{announced_fault, first_stack, own_place};
use crate::model::results::{Fault, MemoryFaultKind, Place, Unset};
use crate::text::{self, pattern};

/// An exception's message is shown whole, unless it is a dump of data.
const MESSAGE_COLUMNS: usize = 400;
/// A stack that holds one line this often is a recursion.
const FEWEST_RECURSIVE_CALLS: usize = 5;

static UNDEFINED: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(.+:\d+):(\d+): runtime error: (.+)"));
static INDEX: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^index (-?\d+) out of bounds for type '[^\['(]*\[(\d+)\]"));
static CALCULATION: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"overflow: (-?\d{1,20} [-+*] -?\d{1,20}) cannot"));
static THROWN: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"terminate called after throwing an instance of '(.{1,200})'(?:\n +what\(\): +(.+))?")
});
static LIBRARY_ASSERTION: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?:Assertion '|: assertion )(.+) failed"));
/// A frame of a function that reads a string up to its NUL.
static READS_STRING: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"[ _](?:str(?:n?len|cpy|cat|cmp|chr|str|dup)|f?puts|printf_common)\b")
});
static NEAR_NULL: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?:unknown address|Address) 0x0*[0-9a-f]{1,3} "));

/// A tool's report, from its first line to the end of standard error.
struct Report<'t> {
    lines: &'t [&'t str],
    /// What the program and its library wrote before it.
    before: &'t [&'t str],
    sources: &'t OwnSources,
}

/// The fault in the first report of `stderr`, if the student's code has a part in it.
pub fn first_finding(stderr: &str, sources: &OwnSources) -> Option<Finding> {
    let lines: Vec<&str> = stderr.lines().collect();
    let start = lines.iter().position(|line| is_headline(line))?;
    let (before, lines) = lines.split_at(start);
    Report {
        lines,
        before,
        sources,
    }
    .finding()
}

fn is_headline(line: &str) -> bool {
    let others = [
        "ERROR: AddressSanitizer",
        "uninitialised",
        "Integer divide by zero",
    ];
    UNDEFINED.is_match(line)
        || announced_fault(line).is_some()
        || (line.contains("==") && others.iter().any(|words| line.contains(words)))
}

impl Report<'_> {
    fn finding(&self) -> Option<Finding> {
        let headline = self.lines[0];
        let innermost = self.own_places(self.lines).into_iter().next();
        if let Some(found) = UNDEFINED.captures(headline) {
            let fault = undefined_behaviour(&found[3])?;
            return Some(match own_place(&format!(" {}", &found[1]), self.sources) {
                Some(place) => Finding {
                    fault,
                    place,
                    column: found[2].parse().ok(),
                },
                None => Finding::new(fault, innermost?),
            });
        }
        if headline.contains("uninitialised") {
            return self.uninitialised(innermost);
        }
        if headline.contains("stack-overflow") {
            return self.stack_overflow();
        }
        let fault = match announced_fault(headline) {
            Some(MemoryFaultKind::InvalidAccess) => self.bad_access(),
            Some(MemoryFaultKind::InvalidFree) => Fault::BadFree,
            _ if headline.contains("ABRT") => abort(&self.before.join("\n"))?,
            _ if headline.contains("divide by zero") => Fault::DivisionByZero,
            _ if headline.contains("negative-size-param") => Fault::OutOfBounds,
            _ => return None,
        };
        Some(Finding::new(fault, innermost?))
    }

    fn own_places(&self, lines: &[&str]) -> Vec<Place> {
        let stack = first_stack(lines).into_iter();
        stack
            .filter_map(|frame| own_place(frame, self.sources))
            .collect()
    }

    fn is_in_string_function(&self) -> bool {
        let stack = first_stack(self.lines).into_iter();
        let mut library = stack.take_while(|frame| own_place(frame, self.sources).is_none());
        library.any(|frame| READS_STRING.is_match(frame))
    }

    fn bad_access(&self) -> Fault {
        let says = |words: &str| self.lines.iter().any(|line| line.contains(words));
        if self.lines[0].contains("-use-after-") || says(" free'd") && says("inside a block") {
            Fault::Dangling
        } else if self.lines.iter().any(|line| NEAR_NULL.is_match(line)) {
            Fault::NullPointer
        } else if says("SEGV on") || says("is not stack'd") {
            Fault::BadAddress
        } else if (says("READ of") || says("Invalid read")) && self.is_in_string_function() {
            Fault::UnendedString
        } else {
            Fault::OutOfBounds
        }
    }

    /// The stack ends wherever it happens to, so the line is the one that it holds most often.
    fn stack_overflow(&self) -> Option<Finding> {
        let places = self.own_places(self.lines);
        let calls = |place: &Place| places.iter().filter(|it| *it == place).count();
        let place = places.iter().rev().max_by_key(|place| calls(place))?;
        let is_recursion = calls(place) >= FEWEST_RECURSIVE_CALLS;
        Some(Finding::new(
            Fault::StackOverflow { is_recursion },
            place.clone(),
        ))
    }

    fn uninitialised(&self, used: Option<Place>) -> Option<Finding> {
        let origin = self
            .lines
            .iter()
            .position(|it| it.contains("was created by"));
        let origin = origin.map_or(&[][..], |start| &self.lines[start..]);
        let made = self.own_places(origin).into_iter().next();
        let Some(used) = used else {
            return Some(Finding::new(
                Fault::Uninitialised(Unset::UsedElsewhere),
                made?,
            ));
        };
        if self.is_in_string_function() {
            return Some(Finding::new(Fault::UnendedString, used));
        }
        let unset = match made.filter(|made| made.file == used.file) {
            Some(made) if origin[0].contains("heap") => Unset::Allocated { on: made.line },
            Some(made) => Unset::Local {
                function_on: made.line,
            },
            None => Unset::Unknown,
        };
        Some(Finding::new(Fault::Uninitialised(unset), used))
    }
}

fn undefined_behaviour(message: &str) -> Option<Fault> {
    let says = |words: &str| message.contains(words);
    Some(if says("out of bounds") {
        index_and_length(message).unwrap_or(Fault::OutOfBounds)
    } else if says("division by zero") {
        Fault::DivisionByZero
    } else if says("cannot be represented") {
        Fault::Overflow {
            calculation: CALCULATION.captures(message).map(|it| it[1].to_owned()),
            is_widest_type: !says("'int'"),
        }
    } else if says("outside the range of representable") {
        Fault::Conversion
    } else if says("shift exponent") {
        Fault::Shift
    } else if says("null pointer") {
        Fault::NullPointer
    } else if says("end of a value-returning function") {
        Fault::NoReturn { function: None }
    } else {
        return None;
    })
}

fn index_and_length(message: &str) -> Option<Fault> {
    let found = INDEX.captures(message)?;
    Some(Fault::Index {
        index: found[1].parse().ok()?,
        length: found[2].parse().ok()?,
    })
}

/// Why a program aborted, by the last words of its library.
fn abort(stderr: &str) -> Option<Fault> {
    if let Some(found) = THROWN.captures(stderr) {
        return Some(Fault::Thrown {
            name: Some(found[1].to_owned()),
            message: found
                .get(2)
                .map(|it| text::clip(it.as_str(), MESSAGE_COLUMNS).into_owned()),
        });
    }
    let Some(found) = LIBRARY_ASSERTION.captures(stderr) else {
        return stderr
            .contains("Assertion `")
            .then_some(Fault::FailedAssertion);
    };
    Some(if found[1].contains("empty()") {
        Fault::EmptyContainer
    } else if found[1].contains("size()") {
        Fault::OutOfBounds
    } else {
        Fault::LibraryMisuse
    })
}
