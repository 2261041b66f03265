//! A store of folders by key. An entry appears by one rename and leaves by another, so that
//! concurrent runs and a kill never see or leave half of one.

use std::fs::{self, DirEntry, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, SystemTime};

use serde::Serialize;
use serde::de::DeserializeOwned;
use tempfile::TempDir;

use super::folders::{readable_entries, remove_tree, size_under};
use super::names::file_name;
use crate::fingerprint::Fingerprint;
use crate::model::{MB, Size};
use crate::os;

/// The bytes that the cache may take, unless `GRADEKIT_CACHE_SIZE` says otherwise.
const DEFAULT_CAPACITY: u64 = 2048 * MB;
/// The folder of the entries. Its number is the version of their layout.
const ENTRIES: &str = "entries-1";
/// How the name of a folder starts that is yet to become an entry, or is on its way out.
const UNFINISHED: &str = ".unfinished-";
/// No run works on such a folder for this long, so an older one was left by a kill.
const ABANDONED_AFTER: Duration = Duration::from_secs(3600);
/// The one file of an entry that holds a value.
const VALUE_FILE: &str = "value.json";

/// The user's cache. A cache that cannot be read or written is only slower, so that is no error.
/// Dropping it evicts what no longer fits.
#[derive(Debug)]
pub struct Cache {
    root: Option<PathBuf>,
    enabled: bool,
    has_grown: AtomicBool,
}

impl Cache {
    /// One that is not `enabled` finds and keeps nothing.
    pub fn open(enabled: bool) -> Self {
        Self {
            root: configured_root(),
            enabled,
            has_grown: AtomicBool::new(false),
        }
    }

    /// Where it lies, even when it is not enabled.
    pub fn root(&self) -> Option<&Path> {
        self.root.as_deref()
    }

    fn entries_folder(&self) -> Option<PathBuf> {
        if !self.enabled {
            return None;
        }
        Some(self.root()?.join(ENTRIES))
    }

    /// The folder that is kept under `key`.
    pub fn get(&self, key: &Fingerprint) -> Option<PathBuf> {
        let path = self.entries_folder()?.join(key.to_string());
        let entry = File::open(&path).ok()?;
        // The time of last use decides what is evicted.
        let _ = entry.set_modified(SystemTime::now());
        Some(path)
    }

    /// Keeps what `fill` puts in a fresh folder, and returns where. After `None`, callers go on
    /// without the cache.
    pub fn put(
        &self,
        key: &Fingerprint,
        fill: impl FnOnce(&Path) -> io::Result<()>,
    ) -> Option<PathBuf> {
        let entries = self.entries_folder()?;
        os::create_private_folder(&entries).ok()?;
        let draft = unfinished_folder(&entries).ok()?;
        fill(draft.path()).ok()?;
        self.has_grown.store(true, Ordering::Relaxed);
        // Where this fails, another run has just stored the same thing.
        let _ = fs::rename(draft.path(), entries.join(key.to_string()));
        self.get(key)
    }

    /// The value that [`Cache::put_value`] kept under `key`, if it still reads as a `T`.
    pub fn get_value<T: DeserializeOwned>(&self, key: &Fingerprint) -> Option<T> {
        let json = fs::read(self.get(key)?.join(VALUE_FILE)).ok()?;
        serde_json::from_slice(&json).ok()
    }

    /// Keeps `value` under `key`, in place of what was there.
    pub fn put_value(&self, key: &Fingerprint, value: &impl Serialize) {
        self.remove(key);
        self.put(key, |folder| {
            fs::write(folder.join(VALUE_FILE), serde_json::to_vec(value)?)
        });
    }

    /// Forgets what is kept under `key`.
    pub fn remove(&self, key: &Fingerprint) {
        if let Some(entry) = self.get(key) {
            evict(&entry);
        }
    }

    /// Empties the cache, and returns the bytes freed. Files that are not ours stay.
    pub fn clean(&self) -> io::Result<u64> {
        let Some(entries) = self.entries_folder().filter(|folder| folder.exists()) else {
            return Ok(0);
        };
        let size = size_under(&entries);
        for entry in fs::read_dir(&entries)?.flatten() {
            evict(&entry.path());
        }
        fs::remove_dir(&entries)?;
        Ok(size)
    }
}

impl Drop for Cache {
    fn drop(&mut self) {
        if *self.has_grown.get_mut()
            && let Some(entries) = self.entries_folder()
        {
            trim(&entries, configured_capacity());
        }
    }
}

fn configured_root() -> Option<PathBuf> {
    let root = match std::env::var_os("GRADEKIT_CACHE") {
        Some(chosen) if !chosen.is_empty() => PathBuf::from(chosen),
        _ => dirs::cache_dir()?.join("gradekit"),
    };
    std::path::absolute(root).ok()
}

fn configured_capacity() -> u64 {
    if let Ok(chosen) = std::env::var("GRADEKIT_CACHE_SIZE")
        && let Ok(Size(bytes)) = chosen.parse()
    {
        return bytes;
    }
    DEFAULT_CAPACITY
}

/// A folder among the entries. The most recently used sorts first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Stored {
    unused_for: Duration,
    path: PathBuf,
}

impl Stored {
    fn of(entry: &DirEntry) -> Option<Self> {
        let last_use = entry.metadata().ok()?.modified().ok()?;
        Some(Self {
            unused_for: last_use.elapsed().unwrap_or_default(),
            path: entry.path(),
        })
    }
}

/// Keeps the most recently used entries that fit into `capacity`, and evicts the others.
fn trim(entries: &Path, capacity: u64) {
    let mut stored: Vec<_> = readable_entries(entries)
        .filter_map(|entry| Stored::of(&entry))
        .collect();
    stored.sort();
    let mut room = capacity;
    for Stored { unused_for, path } in stored {
        if file_name(&path).starts_with(UNFINISHED) {
            if unused_for > ABANDONED_AFTER {
                remove_tree(&path);
            }
        } else if let Some(left) = room.checked_sub(size_under(&path)) {
            room = left;
        } else {
            evict(&path);
        }
    }
}

/// Moves an entry out of sight in one step, into a folder that is then removed.
fn evict(entry: &Path) {
    if let Some(entries) = entry.parent()
        && let Ok(trash) = unfinished_folder(entries)
    {
        let _ = fs::rename(entry, trash.path().join("evicted"));
    }
}

fn unfinished_folder(entries: &Path) -> io::Result<TempDir> {
    tempfile::Builder::new()
        .prefix(UNFINISHED)
        .tempdir_in(entries)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Makes an entry that was last used `minutes` ago.
    fn entry(entries: &Path, name: &str, minutes: u64) -> PathBuf {
        let path = entries.join(name);
        fs::create_dir(&path).unwrap();
        let last_use = SystemTime::now() - Duration::from_secs(60 * minutes);
        File::open(&path).unwrap().set_modified(last_use).unwrap();
        path
    }

    #[test]
    fn what_was_used_longest_ago_is_evicted() {
        let entries = tempfile::tempdir().unwrap();
        let old = entry(entries.path(), "a", 20);
        let recent = entry(entries.path(), "b", 10);
        trim(entries.path(), size_under(&recent));
        assert!(recent.exists() && !old.exists());
    }

    #[test]
    fn an_unfinished_entry_stays_until_it_is_abandoned() {
        let entries = tempfile::tempdir().unwrap();
        let in_work = entry(entries.path(), ".unfinished-a", 1);
        let abandoned = entry(entries.path(), ".unfinished-b", 120);
        trim(entries.path(), 0);
        assert!(in_work.exists() && !abandoned.exists());
    }
}
