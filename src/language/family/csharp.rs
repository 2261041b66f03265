//! C# on Mono.

use std::path::Path;

use super::{Family, TraceSigns, usage};
use crate::files::file_name;
use crate::language::tokens::{self, Syntax};
use crate::language::{Language, SourceFile};

pub struct CSharp;

impl Family for CSharp {
    fn name(&self) -> &'static str {
        "csharp"
    }

    fn claims(&self, language: &Language) -> bool {
        let is_mcs = |compiler: &String| file_name(Path::new(compiler)) == "mcs";
        language.compile().first().is_some_and(is_mcs)
    }

    fn syntax(&self) -> Syntax {
        Syntax {
            literal: |rest, _| verbatim(rest).or_else(|| tokens::quoted_on_one_line(rest)),
            ..Syntax::COMMON
        }
    }

    fn usage(&self, _: &Language, file: &SourceFile, user: &SourceFile) -> Option<String> {
        usage::by_name(
            file,
            user,
            &[r"\bnew\s+NAME\s*[(<{]", r"\busing\s+static\s[\w.]*\bNAME;"],
        )
    }

    fn input_swaps(&self) -> Vec<&'static str> {
        vec![
            r"\b(SetIn|Exists)\b",
            r"(\bcatch\b|\belse\b|\?)(.*\n){0,2}.*\bConsole\.(In|OpenStandardInput)\b",
        ]
    }

    fn newer_feature(&self, code: &str) -> Option<&'static str> {
        let opens_with = |start: &str| {
            code.lines()
                .map(str::trim)
                .any(|line| line.starts_with(start) && line.ends_with(';'))
        };
        if code.contains("Console.") && !code.contains("Main") {
            Some("statements outside a class")
        } else if code.contains("Console.") && !code.contains("System") {
            Some("implicit `using` lines")
        } else if opens_with("namespace ") {
            Some("a namespace without braces")
        } else {
            None
        }
    }

    fn trace_signs(&self) -> TraceSigns {
        TraceSigns {
            stack_overflow: &["StackOverflowException", "Stack overflow"],
            missing_file: &["FileNotFound"],
            cause: &[" ---> "],
            exceptions: &[
                "System.ArgumentException",
                "System.ArgumentNullException",
                "System.ArgumentOutOfRangeException",
                "System.Collections.Generic.KeyNotFoundException",
                "System.DivideByZeroException",
                "System.FormatException",
                "System.IndexOutOfRangeException",
                "System.InvalidCastException",
                "System.InvalidOperationException",
                "System.NullReferenceException",
                "System.OverflowException",
            ],
            ..TraceSigns::default()
        }
    }
}

/// The length of the `@"…"` that starts `text`. It has no escapes, but doubles its quotes.
fn verbatim(text: &str) -> Option<usize> {
    let mut length = tokens::raw(text, "@\"", "\"").or_else(|| tokens::raw(text, "@$\"", "\""))?;
    while let Some(more) = tokens::raw(&text[length..], "\"", "\"") {
        length += more;
    }
    Some(length)
}
