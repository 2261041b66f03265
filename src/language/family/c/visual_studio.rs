//! Headers that let GCC and Clang compile what was written in Visual Studio.

use super::{SUPPORT, included_by};
use crate::language::SourceFile;

const OWN_NAMES_HEADER: &str = include_str!("visual_studio.h");
/// Parts of the names that only Visual Studio has, and that our header defines.
const OWN_NAMES: [&str; 8] = [
    "scanf_s", "printf_s", "gets_s", "open_s", "strcpy_s", "strcat_s", "__int64", "_tmain",
];
/// Headers that its project templates make or include, and that a solution needs nothing from.
const TEMPLATE_HEADERS: [&str; 5] = ["stdafx.h", "pch.h", "targetver.h", "SDKDDKVer.h", "tchar.h"];

/// Adds the headers that `files` call for, and returns the flags that go with them.
pub fn add_support(files: &mut Vec<SourceFile>) -> Vec<String> {
    let mut support = Vec::new();
    let mut flags = Vec::new();
    for name in TEMPLATE_HEADERS {
        if files.iter().any(|file| includes(file, name)) {
            support.push(header(name, "#include <stdio.h>\n"));
        }
    }
    if files.iter().any(needs_own_names) {
        let own_names = header("visual_studio.h", OWN_NAMES_HEADER);
        flags = vec!["-include".to_owned(), own_names.name.clone()];
        support.push(own_names);
    }
    files.append(&mut support);
    flags
}

fn header(name: &str, text: &str) -> SourceFile {
    SourceFile::unit(format!("{SUPPORT}/{name}"), text).into_part()
}

fn includes(file: &SourceFile, header: &str) -> bool {
    file.text
        .lines()
        .any(|line| included_by(line) == Some(header))
}

/// A program that defines them for itself, or uses them only under `_MSC_VER`, needs no help.
fn needs_own_names(file: &SourceFile) -> bool {
    let text = &file.text;
    OWN_NAMES.iter().any(|name| text.contains(name))
        && !text.contains("_MSC_VER")
        && !defines_own_name(text)
}

fn defines_own_name(text: &str) -> bool {
    text.split("define")
        .skip(1)
        .filter_map(|rest| rest.trim_start().split([' ', '\t', '(']).next())
        .any(|defined| OWN_NAMES.iter().any(|name| defined.ends_with(name)))
}
