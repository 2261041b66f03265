//! A store of folders by key. An entry appears by one rename and leaves by another, so that
//! concurrent runs and a kill never see or leave half of one. It holds a digest of its content, so
//! that one which a crash, a disk or another program has damaged is never used.

use std::fmt::Debug;
use std::fs::{self, DirEntry, File};
use std::io;
use std::panic::RefUnwindSafe;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, SystemTime};

use serde::Serialize;
use serde::de::DeserializeOwned;
use tempfile::TempDir;

use super::blob::Blob;
use super::folders::{files_under, readable_entries, remove_tree, size_under};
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
/// The folder of an entry that holds what was put there.
const CONTENT: &str = "content";
/// The file of an entry that holds the digest of its content.
const DIGEST_FILE: &str = "digest";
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

    fn entry(&self, key: &Fingerprint) -> Option<PathBuf> {
        Some(self.entries_folder()?.join(key.to_string()))
    }

    /// Whether anything is kept under `key`. That is quick to say, since it may yet prove damaged.
    pub fn has(&self, key: &Fingerprint) -> bool {
        self.entry(key).is_some_and(|entry| entry.exists())
    }

    /// The folder that is kept under `key`, if its files are still those that were put there. A
    /// damaged entry is removed.
    pub fn get(&self, key: &Fingerprint) -> Option<PathBuf> {
        let entry = self.entry(key)?;
        // The time of last use decides what is evicted.
        let _ = File::open(&entry).ok()?.set_modified(SystemTime::now());
        if !is_intact(&entry, key) {
            evict(&entry);
            return None;
        }
        Some(entry.join(CONTENT))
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
        let content = draft.path().join(CONTENT);
        fs::create_dir(&content).ok()?;
        fill(&content).ok()?;
        let digest = digest(&content, key).ok()?;
        fs::write(draft.path().join(DIGEST_FILE), digest.to_string()).ok()?;
        self.has_grown.store(true, Ordering::Relaxed);
        let entry = self.entry(key)?;
        if fs::rename(draft.path(), &entry).is_err() {
            // Another run has just stored the same thing.
            return self.get(key);
        }
        Some(entry.join(CONTENT))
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

    /// An empty folder beside the entries, for second names of files that must outlast an eviction.
    pub fn hold(&self) -> Option<Hold> {
        let entries = self.entries_folder()?;
        os::create_private_folder(&entries).ok()?;
        let folder = unfinished_folder(&entries).ok()?;
        let lock = File::open(folder.path()).ok()?;
        // Without locks, it is safe until it looks abandoned.
        let _ = lock.try_lock();
        Some(Hold {
            folder,
            _lock: lock,
        })
    }

    /// Spares the entry under `key` from eviction, for as long as the returned file is open.
    pub fn pin(&self, key: &Fingerprint) -> Option<File> {
        let entry = File::open(self.entry(key)?).ok()?;
        entry.lock_shared().ok()?;
        Some(entry)
    }

    /// Forgets what is kept under `key`.
    pub fn remove(&self, key: &Fingerprint) {
        if let Some(entry) = self.entry(key)
            && entry.exists()
        {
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

/// Anything that keeps files in their place for as long as it lives.
pub trait Keeper: Debug + Send + Sync + RefUnwindSafe {}

impl<T: Debug + Send + Sync + RefUnwindSafe> Keeper for T {}

/// A folder in the cache that stays until this is dropped.
#[derive(Debug)]
pub struct Hold {
    folder: TempDir,
    _lock: File,
}

impl Hold {
    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}

fn is_held(folder: &Path) -> bool {
    File::open(folder).is_ok_and(|it| matches!(it.try_lock(), Err(fs::TryLockError::WouldBlock)))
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

/// Covers the name and the bytes of each file under `content`, and the key that they belong to.
fn digest(content: &Path, key: &Fingerprint) -> io::Result<Fingerprint> {
    let mut print = Fingerprint::of("cache entry").part(*key);
    for name in files_under(content)? {
        let bytes = Blob::open(&content.join(&name))?.digest()?;
        print = print.path(name).bytes(bytes.as_bytes());
    }
    Ok(print.finish())
}

fn is_intact(entry: &Path, key: &Fingerprint) -> bool {
    let Ok(stored) = fs::read(entry.join(DIGEST_FILE)) else {
        return false;
    };
    digest(&entry.join(CONTENT), key).is_ok_and(|found| Fingerprint::parse(&stored) == Some(found))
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

/// Keeps the most recently used entries that fit into `capacity`, and evicts the others unless a
/// command holds them.
fn trim(entries: &Path, capacity: u64) {
    let mut stored: Vec<_> = readable_entries(entries)
        .filter_map(|entry| Stored::of(&entry))
        .collect();
    stored.sort();
    let mut room = capacity;
    for Stored { unused_for, path } in stored {
        if file_name(&path).starts_with(UNFINISHED) {
            if unused_for > ABANDONED_AFTER && !is_held(&path) {
                remove_tree(&path);
            }
        } else if let Some(left) = room.checked_sub(size_under(&path)) {
            room = left;
        } else if !is_held(&path) {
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
    fn an_entry_that_was_changed_in_any_way_is_forgotten() {
        let damages: [fn(&Path) -> io::Result<()>; 5] = [
            |content| fs::write(content.join("a"), "\0\0"),
            |content| fs::write(content.join("b"), ""),
            |content| fs::rename(content.join("a"), content.join("b")),
            |content| fs::remove_file(content.join("a")),
            |content| fs::remove_file(content.with_file_name(DIGEST_FILE)),
        ];
        let root = tempfile::tempdir().unwrap();
        let mut cache = Cache::open(true);
        cache.root = Some(root.path().to_owned());
        let key = Fingerprint::of("test").finish();
        for damage in damages {
            cache.put(&key, |content| fs::write(content.join("a"), "12"));
            damage(&cache.get(&key).unwrap()).unwrap();
            assert_eq!(cache.get(&key), None);
            assert!(!cache.has(&key));
        }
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
