//! Go, with the packages of its own module.

use std::path::Path;

use super::{Family, Locator, ProjectNames, Tooling, TraceSigns, usage};
use crate::language::tokens::{self, Syntax, TokenKind};
use crate::language::{Language, Phrasing, SourceFile, Staged};

const LOCATORS: &[Locator] = &[Locator::new("go", &["env", "GOROOT"])];

const MANIFEST: &str = "go.mod";

pub struct Go;

impl Family for Go {
    fn name(&self) -> &'static str {
        "go"
    }

    fn phrasing(&self, _language: &Language) -> Phrasing {
        Phrasing::Lines
    }

    fn syntax(&self) -> Syntax {
        Syntax {
            literal: |rest, _| {
                tokens::raw(rest, "`", "`").or_else(|| tokens::quoted_on_one_line(rest))
            },
            ..Syntax::COMMON
        }
    }

    fn usage(&self, _: &Language, file: &SourceFile, user: &SourceFile) -> Option<String> {
        usage::by_name(file, user, &[])
    }

    fn input_swaps(&self) -> Vec<&'static str> {
        vec![
            r"\bos\.Stat\b|\bos\.Stdin\s*=[^=]|=\s*os\.Stdin\b",
            r"\b(nil|else)\s*\{[^}]*\bos\.Stdin\b",
        ]
    }

    fn manifest(&self) -> Option<&'static str> {
        Some(MANIFEST)
    }

    fn stage(&self, language: &Language, _: Option<&Path>, staged: &mut Staged) {
        let Some(entry) = staged.files.first().cloned() else {
            return;
        };
        if !language.has_stock_compiler {
            return;
        }
        // The compiler takes one package, and finds the others by their imports.
        for file in &mut staged.files {
            file.is_unit &= file.path().parent() == entry.path().parent();
        }
        let Some(manifest) = staged
            .files
            .iter()
            .find(|it| it.base_name() == MANIFEST)
            .cloned()
        else {
            return;
        };
        let mut words = self.syntax().without_comments(&manifest.text);
        words.retain(|it| it != '"');
        let Some(module) = words
            .split_whitespace()
            .skip_while(|it| *it != "module")
            .nth(1)
        else {
            return;
        };
        let root_depth = manifest.name.matches('/').count();
        for file in &mut staged.files {
            if let Some(depth) = file.name.matches('/').count().checked_sub(root_depth) {
                let root = if depth == 0 {
                    "./".to_owned()
                } else {
                    "../".repeat(depth)
                };
                file.text = with_relative_imports(&file.text, module, &root);
            }
        }
    }

    fn project_names(&self) -> ProjectNames {
        ProjectNames {
            side_suffixes: &["_test"],
            ..ProjectNames::default()
        }
    }

    fn tooling(&self) -> Tooling {
        Tooling {
            locators: LOCATORS,
            selecting_variables: &["GOROOT"],
            ..Tooling::default()
        }
    }

    fn trace_signs(&self) -> TraceSigns {
        TraceSigns {
            stack_overflow: &["stack overflow"],
            missing_file: &["no such file"],
            remark: &["[signal "],
            exceptions: &["panic", "fatal error"],
            ..TraceSigns::default()
        }
    }
}

/// `text` with the packages of `module` imported by their paths from `root`. Modules are switched
/// off, since a manifest may ask for downloads or for a newer compiler.
fn with_relative_imports(text: &str, module: &str, root: &str) -> String {
    let mut changed = String::with_capacity(text.len());
    let mut is_among_imports = true;
    for token in Go.syntax().tokens(text) {
        if token.kind == TokenKind::Word && ["func", "var", "const", "type"].contains(&token.text) {
            is_among_imports = false;
        }
        if is_among_imports
            && let Some(path) = token.quoted()
            && let Ok(package) = Path::new(path).strip_prefix(module)
        {
            let relative = format!("{root}{}", package.display());
            changed += &format!("\"{}\"", relative.trim_end_matches('/'));
        } else {
            changed += token.text;
        }
    }
    changed
}
