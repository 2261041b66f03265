//! The folder of a problem that is about to get its first case.

use std::fs;
use std::path::{Path, PathBuf};

use crate::error::{Context, Result, refuse};
use crate::{files, problem, text};

/// Names shorter than this, such as `a` and `b`, are all one slip apart.
const SHORTEST_MISSPELT: usize = 3;

/// Folders that were just made. Those that are still empty go again when this is dropped.
pub struct NewFolder {
    /// The innermost first.
    made: Vec<PathBuf>,
}

impl NewFolder {
    /// Makes the folder `argument`, unless that names something already or seems to be meant to.
    pub fn make(argument: &Path) -> Result<Option<Self>> {
        let is_zip = argument.extension().is_some_and(|it| it == "zip");
        if !problem::is_unknown(argument) || is_zip {
            return Ok(None);
        }
        let missing = argument
            .ancestors()
            .take_while(|folder| folder.file_name().is_some() && !folder.exists());
        let made: Vec<_> = missing.map(Path::to_owned).collect();
        let Some(outermost) = made.last() else {
            return Ok(None);
        };
        if let Some(meant) = probably_meant(outermost) {
            refuse!(
                "there is no folder {}; did you mean {}? For a new problem, run `mkdir -p {}` first",
                outermost.display(),
                meant.display(),
                text::shell_word(&argument.to_string_lossy())
            );
        }
        let folder = Self { made };
        fs::create_dir_all(argument).writing(argument)?;
        Ok(Some(folder))
    }
}

impl Drop for NewFolder {
    fn drop(&mut self) {
        for folder in &self.made {
            // This fails, as it should, once a case is in it.
            let _ = fs::remove_dir(folder);
        }
    }
}

/// The folder with cases that `missing` is a slip for.
fn probably_meant(missing: &Path) -> Option<PathBuf> {
    let typed = files::file_name(missing);
    let parent = missing.parent()?;
    for place in [parent, &Path::new(problem::PROBLEMS_FOLDER).join(parent)] {
        for neighbour in files::children(&Path::new(".").join(place)).unwrap_or_default() {
            let name = files::file_name(&neighbour);
            if neighbour.is_dir() && is_slip(&typed, &name) && problem::has_inputs(&neighbour) {
                return Some(place.join(name));
            }
        }
    }
    None
}

/// Problems come in series, so another number or another last letter is no slip.
fn is_slip(typed: &str, existing: &str) -> bool {
    let typed: Vec<char> = text::folded_name(typed).chars().collect();
    let existing: Vec<char> = text::folded_name(existing).chars().collect();
    if typed == existing {
        return true;
    }
    if typed.len().min(existing.len()) < SHORTEST_MISSPELT {
        return false;
    }
    let digits = |name: &[char]| -> String { name.iter().filter(|it| it.is_numeric()).collect() };
    let is_next_in_series = digits(&typed) != digits(&existing)
        || typed[..typed.len() - 1] == existing[..existing.len() - 1];
    !is_next_in_series && strsim::generic_damerau_levenshtein(&typed, &existing) == 1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_wrong_key_is_a_slip() {
        for (typed, existing) in [
            ("smu", "sum"),
            ("Sum", "sum"),
            ("wek1", "week1"),
            ("two_sum", "two-sum"),
        ] {
            assert!(is_slip(typed, existing), "{typed}");
        }
    }

    #[test]
    fn the_next_of_a_series_is_no_slip() {
        for (typed, existing) in [
            ("b", "a"),
            ("week2", "week1"),
            ("1001", "1000"),
            ("abc100-b", "abc100-a"),
            ("sum2", "sum"),
            ("sort", "sum"),
        ] {
            assert!(!is_slip(typed, existing), "{typed}");
        }
    }
}
