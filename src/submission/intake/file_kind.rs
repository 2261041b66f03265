//! What a file's name says about its content.

use std::path::Path;

use crate::files::archive::is_archive;

const DOCUMENTS: [&str; 10] = [
    "pdf", "ppt", "pptx", "xlsx", "csv", "md", "png", "jpg", "jpeg", "mp4",
];
/// Beginners do paste their program into these.
const WORD_FILES: [&str; 4] = ["doc", "docx", "hwp", "hwpx"];
/// Archives that are not unpacked.
const CLOSED_ARCHIVES: [&str; 3] = ["rar", "egg", "alz"];
const OTHER_CONTAINERS: [&str; 5] = ["gz", "xz", "bz2", "jar", "ipynb"];
/// What a TA's own tools leave in a folder.
const SETTINGS_AND_LOGS: [&str; 3] = ["toml", "json", "log"];
/// Reports, slides and videos: large, and made for people. Tables, pictures and sounds are not
/// among them, because programs do read those.
const NEVER_DATA: [&str; 19] = [
    "pdf", "doc", "docx", "hwp", "hwpx", "ppt", "pptx", "xls", "xlsx", "odt", "odp", "ods", "mp4",
    "m4v", "mov", "avi", "mkv", "webm", "wmv",
];

/// Whether `name` ends in one of `extensions`, in any letter case. `""` stands for no extension.
pub fn has_extension(name: &str, extensions: &[&str]) -> bool {
    let extension = Path::new(name).extension().unwrap_or_default();
    extensions.contains(&extension.to_string_lossy().to_lowercase().as_str())
}

/// A folder, or a file that is surely not a program in some form that we cannot read.
pub fn is_document(name: &str) -> bool {
    has_extension(name, &DOCUMENTS) || name.ends_with('/')
}

/// An archive, a notebook or the like, which may well hold a program.
pub fn is_container(name: &str) -> bool {
    is_archive(Path::new(name))
        || has_extension(name, &CLOSED_ARCHIVES)
        || has_extension(name, &OTHER_CONTAINERS)
}

pub fn is_word_file(name: &str) -> bool {
    has_extension(name, &WORD_FILES)
}

/// A file that may hold a program, which only a person can take out of it.
pub fn is_closed(name: &str) -> bool {
    is_word_file(name) || has_extension(name, &CLOSED_ARCHIVES)
}

/// What lies beside the hand-ins in a folder that a TA filled.
pub fn is_clutter(name: &str) -> bool {
    is_document(name)
        || is_word_file(name)
        || has_extension(name, &SETTINGS_AND_LOGS)
        || name.to_lowercase().starts_with("readme")
}

/// Whether a program, or its build, might read this file.
pub fn could_be_data(name: &str) -> bool {
    !has_extension(name, &NEVER_DATA)
}

/// The first part of a `/`-separated name.
pub fn first_part(name: &str) -> &str {
    name.split_once('/').map_or(name, |(first, _)| first)
}
