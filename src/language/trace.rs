//! Reading what a program wrote to standard error: its stack trace, and what that says of a crash.
//!
//! A script or a user's command can start any runtime, so the signs of every family count for
//! every program.

use regex_lite::Regex;

use super::Language;
use super::family::{self, Texts, TraceSigns};
use crate::model::results::{Exception, Place};
use crate::text;

/// A program chooses this name, so it is cut to what fits a line of a report.
const LONGEST_EXCEPTION_NAME: usize = 80;

/// What a program's standard error says. These are facts, and no verdict: a program that
/// succeeded may have printed any of them.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Trace {
    /// All of it, with control characters escaped and under its author's own file names.
    pub text: String,
    /// The same without the runtime's own frames and without repeated lines.
    pub shown: String,
    pub exception: Option<Exception>,
    /// The runtime ran out of heap.
    pub heap_is_full: bool,
    pub stack_overflowed: bool,
    /// A thread ended with an uncaught exception, after which some runtimes still exit with 0.
    pub thread_died: bool,
    /// It holds a real stack trace, and not only a message that looks like an exception's name.
    pub has_crashed: bool,
}

fn signs(kind: fn(TraceSigns) -> Texts) -> impl Iterator<Item = &'static str> {
    family::collect(move |family| kind(family.trace_signs()))
}

fn has_sign(text: &str, kind: fn(TraceSigns) -> Texts) -> bool {
    signs(kind).any(|sign| text.contains(sign))
}

impl Trace {
    /// Reads `text`. `own_files` are the names that it may call the program's source files.
    pub fn read(text: String, language: Option<&Language>, own_files: &[String]) -> Self {
        if text.is_empty() {
            return Self::default();
        }
        let exception = language.and_then(|language| exception(&text, language, own_files));
        let has_own_frame = exception.as_ref().is_some_and(|it| it.place.is_some());
        Self {
            shown: without_noise(&text),
            heap_is_full: language.is_some_and(|language| heap_is_full(&text, language)),
            stack_overflowed: has_sign(&text, |signs| signs.stack_overflow),
            thread_died: language.is_some() && text.lines().any(reports_dead_thread),
            has_crashed: has_own_frame || text.lines().any(is_heading),
            exception,
            text,
        }
    }
}

fn reports_dead_thread(line: &str) -> bool {
    signs(|signs| signs.dead_thread).any(|sign| line.starts_with(sign))
}

fn is_heading(line: &str) -> bool {
    signs(|signs| signs.innermost_last).any(|heading| line.strip_suffix(':') == Some(heading))
}

fn heap_is_full(text: &str, language: &Language) -> bool {
    let Some(pattern) = &language.table.out_of_memory else {
        return false;
    };
    Regex::new(pattern).is_ok_and(|pattern| pattern.is_match(text))
}

/// Endless recursion repeats one line, which would push all others out of sight.
fn without_noise(text: &str) -> String {
    let mut lines: Vec<_> = text
        .lines()
        .filter(|line| !has_sign(line, |signs| signs.hidden_frame))
        .collect();
    lines.dedup();
    lines.join("\n").trim_end().to_owned()
}

fn exception(text: &str, language: &Language, own_files: &[String]) -> Option<Exception> {
    let pattern = Regex::new(language.table.exception.as_ref()?).ok()?;
    let name = text
        .lines()
        .rev()
        .find_map(|line| pattern.captures(line)?.get(1))?;
    let mut places = text
        .lines()
        .filter(|line| !has_sign(line, |signs| signs.library_frame))
        .filter_map(|line| own_files.iter().find_map(|file| place_in(line, file)));
    let place = if has_sign(text, |signs| signs.innermost_last) {
        places.next_back()
    } else {
        places.next()
    };
    Some(Exception {
        name: text::clip(name.as_str(), LONGEST_EXCEPTION_NAME).into(),
        place,
    })
}

/// Where a frame points into `file`, and not into a library's file of that name.
fn place_in(frame: &str, file: &str) -> Option<Place> {
    let (before, after) = frame.split_once(file)?;
    if !before.is_empty() && !before.ends_with(['"', '(', ' ', '\t']) {
        return None;
    }
    let after = after
        .strip_prefix("\", line ")
        .or(after.strip_prefix(':'))?;
    let digits = after.split(|it: char| !it.is_ascii_digit()).next()?;
    Some(Place {
        file: file.to_owned(),
        line: digits.parse().ok()?,
    })
}

