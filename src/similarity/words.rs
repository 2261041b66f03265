//! A source as the words and signs that matter, whatever its layout.

use std::hash::{DefaultHasher, Hash, Hasher};

use crate::language::{Token, TokenKind};

/// Signs of two characters. Longer ones come out in parts, which are the same in every program.
const DOUBLE_SIGNS: [&str; 21] = [
    "==", "!=", "<=", ">=", "&&", "||", "++", "--", "+=", "-=", "*=", "/=", "%=", "|=", "&=", "^=",
    "->", "::", ":=", "..", "=>",
];

/// What a word does in the languages that have it. One table serves them all, and unknown ones too.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Role {
    /// Any word that is not in the table.
    Name,
    /// It starts a loop or a branch, and a condition follows.
    Condition,
    /// It starts a block with no condition.
    Block,
    /// The name of a function follows.
    Function,
    /// The name of a type follows.
    Class,
    /// A type or a modifier. Such words can be swapped or added freely, so they are passed over.
    Declaration,
    /// It starts a line that only names a library.
    Import,
    Keyword,
    /// What a library's name has after a dot, as `max` in `Math.max`.
    Member,
    Number,
    Literal,
    Sign,
}

fn role_of(word: &str) -> Role {
    match word {
        "if" | "elif" | "elsif" | "while" | "for" | "foreach" | "switch" | "catch" => {
            Role::Condition
        }
        "else" | "do" | "try" | "finally" => Role::Block,
        "def" | "fn" | "func" | "fun" | "function" => Role::Function,
        "class" | "struct" | "enum" | "interface" | "trait" => Role::Class,
        "int" | "long" | "short" | "char" | "byte" | "double" | "float" | "bool" | "boolean"
        | "void" | "signed" | "unsigned" | "auto" | "var" | "let" | "mut" | "const" | "final"
        | "static" | "public" | "private" | "protected" | "pub" | "inline" | "register" => {
            Role::Declaration
        }
        "import" | "package" | "using" | "use" | "include" | "require" | "pragma" => Role::Import,
        "return" | "break" | "continue" | "case" | "default" | "new" | "delete" | "throw"
        | "throws" | "raise" | "except" | "yield" | "lambda" | "pass" | "in" | "is" | "not"
        | "and" | "or" | "true" | "false" | "True" | "False" | "null" | "None" | "nil" | "NULL"
        | "nullptr" | "this" | "self" | "goto" | "global" => Role::Keyword,
        _ => Role::Name,
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Word<'t> {
    pub text: &'t str,
    pub role: Role,
    /// From 1.
    pub line: u32,
    /// How far it is indented, if it is the first of its line.
    pub indent: Option<u32>,
}

impl Word<'_> {
    /// One that a rewritten statement needs, on this word's line.
    pub fn beside(&self, text: &'static str, role: Role) -> Word<'static> {
        Word {
            text,
            role,
            line: self.line,
            indent: None,
        }
    }
}

/// The first `most` words of `text`, whose `tokens` these are, and the comments among them.
pub fn split<'t>(
    text: &'t str,
    tokens: impl Iterator<Item = Token<'t>>,
    most: usize,
) -> (Vec<Word<'t>>, Vec<Token<'t>>) {
    let mut words: Vec<Word<'t>> = Vec::new();
    let mut comments = Vec::new();
    let mut indent = Some(0);
    let mut end = 0;
    let mut end_of_last_sign = None;
    for token in tokens {
        if words.len() >= most {
            break;
        }
        let start = end;
        end += token.text.len();
        let line = token.line as u32;
        let role = match token.kind {
            TokenKind::Space => {
                if let Some((_, blanks)) = token.text.rsplit_once('\n') {
                    indent = Some(blanks.len() as u32);
                }
                continue;
            }
            TokenKind::Comment => {
                comments.push(token);
                continue;
            }
            TokenKind::Word => role_of(token.text),
            TokenKind::Number => Role::Number,
            TokenKind::Literal => Role::Literal,
            TokenKind::Symbol => Role::Sign,
        };
        if end_of_last_sign == Some(start)
            && let Some(last) = words.last_mut()
            && let both = &text[start - last.text.len()..end]
            && DOUBLE_SIGNS.contains(&both)
        {
            last.text = both;
            continue;
        }
        end_of_last_sign = (role == Role::Sign).then_some(end);
        words.push(Word {
            text: token.text,
            role,
            line,
            indent: indent.take(),
        });
    }
    (words, comments)
}

/// The same in every run, so that results do not change between runs.
pub fn digest(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
