//! Noticing that a package was installed, upgraded or removed, without starting any program.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use globset::Glob;
use parking_lot::Mutex;
use walkdir::WalkDir;

use super::installed::{InstalledTool, identity};
use crate::files::{file_name, readable_entries};
use crate::fingerprint::Fingerprint;
use crate::language::packages;

/// Their entries change all the time, and none is a package.
const RESTLESS: [&str; 3] = ["/", "/tmp", "/var/tmp"];
/// The same holds for all that lies under these.
const RESTLESS_TREES: [&str; 3] = ["/dev", "/proc", "/sys"];

/// What each pattern of paths held when this command first asked.
#[derive(Default)]
pub struct Packages(Mutex<HashMap<PathBuf, Fingerprint>>);

impl Packages {
    /// Covers the packages of `tools`, and the files and folders that a course has `named`.
    pub fn fingerprint<'t>(
        &self,
        tools: impl IntoIterator<Item = &'t InstalledTool>,
        named: &[PathBuf],
    ) -> Fingerprint {
        let mut patterns = BTreeSet::new();
        for path in named {
            if !is_restless(path) {
                patterns.insert(path.clone());
            }
        }
        for tool in tools {
            for folder in packages::folders(&file_name(&tool.path)) {
                patterns.extend(tool.installations.iter().map(|root| root.join(folder)));
            }
        }
        let mut seen = self.0.lock();
        let mut print = Fingerprint::of("packages");
        for pattern in patterns {
            print = print.part(*seen.entry(pattern).or_insert_with_key(|it| state_of(it)));
        }
        print.finish()
    }

    /// Covers every file under `folders`, however deep, as a library's new version may lie anywhere.
    pub fn fingerprint_of_trees(&self, folders: &[PathBuf]) -> Fingerprint {
        let mut seen = self.0.lock();
        let mut print = Fingerprint::of("trees");
        for folder in folders {
            let state = seen.entry(folder.join("**"));
            print = print.part(*state.or_insert_with(|| state_of_tree(folder)));
        }
        print.finish()
    }
}

fn state_of_tree(folder: &Path) -> Fingerprint {
    let mut print = Fingerprint::of("tree");
    for entry in WalkDir::new(folder)
        .sort_by_file_name()
        .into_iter()
        .flatten()
    {
        if !entry.file_type().is_dir() {
            print = print.part(identity(entry.path()));
        }
    }
    print.finish()
}

fn is_restless(path: &Path) -> bool {
    RESTLESS.iter().any(|folder| path == Path::new(folder))
        || RESTLESS_TREES.iter().any(|tree| path.starts_with(tree))
}

/// Covers each file that `pattern` matches, and the entries of each such folder. Package managers
/// add, replace or remove one of those for every change, so what lies deeper needs no look.
fn state_of(pattern: &Path) -> Fingerprint {
    let mut entries = BTreeSet::new();
    for path in matches(pattern) {
        if path.is_dir() {
            entries.extend(readable_entries(&path).map(|entry| entry.path()));
        } else if path.is_file() {
            entries.insert(path);
        }
    }
    let mut print = Fingerprint::of("entries");
    for entry in entries {
        if !packages::is_by_product(&file_name(&entry)) {
            print = print.part(identity(&entry));
        }
    }
    print.finish()
}

/// The paths that `pattern` may stand for. Only the folders on its way are read.
fn matches(pattern: &Path) -> Vec<PathBuf> {
    let mut paths = vec![PathBuf::new()];
    for part in pattern {
        let text = part.to_string_lossy();
        if text.contains('*')
            && let Ok(glob) = Glob::new(&text)
        {
            let glob = glob.compile_matcher();
            paths = paths
                .iter()
                .flat_map(|folder| readable_entries(folder))
                .filter(|entry| glob.is_match(entry.file_name()))
                .map(|entry| entry.path())
                .collect();
        } else {
            paths = paths.iter().map(|folder| folder.join(part)).collect();
        }
    }
    paths
}

#[cfg(test)]
mod tests {
    use std::io;

    use super::*;
    use crate::files::place;

    #[test]
    fn a_new_file_counts_where_its_tool_looks_for_packages() {
        for (program, file, counts) in [
            ("python3.12", "lib/python3.12/site-packages/a.py", true),
            ("python3", "local/lib/python3.11/dist-packages/a/b.py", true),
            ("pypy3", "lib/pypy3.10/site-packages/a.py", true),
            ("node", "lib/node/a/index.js", true),
            ("node", "lib/node_modules/@types/a/index.d.ts", true),
            (
                "ruby3.1",
                "lib/ruby/gems/3.1.0/specifications/a.gemspec",
                true,
            ),
            ("x86_64-linux-gnu-g++-12", "include/gmp.h", true),
            ("python3", "lib/python3.12/__pycache__/a.pyc", false),
            ("node", "lib/python3.12/site-packages/a.py", false),
        ] {
            let root = tempfile::tempdir().unwrap();
            let program = Path::new("bin").join(program);
            place(root.path(), &program, io::empty()).unwrap();
            let tool = InstalledTool::as_it_is(&root.path().join(program)).unwrap();
            let before = Packages::default().fingerprint([&tool], &[]);
            place(root.path(), Path::new(file), io::empty()).unwrap();
            let after = Packages::default().fingerprint([&tool], &[]);
            assert_eq!(before != after, counts, "{file}");
        }
    }
}
