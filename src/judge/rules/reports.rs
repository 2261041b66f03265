//! Reads what valgrind and AddressSanitizer write to standard error.
//!
//! A fault counts only where the student's code is on its stack: a shell or the staff's driver may
//! leak too.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::OwnSources;
use crate::language::{STAFF_FOLDER, SourceFile};
use crate::model::results::{MemoryFault, MemoryFaultKind, Place};
use crate::text::pattern;

/// What the first line of a report has, for each kind of fault.
const HEADLINES: [(&str, MemoryFaultKind); 13] = [
    ("are still reachable", MemoryFaultKind::StillReachable),
    ("are definitely lost", MemoryFaultKind::Leak),
    ("Invalid read of", MemoryFaultKind::InvalidAccess),
    ("Invalid write of", MemoryFaultKind::InvalidAccess),
    ("-buffer-overflow on", MemoryFaultKind::InvalidAccess),
    ("-buffer-underflow on", MemoryFaultKind::InvalidAccess),
    ("-use-after-", MemoryFaultKind::InvalidAccess),
    ("AddressSanitizer: SEGV", MemoryFaultKind::InvalidAccess),
    ("Invalid free()", MemoryFaultKind::InvalidFree),
    ("Mismatched free()", MemoryFaultKind::InvalidFree),
    ("attempting double-free", MemoryFaultKind::InvalidFree),
    ("attempting free on", MemoryFaultKind::InvalidFree),
    ("alloc-dealloc-mismatch (", MemoryFaultKind::InvalidFree),
];

/// A line of a stack. Valgrind starts it with `at` or `by`, and the sanitizer with its number.
static FRAME: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(?:==\d+== +(?:at|by)| +#\d+) 0x"));
static SOURCE_LINE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"[ (/]([^/()]+?):(\d+)(?::\d+)?\)?$"));
/// Valgrind names the executable where it has no line. Those of the system have full paths.
static OWN_EXECUTABLE: LazyLock<Regex> = LazyLock::new(|| pattern(r"\(in [^/][^)]*\)$"));

/// What is still reachable comes only after any other fault.
/// `stderr` calls the program's files by their author's names.
pub fn first_fault(stderr: &str, sources: &OwnSources) -> Option<MemoryFault> {
    let lines: Vec<&str> = stderr.lines().collect();
    let mut reachable = None;
    for (index, line) in lines.iter().enumerate() {
        let Some(kind) = announced_fault(line) else {
            continue;
        };
        let stack = first_stack(&lines[index + 1..]);
        let place = stack.iter().find_map(|frame| own_place(frame, sources));
        if place.is_some() || stack.iter().any(|frame| is_unplaced_own(frame)) {
            let fault = MemoryFault { kind, place };
            if fault.kind != MemoryFaultKind::StillReachable {
                return Some(fault);
            }
            reachable.get_or_insert(fault);
        }
    }
    reachable
}

/// The kind of fault whose report starts with `line`.
pub fn announced_fault(line: &str) -> Option<MemoryFaultKind> {
    let (_, kind) = HEADLINES.iter().find(|(words, _)| line.contains(words))?;
    line.contains("==").then_some(*kind)
}

/// The frames of the first stack in `lines`, from the innermost.
pub fn first_stack<'t>(lines: &[&'t str]) -> Vec<&'t str> {
    let from_first = lines.iter().copied().skip_while(|it| !FRAME.is_match(it));
    from_first.take_while(|it| FRAME.is_match(it)).collect()
}

fn is_unplaced_own(frame: &str) -> bool {
    OWN_EXECUTABLE.is_match(frame) && !frame.contains("_start") && !frame.contains("(below main)")
}

/// The line that ends `frame`, if it is in one of the student's files.
pub fn own_place(frame: &str, sources: &OwnSources) -> Option<Place> {
    let found = SOURCE_LINE.captures(frame)?;
    let line: u32 = found[2].parse().ok()?;
    let is_named = |name: &str| found[1] == *name || found[1].ends_with(&format!(" {name}"));
    let namesakes = sources
        .iter()
        .map(|(_, it)| it)
        .filter(|it| is_named(it.base_name()));
    let has_whole_path = |file: &SourceFile| frame.contains(&format!("{}:", file.name));
    let file = namesakes.max_by_key(|it| (has_whole_path(it), it.name.len()))?;
    // A file of the staff's or of the system's may have the same name.
    let is_elsewhere = |folder: &&str| frame.contains(folder) && !file.name.contains(folder);
    if [STAFF_FOLDER, "/usr/include/"].iter().any(is_elsewhere) {
        return None;
    }
    // A program can write a report itself, and must not carry a secret case out in this number.
    if line as usize > file.text.lines().count() {
        return None;
    }
    Some(Place {
        file: file.name.clone(),
        line,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::built_in;

    fn read(stderr: &str) -> Option<(MemoryFaultKind, Option<u32>)> {
        let sources = [(
            built_in("c"),
            SourceFile::unit("src/list.c", "\n".repeat(20)),
        )];
        first_fault(stderr, &sources).map(|it| (it.kind, it.place.map(|place| place.line)))
    }

    #[test]
    fn a_fault_is_placed_at_the_students_innermost_line() {
        let stderr = "==7==ERROR: AddressSanitizer: stack-buffer-overflow on address 0x1\n\
            WRITE of size 4\n    #0 0x1 in strcpy asan_interceptors.cpp:425\n    \
            #1 0x2 in add(int) src/list.c:12:3\n    #2 0x3 in main src/list.c:19\n";
        assert_eq!(
            read(stderr),
            Some((MemoryFaultKind::InvalidAccess, Some(12)))
        );
    }

    #[test]
    fn a_leak_counts_only_with_the_students_code_on_its_stack() {
        for (frame, fault) in [
            ("add (list.c:9)", Some((MemoryFaultKind::Leak, Some(9)))),
            ("main (in list)", Some((MemoryFaultKind::Leak, None))),
            ("main (driver.c:9)", None),
            ("main (staff/list.c:9)", None),
            ("??? (in /usr/bin/sort)", None),
            ("add (list.c:31337)", None),
        ] {
            let stderr = format!(
                "==3== 8 bytes in 1 blocks are definitely lost in loss record 1 of 1\n\
                 ==3==    at 0x1: malloc (in /usr/libexec/valgrind/preload.so)\n\
                 ==3==    by 0x2: {frame}\n==3== \n"
            );
            assert_eq!(read(&stderr), fault, "{frame}");
        }
    }
}
