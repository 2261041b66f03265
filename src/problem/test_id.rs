//! How a unit test is known, in a report and on a test tool's command line.

use serde::{Deserialize, Serialize};

const PLACEHOLDERS: [&str; 4] = ["{test}", "{function}", "{class}", "{node}"];

/// The `classname` and `name` of a `<testcase>`.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct TestId {
    /// Empty where it is not known.
    pub class: String,
    pub name: String,
}

impl TestId {
    /// A test that the settings call TEST or CLASS/TEST. A name may hold a `/`, so only a report
    /// can tell which it is.
    pub fn listed(name: &str) -> Self {
        Self {
            class: String::new(),
            name: name.to_owned(),
        }
    }

    /// CLASS/TEST, or TEST where there is no class.
    pub fn full_name(&self) -> String {
        if self.class.is_empty() {
            return self.name.clone();
        }
        format!("{}/{}", self.class, self.name)
    }

    /// Whether a report means this test by `reported`.
    pub fn is(&self, reported: &Self) -> bool {
        if !self.class.is_empty() {
            return self == reported;
        }
        let after_class = self.name.strip_prefix(&reported.class);
        let without_class = after_class.and_then(|rest| rest.strip_prefix('/'));
        self.name == reported.name || without_class == Some(&reported.name)
    }

    pub(super) fn has_placeholder(word: &str) -> bool {
        PLACEHOLDERS.iter().any(|it| word.contains(it))
    }

    /// A word of a command, with this test in the place of each placeholder.
    pub fn fill_in(&self, word: &str) -> String {
        word.replace("{class}", &self.class)
            .replace("{function}", self.function())
            .replace("{node}", &self.node())
            .replace("{test}", &self.name)
    }

    /// The name without the `[parameters]` or the `/section` that a tool added to it.
    fn function(&self) -> &str {
        self.name.split(['[', '/']).next().unwrap_or_default()
    }

    /// What pytest selects it by. Its report joins folders, the module and classes with dots, and
    /// only a class starts with a capital.
    fn node(&self) -> String {
        if self.class.is_empty() {
            return self.name.clone();
        }
        let parts: Vec<&str> = self.class.split('.').collect();
        let is_class = |part: &&&str| part.starts_with(char::is_uppercase);
        let class_count = parts[1..].iter().rev().take_while(is_class).count();
        let (path, classes) = parts.split_at(parts.len() - class_count);
        let mut node = format!("{}.py", path.join("/"));
        for class in classes {
            node += &format!("::{class}");
        }
        format!("{node}::{}", self.name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn id(class: &str, name: &str) -> TestId {
        TestId {
            class: class.into(),
            name: name.into(),
        }
    }

    #[test]
    fn a_listed_test_is_known_with_or_without_its_class() {
        for (known, is_same) in [
            (id("A", "adds/zero"), true),
            (id("B", "adds/zero"), false),
            (TestId::listed("adds/zero"), true),
            (TestId::listed("A/adds/zero"), true),
            (TestId::listed("B/adds/zero"), false),
            (TestId::listed("zero"), false),
        ] {
            assert_eq!(known.is(&id("A", "adds/zero")), is_same, "{known:?}");
        }
    }

    #[test]
    fn placeholders_name_a_test_as_its_tool_does() {
        for (class, name, word, filled) in [
            (
                "a.BTest",
                "f(int)[2]",
                "{class}#{function}",
                "a.BTest#f(int)",
            ),
            ("t.global", "adds/zero", "{function}", "adds"),
            ("t.global", "adds/zero", "--only={test}", "--only=adds/zero"),
            (
                "tests.test_a",
                "f[1.5]",
                "{node}",
                "tests/test_a.py::f[1.5]",
            ),
            (
                "test_a.TestB.TestC",
                "f",
                "{node}",
                "test_a.py::TestB::TestC::f",
            ),
            ("Lab_test", "f", "{node}", "Lab_test.py::f"),
        ] {
            assert_eq!(id(class, name).fill_in(word), filled);
        }
    }
}
