//! Bytes to text, and text made safe and short enough to show.

mod clip;
mod decode;
mod escape;
mod names;
mod patterns;
mod wording;

pub use self::clip::{clip, first_lines, fit, last_lines};
pub use self::decode::{Decoded, Decoder, Guess, decode, evident_encoding, name_of};
pub use self::escape::{escape_controls, one_line, shell_word};
pub use self::names::{folded, folded_name, natural_order, nearest, words_in_any_order};
pub use self::patterns::pattern;
pub use self::wording::{count, points, some_of};
