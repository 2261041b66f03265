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
mod read;
mod record;
mod rounds;
mod shrink;
mod write;

pub use self::generate::CannotGenerate;
pub use self::grammar::Format;
pub use self::parse::Fault;
pub use self::read::Misfit;
pub use self::shrink::Shrinks;
