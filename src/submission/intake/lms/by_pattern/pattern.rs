//! A pattern such as `{student}_{id}_{file}`, and how it splits a name.
//!
//! A pattern becomes two regular expressions, so matching takes linear time. In one each part
//! takes as much as it can, and in the other as little. Where they agree, there is one way to
//! split the name.

use std::ops::Range;

use regex_lite::{Regex, escape};

use crate::error::{Error, Result, refuse};
use crate::text;

/// From the year to the minute or the second. The seconds are never left to the next part.
const TIME: &str = r"\d{4}[-_.]?\d\d[-_.]?\d\d[-_. T]?\d\d[-_.:]?\d\d(?-U:(?:[-_.:]?\d\d)?Z?)";
/// One of these goes with `{late}`, and is missing with it.
const SEPARATORS: [char; 4] = ['_', '-', ' ', '.'];

/// What a named part stands for.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Field {
    Student,
    Id,
    Team,
    Problem,
    File,
    Attempt,
    Time,
    Late,
}

impl Field {
    const ALL: [Self; 8] = [
        Self::Student,
        Self::Id,
        Self::Team,
        Self::Problem,
        Self::File,
        Self::Attempt,
        Self::Time,
        Self::Late,
    ];

    fn name(self) -> &'static str {
        match self {
            Self::Student => "student",
            Self::Id => "id",
            Self::Team => "team",
            Self::Problem => "problem",
            Self::File => "file",
            Self::Attempt => "attempt",
            Self::Time => "time",
            Self::Late => "late",
        }
    }
}

/// What a part may hold.
#[derive(Clone, Copy, PartialEq)]
enum Shape {
    Any,
    Digits,
    /// It ends at the first character that could follow it.
    Short,
}

#[derive(Clone, Copy, PartialEq)]
enum Token {
    Literal(char),
    Star,
    Part(Field, Shape),
}

const LATE: Token = Token::Part(Field::Late, Shape::Any);

/// The TA's description of the names in a download.
pub struct Pattern {
    /// With `{late}` there are two, and the one for late work comes first.
    forms: Vec<Form>,
}

struct Form {
    greedy: Regex,
    lazy: Regex,
    is_late: Option<bool>,
}

/// One way to split a name.
#[derive(PartialEq)]
pub struct Reading<'a> {
    name: &'a str,
    parts: Vec<(Field, Range<usize>)>,
    pub is_late: Option<bool>,
}

impl Pattern {
    pub fn parse(written: &str) -> Result<Self> {
        let tokens = tokens(written.trim_end_matches('/'))?;
        check_parts(&tokens)?;
        let forms = match tokens.iter().position(|token| *token == LATE) {
            Some(late) => vec![
                Form::new(&tokens, Some(true))?,
                Form::new(&without_late(&tokens, late)?, Some(false))?,
            ],
            None => vec![Form::new(&tokens, None)?],
        };
        Ok(Self { forms })
    }

    /// How the pattern splits `name`, if it fits. See [`Self::check_is_clear`] first.
    pub fn read<'a>(&self, name: &'a str) -> Option<Reading<'a>> {
        let mut forms = self.forms.iter();
        forms.find_map(|form| form.read(&form.lazy, name))
    }

    /// Refuses a name that can be split in two ways: either could give work to the wrong student.
    pub fn check_is_clear(&self, name: &str) -> Result<()> {
        let Some(one) = self.read(name) else {
            return Ok(());
        };
        let mut forms = self.forms.iter();
        if let Some(other) = forms.find_map(|form| form.read(&form.greedy, name))
            && one != other
        {
            refuse!(
                "--pattern can split {} in two ways:\n  {}\n  {}\nNarrow a part, as in \
                 {{student:short}} or {{id:digits}}, or rename the file",
                text::one_line(name),
                one.described(),
                other.described()
            );
        }
        Ok(())
    }
}

impl Form {
    fn new(tokens: &[Token], is_late: Option<bool>) -> Result<Self> {
        let mut expression = String::new();
        for (index, token) in tokens.iter().enumerate() {
            expression += &expression_for(*token, tokens.get(index + 1))?;
        }
        if !has(tokens, Field::File) {
            // What fits may be a folder.
            expression += "(?:/(?<file>.*))?";
        }
        let compile = |flags: &str| {
            Regex::new(&format!("(?{flags})^{expression}$"))
                .map_err(|_| Error::usage("--pattern is too long"))
        };
        Ok(Self {
            greedy: compile("s")?,
            lazy: compile("sU")?,
            is_late,
        })
    }

    fn read<'a>(&self, expression: &Regex, name: &'a str) -> Option<Reading<'a>> {
        let captures = expression.captures(name)?;
        let place_of = |field: Field| Some((field, captures.name(field.name())?.range()));
        Some(Reading {
            name,
            parts: Field::ALL.into_iter().filter_map(place_of).collect(),
            is_late: self.is_late,
        })
    }
}

