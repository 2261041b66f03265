//! Splitting a source into words, comments and literals.
//!
//! This is no parser. It takes any text, never fails, and loses nothing.

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum TokenKind {
    /// A name or a keyword.
    Word,
    Number,
    /// A string, a character or a regular expression, with its quotes.
    Literal,
    Comment,
    Space,
    /// Any other character.
    Symbol,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Token<'t> {
    pub kind: TokenKind,
    pub text: &'t str,
    /// Where it starts, counted from 1.
    pub line: usize,
}

impl<'t> Token<'t> {
    /// What stands between a literal's quotes, with its escapes as they are written.
    pub fn quoted(&self) -> Option<&'t str> {
        const QUOTES: [char; 3] = ['"', '\'', '`'];
        if self.kind != TokenKind::Literal {
            return None;
        }
        let inside = self
            .text
            .get(self.text.find(QUOTES)?..self.text.rfind(QUOTES)?)?;
        Some(inside.trim_matches(QUOTES))
    }
}

/// How a family writes its comments and literals.
#[derive(Clone, Copy)]
pub struct Syntax {
    pub line_comment: &'static str,
    pub block_comments: BlockComments,
    /// The length of the literal that starts at `rest`, if one does. `previous` is the last token
    /// that was neither space nor a comment.
    pub literal: fn(rest: &str, previous: Option<Token<'_>>) -> Option<usize>,
}

/// What ends a statement, and what makes a block.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Phrasing {
    /// Semicolons and braces. The layout means nothing.
    Semicolons,
    /// The end of a line too, and braces.
    Lines,
    /// The end of a line, and indentation.
    Indentation,
}

/// The tokens of a text in no known language.
pub fn plain_tokens(text: &str) -> impl Iterator<Item = Token<'_>> {
    Syntax::COMMON.tokens(text)
}

/// Whether `/*` starts a comment, and where that ends.
#[derive(Clone, Copy, PartialEq)]
pub enum BlockComments {
    None,
    Flat,
    Nested,
}

impl Syntax {
    /// Comments and quotes as most languages have them from C, and strings in three quotes.
    pub const COMMON: Self = Self {
        line_comment: "//",
        block_comments: BlockComments::Flat,
        literal: |rest, _| raw(rest, "\"\"\"", "\"\"\"").or_else(|| quoted_on_one_line(rest)),
    };

    pub fn tokens(self, text: &str) -> impl Iterator<Item = Token<'_>> {
        Tokens {
            syntax: self,
            rest: text,
            line: 1,
            previous: None,
        }
    }

    /// `text` with its comments blanked. Line numbers stay as they were.
    pub fn without_comments(self, text: &str) -> String {
        self.blanked(text, &[TokenKind::Comment])
    }

    /// `text` with its comments and literals blanked. Line numbers stay as they were.
    pub fn only_code(self, text: &str) -> String {
        self.blanked(text, &[TokenKind::Comment, TokenKind::Literal])
    }

    fn blanked(self, text: &str, kinds: &[TokenKind]) -> String {
        let mut kept = String::with_capacity(text.len());
        for token in self.tokens(text) {
            if kinds.contains(&token.kind) {
                kept.push(' ');
                kept.extend(token.text.matches('\n'));
            } else {
                kept.push_str(token.text);
            }
        }
        kept
    }

    fn comment(self, rest: &str) -> Option<usize> {
        if rest.starts_with(self.line_comment) {
            return Some(rest.find('\n').unwrap_or(rest.len()));
        }
        match self.block_comments {
            BlockComments::None => None,
            BlockComments::Flat => raw(rest, "/*", "*/"),
            BlockComments::Nested => nested_comment(rest),
        }
    }
}

struct Tokens<'t> {
    syntax: Syntax,
    rest: &'t str,
    line: usize,
    previous: Option<Token<'t>>,
}

