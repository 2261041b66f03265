//! The Linux platform: namespaces, Landlock, seccomp and `/proc`.

mod footprint;
mod landlock;
mod meter;
mod namespaces;
mod seccomp;

use std::fs::{self, File};
use std::io;
use std::os::fd::{AsFd, AsRawFd, OwnedFd};
use std::path::PathBuf;

use rustix::fs::{MemfdFlags, SealFlags};
use rustix::process::{DumpableBehavior, Gid, Pid, Resource, Rlimit, Signal, Uid};
use rustix::thread::{CapabilitiesSecureBits, CapabilitySet, CapabilitySets, CpuSet};

pub use self::footprint::Footprint;
pub use self::meter::{Meter, freeze_and_measure_stack, is_reading, signal_descendants};
pub use self::namespaces::build_file_system;
use super::wire::Plan;
use super::{MOST_TASKS, NOBODY, sys};
use crate::model::Isolation;

pub const ADOPTS_ORPHANS: bool = true;
pub const HAS_MEMORY_FILES: bool = true;

/// Still the same program after an upgrade has replaced its file.
pub fn own_executable() -> io::Result<PathBuf> {
    Ok("/proc/self/exe".into())
}

/// Free memory, within the control group's limit where there is one.
pub fn available_memory() -> Option<u64> {
    let free = meter::kilobytes(&fs::read_to_string("/proc/meminfo").ok()?, "MemAvailable:")?;
    let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let limits = groups.lines().filter_map(|line| {
        let file = match line.split_once(':')?.1.split_once(':')? {
            ("", path) => format!("/sys/fs/cgroup{path}/memory.max"),
            ("memory", path) => format!("/sys/fs/cgroup/memory{path}/memory.limit_in_bytes"),
            _ => return None,
        };
        fs::read_to_string(file).ok()?.trim().parse().ok()
    });
    limits.chain([free]).min()
}

/// The cores that we may use, with the hardware threads of one core counted once.
pub fn physical_cores() -> Option<usize> {
    let allowed = rustix::thread::sched_getaffinity(None).ok()?;
    let siblings = |cpu| {
        fs::read(format!(
            "/sys/devices/system/cpu/cpu{cpu}/topology/thread_siblings_list"
        ))
        .ok()
    };
    let cores = (0..CpuSet::MAX_CPU)
        .filter(|cpu| allowed.is_set(*cpu))
        .map(siblings);
    Some(
        cores
            .collect::<Option<std::collections::HashSet<_>>>()?
            .len(),
    )
}

pub fn can_become_nobody() -> bool {
    let needed = CapabilitySet::SETUID | CapabilitySet::SETGID | CapabilitySet::KILL;
    rustix::process::geteuid().is_root()
        && rustix::thread::capabilities(None).is_ok_and(|own| own.effective.contains(needed))
        && namespaces::own_ids("uid_map")
            .iter()
            .any(|ids| ids.contains(&NOBODY.into()))
}

/// Whether `partial` shuts off files and network on this kernel, and what it leaves open.
pub fn partial_protection() -> (bool, Vec<String>) {
    let version = sys::landlock_version();
    let gaps = [
        (
            version < 1,
            "your files can be read and changed, and your processes inspected (no Landlock)",
        ),
        (
            (1..3).contains(&version),
            "your files can be emptied (Landlock before Linux 6.2)",
        ),
        (
            version < 6,
            "other processes of the same user can be signalled (Landlock before Linux 6.12)",
        ),
        (
            true,
            "the list of processes, and whether a path exists, can be seen",
        ),
    ];
    (
        version >= 3,
        gaps.iter()
            .filter(|gap| gap.0)
            .map(|gap| gap.1.to_owned())
            .collect(),
    )
}

pub fn memory_file() -> Option<File> {
    rustix::fs::memfd_create("gradekit", MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING)
        .ok()
        .map(File::from)
}

/// Makes a file read-only, and one in memory unchangeable.
pub fn seal(file: File) -> io::Result<File> {
    let _ = rustix::fs::fcntl_add_seals(
        &file,
        SealFlags::WRITE | SealFlags::GROW | SealFlags::SHRINK | SealFlags::SEAL,
    );
    File::open(format!("/proc/self/fd/{}", file.as_raw_fd()))
}

