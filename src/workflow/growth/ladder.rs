//! Inputs of one kind at growing sizes.

use std::collections::HashSet;

use super::LARGEST_INPUT;
use super::fit::Size;
use crate::error::{Context, Result};
use crate::files::Blob;
use crate::model::results::Basis;
use crate::workflow::stress::{InputSource, Reach};

/// A setter's generator makes one kind of input, though not always of the full size.
const DRAWS_OF_A_PROGRAM: usize = 3;
/// A format favours ties and edges, so only some of its inputs are full-sized and varied.
const DRAWS_OF_A_FORMAT: usize = 10;
/// Enough inputs of a few numbers to have one at most magnitudes.
const DRAWS_OF_NUMBERS: usize = 400;
/// Inputs that are as long at this size as at size 1 never grow.
const TELLING_SIZE: u64 = 1000;

pub struct Ladder<'a> {
    source: &'a InputSource<'a>,
    /// Where a format has only a few numbers, which no size bounds: many of its inputs.
    numbers: Option<Vec<Drawn>>,
}

struct Drawn {
    input: Blob,
    size: Size,
    distinct_values: usize,
}

impl<'a> Ladder<'a> {
    pub fn new(source: &'a InputSource<'a>) -> Result<Self> {
        let mut numbers = None;
        if source.origin_of_inputs() != Basis::Generator {
            let mut some = draw(source, 1, DRAWS_OF_A_FORMAT)?;
            some.extend(draw(source, TELLING_SIZE, DRAWS_OF_A_FORMAT)?);
            let is_alike = |it: &Drawn| it.size.values == some[0].size.values;
            if some.iter().all(|it| is_alike(it) && !it.size.is_text()) {
                numbers = Some(draw(source, 1, DRAWS_OF_NUMBERS)?);
            }
        }
        Ok(Self { source, numbers })
    }

    /// An input of about this size. Timings compare only if their inputs are of one kind, so it is
    /// always the most varied of several.
    pub fn input(&self, size: u64) -> Result<Option<(Size, Blob)>> {
        if let Some(numbers) = &self.numbers {
            let small_enough = numbers.iter().filter(|it| it.size.largest_number <= size);
            let largest = small_enough.max_by_key(|it| it.size.largest_number);
            return Ok(largest.map(|it| (it.size, it.input.clone())));
        }
        let count = match self.source.origin_of_inputs() {
            Basis::Generator => DRAWS_OF_A_PROGRAM,
            _ => DRAWS_OF_A_FORMAT,
        };
        let drawn = draw(self.source, size, count)?.into_iter();
        let most_varied = drawn.max_by_key(|it| (it.distinct_values, it.size));
        Ok(most_varied.map(|it| (it.size, it.input)))
    }
}

fn draw(source: &InputSource<'_>, size: u64, count: usize) -> Result<Vec<Drawn>> {
    let mut drawn = Vec::new();
    for number in 0..count {
        let Some(candidate) = source.draw_sized(Reach::Within, 0, number, size)? else {
            continue;
        };
        let text = candidate.input.head(LARGEST_INPUT);
        let text = text.trying_to("read an input")?;
        let values: HashSet<_> = text.split(u8::is_ascii_whitespace).collect();
        drawn.push(Drawn {
            input: candidate.input,
            size: Size::of(&text),
            distinct_values: values.len(),
        });
    }
    Ok(drawn)
}
