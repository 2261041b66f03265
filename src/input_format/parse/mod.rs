//! From the text of a format to its grammar. This file has the parser's state and its steps over
//! tokens; its children have the constructs.

mod expression;
mod field;
mod lines;
mod rule;
mod tokens;

use std::iter::Peekable;
use std::ops::Range;
use std::vec;

use self::tokens::{Line, Token};
use super::grammar::{Field, Format};

/// A format is about as long as a statement's input section.
const LONGEST_FORMAT: usize = 64 * 1024;
/// Everything that walks a format recurses as deep as it nests.
const DEEPEST: usize = 24;

const RULES: [&str; 8] = [
    "distinct",
    "sorted",
    "descending",
    "permutation",
    "tree",
    "connected",
    "acyclic",
    "simple",
];

const RESERVED: [&str; 8] = [
    "lines", "values", "blocks", "until", "where", "either", "or", "blank",
];

/// What is wrong with the text of a format, where, and how to mend it.
#[derive(Debug, Clone, PartialEq)]
pub struct Fault {
    pub span: Range<usize>,
    pub title: String,
    pub help: String,
}

type Parsed<T> = Result<T, Fault>;

fn fault<T>(span: Range<usize>, title: impl Into<String>, help: impl Into<String>) -> Parsed<T> {
    Err(Fault {
        span,
        title: title.into(),
        help: help.into(),
    })
}

impl Format {
    pub fn parse(text: &str) -> Result<Self, Fault> {
        if text.len() > LONGEST_FORMAT {
            let help = "a format has at most 64 KB; say with `lines:` and `values:` what repeats";
            return fault(0..0, "this format is too long", help);
        }
        let lines = tokens::lines(text)?;
        let Some(indent) = lines.first().map(|line| line.indent) else {
            let help = "declare the input's first line, such as N:1..100, or remove the file";
            return fault(0..0, "this format is empty", help);
        };
        let mut parser = Parser {
            lines: lines.into_iter().peekable(),
            line: Line::default(),
            position: 0,
            in_sight: Vec::new(),
            body_start: 0,
            depth: 0,
            operands: 0,
            used_up: None,
        };
        let mut body = Vec::new();
        parser.block(indent, &mut body)?;
        if parser.next_line() {
            return fault(
                parser.span(),
                "this line is indented less than the first",
                "line them up",
            );
        }
        Ok(Self { body })
    }
}

struct Parser<'t> {
    lines: Peekable<vec::IntoIter<Line<'t>>>,
    line: Line<'t>,
    /// Of the next token in `line`.
    position: usize,
    in_sight: Vec<Field>,
    /// Where the fields of the current body start in `in_sight`.
    body_start: usize,
    depth: usize,
    /// How many the current expression has so far.
    operands: usize,
    used_up: Option<UsedUp>,
}

/// What an earlier part reads to its end, so that nothing can follow within it.
#[derive(Clone, Copy, PartialEq)]
enum UsedUp {
    Line,
    Input,
}

impl<'t> Parser<'t> {
    fn next_line(&mut self) -> bool {
        let Some(line) = self.lines.next() else {
            return false;
        };
        self.line = line;
        self.position = 0;
        true
    }

    fn ahead(&self) -> impl Iterator<Item = &Token<'t>> {
        self.line.tokens[self.position..]
            .iter()
            .map(|(token, _)| token)
    }

    fn peek(&self) -> Option<&Token<'t>> {
        self.ahead().next()
    }

    /// Of the next token, or the end of the line.
    fn span(&self) -> Range<usize> {
        match self.line.tokens.get(self.position) {
            Some((_, span)) => span.clone(),
            None => self.end()..self.end(),
        }
    }

    /// Where the last token that was taken ends.
    fn end(&self) -> usize {
        let taken = &self.line.tokens[..self.position];
        taken.last().map_or(0, |(_, span)| span.end)
    }

    /// Whether this symbol or word comes next.
    fn is_at(&self, text: &str) -> bool {
        matches!(self.peek(), Some(Token::Symbol(next) | Token::Name(next)) if *next == text)
    }

    fn take(&mut self, text: &str) -> bool {
        let is_there = self.is_at(text);
        if is_there {
            self.position += 1;
        }
        is_there
    }

    fn expect(&mut self, text: &str, help: &str) -> Parsed<()> {
        if self.take(text) {
            return Ok(());
        }
        fault(self.span(), format!("expected `{text}`"), help)
    }

    fn name(&mut self) -> Parsed<&'t str> {
        let Some(&Token::Name(name)) = self.peek() else {
            return fault(
                self.span(),
                "expected a name",
                "name a field that is declared above",
            );
        };
        self.position += 1;
        Ok(name)
    }

    fn text(&mut self) -> Parsed<String> {
        let Some(Token::Text(text)) = self.peek().cloned() else {
            return fault(self.span(), "expected text", "put it in double quotes");
        };
        self.position += 1;
        Ok(text)
    }

    /// Text that can be one token of an input.
    fn word(&mut self) -> Parsed<String> {
        let span = self.span();
        let word = self.text()?;
        if word.is_empty() || word.contains(' ') {
            return fault(
                span,
                "this is not one word",
                "put each word in quotes of its own",
            );
        }
        Ok(word)
    }

    /// The name that comes next, if a bracket follows it without a blank.
    fn function(&self) -> Option<&'t str> {
        match &self.line.tokens[self.position..] {
            [(Token::Name(name), span), (Token::Symbol("("), bracket), ..]
                if span.end == bracket.start =>
            {
                Some(name)
            }
            _ => None,
        }
    }

    fn deeper<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth == DEEPEST {
            let help = format!("use at most {DEEPEST} levels of repeats and brackets");
            return fault(self.span(), "this is nested too deeply", help);
        }
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }
}
