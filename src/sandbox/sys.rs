//! All of the crate's `unsafe`: the system calls that no safe wrapper offers.
//!
//! Whatever forks or changes the process is called only in helpers, which have one thread.
#![allow(unsafe_code)]

use std::ffi::{CString, OsString, c_char};
use std::fs::File;
use std::io;
use std::os::fd::{AsRawFd, BorrowedFd, IntoRawFd};
use std::os::unix::ffi::OsStringExt;
use std::path::Path;
use std::time::Duration;

use rustix::process::Pid;

#[cfg(all(target_os = "linux", not(portable_sandbox)))]
pub use self::linux::spawn;
use super::execution::Status;
use crate::files::readable_entries;

/// The exit code of a child that could not become its program, as in shells.
const NOT_STARTED: i32 = 127;
/// The signals below this number are those that every Unix has.
const FIRST_REAL_TIME_SIGNAL: i32 = 32;
/// The unit in which the system reports peak memory, in bytes.
const PEAK_MEMORY_UNIT: u64 = if cfg!(target_vendor = "apple") {
    1
} else {
    1024
};

/// Has the loader call an `extern "C" fn()` before `main`, in every program that links this crate.
macro_rules! run_before_main {
    ($function:path) => {
        #[used]
        #[allow(unsafe_code)]
        #[cfg_attr(
            target_vendor = "apple",
            unsafe(link_section = "__DATA,__mod_init_func,mod_init_funcs")
        )]
        #[cfg_attr(not(target_vendor = "apple"), unsafe(link_section = ".init_array"))]
        static BEFORE_MAIN: extern "C" fn() = $function;
    };
}
pub(super) use run_before_main;

/// Turns C's way to fail, a negative number and `errno`, into an error.
fn check<T: Into<i64> + Copy>(returned: T) -> io::Result<T> {
    if returned.into() < 0 {
        Err(io::Error::last_os_error())
    } else {
        Ok(returned)
    }
}

/// Ends the process at once, with none of the clean-up that belongs to `main`.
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
    /// Fails where a string holds a NUL.
    pub fn new(strings: impl Iterator<Item = OsString>) -> io::Result<Self> {
        let owners = strings
            .map(|string| CString::new(string.into_vec()))
            .collect::<Result<Vec<_>, _>>()?;
        let mut pointers: Vec<_> = owners.iter().map(|string| string.as_ptr()).collect();
        pointers.push(std::ptr::null());
        Ok(Self {
            _owners: owners,
            pointers,
        })
    }
}

/// Becomes the program that the first argument names. Returns only if that fails.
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

/// Gives `descriptor` a second number, which must be one that [`reset_inheritance`] reserved.
pub fn duplicate_as(descriptor: BorrowedFd<'_>, number: usize) -> io::Result<()> {
    // SAFETY: the number is reserved, so no owned descriptor is replaced.
    check(unsafe { libc::dup2(descriptor.as_raw_fd(), number as i32) })?;
    Ok(())
}

/// Drops the signal settings, umask and descriptors that came from the user's shell, and keeps
/// the descriptors below `reserved` from being handed out. Must be a helper's first step.
pub fn reset_inheritance(reserved: usize) -> io::Result<()> {
    const STANDARD_STREAMS: usize = 3;
    let open: Vec<usize> = readable_entries(Path::new("/dev/fd"))
        .filter_map(|entry| entry.file_name().to_str()?.parse().ok())
        .collect();
    // SAFETY: before `main`, nothing in this process owns a descriptor or has a signal handler.
    unsafe {
        for number in open {
            if number >= STANDARD_STREAMS {
                libc::close(number as i32);
            }
        }
        for signal in 1..FIRST_REAL_TIME_SIGNAL {
            libc::signal(signal, libc::SIG_DFL);
        }
        let mut none = std::mem::zeroed();
        libc::sigemptyset(&mut none);
        libc::sigprocmask(libc::SIG_SETMASK, &none, std::ptr::null_mut());
        libc::umask(0o022);
    }
    // Each takes the lowest free number, and is never closed.
    for _ in STANDARD_STREAMS..reserved {
        let _ = File::open("/dev/null")?.into_raw_fd();
    }
    Ok(())
}

/// Lets this process outlive Ctrl-C, a request to end and the closing of the terminal.
pub fn ignore_termination() {
    for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGHUP] {
        // SAFETY: ignoring a signal installs no handler.
        unsafe { libc::signal(signal, libc::SIG_IGN) };
    }
}

/// Whether this process is meant to outlive its terminal, as under `nohup`.
pub fn ignores_hang_up() -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and without a new action the call only reads.
    unsafe {
        let mut current: libc::sigaction = std::mem::zeroed();
        libc::sigaction(libc::SIGHUP, std::ptr::null(), &mut current);
        current.sa_sigaction == libc::SIG_IGN
    }
}

/// Returns the child's id in the parent, and `None` in the child.
pub fn fork() -> io::Result<Option<Pid>> {
    // SAFETY: the process has one thread, so no lock is held in the child.
    check(unsafe { libc::fork() }).map(Pid::from_raw)
}

