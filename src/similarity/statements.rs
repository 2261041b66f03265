//! Cuts words into statements. This is no parser: it takes any text, and code that does not compile
//! is cut like the code that it came from.

use super::words::{Role, Word};
use crate::language::Phrasing;

/// After these, a brace opens a list of values and no block.
const BEFORE_VALUES: [&str; 5] = ["=", "]", ",", "(", "return"];
/// A line that ends in one of these goes on.
const UNFINISHED: [&str; 9] = ["=", "+", "-", "*", "&&", "||", ".", "\\", "?"];

#[derive(Debug, Clone)]
pub struct Statement<'t> {
    /// Never empty.
    pub words: Vec<Word<'t>>,
    /// The statements of a block are deeper than the one that opens it.
    pub depth: u32,
    /// The position of its file in the hand-in.
    pub file: usize,
}

impl<'t> Statement<'t> {
    /// Another statement in the same place.
    pub fn with(&self, words: Vec<Word<'t>>) -> Self {
        Self {
            words,
            depth: self.depth,
            file: self.file,
        }
    }

    /// Whether `later` can be in a block that this statement opens.
    pub fn encloses(&self, later: &Self) -> bool {
        later.file == self.file && later.depth > self.depth
    }

    pub fn first_line(&self) -> u32 {
        self.words[0].line
    }

    pub fn last_line(&self) -> u32 {
        self.words[self.words.len() - 1].line
    }
}

pub fn cut<'t>(words: &[Word<'t>], phrasing: Phrasing, file: usize) -> Vec<Statement<'t>> {
    let mut cutter = Cutter {
        phrasing,
        file,
        done: Vec::new(),
        open: Vec::new(),
        brackets: 0,
        depth: 0,
    };
    for word in words {
        if let Some(indent) = word.indent {
            cutter.start_line(word, indent);
        }
        cutter.take(*word);
    }
    cutter.end_statement();
    cutter.done
}

struct Cutter<'t> {
    phrasing: Phrasing,
    file: usize,
    done: Vec<Statement<'t>>,
    /// The statement so far.
    open: Vec<Word<'t>>,
    /// How many of its brackets are not yet closed.
    brackets: u32,
    depth: u32,
}

impl<'t> Cutter<'t> {
    fn start_line(&mut self, first: &Word<'t>, indent: u32) {
        let goes_on = self.brackets > 0
            || first.text == "."
            || self.last_is_one_of(&UNFINISHED) && self.starts_with() != Some(Role::Import);
        // A line for the preprocessor has no semicolon.
        let is_directive = self.open.first().is_some_and(|it| it.text == "#");
        if is_directive || self.phrasing != Phrasing::Semicolons && !goes_on {
            self.end_statement();
        }
        if self.phrasing == Phrasing::Indentation && self.open.is_empty() {
            self.depth = indent;
        }
    }

    fn take(&mut self, word: Word<'t>) {
        let has_braces = self.phrasing != Phrasing::Indentation;
        let is_header = self.starts_with() == Some(Role::Condition);
        let is_in_for = self.open.first().is_some_and(|it| it.text == "for");
        let opens_values = self.last_is_one_of(&BEFORE_VALUES) && !is_header
            || self.brackets > 0 && self.last_is_one_of(&["{"]);
        match word.text {
            "{" if has_braces && !opens_values => {
                self.end_statement();
                self.depth += 1;
            }
            "}" if has_braces && self.brackets == 0 => {
                self.end_statement();
                self.depth = self.depth.saturating_sub(1);
            }
            ";" if !is_in_for => self.end_statement(),
            // `int a = 0, b = 1` is two statements.
            "," if self.brackets == 0 && self.phrasing == Phrasing::Semicolons && !is_header => {
                self.end_statement();
            }
            ":" if !has_braces && self.brackets == 0 => self.end_statement(),
            "(" | "[" | "{" => {
                self.brackets += 1;
                self.open.push(word);
            }
            ")" | "]" | "}" if self.brackets == 0 => {}
            ")" | "]" | "}" => {
                self.brackets -= 1;
                self.open.push(word);
                // What `if (…)` governs is a statement of its own, with or without braces.
                if self.brackets == 0 && is_header && has_braces && self.open[1].text == "(" {
                    self.end_statement();
                }
            }
            _ => {
                self.open.push(word);
                if word.role == Role::Block && self.open.len() == 1 {
                    self.end_statement();
                }
            }
        }
    }

    fn starts_with(&self) -> Option<Role> {
        Some(self.open.first()?.role)
    }

    fn last_is_one_of(&self, texts: &[&str]) -> bool {
        self.open.last().is_some_and(|it| texts.contains(&it.text))
    }

    fn end_statement(&mut self) {
        self.brackets = 0;
        if !self.open.is_empty() {
            self.done.push(Statement {
                words: std::mem::take(&mut self.open),
                depth: self.depth,
                file: self.file,
            });
        }
    }
}
