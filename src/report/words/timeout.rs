//! The hints about a timeout.

use std::fmt;

use crate::model::results::{Growth, SizeMeasure, SlowKind};

/// Only the start of a run is sampled, and the words claim no more.
pub fn slow_line(out: &mut fmt::Formatter<'_>, line: u32, kind: SlowKind) -> fmt::Result {
    out.write_str("About a second into the run, most of the time goes to ")?;
    match kind {
        SlowKind::Line => write!(
            out,
            "line {line}. Check how often it runs, and what it costs each time."
        ),
        SlowKind::Loop => write!(
            out,
            "the loop at line {line}. Check that it ends, how often it turns, and what each turn \
             costs."
        ),
        SlowKind::Recursion => write!(
            out,
            "the recursive calls on line {line}. Check whether they work out the same thing many \
             times."
        ),
    }
}

pub fn growth(out: &mut fmt::Formatter<'_>, growth: Growth, measure: SizeMeasure) -> fmt::Result {
    let size = match measure {
        SizeMeasure::Values => "the number of values in the input",
        SizeMeasure::Characters => "the number of characters in the input",
        SizeMeasure::LargestNumber => "the largest number in the input",
    };
    let Growth::Power(power) = growth else {
        return write!(
            out,
            "The time grows very steeply with {size}, perhaps exponentially. That was measured on \
             made-up inputs."
        );
    };
    let law = match power {
        1 => "N".to_owned(),
        2 => "N²".to_owned(),
        3 => "N³".to_owned(),
        _ => format!("N^{power}"),
    };
    write!(
        out,
        "The time grows about as {law}, where N is {size}. On made-up inputs, twice the size takes \
         about {} times as long.",
        2_u32.saturating_pow(power.into())
    )
}
