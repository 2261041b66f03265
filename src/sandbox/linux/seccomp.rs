//! The system calls that a program is refused. They fail with an error and do not kill, because
//! language runtimes try many of them and do without.

use std::collections::BTreeMap;

use libc::*;
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule, sock_filter,
};

use crate::model::Isolation;

#[rustfmt::skip]
const REFUSED: &[c_long] = &[
    // The network, and Unix sockets that have a name.
    SYS_socket, SYS_connect, SYS_bind,
    // Other processes.
    SYS_ptrace, SYS_process_vm_readv, SYS_process_vm_writev, SYS_pidfd_getfd, SYS_process_madvise,
    // Looking starved on purpose, or starving others.
    SYS_setpriority, SYS_sched_setscheduler, SYS_sched_setattr, SYS_sched_setparam, SYS_ioprio_set,
    // Memory that is not resident in any process, and state that outlives a case.
    SYS_memfd_create, SYS_memfd_secret, SYS_shmget, SYS_shmat, SYS_shmctl, SYS_msgget, SYS_msgsnd, SYS_msgrcv,
    SYS_msgctl, SYS_semget, SYS_semop, SYS_semtimedop, SYS_semctl, SYS_mq_open, SYS_mq_unlink, SYS_keyctl,
    SYS_add_key, SYS_request_key,
    // Ways around this filter and Landlock. The arguments of `clone3` cannot be inspected.
    SYS_io_uring_setup, SYS_clone3, SYS_unshare, SYS_setns, SYS_open_by_handle_at, SYS_inotify_add_watch,
    SYS_fanotify_init,
    // Parts of the kernel that no solution needs.
    SYS_bpf, SYS_perf_event_open, SYS_userfaultfd, SYS_mount, SYS_umount2, SYS_pivot_root, SYS_fsopen, SYS_open_tree,
    SYS_mount_setattr, SYS_syslog,
];

/// Landlock does not cover a file's mode, owner, times or attributes, and without namespaces no
/// read-only mount does. These calls report success and do nothing, as compilers make some of them.
#[rustfmt::skip]
const IGNORED_WITHOUT_MOUNTS: &[c_long] = &[
    SYS_fchmod, SYS_fchmodat, SYS_fchown, SYS_fchownat, SYS_utimensat, SYS_setxattr, SYS_lsetxattr, SYS_fsetxattr,
    SYS_removexattr, SYS_lremovexattr, SYS_fremovexattr,
    // fchmodat2, setxattrat, removexattrat and file_setattr, numbered alike on all architectures.
    452, 463, 466, 469,
    #[cfg(target_arch = "x86_64")] SYS_chmod,
    #[cfg(target_arch = "x86_64")] SYS_chown,
    #[cfg(target_arch = "x86_64")] SYS_lchown,
    #[cfg(target_arch = "x86_64")] SYS_utime,
    #[cfg(target_arch = "x86_64")] SYS_utimes,
    #[cfg(target_arch = "x86_64")] SYS_futimesat,
];

// These two change a file through a descriptor that is only open for reading.
const FS_IOC_SETFLAGS: u64 = 0x4008_6602;
const FS_IOC_FSSETXATTR: u64 = 0x401c_5820;

type Rules = BTreeMap<i64, Vec<SeccompRule>>;

pub fn apply(level: Isolation) -> Result<(), seccompiler::Error> {
    let when = |argument, test, value| {
        SeccompRule::new(vec![SeccompCondition::new(
            argument,
            SeccompCmpArgLen::Dword,
            test,
            value,
        )?])
    };
    let is_of_type = |kind: c_int| when(1, SeccompCmpOp::MaskedEq(0xf), kind as u64);
    let is_request = |request: u64| when(1, SeccompCmpOp::Eq, request);
    let mut refused = always(REFUSED);
    refused.extend([
        (
            SYS_clone,
            vec![when(
                0,
                SeccompCmpOp::MaskedEq(CLONE_NEWUSER as u64),
                CLONE_NEWUSER as u64,
            )?],
        ),
        (SYS_prlimit64, vec![when(0, SeccompCmpOp::Ne, 0)?]),
        (SYS_sched_setaffinity, vec![when(0, SeccompCmpOp::Ne, 0)?]),
        // One end of a datagram pair can send to any named socket.
        (
            SYS_socketpair,
            vec![is_of_type(SOCK_DGRAM)?, is_of_type(SOCK_RAW)?],
        ),
        (
            SYS_ioctl,
            vec![is_request(FS_IOC_SETFLAGS)?, is_request(FS_IOC_FSSETXATTR)?],
        ),
    ]);
    install(refused, ENOSYS)?;
    if level == Isolation::Partial {
        install(always(IGNORED_WITHOUT_MOUNTS), 0)?;
    }
    Ok(())
}

fn always(calls: &[c_long]) -> Rules {
    calls.iter().map(|call| (*call, Vec::new())).collect()
}

fn install(rules: Rules, error: c_int) -> Result<(), seccompiler::Error> {
    let architecture = std::env::consts::ARCH.try_into()?;
    let filter = SeccompFilter::new(
        rules,
        SeccompAction::Allow,
        SeccompAction::Errno(error as u32),
        architecture,
    )?;
    // x86-64 offers every call again under a number with this bit, which seccompiler lets through.
    const X32: u32 = 0x4000_0000;
    let mut program = vec![
        sock_filter {
            code: (BPF_LD | BPF_W | BPF_ABS) as u16,
            jt: 0,
            jf: 0,
            k: 0,
        },
        sock_filter {
            code: (BPF_JMP | BPF_JGE | BPF_K) as u16,
            jt: 0,
            jf: 1,
            k: X32,
        },
        sock_filter {
            code: (BPF_RET | BPF_K) as u16,
            jt: 0,
            jf: 0,
            k: SECCOMP_RET_ERRNO | ENOSYS as u32,
        },
    ];
    program.extend(BpfProgram::try_from(filter)?);
    seccompiler::apply_filter(&program)
}
