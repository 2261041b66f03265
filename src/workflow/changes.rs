//! Changes to a problem's files that are made all together or not at all.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use parking_lot::Mutex;

use crate::error::{Context, Result};
use crate::files::{self, Blob, Staged};
use crate::judge::Engine;
use crate::model::results::Difference;
use crate::sandbox::Folder;
use crate::text;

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
    /// The scratch file with the new content.
    content: Option<PathBuf>,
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
        self.list.lock().push(Change {
            path: path.to_owned(),
            kind,
            difference,
            content: Some(self.scratch.path().join(name)),
        });
        Ok(())
    }

    pub fn remove(&self, path: &Path) {
        self.list.lock().push(Change {
            path: path.to_owned(),
            kind: Kind::Removed,
            difference: None,
            content: None,
        });
    }

    /// Makes the changes unless `only_check`, and returns them in natural order.
    pub fn finish(self, only_check: bool) -> Result<Vec<Change>> {
        let mut list = self.list.into_inner();
        list.sort_by(|a, b| {
            text::natural_order(&a.path.to_string_lossy(), &b.path.to_string_lossy())
        });
        if !only_check {
            apply(&list)?;
        }
        Ok(list)
    }
}

fn apply(changes: &[Change]) -> Result<()> {
    // Whatever can fail, such as a full disk, fails here, before the first file is replaced.
    let mut staged = Vec::new();
    for change in changes {
        if let Some(content) = &change.content {
            staged.push((
                stage(content, &change.path).writing(&change.path)?,
                &change.path,
            ));
        }
    }
    for (file, path) in staged {
        file.commit().writing(path)?;
    }
    for change in changes.iter().filter(|change| change.kind == Kind::Removed) {
        fs::remove_file(&change.path).writing(&change.path)?;
    }
    Ok(())
}

fn stage(content: &Path, destination: &Path) -> io::Result<Staged> {
    if let Some(folder) = destination.parent() {
        fs::create_dir_all(folder)?;
    }
    Staged::new(destination, File::open(content)?)
}
