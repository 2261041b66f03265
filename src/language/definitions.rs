//! The functions and types that a source defines, as far as its tokens tell.

use super::{Language, Token, TokenKind};

/// The name after one of these is a function's or a variable's.
const FUNCTION_WORDS: [&str; 5] = ["def", "fn", "func", "fun", "function"];
const TYPE_WORDS: [&str; 5] = ["class", "interface", "record", "object", "trait"];
/// These stand before brackets and a block, as a function's name does.
const CONTROL_WORDS: [&str; 8] = [
    "if", "for", "foreach", "while", "switch", "catch", "return", "sizeof",
];
/// Bounds the search for the end of the parameters, which unclosed brackets would repeat.
const MOST_PARAMETER_TOKENS: usize = 200;

/// A function or a type.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Definition<'t> {
    pub name: &'t str,
    pub line: usize,
    /// It is a type, or a function that is no method.
    pub is_outermost: bool,
}

impl Language {
    /// What `text` defines. This is a guess, for a hint or for telling a helper from the work.
    pub fn definitions<'t>(&self, text: &'t str) -> Vec<Definition<'t>> {
        let is_code = |it: &Token<'_>| !matches!(it.kind, TokenKind::Space | TokenKind::Comment);
        let tokens: Vec<_> = self.tokens(text).filter(is_code).collect();
        let lines: Vec<_> = text.lines().collect();
        let mut definitions = Vec::new();
        let mut depth = 0_usize;
        for (index, token) in tokens.iter().enumerate().skip(1) {
            match token.text {
                "{" => depth += 1,
                "}" => depth = depth.saturating_sub(1),
                _ => {}
            }
            if token.kind != TokenKind::Word || CONTROL_WORDS.contains(&token.text) {
                continue;
            }
            let before = tokens[index - 1].text;
            let after = &tokens[index + 1..];
            let is_type = TYPE_WORDS.contains(&before);
            let is_function = FUNCTION_WORDS.contains(&before)
                || (self.has_main_function() && before != "." && has_body(after))
                || (before == "const"
                    && depth == 0
                    && after.first().is_some_and(|it| it.text == "="));
            if is_type || is_function {
                let is_method = before == "def"
                    && lines
                        .get(token.line - 1)
                        .is_some_and(|it| it.starts_with([' ', '\t']));
                definitions.push(Definition {
                    name: token.text,
                    line: token.line,
                    is_outermost: is_type || (depth == 0 && !is_method),
                });
            }
        }
        definitions
    }
}

/// Whether `tokens` start with parameters in brackets, and a block follows.
fn has_body(tokens: &[Token<'_>]) -> bool {
    let mut depth = 0;
    for (index, token) in tokens.iter().enumerate().take(MOST_PARAMETER_TOKENS) {
        match token.text {
            "(" => depth += 1,
            _ if depth == 0 => return false,
            ")" if depth == 1 => {
                let next = tokens.get(index + 1).map(|it| it.text);
                return matches!(next, Some("{" | "const" | "throws" | "noexcept"));
            }
            ")" => depth -= 1,
            _ => {}
        }
    }
    false
}

#[cfg(test)]
mod tests {
    use crate::language::built_in;

    #[test]
    fn a_call_a_prototype_and_a_comment_define_nothing() {
        for (language, text, expected) in [
            (
                "c",
                "int g(int); /* int h() {} */ int f(int a) { if (g(a)) {} }",
                &["f"][..],
            ),
            (
                "python",
                "class A:\n  def f(self): g()\n# def h",
                &["A", "f"],
            ),
            (
                "java",
                "class A { int f() throws E { return g(); } }",
                &["A", "f"],
            ),
            (
                "javascript",
                "const f = () => g(); function h() {}",
                &["f", "h"],
            ),
        ] {
            let found = built_in(language).definitions(text);
            let names: Vec<_> = found.iter().map(|it| it.name).collect();
            assert_eq!(names, expected, "{language}");
        }
    }
}
