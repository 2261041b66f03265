//! Finds the folder that holds the class, which may lie some levels down in the download.

use std::collections::BTreeSet;
use std::path::Path;

use super::file_kind::{first_part, is_clutter};
use super::hand_in::Item;
use super::lms;
use crate::files;

/// The LMS makes one folder around the class, unzipping another, and the TA perhaps a third.
const MOST_WRAPPERS: usize = 3;

/// Makes the names of `items` relative to the folder that holds the whole class, and returns that
/// folder's name.
pub fn step_into_class_folder(items: &mut Vec<Item>, download: &Path) -> String {
    let mut folder = files::file_name(&download.with_extension(""));
    while !lms::is_class_folder(&folder)
        && let Some(inner) = only_folder(items)
        && is_wrapper(&inner, items, download.is_file())
    {
        step_into(&inner, items);
        folder = inner;
        // Only an LMS's names can show that one more folder is a wrapper, and not a student.
        if !leads_to_lms_names(items.iter().map(|item| item.name.as_str()).collect()) {
            break;
        }
    }
    folder
}

/// The name of the folder at the top, if there is exactly one.
fn only_folder(items: &[Item]) -> Option<String> {
    let mut folders = items
        .iter()
        .filter(|item| item.name.contains('/') && item.trouble.is_none())
        .map(|item| first_part(&item.name));
    let first = folders.next()?;
    folders
        .all(|other| other == first)
        .then(|| first.to_owned())
}

/// Whether `folder` holds the whole class, and not one student's work.
fn is_wrapper(folder: &str, items: &[Item], is_zipped: bool) -> bool {
    let prefix = format!("{folder}/");
    let has_program_beside = items
        .iter()
        .any(|item| !item.name.contains('/') && !is_clutter(&item.name));
    let is_students_folder = lms::is_lms_name(&prefix)
        || items
            .iter()
            .any(|item| item.name.starts_with(&prefix) && lms::is_lms_name(&item.name));
    if has_program_beside || is_students_folder {
        return false;
    }
    let inside: Vec<&str> = items
        .iter()
        .filter_map(|item| item.name.strip_prefix(&prefix))
        .collect();
    if lms::is_class_folder(folder) || leads_to_lms_names(inside.clone()) {
        return true;
    }
    // Zipping a folder puts that folder in the zip. In a plain folder, it may be the only student.
    let children: BTreeSet<&str> = inside.into_iter().map(first_part).collect();
    is_zipped && children.len() > 1
}

/// Whether an LMS gave one of these names, or one in the only folder that they lie in.
pub fn leads_to_lms_names(mut names: Vec<&str>) -> bool {
    for _ in 0..=MOST_WRAPPERS {
        if names.iter().any(|name| lms::is_lms_name(name)) {
            return true;
        }
        let in_folders: Vec<_> = names.iter().filter_map(|it| it.split_once('/')).collect();
        let folders: BTreeSet<&str> = in_folders.iter().map(|(folder, _)| *folder).collect();
        if folders.len() != 1 {
            return false;
        }
        names = in_folders.into_iter().map(|(_, rest)| rest).collect();
    }
    false
}

fn step_into(folder: &str, items: &mut Vec<Item>) {
    let prefix = format!("{folder}/");
    for item in items.iter_mut() {
        if let Some(rest) = item.name.strip_prefix(&prefix) {
            item.name = rest.to_owned();
        }
    }
    // These two stood for the folder itself.
    items.retain(|item| !item.name.is_empty() && item.name != ".git/");
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_folder_that_holds_the_class_is_stepped_into() {
        let table: [(&[&str], &[&str]); 7] = [
            (
                &["week/HW/S(s1)/Submission attachment(s)/a.c"],
                &["S(s1)/Submission attachment(s)/a.c"],
            ),
            (
                &["export/submission_metadata.yml", "export/submission_1/a.c"],
                &["submission_metadata.yml", "submission_1/a.c"],
            ),
            (&["week/one_11_900_a.c"], &["one_11_900_a.c"]),
            (
                &["hw-submissions/", "hw-submissions/hw-one/a.c", "list.csv"],
                &["hw-one/a.c", "list.csv"],
            ),
            (&["one/a.c", "one/b.c"], &["one/a.c", "one/b.c"]),
            (
                &["One_1_assignsubmission_file/one_11_900_a.c"],
                &["One_1_assignsubmission_file/one_11_900_a.c"],
            ),
            (
                &["week/one_11_900_a.c", "two.c"],
                &["week/one_11_900_a.c", "two.c"],
            ),
        ];
        for (before, after) in table {
            let mut items = before.iter().copied().map(Item::listed).collect();
            step_into_class_folder(&mut items, Path::new("download"));
            let names: Vec<&str> = items.iter().map(|item| item.name.as_str()).collect();
            assert_eq!(names, after);
        }
    }
}
