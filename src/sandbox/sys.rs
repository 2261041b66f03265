//! All of the crate's `unsafe`: the system calls that no safe wrapper offers.
//!
//! Everything here is called only in helper processes, which have one thread.
#![allow(unsafe_code)]

use std::ffi::{CString, OsString, c_char};
use std::io;
use std::os::fd::{AsRawFd, BorrowedFd, IntoRawFd};
use std::os::unix::ffi::OsStringExt;
use std::time::Duration;

use rustix::process::Pid;

use super::Status;

// A constructor, so that a program that uses the library needs no set-up call in its `main`.
#[used]
#[cfg_attr(
    target_vendor = "apple",
    unsafe(link_section = "__DATA,__mod_init_func,mod_init_funcs")
)]
#[cfg_attr(not(target_vendor = "apple"), unsafe(link_section = ".init_array"))]
static DIVERT_HELPERS: extern "C" fn() = super::helper::divert;

fn check<T: Into<i64> + Copy>(returned: T) -> io::Result<T> {
    if returned.into() < 0 {
        Err(io::Error::last_os_error())
    } else {
        Ok(returned)
    }
}

pub fn exit(code: i32) -> ! {
    // SAFETY: `_exit` has no preconditions.
    unsafe { libc::_exit(code) }
}

/// A list in the form that `execve` takes.
pub struct Strings {
    _owners: Vec<CString>,
    pointers: Vec<*const c_char>,
}

impl Strings {
    pub fn new(strings: impl Iterator<Item = OsString>) -> io::Result<Self> {
        let owners = strings
            .map(|string| CString::new(string.into_vec()))
            .collect::<Result<Vec<_>, _>>()?;
        let pointers = owners
            .iter()
            .map(|string| string.as_ptr())
            .chain([std::ptr::null()])
            .collect();
        Ok(Self {
            _owners: owners,
            pointers,
        })
    }
}

/// Returns only if it fails.
pub fn execute(arguments: &Strings, environment: &Strings) -> io::Error {
    // SAFETY: both lists end in a null pointer and own the strings that they point to.
    unsafe {
        libc::execve(
            arguments.pointers[0],
            arguments.pointers.as_ptr(),
            environment.pointers.as_ptr(),
        )
    };
    io::Error::last_os_error()
}

pub fn duplicate_as(descriptor: BorrowedFd<'_>, number: usize) -> io::Result<()> {
    // SAFETY: `reset_inheritance` reserved the low numbers, so that no owned descriptor is replaced.
    check(unsafe { libc::dup2(descriptor.as_raw_fd(), number as i32) }).map(drop)
}

/// Drops the signal settings, umask and descriptors that came from the user's shell, and keeps
/// the descriptors below `reserved` from being handed out.
pub fn reset_inheritance(reserved: usize) -> io::Result<()> {
    let listed = std::fs::read_dir("/dev/fd").into_iter().flatten().flatten();
    let open: Vec<i32> = listed
        .filter_map(|entry| entry.file_name().to_str()?.parse().ok())
        .collect();
    // SAFETY: before `main`, nothing in this process owns a descriptor or has a signal handler.
    unsafe {
        for number in open.into_iter().filter(|number| *number > 2) {
            libc::close(number);
        }
        for signal in 1..32 {
            libc::signal(signal, libc::SIG_DFL);
        }
        let mut none = std::mem::zeroed();
        libc::sigemptyset(&mut none);
        libc::sigprocmask(libc::SIG_SETMASK, &none, std::ptr::null_mut());
        libc::umask(0o022);
    }
    (3..reserved)
        .try_for_each(|_| std::fs::File::open("/dev/null").map(|file| _ = file.into_raw_fd()))
}

pub fn ignore_termination() {
    for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGHUP] {
        // SAFETY: ignoring a signal installs no handler.
        unsafe { libc::signal(signal, libc::SIG_IGN) };
    }
}

/// Returns the child's id in the parent, and `None` in the child.
pub fn fork() -> io::Result<Option<Pid>> {
    // SAFETY: the process has one thread, so no lock is held in the child.
    check(unsafe { libc::fork() }).map(Pid::from_raw)
}

