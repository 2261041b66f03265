//! Putting an author's own file names back into messages.

use std::sync::{Arc, LazyLock};

use regex_lite::Regex;
use serde::Serialize;

use crate::language::{Secrets, SourceFile};

/// A path into a folder of the sandbox, as a program may see it at any level of isolation. Or a
/// `./` at the start of a word, and then group 1 is what stands before it.
static OUR_PATHS: LazyLock<Regex> = LazyLock::new(|| {
    let folder = r"\.\./program|/tmp/(?:program|work)|/gradekit-\w+/\d+(?:/work)?";
    Regex::new(&format!(
        r#"(?m)[^\s"'(]*(?:{folder})/(?:\./)?|(^|[\s"'])\./"#
    ))
    .expect("the pattern is valid")
});

/// A program's file names.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Names {
    changed: Vec<Renamed>,
    /// All that a restored message may call its files.
    pub own: Vec<String>,
    /// The names of the staff's files, which messages show too.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    staffs: Vec<String>,
    #[serde(skip)]
    secrets: Arc<Secrets>,
}

#[derive(Debug, Clone, Serialize)]
struct Renamed {
    ours: String,
    theirs: String,
}

impl Names {
    /// `staged` starts with the `originals`, under the names that the compiler sees.
    pub fn new(originals: &[SourceFile], staged: &[SourceFile]) -> Self {
        let mut names = Self::hiding(Secrets::of(originals, staged));
        for (theirs, ours) in originals.iter().zip(staged) {
            if theirs.is_staffs {
                names.staffs.push(theirs.name.clone());
                continue;
            }
            names.add(&ours.name, &theirs.name);
            names.add(ours.base_name(), theirs.base_name());
        }
        names
    }

    /// For a program whose files keep their names.
    pub fn hiding(secrets: Secrets) -> Self {
        Self {
            secrets: Arc::new(secrets),
            ..Self::default()
        }
    }

    /// `message` as it is, but without the staff's source.
    pub fn hide(&self, message: &str) -> String {
        self.secrets.hide(message)
    }

    fn add(&mut self, ours: &str, theirs: &str) {
        self.own.push(theirs.to_owned());
        // Replacing a name that is part of the author's would change that too.
        if !theirs.contains(ours) {
            self.changed.push(Renamed {
                ours: ours.to_owned(),
                theirs: theirs.to_owned(),
            });
        } else if ours != theirs {
            self.own.push(ours.to_owned());
        }
    }

    /// A compiler's or a program's message, with its author's own file names and none of our paths.
    /// It quotes none of the staff's source.
    pub fn restore(&self, message: &str) -> String {
        let mut message = self.hide(&OUR_PATHS.replace_all(message, "$1"));
        for Renamed { ours, theirs } in &self.changed {
            message = message.replace(ours, theirs);
        }
        message
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_message_names_the_authors_file_and_none_of_our_folders() {
        let names = Names::new(
            &[SourceFile::unit("src/1.java", "")],
            &[SourceFile::unit("staged_0/Sum.java", "")],
        );
        for (message, restored) in [
            ("./staged_0/Sum.java:3: error", "src/1.java:3: error"),
            ("at Sum.f(Sum.java:3)", "at Sum.f(1.java:3)"),
            ("File \"/tmp/work/../program/./a.py\"", "File \"a.py\""),
            ("see a/./b", "see a/./b"),
        ] {
            assert_eq!(names.restore(message), restored);
        }
    }
}
