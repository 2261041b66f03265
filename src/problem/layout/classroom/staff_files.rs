//! Which files of the staff's repository replace the student's. Only their names decide, so that a
//! TA can tell beforehand.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::LazyLock;

use regex_lite::Regex;

use super::Test;
use crate::error::Result;
use crate::problem::CaseFile;
use crate::problem::layout::walk::Entry;
use crate::text;

const TEST_FOLDERS: [&str; 5] = ["test", "tests", "__tests__", "spec", "testdata"];
/// These say how the tests are built and run.
const BUILD_FILES: [&str; 12] = [
    "Makefile",
    "makefile",
    "GNUmakefile",
    "CMakeLists.txt",
    "pom.xml",
    "build.gradle",
    "build.gradle.kts",
    "package.json",
    "conftest.py",
    "pytest.ini",
    "tox.ini",
    "jest.config.js",
];
/// As in `test_a.py`, `a_test.go`, `a.spec.js`, `tests.cpp`, `TestA.java` and `ATest.java`.
static TEST_NAME: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(^|[._-])tests?([._\dA-Z-]|$)|[._]spec\.|Tests?([._\dA-Z]|$)")
        .expect("the pattern is valid")
});
const MOST_NAMED: usize = 40;

/// Those of `files` that are the tests' own.
pub fn choose(mut files: Vec<Entry>, tests: &[Test]) -> Vec<Entry> {
    // A source that is started with an input, and whose output is compared, is the student's work.
    let is_tested = |name: &str| {
        tests.iter().any(|test| {
            let has_input = test.input.as_ref().is_some_and(|it| !it.is_empty());
            has_input && test.run.split_whitespace().last() == Some(name)
        })
    };
    files.retain(|file| is_staffs(&file.name) && !is_tested(&file.name));
    files.sort_by(|a, b| text::natural_order(&a.name, &b.name));
    files
}

fn is_staffs(name: &str) -> bool {
    let (folders, file) = name.rsplit_once('/').unwrap_or(("", name));
    folders.split('/').any(|it| TEST_FOLDERS.contains(&it))
        || BUILD_FILES.contains(&file)
        || TEST_NAME.is_match(file)
}

/// The files for each test's working folder.
pub fn placed(files: &[Entry]) -> Result<BTreeMap<PathBuf, CaseFile>> {
    let mut placed = BTreeMap::new();
    for file in files {
        placed.insert(file.name.clone().into(), CaseFile::find(file.path.clone())?);
    }
    // `make` would prefer a student's file of this name.
    let makefile = ["GNUmakefile", "makefile", "Makefile"]
        .iter()
        .find_map(|name| placed.get(&PathBuf::from(name)).cloned());
    if let Some(makefile) = makefile {
        placed.insert("GNUmakefile".into(), makefile);
    }
    Ok(placed)
}

/// The rule and what it chose, for `list`.
pub fn describe(files: &[Entry]) -> String {
    let names = match files {
        [] => "there are none".to_owned(),
        _ => text::some_of(files.iter().map(|file| &file.name), MOST_NAMED),
    };
    format!(
        "The staff's test folders, files named as tests and build files replace the student's: \
         {names}. To choose others, name a folder with `[submission] include`."
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tests_and_build_files_are_the_staffs_and_starter_code_is_not() {
        for name in [
            "a_test.py",
            "test1.sh",
            "src/test/A.java",
            "ATest.java",
            "a.spec.js",
            "Makefile",
        ] {
            assert!(is_staffs(name), "{name}");
        }
        for name in [
            "main.py",
            "contest.c",
            "latest/a.c",
            "Testament.java",
            "spec.c",
            "run.sh",
        ] {
            assert!(!is_staffs(name), "{name}");
        }
    }
}
