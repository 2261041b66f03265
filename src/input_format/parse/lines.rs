//! The shape of an input: lines, repeats and choices.

use super::tokens::Token;
use super::{Parsed, Parser, UsedUp, fault};
use crate::input_format::grammar::{End, Part, Repeat};

const REPEAT_HELP: &str =
    "write a field as N:1..100, and a repeat as `N values:`, `N lines:` or `N blocks:`";

impl Parser<'_> {
    /// Adds the lines that have this indent, with those under them.
    pub(super) fn block(&mut self, indent: usize, body: &mut Vec<Part>) -> Parsed<()> {
        while self.lines.peek().is_some_and(|line| line.indent >= indent) {
            self.next_line();
            if self.line.indent > indent {
                let help = "line it up with its block; a new block starts after `N blocks:`";
                return fault(self.span(), "this line is indented too far", help);
            }
            if self.is_at("either") {
                body.push(self.choice()?);
            } else if self.is_at("or") {
                return fault(
                    self.span(),
                    "`or` without `either`",
                    "start the first choice with `either`",
                );
            } else {
                self.rest_of_line(body)?;
            }
        }
        Ok(())
    }

    /// Adds the lines that are indented under the current one, if there are any.
    fn block_below(&mut self, indent: usize, body: &mut Vec<Part>) -> Parsed<()> {
        match self.lines.peek().map(|line| line.indent) {
            Some(inner) if inner > indent => self.block(inner, body),
            _ => Ok(()),
        }
    }

    /// Parses a body whose fields are out of sight afterwards.
    fn body(
        &mut self,
        fill: impl FnOnce(&mut Self, &mut Vec<Part>) -> Parsed<()>,
    ) -> Parsed<Vec<Part>> {
        let outer_start = self.body_start;
        self.body_start = self.in_sight.len();
        let mut body = Vec::new();
        self.deeper(|parser| fill(parser, &mut body))?;
        self.in_sight.truncate(self.body_start);
        self.body_start = outer_start;
        Ok(body)
    }

    fn rest_of_line(&mut self, body: &mut Vec<Part>) -> Parsed<()> {
        if self.is_at_rules() {
            self.rules(body)?;
            return self.expect_no_more("put a comma between two rules");
        }
        self.require_room()?;
        let mut head = self.ahead().take_while(|it| **it != Token::Symbol(":"));
        let is_over_lines = head.any(|it| matches!(it, Token::Name("lines" | "blocks")));
        drop(head);
        if is_over_lines && !self.is_at_field() {
            body.push(self.repeat_over_lines()?);
            return Ok(());
        }
        if !self.take("blank") {
            self.items(body)?;
        }
        if !self.take("\\") {
            body.push(Part::LineEnd);
            self.used_up = None;
        }
        self.expect_no_more("remove it")
    }

    fn is_at_rules(&self) -> bool {
        let starts_with_text = matches!(self.peek(), Some(Token::Text(_)));
        let has_colon = self.ahead().any(|it| *it == Token::Symbol(":"));
        let has_reserved = self
            .ahead()
            .any(|it| matches!(it, Token::Name("blank" | "lines" | "blocks" | "values")));
        !starts_with_text && !has_colon && !has_reserved
    }

    fn is_at_field(&self) -> bool {
        matches!(self.peek(), Some(Token::Name(_)))
            && self.ahead().nth(1) == Some(&Token::Symbol(":"))
    }

    /// Whether a bracket opens here that holds a list, and not a part of an expression.
    fn is_at_group(&self) -> bool {
        let mut open = 0;
        for token in self.ahead() {
            match token {
                Token::Symbol("(") => open += 1,
                Token::Symbol(")") => open -= 1,
                Token::Symbol(":") => return open > 0,
                _ => {}
            }
            if open <= 0 {
                break;
            }
        }
        false
    }

    fn expect_no_more(&self, help: &str) -> Parsed<()> {
        match self.peek() {
            None => Ok(()),
            Some(_) => fault(self.span(), "expected the end of the line", help),
        }
    }

    fn require_room(&self) -> Parsed<()> {
        let title = match self.used_up {
            None => return Ok(()),
            Some(UsedUp::Line) => "nothing can follow a part that takes the rest of the line",
            Some(UsedUp::Input) => "nothing can follow a repeat that takes the rest of the input",
        };
        let help = "give that repeat a count or an `until`; a word with a blank in its alphabet comes last";
        fault(self.span(), title, help)
    }

    /// Adds the parts within one line, up to its end or a closing bracket.
    fn items(&mut self, body: &mut Vec<Part>) -> Parsed<()> {
        while self.peek().is_some() && !self.is_at(")") && !self.is_at("\\") {
            if self.take("where") {
                self.rules(body)?;
                continue;
            }
            self.require_room()?;
            if self.is_at(",") {
                let help = "put only a blank between two fields, and `where` before a rule";
                return fault(self.span(), "unexpected comma", help);
            } else if self.is_at_field() {
                body.push(Part::Field(self.field()?));
            } else if let Some(Token::Text(_)) = self.peek() {
                body.push(Part::Keyword(self.word()?));
            } else if self.is_at_group() {
                self.position += 1;
                body.push(self.repeat_within_line()?);
                self.expect(")", "close the list's bracket")?;
            } else {
                body.push(self.repeat_within_line()?);
            }
        }
        Ok(())
    }

    fn repeat_within_line(&mut self) -> Parsed<Part> {
        let start = self.span().start;
        let mut repeat = self.repeat_head(&["values"])?;
        let head = start..self.end();
        repeat.body = self.body(Self::items)?;
        if repeat.body.iter().all(|part| matches!(part, Part::Rule(_))) {
            return fault(
                head,
                "this list has no field",
                "add one on the same line, as in `N values: a:1..9`",
            );
        }
        if self.used_up.is_some() {
            let help = "use `lines:`, since its first round would take the rest of the line";
            return fault(head, "this list cannot have a second round", help);
        }
        if repeat.end == End::Exhausted {
            self.used_up = Some(UsedUp::Line);
        }
        Ok(Part::Repeat(repeat))
    }

    fn repeat_over_lines(&mut self) -> Parsed<Part> {
        let start = self.span().start;
        let indent = self.line.indent;
        let mut repeat = self.repeat_head(&["lines", "blocks"])?;
        let head = start..self.end();
        repeat.body = self.body(|parser, body| match parser.peek() {
            Some(_) => parser.rest_of_line(body),
            None => parser.block_below(indent, body),
        })?;
        if !repeat.is_over_lines() {
            let help = "declare a line after the colon, or indent lines under it";
            return fault(head, "this repeat has no line", help);
        }
        if self.used_up.is_some() {
            let help = "give the repeat inside it a count or an `until`";
            return fault(
                head,
                "the first round would take the rest of the input",
                help,
            );
        }
        if repeat.end == End::Exhausted {
            self.used_up = Some(UsedUp::Input);
        }
        Ok(Part::Repeat(repeat))
    }

    /// A repeat up to its colon, still without a body. `units` are the words that may name a round.
    fn repeat_head(&mut self, units: &[&str]) -> Parsed<Repeat> {
        let start = self.position;
        let rounds = self.size()?;
        let taken = &self.line.tokens[start..self.position];
        let is_range = taken.iter().any(|(token, _)| *token == Token::Symbol(".."));
        if !units.iter().any(|unit| self.is_at(unit)) {
            if self.is_at("lines") || self.is_at("blocks") {
                return fault(
                    self.span(),
                    "lines cannot repeat within a line",
                    "start a new line for this repeat",
                );
            }
            return fault(
                self.span(),
                "expected `values`, `lines` or `blocks`",
                REPEAT_HELP,
            );
        }
        let is_within_line = self.is_at("values");
        self.position += 1;
        let end = if self.take("until") {
            End::Sentinel(if is_within_line {
                self.word()?
            } else {
                self.text()?
            })
        } else if is_range {
            End::Exhausted
        } else {
            End::Count
        };
        self.expect(":", REPEAT_HELP)?;
        Ok(Repeat {
            rounds,
            end,
            body: Vec::new(),
        })
    }

    fn choice(&mut self) -> Parsed<Part> {
        let indent = self.line.indent;
        let mut bodies: Vec<Vec<Part>> = Vec::new();
        self.require_room()?;
        let mut used_up = None;
        loop {
            self.position += 1;
            let span = self.span();
            let Some(Token::Text(word)) = self.peek() else {
                let help = "start it with its word, as in: either \"add\" x:1..9";
                return fault(span, "this choice has no command word", help);
            };
            let keyword = Part::Keyword(word.clone());
            if bodies.iter().any(|body| body.first() == Some(&keyword)) {
                return fault(
                    span,
                    "two choices start with this word",
                    "give each a word of its own",
                );
            }
            bodies.push(self.body(|parser, body| {
                parser.rest_of_line(body)?;
                parser.block_below(indent, body)
            })?);
            used_up = self.used_up.take().or(used_up);
            let goes_on = self
                .lines
                .peek()
                .is_some_and(|line| line.indent == indent && line.tokens[0].0 == Token::Name("or"));
            if !goes_on {
                self.used_up = used_up;
                return Ok(Part::Choice(bodies));
            }
            self.next_line();
        }
    }
}
