//! Plain data, with no I/O.

mod exit;
mod late;
mod likeness;
mod note;
pub mod results;
mod rules;
mod search;
mod units;
mod verdict;
mod warning;

pub use exit::ExpectedExit;
pub use late::{Deadline, LateRule, TimeSource};
pub use note::{Note, Repair};
pub use rules::{
    Comparison, Dialect, DiffStyle, Isolation, Limits, Mode, Presentation, Reveal, Show,
};
pub use units::{Amount, MB, ROUNDING_ERROR, Size, Time, rounded};
pub use verdict::Verdict;
pub use warning::{Secrecy, Warning};
