//! A store of folders by key. An entry appears by one rename and leaves by another, so that
//! concurrent runs and a kill never see or leave half of one.

use std::fs::{self, DirBuilder, File};
use std::io;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, SystemTime};

use super::{remove_tree, size_under};
use crate::fingerprint::Fingerprint;
use crate::model::{MB, Size};

const DEFAULT_CAPACITY: u64 = 2048 * MB;
const ENTRIES: &str = "entries-1";
const UNFINISHED: &str = ".unfinished-";

#[derive(Debug)]
pub struct Cache {
    root: Option<PathBuf>,
    enabled: bool,
    added: AtomicU64,
}

impl Cache {
    /// The user's cache. One that is not `enabled` finds and keeps nothing.
    pub fn open(enabled: bool) -> Self {
        let chosen = std::env::var_os("GRADEKIT_CACHE").filter(|path| !path.is_empty());
        let root = chosen
            .map(PathBuf::from)
            .or_else(|| Some(dirs::cache_dir()?.join("gradekit")));
        Self {
            root: root.and_then(|root| std::path::absolute(root).ok()),
            enabled,
            added: AtomicU64::new(0),
        }
    }

    pub fn root(&self) -> Option<&Path> {
        self.root.as_deref()
    }

    fn entries(&self) -> Option<PathBuf> {
        Some(self.root.as_ref().filter(|_| self.enabled)?.join(ENTRIES))
    }

    pub fn get(&self, key: &Fingerprint) -> Option<PathBuf> {
        let path = self.entries()?.join(key.to_string());
        // The time of last use decides what is evicted.
        let _ = File::open(&path).ok()?.set_modified(SystemTime::now());
        Some(path)
    }

    /// Keeps what `fill` puts in a fresh folder. A cache that cannot be written is only slower,
    /// so callers go on without it.
    pub fn put(
        &self,
        key: &Fingerprint,
        fill: impl FnOnce(&Path) -> io::Result<()>,
    ) -> Option<PathBuf> {
        let entries = self.entries()?;
        DirBuilder::new()
            .recursive(true)
            .mode(0o700)
            .create(&entries)
            .ok()?;
        let draft = tempfile::Builder::new()
            .prefix(UNFINISHED)
            .tempdir_in(&entries)
            .ok()?;
        fill(draft.path()).ok()?;
        self.added
            .fetch_add(size_under(draft.path()), Ordering::Relaxed);
        // Where this fails, another run has just stored the same thing.
        let _ = fs::rename(draft.path(), entries.join(key.to_string()));
        self.get(key)
    }

    pub fn get_value<T: serde::de::DeserializeOwned>(&self, key: &Fingerprint) -> Option<T> {
        serde_json::from_slice(&fs::read(self.get(key)?.join("value.json")).ok()?).ok()
    }

    pub fn put_value(&self, key: &Fingerprint, value: &impl serde::Serialize) {
        self.remove(key);
        self.put(key, |folder| {
            fs::write(folder.join("value.json"), serde_json::to_vec(value)?)
        });
    }

    pub fn remove(&self, key: &Fingerprint) {
        if let Some(entry) = self.get(key) {
            evict(&entry);
        }
    }

    /// Empties the cache, and returns the bytes freed. Files that are not ours stay.
    pub fn clean(&self) -> io::Result<u64> {
        let Some(entries) = self.entries().filter(|entries| entries.exists()) else {
            return Ok(0);
        };
        let size = size_under(&entries);
        fs::read_dir(&entries)?
            .flatten()
            .for_each(|entry| evict(&entry.path()));
        fs::remove_dir(&entries)?;
        Ok(size)
    }

    /// Evicts the entries that were used longest ago, until the rest fit.
    fn trim(&self) -> Option<()> {
        let chosen = std::env::var("GRADEKIT_CACHE_SIZE")
            .ok()
            .and_then(|size| size.parse::<Size>().ok());
        let mut room = chosen.map_or(DEFAULT_CAPACITY, |size| size.0);
        let age = |entry: fs::DirEntry| {
            Some((
                entry
                    .metadata()
                    .ok()?
                    .modified()
                    .ok()?
                    .elapsed()
                    .unwrap_or_default(),
                entry.path(),
            ))
        };
        let mut entries: Vec<_> = fs::read_dir(self.entries()?)
            .ok()?
            .flatten()
            .filter_map(age)
            .collect();
        entries.sort();
        for (age, path) in entries {
            if super::file_name(&path).starts_with(UNFINISHED) {
                if age > Duration::from_secs(3600) {
                    remove_tree(&path);
                }
            } else if let Some(left) = room.checked_sub(size_under(&path)) {
                room = left;
            } else {
                evict(&path);
            }
        }
        Some(())
    }
}

fn evict(entry: &Path) {
    let Some(Ok(grave)) = entry.parent().map(|entries| {
        tempfile::Builder::new()
            .prefix(UNFINISHED)
            .tempdir_in(entries)
    }) else {
        return;
    };
    let _ = fs::rename(entry, grave.path().join("evicted"));
}

impl Drop for Cache {
    fn drop(&mut self) {
        if *self.added.get_mut() > 0 {
            self.trim();
        }
    }
}
