//! Reading an uncaught exception from a stack trace: its name, its message and the program's line.

use std::ops::Range;
use std::sync::LazyLock;

use regex_lite::Regex;

use super::Language;
use super::trace_signs::{has_sign, is_heading, signs};
use crate::model::results::{Exception, Place, Pointer};
use crate::text::{self, pattern};

/// A program chooses these, so they are cut to what a hint has room for.
const LONGEST_NAME: usize = 80;
const LONGEST_MESSAGE: usize = 400;
/// Some runtimes put a place, its code, carets and an empty line above the exception's name.
const PREAMBLE_LINES: usize = 4;

static NAME: LazyLock<Regex> = LazyLock::new(|| pattern(r"^([\w.$+<>]+)(?::|$)"));
/// What follows a name on its line: perhaps an error code, and then the message.
static AFTER_NAME: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(?: \[\w+\])?:(.*)"));
/// A place and a message, where the name comes last and in brackets.
static BEFORE_NAME: LazyLock<Regex> = LazyLock::new(|| pattern(r":\d+:in .*?': (.*) \($"));
static LINE_AND_COLUMN: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"^(?:", line (\d+)|:(\d+)(?::(\d+))?|\((\d+),\d+\))"#));

/// The line of a trace that names an exception.
struct Header {
    index: usize,
    /// The bytes of that line that are the name.
    name: Range<usize>,
}

/// A line of a trace that points into one of the program's own files.
struct Frame {
    index: usize,
    place: Place,
    /// From 1.
    column: Option<usize>,
}

/// `name`, if it is one of a runtime's own common exceptions, and so not of a program's choosing.
pub fn common_exception(name: &str) -> Option<&'static str> {
    signs(|signs| signs.exceptions).find(|known| *known == name)
}

/// Where a line of a trace or of a compiler's errors points into `file`.
pub fn place_in(line: &str, file: &str) -> Option<Place> {
    Some(frame_in(0, line, file)?.place)
}

/// The last exception in `text`. `own_files` are the names that it may call the program's files.
pub(super) fn read(text: &str, language: &Language, own_files: &[String]) -> Option<Exception> {
    let pattern = Regex::new(language.table.exception.as_ref()?).ok()?;
    let lines: Vec<_> = text.lines().collect();
    let own_frames = |range: Range<usize>| -> Vec<Frame> {
        range
            .filter(|index| !has_sign(lines[*index], |signs| signs.library_frame))
            .filter_map(|index| {
                own_files
                    .iter()
                    .find_map(|file| frame_in(index, lines[index], file))
            })
            .collect()
    };

    // The frames are gathered with the innermost first.
    let (header, frames) = if let Some((heading, header)) = under_heading(&lines, &pattern) {
        let mut frames = own_frames(heading..header.index);
        frames.reverse();
        (header, frames)
    } else {
        let mut header = (0..lines.len())
            .rev()
            .find_map(|index| header_at(&lines, index, &pattern))?;
        let mut frames = own_frames(start_of_report(&lines, header.index)..lines.len());
        for cause in causes(&lines, header.index) {
            // A cause leaves out the frames that it shares with the exception before it.
            let its_own = own_frames(cause.index..lines.len());
            if !its_own.is_empty() {
                frames = its_own;
            }
            header = cause;
        }
        (header, frames)
    };

    let has_overflowed = has_sign(lines[header.index], |signs| signs.stack_overflow);
    let frame = if has_overflowed {
        most_repeated(&frames)
    } else {
        frames.first()
    };
    Some(Exception {
        name: text::clip(&lines[header.index][header.name.clone()], LONGEST_NAME).into(),
        message: message(&lines, &header),
        place: frame.map(|frame| frame.place.clone()),
        pointer: frame.and_then(|frame| pointer(&lines, frame, &frames)),
    })
}

fn header_at(lines: &[&str], index: usize, pattern: &Regex) -> Option<Header> {
    let name = pattern.captures(lines[index])?.get(1)?.range();
    Some(Header { index, name })
}

