//! Results as they come, each under a fingerprint of all that it depends on. That is what lets a
//! run go on after a kill, and run only what a change affects.
//!
//! The file has one line for each entry: a digest of the rest, its key, then JSON. A line that a
//! kill tore or a disk damaged does not fit its digest, and is passed over. So is every line of
//! another release, whose keys are never asked for.

use std::collections::HashMap;
use std::fs::{File, OpenOptions};
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use parking_lot::Mutex;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::{Context, Error, Result};
use crate::files::Staged;
use crate::fingerprint::Fingerprint;

pub struct Journal {
    path: PathBuf,
    /// What earlier runs left. This run's own entries go only to the file.
    known: HashMap<Fingerprint, Entry>,
    lines_read: usize,
    file: Mutex<File>,
    lines_added: AtomicUsize,
    first_failure: OnceLock<Error>,
}

struct Entry {
    json: Box<[u8]>,
    was_recalled: AtomicBool,
}

impl Journal {
    /// With `recalls` off, it only records.
    pub fn open(path: &Path, recalls: bool) -> Result<Self> {
        let file = OpenOptions::new().append(true).create(true).open(path);
        let file = file.writing(path)?;
        let mut known = HashMap::new();
        let mut lines_read = 0;
        for (key, json) in read_lines(path).reading(path)? {
            lines_read += 1;
            if recalls {
                let entry = Entry {
                    json: json.into(),
                    was_recalled: AtomicBool::new(false),
                };
                known.insert(key, entry);
            }
        }
        Ok(Self {
            path: path.to_owned(),
            known,
            lines_read,
            file: Mutex::new(file),
            lines_added: AtomicUsize::new(0),
            first_failure: OnceLock::new(),
        })
    }

    pub fn has(&self, key: Fingerprint) -> bool {
        self.known.contains_key(&key)
    }

    pub fn recall<T: DeserializeOwned>(&self, key: Fingerprint) -> Option<T> {
        let entry = self.known.get(&key)?;
        let value = serde_json::from_slice(&entry.json).ok()?;
        entry.was_recalled.store(true, Ordering::Relaxed);
        Some(value)
    }

    /// A failure to write is kept for [`Journal::check`].
    pub fn record(&self, key: Fingerprint, value: &impl Serialize) {
        if let Err(failure) = self.saving(self.append(key, value)) {
            self.first_failure.get_or_init(|| failure);
        }
    }

    fn append(&self, key: Fingerprint, value: &impl Serialize) -> io::Result<()> {
        let line = line(key, &serde_json::to_vec(value)?);
        self.file.lock().write_all(&line)?;
        self.lines_added.fetch_add(1, Ordering::Relaxed);
        Ok(())
    }

    /// Fails once a result could not be saved, as on a full disk.
    pub fn check(&self) -> Result<()> {
        match self.first_failure.get() {
            Some(failure) => Err(failure.clone()),
            None => Ok(()),
        }
    }

    /// Drops the entries that this run had no use for, once they are most of the file.
    pub fn compact(self) -> Result<()> {
        let recalled = self.known.keys().filter(|key| self.was_recalled(**key));
        let in_use = recalled.count() + self.lines_added.load(Ordering::Relaxed);
        if self.lines_read <= 2 * in_use {
            return Ok(());
        }
        let mut kept = Vec::new();
        for (position, (key, json)) in read_lines(&self.path).reading(&self.path)?.enumerate() {
            let is_new = position >= self.lines_read;
            if is_new || self.was_recalled(key) {
                kept.extend(line(key, &json));
            }
        }
        self.saving(Staged::new(&self.path, &kept[..]).and_then(Staged::commit))
    }

    /// The file could be written when it was opened, so a failure here is not the caller's.
    fn saving(&self, written: io::Result<()>) -> Result<()> {
        written.trying_to(&format!("write {}", self.path.display()))
    }

    fn was_recalled(&self, key: Fingerprint) -> bool {
        let entry = self.known.get(&key);
        entry.is_some_and(|entry| entry.was_recalled.load(Ordering::Relaxed))
    }
}

/// The line feed comes first, so that nothing is ever joined to a torn line.
fn line(key: Fingerprint, json: &[u8]) -> Vec<u8> {
    let digest = digest(key, json);
    [format!("\n{digest}{key}").as_bytes(), json].concat()
}

fn digest(key: Fingerprint, json: &[u8]) -> Fingerprint {
    Fingerprint::of("journal entry")
        .part(key)
        .bytes(json)
        .finish()
}

fn read_line(line: &[u8]) -> Option<(Fingerprint, Vec<u8>)> {
    let (saved_digest, rest) = line.split_at_checked(Fingerprint::DIGITS)?;
    let (key, json) = rest.split_at_checked(Fingerprint::DIGITS)?;
    let key = Fingerprint::parse(key)?;
    let is_whole = Fingerprint::parse(saved_digest)? == digest(key, json);
    is_whole.then(|| (key, json.to_vec()))
}

fn read_lines(path: &Path) -> io::Result<impl Iterator<Item = (Fingerprint, Vec<u8>)>> {
    let lines = BufReader::new(File::open(path)?).split(b'\n');
    Ok(lines
        .map_while(io::Result::ok)
        .filter_map(|line| read_line(&line)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn key(number: u32) -> Fingerprint {
        Fingerprint::of("test").value(&number).finish()
    }

    #[test]
    fn a_torn_line_costs_only_its_own_entry() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let torn = line(key(1), br#"["fir"#);
        std::fs::write(&file, torn).unwrap();
        Journal::open(file.path(), true)
            .unwrap()
            .record(key(2), &["second"]);

        let journal = Journal::open(file.path(), true).unwrap();
        assert_eq!(journal.recall::<Vec<String>>(key(1)), None);
        assert_eq!(journal.recall(key(2)), Some(vec!["second".to_owned()]));
    }

    #[test]
    fn a_damaged_line_is_not_believed_even_where_it_parses() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let mut damaged = line(key(1), b"100");
        *damaged.last_mut().unwrap() = b'1';
        std::fs::write(&file, damaged).unwrap();
        let journal = Journal::open(file.path(), true).unwrap();
        assert_eq!(journal.recall::<u32>(key(1)), None);
    }

    #[test]
    fn compacting_keeps_what_was_recalled_or_added() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let first_run = Journal::open(file.path(), true).unwrap();
        for number in 0..10 {
            first_run.record(key(number), &number);
        }
        let second_run = Journal::open(file.path(), true).unwrap();
        assert_eq!(second_run.recall(key(3)), Some(3));
        second_run.record(key(10), &10);
        second_run.compact().unwrap();

        let journal = Journal::open(file.path(), true).unwrap();
        let kept: Vec<_> = (0..=10).filter(|it| journal.has(key(*it))).collect();
        assert_eq!(kept, [3, 10]);
    }
}
