//! `input.format`: a declaration of a problem's input, from which a validator, a generator and a
//! shrinker follow. Nothing here runs a program or reads a file.
//!
//! ```text
//! text ─parse→ Format ←infer─ inputs
//!                │
//! input ─read→ Record ─write→ input
//!           generate, shrink
//! ```

mod evaluate;
mod generate;
mod grammar;
mod infer;
mod parse;
mod print;
mod reach;
mod read;
mod record;
mod rounds;
mod shrink;
#[cfg(test)]
mod tests;
mod write;

pub use self::grammar::Format;
pub use self::infer::{Inferred, USUAL_SAMPLE_BYTES, choose_sample, infer, infer_within};

pub use self::reach::Extremes;

pub use self::shrink::Shrinks;
