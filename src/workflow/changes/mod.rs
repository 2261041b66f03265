//! Changes to a problem's files that are made all together or not at all. `plan.rs` has how.

mod plan;

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use parking_lot::Mutex;

pub use self::plan::{Recovery, recover};
use crate::error::{Context, Result};
use crate::files::{self, Blob};
use crate::judge::Judge;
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
    /// The problem's folder.
    root: PathBuf,
    scratch: Folder,
    made: AtomicUsize,
    list: Mutex<Vec<Change>>,
}

impl Changes {
    pub fn new(judge: &Judge<'_>) -> Result<Self> {
        Ok(Self {
            root: judge.problem.root().to_owned(),
            scratch: judge.engine.sandbox().folder()?,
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
            plan::carry_out(&self.root, &list)?;
        }
        Ok(list)
    }
}
