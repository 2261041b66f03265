//! Finds the folder of a hand-in in which its build is meant to start.

use std::collections::BTreeSet;
use std::path::Path;

use crate::files::archive::is_archive;
use crate::submission::NoProgram;
use crate::submission::intake::has_extension;
use crate::submission::tree::TreeFile;

/// A folder with one of these is the top of a project, or of a part of one.
const BUILD_FILES: [&str; 12] = [
    "Makefile",
    "makefile",
    "GNUmakefile",
    "CMakeLists.txt",
    "meson.build",
    "Cargo.toml",
    "go.mod",
    "pom.xml",
    "build.xml",
    "build.gradle",
    "build.gradle.kts",
    "package.json",
];
/// Folders that are part of a project even where they are all of it.
const PARTS: [&str; 5] = ["src", "lib", "include", "cmd", "app"];
/// What lies beside a project, for people to read. An LMS adds receipts as text and web pages.
const ASIDE: [&str; 14] = [
    "pdf", "doc", "docx", "hwp", "hwpx", "odt", "ppt", "pptx", "md", "txt", "html", "png", "jpg",
    "jpeg",
];

pub fn is_build_file(name: &str) -> bool {
    BUILD_FILES.contains(&base_name(name))
}

/// Whether a file of this name is no work that a build could use by itself.
pub fn is_aside(name: &str) -> bool {
    let base_name = base_name(name).to_lowercase();
    !is_build_file(name)
        && (has_extension(name, &ASIDE)
            || base_name.starts_with("readme")
            || base_name.starts_with('.'))
}

fn base_name(name: &str) -> &str {
    name.rsplit('/').next().unwrap_or(name)
}

/// What the names of the project's `files` start with: nothing, or folders and a `/`.
/// `instructions` is the text of the `staff`'s files and commands.
pub fn find(
    files: &[TreeFile],
    staff: &[TreeFile],
    instructions: &str,
) -> Result<String, NoProgram> {
    let mut names: Vec<&str> = files.iter().map(|file| file.name.as_str()).collect();
    names.retain(|name| !is_aside(name));
    let staff: Vec<&str> = staff.iter().map(|file| file.name.as_str()).collect();
    prefix_of(names, &staff, instructions)
}

fn prefix_of(
    mut names: Vec<&str>,
    staff: &[&str],
    instructions: &str,
) -> Result<String, NoProgram> {
    let mut prefix = String::new();
    while let Some(folder) = wrapper(&names, staff, instructions)? {
        let step = format!("{folder}/");
        names = names
            .iter()
            .filter_map(|it| it.strip_prefix(&step))
            .collect();
        prefix.push_str(&step);
    }
    Ok(prefix)
}

/// The folder among `names` that the project lies in, unless this is its top already.
fn wrapper<'n>(
    names: &[&'n str],
    staff: &[&str],
    instructions: &str,
) -> Result<Option<&'n str>, NoProgram> {
    let is_at_top = |name: &&str| !name.contains('/');
    let has_files_at_top = names.iter().any(is_at_top);
    let folders: BTreeSet<&str> = names.iter().filter_map(|name| folder_of(name)).collect();
    let is_part = |folder: &str| is_part(folder, names, staff, instructions);

    if !has_files_at_top && folders.len() == 1 {
        return Ok(folders.into_iter().find(|only| !is_part(only)));
    }
    if !has_files_at_top && folders.len() > 1 && folders.iter().all(|it| is_archive(it.as_ref())) {
        return Err(several(&folders));
    }
    let mut at_top = names.iter().chain(staff).copied().filter(is_at_top);
    if at_top.any(is_build_file) || !calls_a_build_tool(instructions) {
        return Ok(None);
    }
    let mut projects: BTreeSet<&str> = names
        .iter()
        .filter(|name| is_build_file(name))
        .filter_map(|name| folder_of(name))
        .collect();
    if projects.iter().any(|folder| is_part(folder)) {
        return Ok(None);
    }
    if projects.len() > 1 {
        return Err(several(&projects));
    }
    Ok(projects.pop_first())
}

/// Whether the staff's commands need a build file at the top, as opposed to only sources.
fn calls_a_build_tool(instructions: &str) -> bool {
    const TOOLS: [&str; 7] = ["make", "cmake", "meson", "cargo", "mvn", "gradle", "ant"];
    instructions
        .split_whitespace()
        .any(|word| TOOLS.contains(&word))
}

fn folder_of(name: &str) -> Option<&str> {
    Some(name.split_once('/')?.0)
}

/// Whether the build expects `folder` under its name, so that it is no wrapper.
fn is_part(folder: &str, names: &[&str], staff: &[&str], instructions: &str) -> bool {
    if is_archive(Path::new(folder)) {
        return false;
    }
    let holds = |name: &str| names.contains(&format!("{folder}/{name}").as_str());
    let name = regex_lite::escape(folder);
    let mention = format!(
        r#"(?m)(^|[\s"'=(]|\./){name}/|\b(from|import) {name}\.|(\bcd|-C|-S)\s+{name}(\s|;|$)"#
    );
    let is_mentioned = regex_lite::Regex::new(&mention).is_ok_and(|it| it.is_match(instructions));
    let has_namesake_inside = names
        .iter()
        .any(|name| name.starts_with(&format!("{folder}/{folder}/")));
    let is_usual_part = PARTS.contains(&folder) && !BUILD_FILES.iter().any(|name| holds(name));
    let is_expected = is_mentioned || staff.iter().any(|name| folder_of(name) == Some(folder));
    is_usual_part || holds("__init__.py") || (is_expected && !has_namesake_inside)
}

fn several(folders: &BTreeSet<&str>) -> NoProgram {
    let names = crate::text::some_of(folders, crate::submission::MOST_PROGRAMS_NAMED);
    NoProgram::Unclear(format!(
        "more than one folder could be the project: {names}"
    ))
}

/// The `files` under `prefix`, by their names there.
pub fn step_into(prefix: &str, files: &[TreeFile]) -> Vec<TreeFile> {
    let inside = |file: &TreeFile| {
        Some(TreeFile {
            name: file.name.strip_prefix(prefix)?.to_owned(),
            path: file.path.clone(),
        })
    };
    files.iter().filter_map(inside).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_folder_that_the_build_does_not_expect_is_a_wrapper() {
        for (names, instructions, prefix) in [
            ("w.zip/hw/Makefile w.zip/hw/a.c", "make", Some("w.zip/hw/")),
            ("hw/src/a.c", "make", Some("hw/")),
            ("src/Makefile src/a.c", "make", Some("src/")),
            ("wcat/wcat.c", "cc wcat/wcat.c", Some("")),
            ("wcat/wcat/wcat.c", "cc wcat/wcat.c", Some("wcat/")),
            ("hello/hello.c", "cc hello.c -o hello", Some("hello/")),
            ("hw/Makefile", "make\n-C\nhw", Some("")),
            ("shapes/__init__.py", "pytest", Some("")),
            ("try.c hw/Makefile hw/a.c", "make", Some("hw/")),
            ("a.py docs/Makefile", "pytest", Some("")),
            ("Makefile lib1/Makefile", "make", Some("")),
            ("v1/Makefile v2/Makefile", "make", None),
            ("v1.zip/a.c v2.zip/a.c", "cc a.c", None),
        ] {
            let found = prefix_of(names.split(' ').collect(), &[], instructions);
            assert_eq!(found.ok().as_deref(), prefix, "{names}");
        }
    }
}
