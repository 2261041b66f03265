//! C and C++.

mod everything;
mod mixed;
mod standards;
mod testlib;
mod visual_studio;
pub mod warnings;

use std::path::Path;

use super::samplers::{self, Sampler};
use super::{Family, ProjectNames, Texts, Tooling, TraceSigns};
use crate::files::file_name;
use crate::language::tokens::{self, Syntax};
use crate::language::{Language, SharedWork, SourceFile, Staged, Standards};

/// The folder of the headers that we add. No hand-in has it, since it is hidden.
const SUPPORT: &str = ".support";
/// The standard allows a raw string's delimiter this many characters.
const LONGEST_DELIMITER: usize = 16;

const SYNTAX: Syntax = Syntax {
    literal: |rest, _| raw_string(rest).or_else(|| tokens::quoted_on_one_line(rest)),
    ..Syntax::COMMON
};

pub struct C;

impl Family for C {
    fn name(&self) -> &'static str {
        "c"
    }

    fn claims(&self, language: &Language) -> bool {
        !language.header_extensions().is_empty()
    }

    fn syntax(&self) -> Syntax {
        SYNTAX
    }

    fn included_by<'t>(&self, line: &'t str) -> Option<&'t str> {
        included_by(line)
    }

    fn pastes_parts(&self) -> bool {
        true
    }

    fn input_swaps(&self) -> Vec<&'static str> {
        vec![
            r"\b(freopen(_s)?|dup2|access|stat|exists)\s*\(|\bcin\s*\.\s*rdbuf\b",
            r"([=?]|[^:]:)\s*&?(std::)?(stdin|cin)\s*[;,):]",
            r"(\belse\b|\bif\s*\(\s*!\w+(\.\w+\(\))?\s*\))[^;]*\b(stdin|cin|scanf)\b",
        ]
    }

    fn stage(&self, language: &Language, compiler: Option<&Path>, staged: &mut Staged) {
        if !compiler.is_some_and(takes_gcc_flags) {
            return;
        }
        let mut flags = visual_studio::add_support(&mut staged.files);
        // An IDE finds a project's headers in whichever of its folders they lie.
        for folder in header_folders(language, &staged.files) {
            flags.push("-idirafter".into());
            flags.push(format!("./{folder}"));
        }
        flags.extend(everything::add_stand_in(staged));
        staged.compile.splice(1..1, flags);
        // Clang refuses a C file beside the flag for a standard of C++.
        if compiler.is_some_and(|it| !file_name(it).contains("clang")) && !cfg!(target_os = "macos")
        {
            mixed::compile_c_as_c(staged);
            let sets_only_standard = language.flags().iter().all(|it| it.starts_with("-std="));
            if language.has_stock_compiler && sets_only_standard {
                testlib::drop_unused_functions(staged);
            }
        }
    }

    /// A later flag overrides an earlier one, and a library must follow the sources that use it.
    fn place_of_flags(&self, compile: &[String]) -> usize {
        compile.len()
    }

    fn static_flag(&self) -> Option<&'static str> {
        Some("-static")
    }

    fn quiet_flag(&self) -> Option<&'static str> {
        Some("-w")
    }

    fn stand_ins(&self, command: &str) -> Texts {
        match command {
            "gcc" => &["clang", "cc"],
            "g++" => &["clang++", "c++"],
            _ => &[],
        }
    }

    fn other_standards(
        &self,
        language: &Language,
        staged: &Staged,
        errors: &str,
    ) -> Option<Standards> {
        standards::others(language, staged, errors)
    }

    fn shared_work(&self, staged: &Staged) -> Option<SharedWork> {
        let header = everything::precompiled(staged).or_else(|| testlib::precompiled(staged));
        header.map(SharedWork::Header)
    }

    fn sampler(&self) -> Option<Sampler> {
        Some(samplers::NATIVE)
    }

    fn project_names(&self) -> ProjectNames {
        ProjectNames {
            generated: &["CMakeFiles", "cmake-build-debug", "cmake-build-release"],
            ..ProjectNames::default()
        }
    }

    fn tooling(&self) -> Tooling {
        Tooling {
            wrappers: &["ccache"],
            for_scripts: &["cc", "c++"],
            ..Tooling::default()
        }
    }

    fn trace_signs(&self) -> TraceSigns {
        TraceSigns {
            missing_file: &["No such file"],
            compile_error: &[
                "error:",
                "undefined reference",
                "multiple definition",
                "relocation truncated",
                "Undefined symbols",
            ],
            ..TraceSigns::default()
        }
    }
}

fn is_ours(file: &SourceFile) -> bool {
    file.path().starts_with(SUPPORT)
}

/// What follows the `#` of a line for the preprocessor.
fn directive(line: &str) -> Option<&str> {
    Some(line.trim_start().strip_prefix('#')?.trim_start())
}

/// Whether this line is surely for the preprocessor, and no comment of another language.
pub fn is_directive(line: &str) -> bool {
    let first_word = directive(line).and_then(|rest| rest.split([' ', '\t', '<', '"']).next());
    matches!(first_word, Some("define" | "include" | "pragma" | "error"))
}

fn included_by(line: &str) -> Option<&str> {
    let target = directive(line)?.strip_prefix("include")?.trim_start();
    target.strip_prefix(['"', '<'])?.split(['"', '>']).next()
}

/// Such as `R"x(…)x"`.
fn raw_string(text: &str) -> Option<usize> {
    let prefixes = ["R\"", "u8R\"", "uR\"", "UR\"", "LR\""];
    let inside = prefixes
        .into_iter()
        .find_map(|prefix| text.strip_prefix(prefix))?;
    let bracket = inside
        .bytes()
        .take(LONGEST_DELIMITER + 1)
        .position(|byte| byte == b'(')?;
    let (delimiter, body) = inside.split_at(bracket);
    let length = tokens::raw(body, "(", &format!("){delimiter}\""))?;
    Some(text.len() - body.len() + length)
}

fn takes_gcc_flags(compiler: &Path) -> bool {
    let name = file_name(compiler);
    name == "cc"
        || ["gcc", "g++", "clang", "c++"]
            .iter()
            .any(|known| name.contains(known))
}

fn header_folders<'f>(language: &Language, files: &'f [SourceFile]) -> Vec<&'f str> {
    let mut folders: Vec<_> = files
        .iter()
        .filter(|file| language.is_header(file.path()))
        .filter_map(|file| Some(file.name.rsplit_once('/')?.0))
        .collect();
    folders.dedup();
    folders
}
