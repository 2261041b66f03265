//! Where a problem came from, for the commands that explain or change its files.

use std::path::PathBuf;

use super::settings::Layers;

/// The files that a problem was read from, and what their layout says of itself.
#[derive(Debug, Clone)]
pub struct Origin {
    /// The layout's name. It is for people to read, and decides nothing.
    pub layout: &'static str,
    /// It is in a judge's own format, which brings its own settings and solutions.
    pub is_package: bool,
    /// A new `NAME.in` with `NAME.out` would be found as a case.
    pub takes_new_cases: bool,
    /// Where the layout wants its cases, if it has a place for them.
    pub(super) advice_without_cases: Option<&'static str>,
    pub layers: Layers,
    /// What looks like a slip in the files, though the problem can be graded.
    pub warnings: Vec<String>,
    /// What the layout has to say of the cases, for `list`.
    pub notes: Vec<String>,
    /// Where links lead out of the problem's folder.
    pub linked: Vec<PathBuf>,
    /// What the layout unpacked or rearranged.
    pub(super) copies: super::unpack::Copies,
}
