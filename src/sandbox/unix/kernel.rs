//! What a kernel can add to plain POSIX.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rustix::process::Pid;

use super::folders::Folders;
use super::wire::CellSetup;
use crate::model::Isolation;
use crate::sandbox::protection::PartialIsolation;
use crate::sandbox::sys;

/// The abilities in which Unix kernels differ. Each item comes with what plain POSIX does, so a
/// kernel implements only those that it does better.
///
/// Plain POSIX has no isolation. It finds a program's processes by their process group, and
/// learns their time and memory only when they end.
pub trait Kernel {
    /// Makes a nameless file that lives in memory, where the kernel has such files.
    const MEMORY_FILE: Option<fn() -> io::Result<File>> = None;

    /// Kills every descendant of the calling helper, where the kernel can find them. Such a kernel
    /// also makes the helper the parent of every orphan among them.
    const KILL_DESCENDANTS: Option<fn()> = None;

    /// The file to run for a helper.
    fn own_executable() -> io::Result<PathBuf> {
        std::env::current_exe()
    }

    /// The bytes of memory that programs can still take.
    fn available_memory() -> Option<u64> {
        None
    }

    /// The cores that we may use, with the hardware threads of one core counted once.
    fn physical_cores() -> Option<usize> {
        None
    }

    /// Whether we are root, and [`Confinement::enter`] can make a program run as nobody.
    fn can_become_nobody() -> bool {
        false
    }

    /// What a cell at [`Isolation::Partial`] achieves.
    fn partial_isolation() -> PartialIsolation {
        PartialIsolation::default()
    }

    /// Makes a program's input read-only. It is a nameless copy, so a change harms nobody else.
    fn seal(file: File) -> io::Result<File> {
        Ok(file)
    }

    /// An input that no program can have changed, opened again at its start.
    fn reopen_sealed(_file: &File) -> Option<File> {
        None
    }

    /// Returns the supervisor's id in the keeper, and `None` in the supervisor. Fails where the
    /// kernel cannot give the level that `setup` asks for.
    fn fork_supervisor(setup: &CellSetup) -> io::Result<Option<Pid>> {
        if setup.level != Isolation::None {
            return Err(io::Error::other("isolation needs Linux"));
        }
        sys::fork()
    }

    /// Confines the calling supervisor, and so every program that it starts.
    fn confine(setup: &CellSetup) -> io::Result<Confined> {
        if setup.trap.is_some() {
            return Err(io::Error::other("trapping system calls needs Linux"));
        }
        Ok(Confined {
            folders: Folders::open(Path::new(&setup.folder))?,
            for_each_program: None,
        })
    }

    /// A meter for one run, where the kernel shows what running processes use.
    fn meter() -> Option<Box<dyn Meter>> {
        None
    }
}

/// A kernel of which we use nothing but POSIX.
#[cfg(not(all(target_os = "linux", not(portable_sandbox))))]
pub struct Posix;

#[cfg(not(all(target_os = "linux", not(portable_sandbox))))]
impl Kernel for Posix {}

/// What a supervisor has in hand once it is confined.
pub struct Confined {
    pub folders: Folders,
    pub for_each_program: Option<Box<dyn Confinement>>,
}

/// The part of the confinement that the supervisor cannot take on itself.
pub trait Confinement {
    /// Confines the calling process, as its last step before it becomes the program. It runs on
    /// the supervisor's memory, so it must not allocate.
    fn enter(&self) -> io::Result<()>;
}

/// Looks at the running program, which is all the descendants of the calling supervisor. A
/// process that ends during a look is passed over, so no call fails.
pub trait Meter {
    /// What it uses now. `reaped_cpu` is the time of those of its processes that we have reaped.
    fn measure(&mut self, reaped_cpu: Duration, memory_limit: u64) -> Usage;

    /// The longest that one of its threads was ready to run and had no core.
    fn time_without_core(&self) -> Duration;

    /// Pauses it for good, and returns the resident size of its largest stack.
    fn freeze_and_measure_stack(&self) -> u64;

    /// Whether it waits for input. Unless it plainly runs or sleeps, it is taken to.
    fn is_reading(&self) -> bool;
}

/// What a running program uses at one moment.
#[derive(Default)]
pub struct Usage {
    pub cpu: Duration,
    /// What it certainly holds: pages that its processes share count once.
    pub memory: u64,
    /// What it holds at most: shared pages count for each process.
    pub resident: u64,
    /// Processes and threads.
    pub tasks: u64,
    /// A signal has stopped one of its processes.
    pub is_stopped: bool,
}