impl<'a> Reading<'a> {
    pub fn get(&self, wanted: Field) -> Option<&'a str> {
        let (_, place) = self.parts.iter().find(|(field, _)| *field == wanted)?;
        Some(&self.name[place.clone()])
    }

    /// The name without its folders.
    pub fn last_name(&self) -> &'a str {
        self.name.rsplit('/').next().unwrap_or_default()
    }

    /// From the first dot after the last named part, such as `.tar.gz`.
    pub fn extension(&self) -> &'a str {
        let end = self.parts.iter().map(|(_, place)| place.end).max();
        let tail = &self.name[end.unwrap_or(0)..];
        let tail = tail.rsplit('/').next().unwrap_or_default();
        tail.find('.').map_or("", |dot| &tail[dot..])
    }

    fn described(&self) -> String {
        let describe = |(field, place): &(Field, Range<usize>)| {
            format!("{} \"{}\"", field.name(), &self.name[place.clone()])
        };
        let parts: Vec<_> = self.parts.iter().map(describe).collect();
        text::one_line(parts.join(", "))
    }
}

fn tokens(written: &str) -> Result<Vec<Token>> {
    let mut tokens = Vec::new();
    let mut characters = written.chars();
    while let Some(character) = characters.next() {
        tokens.push(match character {
            '*' => Token::Star,
            '{' => {
                let Some((inside, rest)) = characters.as_str().split_once('}') else {
                    refuse!("--pattern has a {{ without its }}");
                };
                characters = rest.chars();
                part(inside)?
            }
            '}' => refuse!("--pattern has a }} without its {{"),
            other => Token::Literal(other),
        });
    }
    Ok(tokens)
}

/// The part that is written `{inside}`.
fn part(inside: &str) -> Result<Token> {
    let (name, shape) = inside.split_once(':').unwrap_or((inside, ""));
    let Some(field) = Field::ALL.into_iter().find(|field| field.name() == name) else {
        let known = Field::ALL.map(|field| format!("{{{}}}", field.name()));
        refuse!(
            "--pattern has the unknown part {{{}}}; use {} or *",
            text::one_line(name),
            known.join(", ")
        );
    };
    let shape = match (field, shape) {
        (_, "") => Shape::Any,
        (Field::File | Field::Attempt | Field::Time | Field::Late, _) => {
            refuse!("in --pattern, {{{name}}} cannot be narrowed; write it without the colon")
        }
        (_, "digits") => Shape::Digits,
        (_, "short") => Shape::Short,
        _ => refuse!("in --pattern, write {{{name}}}, {{{name}:short}} or {{{name}:digits}}"),
    };
    Ok(Token::Part(field, shape))
}

fn count(tokens: &[Token], wanted: Field) -> usize {
    let is_wanted = |token: &&Token| matches!(token, Token::Part(field, _) if *field == wanted);
    tokens.iter().filter(is_wanted).count()
}

fn has(tokens: &[Token], field: Field) -> bool {
    count(tokens, field) > 0
}

fn check_parts(tokens: &[Token]) -> Result<()> {
    for field in Field::ALL {
        if count(tokens, field) > 1 {
            refuse!(
                "--pattern has {{{}}} twice; write * for one of them",
                field.name()
            );
        }
    }
    let names_a_student = has(tokens, Field::Student) || has(tokens, Field::Id);
    match (names_a_student, has(tokens, Field::Team)) {
        (false, false) => {
            refuse!("--pattern does not say whose a file is; add {{student}}, {{id}} or {{team}}")
        }
        (true, true) => refuse!(
            "--pattern has {{team}} beside {{student}} or {{id}}; write * for the member who \
             handed in, and list the members in the roster"
        ),
        _ => {}
    }
    let mut before_last = tokens.iter().rev().skip(1);
    if before_last.any(|token| matches!(token, Token::Part(Field::File, _))) {
        refuse!("in --pattern, {{file}} includes the extension, and has to come last");
    }
    Ok(())
}

/// The pattern for work that is on time: without `{late}`, which is at `late`, and its separator.
fn without_late(tokens: &[Token], late: usize) -> Result<Vec<Token>> {
    let is_separator = |index: usize| matches!(tokens.get(index), Some(Token::Literal(it)) if SEPARATORS.contains(it));
    let dropped = if late > 0 && is_separator(late - 1) {
        late - 1..=late
    } else if is_separator(late + 1) {
        late..=late + 1
    } else {
        refuse!("in --pattern, {{late}} needs a _, -, dot or blank beside it");
    };
    let mut tokens = tokens.to_vec();
    tokens.drain(dropped);
    Ok(tokens)
}

fn expression_for(token: Token, next: Option<&Token>) -> Result<String> {
    let (field, shape) = match token {
        Token::Literal(character) => return Ok(escape(&character.to_string())),
        Token::Star => return Ok("[^/]*".to_owned()),
        Token::Part(field, shape) => (field, shape),
    };
    let content = match (field, shape) {
        (Field::File, _) => ".*".to_owned(),
        (Field::Time, _) => TIME.to_owned(),
        (Field::Late, _) => "LATE|late".to_owned(),
        (Field::Attempt, _) | (_, Shape::Digits) => r"\d+".to_owned(),
        (_, Shape::Any) => "[^/]+".to_owned(),
        (_, Shape::Short) => match next {
            Some(Token::Literal(end)) => format!(r"[^/\x{{{:x}}}]+", u32::from(*end)),
            _ => refuse!(
                "in --pattern, {{{}:short}} needs a character after it, at which it ends",
                field.name()
            ),
        },
    };
    Ok(format!("(?<{}>{content})", field.name()))
}
