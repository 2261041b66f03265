//! The steps that confine a program, in order: first those that the supervisor takes once, and
//! then those that each program's own process takes.

use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::path::PathBuf;

use rustix::process::{DumpableBehavior, Gid, Resource, Rlimit, Signal, Uid};
use rustix::thread::{CapabilitiesSecureBits, CapabilitySet, CapabilitySets};

use seccompiler::BpfProgram;

use super::footprint::Footprint;
use super::{landlock, machine, namespaces, seccomp};
use crate::model::Isolation;
use crate::sandbox::unix::NOBODY;
use crate::sandbox::unix::folders::Folders;
use crate::sandbox::unix::kernel::{Confined, Confinement};
use crate::sandbox::unix::wire::CellSetup;
use crate::sandbox::{MOST_TASKS, sys};

/// Outside a user namespace the kernel counts all of the user's tasks, and so those of other
/// cells too. There its limit is only a backstop, this far above what runs already.
const TASK_BACKSTOP: u64 = 16 * MOST_TASKS;

/// Confines the supervisor, and so every program that it starts, as far as that can be done once.
pub fn confine(setup: &CellSetup) -> io::Result<Confined> {
    // These need the rights and the files that isolation takes away.
    let footprint = Footprint::new();
    let folder = if setup.level == Isolation::Full {
        namespaces::build_file_system(setup)?
    } else {
        PathBuf::from(&setup.folder)
    };
    let folders = Folders::open(&folder)?;
    // A runaway takes megabytes in the time that its supervisor would wait for the core.
    sys::linux::wake_promptly();
    sys::linux::fix_address_layout();

    let is_isolated = setup.level != Isolation::None;
    let landlock_rules = if is_isolated { isolate(setup)? } else { None };

    let for_each_program = ProgramConfinement {
        is_isolated,
        drops_root: setup.drops_root,
        kept_capability: capability_to_keep(setup)?,
        most_tasks: task_limit(setup.level),
        landlock_rules,
        trap: setup
            .trap
            .map(seccomp::trap)
            .transpose()
            .map_err(io::Error::other)?,
        footprint,
    };
    Ok(Confined {
        folders,
        for_each_program: Some(Box::new(for_each_program)),
    })
}

/// Isolates the supervisor, and returns the Landlock rules that are left for each program to enter.
fn isolate(setup: &CellSetup) -> io::Result<Option<OwnedFd>> {
    // No program can read the supervisor's memory, or gain rights from a set-user-id file.
    rustix::process::set_dumpable_behavior(DumpableBehavior::NotDumpable)?;
    rustix::thread::set_no_new_privs(true)?;
    let mut landlock_rules = landlock::rules(setup)
        .map_err(|cause| io::Error::other(format!("Landlock failed: {cause}")))?;
    if setup.level == Isolation::Full {
        namespaces::enter_file_system(setup)?;
        // Sharing the rules would let a program signal the supervisor, but the first process of a
        // namespace is out of reach anyway. So here they are entered once for all programs.
        if let Some(rules) = landlock_rules.take() {
            sys::linux::enter_landlock(rules.as_fd())?;
        }
    }
    seccomp::apply(setup.level)
        .map_err(|cause| io::Error::other(format!("seccomp failed: {cause}")))?;
    Ok(landlock_rules)
}

/// The weakest capability that lets nobody get to the toolchain; none, as a rule. Landlock still
/// decides which files can be opened.
fn capability_to_keep(setup: &CellSetup) -> io::Result<CapabilitySet> {
    let own = rustix::thread::capabilities(None)?.permitted;
    if setup.drops_root && setup.needs_traversal {
        for capability in [CapabilitySet::DAC_READ_SEARCH, CapabilitySet::DAC_OVERRIDE] {
            if own.contains(capability) {
                return Ok(capability);
            }
        }
    }
    Ok(CapabilitySet::empty())
}

/// The number of tasks past which the kernel is to refuse a new one.
fn task_limit(level: Isolation) -> Option<u64> {
    let wanted = if level == Isolation::Full {
        MOST_TASKS
    } else {
        machine::running_tasks()? + TASK_BACKSTOP
    };
    let ceiling = rustix::process::getrlimit(Resource::Nproc).maximum;
    Some(wanted.min(ceiling.unwrap_or(u64::MAX)))
}

/// What is left to do in each program's own process.
struct ProgramConfinement {
    is_isolated: bool,
    drops_root: bool,
    kept_capability: CapabilitySet,
    most_tasks: Option<u64>,
    landlock_rules: Option<OwnedFd>,
    trap: Option<BpfProgram>,
    footprint: Footprint,
}

impl Confinement for ProgramConfinement {
    fn enter(&self) -> io::Result<()> {
        if self.drops_root {
            self.become_nobody()?;
        }
        if self.is_isolated {
            self.drop_capabilities()?;
        }
        if let Some(most) = self.most_tasks {
            let limit = Rlimit {
                current: Some(most),
                maximum: Some(most),
            };
            rustix::process::setrlimit(Resource::Nproc, limit)?;
        }
        // After the change of user, which would clear it.
        rustix::process::set_parent_process_death_signal(Some(Signal::KILL))?;
        if let Some(rules) = &self.landlock_rules {
            sys::linux::enter_landlock(rules.as_fd())?;
        }
        if let Some(trap) = &self.trap {
            seccompiler::apply_filter(trap).map_err(|_| io::Error::last_os_error())?;
        }
        self.footprint.shrink();
        Ok(())
    }
}

impl ProgramConfinement {
    fn become_nobody(&self) -> io::Result<()> {
        if !self.kept_capability.is_empty() {
            // Otherwise the change of user would take every capability away.
            rustix::thread::set_capabilities_secure_bits(CapabilitiesSecureBits::NO_SETUID_FIXUP)?;
        }
        let user = Uid::from_raw(NOBODY);
        let group = Gid::from_raw(NOBODY);
        rustix::thread::set_thread_groups(&[])?;
        rustix::thread::set_thread_res_gid(group, group, group)?;
        rustix::thread::set_thread_res_uid(user, user, user)?;
        Ok(())
    }

    fn drop_capabilities(&self) -> io::Result<()> {
        let kept = self.kept_capability;
        let sets = CapabilitySets {
            effective: kept,
            permitted: kept,
            inheritable: kept,
        };
        rustix::thread::set_capabilities(None, sets)?;
        if !kept.is_empty() {
            // Only an ambient capability lasts into the program.
            rustix::thread::configure_capability_in_ambient_set(kept, true)?;
        }
        Ok(())
    }
}