/// Returns the supervisor's id in the keeper, and `None` in the supervisor.
pub fn fork_supervisor(plan: &Plan) -> io::Result<Option<Pid>> {
    if plan.level == Isolation::Full {
        return namespaces::fork(plan);
    }
    let adopt_orphans = || rustix::process::set_child_subreaper(Some(rustix::process::getpid()));
    adopt_orphans()?;
    let forked = sys::fork()?;
    adopt_orphans()?;
    Ok(forked)
}

/// What is left to do in each program's own process.
pub struct Confinement {
    isolated: bool,
    drops_root: bool,
    kept_capability: CapabilitySet,
    landlock: Option<OwnedFd>,
    most_tasks: Option<u64>,
}

/// Confines the supervisor, and so every program that it starts, as far as that can be done once.
pub fn confine(plan: &Plan) -> io::Result<Confinement> {
    // A runaway takes megabytes in the time that its supervisor would wait for the core.
    sys::wake_promptly();
    let isolated = plan.level != Isolation::None;
    let mut landlock = None;
    if isolated {
        rustix::process::set_dumpable_behavior(DumpableBehavior::NotDumpable)?;
        rustix::thread::set_no_new_privs(true)?;
        landlock = landlock::rules(plan)
            .map_err(|cause| io::Error::other(format!("Landlock failed: {cause}")))?;
        if plan.level == Isolation::Full {
            namespaces::enter_file_system(plan)?;
            // As the first process of its namespace it is out of a program's reach anyway.
            landlock
                .take()
                .map_or(Ok(()), |rules| sys::enter_landlock(rules.as_fd()))?;
        }
        seccomp::apply(plan.level)
            .map_err(|cause| io::Error::other(format!("seccomp failed: {cause}")))?;
    }
    let traversal = [CapabilitySet::DAC_READ_SEARCH, CapabilitySet::DAC_OVERRIDE];
    let own = rustix::thread::capabilities(None)?.permitted;
    let kept = traversal
        .into_iter()
        .find(|capability| plan.drops_root && plan.needs_traversal && own.contains(*capability));
    // Outside a user namespace the kernel counts all of the user's tasks, so this is only a backstop.
    let most_tasks = if plan.level == Isolation::Full {
        Some(MOST_TASKS)
    } else {
        meter::system_tasks().map(|now| now + 16 * MOST_TASKS)
    };
    let ceiling = rustix::process::getrlimit(Resource::Nproc)
        .maximum
        .unwrap_or(u64::MAX);
    Ok(Confinement {
        isolated,
        drops_root: plan.drops_root,
        kept_capability: kept.unwrap_or(CapabilitySet::empty()),
        landlock,
        most_tasks: most_tasks.map(|most| most.min(ceiling)),
    })
}

impl Confinement {
    /// Runs in the program's process just before it starts: nothing here may allocate.
    pub fn enter(&self) -> io::Result<()> {
        let kept = self.kept_capability;
        if self.drops_root {
            if !kept.is_empty() {
                rustix::thread::set_capabilities_secure_bits(
                    CapabilitiesSecureBits::NO_SETUID_FIXUP,
                )?;
            }
            let (user, group) = (Uid::from_raw(NOBODY), Gid::from_raw(NOBODY));
            rustix::thread::set_thread_groups(&[])?;
            rustix::thread::set_thread_res_gid(group, group, group)?;
            rustix::thread::set_thread_res_uid(user, user, user)?;
        }
        if self.isolated {
            rustix::thread::set_capabilities(
                None,
                CapabilitySets {
                    effective: kept,
                    permitted: kept,
                    inheritable: kept,
                },
            )?;
        }
        if !kept.is_empty() {
            rustix::thread::configure_capability_in_ambient_set(kept, true)?;
        }
        if self.most_tasks.is_some() {
            rustix::process::setrlimit(
                Resource::Nproc,
                Rlimit {
                    current: self.most_tasks,
                    maximum: self.most_tasks,
                },
            )?;
        }
        rustix::process::set_parent_process_death_signal(Some(Signal::KILL))?;
        self.landlock
            .as_ref()
            .map_or(Ok(()), |rules| sys::enter_landlock(rules.as_fd()))
    }
}
