//! The backend for Linux and macOS.
//!
//! # Theory of operation
//!
//! The work is done by helper processes, which are the grader's own executable run again and
//! diverted before `main`.
//!
//! ```text
//! grader ─┬─ janitor                            (one for each sandbox)
//!         └─ keeper ── supervisor ── program    (one for each cell)
//! ```
//!
//! - The *janitor* waits for its standard input to close, and then removes the scratch folder.
//! - The *keeper* stays outside the isolation. It forks the supervisor, and kills whatever is left
//!   when that ends.
//! - The *supervisor* confines itself once, and then starts and watches one program after the
//!   other. It talks to the grader over a socket, and ends when that closes.
//!
//! The kernel closes a pipe or a socket however the grader ends, so even SIGKILL leaves nothing.
//!
//! [`cell`] and [`pipes`] run in the grader, [`helper`] runs in the helpers, and [`wire`] is what
//! they say to each other. All of these need only POSIX, which gives limits but no isolation.
//! [`Kernel`] names what a kernel can add to that, and `linux` adds it.

mod ceilings;
mod cell;
mod folders;
mod helper;
mod kernel;
#[cfg(all(target_os = "linux", not(portable_sandbox)))]
mod linux;
mod pipes;
mod view;
mod wire;

use std::fs::File;
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::fs::{chown, symlink};
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};

use parking_lot::Mutex;

use self::cell::UnixCell;
use self::kernel::Kernel;
use self::wire::CellSetup;
use super::backend::Backend;
use super::disturbance::Ceiling;
use super::protection::PartialIsolation;
use super::scratch::{Folder, Scratch};
use super::view::View;
use crate::files::make_folder;
use crate::model::{Isolation, Limits, MB};
use crate::os;
use std::sync::atomic::{AtomicBool, Ordering};

/// The kernel that this build runs on.
#[cfg(all(target_os = "linux", not(portable_sandbox)))]
type ThisKernel = linux::Linux;
#[cfg(not(all(target_os = "linux", not(portable_sandbox))))]
type ThisKernel = kernel::Posix;

/// The user and group that programs run as when gradekit runs as root.
const NOBODY: u32 = 65534;
/// Standard streams up to this size live in memory, and larger ones on disk.
const LARGEST_STREAM_IN_MEMORY: u64 = 64 * MB;
/// What a program's own folder is called where it has a file system of its own.
const PRIVATE_FOLDER: &str = "/tmp";

/// The helper processes of one sandbox. Dropping it waits for them.
#[derive(Debug)]
pub struct Unix {
    janitor: Child,
    keepers: Mutex<Vec<Child>>,
    /// Holds nameless files only, so that every program may reopen those that it was handed.
    spool: PathBuf,
    drops_root: bool,
    obeys_permissions: AtomicBool,
}

impl Backend for Unix {
    type Cell = UnixCell;

    fn start(scratch: &Scratch) -> io::Result<Self> {
        let root = scratch.root();
        let drops_root = ThisKernel::can_become_nobody();
        // Programs that run as nobody may pass through the scratch folder, but not list it.
        if drops_root && chown(root, None, Some(NOBODY)).is_ok() {
            os::set_mode(root, 0o710)?;
        }
        let spool = root.join("spool");
        make_folder(&spool, 0o711)?;
        let janitor = helper::janitor_command(root)?
            .stdin(Stdio::piped())
            .spawn()?;
        Ok(Self {
            janitor,
            keepers: Mutex::default(),
            spool,
            drops_root,
            obeys_permissions: AtomicBool::new(false),
        })
    }

    fn open_cell(
        &self,
        scratch: &Scratch,
        view: &View,
        hidden: &[PathBuf],
        level: Isolation,
    ) -> io::Result<UnixCell> {
        let host_folder = if level == Isolation::Full {
            None
        } else {
            Some(make_host_folder(scratch, view)?)
        };
        let folder = match &host_folder {
            Some(folder) => folder.path(),
            None => Path::new(PRIVATE_FOLDER),
        };
        let working_folder = if view.users_own {
            std::env::current_dir()?
        } else {
            folder.join(folders::WORK)
        };
        let visible = if level == Isolation::None {
            Vec::new()
        } else {
            view::visible_paths(view, &[hidden, &[scratch.root().to_owned()]].concat())
        };
        let setup = CellSetup {
            level,
            folder: folder.into(),
            working_folder: working_folder.clone().into(),
            program: view.program.clone().map(Into::into),
            visible: visible.into_iter().map(Into::into).collect(),
            spool: self.spool.clone().into(),
            drops_root: self.drops_root() && level != Isolation::None,
            needs_traversal: level == Isolation::Partial
                && !self.obeys_permissions.load(Ordering::Relaxed)
                && !can_anyone_reach(view, scratch),
            env: view::environment(view, folder),
            trap: view.trap,
            keeps_long_stderr: view.keeps_long_stderr,
        };

        let socket = self.start_keeper()?;
        wire::send(&socket, &setup, &[])?;
        Ok(UnixCell::new(socket, working_folder, host_folder))
    }

