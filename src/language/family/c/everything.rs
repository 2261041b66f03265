//! `<bits/stdc++.h>`, which includes the whole standard library. It takes seconds to compile, and
//! only GCC's library has it.

use super::{SUPPORT, SYNTAX, included_by};
use crate::language::{SharedHeader, SourceFile, Staged};

const NAME: &str = "bits/stdc++.h";
/// The headers that ours includes, where they are there. Each row is for the standards from this
/// value of `__cplusplus` on.
const LIBRARY: [(&str, &str); 6] = [
    (
        "1",
        "cassert cctype cerrno cfloat climits clocale cmath csetjmp csignal cstdarg cstddef cstdio \
         cstdlib cstring ctime cwchar cwctype algorithm bitset complex deque exception fstream \
         functional iomanip ios iosfwd iostream istream iterator limits list locale map memory new \
         numeric ostream queue set sstream stack stdexcept streambuf string typeinfo utility \
         valarray vector",
    ),
    (
        "201103L",
        "cfenv cinttypes cstdint array atomic chrono codecvt condition_variable forward_list \
         future initializer_list mutex random ratio regex scoped_allocator system_error thread \
         tuple type_traits typeindex unordered_map unordered_set",
    ),
    ("201402L", "shared_mutex"),
    (
        "201703L",
        "any charconv filesystem memory_resource optional string_view variant",
    ),
    (
        "202002L",
        "barrier bit compare concepts coroutine format latch numbers ranges semaphore \
         source_location span stop_token syncstream version",
    ),
    (
        "202100L",
        "expected flat_map flat_set generator mdspan print spanstream stdfloat",
    ),
];

pub fn is_included(staged: &Staged) -> bool {
    let mut lines = staged.files.iter().flat_map(|file| file.text.lines());
    lines.any(|line| included_by(line) == Some(NAME))
}

fn has_authors_copy(staged: &Staged) -> bool {
    let mut authors = staged.files.iter().filter(|file| !super::is_ours(file));
    authors.any(|file| file.name.ends_with(NAME))
}

/// Adds our own header where it is called for, and returns the flags that make a compiler look
/// there last of all. So a library that has the header is never overruled.
pub fn add_stand_in(staged: &mut Staged) -> Vec<String> {
    let is_c = staged.compile.windows(2).any(|words| words == ["-x", "c"]);
    if is_c || !is_included(staged) || has_authors_copy(staged) {
        return Vec::new();
    }
    let folder = format!("{SUPPORT}/library");
    let header = SourceFile::unit(format!("{folder}/{NAME}"), stand_in());
    staged.files.push(header.into_part());
    vec!["-idirafter".into(), format!("./{folder}")]
}

fn stand_in() -> String {
    let mut text = String::from("#ifndef __cplusplus\n#error this header is for C++\n#endif\n");
    for (since, headers) in LIBRARY {
        text += &format!("#if __cplusplus >= {since}\n");
        for header in headers.split_whitespace() {
            text += &format!("#if __has_include(<{header}>)\n#include <{header}>\n#endif\n");
        }
        text += "#endif\n";
    }
    text
}

/// The header, compiled with the flags of `staged`, if that would use it. GCC finds it by its name
/// with `.gch` after it.
pub fn precompiled(staged: &Staged) -> Option<SharedHeader> {
    if has_authors_copy(staged) || !staged.units().all(|it| starts_with(it, NAME)) {
        return None;
    }
    let source = SourceFile::unit("bits/all.h", format!("#include <{NAME}>\n"));
    Some(SharedHeader {
        staged: Staged {
            files: vec![source],
            compile: header_command(staged, NAME)?,
            library: None,
        },
        flag: "-I{folder}",
        is_wanted_singly: false,
    })
}

/// The command that precompiles the header `name` for `staged`, if that is C++ and no other header
/// is forced on it.
pub fn header_command(staged: &Staged, name: &str) -> Option<Vec<String>> {
    let has_word = |wanted: &str| staged.compile.iter().any(|word| word == wanted);
    if !has_word("c++") || has_word("-include") {
        return None;
    }
    let mut compile = Vec::new();
    let mut words = staged.compile.iter();
    while let Some(word) = words.next() {
        match word.as_str() {
            // The folder after it is one program's own.
            "-idirafter" => _ = words.next(),
            "-static" | "-lm" => {}
            "c++" => compile.push("c++-header".to_owned()),
            "{binary}" => compile.push(format!("{name}.gch")),
            other => compile.push(other.to_owned()),
        }
    }
    Some(compile)
}

/// A `#define` or `#pragma` before the header could make it mean something else.
pub fn starts_with(file: &SourceFile, header: &str) -> bool {
    let code = SYNTAX.without_comments(&file.text);
    code.trim_start().lines().next().and_then(included_by) == Some(header)
}