impl Tokens<'_> {
    /// The kind and length of the token that starts with `first`.
    fn measure(&self, first: char) -> (TokenKind, usize) {
        let rest = self.rest;
        if first.is_whitespace() {
            (TokenKind::Space, run_of(rest, char::is_whitespace))
        } else if let Some(length) = self.syntax.comment(rest) {
            (TokenKind::Comment, length)
        } else if let Some(length) = (self.syntax.literal)(rest, self.previous) {
            (TokenKind::Literal, length)
        } else if first.is_ascii_digit() {
            (TokenKind::Number, number(rest))
        } else if is_in_word(first) {
            (TokenKind::Word, run_of(rest, is_in_word))
        } else if matches!(rest.as_bytes(), [b'\\', b'\\' | b'"' | b'\'', ..]) {
            // An escaped quote opens nothing.
            (TokenKind::Symbol, 2)
        } else {
            (TokenKind::Symbol, first.len_utf8())
        }
    }
}

impl<'t> Iterator for Tokens<'t> {
    type Item = Token<'t>;

    fn next(&mut self) -> Option<Token<'t>> {
        let (kind, length) = self.measure(self.rest.chars().next()?);
        let (text, rest) = self.rest.split_at(length);
        let token = Token {
            kind,
            text,
            line: self.line,
        };
        self.rest = rest;
        self.line += text.bytes().filter(|byte| *byte == b'\n').count();
        if !matches!(kind, TokenKind::Space | TokenKind::Comment) {
            self.previous = Some(token);
        }
        Some(token)
    }
}

fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

fn run_of(text: &str, belongs: fn(char) -> bool) -> usize {
    text.len() - text.trim_start_matches(belongs).len()
}

/// The apostrophes in `1'000'000` open no literal.
fn number(text: &str) -> usize {
    let mut length = run_of(text, is_in_word);
    while let [b'\'', next, ..] = &text.as_bytes()[length..]
        && next.is_ascii_hexdigit()
    {
        length += 1 + run_of(&text[length + 1..], is_in_word);
    }
    length
}

fn nested_comment(text: &str) -> Option<usize> {
    let mut rest = text.strip_prefix("/*")?.as_bytes();
    let mut depth = 1_usize;
    while depth > 0 {
        match rest {
            [] => break,
            [b'/', b'*', after @ ..] => {
                depth += 1;
                rest = after;
            }
            [b'*', b'/', after @ ..] => {
                depth -= 1;
                rest = after;
            }
            [_, after @ ..] => rest = after,
        }
    }
    Some(text.len() - rest.len())
}

/// The length of a literal without escapes that starts `text`. One that is never closed takes
/// all the rest.
pub fn raw(text: &str, open: &str, close: &str) -> Option<usize> {
    let inside = text.strip_prefix(open)?;
    Some(match inside.find(close) {
        Some(end) => open.len() + end + close.len(),
        None => text.len(),
    })
}

/// The same for a literal with escapes, which may go over several lines.
pub fn quoted(text: &str, quote: &str) -> Option<usize> {
    let inside = text.strip_prefix(quote)?;
    Some(match find_unescaped(inside, &[quote]) {
        Some(end) => quote.len() + end + quote.len(),
        None => text.len(),
    })
}

/// The length of the literal in single or double quotes that starts `text`, if its line closes it.
pub fn quoted_on_one_line(text: &str) -> Option<usize> {
    let quote = ["\"", "'"]
        .into_iter()
        .find(|quote| text.starts_with(quote))?;
    let inside = &text[1..];
    let end = find_unescaped(inside, &[quote, "\n"])?;
    inside[end..].starts_with(quote).then_some(end + 2)
}

