//! Finds the format that a problem's inputs follow.
//!
//! The inputs are cut into [`lines`]. A [`search`] finds the simplest [`shape`] that all of them
//! have, and following that shape sorts their tokens into [`columns`]. From those, [`assemble`]
//! makes a format with the [`bounds`], [`words`] and [`rules`] that they show.
//!
//! Evidence is counted in bits: what holds by chance once in 2ⁿ times has n bits.

mod assemble;
mod bounds;
mod columns;
mod graph;
mod lines;
mod rules;
mod search;
mod shape;
#[cfg(test)]
mod tests;
mod words;

use self::assemble::{Reach, assemble};
use self::columns::Columns;
use self::lines::{Layout, Line};
use super::Format;
use super::grammar::{End, Expression, Part};

/// How much input is studied, which takes well under a second.
pub const USUAL_SAMPLE_BYTES: usize = 3 << 20;

/// What a problem's inputs show of their format.
#[derive(Debug, Clone)]
pub struct Inferred {
    /// It reads every studied input, once that is tidied, and has the ranges that they show.
    pub format: Format,
    /// It reads all that `format` does, and a little more: a zero, a negative number, a shorter
    /// list.
    pub wider: Format,
    /// How many inputs it rests on. Any others were too much to study, and may not fit.
    pub studied: usize,
    layout: Layout,
}

impl Inferred {
    /// `input` with the blanks and line ends that the formats expect.
    pub fn tidy(&self, input: &[u8]) -> Vec<u8> {
        match str::from_utf8(input) {
            Ok(text) => self.layout.tidy(text).into_bytes(),
            Err(_) => input.to_vec(),
        }
    }
}

/// The simplest format that fits the inputs, or a sample of them where they are large.
pub fn infer(inputs: &[&[u8]]) -> Option<Inferred> {
    infer_within(inputs, USUAL_SAMPLE_BYTES)
}

/// Like [`infer`], but studies up to `most_bytes` of the inputs.
pub fn infer_within(inputs: &[&[u8]], most_bytes: usize) -> Option<Inferred> {
    let sizes: Vec<usize> = inputs.iter().map(|input| input.len()).collect();
    let mut texts = Vec::new();
    for index in choose_sample(&sizes, most_bytes) {
        texts.push(str::from_utf8(inputs[index]).ok()?);
    }
    if texts.iter().all(|text| text.trim_ascii().is_empty()) {
        return None;
    }
    let as_written = infer_in_layout(&texts, Layout::AsWritten);
    let is_explained = as_written.as_ref().is_some_and(|fit| !fit.is_open_ended);
    if !is_explained
        && lines::may_be_rearranged(&texts)
        && let Some(fit) = infer_in_layout(&texts, Layout::OneLine)
        && !fit.is_open_ended
    {
        return Some(fit.inferred);
    }
    Some(as_written?.inferred)
}

/// The positions of the inputs to study, smallest first. The largest is among them if it leaves
/// room for others, as it is the likeliest to show the upper bounds.
pub fn choose_sample(sizes: &[usize], most_bytes: usize) -> Vec<usize> {
    let mut by_size: Vec<usize> = (0..sizes.len()).collect();
    by_size.sort_by_key(|&index| sizes[index]);
    let largest = by_size.pop_if(|index| sizes[*index] <= most_bytes / 2);
    let mut room = most_bytes - largest.map_or(0, |index| sizes[index]);
    let mut chosen = Vec::new();
    for index in by_size {
        if sizes[index] > room {
            break;
        }
        room -= sizes[index];
        chosen.push(index);
    }
    if let Some(index) = largest {
        chosen.push(index);
    }
    chosen
}

struct Fit {
    inferred: Inferred,
    /// It has a list whose length nothing in the input explains.
    is_open_ended: bool,
}

/// A block that comes at most once, with nothing to say when, explains no input: it only copies one.
fn spells_out_one_input(part: &Part) -> bool {
    let Part::Repeat(repeat) = part else {
        return false;
    };
    repeat.end == End::Exhausted && repeat.rounds.most == Expression::Number(1)
}

fn infer_in_layout(texts: &[&str], layout: Layout) -> Option<Fit> {
    let tidied: Vec<String> = texts.iter().map(|text| layout.tidy(text)).collect();
    let inputs: Vec<Vec<Line<'_>>> = tidied.iter().map(|text| lines::split(text)).collect();
    for shape in search::simplest_shapes(&inputs) {
        let Some(columns) = Columns::gather(&shape, &inputs) else {
            continue;
        };
        let format = assemble(&shape, &columns, Reach::Shown);
        if format.body.iter().any(spells_out_one_input) {
            continue;
        }
        // A format that cannot be written down could not be corrected by a person either.
        if Format::parse(&format.to_string()).is_err()
            || tidied.iter().any(|it| format.read(it.as_bytes()).is_err())
        {
            continue;
        }
        let inferred = Inferred {
            format,
            wider: assemble(&shape, &columns, Reach::Wider),
            studied: texts.len(),
            layout,
        };
        return Some(Fit {
            inferred,
            is_open_ended: shape.iter().any(shape::Item::is_open_ended),
        });
    }
    None
}
