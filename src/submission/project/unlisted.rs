//! What a search for sources passes over but a build may need: hidden files and empty folders.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::products::lies_in_cargos_output;
use crate::error::{Context, Result};
use crate::language::builds::MODULE_FILE;
use crate::submission::tree::{TreeFile, is_foreign};
use crate::text;

/// Hidden files and folders of version control, editors, systems and caches. They can be huge, and
/// no build reads them.
const OF_TOOLS: [&str; 16] = [
    ".git",
    ".hg",
    ".svn",
    ".idea",
    ".vs",
    ".vscode",
    ".metadata",
    ".DS_Store",
    ".cache",
    ".gradle",
    ".venv",
    ".tox",
    ".pytest_cache",
    ".mypy_cache",
    ".ipynb_checkpoints",
    ".gradekit",
];

/// Whether the file or folder at this relative path is part of a whole tree.
pub fn belongs_to_a_project(name: &str) -> bool {
    let mut plain_parts = Vec::new();
    for part in name.split('/') {
        if OF_TOOLS.contains(&part) || part.starts_with("._") {
            return false;
        }
        if !part.starts_with('.') && part != MODULE_FILE {
            plain_parts.push(part);
        }
    }
    !is_foreign(&plain_parts.join("/")) && !lies_in_cargos_output(name)
}

/// Adds what lies unlisted among `files` on the disk, and every folder there. A folder that holds
/// anything listed besides them is not this student's alone, and gives nothing.
pub fn add(files: &mut Vec<TreeFile>, folders: &mut BTreeSet<PathBuf>) -> Result<()> {
    let Some(top) = folder_on_disk(files) else {
        return Ok(());
    };
    let known: HashSet<&Path> = files.iter().map(|file| file.path.as_path()).collect();
    let mut found_files = Vec::new();
    let mut found_folders = Vec::new();
    let walk = WalkDir::new(&top).min_depth(1).sort_by_file_name();
    for entry in walk
        .into_iter()
        .filter_entry(|entry| belongs_to_a_project(&text::name_of(entry.relative_path())))
    {
        let entry = entry.reading(&top)?;
        let name = text::name_of(entry.relative_path());
        if entry.file_type().is_dir() {
            found_folders.push(entry.relative_path().to_owned());
        } else if entry.file_type().is_file() && !known.contains(entry.path()) {
            if !is_foreign(&name) {
                return Ok(());
            }
            let path = entry.into_path();
            found_files.push(TreeFile { name, path });
        }
    }
    files.extend(found_files);
    folders.extend(found_folders);
    Ok(())
}

/// The folder in which all of `files` lie under their own names.
fn folder_on_disk(files: &[TreeFile]) -> Option<PathBuf> {
    let first = files.first()?;
    let depth = Path::new(&first.name).components().count();
    let top = first.path.ancestors().nth(depth)?;
    let holds_all = files.iter().all(|file| top.join(&file.name) == file.path);
    holds_all.then(|| top.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hidden_settings_belong_to_a_project_and_what_tools_left_does_not() {
        for name in [".cargo/config.toml", "obj/.gitkeep", "src/module-info.java"] {
            assert!(belongs_to_a_project(name), "{name}");
        }
        for name in [
            ".git/HEAD",
            "._a.c",
            "a/node_modules/b.js",
            "target/debug/a",
        ] {
            assert!(!belongs_to_a_project(name), "{name}");
        }
    }
}
