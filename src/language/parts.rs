//! Which file a program starts in, and which files are its parts.
//!
//! Names are judged before a hand-in's language is known, so those of every family count.

use std::path::Path;

use regex_lite::Regex;

use super::family::{self, ProjectNames, Texts};
use super::{Language, SourceFile};

/// These hold the program only if nothing else does.
const SIDE_FOLDERS: [&str; 13] = [
    "target", "build", "out", "bin", "obj", "dist", "debug", "release", "x64", "test", "tests",
    "backup", "scripts",
];
const TEST_STEMS: [&str; 2] = ["test", "tests"];
/// A file of this name is the program, though it uses another that could be.
const USUAL_ENTRY_STEMS: [&str; 4] = ["main", "app", "index", "program"];
/// Many machines lack these. A file in one of them beside a program in another language is most
/// often a stray, or the source that the program was made from.
const SECONDARY_LANGUAGES: [&str; 3] = ["csharp", "ruby", "typescript"];

fn names(kind: fn(ProjectNames) -> Texts) -> impl Iterator<Item = &'static str> {
    family::collect(move |family| kind(family.project_names()))
}

fn is_one_of(name: &str, kind: fn(ProjectNames) -> Texts) -> bool {
    names(kind).any(|known| known == name)
}

/// Whether a tool downloaded or generated this file. `name` is a relative path, with a `/` at the
/// end of a folder's.
pub fn is_generated(name: &str) -> bool {
    let parts: Vec<_> = name.split('/').collect();
    let above_its_folder = &parts[..parts.len().saturating_sub(2)];
    parts
        .iter()
        .any(|part| is_one_of(part, |names| names.generated))
        || above_its_folder
            .iter()
            .any(|part| is_one_of(part, |names| names.environments))
}

/// Whether its name says that it is a test, a script or a leftover, and not the program.
pub fn is_aside(file: &SourceFile) -> bool {
    let stem = file.stem();
    let is_side_folder = |folder: &str| {
        let folder = folder.to_lowercase();
        SIDE_FOLDERS.contains(&folder.as_str()) || is_one_of(&folder, |names| names.environments)
    };
    // A beginner's only class is often called just `Test`.
    let has_side_suffix =
        stem != "Test" && names(|names| names.side_suffixes).any(|end| stem.ends_with(end));
    TEST_STEMS.contains(&stem)
        || is_one_of(stem, |names| names.side_stems)
        || names(|names| names.side_prefixes).any(|start| stem.starts_with(start))
        || has_side_suffix
        || file.name.split('/').rev().skip(1).any(is_side_folder)
}

/// Whether its name alone settles that the program starts in it.
pub fn is_marked_as_entry(file: &SourceFile) -> bool {
    is_one_of(file.stem(), |names| names.entry_stems)
}

impl Language {
    /// Whether a program starts in a function that the `main` key finds, and not at a file's top.
    pub fn has_main_function(&self) -> bool {
        self.table.main.is_some()
    }

    /// Whether its files are the program only where no file in another language could be, and
    /// a problem can be verified without its toolchain.
    pub fn is_secondary(&self) -> bool {
        self.has_stock_compiler && SECONDARY_LANGUAGES.contains(&self.name.as_str())
    }

    /// Whether a program could start in this file.
    pub fn could_start(&self, file: &SourceFile) -> bool {
        if let Some(Ok(main)) = self.table.main.as_deref().map(Regex::new) {
            return main.is_match(&self.family().syntax().only_code(&file.text));
        }
        !file.text.trim().is_empty() && !is_one_of(file.stem(), |names| names.never_entry_stems)
    }

    /// Whether the program starts in this file of the staff's, once it is laid over a hand-in.
    pub fn is_driver(&self, file: &SourceFile) -> bool {
        self.could_start(file) && (self.has_main_function() || file.stem() == "main")
    }