/// Runs `child` in a new process, which exits if `child` returns.
#[cfg(not(all(target_os = "linux", not(portable_sandbox))))]
pub fn spawn(child: &mut dyn FnMut()) -> io::Result<Pid> {
    if let Some(pid) = fork()? {
        return Ok(pid);
    }
    child();
    exit(NOT_STARTED)
}

/// A child that has ended, and what it used together with the children that it waited for.
pub struct Reaped {
    pub pid: Pid,
    pub status: Status,
    pub cpu: Duration,
    pub peak_memory: u64,
}

/// What came of waiting for a child.
pub enum Wait {
    Ended(Reaped),
    /// There are children, and none has ended.
    Running,
    NoChildren,
}

/// Waits until any child ends, or a signal comes.
pub fn reap() -> Wait {
    wait_for_any_child(0)
}

/// Reaps a child that has ended, without waiting.
pub fn try_reap() -> Wait {
    wait_for_any_child(libc::WNOHANG)
}

fn wait_for_any_child(options: i32) -> Wait {
    let mut raw_status = 0;
    // SAFETY: all zeros is a valid `rusage`.
    let mut usage: libc::rusage = unsafe { std::mem::zeroed() };
    // SAFETY: both pointers are to live locals.
    let returned = check(unsafe { libc::wait4(-1, &mut raw_status, options, &mut usage) });
    let pid = match returned.map(Pid::from_raw) {
        Ok(Some(pid)) => pid,
        Ok(None) => return Wait::Running,
        Err(cause) if cause.kind() == io::ErrorKind::Interrupted => return Wait::Running,
        Err(_) => return Wait::NoChildren,
    };
    let status = if libc::WIFSIGNALED(raw_status) {
        Status::Signaled(libc::WTERMSIG(raw_status))
    } else {
        Status::Exited(libc::WEXITSTATUS(raw_status))
    };
    Wait::Ended(Reaped {
        pid,
        status,
        cpu: duration(usage.ru_utime) + duration(usage.ru_stime),
        peak_memory: usage.ru_maxrss as u64 * PEAK_MEMORY_UNIT,
    })
}

fn duration(time: libc::timeval) -> Duration {
    Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000)
}

/// The calls that only Linux has.
#[cfg(all(target_os = "linux", not(portable_sandbox)))]
pub mod linux {
    use std::ffi::{CString, c_void};
    use std::io;
    use std::mem::MaybeUninit;
    use std::ops::Range;
    use std::os::fd::{AsRawFd, BorrowedFd};
    use std::path::Path;
    use std::time::Duration;

    use rustix::process::{Pid, Signal};

    use super::{NOT_STARTED, PEAK_MEMORY_UNIT, check, exit};

    /// Runs `child` in a new process, which exits if `child` returns. As with `vfork`, it borrows
    /// our memory until it executes a program, which spares copying the page tables.
    pub fn spawn(mut child: &mut dyn FnMut()) -> io::Result<Pid> {
        /// The child only makes a few system calls.
        const STACK_BYTES: usize = 32 * 1024;
        extern "C" fn enter(child: *mut c_void) -> i32 {
            // SAFETY: this is the pointer made below, and the parent sleeps while it is in use.
            unsafe { (*child.cast::<&mut dyn FnMut()>())() };
            exit(NOT_STARTED)
        }
        // `u128` gives the alignment that a stack needs. It grows down from its end.
        let mut stack = [MaybeUninit::<u128>::uninit(); STACK_BYTES / size_of::<u128>()];
        let stack_top = stack.as_mut_ptr_range().end.cast();
        let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
        // SAFETY: with CLONE_VFORK, `stack` and `child` outlive the child's use of them.
        let pid = check(unsafe { libc::clone(enter, stack_top, flags, (&raw mut child).cast()) })?;
        Pid::from_raw(pid).ok_or(io::ErrorKind::Other.into())
    }

    /// [`fork`](super::fork), with the child as the first process of new namespaces.
    pub fn fork_into(namespaces: i32) -> io::Result<Option<Pid>> {
        let flags = (namespaces | libc::SIGCHLD) as libc::c_ulong;
        let null = 0_usize;
        // SAFETY: without a stack, `clone` is `fork`; the process has one thread.
        let pid = check(unsafe { libc::syscall(libc::SYS_clone, flags, null, null, null, null) })?;
        Ok(Pid::from_raw(pid as i32))
    }

    /// Makes the mounts at and under `path` read-only, and deaf to set-user-id bits.
    pub fn make_all_read_only(path: &Path) -> io::Result<()> {
        let set = libc::MOUNT_ATTR_RDONLY | libc::MOUNT_ATTR_NOSUID;
        change_mount(path, libc::AT_RECURSIVE, set, 0)
    }

    /// Makes the mount at `path` writable, and none of those under it.
    pub fn make_writable(path: &Path) -> io::Result<()> {
        change_mount(path, 0, 0, libc::MOUNT_ATTR_RDONLY)
    }

