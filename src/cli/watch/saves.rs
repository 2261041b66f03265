//! Notices when the submission, a case or a setting is saved.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};

use crate::cancel::Cancel;
use crate::error::{Context, Result};
use crate::files::{file_name, is_litter};
use crate::language::Languages;
use crate::os;
use crate::problem::{Problem, Source};
use crate::submission::Reader;

/// A save is several changes in a row. It is over after this much quiet.
const QUIET: Duration = Duration::from_millis(60);
/// What editors and the user's own builds leave beside the sources.
const BY_PRODUCTS: [&str; 5] = ["log", "swp", "tmp", "class", "o"];

pub struct Saves {
    changes: Receiver<()>,
    _watcher: RecommendedWatcher,
}

impl Saves {
    pub fn watch(
        submission: Option<&PathBuf>,
        problems: &[Problem],
        exports: &[&Path],
    ) -> Result<Self> {
        let watched = Watched::new(submission, problems, exports);
        let places = watched.places();
        let (sender, changes) = channel();
        let handler = move |event: notify::Result<Event>| {
            if let Ok(event) = event
                && !matches!(event.kind, EventKind::Access(_))
                && event.paths.iter().any(|path| watched.covers(path))
            {
                // Nobody listens once the command is ending.
                let _ = sender.send(());
            }
        };
        let mut watcher = notify::recommended_watcher(handler).trying_to("watch for changes")?;
        for (place, mode) in places {
            watcher.watch(&place, mode).trying_to("watch for changes")?;
        }
        Ok(Self {
            changes,
            _watcher: watcher,
        })
    }

    pub fn wait_for_next(&self, cancel: &Cancel) -> Result<()> {
        while self.changes.recv_timeout(QUIET).is_err() {
            cancel.check()?;
        }
        Ok(())
    }

    pub fn wait_until_quiet(&self) {
        while self.changes.recv_timeout(QUIET).is_ok() {}
    }
}

/// Which changes are a reason to grade again. All paths are real ones, as events have them.
struct Watched {
    files: Vec<PathBuf>,
    folders: Vec<PathBuf>,
    /// What we write ourselves.
    outputs: Vec<PathBuf>,
    languages: Languages,
}

impl Watched {
    fn new(submission: Option<&PathBuf>, problems: &[Problem], exports: &[&Path]) -> Self {
        let mut files = Vec::new();
        let mut folders = Vec::new();
        if let Some(path) = submission {
            let real = real_path(path);
            if path.is_file() {
                files = headers_of(&real, &problems[0]);
                files.push(real);
            } else if path.exists() {
                folders.push(real);
            }
        }
        for problem in problems {
            let settings_files = problem.origin.layers.0.iter().filter_map(|it| it.path());
            files.extend(settings_files.map(real_path));
            files.extend(declared_files(problem));
            folders.extend(problem.submissions.drivers.folders().map(real_path));
            if !problem.location.is_copy {
                folders.push(real_path(problem.root()));
            }
        }
        // Our own standard streams may be redirected into a watched folder.
        let mut outputs: Vec<_> = exports.iter().map(|path| real_path(path)).collect();
        outputs.extend(os::own_output_paths().iter().map(|path| real_path(path)));
        Self {
            files,
            folders,
            outputs,
            languages: problems[0].submissions.languages.clone(),
        }
    }

    /// Editors often save by renaming a new file over the old, so a file is watched by its folder.
    fn places(&self) -> Vec<(PathBuf, RecursiveMode)> {
        let mut places = Vec::new();
        for folder in self.files.iter().filter_map(|file| file.parent()) {
            places.push((folder.to_owned(), RecursiveMode::NonRecursive));
        }
        for folder in &self.folders {
            places.push((folder.clone(), RecursiveMode::Recursive));
        }
        places
    }

    fn covers(&self, path: &Path) -> bool {
        // A header beside the source may be included by the next save.
        let is_header = self.languages.iter().any(|it| it.is_header(path));
        for file in &self.files {
            if file == path || (is_header && file.parent() == path.parent()) {
                return true;
            }
        }
        let is_ours = self.outputs.iter().any(|output| output == path);
        let is_inside = self.folders.iter().any(|it| is_visible_in(it, path));
        is_inside && !is_ours && !self.is_by_product(path)
    }

    fn is_by_product(&self, path: &Path) -> bool {
        let extension = path.extension().unwrap_or_default();
        self.languages.of(path).is_none() && BY_PRODUCTS.iter().any(|it| extension == *it)
    }
}

fn is_visible_in(folder: &Path, path: &Path) -> bool {
    let Ok(inner) = path.strip_prefix(folder) else {
        return false;
    };
    !inner
        .iter()
        .any(|part| is_litter(&file_name(part.as_ref())))
}

/// Also for a file that is yet to be written.
fn real_path(path: &Path) -> PathBuf {
    let in_real_folder = || {
        let folder = std::path::absolute(path)
            .ok()?
            .parent()?
            .canonicalize()
            .ok()?;
        Some(folder.join(path.file_name()?))
    };
    let real = path.canonicalize().ok().or_else(in_real_folder);
    real.unwrap_or_default()
}

/// What cases name in `files` and `writes`. It may lie anywhere, and be named like a by-product.
fn declared_files(problem: &Problem) -> BTreeSet<PathBuf> {
    let options = problem.cases.iter().map(|case| &case.options);
    options
        .flat_map(|it| it.placed.values().chain(it.writes.values()))
        .filter(|file| file.path.is_file())
        .map(|file| real_path(&file.path))
        .collect()
}

fn headers_of(file: &Path, problem: &Problem) -> Vec<PathBuf> {
    let source = Source::at(file.to_owned());
    let Ok(submission) = Reader::for_solutions(problem).read(&source) else {
        return Vec::new();
    };
    submission
        .own_sources()
        .iter()
        .map(|(_, header)| real_path(&file.with_file_name(&header.name)))
        .filter(|header| header.is_file())
        .collect()
}