pub struct Reaped {
    pub pid: Pid,
    pub status: Status,
    /// With that of the children that it waited for.
    pub cpu: Duration,
    pub peak_memory: u64,
}

pub enum Wait {
    Ended(Reaped),
    Running,
    NoChildren,
}

pub fn reap(block: bool) -> Wait {
    const MAXRSS_UNIT: u64 = if cfg!(target_vendor = "apple") {
        1
    } else {
        1024
    };
    let mut status = 0;
    // SAFETY: all zeros is a valid `rusage`, and both pointers are to live locals.
    let (returned, usage) = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        (
            check(libc::wait4(
                -1,
                &mut status,
                if block { 0 } else { libc::WNOHANG },
                &mut usage,
            )),
            usage,
        )
    };
    let pid = match returned.map(Pid::from_raw) {
        Ok(Some(pid)) => pid,
        Err(cause) if cause.kind() != io::ErrorKind::Interrupted => return Wait::NoChildren,
        _ => return Wait::Running,
    };
    let duration =
        |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    Wait::Ended(Reaped {
        pid,
        status: if libc::WIFSIGNALED(status) {
            Status::Signaled(libc::WTERMSIG(status))
        } else {
            Status::Exited(libc::WEXITSTATUS(status))
        },
        cpu: duration(usage.ru_utime) + duration(usage.ru_stime),
        peak_memory: usage.ru_maxrss as u64 * MAXRSS_UNIT,
    })
}

/// Runs `child` in a new process, which exits if `child` returns.
#[cfg(not(all(target_os = "linux", not(portable_sandbox))))]
pub fn spawn(child: &mut dyn FnMut()) -> io::Result<Pid> {
    Ok(fork()?.unwrap_or_else(|| {
        child();
        exit(127)
    }))
}

#[cfg(all(target_os = "linux", not(portable_sandbox)))]
pub use linux::*;

#[cfg(all(target_os = "linux", not(portable_sandbox)))]
mod linux {
    use std::ffi::c_void;
    use std::mem::MaybeUninit;
    use std::path::Path;

    use super::*;

    /// Runs `child` in a new process, which exits if `child` returns. As with `vfork`, it borrows
    /// our memory until it executes a program, which spares copying the page tables.
    pub fn spawn(mut child: &mut dyn FnMut()) -> io::Result<Pid> {
        extern "C" fn enter(child: *mut c_void) -> i32 {
            // SAFETY: this is the pointer made below, and the parent sleeps while it is in use.
            unsafe { (*child.cast::<&mut dyn FnMut()>())() };
            exit(127)
        }
        let mut stack = [MaybeUninit::<u128>::uninit(); 2048];
        let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
        // SAFETY: with CLONE_VFORK, `stack` and `child` outlive the child's use of them.
        let pid = check(unsafe {
            libc::clone(
                enter,
                stack.as_mut_ptr_range().end.cast(),
                flags,
                (&raw mut child).cast(),
            )
        })?;
        Pid::from_raw(pid).ok_or(io::ErrorKind::Other.into())
    }

    /// [`fork`], with the child as the first process of new namespaces.
    pub fn fork_into(namespaces: i32) -> io::Result<Option<Pid>> {
        let flags = (namespaces | libc::SIGCHLD) as libc::c_ulong;
        // SAFETY: without a stack, `clone` is `fork`; the process has one thread.
        check(unsafe { libc::syscall(libc::SYS_clone, flags, 0_usize, 0_usize, 0_usize, 0_usize) })
            .map(|pid| Pid::from_raw(pid as i32))
    }

