//! Which of a source's functions call which, as far as its tokens and its indentation tell.

use std::ops::Range;

use super::{Definition, Language, Token, TokenKind};

/// Bounds the work on a source that was not written by hand.
const MOST_DEFINITIONS: usize = 200;
/// The usual names of the function that holds a solution, the likeliest first.
const USUAL_NAMES: [&str; 4] = ["main", "solution", "solve", "Solution"];
/// Code with one of these is meant to print.
const PRINTING_WORDS: [&str; 5] = ["print", "write", "log", "puts", "stdout"];

/// A definition, and which of the source's tokens follow its name and belong to it.
struct Body<'t> {
    definition: Definition<'t>,
    tokens: Range<usize>,
}

struct Outline<'t> {
    tokens: Vec<Token<'t>>,
    bodies: Vec<Body<'t>>,
}

impl Language {
    /// For each function in `text` that calls itself, the name in its first such call.
    pub fn recursive_calls<'t>(&self, text: &'t str) -> Vec<Token<'t>> {
        let Outline { tokens, bodies } = self.outline(text);
        let is_call_of = |name: &str, index: usize| {
            let is_of_another = tokens[index - 1].text == "."
                && !["self", "this"].contains(&tokens[index - 2].text);
            tokens[index].text == name
                && tokens.get(index + 1).is_some_and(|next| next.text == "(")
                && !is_of_another
        };
        let mut calls = Vec::new();
        for (position, body) in bodies.iter().enumerate() {
            let next_name = bodies.get(position + 1).map(|it| it.tokens.start - 1);
            let end = next_name.unwrap_or(tokens.len()).min(body.tokens.end);
            let name = body.definition.name;
            let call = (body.tokens.start..end).find(|index| is_call_of(name, *index));
            calls.extend(call.map(|index| tokens[index]));
        }
        calls
    }

    /// The function that `text` would have to call, where it is a script that prints nothing and
    /// calls none of its functions.
    pub fn uncalled_function<'t>(&self, text: &'t str) -> Option<Definition<'t>> {
        if self.has_main_function() {
            return None;
        }
        let Outline { tokens, mut bodies } = self.outline(text);
        // A constant counts as a definition, but its value is worked out at once.
        bodies
            .retain(|it| it.definition.is_outermost && tokens[it.tokens.start - 2].text != "const");
        let mut used_by_others = Vec::new();
        for (index, token) in tokens.iter().enumerate() {
            let is_defined = bodies.iter().any(|it| it.definition.name == token.text);
            match bodies
                .iter()
                .find(|it| (it.tokens.start - 1..it.tokens.end).contains(&index))
            {
                None if is_defined || PRINTING_WORDS.contains(&token.text) => return None,
                Some(user) if is_defined && user.definition.name != token.text => {
                    used_by_others.push(token.text);
                }
                _ => {}
            }
        }
        let mut unused: Vec<_> = bodies.iter().map(|it| it.definition).collect();
        unused.retain(|it| !used_by_others.contains(&it.name));
        let usual = USUAL_NAMES
            .iter()
            .find_map(|name| unused.iter().find(|it| it.name == *name));
        usual.or(unused.last()).copied()
    }

    /// A body ends before the next line that is indented no more than its first.
    fn outline<'t>(&self, text: &'t str) -> Outline<'t> {
        let is_code = |it: &Token<'_>| !matches!(it.kind, TokenKind::Space | TokenKind::Comment);
        let tokens: Vec<_> = self.tokens(text).filter(is_code).collect();
        let indents: Vec<_> = text
            .lines()
            .map(|it| it.len() - it.trim_start().len())
            .collect();
        let indent = |line: usize| indents.get(line - 1).copied().unwrap_or(0);
        let mut bodies = Vec::new();
        // No source starts with the name of a definition.
        let mut start = 1;
        for definition in self.definitions(text).into_iter().take(MOST_DEFINITIONS) {
            let is_name = |index: &usize| {
                tokens[*index].line == definition.line && tokens[*index].text == definition.name
            };
            let Some(name) = (start..tokens.len()).find(is_name) else {
                continue;
            };
            start = name + 1;
            let is_outside = |index: &usize| {
                let token = tokens[*index];
                token.line > tokens[index - 1].line
                    && token.kind == TokenKind::Word
                    && indent(token.line) <= indent(definition.line)
            };
            let end = (start..tokens.len())
                .find(is_outside)
                .unwrap_or(tokens.len());
            bodies.push(Body {
                definition,
                tokens: start..end,
            });
        }
        Outline { tokens, bodies }
    }
}

#[cfg(test)]
mod tests {
    use crate::language::built_in;

    #[test]
    fn only_a_call_inside_a_function_itself_is_recursive() {
        for (language, text, lines) in [
            ("python", "def f(n):\n  return f(n)\nf(1)", &[2][..]),
            ("python", "def f(n):\n  return n.f()\nf(1)", &[]),
            (
                "c",
                "int f()\n{\n  return f();\n}\nint main() { f(); }",
                &[3],
            ),
            ("c", "int f() { return 1; } int main() { f(); }", &[]),
        ] {
            let calls = built_in(language).recursive_calls(text);
            let found: Vec<_> = calls.iter().map(|it| it.line).collect();
            assert_eq!(found, lines, "{text}");
        }
    }

    #[test]
    fn a_function_is_uncalled_only_where_the_script_does_nothing_else() {
        for (language, text, name) in [
            ("python", "def run():\n  g()\ndef g():\n  g()", Some("run")),
            (
                "python",
                "def solution():\n  1\ndef g():\n  2",
                Some("solution"),
            ),
            ("python", "def f():\n  1\ndef spare():\n  2\nf()", None),
            ("python", "def spare():\n  1\nif input():\n  print(1)", None),
            (
                "javascript",
                "const a = 1;\nfunction f() {\n  a;\n}",
                Some("f"),
            ),
        ] {
            let found = built_in(language).uncalled_function(text);
            assert_eq!(found.map(|it| it.name), name, "{text}");
        }
    }
}
