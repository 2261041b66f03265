//! Rust, which `rustc` compiles without Cargo: a binary, and its package's library.

use std::path::Path;

use super::{Family, Locator, Tooling, TraceSigns, usage};
use crate::language::tokens::{self, BlockComments, Syntax};
use crate::language::{Language, Library, SourceFile, Staged};

const LOCATORS: &[Locator] = &[Locator::new("rustc", &["--print", "sysroot"])];

const MANIFEST: &str = "Cargo.toml";

pub struct Rust;

impl Family for Rust {
    fn name(&self) -> &'static str {
        "rust"
    }

    fn syntax(&self) -> Syntax {
        Syntax {
            block_comments: BlockComments::Nested,
            literal: |rest, _| {
                raw_string(rest)
                    .or_else(|| tokens::quoted(rest, "\""))
                    .or_else(|| character(rest))
            },
            ..Syntax::COMMON
        }
    }

    fn usage(&self, _: &Language, file: &SourceFile, user: &SourceFile) -> Option<String> {
        usage::by_name(file, user, &[r"\bmod\s+NAME\s*;"])
    }

    fn input_swaps(&self) -> Vec<&'static str> {
        vec![
            r"\b(exists|is_file|metadata)\s*\(",
            r"\b(Err|else|unwrap_or_else)\b(.*\n){0,2}.*\bstdin\b",
        ]
    }

    fn manifest(&self) -> Option<&'static str> {
        Some(MANIFEST)
    }

    fn stage(&self, language: &Language, _: Option<&Path>, staged: &mut Staged) {
        if !language.has_stock_compiler {
            return;
        }
        let Some(Crate { name, root }) = used_library(&staged.files) else {
            return;
        };
        let output = format!("lib{name}.rlib");
        let for_library = |word: &String| match word.as_str() {
            "main" => name.clone(),
            "{binary}" => output.clone(),
            "{entry}" => format!("./{root}"),
            _ => word.clone(),
        };
        let mut compile: Vec<_> = staged.compile.iter().map(for_library).collect();
        compile.push("--crate-type=rlib".into());
        staged.compile.push(format!("--extern={name}={output}"));
        staged.library = Some(Library { compile, output });
    }

    fn tooling(&self) -> Tooling {
        Tooling {
            locators: LOCATORS,
            selecting_variables: &["RUSTUP"],
            selecting_files: &[".rustup/settings.toml"],
            ..Tooling::default()
        }
    }

    fn trace_signs(&self) -> TraceSigns {
        TraceSigns {
            stack_overflow: &["overflowed its stack"],
            missing_file: &["No such file"],
            remark: &["note: ", "stack backtrace:"],
            exceptions: &["panic"],
            nameless_complaint: &["Os {"],
            compile_error: &["error:", "error["],
            ..TraceSigns::default()
        }
    }
}

/// A package's library.
struct Crate {
    name: String,
    /// The file that it starts in.
    root: String,
}

/// The library that the manifest among `files` describes, if it is there and a source names it.
fn used_library(files: &[SourceFile]) -> Option<Crate> {
    let manifest = files.iter().find(|it| it.base_name() == MANIFEST)?;
    let table: toml::Table = manifest.text.parse().ok()?;
    let value = |section: &str, key: &str| table.get(section)?.get(key)?.as_str();
    let name = value("lib", "name")
        .or(value("package", "name"))?
        .replace('-', "_");
    let root = manifest
        .path()
        .with_file_name(value("lib", "path").unwrap_or("src/lib.rs"));
    let root = files[1..].iter().find(|it| it.path() == root)?.name.clone();
    let names_it = |file: &SourceFile| {
        file.name != manifest.name && Rust.syntax().tokens(&file.text).any(|it| it.text == name)
    };
    // A binary that has the library's file as a module of its own needs no library.
    let is_needed = files.iter().any(names_it) && !files[0].text.contains("mod lib;");
    is_needed.then_some(Crate { name, root })
}

/// Such as `r#"…"#`.
fn raw_string(text: &str) -> Option<usize> {
    let after_prefix = text
        .strip_prefix(['b', 'c'])
        .unwrap_or(text)
        .strip_prefix('r')?;
    let from_quote = after_prefix.trim_start_matches('#');
    let hashes = &after_prefix[..after_prefix.len() - from_quote.len()];
    let length = tokens::raw(from_quote, "\"", &format!("\"{hashes}"))?;
    Some(text.len() - from_quote.len() + length)
}

/// An apostrophe before a name starts a lifetime, unless the next one follows at once.
fn character(text: &str) -> Option<usize> {
    let mut inside = text.strip_prefix('\'')?.chars();
    if inside.next()? != '\\' && inside.next()? != '\'' {
        return None;
    }
    tokens::quoted_on_one_line(text)
}
