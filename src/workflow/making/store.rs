//! Where made inputs and answers lie: in the cache, and within reach for as long as they are used.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::build::Builder;
use crate::error::{Context, Result};
use crate::files::{Blob, Hold};
use crate::fingerprint::Fingerprint;
use crate::problem::MadeFile;
use crate::sandbox::Folder;

/// Keeps texts under keys. Each file that it hands out has a second name in a folder of this
/// command's own, so that no eviction takes it away.
pub struct Store {
    shelf: Arc<Shelf>,
    files_made: AtomicUsize,
}

/// That folder. It lasts as long as any case whose file is in it.
struct Shelf {
    place: Place,
    /// Its cache evicts when it is dropped, and may hold the package itself. A scratch folder goes
    /// with its sandbox too.
    builder: Builder,
}

enum Place {
    Cache(Hold),
    /// Where the cache is turned off or cannot be written.
    Scratch(Folder),
}

impl Store {
    pub fn open(builder: &Builder) -> Result<Self> {
        let place = match builder.cache().hold() {
            Some(hold) => Place::Cache(hold),
            None => Place::Scratch(builder.sandbox().folder()?),
        };
        let builder = builder.clone();
        Ok(Self {
            shelf: Arc::new(Shelf { place, builder }),
            files_made: AtomicUsize::new(0),
        })
    }

    /// What no judged program may see.
    pub fn folder(&self) -> &Path {
        match &self.shelf.place {
            Place::Cache(hold) => hold.path(),
            Place::Scratch(folder) => folder.path(),
        }
    }

    /// The `count` texts that were put under `key`, if they are still there.
    pub fn get(&self, key: &Fingerprint, count: usize) -> Option<Vec<MadeFile>> {
        self.take(&self.shelf.builder.cache().get(key)?, count)
    }

    /// Keeps `texts` under `key`. Where another command was quicker, its texts are returned.
    pub fn put(&self, key: &Fingerprint, texts: &[Blob]) -> Result<Vec<MadeFile>> {
        let entry = self.shelf.builder.cache().put(key, |folder| {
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
        let path: PathBuf = self.folder().join(number.to_string());
        create(&path)?;
        MadeFile::new(path, self.shelf.clone())
    }
}

fn write(path: &Path, text: &Blob) -> io::Result<()> {
    io::copy(&mut text.buffered(), &mut File::create(path)?).map(drop)
}