/// The last heading of a trace that lists its frames first, and the exception under those. Its
/// position tells it, so it may have any name.
fn under_heading(lines: &[&str], pattern: &Regex) -> Option<(usize, Header)> {
    let heading = lines.iter().rposition(|line| is_heading(line))?;
    let mut after_frames = (heading + 1..lines.len()).filter(|index| !is_indented(lines[*index]));
    let header = after_frames.find_map(|index| {
        header_at(lines, index, pattern).or_else(|| header_at(lines, index, &NAME))
    })?;
    Some((heading, header))
}

/// What stands before this line is the program's own logging, which may hold other traces.
fn start_of_report(lines: &[&str], header: usize) -> usize {
    match header.checked_sub(PREAMBLE_LINES) {
        Some(start) if is_carets(lines[start + 2]) => start,
        _ => header,
    }
}

/// The causes of the exception on the line `header`, the first cause last.
fn causes(lines: &[&str], header: usize) -> Vec<Header> {
    let cause_at = |index: usize| {
        let line = lines[index];
        let start = signs(|signs| signs.cause).find_map(|sign| {
            // A sign that starts with a blank joins the cause to the line of the exception.
            if sign.starts_with(' ') && index == header {
                Some(line.rfind(sign)? + sign.len())
            } else {
                line.starts_with(sign).then_some(sign.len())
            }
        })?;
        let name = start..start + NAME.captures(&line[start..])?.get(1)?.end();
        Some(Header { index, name })
    };
    (header..lines.len()).filter_map(cause_at).collect()
}

fn message(lines: &[&str], header: &Header) -> Option<String> {
    let line = lines[header.index];
    let beside_name = AFTER_NAME
        .captures(&line[header.name.end..])
        .or_else(|| BEFORE_NAME.captures(&line[..header.name.start]))
        .and_then(|found| found.get(1));
    let goes_on = |line: &&&str| {
        let mut endings = signs(|signs| signs.remark).chain(signs(|signs| signs.cause));
        !line.is_empty() && !is_indented(line) && !endings.any(|sign| line.starts_with(sign))
    };
    let mut parts = vec![beside_name.map_or("", |found| found.as_str())];
    parts.extend(lines[header.index + 1..].iter().take_while(goes_on));
    let whole = text::one_line(parts.join(" ").trim());
    (!whole.is_empty()).then(|| text::clip(&whole, LONGEST_MESSAGE).into_owned())
}

/// The stack may fill up in any call, so the innermost one need not be part of the recursion.
fn most_repeated(frames: &[Frame]) -> Option<&Frame> {
    let count = |frame: &&Frame| frames.iter().filter(|it| it.place == frame.place).count();
    frames.iter().rev().max_by_key(count)
}

/// The carets under the code that `frame` quotes, or else the column that a frame gives its line.
fn pointer(lines: &[&str], frame: &Frame, frames: &[Frame]) -> Option<Pointer> {
    if let Some([code, carets]) = lines.get(frame.index + 1..frame.index + 3)
        && is_indented(lines[frame.index])
        && is_carets(carets)
        // Versions differ in how they count wide characters.
        && code.is_ascii()
    {
        let indent = |line: &str| line.len() - line.trim_start().len();
        return Some(Pointer::Stretch {
            start: indent(carets).checked_sub(indent(code))?,
            end: carets.trim_end().len().checked_sub(indent(code))?,
        });
    }
    let mut on_its_line = frames.iter().filter(|it| it.place == frame.place);
    let column = on_its_line.find_map(|it| it.column)?;
    Some(Pointer::Column(column.checked_sub(1)?))
}

fn is_indented(line: &str) -> bool {
    line.starts_with([' ', '\t'])
}

fn is_carets(line: &str) -> bool {
    line.contains('^') && line.trim().chars().all(|it| it == '^' || it == '~')
}

