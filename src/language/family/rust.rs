//! Rust, as one crate that `rustc` compiles without Cargo.

use super::{Family, Locator, Tooling, TraceSigns, usage};
use crate::language::tokens::{self, BlockComments, Syntax};
use crate::language::{Language, SourceFile};

const LOCATORS: &[Locator] = &[Locator::new("rustc", &["--print", "sysroot"])];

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
            nameless_complaint: &["Os {"],
            compile_error: &["error:", "error["],
            ..TraceSigns::default()
        }
    }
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
