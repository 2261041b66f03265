//! From what the user typed to the folders of problems.

mod listed;

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::WalkDir;

use self::listed::ListedFolder;
use super::layout;
use super::settings::PROBLEM_FILE;
use super::unpack::{self, Unpacked};
use crate::error::{Result, refuse};
use crate::files::{self, Cache, Keeper, archive};
use crate::{builtin, text};

/// A name that is no path is also looked for in this folder.
pub const PROBLEMS_FOLDER: &str = "problems";
/// Deep enough for `data/secret/1.in`, and quick in a large folder that is no problem.
const CASE_SEARCH_DEPTH: usize = 3;

/// The folder of one problem, and the names that it goes by.
#[derive(Debug, Clone)]
pub struct Location {
    pub name: String,
    pub root: PathBuf,
    /// How to name it on a command line.
    pub argument: String,
    /// Where the search for `gradekit.toml` starts.
    pub home: PathBuf,
    /// `root` is our copy of a zip file or of the bundled problem.
    pub is_copy: bool,
    /// Keeps a copy in its place for as long as it is used.
    _keeper: Option<Arc<dyn Keeper>>,
}

impl Location {
    fn folder(root: &Path) -> Self {
        let real = std::fs::canonicalize(root).unwrap_or_default();
        // `.` and `..` have no name of their own.
        let named = if root.file_name().is_some() {
            root
        } else {
            &real
        };
        Self {
            name: files::file_name(named),
            root: root.to_owned(),
            argument: text::name_of(root),
            home: real,
            is_copy: false,
            _keeper: None,
        }
    }

    fn bundled(cache: &Cache) -> Result<Self> {
        let Unpacked { root, keeper } = unpack::bundled(cache)?;
        Ok(Self {
            name: builtin::NAME.into(),
            root,
            argument: builtin::NAME.into(),
            home: ".".into(),
            is_copy: true,
            _keeper: keeper,
        })
    }

    fn zip(zip: &Path, cache: &Cache) -> Result<Self> {
        let Unpacked { mut root, keeper } = unpack::zip(zip, cache)?;
        // Zipping a folder puts the folder itself inside.
        if let [only] = files::children(&root)?.as_slice()
            && (has_problem_file(only) || layout::contest_problems(only).is_some())
        {
            root.clone_from(only);
        }
        Ok(Self {
            name: files::file_name(&zip.with_extension("")),
            root,
            argument: text::name_of(zip),
            home: zip.to_owned(),
            is_copy: true,
            _keeper: keeper,
        })
    }

    /// One problem of the set that this is. In a copy, the user can still name only the whole.
    fn member(&self, root: PathBuf) -> Self {
        if !self.is_copy {
            return Self::folder(&root);
        }
        Self {
            name: files::file_name(&root),
            root,
            ..self.clone()
        }
    }

    /// Fails where a change to the files would be lost, as they are only our copy.
    pub fn require_writable(&self) -> Result<()> {
        if self.is_copy {
            refuse!(
                "{} is bundled or zipped, so it cannot be changed; work on a folder of your own",
                self.argument
            );
        }
        Ok(())
    }
}

/// The problems that `argument` names, of which there is at least one. It is a path, or else a
/// name under `problems/`, or else the bundled problem, or else a name in a folder that the user
/// lists. `course_file` stands in for the nearest `gradekit.toml`.
pub fn locate(argument: &Path, course_file: Option<&Path>, cache: &Cache) -> Result<Vec<Location>> {
    let is_bundled_name = argument == Path::new(builtin::NAME);
    for path in [argument, &Path::new(PROBLEMS_FOLDER).join(argument)] {
        if path.is_dir() {
            return problems_in(Location::folder(path));
        }
        // A program that is named after the bundled problem does not hide it.
        if path.exists() && !is_bundled_name {
            return locate_file(path, cache);
        }
    }
    if is_bundled_name {
        return Ok(vec![Location::bundled(cache)?]);
    }
    locate_listed(argument, &listed::folders(course_file)?, cache)
}