    fn obey_permissions(&self) {
        self.obeys_permissions.store(true, Ordering::Relaxed);
    }

    fn partial_isolation() -> PartialIsolation {
        ThisKernel::partial_isolation()
    }

    fn stream_file(&self, size: u64) -> io::Result<File> {
        if Self::keeps_stream_in_memory(size)
            && let Some(create) = ThisKernel::MEMORY_FILE
            && let Ok(file) = create()
        {
            return Ok(file);
        }
        let file = tempfile::tempfile_in(&self.spool)?;
        // Lets a program that runs as another user open `/dev/stdin` and `/dev/stdout`.
        file.set_permissions(os::permissions(0o666))?;
        Ok(file)
    }

    fn keeps_stream_in_memory(size: u64) -> bool {
        ThisKernel::MEMORY_FILE.is_some() && size <= LARGEST_STREAM_IN_MEMORY
    }

    fn seal(file: File) -> io::Result<File> {
        ThisKernel::seal(file)
    }

    fn reopen_sealed(file: &File) -> Option<File> {
        ThisKernel::reopen_sealed(file)
    }

    fn free_disk(folder: &Path) -> Option<u64> {
        let disk = rustix::fs::statvfs(folder).ok()?;
        Some(disk.f_bavail * disk.f_frsize)
    }

    fn ceilings_below(limits: &Limits) -> Vec<Ceiling> {
        let mut ceilings = ceilings::inherited();
        ceilings.retain(|ceiling| ceilings::is_too_low(*ceiling, limits));
        ceilings
    }

    fn available_memory() -> Option<u64> {
        ThisKernel::available_memory()
    }

    fn physical_cores() -> Option<usize> {
        ThisKernel::physical_cores()
    }
}

impl Unix {
    /// Whether we are root, and isolated programs run as nobody.
    pub fn drops_root(&self) -> bool {
        self.drops_root
    }

    /// Starts the first process of a cell, and returns the socket to it.
    fn start_keeper(&self) -> io::Result<UnixStream> {
        let (socket, keepers_end) = UnixStream::pair()?;
        let keeper = helper::keeper_command()?
            .stdin(OwnedFd::from(keepers_end))
            .spawn()?;
        // Taking namespaces down is slow, so nobody waits for a cell's end. It is reaped here.
        let mut keepers = self.keepers.lock();
        keepers.retain_mut(|earlier| matches!(earlier.try_wait(), Ok(None)));
        keepers.push(keeper);
        Ok(socket)
    }
}

impl Drop for Unix {
    fn drop(&mut self) {
        // `wait` first closes the janitor's standard input.
        let _ = self.janitor.wait();
        for keeper in self.keepers.get_mut() {
            let _ = keeper.wait();
        }
    }
}

/// A cell's folder on the machine's own disk, for the levels that have no mounts.
fn make_host_folder(scratch: &Scratch, view: &View) -> io::Result<Folder> {
    let folder = scratch.folder()?;
    os::set_mode(folder.path(), 0o777)?;
    make_folder(&folder.path().join(folders::WORK), 0o777)?;
    if let Some(program) = &view.program {
        symlink(program, folder.path().join(folders::PROGRAM))?;
    }
    Ok(folder)
}

/// Whether a user who owns nothing can get to the toolchain and to the scratch folder.
fn can_anyone_reach(view: &View, scratch: &Scratch) -> bool {
    let mut toolchain = view.toolchain.iter();
    toolchain.all(|path| view::is_reachable_by_all(path))
        && scratch
            .root()
            .parent()
            .is_none_or(view::is_reachable_by_all)
}
