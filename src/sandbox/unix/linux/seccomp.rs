//! The system calls that a program is refused. They fail with an error and do not kill, because
//! language runtimes try many of them and do without.

use std::collections::BTreeMap;

use libc::{c_int, c_long};
use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition,
    SeccompFilter, SeccompRule, sock_filter,
};

use crate::model::Isolation;

use crate::sandbox::disturbance::Trap;

/// Refused whatever their arguments.
const REFUSED: &[c_long] = &[
    // Other processes.
    libc::SYS_ptrace,
    libc::SYS_process_vm_readv,
    libc::SYS_process_vm_writev,
    libc::SYS_pidfd_getfd,
    libc::SYS_process_madvise,
    // Looking starved on purpose, or starving others.
    libc::SYS_setpriority,
    libc::SYS_sched_setattr,
    libc::SYS_sched_setparam,
    libc::SYS_ioprio_set,
    // Memory that is not resident in any process, and state that outlives a case.
    libc::SYS_memfd_create,
    libc::SYS_memfd_secret,
    libc::SYS_shmget,
    libc::SYS_shmat,
    libc::SYS_shmctl,
    libc::SYS_msgget,
    libc::SYS_msgsnd,
    libc::SYS_msgrcv,
    libc::SYS_msgctl,
    libc::SYS_semget,
    libc::SYS_semop,
    libc::SYS_semtimedop,
    libc::SYS_semctl,
    libc::SYS_mq_open,
    libc::SYS_mq_unlink,
    libc::SYS_keyctl,
    libc::SYS_add_key,
    libc::SYS_request_key,
    // Ways around this filter and Landlock. The arguments of `clone3` cannot be inspected.
    libc::SYS_io_uring_setup,
    libc::SYS_clone3,
    libc::SYS_unshare,
    libc::SYS_setns,
    libc::SYS_open_by_handle_at,
    libc::SYS_inotify_add_watch,
    libc::SYS_fanotify_init,
    // Parts of the kernel that no solution needs.
    libc::SYS_bpf,
    libc::SYS_perf_event_open,
    libc::SYS_userfaultfd,
    libc::SYS_mount,
    libc::SYS_umount2,
    libc::SYS_pivot_root,
    libc::SYS_fsopen,
    libc::SYS_open_tree,
    libc::SYS_mount_setattr,
    libc::SYS_syslog,
];

/// Without namespaces, the names of the machine's own Unix sockets can be reached.
const REFUSED_WITHOUT_NAMESPACES: &[c_long] =
    &[libc::SYS_socket, libc::SYS_connect, libc::SYS_bind];

/// These report success and do nothing. Mono sets the policy of each thread that it starts, and
/// gives up where that fails.
const IGNORED: &[c_long] = &[libc::SYS_sched_setscheduler];

/// Landlock does not cover a file's mode, owner, times or attributes, and without namespaces no
/// read-only mount does. These calls report success and do nothing, as compilers make some of them.
const IGNORED_WITHOUT_MOUNTS: &[c_long] = &[
    libc::SYS_fchmod,
    libc::SYS_fchmodat,
    libc::SYS_fchown,
    libc::SYS_fchownat,
    libc::SYS_utimensat,
    libc::SYS_setxattr,
    libc::SYS_lsetxattr,
    libc::SYS_fsetxattr,
    libc::SYS_removexattr,
    libc::SYS_lremovexattr,
    libc::SYS_fremovexattr,
    SYS_FCHMODAT2,
    SYS_SETXATTRAT,
    SYS_REMOVEXATTRAT,
    SYS_FILE_SETATTR,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_chmod,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_chown,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_lchown,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_utime,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_utimes,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_futimesat,
];

const NEW_TASKS: &[c_long] = &[
    libc::SYS_clone,
    libc::SYS_clone3,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_fork,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_vfork,
];

// Calls that `libc` does not name everywhere. They are numbered alike on all architectures.
const SYS_FCHMODAT2: c_long = 452;
const SYS_SETXATTRAT: c_long = 463;
const SYS_REMOVEXATTRAT: c_long = 466;
const SYS_FILE_SETATTR: c_long = 469;

// These two requests change a file through a descriptor that is only open for reading.
const FS_IOC_SETFLAGS: u64 = 0x4008_6602;
const FS_IOC_FSSETXATTR: u64 = 0x401c_5820;

/// The bits of a socket's type that are not flags.
const SOCKET_TYPE_MASK: u64 = 0xf;
/// x86-64 offers every call again under a number with this bit, which seccompiler lets through.
const X32_BIT: u32 = 0x4000_0000;
/// The error number with which a call that was not made reports success.
const NO_ERROR: c_int = 0;

/// For each call, the rules of which one must match. With no rules, the call always matches.
type Rules = BTreeMap<i64, Vec<SeccompRule>>;

/// Filters the calls of this process and of all that it starts, for good.
pub fn apply(level: Isolation) -> Result<(), seccompiler::Error> {
    let mut refused = always(REFUSED);
    refused.extend(refused_by_argument()?);
    if level != Isolation::Full {
        refused.extend(always(REFUSED_WITHOUT_NAMESPACES));
    }
    install(refused, libc::ENOSYS)?;
    let mut ignored = always(IGNORED);
    if level == Isolation::Partial {
        ignored.extend(always(IGNORED_WITHOUT_MOUNTS));
    }
    install(ignored, NO_ERROR)
}

