//! Python, on CPython or PyPy.

use std::ffi::OsString;
use std::path::Path;
use std::sync::LazyLock;

use regex_lite::Regex;

use super::samplers::{self, Sampler};
use super::warm::{self, WarmServer};
use super::{Family, Locator, ProjectNames, Tooling, TraceSigns, usage};
use crate::files::file_name;
use crate::language::tokens::{self, BlockComments, Syntax, TokenKind};
use crate::language::{Language, Phrasing, SourceFile, Staged};

/// A declaration of the encoding counts only in this many lines from the top.
pub const CODING_LINES: usize = 2;

const SYNTAX: Syntax = Syntax {
    line_comment: "#",
    block_comments: BlockComments::None,
    literal: |rest, _| {
        tokens::quoted(rest, "\"\"\"")
            .or_else(|| tokens::quoted(rest, "'''"))
            .or_else(|| tokens::quoted_on_one_line(rest))
    },
};

/// Python 2 understands these too.
const PRINT_PLACES: &[&str] = &[
    "-E",
    "-s",
    "-c",
    "import sys; print('\\n'.join([sys.executable, sys.prefix, getattr(sys, 'base_prefix', sys.prefix)]))",
];
const LOCATORS: &[Locator] = &[
    Locator::new("python", PRINT_PLACES),
    Locator::new("pypy", PRINT_PLACES),
];

const CHECK_IMPORTS: &str = include_str!("python/check_imports.py");
const SHOW_VARIABLES: &str = include_str!("python/show_variables.py");

pub struct Python;

impl Family for Python {
    fn name(&self) -> &'static str {
        "python"
    }

    fn claims(&self, language: &Language) -> bool {
        let is_python = |runtime: &String| {
            let name = file_name(Path::new(runtime));
            LOCATORS.iter().any(|known| name.starts_with(known.command))
        };
        let has_own_extension = language
            .extensions()
            .iter()
            .any(|it| it.trim_start_matches('.') == "py");
        // A script in Python may well run programs in another language.
        let runs_the_entry = language.run().get(1).is_some_and(|word| word == "{entry}");
        has_own_extension || (runs_the_entry && language.run().first().is_some_and(is_python))
    }

    fn phrasing(&self, _language: &Language) -> Phrasing {
        Phrasing::Indentation
    }

    fn syntax(&self) -> Syntax {
        SYNTAX
    }

    fn usage(&self, _: &Language, file: &SourceFile, _: &SourceFile) -> Option<String> {
        Some(usage::import(file))
    }

    fn input_swaps(&self) -> Vec<&'static str> {
        vec![
            r"\b(exists|isfile|is_file|access|listdir|dup2)\s*\(",
            r"\bstdin\s*=[^=]|(?m:=\s*(sys\.)?stdin(\.buffer)?\s*$)",
            r"\bexcept\b(.*\n){0,2}.*\b(stdin|input|open|pass)\b",
        ]
    }

    fn stage(&self, language: &Language, _: Option<&Path>, staged: &mut Staged) {
        for file in &mut staged.files {
            declare_utf8(&mut file.text);
        }
        if language.has_stock_compiler {
            check_imports_too(staged);
        }
    }

    fn showing_variables(&self, command: &[OsString]) -> Option<Vec<OsString>> {
        let [interpreter, script, ..] = command else {
            return None;
        };
        let name = file_name(Path::new(interpreter));
        let is_python = LOCATORS.iter().any(|known| name.starts_with(known.command));
        if !is_python || script.to_string_lossy().starts_with('-') {
            return None;
        }
        let mut command = command.to_vec();
        command.splice(1..1, ["-c".into(), SHOW_VARIABLES.into()]);
        Some(command)
    }

    fn sampler(&self) -> Option<Sampler> {
        Some(samplers::PYTHON)
    }

    fn warm_server(&self) -> Option<WarmServer> {
        Some(warm::PYTHON)
    }

    fn project_names(&self) -> ProjectNames {
        ProjectNames {
            generated: &["site-packages", "pyvenv.cfg", "lib64"],
            environments: &["venv"],
            side_stems: &["conftest", "setup"],
            side_prefixes: &["test_"],
            side_suffixes: &["_test"],
            entry_stems: &["__main__"],
            never_entry_stems: &["__init__"],
            start_guards: &["__main__"],
        }
    }

    fn tooling(&self) -> Tooling {
        Tooling {
            locators: LOCATORS,
            selecting_variables: &["PYENV"],
            environment_markers: &["pyvenv.cfg"],
            for_scripts: &["python3"],
            ..Tooling::default()
        }
    }

    fn trace_signs(&self) -> TraceSigns {
        TraceSigns {
            stack_overflow: &["RecursionError"],
            dead_thread: &["Exception in thread"],
            innermost_last: &["Traceback (most recent call last)"],
            missing_file: &["FileNotFound"],
            exceptions: &[
                "AssertionError",
                "AttributeError",
                "EOFError",
                "FileNotFoundError",
                "ImportError",
                "IndentationError",
                "IndexError",
                "KeyError",
                "ModuleNotFoundError",
                "NameError",
                "OverflowError",
                "RuntimeError",
                "StopIteration",
                "SyntaxError",
                "TypeError",
                "UnboundLocalError",
                "ValueError",
                "ZeroDivisionError",
            ],
            ..TraceSigns::default()
        }
    }
}

/// Has the compile command also check the student's modules that the program is sure to import.
fn check_imports_too(staged: &mut Staged) {
    let Some((entry, others)) = staged.files.split_first() else {
        return;
    };
    let modules: Vec<_> = others
        .iter()
        .filter(|file| !file.is_staffs && file.name.ends_with(".py"))
        .map(|file| format!("./{}", file.name))
        .collect();
    if !modules.is_empty()
        && let [.., flag, script, _checked] = &mut staged.compile[..]
        && flag == "-c"
    {
        CHECK_IMPORTS.clone_into(script);
        staged.compile.push(format!("./{}", entry.name));
        staged.compile.extend(modules);
    }
}

/// A source is decoded before it is staged, so a `# coding: cp949` line must say UTF-8.
pub fn declare_utf8(text: &mut String) {
    static ENCODING: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"coding[:=][ \t]*([-\w.]+)").expect("the pattern is valid"));
    let mut start = 0;
    let mut declared = None;
    for token in SYNTAX
        .tokens(text)
        .take_while(|token| token.line <= CODING_LINES)
    {
        if token.kind == TokenKind::Comment
            && text[..start]
                .rsplit('\n')
                .next()
                .is_some_and(|before| before.trim().is_empty())
            && let Some(name) = ENCODING.captures(token.text).and_then(|found| found.get(1))
        {
            declared = Some(start + name.start()..start + name.end());
            break;
        }
        start += token.text.len();
    }
    if let Some(name) = declared {
        text.replace_range(name, "utf-8");
    }
}
