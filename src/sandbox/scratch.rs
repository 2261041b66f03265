//! The one folder under which everything temporary lives.

use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use super::{NOBODY, helper, platform};
use crate::files::{make_folder, remove_tree};

#[derive(Debug)]
pub struct Scratch {
    root: PathBuf,
    folders_made: AtomicU64,
    /// Removes `root` when its standard input closes, which even SIGKILL brings about.
    janitor: Child,
    helpers: Mutex<Vec<Child>>,
    /// We are root, and programs run as nobody.
    pub drops_root: bool,
}

impl Scratch {
    pub fn create() -> io::Result<Self> {
        let folder = tempfile::Builder::new()
            .prefix("gradekit-")
            .permissions(Permissions::from_mode(0o700))
            .tempdir()?;
        let root = fs::canonicalize(folder.path())?;
        let drops_root = platform::can_become_nobody();
        if drops_root && std::os::unix::fs::chown(&root, None, Some(NOBODY)).is_ok() {
            fs::set_permissions(&root, Permissions::from_mode(0o710))?;
        }
        make_folder(&root.join("spool"), 0o711)?;
        let janitor = helper::janitor_command(&root)?
            .stdin(Stdio::piped())
            .spawn()?;
        let _ = folder.keep();
        Ok(Self {
            root,
            folders_made: AtomicU64::new(0),
            janitor,
            helpers: Mutex::default(),
            drops_root,
        })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Holds nameless files only, so that every program may reopen those that it was handed.
    pub fn spool(&self) -> PathBuf {
        self.root.join("spool")
    }

    pub fn folder(&self) -> io::Result<Folder> {
        let path = self.root.join(
            self.folders_made
                .fetch_add(1, Ordering::Relaxed)
                .to_string(),
        );
        make_folder(&path, 0o755)?;
        Ok(Folder(path))
    }

    /// Taking namespaces down is slow, so helpers are reaped later, not waited for.
    pub fn adopt(&self, helper: Child) {
        if let Ok(mut helpers) = self.helpers.lock() {
            helpers.retain_mut(|helper| matches!(helper.try_wait(), Ok(None)));
            helpers.push(helper);
        }
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        remove_tree(&self.root);
        let _ = self.janitor.wait();
        for helper in self.helpers.get_mut().into_iter().flatten() {
            let _ = helper.wait();
        }
    }
}

/// Removed when dropped.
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
