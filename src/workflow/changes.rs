//! Changes to a problem's files that are made all together or not at all.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use parking_lot::Mutex;

use crate::error::{Context, Result};
use crate::files::{self, Blob, Staged};
use crate::judge::Engine;
use crate::model::results::Difference;
use crate::sandbox::Folder;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Kind {
    New,
    Changed,
    Removed,
}

pub struct Change {
    pub path: PathBuf,
    pub kind: Kind,
    /// From the old content to the new.
    pub difference: Option<Difference>,
    content: PathBuf,
}

/// New contents wait in a scratch folder, so that memory does not grow with them.
pub struct Changes {
    scratch: Folder,
    made: AtomicUsize,
    list: Mutex<Vec<Change>>,
}

impl Changes {
    pub fn new(engine: &Engine) -> Result<Self> {
        Ok(Self {
            scratch: engine.sandbox().folder()?,
            made: AtomicUsize::new(0),
            list: Mutex::default(),
        })
    }

    pub fn write(&self, path: &Path, content: &Blob, difference: Option<Difference>) -> Result<()> {
        let name = PathBuf::from(self.made.fetch_add(1, Ordering::Relaxed).to_string());
        files::place(self.scratch.path(), &name, content.reader())
            .trying_to("keep a new file until all are made")?;
        let kind = if path.exists() {
            Kind::Changed
        } else {
            Kind::New
        };
        self.add(Change {
            path: path.to_owned(),
            kind,
            difference,
            content: self.scratch.path().join(name),
        })
    }

    pub fn remove(&self, path: &Path) -> Result<()> {
        self.add(Change {
            path: path.to_owned(),
            kind: Kind::Removed,
            difference: None,
            content: PathBuf::new(),
        })
    }

    fn add(&self, change: Change) -> Result<()> {
        self.list.lock().push(change);
        Ok(())
    }

    /// Makes the changes unless `only_check`, and returns them in natural order.
    pub fn finish(self, only_check: bool) -> Result<Vec<Change>> {
        let mut list = self.list.into_inner();
        list.sort_by(|a, b| {
            crate::text::natural_order(&a.path.to_string_lossy(), &b.path.to_string_lossy())
        });
        if only_check {
            return Ok(list);
        }
        let (removals, writes): (Vec<_>, Vec<_>) =
            list.iter().partition(|change| change.kind == Kind::Removed);
        // Whatever can fail, such as a full disk, fails here, before the first file is replaced.
        let stage = |change: &&Change| {
            let folder = change.path.parent().unwrap_or(&change.path);
            fs::create_dir_all(folder)
                .and_then(|()| Staged::new(&change.path, File::open(&change.content)?))
                .writing(&change.path)
        };
        let staged = writes.iter().map(stage).collect::<Result<Vec<_>>>()?;
        staged
            .into_iter()
            .zip(writes)
            .try_for_each(|(file, change)| file.commit().writing(&change.path))?;
        removals
            .into_iter()
            .try_for_each(|change| fs::remove_file(&change.path).writing(&change.path))?;
        Ok(list)
    }
}
