//! An input as lines of tokens, and the edits that can be carried out on it.

use std::ops::Range;

pub struct Document {
    pub lines: Vec<Vec<String>>,
}

/// Where a token stands.
#[derive(Clone, Copy)]
pub struct Place {
    pub line: usize,
    pub token: usize,
}

/// How many columns a line has.
#[derive(Clone, Copy, PartialEq)]
pub struct Width {
    pub columns: usize,
    /// The line is a single word, whose characters are the columns. Else its tokens are.
    pub are_characters: bool,
}

pub enum Edit {
    /// Drops lines, columns, or both from a square; and lowers the number that counted them by as many.
    Drop {
        lines: Option<Range<usize>>,
        columns: Option<Columns>,
        counter: Option<Place>,
    },
    /// Drops these lines, which are one of the tests that the first number counts.
    DropTest(Range<usize>),
    Replace(Place, String),
    /// Replaces a number wherever it stands, as when a vertex gets another label.
    Renumber {
        old: i64,
        new: i64,
    },
}

/// The same columns of several lines.
#[derive(Clone)]
pub struct Columns {
    pub lines: Range<usize>,
    pub dropped: Range<usize>,
    pub are_characters: bool,
}

impl Place {
    pub const FIRST: Self = Self { line: 0, token: 0 };
}

impl Document {
    pub fn parse(input: &str) -> Self {
        let tokens = |line: &str| line.split(' ').map(String::from).collect();
        Self {
            lines: input.split_terminator('\n').map(tokens).collect(),
        }
    }

    pub fn places(&self) -> impl Iterator<Item = Place> {
        (0..self.lines.len()).flat_map(|line| self.places_in(line))
    }

    pub fn places_in(&self, line: usize) -> impl Iterator<Item = Place> + use<> {
        (0..self.lines[line].len()).map(move |token| Place { line, token })
    }

    /// The token as a number, if it is written as one would be: `007` is a word.
    pub fn number(&self, place: Place) -> Option<i64> {
        let text = self.lines[place.line].get(place.token)?;
        let number: i64 = text.parse().ok()?;
        (number.to_string() == *text).then_some(number)
    }

    /// The token as a number that could count something.
    pub fn count(&self, place: Place) -> Option<usize> {
        usize::try_from(self.number(place)?).ok()
    }

    pub fn width(&self, line: usize) -> Width {
        match &self.lines[line][..] {
            [word] => Width {
                columns: word.chars().count(),
                are_characters: true,
            },
            tokens => Width {
                columns: tokens.len(),
                are_characters: false,
            },
        }
    }

    pub fn edited(&self, edit: &Edit) -> Vec<u8> {
        let mut lines = self.lines.clone();
        match edit {
            Edit::Replace(place, new) => lines[place.line][place.token].clone_from(new),
            Edit::Renumber { old, new } => {
                let old = old.to_string();
                for token in lines.iter_mut().flatten().filter(|token| **token == old) {
                    *token = new.to_string();
                }
            }
            Edit::DropTest(dropped) => {
                self.lower(&mut lines, Place::FIRST, 1);
                lines.drain(dropped.clone());
            }
            Edit::Drop {
                lines: dropped,
                columns,
                counter,
            } => {
                let counted = dropped.as_ref().or(columns.as_ref().map(|it| &it.dropped));
                if let (Some(counter), Some(counted)) = (counter, counted) {
                    self.lower(&mut lines, *counter, counted.len());
                }
                if let Some(columns) = columns {
                    drop_columns(&mut lines, columns);
                }
                if let Some(dropped) = dropped {
                    lines.drain(dropped.clone());
                }
            }
        }
        let text: String = lines.iter().map(|line| line.join(" ") + "\n").collect();
        text.into_bytes()
    }

    fn lower(&self, lines: &mut [Vec<String>], counter: Place, by: usize) {
        if let Some(number) = self.number(counter) {
            lines[counter.line][counter.token] = (number - by as i64).to_string();
        }
    }
}

fn drop_columns(lines: &mut [Vec<String>], columns: &Columns) {
    for line in &mut lines[columns.lines.clone()] {
        if columns.are_characters {
            let mut characters: Vec<char> = line[0].chars().collect();
            characters.drain(columns.dropped.clone());
            line[0] = characters.into_iter().collect();
        } else {
            line.drain(columns.dropped.clone());
        }
    }
}
