//! The standards of C and C++, and what a compiler's errors say about which one a source is in.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::everything;
use crate::language::{Language, Staged, Standard, Standards};

const fn standard(name: &'static str, flag: &'static str) -> Standard {
    Standard { name, flag }
}

// A draft's flag, such as `2b`, is known to every compiler that has the standard at all.
const CPP_FIRST: &str = "-std=gnu++17";
const CPP_NEWER: &[Standard] = &[
    standard("C++20", "-std=gnu++2a"),
    standard("C++23", "-std=gnu++2b"),
    standard("C++26", "-std=gnu++2c"),
];
const CPP_OLDER: &[Standard] = &[
    standard("C++14", "-std=gnu++14"),
    standard("C++11", "-std=gnu++11"),
    standard("C++98", "-std=gnu++98"),
];
// C17 takes the same programs as C11.
const C_FIRST: &str = "-std=gnu11";
const C_NEWER: &[Standard] = &[standard("C23", "-std=gnu2x"), standard("C2y", "-std=gnu2y")];
const C_OLDER: &[Standard] = &[standard("C99", "-std=gnu99"), standard("C89", "-std=gnu89")];

/// How the flags start by which a course chooses a standard.
const CHOOSING_FLAGS: [&str; 4] = ["-std=", "--std", "-ansi", "--ansi"];
/// The starts of the macros by which a source can be another program in each standard.
const VERSION_MACROS: [&str; 3] = ["__cplusplus", "__STDC_VERSION__", "__cpp_"];
/// How GCC and Clang say that a header is not there.
const MISSING_HEADER: [&str; 2] = [": No such file or directory", "' file not found"];
/// How Clang starts to say that it does not know a name.
const UNKNOWN_NAME: [&str; 4] = ["no member", "no template", "no type", "use of undeclared"];

/// `None` where the standard was chosen on purpose, as in `cpp20`, or where no other can help.
pub fn others(language: &Language, staged: &Staged, errors: &str) -> Option<Standards> {
    let chooses = |flag: &String| CHOOSING_FLAGS.iter().any(|start| flag.starts_with(start));
    if language.flags().iter().any(chooses) {
        return None;
    }
    let rows = language
        .compile()
        .iter()
        .find_map(|word| match word.as_str() {
            CPP_FIRST => Some([CPP_NEWER, CPP_OLDER]),
            C_FIRST => Some([C_NEWER, C_OLDER]),
            _ => None,
        })?;
    let mut lasting_error = None;
    if !asks_for_version(staged)
        && let Some(first) = diagnostics(errors).first()
    {
        if MISSING_HEADER
            .iter()
            .any(|end| first.message.ends_with(end))
        {
            return None;
        }
        // In Clang's library, a header may bring another along in one standard only.
        let may_lack_include = !everything::is_included(staged)
            && UNKNOWN_NAME.iter().any(|it| first.message.starts_with(it));
        if !may_lack_include {
            lasting_error = Some(first.text.to_owned());
        }
    }
    Some(Standards {
        rows,
        lasting_error,
        is_unknown,
        is_clearer,
    })
}

fn asks_for_version(staged: &Staged) -> bool {
    let mut authors = staged.files.iter().filter(|file| !super::is_ours(file));
    authors.any(|file| VERSION_MACROS.iter().any(|name| file.text.contains(name)))
}

/// One error of a compiler or its linker.
struct Diagnostic<'t> {
    /// `None` for the linker's, which come only when the compiler has none.
    place: Option<Place<'t>>,
    message: &'t str,
    /// The part of its line that reads the same in every standard that has this error.
    text: &'t str,
}

#[derive(Clone, Copy)]
struct Place<'t> {
    file: &'t str,
    line: u32,
}

fn diagnostics(errors: &str) -> Vec<Diagnostic<'_>> {
    errors.lines().filter_map(diagnostic).collect()
}