fn locate_listed(
    argument: &Path,
    folders: &[ListedFolder],
    cache: &Cache,
) -> Result<Vec<Location>> {
    let mut searched = String::new();
    for folder in folders {
        let path = folder.path.join(argument);
        if !path.exists() {
            let remark = if folder.path.is_dir() {
                ""
            } else {
                " (which is no folder)"
            };
            searched += &format!(", or in {}{remark}", folder.path.display());
            continue;
        }
        let mut locations = if path.is_dir() {
            problems_in(Location::folder(&path))?
        } else {
            locate_file(&path, cache)?
        };
        for location in &mut locations {
            if location.root == path {
                location.argument = text::name_of(argument);
            }
            if folder.is_courses {
                location.home = ".".into();
            }
        }
        return Ok(locations);
    }
    refuse!(
        "there is no problem {}: no such folder here or under problems/{searched}",
        argument.display()
    )
}

/// Whether `argument` names nothing at all, wherever [`locate`] looks.
pub fn is_unknown(argument: &Path) -> bool {
    // Where the list cannot be read, `locate` says why.
    let is_unlisted =
        |all: Vec<ListedFolder>| all.iter().all(|it| !it.path.join(argument).exists());
    argument != Path::new(builtin::NAME)
        && argument.symlink_metadata().is_err()
        && !Path::new(PROBLEMS_FOLDER).join(argument).exists()
        && listed::folders(None).is_ok_and(is_unlisted)
}

/// A zip stands for what it holds, and a problem's settings file for its folder.
fn locate_file(path: &Path, cache: &Cache) -> Result<Vec<Location>> {
    if archive::is_zip(path) {
        return problems_in(Location::zip(path, cache)?);
    }
    let name = files::file_name(path);
    if !problem_files().any(|known| known == name) {
        refuse!(
            "{} is a file, but a problem is a folder or a zip; the problem comes first, then the submission",
            path.display()
        );
    }
    let folder = match path.parent() {
        Some(parent) if parent != Path::new("") => parent,
        _ => Path::new("."),
    };
    Ok(vec![Location::folder(folder)])
}

/// The problems directly under `location` if it is a set of them, and else `location` itself.
fn problems_in(location: Location) -> Result<Vec<Location>> {
    if has_problem_file(&location.root) {
        return Ok(vec![location]);
    }
    let contest = layout::contest_problems(&location.root);
    let members: Vec<Location> = files::children(contest.as_ref().unwrap_or(&location.root))?
        .into_iter()
        .filter(|folder| has_problem_file(folder))
        .map(|folder| location.member(folder))
        .collect();
    if members.is_empty() {
        return Ok(vec![location]);
    }
    Ok(members)
}

/// The names of the files that hold a problem's settings.
fn problem_files() -> impl Iterator<Item = &'static str> {
    std::iter::once(PROBLEM_FILE).chain(layout::settings_files())
}

fn has_problem_file(folder: &Path) -> bool {
    // The layouts look for some thirty files, which is too many for each case of a plain folder.
    folder.is_dir() && (folder.join(PROBLEM_FILE).is_file() || layout::marks_problem(folder))
}

/// Whether `locations` came from a folder of problems.
pub fn is_set(argument: &Path, locations: &[Location]) -> bool {
    locations.len() > 1
        || locations
            .iter()
            .any(|location| location.root.parent() == Some(argument))
}

/// The folders with cases that a folder of problems leaves out, as they have no problem file.
pub fn left_out_of(set: &Path) -> Vec<PathBuf> {
    let mut folders = files::children(set).unwrap_or_default();
    folders.retain(|folder| folder.is_dir() && !has_problem_file(folder) && has_inputs(folder));
    folders
}

/// Whether there are cases in `folder`, or a little below it.
pub fn has_inputs(folder: &Path) -> bool {
    WalkDir::new(folder)
        .max_depth(CASE_SEARCH_DEPTH)
        .into_iter()
        .flatten()
        .any(|entry| entry.path().extension() == Some(OsStr::new("in")))
}
