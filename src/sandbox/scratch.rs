//! The one folder under which everything temporary lives.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::{fs, io};

use crate::files::{make_folder, remove_tree};
use crate::os;

/// A private folder among the system's temporary files, which is removed when dropped.
#[derive(Debug)]
pub struct Scratch {
    root: Folder,
    folders_made: AtomicU64,
}

impl Scratch {
    /// Under `parent`, unless no program can be started from there.
    pub fn create(parent: &Path) -> io::Result<Self> {
        let scratch = Self::under(parent)?;
        if os::can_run_programs_in(scratch.root())? {
            return Ok(scratch);
        }
        for spare in os::SPARE_TEMPORARY_FOLDERS {
            if let Ok(scratch) = Self::under(Path::new(spare))
                && os::can_run_programs_in(scratch.root())?
            {
                return Ok(scratch);
            }
        }
        Err(io::Error::other(
            "it is mounted `noexec`; set TMPDIR to a folder from which programs can be started",
        ))
    }

    fn under(parent: &Path) -> io::Result<Self> {
        let folder = tempfile::Builder::new()
            .prefix("gradekit-")
            .permissions(os::permissions(0o700))
            .tempdir_in(parent)?;
        let root = Folder(fs::canonicalize(folder.path())?);
        // `Folder` removes it, as it also can where a program has taken permissions away.
        let _ = folder.keep();
        Ok(Self {
            root,
            folders_made: AtomicU64::new(0),
        })
    }

    /// Its path, with no links in it.
    pub fn root(&self) -> &Path {
        self.root.path()
    }

    /// A new, empty folder inside it.
    pub fn folder(&self) -> io::Result<Folder> {
        let number = self.folders_made.fetch_add(1, Ordering::Relaxed);
        let path = self.root().join(number.to_string());
        make_folder(&path, 0o755)?;
        Ok(Folder(path))
    }
}

/// A temporary folder, which is removed when dropped.
#[derive(Debug)]
pub struct Folder(PathBuf);

impl Folder {
    pub fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        remove_tree(&self.0);
    }
}
