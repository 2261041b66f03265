//! The folders of problems that the user has listed.
//!
//! They are read only for a name that is no problem otherwise, and a name costs one look in each.

use std::path::{Path, PathBuf};

use crate::error::{Result, refuse_all};
use crate::problem::settings::{COURSE_FILE, Layer, Layers, Settings};

/// Lists folders as `PATH` does.
const VARIABLE: &str = "GRADEKIT_PROBLEM_FOLDERS";
/// In the user's folder of settings.
const USER_FILE: &str = "gradekit/config.toml";
const KEY: &str = "problem_folders";

pub struct ListedFolder {
    pub path: PathBuf,
    /// The course's file lists it, and so speaks for its problems too.
    pub is_courses: bool,
}

/// In the order in which they are searched: the variable's, the course's and then the user's.
pub fn folders(course_file: Option<&Path>) -> Result<Vec<ListedFolder>> {
    let mut folders = Vec::new();
    let mut add = |paths: Vec<PathBuf>, is_courses| {
        for path in paths.into_iter().filter(|it| it != Path::new("")) {
            folders.push(ListedFolder { path, is_courses });
        }
    };
    if let Some(list) = std::env::var_os(VARIABLE) {
        add(std::env::split_paths(&list).collect(), false);
    }
    if let Some(course) = Layer::of_course(course_file, Path::new("."))? {
        add(listed_in(course)?, true);
    }
    if let Some(own) = users_layer()? {
        add(listed_in(own)?, false);
    }
    Ok(folders)
}

/// It may hold nothing else, so that no mark depends on whose machine it is.
fn users_layer() -> Result<Option<Layer>> {
    let file = dirs::config_dir().map(|folder| folder.join(USER_FILE));
    let Some(file) = file.filter(|file| file.is_file()) else {
        return Ok(None);
    };
    let layer = Layer::read(&file)?;
    let set = serde_json::to_value(&layer.settings).unwrap_or_default();
    let unset = serde_json::to_value(Settings::default()).unwrap_or_default();
    let mut faults = Vec::new();
    for (key, value) in set.as_object().into_iter().flatten() {
        if key != KEY && unset.get(key) != Some(value) {
            let title = format!("this file takes only `{KEY}`");
            faults.push(layer.fault(&[key], &title, &format!("move this to a {COURSE_FILE}")));
        }
    }
    refuse_all(faults)?;
    Ok(Some(layer))
}

/// A path starts from the layer's file, or from the home folder after `~`.
fn listed_in(layer: Layer) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for name in layer.settings.problem_folders.iter().flatten() {
        paths.push(
            match (Path::new(name).strip_prefix("~"), dirs::home_dir()) {
                (Ok(rest), Some(home)) => home.join(rest),
                _ => layer.folder().join(name),
            },
        );
    }
    Layers(vec![layer]).check()?;
    Ok(paths)
}
