//! Tidies inputs, and cuts them into lines of tokens.

/// Longer numbers are taken for words, so that products of two cannot overflow.
const MOST_DIGITS: usize = 19;

/// Only inputs that a person could have typed are suspected of careless line ends.
const MOST_TYPED_BYTES: usize = 2000;

/// Where the line ends of a tidy input are.
#[derive(Debug, Clone, Copy)]
pub enum Layout {
    AsWritten,
    /// The cases disagree on line ends, so the programs evidently read tokens.
    OneLine,
}

impl Layout {
    /// With one blank between tokens, none around a line, and one line end after the last token.
    pub fn tidy(self, text: &str) -> String {
        let text = text.trim_start_matches('\u{feff}').trim_ascii_end();
        let lines: Vec<&str> = match self {
            Self::AsWritten => text.lines().collect(),
            Self::OneLine => vec![text],
        };
        let mut tidy = String::with_capacity(text.len() + 1);
        for line in lines {
            for (index, token) in line.split_ascii_whitespace().enumerate() {
                if index > 0 {
                    tidy.push(' ');
                }
                tidy.push_str(token);
            }
            tidy.push('\n');
        }
        tidy
    }
}

/// Whether these are short inputs of numbers, in which line ends may mean nothing.
pub fn may_be_rearranged(texts: &[&str]) -> bool {
    texts
        .iter()
        .all(|text| text.len() <= MOST_TYPED_BYTES && text.split_ascii_whitespace().all(is_numeric))
}

/// One line of a tidy input.
pub struct Line<'t> {
    pub text: &'t str,
    pub tokens: Vec<&'t str>,
}

pub fn split(tidy: &str) -> Vec<Line<'_>> {
    tidy.lines()
        .map(|text| Line {
            text,
            tokens: text.split_ascii_whitespace().collect(),
        })
        .collect()
}

/// Whether it looks like a number of any length, with or without a point.
pub fn is_numeric(token: &str) -> bool {
    let digits = token.strip_prefix('-').unwrap_or(token);
    digits.starts_with(|first: char| first.is_ascii_digit())
        && digits.bytes().all(|it| it.is_ascii_digit() || it == b'.')
}

/// Its value, if it is an integer as a program would print one.
pub fn integer(token: &str) -> Option<i64> {
    let digits = token.strip_prefix('-').unwrap_or(token);
    let is_plain = token == "0" || digits.starts_with(|first| matches!(first, '1'..='9'));
    if !is_plain || digits.len() > MOST_DIGITS {
        return None;
    }
    token.parse().ok()
}