    /// Makes the mounts at and under `path` read-only, or only the one at `path` writable.
    pub fn set_read_only(path: &Path, read_only: bool) -> io::Result<()> {
        let path = CString::new(path.as_os_str().as_encoded_bytes())?;
        let (attributes, flags): ([u64; 4], _) = match read_only {
            true => (
                [libc::MOUNT_ATTR_RDONLY | libc::MOUNT_ATTR_NOSUID, 0, 0, 0],
                libc::AT_RECURSIVE,
            ),
            false => ([0, libc::MOUNT_ATTR_RDONLY, 0, 0], 0),
        };
        let (at, size) = (libc::AT_FDCWD, size_of_val(&attributes));
        // SAFETY: `attributes` has the layout of `struct mount_attr`, and both pointers are live.
        check(unsafe {
            libc::syscall(
                libc::SYS_mount_setattr,
                at,
                path.as_ptr(),
                flags,
                attributes.as_ptr(),
                size,
            )
        })
        .map(drop)
    }

    /// Unmaps the pages of a range that holds a file's unchanged content. They return when used.
    pub fn release_code(range: &std::ops::Range<usize>) {
        // SAFETY: such pages are read from the file again, so no memory changes its value.
        unsafe { libc::madvise(range.start as *mut c_void, range.len(), libc::MADV_DONTNEED) };
    }

    /// Makes a range a mapping of its own, by giving it other advice than its neighbours.
    pub fn set_apart(range: &std::ops::Range<usize>) {
        // SAFETY: this advice changes only how far the kernel reads ahead.
        unsafe { libc::madvise(range.start as *mut c_void, range.len(), libc::MADV_RANDOM) };
    }

    pub fn own_peak_memory() -> u64 {
        // SAFETY: all zeros is a valid `rusage`, and the pointer is to a live local.
        unsafe {
            let mut usage: libc::rusage = std::mem::zeroed();
            libc::getrusage(libc::RUSAGE_SELF, &mut usage);
            usage.ru_maxrss as u64 * 1024
        }
    }

    /// Asks for the shortest time slice, with which a process that wakes takes a busy core at once
    /// (from Linux 6.12 on). Its children get the usual one.
    pub fn wake_promptly() {
        const SHORTEST_SLICE_NS: u64 = 100_000;
        // SAFETY: all zeros is a valid `sched_attr`, and the pointers are to that live local.
        unsafe {
            let mut own: libc::sched_attr = std::mem::zeroed();
            let known = libc::syscall(
                libc::SYS_sched_getattr,
                0,
                &raw mut own,
                size_of_val(&own),
                0,
            ) == 0;
            if known && own.sched_policy == libc::SCHED_OTHER as u32 {
                (own.sched_runtime, own.sched_flags) =
                    (SHORTEST_SLICE_NS, libc::SCHED_FLAG_RESET_ON_FORK as u64);
                libc::syscall(libc::SYS_sched_setattr, 0, &raw const own, 0);
            }
        }
    }

    /// The version of Landlock that the kernel offers, or 0.
    pub fn landlock_version() -> i64 {
        // SAFETY: with this flag the call reads no memory and only returns a number.
        check(unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, 0_usize, 0_usize, 1_u32) })
            .map_or(0, Into::into)
    }

    /// The `landlock` crate would consume the rules, which serve many programs.
    pub fn enter_landlock(rules: BorrowedFd<'_>) -> io::Result<()> {
        // SAFETY: the call takes no pointers.
        check(unsafe { libc::syscall(libc::SYS_landlock_restrict_self, rules.as_raw_fd(), 0_u32) })
            .map(drop)
    }

    /// The CPU time of a process's own threads, finer than `/proc` gives it.
    pub fn cpu_time(pid: i32) -> Option<Duration> {
        // SAFETY: all zeros is a valid `timespec`, and both pointers are to live locals.
        unsafe {
            let (mut clock, mut time) = (0, std::mem::zeroed::<libc::timespec>());
            let found = libc::clock_getcpuclockid(pid, &mut clock) == 0
                && libc::clock_gettime(clock, &mut time) == 0;
            found.then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
        }
    }

    /// Signals every other process of our PID namespace, and does nothing unless we are its first.
    pub fn signal_namespace(signal: i32) -> bool {
        // SAFETY: the call takes no pointers.
        rustix::process::getpid().is_init() && (unsafe { libc::kill(-1, signal) }, true).1
    }
}
