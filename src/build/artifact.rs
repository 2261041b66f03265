//! What a compiler made of some sources, and how that is kept in the cache.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use crate::files::{self, Cache};
use crate::fingerprint::Fingerprint;
use crate::sandbox::Folder;

const RECORD: &str = "record.json";

/// A compiler's answer, and the folder with the files that it left.
pub struct Artifact {
    pub compiled: Compiled,
    pub folder: Folder,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Compiled {
    Built {
        main_class: String,
        /// What the compiler wrote to standard error. It may quote the staff's source.
        warnings: String,
    },
    /// It holds only while these `packages` are installed, since another may bring what was missing.
    Rejected {
        rejection: Rejection,
        packages: Fingerprint,
    },
}

/// Why a compiler made no program of some sources.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Rejection {
    pub errors: String,
    /// It was stopped at a limit, which it would take as long to reach again.
    pub broke_limit: bool,
}

/// The table of contents of a cache entry.
#[derive(Serialize, Deserialize)]
struct Record {
    outcome: Compiled,
    /// Each file is kept under its position in this list.
    files: Vec<PathBuf>,
    /// A build may leave an empty folder for its program to write to.
    #[serde(default)]
    folders: Vec<PathBuf>,
}

impl Artifact {
    /// Replaces the entry of `key`. A failure only costs a later run the time to compile again.
    pub fn store(&self, cache: &Cache, key: &Fingerprint) {
        cache.remove(key);
        cache.put(key, |entry| {
            let mut record = Record {
                outcome: self.compiled.clone(),
                files: Vec::new(),
                folders: Vec::new(),
            };
            for found in WalkDir::new(self.folder.path()).min_depth(1) {
                let found = found?;
                if found.file_type().is_dir() {
                    record.folders.push(found.relative_path().to_owned());
                }
            }
            for (index, name) in files::files_under(self.folder.path())?
                .into_iter()
                .enumerate()
            {
                let path = self.folder.path().join(&name);
                link_or_copy(&path, &entry.join(index.to_string()))?;
                record.files.push(name);
            }
            fs::write(entry.join(RECORD), serde_json::to_vec(&record)?)
        });
    }

    /// Fills the empty `folder` from the cache. The artifact then no longer depends on the entry,
    /// which another run may evict. `None` where the entry is missing or damaged.
    pub fn restore(cache: &Cache, key: &Fingerprint, folder: Folder) -> Option<Self> {
        let entry = cache.get(key)?;
        let record: Record = serde_json::from_slice(&fs::read(entry.join(RECORD)).ok()?).ok()?;
        for name in &record.folders {
            files::make_folders(folder.path(), name).ok()?;
        }
        for (index, name) in record.files.iter().enumerate() {
            let path = files::make_parents(folder.path(), name).ok()?;
            link_or_copy(&entry.join(index.to_string()), &path).ok()?;
        }
        Some(Self {
            compiled: record.outcome,
            folder,
        })
    }
}

/// A link works only where both places are on one file system.
fn link_or_copy(from: &Path, to: &Path) -> io::Result<()> {
    if fs::hard_link(from, to).is_err() {
        fs::copy(from, to)?;
        File::open(to)?.set_modified(from.metadata()?.modified()?)?;
    }
    Ok(())
}

/// Copies the plain files that a compiler left in its working folder.
pub fn harvest(working_folder: &Path, folder: &Path) -> io::Result<()> {
    for name in files::files_under(working_folder)? {
        files::place(folder, &name, File::open(working_folder.join(&name))?)?;
    }
    Ok(())
}