/// A filter that kills a process, as by SIGSYS, at the first call of this kind.
pub fn trap(trap: Trap) -> Result<BpfProgram, BackendError> {
    let rules = match trap {
        Trap::Signal(signal) => sending(signal)?,
        Trap::NewTasks => always(NEW_TASKS),
    };
    let architecture = std::env::consts::ARCH.try_into()?;
    let on_match = SeccompAction::KillProcess;
    SeccompFilter::new(rules, SeccompAction::Allow, on_match, architecture)?.try_into()
}

fn sending(signal: i32) -> Result<Rules, BackendError> {
    // Each call, and which of its arguments is the signal.
    let calls = [
        (libc::SYS_kill, 1),
        (libc::SYS_tkill, 1),
        (libc::SYS_tgkill, 2),
        (libc::SYS_rt_sigqueueinfo, 1),
        (libc::SYS_rt_tgsigqueueinfo, 2),
        (libc::SYS_pidfd_send_signal, 1),
    ];
    // A process that is stopped does not show by which of these.
    let signals = match signal {
        libc::SIGSTOP => vec![libc::SIGSTOP, libc::SIGTSTP, libc::SIGTTIN, libc::SIGTTOU],
        other => vec![other],
    };
    let mut rules = Rules::new();
    for (call, argument) in calls {
        for &signal in &signals {
            let sends_it = argument_rule(argument, SeccompCmpOp::Eq, signal as u64)?;
            rules.entry(call).or_default().push(sends_it);
        }
    }
    Ok(rules)
}

fn always(calls: &[c_long]) -> Rules {
    calls.iter().map(|call| (*call, Vec::new())).collect()
}

/// The calls that programs need, but not with these arguments.
fn refused_by_argument() -> Result<Rules, BackendError> {
    let mut rules = Rules::new();

    // A new user namespace would give capabilities back.
    let new_user = libc::CLONE_NEWUSER as u64;
    let makes_user_namespace = argument_rule(0, SeccompCmpOp::MaskedEq(new_user), new_user)?;
    rules.insert(libc::SYS_clone, vec![makes_user_namespace]);

    // Process 0 is the caller itself.
    let aims_at_another = argument_rule(0, SeccompCmpOp::Ne, 0)?;
    rules.insert(libc::SYS_prlimit64, vec![aims_at_another.clone()]);
    rules.insert(libc::SYS_sched_setaffinity, vec![aims_at_another]);

    // One end of a datagram pair can send to any named socket.
    let has_type = SeccompCmpOp::MaskedEq(SOCKET_TYPE_MASK);
    let datagram_types = vec![
        argument_rule(1, has_type.clone(), libc::SOCK_DGRAM as u64)?,
        argument_rule(1, has_type, libc::SOCK_RAW as u64)?,
    ];
    rules.insert(libc::SYS_socketpair, datagram_types.clone());

    // A program's processes may talk to each other over Unix streams, and that is all.
    let mut other_sockets = datagram_types;
    other_sockets.push(argument_rule(0, SeccompCmpOp::Ne, libc::AF_UNIX as u64)?);
    rules.insert(libc::SYS_socket, other_sockets);

    let changing_requests = vec![
        argument_rule(1, SeccompCmpOp::Eq, FS_IOC_SETFLAGS)?,
        argument_rule(1, SeccompCmpOp::Eq, FS_IOC_FSSETXATTR)?,
    ];
    rules.insert(libc::SYS_ioctl, changing_requests);
    Ok(rules)
}

/// Matches where the low 32 bits of the argument at `index` compare so with `value`.
fn argument_rule(index: u8, test: SeccompCmpOp, value: u64) -> Result<SeccompRule, BackendError> {
    let condition = SeccompCondition::new(index, SeccompCmpArgLen::Dword, test, value)?;
    SeccompRule::new(vec![condition])
}

/// Makes the calls that match `rules` return `error` without being made.
fn install(rules: Rules, error: c_int) -> Result<(), seccompiler::Error> {
    let architecture = std::env::consts::ARCH.try_into()?;
    let on_match = SeccompAction::Errno(error as u32);
    let filter = SeccompFilter::new(rules, SeccompAction::Allow, on_match, architecture)?;
    let mut program = refuse_x32_calls();
    program.extend(BpfProgram::try_from(filter)?);
    seccompiler::apply_filter(&program)
}

/// The instructions that go before seccompiler's own.
fn refuse_x32_calls() -> BpfProgram {
    let load_call_number = sock_filter {
        code: (libc::BPF_LD | libc::BPF_W | libc::BPF_ABS) as u16,
        jt: 0,
        jf: 0,
        k: 0,
    };
    let skip_next_unless_x32 = sock_filter {
        code: (libc::BPF_JMP | libc::BPF_JGE | libc::BPF_K) as u16,
        jt: 0,
        jf: 1,
        k: X32_BIT,
    };
    let refuse = sock_filter {
        code: (libc::BPF_RET | libc::BPF_K) as u16,
        jt: 0,
        jf: 0,
        k: libc::SECCOMP_RET_ERRNO | libc::ENOSYS as u32,
    };
    vec![load_call_number, skip_next_unless_x32, refuse]
}