/// A library's file may have the same name, but then it has a folder in front.
fn frame_in(index: usize, line: &str, file: &str) -> Option<Frame> {
    line.match_indices(file).find_map(|(start, _)| {
        let before = line[..start].trim_end_matches("file://");
        if !before.is_empty() && !before.ends_with(['"', '(', ' ', '\t']) {
            return None;
        }
        let found = LINE_AND_COLUMN.captures(&line[start + file.len()..])?;
        let number = found.get(1).or(found.get(2)).or(found.get(4))?;
        Some(Frame {
            index,
            place: Place {
                file: file.to_owned(),
                line: number.as_str().parse().ok()?,
            },
            column: found.get(3).and_then(|it| it.as_str().parse().ok()),
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::built_in;

    /// Each trace's own innermost line is line 3.
    #[track_caller]
    fn assert_reads(language: &str, file: &str, text: &str, name: &str, message: &str) {
        let found = read(text, &built_in(language), &[file.into()]).unwrap();
        assert_eq!(found.name, name);
        assert_eq!(found.message.as_deref(), Some(message));
        assert_eq!(
            found.place,
            Some(Place {
                file: file.into(),
                line: 3
            })
        );
    }

    #[test]
    fn a_librarys_frame_is_not_the_programs_own() {
        let python = "Traceback (most recent call last):\n  File \"a.py\", line 9, in <module>\n  \
                      File \"a.py\", line 3, in f\n  File \"/usr/lib/a.py\", line 70\nBad: 1\n2";
        assert_reads("python", "a.py", python, "Bad", "1 2");
        let java = "Exception in thread \"main\" java.lang.Error: no\n\
                    \tat java.base/x.A.f(A.java:70)\n\tat A.f(A.java:3)\n\tat A.main(A.java:9)";
        assert_reads("java", "A.java", java, "java.lang.Error", "no");
    }

    #[test]
    fn a_message_is_found_wherever_its_runtime_puts_it() {
        let node = "TypeError [ERR_X]: no\n    at f (a.js:3:1)\n    at g (a.js:9:1)";
        assert_reads("javascript", "a.js", node, "TypeError", "no");
        let rust = "thread 'main' panicked at a.rs:3:5:\nno\nnote: run with";
        assert_reads("rust", "a.rs", rust, "panic", "no");
        let go = "panic: no\n[signal SIGSEGV]\n\ngoroutine 1 [running]:\nmain.f()\n\ta.go:3 +0x1";
        assert_reads("go", "a.go", go, "panic", "no");
    }

    #[test]
    fn the_first_cause_is_the_exception() {
        let java = "Exception in thread \"main\" x.Outer: w\n\tat A.main(A.java:9)\n\
                    Caused by: x.Inner: no\n\tat A.f(A.java:3)\n\t... 1 more";
        assert_reads("java", "A.java", java, "x.Inner", "no");
        let csharp = "OuterException: w ---> InnerException: no\n  at A.f () [0x0] in a.cs:3 \n   \
                      --- End of inner exception stack trace ---\n  at A.Main () [0x0] in a.cs:9";
        assert_reads("csharp", "a.cs", csharp, "InnerException", "no");
        let ruby = "a.rb:9:in `g': w (Outer)\n\tfrom a.rb:1:in `<main>'\na.rb:3:in `f': no (Inner)";
        assert_reads("ruby", "a.rb", ruby, "Inner", "no");
    }

    #[test]
    fn a_trace_that_was_only_logged_is_passed_over() {
        let java = "x.Caught\n\tat A.g(A.java:7)\n\
                    Exception in thread \"main\" x.Fatal: no\n\tat A.f(A.java:3)";
        assert_reads("java", "A.java", java, "x.Fatal", "no");
    }

    #[test]
    fn an_overflow_is_at_the_line_that_recurs() {
        let node = "RangeError: Maximum call stack\n at g (a.js:7:1)\n at f (a.js:3:1)\n \
                    at f (a.js:3:1)";
        assert_reads(
            "javascript",
            "a.js",
            node,
            "RangeError",
            "Maximum call stack",
        );
    }
}