/// The lines of a compiler's output that help its user, from the first error on.
pub fn compiler_errors(output: &str) -> String {
    /// Up to this many lines before the first error say where it is. More are warnings, which
    /// would crowd it out.
    const LONGEST_PREAMBLE: usize = 4;
    let is_runtimes_frame = |line: &str| {
        line.trim_start().starts_with("at ") && has_sign(line, |signs| signs.compiler_frame)
    };
    let lines: Vec<_> = output
        .lines()
        .filter(|line| !is_runtimes_frame(line))
        .collect();
    let first_error = lines
        .iter()
        .position(|line| has_sign(line, |signs| signs.compile_error));
    match first_error {
        Some(first) if first > LONGEST_PREAMBLE => lines[first..].join("\n"),
        _ => lines.join("\n"),
    }
}

/// A line of standard error that complains of a file that is not there.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct MissingFile<'a> {
    pub line: &'a str,
}

impl<'a> MissingFile<'a> {
    /// The last such complaint in `stderr`.
    pub fn find(stderr: &'a str) -> Option<Self> {
        let line = stderr
            .lines()
            .rfind(|line| has_sign(line, |signs| signs.missing_file))?;
        Some(Self { line })
    }

    /// Whether it names the file at `path`, or names no file at all.
    pub fn may_be_about(&self, path: &str) -> bool {
        let base_name = path.rsplit(['/', '\\']).next().unwrap_or(path);
        self.line.contains(base_name)
            || has_sign(self.line, |signs| signs.nameless_complaint)
            || !self.line.contains(['"', '\'', '('])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::Languages;

    fn read(language: &str, file: &str, text: &str) -> Trace {
        let languages = Languages::built_in();
        Trace::read(text.into(), languages.get(language), &[file.into()])
    }

    #[test]
    fn the_innermost_own_frame_is_the_place_of_an_exception() {
        let python = "Traceback (most recent call last):\n  File \"a.py\", line 9, in <module>\n  \
                      File \"a.py\", line 3, in f\n  File \"/usr/lib/a.py\", line 70\nKeyError: 1";
        let java = "Exception in thread \"main\" java.lang.Error\n\tat java.base/x.A.f(A.java:70)\n\
                    \tat A.f(A.java:3)\n\tat A.main(A.java:9)";
        let node = "TypeError: no\n    at f (a.js:3:1)\n    at g (a.js:9:1)";
        let rust = "thread 'main' panicked at a.rs:3:5:\nboom";
        for (language, file, text, name) in [
            ("python", "a.py", python, "KeyError"),
            ("java", "A.java", java, "java.lang.Error"),
            ("javascript", "a.js", node, "TypeError"),
            ("rust", "a.rs", rust, "panic"),
        ] {
            let place = Some(Place {
                file: file.into(),
                line: 3,
            });
            let name = name.into();
            let found = read(language, file, text).exception;
            assert_eq!(found, Some(Exception { name, place }), "{language}");
        }
    }

    #[test]
    fn a_message_that_only_looks_like_an_exception_is_no_crash() {
        assert!(!read("python", "a.py", "ValueError: 3 is not 4").has_crashed);
    }

    #[test]
    fn a_traceback_is_a_crash_even_from_a_script_of_no_language() {
        let text = "Traceback (most recent call last):\nKeyError: 1";
        assert!(Trace::read(text.into(), None, &[]).has_crashed);
    }

    #[test]
    fn a_full_heap_is_told_by_the_languages_own_pattern() {
        assert!(read("python", "a.py", "MemoryError").heap_is_full);
        assert!(!read("java", "A.java", "MemoryError").heap_is_full);
    }

    #[test]
    fn a_dead_thread_is_reported_at_the_start_of_a_line() {
        assert!(read("java", "A.java", "x\nException in thread \"t\" E").thread_died);
        assert!(!read("java", "A.java", "no Exception in thread").thread_died);
    }

    #[test]
    fn hidden_frames_and_repeats_are_not_shown() {
        let text = "RangeError\n at f\n at f\n at run (node:internal/main:1)\n\n";
        assert_eq!(read("javascript", "a.js", text).shown, "RangeError\n at f");
    }

    #[test]
    fn a_complaint_is_about_the_file_that_it_names_or_about_any() {
        for (stderr, is_about_it) in [
            ("FileNotFoundError: No such file: 'in.txt'", true),
            ("FileNotFoundError: No such file: 'other.dat'", false),
            ("Os { code: 2, message: \"No such file\" }", true),
            ("fopen: No such file or directory", true),
        ] {
            let complaint = MissingFile::find(stderr).unwrap();
            assert_eq!(complaint.may_be_about("data/in.txt"), is_about_it);
        }
    }

    #[test]
    fn many_warnings_give_way_to_the_first_error() {
        let warnings = |count| "a.c:1: warning: unused\n".repeat(count);
        let error = "a.c:9: error: no";
        assert_eq!(compiler_errors(&(warnings(5) + error)), error);
        assert_eq!(compiler_errors(&(warnings(4) + error)), warnings(4) + error);
    }
}
