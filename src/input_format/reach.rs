//! Which bounds of a format a set of inputs stays away from.

use std::ptr;

use super::evaluate::Scope;
use super::grammar::{Bounds, End, Format, Kind, Number, Part};
use super::rounds::all_fields;

/// A value reaches a bound if it is within a tenth of it. Random values come that near to 1e9, and
/// test it as well, while a bound such as 0 or 1 has to be hit.
const NEAR_ONE_IN: u128 = 10;

/// The least and the most value that inputs have for each pair of bounds.
pub struct Extremes<'f> {
    format: &'f Format,
    ranges: Vec<Range<'f>>,
}

struct Range<'f> {
    /// What the bounds are of, for a person.
    subject: String,
    bounds: &'f Bounds,
    kind: Option<&'f Kind>,
    seen: Option<(Number, Number)>,
}

impl<'f> Extremes<'f> {
    pub fn new(format: &'f Format) -> Self {
        let mut ranges = Vec::new();
        collect_ranges(&format.body, &mut ranges);
        Self { format, ranges }
    }

    /// Takes in the values of an input, up to where it may stop fitting.
    pub fn add(&mut self, input: &[u8]) {
        let _ = self.format.observe(input, &mut |bounds, value| {
            if let Some(range) = self.ranges.iter_mut().find(|it| ptr::eq(it.bounds, bounds)) {
                let (least, most) = range.seen.unwrap_or((value, value));
                range.seen = Some((least.min(value), most.max(value)));
            }
        });
    }

    /// A phrase for each bound that no input comes near. One that depends on other fields is left
    /// out, since other rules may well keep every input from it.
    pub fn unreached(&self) -> Vec<String> {
        let mut phrases = Vec::new();
        for range in &self.ranges {
            let Some((least, most)) = range.seen else {
                continue;
            };
            let bounds = range.bounds;
            for (bound, seen, word) in [
                (&bounds.least, least, "least"),
                (&bounds.most, most, "most"),
            ] {
                if let Some(bound) = Scope::default().value(bound)
                    && bound.abs_diff(seen) > bound.unsigned_abs() / NEAR_ONE_IN
                {
                    let [bound, seen] = [bound, seen].map(|it| range.number_text(it));
                    phrases.push(format!(
                        "{} may be {bound} but is at {word} {seen}",
                        range.subject
                    ));
                }
            }
        }
        phrases
    }
}

impl Range<'_> {
    fn number_text(&self, number: Number) -> String {
        match self.kind {
            Some(kind) => kind.number_text(number),
            None => number.to_string(),
        }
    }
}

fn collect_ranges<'f>(body: &'f [Part], ranges: &mut Vec<Range<'f>>) {
    for part in body {
        if let Part::Field(field) = part
            && let Some(bounds) = field.kind.bounds()
        {
            let subject = match field.kind {
                Kind::Word { .. } => format!("the length of {}", field.name),
                _ => field.name.clone(),
            };
            ranges.push(Range {
                subject,
                bounds,
                kind: Some(&field.kind),
                seen: None,
            });
        }
        if let Part::Repeat(repeat) = part
            && repeat.end != End::Count
            && let Some(first) = all_fields(&repeat.body).first()
        {
            let subject = format!("the number of rounds with {}", first.name);
            ranges.push(Range {
                subject,
                bounds: &repeat.rounds,
                kind: None,
                seen: None,
            });
        }
        for inner in part.bodies() {
            collect_ranges(inner, ranges);
        }
    }
}
