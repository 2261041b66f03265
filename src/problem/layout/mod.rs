//! The layouts that problems come in.
//!
//! Each is one file or folder that implements [`Layout`], and yields the same [`Contents`]. To add
//! one, write that file and name it in [`LAYOUTS`]. `walk.rs`, `package.rs` and `yaml.rs` hold
//! what several layouts share.

mod classroom;
mod cms;
mod dmoj;
mod foreign;
mod kattis;
mod library_checker;
mod marked;
mod ostep;
mod package;
mod pairs;
mod patterns;
mod polygon;
mod testcase_ac;
mod walk;
mod yaml;

use std::path::{Path, PathBuf};

use super::settings::{Layer, Layers};
use super::unpack::Copies;
use super::{Authoring, Case, Checking, Constants, Included, Timing};
use crate::error::Result;
use crate::score::Group;

/// The first that recognises a folder reads it. What none recognises is read as pairs of files.
const LAYOUTS: &[&dyn Layout] = &[
    &patterns::Patterns,
    &kattis::Kattis,
    &polygon::Polygon,
    &testcase_ac::TestcaseAc,
    &library_checker::LibraryChecker,
    &cms::Cms,
    &dmoj::Dmoj,
    &classroom::Classroom,
    &ostep::Ostep,
    &foreign::Foreign,
    &marked::Marked,
];

/// One way to arrange a problem's files, with all that gradekit knows about it.
///
/// A layout only reads: it changes no file and runs no program. Where its format has a feature that
/// could change a verdict and that we lack, it must fail with [`package::unsupported`].
pub trait Layout {
    /// The names of the files in which the format keeps its settings. Any of them stands for its
    /// folder on the command line.
    fn settings_files(&self) -> &'static [&'static str] {
        &[]
    }

    /// Whether the problem at `root` is in this layout. `layers` are the user's settings.
    fn recognises(&self, root: &Path, _layers: &Layers) -> bool {
        let names = self.settings_files();
        names.iter().any(|name| root.join(name).is_file())
    }

    /// Whether `folder` is a problem of its own, and no part of the one above it.
    fn marks_problem(&self, folder: &Path) -> bool {
        let names = self.settings_files();
        names.iter().any(|name| folder.join(name).is_file())
    }

    /// What a folder that it recognises holds. The caller lays the user's settings over that.
    fn read(&self, root: &Path, layers: &Layers) -> Result<Contents>;

    /// Adds to `contents` what has to be unpacked or rearranged first, such as cases in an archive.
    fn add_copies(
        &self,
        _root: &Path,
        _layers: &Layers,
        _contents: &mut Contents,
        _copies: &mut Copies,
    ) -> Result<()> {
        Ok(())
    }

    /// Whether it is a judge's own format, whose rules a course's settings do not overrule.
    fn is_package(&self) -> bool;

    /// Whether a new `NAME.in` with `NAME.out` would be found as a case.
    fn takes_new_cases(&self) -> bool {
        false
    }

    /// Completes "PROBLEM has no cases; …", if the format has advice of its own.
    fn advice_without_cases(&self) -> Option<&'static str> {
        None
    }

    /// If `folder` is a contest in this format, the folder that its problems lie in.
    fn contest_problems(&self, _folder: &Path) -> Option<PathBuf> {
        None
    }
}

/// What a layout finds in a problem's folder. It leaves what its format lacks at the default.
#[derive(Default)]
pub struct Contents {
    /// The layout's name for people, with the version of its format if it has several.
    pub layout_name: &'static str,
    /// In report order.
    pub cases: Vec<Case>,
    /// What the format's own files set.
    pub settings: Option<Layer>,
    /// `None` where the format gives no points.
    pub scoring: Option<Group>,
    /// Set where the time limit is to be inferred.
    pub timing: Option<Timing>,
    pub checking: Checking,
    pub included: Vec<Included>,
    pub largest_source: Option<u64>,
    pub allowed_languages: Option<Vec<String>>,
    pub constants: Constants,
    pub authoring: Authoring,
    /// Where the links among the cases lead, so that those places are hidden from programs too.
    pub linked: Vec<PathBuf>,
    pub warnings: Vec<String>,
    /// What `list` says besides the cases and the settings.
    pub notes: Vec<String>,
}

/// The layout of the problem at `root`.
pub fn recognise(root: &Path, layers: &Layers) -> &'static dyn Layout {
    for &layout in LAYOUTS {
        if layout.recognises(root, layers) {
            return layout;
        }
    }
    &pairs::Pairs
}

/// The names of the settings files of all layouts.
pub fn settings_files() -> impl Iterator<Item = &'static str> {
    LAYOUTS
        .iter()
        .flat_map(|layout| layout.settings_files())
        .copied()
}

/// Whether the settings of any layout make a problem of `folder`.
pub fn marks_problem(folder: &Path) -> bool {
    LAYOUTS.iter().any(|layout| layout.marks_problem(folder))
}

/// If `folder` is a contest in any layout, the folder that its problems lie in.
pub fn contest_problems(folder: &Path) -> Option<PathBuf> {
    LAYOUTS
        .iter()
        .find_map(|layout| layout.contest_problems(folder))
}
