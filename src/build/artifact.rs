//! What a compiler made of some sources, and how that is kept in the cache.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::files::{self, Cache};
use crate::fingerprint::Fingerprint;

const RECORD: &str = "record.json";

#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Outcome {
    Built { main_class: String },
    Rejected { errors: String },
}

#[derive(Serialize, Deserialize)]
struct Record {
    outcome: Outcome,
    /// Each file is kept under its position in this list, and checked against its size.
    files: Vec<(PathBuf, u64)>,
}

/// A second name where both places are on one file system, else a copy.
fn share(from: &Path, to: &Path) -> io::Result<()> {
    fs::hard_link(from, to).or_else(|_| fs::copy(from, to).map(drop))
}

pub fn store(cache: &Cache, key: &Fingerprint, outcome: &Outcome, folder: &Path) {
    cache.remove(key);
    cache.put(key, |entry| {
        let mut record = Record {
            outcome: outcome.clone(),
            files: Vec::new(),
        };
        for (index, name) in files::files_under(folder)?.into_iter().enumerate() {
            let path = folder.join(&name);
            share(&path, &entry.join(index.to_string()))?;
            record.files.push((name, path.metadata()?.len()));
        }
        fs::write(entry.join(RECORD), serde_json::to_vec(&record)?)
    });
}

/// Fills `folder` from the cache. The program then no longer depends on the entry, which another
/// run may evict.
pub fn restore(cache: &Cache, key: &Fingerprint, folder: &Path) -> Option<Outcome> {
    let entry = cache.get(key)?;
    let record: Record = serde_json::from_slice(&fs::read(entry.join(RECORD)).ok()?).ok()?;
    for (index, (name, size)) in record.files.iter().enumerate() {
        let path = files::make_parents(folder, name).ok()?;
        share(&entry.join(index.to_string()), &path).ok()?;
        path.metadata().ok().filter(|found| found.len() == *size)?;
    }
    Some(record.outcome)
}

/// Copies the plain files that a compiler left in its working folder.
pub fn harvest(working_folder: &Path, folder: &Path) -> io::Result<()> {
    let copy = |name: PathBuf| files::place(folder, &name, File::open(working_folder.join(&name))?);
    files::files_under(working_folder)?
        .into_iter()
        .try_for_each(copy)
}
