//! Reading what a program wrote to standard error: its stack trace, and what that says of a crash.
//!
//! A script or a user's command can start any runtime, so the signs of every family count for
//! every program.

use regex_lite::Regex;

use super::trace_signs::{has_sign, is_heading, signs};
use super::{Language, exception};
use crate::model::results::Exception;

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

impl Trace {
    /// Reads `text`. `own_files` are the names that it may call the program's source files.
    pub fn read(text: String, language: Option<&Language>, own_files: &[String]) -> Self {
        if text.is_empty() {
            return Self::default();
        }
        let exception = language.and_then(|language| exception::read(&text, language, own_files));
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

/// The lines of standard error that complain of a file that is not there.
#[derive(Debug, Clone, PartialEq)]
pub struct MissingFile {
    lines: Vec<String>,
}

impl MissingFile {
    pub fn find(stderr: &str) -> Option<Self> {
        let lines: Vec<_> = stderr
            .lines()
            .filter(|line| has_sign(line, |signs| signs.missing_file))
            .map(str::to_owned)
            .collect();
        (!lines.is_empty()).then_some(Self { lines })
    }

    /// Whether they name the file at `path`, or name no file at all.
    pub fn may_be_about(&self, path: &str) -> bool {
        let base_name = path.rsplit(['/', '\\']).next().unwrap_or(path);
        let is_nameless = |line: &String| {
            has_sign(line, |signs| signs.nameless_complaint) || !line.contains(['"', '\'', '('])
        };
        self.lines.iter().any(|line| line.contains(base_name)) || self.lines.iter().all(is_nameless)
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
