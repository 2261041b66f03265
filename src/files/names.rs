//! What a path tells without a look at the disk.

use std::path::{Component, Path};

use crate::text;

/// What systems and tools leave in folders, in any mix of upper and lower case.
const LITTER: [&str; 4] = ["__MACOSX", "Thumbs.db", "desktop.ini", "__pycache__"];

/// The last part of `path` as text, or all of it where it ends in no name.
pub fn file_name(path: &Path) -> String {
    text::name_of(path.file_name().unwrap_or(path.as_os_str()))
}

/// Whether a file of this name is hidden, or was left behind by a system or an editor.
pub fn is_litter(name: &str) -> bool {
    name.starts_with('.')
        || name.ends_with('~')
        || LITTER
            .iter()
            .any(|litter| name.eq_ignore_ascii_case(litter))
}

/// Whether `path` stays inside whatever folder it is joined to.
pub fn stays_inside(path: &Path) -> bool {
    path.file_name().is_some()
        && path
            .components()
            .all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_path_that_leads_down_stays_inside() {
        for path in ["a", "./a/b"] {
            assert!(stays_inside(Path::new(path)), "{path}");
        }
        for path in ["", ".", "/a", "../a", "a/../b"] {
            assert!(!stays_inside(Path::new(path)), "{path}");
        }
    }
}
