//! A program's shape: the runs of words in it, and the ways in which its variables are used. None of
//! these pieces depends on a name that the author chose.

use std::collections::HashMap;

use super::outline::Outline;
use super::statements::Statement;
use super::words::{Role, Word, digest};

/// A piece of shape is a run of this many words, or the uses of a name with so many words on each
/// side. The three numbers did best on ConPlag's train split, though their neighbours do much the same.
const RUN: usize = 10;
const WORDS_AROUND_A_USE: usize = 3;
const EARLIER_USES: usize = 2;

/// A part of a shape, and the position of the statement that it ends in.
pub struct Piece {
    pub digest: u64,
    pub statement: usize,
}

/// A word of a shape is a digest of its text, or one of these.
const OWN_NAME: u32 = 0;
const STATEMENT_END: u32 = u32::MAX;

fn symbol(outline: &Outline<'_>, word: &Word<'_>) -> u32 {
    let text = match word.role {
        _ if outline.is_own(word) => return OWN_NAME,
        Role::Literal => "\"",
        // The quirks have the values, which are easily changed.
        Role::Number if word.text.len() > 1 => "10",
        _ => match word.text {
            // A comparison can be turned round.
            ">" => "<",
            ">=" => "<=",
            ":=" => "=",
            text => text,
        },
    };
    digest(text) as u32
}

fn telling_words<'s, 't>(statement: &'s Statement<'t>) -> impl Iterator<Item = &'s Word<'t>> {
    let words = statement.words.iter();
    words.filter(|word| word.role != Role::Declaration)
}

/// The same for statements that differ only in their names.
pub fn statement_digest(outline: &Outline<'_>, statement: &Statement<'_>) -> u64 {
    let symbols = telling_words(statement).map(|word| symbol(outline, word));
    digest(symbols.collect::<Vec<_>>())
}

/// A word in the row of all a program's words.
struct Placed<'t> {
    symbol: u32,
    own_name: Option<&'t str>,
    statement: usize,
}

pub fn pieces(outline: &Outline<'_>) -> Vec<Piece> {
    let mut row = Vec::new();
    for (statement, content) in outline.statements.iter().enumerate() {
        for word in telling_words(content) {
            let symbol = symbol(outline, word);
            row.push(Placed {
                symbol,
                own_name: (symbol == OWN_NAME).then_some(word.text),
                statement,
            });
        }
        row.push(Placed {
            symbol: STATEMENT_END,
            own_name: None,
            statement,
        });
    }
    let mut pieces = runs(&row);
    pieces.extend(uses(&row));
    pieces
}

/// Each run of [`RUN`] words. A name that comes again is told by how many words ago it came.
fn runs(row: &[Placed<'_>]) -> Vec<Piece> {
    let piece = |run: &[Placed<'_>]| {
        let symbols: [u32; RUN] = std::array::from_fn(|index| {
            let word = &run[index];
            let is_same = |it: &Placed<'_>| it.own_name.is_some() && it.own_name == word.own_name;
            match run[..index].iter().rposition(is_same) {
                Some(earlier) => (index - earlier) as u32,
                None => word.symbol,
            }
        });
        Piece {
            digest: digest(symbols),
            statement: run[RUN - 1].statement,
        }
    };
    row.windows(RUN).map(piece).collect()
}

/// Each use of a name together with its last uses, by the words around them. Lines that are put in
/// between do not change these.
fn uses(row: &[Placed<'_>]) -> Vec<Piece> {
    let mut earlier: HashMap<&str, Vec<u64>> = HashMap::new();
    let mut pieces = Vec::new();
    for (index, word) in row.iter().enumerate() {
        let Some(name) = word.own_name else { continue };
        let from = index.saturating_sub(WORDS_AROUND_A_USE);
        let near = &row[from..row.len().min(index + WORDS_AROUND_A_USE + 1)];
        let near = near.iter().filter(|it| it.statement == word.statement);
        let context = digest(near.map(|it| it.symbol).collect::<Vec<_>>());
        let contexts = earlier.entry(name).or_default();
        for before in contexts.iter().rev().take(EARLIER_USES) {
            pieces.push(Piece {
                digest: digest((before, context)),
                statement: word.statement,
            });
        }
        contexts.push(context);
    }
    pieces
}
