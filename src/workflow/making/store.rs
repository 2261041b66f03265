//! Where made inputs and answers lie: in the cache, and within reach for as long as they are used.

use std::fs::{self, File};
use std::io;
use std::panic::AssertUnwindSafe;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::error::{Context, Result};
use crate::files::{Blob, Cache, Hold};
use crate::fingerprint::Fingerprint;
use crate::problem::MadeFile;
use crate::sandbox::{Folder, Policy, Sandbox};

/// Keeps texts under keys. Each file that it hands out has a second name in a folder of this
/// command's own, so that no eviction takes it away.
pub struct Store<'a> {
    cache: &'a Cache,
    shelf: Arc<Shelf>,
    files_made: AtomicUsize,
}

/// That folder. It lasts as long as any case whose file is in it.
#[derive(Debug)]
enum Shelf {
    Cache(Hold),
    /// Where the cache is turned off or cannot be written.
    Scratch {
        folder: Folder,
        /// It has the folder removed however gradekit ends, and runs nothing.
        _sandbox: Box<AssertUnwindSafe<Sandbox>>,
    },
}

impl<'a> Store<'a> {
    pub fn open(cache: &'a Cache) -> Result<Self> {
        let shelf = match cache.hold() {
            Some(hold) => Shelf::Cache(hold),
            None => {
                let sandbox = Sandbox::new(Policy::default(), Vec::new());
                Shelf::Scratch {
                    folder: sandbox.folder()?,
                    _sandbox: Box::new(AssertUnwindSafe(sandbox)),
                }
            }
        };
        Ok(Self {
            cache,
            shelf: Arc::new(shelf),
            files_made: AtomicUsize::new(0),
        })
    }

    /// What no judged program may see.
    pub fn folder(&self) -> &Path {
        match &*self.shelf {
            Shelf::Cache(hold) => hold.path(),
            Shelf::Scratch { folder, .. } => folder.path(),
        }
    }

    /// The `count` texts that were put under `key`, if they are still there.
    pub fn get(&self, key: &Fingerprint, count: usize) -> Option<Vec<MadeFile>> {
        self.take(&self.cache.get(key)?, count)
    }

    /// Keeps `texts` under `key`. Where another command was quicker, its texts are returned.
    pub fn put(&self, key: &Fingerprint, texts: &[Blob]) -> Result<Vec<MadeFile>> {
        let entry = self.cache.put(key, |folder| {
            for (index, text) in texts.iter().enumerate() {
                write(&folder.join(index.to_string()), text)?;
            }
            Ok(())
        });
        if let Some(files) = entry.and_then(|entry| self.take(&entry, texts.len())) {
            return Ok(files);
        }
        let keep = |text| self.shelve(|path| write(path, text));
        let files: io::Result<_> = texts.iter().map(keep).collect();
        files.trying_to("store a generated case")
    }

    fn take(&self, entry: &Path, count: usize) -> Option<Vec<MadeFile>> {
        let take_one = |index: usize| {
            let stored = entry.join(index.to_string());
            // Some file systems have no hard links.
            let copy = |path: &Path| fs::copy(&stored, path).map(drop);
            self.shelve(|path| fs::hard_link(&stored, path).or_else(|_| copy(path)))
        };
        (0..count).map(|index| take_one(index).ok()).collect()
    }

    fn shelve(&self, create: impl FnOnce(&Path) -> io::Result<()>) -> io::Result<MadeFile> {
        let number = self.files_made.fetch_add(1, Ordering::Relaxed);
        let path = self.folder().join(number.to_string());
        create(&path)?;
        MadeFile::new(path, self.shelf.clone())
    }
}

fn write(path: &Path, text: &Blob) -> io::Result<()> {
    io::copy(&mut text.buffered(), &mut File::create(path)?).map(drop)
}