fn diagnostic(line: &str) -> Option<Diagnostic<'_>> {
    static COMPILERS: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^(\S.*?):(\d+):\d+: (?:fatal )?error: (.*)").expect("the pattern is valid")
    });
    static LINKERS: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(undefined reference to|multiple definition of) `[^']*'")
            .expect("the pattern is valid")
    });
    // What a compiler suggests depends on which other names there are.
    let line = line.split("; did you mean").next()?;
    if let Some(found) = COMPILERS.captures(line) {
        return Some(Diagnostic {
            place: Some(Place {
                file: found.get(1)?.as_str(),
                line: found[2].parse().ok()?,
            }),
            message: found.get(3)?.as_str(),
            text: line,
        });
    }
    let text = LINKERS.find(line)?.as_str();
    Some(Diagnostic {
        place: None,
        message: text,
        text,
    })
}

/// A compiler that refuses a flag names it, and never gets to a source.
fn is_unknown(standard: &Standard, errors: &str) -> bool {
    errors.contains(standard.flag) && diagnostics(errors).is_empty()
}

/// A standard suits a source better if it gets further before its first error, or if it has only
/// some of the other's errors.
fn is_clearer(errors: &str, others: &str) -> bool {
    let these = diagnostics(errors);
    let those = diagnostics(others);
    let (Some(this), Some(that)) = (these.first(), those.first()) else {
        return false;
    };
    let gets_further = match (this.place, that.place) {
        (Some(here), Some(there)) => here.file == there.file && here.line > there.line,
        (None, Some(_)) => true,
        (_, None) => false,
    };
    let is_shared = |this: &Diagnostic<'_>| those.iter().any(|that| that.text == this.text);
    gets_further || (these.len() < those.len() && these.iter().all(is_shared))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::{SourceFile, built_in};

    const TYPO: &str = "a.cpp:9:3: error: expected ';' before 'return'";
    const TOO_NEW: &str = "a.cpp:4:7: error: no member named 'contains' in 'std::set<int>'";
    const NO_MAIN: &str = "(.text+0x17): undefined reference to `main'";

    fn others_for(source: &str, errors: &str) -> Option<Standards> {
        let language = built_in("cpp");
        let files = [SourceFile::unit("a.cpp", source)];
        others(
            &language,
            &language.stage(&files, Some("g++".as_ref())),
            errors,
        )
    }

    #[test]
    fn an_error_lasts_unless_one_standard_alone_may_lack_it() {
        let everything = "#include <bits/stdc++.h>";
        for (source, errors, lasting) in [
            ("", TYPO, Some(TYPO)),
            (
                "",
                "a.c:1:1: error: no 'a'; did you mean 'b'?",
                Some("a.c:1:1: error: no 'a'"),
            ),
            ("", NO_MAIN, Some("undefined reference to `main'")),
            ("#if __cplusplus == 202002L", TYPO, None),
            ("#include <set>", TOO_NEW, None),
            (everything, TOO_NEW, Some(TOO_NEW)),
            ("", "ld: something else", None),
        ] {
            let standards = others_for(source, errors).unwrap();
            assert_eq!(standards.lasting_error.as_deref(), lasting, "{errors}");
        }
    }

    #[test]
    fn no_standard_brings_a_missing_header() {
        for errors in [
            "a.cpp:1:10: fatal error: conio.h: No such file or directory",
            "a.cpp:1:10: fatal error: 'conio.h' file not found",
        ] {
            assert!(others_for("", errors).is_none());
            assert!(others_for("#if __cplusplus < 201103L", errors).is_some());
        }
    }

    #[test]
    fn a_refused_flag_is_told_from_one_that_an_error_recommends() {
        for (errors, expected) in [
            (
                "g++: error: unrecognized command-line option '-std=gnu++2c'",
                true,
            ),
            ("error: invalid value 'gnu++2c' in '-std=gnu++2c'", true),
            (
                "a.cpp:1:1: error: only available with '-std=gnu++2c'",
                false,
            ),
        ] {
            assert_eq!(is_unknown(&CPP_NEWER[2], errors), expected, "{errors}");
        }
    }

    #[test]
    fn the_clearer_errors_start_later_or_are_fewer() {
        let later_too = format!("{TOO_NEW}\n{TYPO}");
        let in_library = "/usr/include/set:90:1: error: no";
        for (errors, others, expected) in [
            (TYPO, TOO_NEW, true),
            (TOO_NEW, TYPO, false),
            (TOO_NEW, &later_too, true),
            (TYPO, TYPO, false),
            (NO_MAIN, TYPO, true),
            (TYPO, NO_MAIN, false),
            (in_library, TYPO, false),
            ("", TYPO, false),
        ] {
            assert_eq!(is_clearer(errors, others), expected, "{errors} / {others}");
        }
    }
}
