//! The names under which Moodle and Canvas take a file back, read as their importers read them.

use crate::model::results::Lms;

/// The name of a page in the zip.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Address {
    pub path: String,
    /// In Moodle, the participant or the group that the importer will give the page to.
    pub moodle_id: Option<String>,
}

impl Address {
    /// `None` where the importer would pass over a file of that name.
    pub fn of(lms: Lms, return_path: &str) -> Option<Self> {
        let name = return_path.trim_end_matches('/').rsplit('/').next()?;
        // Some programs that unpack a zip take it for a folder's separator.
        if name.contains('\\') {
            return None;
        }
        match lms {
            Lms::Moodle => in_moodle(name),
            Lms::Canvas => in_canvas(name),
        }
    }
}

/// `NAME_<id>_assignsubmission_<plugin>`. The default group's folder has no id.
fn in_moodle(folder: &str) -> Option<Address> {
    let parts: Vec<&str> = folder.split('_').collect();
    match parts[..] {
        [_, id, "assignsubmission", _, ..] if is_number(id) => Some(Address {
            path: format!("{folder}/feedback.html"),
            moodle_id: Some(id.to_owned()),
        }),
        _ => None,
    }
}

/// `name_<user>_<upload>_FILE` or `anon_<id>_<upload>_FILE`. Canvas checks that the upload is that
/// user's. Typed text has no upload, and a quiz's names have no user.
fn in_canvas(upload: &str) -> Option<Address> {
    let parts: Vec<&str> = upload.split('_').filter(|it| *it != "LATE").collect();
    let has_ids = match parts[..] {
        ["anon", _, upload_id, ..] => is_number(upload_id),
        [_, "question", ..] => false,
        _ => parts.iter().filter(|part| is_number(part)).count() >= 2,
    };
    if !has_ids {
        return None;
    }
    let mut path = upload.to_owned();
    // Canvas takes `linkedlist.c` for a link that was handed in, and passes over it.
    if parts.last()?.starts_with("link") {
        path += "_feedback";
    }
    Some(Address {
        path,
        moodle_id: None,
    })
}

fn is_number(part: &str) -> bool {
    !part.is_empty() && part.bytes().all(|it| it.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn moodle_takes_a_folder_with_an_id() {
        for (folder, id) in [
            ("One_7_assignsubmission_file", Some("7")),
            ("all/One_7_assignsubmission_file_/", Some("7")),
            ("Default group_assignsubmission_file", None),
            ("One_8_7_assignsubmission_file", None),
            ("..\\One_7_assignsubmission_file", None),
        ] {
            let found = Address::of(Lms::Moodle, folder).and_then(|it| it.moodle_id);
            assert_eq!(found.as_deref(), id, "{folder}");
        }
    }

    #[test]
    fn canvas_takes_the_name_of_an_upload() {
        for (upload, path) in [
            ("one_LATE_11_900_a.c", Some("one_LATE_11_900_a.c")),
            ("LATE_anon_x7Y_900_a.c", Some("LATE_anon_x7Y_900_a.c")),
            ("one_11_900_linked.c", Some("one_11_900_linked.c_feedback")),
            ("one_11_text.html", None),
            ("one11_question_5_900_a.c", None),
        ] {
            let found = Address::of(Lms::Canvas, upload).map(|it| it.path);
            assert_eq!(found.as_deref(), path, "{upload}");
        }
    }
}
