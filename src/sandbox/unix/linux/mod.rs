//! What Linux adds to POSIX: isolation, and a view of running processes.
//!
//! # Theory of operation
//!
//! Isolation is built from three layers, none of which needs root.
//!
//! - [`namespaces`] give a cell its own users, processes, network and file system. That makes the
//!   level `full`; where they are refused, the other two layers make `partial`.
//! - [`landlock`] limits which files a program can open, and which processes it can signal.
//! - [`seccomp`] refuses the system calls that lead around the other two.
//!
//! [`confinement`] applies them in order. There are no control groups, since those need root:
//! [`meter`] reads from `/proc` what a program uses, and the supervisor stops it.

mod confinement;
mod footprint;
mod landlock;
mod machine;
mod meter;
mod namespaces;
mod procfs;
mod seccomp;

use std::fs::File;
use std::io;
use std::os::fd::AsRawFd;
use std::path::PathBuf;

use rustix::fs::{MemfdFlags, SealFlags};
use rustix::process::{Pid, Signal};
use rustix::thread::CapabilitySet;

use super::NOBODY;
use super::kernel::{Confined, Kernel, Meter};
use super::wire::CellSetup;
use crate::model::Isolation;
use crate::sandbox::protection::PartialIsolation;
use crate::sandbox::sys;

pub struct Linux;

impl Kernel for Linux {
    const MEMORY_FILE: Option<fn() -> io::Result<File>> = Some(memory_file);
    const KILL_DESCENDANTS: Option<fn()> = Some(|| procfs::signal_descendants(Signal::KILL));

    /// Still the same program after an upgrade has replaced its file.
    fn own_executable() -> io::Result<PathBuf> {
        Ok("/proc/self/exe".into())
    }

    fn available_memory() -> Option<u64> {
        machine::available_memory()
    }

    fn physical_cores() -> Option<usize> {
        machine::physical_cores()
    }

    /// Root in a container may lack the capabilities, or the user.
    fn can_become_nobody() -> bool {
        let needed = CapabilitySet::SETUID | CapabilitySet::SETGID | CapabilitySet::KILL;
        rustix::process::geteuid().is_root()
            && rustix::thread::capabilities(None).is_ok_and(|own| own.effective.contains(needed))
            && namespaces::has_user(NOBODY)
    }

    fn partial_isolation() -> PartialIsolation {
        landlock::achieved_alone(sys::linux::landlock_version())
    }

    fn seal(file: File) -> io::Result<File> {
        // Only a file in memory can be sealed. Either kind is opened again, for reading only.
        let _ = rustix::fs::fcntl_add_seals(&file, INPUT_SEALS);
        reopen(&file)
    }

    fn reopen_sealed(file: &File) -> Option<File> {
        if !rustix::fs::fcntl_get_seals(file)
            .ok()?
            .contains(INPUT_SEALS)
        {
            return None;
        }
        // No seal covers the permissions, which the next program needs for `/dev/stdin`.
        rustix::fs::fchmod(file, rustix::fs::Mode::from_raw_mode(0o666)).ok()?;
        reopen(file).ok()
    }

    fn fork_supervisor(setup: &CellSetup) -> io::Result<Option<Pid>> {
        if setup.level == Isolation::Full {
            return namespaces::fork(setup);
        }
        // Both helpers adopt orphans, and a child does not inherit that.
        adopt_orphans()?;
        let forked = sys::fork()?;
        adopt_orphans()?;
        Ok(forked)
    }

    fn confine(setup: &CellSetup) -> io::Result<Confined> {
        confinement::confine(setup)
    }

    fn meter() -> Option<Box<dyn Meter>> {
        Some(Box::new(meter::ProcMeter::default()))
    }
}

const INPUT_SEALS: SealFlags = SealFlags::WRITE
    .union(SealFlags::GROW)
    .union(SealFlags::SHRINK)
    .union(SealFlags::SEAL);

/// For reading only, and with a position of its own.
fn reopen(file: &File) -> io::Result<File> {
    File::open(format!("/proc/self/fd/{}", file.as_raw_fd()))
}

fn memory_file() -> io::Result<File> {
    let flags = MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING;
    Ok(rustix::fs::memfd_create("gradekit", flags)?.into())
}

/// Makes this process the parent of each descendant whose own parent ends.
fn adopt_orphans() -> io::Result<()> {
    let own = rustix::process::getpid();
    Ok(rustix::process::set_child_subreaper(Some(own))?)
}
