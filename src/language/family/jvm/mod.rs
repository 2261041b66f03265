//! Java and Kotlin.

mod batch;
pub mod class_file;
mod main_class;

use std::sync::LazyLock;

use regex_lite::Regex;

pub use self::main_class::{NoMainClass, main_class};
use super::samplers::{self, Sampler};
use super::warm::{self, WarmServer};
use super::{Family, Locator, ProjectNames, Tooling, TraceSigns, usage};
use crate::language::tokens::Syntax;
use crate::language::{Language, Phrasing, SharedWork, SourceFile, Staged};

/// With its extension, a name of this many bytes still fits any file system.
const LONGEST_TYPE_NAME: usize = 199;

const LOCATORS: &[Locator] = &[
    locator("java", &["-XshowSettings:properties", "-version"]),
    locator("javac", &["-J-XshowSettings:properties", "-version"]),
];

const fn locator(command: &'static str, arguments: &'static [&'static str]) -> Locator {
    Locator {
        command,
        arguments,
        label: "java.home = ",
        only_for_scripts: true,
    }
}

pub struct Jvm;

impl Family for Jvm {
    fn name(&self) -> &'static str {
        "jvm"
    }

    fn phrasing(&self, language: &Language) -> Phrasing {
        if language.extensions().iter().any(|it| it == "java") {
            Phrasing::Semicolons
        } else {
            Phrasing::Lines
        }
    }

    fn syntax(&self) -> Syntax {
        Syntax::COMMON
    }

    fn usage(&self, _: &Language, file: &SourceFile, user: &SourceFile) -> Option<String> {
        // A copy under another file name speaks of its own class.
        if public_type(&user.text).as_deref() == Some(file.stem()) {
            return None;
        }
        usage::by_name(
            file,
            user,
            &[r"\bnew\s+NAME\s*[(<]", r"\bimport\s[\w.\s]*\.NAME\s*;"],
        )
    }

    fn input_swaps(&self) -> Vec<&'static str> {
        vec![
            r"\b(setIn|exists|isFile|canRead)\b|=\s*System\.`?in`?\s*[;\n]",
            r"(\bcatch\b|\belse\b|\?)(.*\n){0,2}.*\bSystem\.`?in\b",
        ]
    }

    fn shared_work(&self, staged: &Staged) -> Option<SharedWork> {
        batch::compiler_for(&staged.compile).map(SharedWork::Batch)
    }

    fn sampler(&self) -> Option<Sampler> {
        Some(samplers::JVM)
    }

    fn warm_server(&self) -> Option<WarmServer> {
        Some(warm::JVM)
    }

    fn project_names(&self) -> ProjectNames {
        ProjectNames {
            generated: &["module-info.java"],
            side_suffixes: &["Test"],
            ..ProjectNames::default()
        }
    }

    fn tooling(&self) -> Tooling {
        Tooling {
            locators: LOCATORS,
            selecting_variables: &["JENV"],
            paired_runtimes: &["java"],
            ..Tooling::default()
        }
    }

    fn trace_signs(&self) -> TraceSigns {
        TraceSigns {
            stack_overflow: &["StackOverflowError"],
            dead_thread: &["Exception in thread"],
            library_frame: &["java.base/", "at kotlin."],
            missing_file: &["FileNotFound", "NoSuchFile"],
            cause: &["Caused by: "],
            exceptions: &[
                "java.lang.ArithmeticException",
                "java.lang.ArrayIndexOutOfBoundsException",
                "java.lang.ClassCastException",
                "java.lang.IllegalArgumentException",
                "java.lang.IllegalStateException",
                "java.lang.IndexOutOfBoundsException",
                "java.lang.NegativeArraySizeException",
                "java.lang.NullPointerException",
                "java.lang.NumberFormatException",
                "java.lang.StringIndexOutOfBoundsException",
                "java.lang.UnsupportedOperationException",
                "java.util.ConcurrentModificationException",
                "java.util.EmptyStackException",
                "java.util.InputMismatchException",
                "java.util.NoSuchElementException",
            ],
            compile_error: &["error:"],
            ..TraceSigns::default()
        }
    }
}

/// The name that `javac` demands of this source. `free_stem` serves where it demands none.
pub fn required_file_name(text: &str, free_stem: &str) -> String {
    format!("{}.java", public_type(text).as_deref().unwrap_or(free_stem))
}

/// Java's public top-level type.
pub fn public_type(text: &str) -> Option<String> {
    static DECLARATION: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\bpublic\s[^;]*?\b(?:class|interface|enum|record)\s+([^\s<(;]+)")
            .expect("the pattern is valid")
    });
    let outline = outline(&Syntax::COMMON.only_code(text));
    let name = DECLARATION.captures(&outline)?.get(1)?.as_str();
    let suits_a_file = name.len() <= LONGEST_TYPE_NAME && !name.contains(['/', '\0']);
    suits_a_file.then(|| name.to_owned())
}

/// `code` with a semicolon for each block in braces.
fn outline(code: &str) -> String {
    let mut outline = String::new();
    let mut depth = 0_usize;
    for character in code.chars() {
        if depth == 0 {
            outline.push(if character == '{' { ';' } else { character });
        }
        match character {
            '{' => depth += 1,
            '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    outline
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_public_type_is_not_one_in_a_comment_a_string_or_another_class() {
        let source = "// public class A\nclass B { public static class C {} String s = \"} public class D\"; char c = '}'; }\n\
                      /* public class E */ public final class 미로<T>{}";
        assert_eq!(public_type(source).as_deref(), Some("미로"));
        assert_eq!(public_type("class Main { public class Inner {} }"), None);
    }
}