    fn change_mount(path: &Path, flags: i32, set: u64, clear: u64) -> io::Result<()> {
        let path = CString::new(path.as_os_str().as_encoded_bytes())?;
        let attributes = libc::mount_attr {
            attr_set: set,
            attr_clr: clear,
            propagation: 0,
            userns_fd: 0,
        };
        // SAFETY: both pointers are to live locals, and the size is that of `attributes`.
        check(unsafe {
            libc::syscall(
                libc::SYS_mount_setattr,
                libc::AT_FDCWD,
                path.as_ptr(),
                flags,
                &raw const attributes,
                size_of_val(&attributes),
            )
        })?;
        Ok(())
    }

    /// Unmaps the pages of a range that holds a file's unchanged content. They return when used.
    pub fn release_code(range: &Range<usize>) {
        // SAFETY: such pages are read from the file again, so no memory changes its value.
        unsafe { libc::madvise(range.start as *mut c_void, range.len(), libc::MADV_DONTNEED) };
    }

    /// Makes a range a mapping of its own, by giving it other advice than its neighbours.
    pub fn set_apart(range: &Range<usize>) {
        // SAFETY: this advice changes only how far the kernel reads ahead.
        unsafe { libc::madvise(range.start as *mut c_void, range.len(), libc::MADV_RANDOM) };
    }

    /// The most bytes that this process has had resident.
    pub fn own_peak_memory() -> u64 {
        // SAFETY: all zeros is a valid `rusage`, and the pointer is to a live local.
        unsafe {
            let mut usage: libc::rusage = std::mem::zeroed();
            libc::getrusage(libc::RUSAGE_SELF, &mut usage);
            usage.ru_maxrss as u64 * PEAK_MEMORY_UNIT
        }
    }

    /// Asks for the shortest time slice, with which a process that wakes takes a busy core at once
    /// (from Linux 6.12 on). Its children get the usual one.
    pub fn wake_promptly() {
        const SHORTEST_SLICE_NS: u64 = 100_000;
        // SAFETY: all zeros is a valid `sched_attr`, and the pointers are to that live local.
        unsafe {
            let mut own: libc::sched_attr = std::mem::zeroed();
            let size = size_of_val(&own);
            let is_known = libc::syscall(libc::SYS_sched_getattr, 0, &raw mut own, size, 0) == 0;
            if is_known && own.sched_policy == libc::SCHED_OTHER as u32 {
                own.sched_runtime = SHORTEST_SLICE_NS;
                own.sched_flags = libc::SCHED_FLAG_RESET_ON_FORK as u64;
                libc::syscall(libc::SYS_sched_setattr, 0, &raw const own, 0);
            }
        }
    }

    /// Gives every program that we start the same addresses on each run, so that one that depends
    /// on them always gets the same verdict. Containers may refuse it.
    pub fn fix_address_layout() {
        const ONLY_ASK: libc::c_ulong = 0xffff_ffff;
        // SAFETY: the calls take no pointers, and take effect at the next `execve`.
        unsafe {
            if let Ok(current) = check(libc::personality(ONLY_ASK)) {
                libc::personality((current | libc::ADDR_NO_RANDOMIZE) as libc::c_ulong);
            }
        }
    }

    /// The version of Landlock that the kernel offers, or 0.
    pub fn landlock_version() -> i64 {
        const ASK_FOR_VERSION: u32 = 1;
        let call = libc::SYS_landlock_create_ruleset;
        // SAFETY: with this flag the call reads no memory and only returns a number.
        let version = check(unsafe { libc::syscall(call, 0_usize, 0_usize, ASK_FOR_VERSION) });
        version.map_or(0, Into::into)
    }

    /// Puts this process under `rules` for good. The `landlock` crate would consume the rules,
    /// which serve many programs.
    pub fn enter_landlock(rules: BorrowedFd<'_>) -> io::Result<()> {
        let call = libc::SYS_landlock_restrict_self;
        // SAFETY: the call takes no pointers.
        check(unsafe { libc::syscall(call, rules.as_raw_fd(), 0_u32) })?;
        Ok(())
    }

    /// The CPU time of a process's own threads, finer than `/proc` gives it.
    pub fn cpu_time(pid: i32) -> Option<Duration> {
        let mut clock = 0;
        // SAFETY: all zeros is a valid `timespec`, and both pointers are to live locals.
        unsafe {
            let mut time: libc::timespec = std::mem::zeroed();
            if libc::clock_getcpuclockid(pid, &mut clock) != 0
                || libc::clock_gettime(clock, &mut time) != 0
            {
                return None;
            }
            Some(Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
        }
    }

    /// Signals every other process of our PID namespace if we are its first, and tells whether we
    /// are. Anywhere else, the same call would reach all of the user's processes.
    pub fn signal_namespace(signal: Signal) -> bool {
        if !rustix::process::getpid().is_init() {
            return false;
        }
        // SAFETY: the call takes no pointers.
        unsafe { libc::kill(-1, signal.as_raw()) };
        true
    }
}
