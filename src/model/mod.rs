//! Plain data, with no I/O.

mod note;
pub mod results;
mod rules;
mod units;
mod verdict;
mod warning;

pub use note::{Note, Repair};
pub use rules::{Comparison, DiffStyle, Isolation, Limits, Mode, Presentation, Reveal, Show};
pub use units::{MB, Size, Time};
pub use verdict::Verdict;
pub use warning::Warning;
