//! JavaScript and TypeScript on Node.

use std::path::Path;

use super::samplers::{self, Sampler};
use super::{Family, Locator, ProjectNames, Tooling, TraceSigns, usage};
use crate::language::tokens::{self, Syntax, Token, TokenKind};
use crate::language::{Language, Phrasing, SourceFile, Staged};

/// Bounds the search for a closing slash, which a line of nothing but slashes would repeat.
const LONGEST_REGEX: usize = 500;
const LOCATORS: &[Locator] = &[Locator::new("node", &["-p", "process.execPath"])];
/// A run command that names this file starts the JavaScript that the entry was compiled to.
const STARTER: &str = "gradekit_start.cjs";

pub struct Javascript;

impl Family for Javascript {
    fn name(&self) -> &'static str {
        "javascript"
    }

    fn phrasing(&self, _language: &Language) -> Phrasing {
        Phrasing::Lines
    }

    fn syntax(&self) -> Syntax {
        Syntax {
            literal: |rest, previous| {
                tokens::quoted(rest, "`")
                    .or_else(|| tokens::quoted_on_one_line(rest))
                    .or_else(|| regex(rest, previous))
            },
            ..Syntax::COMMON
        }
    }

    fn usage(&self, _: &Language, file: &SourceFile, _: &SourceFile) -> Option<String> {
        Some(usage::import(file))
    }

    fn input_swaps(&self) -> Vec<&'static str> {
        vec![
            r"\b(exists|access|stat)(Sync)?\s*\(",
            r"\bcatch\b(.*\n){0,2}.*\b(stdin|readFileSync)\b",
        ]
    }

    fn stage(&self, language: &Language, _: Option<&Path>, staged: &mut Staged) {
        if language.run().iter().any(|word| word.ends_with(STARTER))
            && let Some(entry) = staged.files.first()
        {
            let starter = starter_of(entry);
            staged.files.push(starter);
        }
    }

    fn sampler(&self) -> Option<Sampler> {
        Some(samplers::NODE)
    }

    fn project_names(&self) -> ProjectNames {
        ProjectNames {
            generated: &["node_modules"],
            side_suffixes: &[".test", ".config", ".d"],
            start_guards: &["require.main"],
            ..ProjectNames::default()
        }
    }

    fn tooling(&self) -> Tooling {
        Tooling {
            locators: LOCATORS,
            selecting_variables: &["VOLTA", "NODENV"],
            ..Tooling::default()
        }
    }

    fn trace_signs(&self) -> TraceSigns {
        TraceSigns {
            stack_overflow: &["Maximum call stack"],
            library_frame: &["node:"],
            hidden_frame: &["node:internal", STARTER],
            missing_file: &["ENOENT"],
            exceptions: &[
                "Error",
                "RangeError",
                "ReferenceError",
                "SyntaxError",
                "TypeError",
            ],
            compiler_frame: &["node:"],
            ..TraceSigns::default()
        }
    }
}

/// It runs the compiled `entry` as the main module, so that `require.main === module` holds there.
fn starter_of(entry: &SourceFile) -> SourceFile {
    let compiled = entry.path().with_extension("js");
    let literal = serde_json::Value::from(compiled.to_string_lossy());
    let text = format!(
        "process.argv[1] = require('path').join(__dirname, {literal});\n\
         require('module').runMain();\n"
    );
    SourceFile::unit(STARTER, text).into_part()
}

/// The length of the regular expression that starts `text`. After a value, a slash divides.
fn regex(text: &str, previous: Option<Token<'_>>) -> Option<usize> {
    let inside = text.strip_prefix('/')?;
    if previous.is_some_and(ends_a_value) {
        return None;
    }
    let mut is_in_class = false;
    let mut characters = inside.char_indices().take(LONGEST_REGEX);
    loop {
        match characters.next()? {
            (_, '\n') => return None,
            (_, '\\') => _ = characters.next(),
            (_, '[') => is_in_class = true,
            (_, ']') => is_in_class = false,
            (end, '/') if !is_in_class => return Some(end + 2),
            _ => {}
        }
    }
}

fn ends_a_value(token: Token<'_>) -> bool {
    match token.kind {
        TokenKind::Symbol => [")", "]", "}", "$"].contains(&token.text),
        _ => !["return", "case"].contains(&token.text),
    }
}