    /// The paths of the files that `text` pastes into itself.
    pub fn includes<'t>(&self, text: &'t str) -> Vec<&'t str> {
        text.lines()
            .filter_map(|line| self.family().included_by(line))
            .collect()
    }

    /// Whether `user` pastes a file of this base name into itself.
    pub fn is_included(&self, file: &SourceFile, user: &SourceFile) -> bool {
        let is_it = |name: &&str| Path::new(name).file_name() == file.path().file_name();
        self.includes(&user.text).iter().any(is_it)
    }

    /// Whether a source that another uses is pasted into it, and so is not compiled by itself.
    pub fn pastes_parts(&self) -> bool {
        self.family().pastes_parts()
    }

    /// Whether `user` builds on `file`.
    pub fn is_used(&self, file: &SourceFile, user: &SourceFile) -> bool {
        if self.pastes_parts() {
            return self.is_included(file, user);
        }
        let Some(usage) = self.family().usage(self, file, user) else {
            return false;
        };
        Regex::new(&usage).is_ok_and(|usage| usage.is_match(&user.text))
    }

    /// Whether `file` is only a part of `user`. One with a start of its own may just as well be the
    /// solution, which `user` tests or compares with.
    pub fn is_part(&self, file: &SourceFile, user: &SourceFile) -> bool {
        let has_usual_name = USUAL_ENTRY_STEMS.contains(&user.stem().to_lowercase().as_str());
        self.is_used(file, user) && (has_usual_name || !self.has_own_start(file))
    }

    fn has_own_start(&self, file: &SourceFile) -> bool {
        if self.has_main_function() {
            // A `main` that is pasted into another file is that file's.
            !self.pastes_parts() && self.could_start(file)
        } else {
            names(|names| names.start_guards).any(|guard| file.text.contains(guard))
        }
    }

    /// Whether `user` needs `file`, which is no program of its own.
    pub fn is_helper(&self, file: &SourceFile, user: &SourceFile) -> bool {
        if !self.has_main_function() {
            return self.is_used(file, user);
        }
        let mut words = user
            .text
            .split(|it: char| !it.is_alphanumeric() && it != '_');
        words.any(|word| word == file.stem()) && !self.could_start(file)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::built_in;

    #[test]
    fn only_the_folders_in_an_environment_are_generated() {
        for (name, expected) in [
            ("a/node_modules/x.js", true),
            ("venv/lib/", true),
            ("venv/bin/activate.py", true),
            ("venv/", false),
            ("venv/main.py", false),
        ] {
            assert_eq!(is_generated(name), expected, "{name}");
        }
    }

    #[test]
    fn tests_and_build_outputs_are_aside() {
        for (name, expected) in [
            ("SumTest.java", true),
            ("test_sum.py", true),
            ("sum_test.go", true),
            ("Debug/sum.c", true),
            ("Test.java", false),
            ("contest.py", false),
            ("build.py", false),
        ] {
            assert_eq!(is_aside(&SourceFile::unit(name, "")), expected, "{name}");
        }
    }

    #[test]
    fn a_main_in_a_comment_or_a_string_starts_nothing() {
        let could_start = |text| built_in("c").could_start(&SourceFile::unit("a.c", text));
        assert!(could_start("int main (void) {}"));
        assert!(!could_start("// main()\nchar *s = \"main()\";"));
    }

    #[test]
    fn each_family_has_its_way_to_use_a_file() {
        for (language, name, text, expected) in [
            ("c", "lib/util.c", "# include \"../lib/util.c\"", true),
            ("c", "util.c", "util.f();", false),
            ("java", "Util.java", "x = new Util();", true),
            (
                "java",
                "Util.java",
                "public class Util { x = new Util(); }",
                false,
            ),
            ("python", "util.py", "from pkg.util import f", true),
            ("python", "util.py", "# import util", false),
            (
                "javascript",
                "util.js",
                "const u = require('./util');",
                true,
            ),
            ("rust", "util.rs", "mod util;", true),
            ("go", "util.go", "x := util.F()", true),
        ] {
            let (file, user) = (SourceFile::unit(name, ""), SourceFile::unit("user", text));
            assert_eq!(built_in(language).is_used(&file, &user), expected, "{text}");
        }
    }
}
