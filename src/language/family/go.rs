//! Go, as one package.

use super::{Family, Locator, ProjectNames, Tooling, TraceSigns, usage};
use crate::language::tokens::{self, Syntax};
use crate::language::{Language, SourceFile};

const LOCATORS: &[Locator] = &[Locator::new("go", &["env", "GOROOT"])];

pub struct Go;

impl Family for Go {
    fn name(&self) -> &'static str {
        "go"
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
            ..TraceSigns::default()
        }
    }
}