/// Where the first of `ends` stands that no backslash escapes.
fn find_unescaped(text: &str, ends: &[&str]) -> Option<usize> {
    let bytes = text.as_bytes();
    let mut position = 0;
    while position < bytes.len() {
        if ends
            .iter()
            .any(|end| bytes[position..].starts_with(end.as_bytes()))
        {
            return Some(position);
        }
        position += if bytes[position] == b'\\' { 2 } else { 1 };
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::{Languages, built_in};

    fn of_kind(language: &str, text: &'static str, kind: TokenKind) -> Vec<&'static str> {
        let tokens = built_in(language).tokens(text);
        tokens
            .filter(|token| token.kind == kind)
            .map(|token| token.text)
            .collect()
    }

    #[test]
    fn each_family_has_its_own_literals() {
        let table: [(&str, &str, &[&str]); 12] = [
            ("c", r#"f("a\"b", '"') // "no""#, &[r#""a\"b""#, r#"'"'"#]),
            ("c", "#error don't\nf(\"a\\\nb\")", &["\"a\\\nb\""]),
            ("cpp", "1'000'000 + 'a'", &["'a'"]),
            ("cpp", "u8R\"x(a)\"\nb)x\" c", &["u8R\"x(a)\"\nb)x\""]),
            (
                "java",
                "s = \"\"\"\n\"a\"\n\"\"\";",
                &["\"\"\"\n\"a\"\n\"\"\""],
            ),
            (
                "python",
                "a // 'b' # 'c'\n'''d\n'e'''",
                &["'b'", "'''d\n'e'''"],
            ),
            (
                "javascript",
                "a / 2 / `b\n'c`.split(/[/']/)",
                &["`b\n'c`", "/[/']/"],
            ),
            ("rust", "f<'a>(x: &'a str, '한', '\\'')", &["'한'", "'\\''"]),
            ("rust", "r#\"a\"b\"# \"c\nd\"", &["r#\"a\"b\"#", "\"c\nd\""]),
            ("csharp", r#"@"a""\" + 'b'"#, &[r#"@"a""\""#, "'b'"]),
            ("ruby", "a // 'b' # 'c'", &["'b'"]),
            ("go", "`a\\` + \"b\"", &["`a\\`", "\"b\""]),
        ];
        for (language, text, literals) in table {
            assert_eq!(
                of_kind(language, text, TokenKind::Literal),
                literals,
                "{text}"
            );
        }
    }

    #[test]
    fn each_family_has_its_own_comments() {
        let table: [(&str, &str, &[&str]); 3] = [
            (
                "c",
                "#if \"//\" /* /* */ x */ // y\nz",
                &["/* /* */", "// y"],
            ),
            ("rust", "/* /* */ x */ y", &["/* /* */ x */"]),
            ("python", "a // b /* '#' # c", &["# c"]),
        ];
        for (language, text, comments) in table {
            assert_eq!(
                of_kind(language, text, TokenKind::Comment),
                comments,
                "{text}"
            );
        }
    }

    #[test]
    fn a_word_is_whole_and_knows_its_line() {
        let tokens = built_in("c").tokens("/*\n*/ my_sort(\n미로2)");
        let words: Vec<_> = tokens
            .filter(|token| token.kind == TokenKind::Word)
            .map(|token| (token.text, token.line))
            .collect();
        assert_eq!(words, [("my_sort", 2), ("미로2", 3)]);
    }

    #[test]
    fn tokens_lose_nothing_of_a_source_that_is_cut_anywhere() {
        let text =
            "R\"é(/*é*/)é\" r#\"é\"# '\\é' 1'é `\\é` =/[é\\é]/ \"\"\"\\é\"\"\" /*/*é*/ \\é #é";
        for language in Languages::built_in().iter() {
            for (cut, _) in text.char_indices() {
                for part in [&text[..cut], &text[cut..]] {
                    let joined: String = language.tokens(part).map(|token| token.text).collect();
                    assert_eq!(joined, part);
                }
            }
        }
    }

    #[test]
    fn blanking_keeps_the_lines() {
        let text = "a /* x\ny */ \"b\" // c\nd";
        assert_eq!(Syntax::COMMON.without_comments(text), "a  \n \"b\"  \nd");
        assert_eq!(Syntax::COMMON.only_code(text), "a  \n    \nd");
    }
}
