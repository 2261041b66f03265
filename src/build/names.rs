//! Putting an author's own file names back into messages.

use std::sync::LazyLock;

use regex_lite::Regex;
use serde::Serialize;

use crate::language::SourceFile;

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
}

#[derive(Debug, Clone, Serialize)]
struct Renamed {
    ours: String,
    theirs: String,
}

impl Names {
    /// `staged` starts with the `originals`, under the names that the compiler sees.
    pub fn new(originals: &[SourceFile], staged: &[SourceFile]) -> Self {
        let mut names = Self::default();
        for (theirs, ours) in originals.iter().zip(staged) {
            names.add(&ours.name, &theirs.name);
            names.add(ours.base_name(), theirs.base_name());
        }
        names
    }

    fn add(&mut self, ours: &str, theirs: &str) {
        self.own.push(theirs.to_owned());
        // Replacing a name that is part of the author's would change that too.
        if !theirs.contains(ours) {
            self.changed.push(Renamed {
                ours: ours.to_owned(),
                theirs: theirs.to_owned(),
            });
        }
    }

    /// A compiler's or a program's message, with its author's own file names and none of our paths.
    pub fn restore(&self, message: &str) -> String {
        let mut message = OUR_PATHS.replace_all(message, "$1").into_owned();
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
