//! Results as they come, each under a key of all that it depends on. That is what lets a run go on
//! after a kill, and run only what a change affects.

use std::collections::HashMap;
use std::fs::{File, OpenOptions};
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Mutex, OnceLock};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::{Context, Result};
use crate::files::Staged;

const KEY_LENGTH: usize = 32;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Key([u8; KEY_LENGTH]);

impl Key {
    pub fn of(parts: &[&[u8]]) -> Self {
        let mut hasher = blake3::Hasher::new();
        parts
            .iter()
            .for_each(|part| _ = hasher.update(&part.len().to_le_bytes()).update(part));
        let mut key = [0; KEY_LENGTH];
        key.copy_from_slice(&hasher.finalize().to_hex().as_bytes()[..KEY_LENGTH]);
        Self(key)
    }

    pub fn bytes(&self) -> &[u8] {
        &self.0
    }
}

struct Entry {
    json: Box<[u8]>,
    is_used: AtomicBool,
}

/// One line for each entry: its key, then JSON. A line that a kill tore does not parse, and is passed over.
pub struct Journal {
    path: PathBuf,
    known: HashMap<Key, Entry>,
    lines_read: usize,
    file: Mutex<File>,
    added: AtomicUsize,
    failure: OnceLock<io::Error>,
}

fn entries(path: &Path) -> io::Result<impl Iterator<Item = (Key, Vec<u8>)>> {
    let lines = BufReader::new(File::open(path)?)
        .split(b'\n')
        .map_while(io::Result::ok);
    Ok(lines.filter_map(|line| Some((Key(*line.first_chunk()?), line[KEY_LENGTH..].to_vec()))))
}

impl Journal {
    /// With `recalls` off, it only records.
    pub fn open(path: &Path, recalls: bool) -> Result<Self> {
        let file = OpenOptions::new()
            .append(true)
            .create(true)
            .open(path)
            .writing(path)?;
        let (mut known, mut lines_read) = (HashMap::new(), 0);
        for (key, json) in entries(path).reading(path)? {
            lines_read += 1;
            known.extend(recalls.then(|| {
                (
                    key,
                    Entry {
                        json: json.into(),
                        is_used: AtomicBool::new(false),
                    },
                )
            }));
        }
        Ok(Self {
            path: path.to_owned(),
            known,
            lines_read,
            file: Mutex::new(file),
            added: AtomicUsize::new(0),
            failure: OnceLock::new(),
        })
    }

    pub fn has(&self, key: Key) -> bool {
        self.known.contains_key(&key)
    }

    pub fn recall<T: DeserializeOwned>(&self, key: Key) -> Option<T> {
        let entry = self.known.get(&key)?;
        serde_json::from_slice(&entry.json)
            .ok()
            .inspect(|_| entry.is_used.store(true, Ordering::Relaxed))
    }

    pub fn record(&self, key: Key, value: &impl Serialize) {
        // The line feed comes first, so that nothing is ever joined to a torn line.
        let mut line = [b"\n", key.bytes()].concat();
        let written = serde_json::to_writer(&mut line, value).map_err(io::Error::from);
        match written.and_then(|()| {
            self.file
                .lock()
                .map_err(|_| io::ErrorKind::Other)?
                .write_all(&line)
        }) {
            Ok(()) => _ = self.added.fetch_add(1, Ordering::Relaxed),
            Err(cause) => _ = self.failure.set(cause),
        }
    }

    /// Fails once a result could not be saved, as on a full disk.
    pub fn check(&self) -> Result<()> {
        self.failure
            .get()
            .map_or(Ok(()), |cause| Err(cause.to_string()))
            .writing(&self.path)
    }

    /// Drops the entries that this run had no use for, once they are most of the file.
    pub fn compact(self) -> Result<()> {
        let is_used = |key: &Key| {
            self.known
                .get(key)
                .is_some_and(|entry| entry.is_used.load(Ordering::Relaxed))
        };
        if self.lines_read
            <= 2 * (self.known.keys().filter(|key| is_used(key)).count()
                + self.added.load(Ordering::Relaxed))
        {
            return Ok(());
        }
        let kept = entries(&self.path)
            .reading(&self.path)?
            .enumerate()
            .filter(|(line, (key, _))| *line >= self.lines_read || is_used(key));
        let content =
            Vec::from_iter(kept.flat_map(|(_, (key, json))| [b"\n", key.bytes(), &json].concat()));
        Staged::new(&self.path, &content[..])
            .and_then(Staged::commit)
            .writing(&self.path)
    }
}
