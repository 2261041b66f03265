//! Ruby.

use std::path::Path;

use super::{Family, Locator, ProjectNames, Tooling, TraceSigns, python};
use crate::files::file_name;
use crate::language::tokens::{self, BlockComments, Syntax, TokenKind};
use crate::language::{Language, Phrasing, SourceFile, Staged};

const SYNTAX: Syntax = Syntax {
    line_comment: "#",
    block_comments: BlockComments::None,
    literal: |rest, _| tokens::quoted_on_one_line(rest),
};

const LOCATORS: &[Locator] = &[Locator {
    only_for_scripts: true,
    ..Locator::new("ruby", &["-rrbconfig", "-e", "puts RbConfig.ruby"])
}];

pub struct Ruby;

impl Family for Ruby {
    fn name(&self) -> &'static str {
        "ruby"
    }

    fn claims(&self, language: &Language) -> bool {
        let is_ruby = |runtime: &String| file_name(Path::new(runtime)).starts_with("ruby");
        language.run().first().is_some_and(is_ruby)
            && language.run().iter().any(|word| word == "{entry}")
    }

    fn phrasing(&self, _language: &Language) -> Phrasing {
        Phrasing::Indentation
    }

    fn syntax(&self) -> Syntax {
        SYNTAX
    }

    fn usage(&self, _: &Language, file: &SourceFile, _: &SourceFile) -> Option<String> {
        let stem = regex_lite::escape(file.stem());
        Some(format!(
            r"(?m)^[^#\n]*\b(require|require_relative|load)\b[^#\n]*[/'\x22]{stem}(\.rb)?['\x22]"
        ))
    }

    fn input_swaps(&self) -> Vec<&'static str> {
        vec![
            r"\b(exists?|file|readable)\?|\$stdin\s*=[^=]|\.reopen\b",
            r"\brescue\b(.*\n){0,2}.*\b(stdin|STDIN|ARGF|gets)\b",
        ]
    }

    fn stage(&self, _: &Language, _: Option<&Path>, staged: &mut Staged) {
        let folder_of = |file: &SourceFile| file.path().parent().map(Path::to_owned);
        let entrys_folder = staged.files.first().and_then(folder_of);
        for file in &mut staged.files {
            // Ruby declares its encoding as Python does.
            python::declare_utf8(&mut file.text);
            if folder_of(file) == entrys_folder {
                file.text = with_relative_requires(&file.text);
            }
        }
    }

    fn project_names(&self) -> ProjectNames {
        ProjectNames {
            start_guards: &["$PROGRAM_NAME", "__FILE__ == $0", "$0 == __FILE__"],
            ..ProjectNames::default()
        }
    }

    fn tooling(&self) -> Tooling {
        Tooling {
            locators: LOCATORS,
            selecting_variables: &["RBENV"],
            ..Tooling::default()
        }
    }

    fn trace_signs(&self) -> TraceSigns {
        TraceSigns {
            stack_overflow: &["SystemStackError"],
            hidden_frame: &["from <internal:"],
            missing_file: &["ENOENT"],
            exceptions: &[
                "ArgumentError",
                "FrozenError",
                "IndexError",
                "KeyError",
                "NameError",
                "NoMethodError",
                "RangeError",
                "RuntimeError",
                "TypeError",
                "ZeroDivisionError",
            ],
            ..TraceSigns::default()
        }
    }
}

/// `require "./util"` looks in the working folder. That is where its author's sources were, but
/// here they lie elsewhere.
fn with_relative_requires(text: &str) -> String {
    let tokens: Vec<_> = SYNTAX.tokens(text).collect();
    let mut changed = String::with_capacity(text.len());
    for (index, token) in tokens.iter().enumerate() {
        changed.push_str(token.text);
        if token.text != "require" {
            continue;
        }
        let argument = tokens[index + 1..]
            .iter()
            .find(|next| next.kind != TokenKind::Space && next.text != "(");
        if let Some(path) = argument.and_then(|argument| argument.quoted())
            && (path.starts_with("./") || path.starts_with("../"))
        {
            changed.push_str("_relative");
        }
    }
    changed
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_require_from_the_working_folder_becomes_relative() {
        for (text, changed) in [
            ("require './a'", Some("require_relative './a'")),
            ("require(\"../a\")", Some("require_relative(\"../a\")")),
            ("require 'set'", None),
            ("require_relative './a'", None),
            ("puts \"require './a'\" # require './a'", None),
        ] {
            assert_eq!(with_relative_requires(text), changed.unwrap_or(text));
        }
    }
}
