//! Linux and macOS.

use std::fs::{self, DirBuilder, File, Metadata, OpenOptions, Permissions};
use std::io;
use std::os::unix::fs::{DirBuilderExt, FileExt, MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use rustix::time::{ClockId, clock_gettime};

use super::Stamp;

/// Where temporary files can go if the user's own folder for them is of no use.
pub const SPARE_TEMPORARY_FOLDERS: [&str; 2] = ["/var/tmp", "/tmp"];

/// What will tell later whether this file has changed.
pub fn stamp(file: &Metadata) -> Stamp {
    let nanoseconds =
        |seconds: i64, rest: i64| i128::from(seconds) * 1_000_000_000 + i128::from(rest);
    Stamp {
        size: file.len(),
        modified: nanoseconds(file.mtime(), file.mtime_nsec()),
        changed: nanoseconds(file.ctime(), file.ctime_nsec()),
    }
}

/// The CPU time that the calling thread has used so far.
pub fn thread_cpu_time() -> Duration {
    Duration::try_from(clock_gettime(ClockId::ThreadCPUTime)).unwrap_or_default()
}

/// The permissions that `chmod` writes as `mode`.
pub fn permissions(mode: u32) -> Permissions {
    Permissions::from_mode(mode)
}

/// Gives a file or folder exactly this mode, whatever the umask.
pub fn set_mode(path: &Path, mode: u32) -> io::Result<()> {
    fs::set_permissions(path, permissions(mode))
}

/// Creates a file that must not exist yet, with at most this mode.
pub fn create_new(path: &Path, mode: u32) -> io::Result<File> {
    OpenOptions::new()
        .write(true)
        .create_new(true)
        .mode(mode)
        .open(path)
}

/// Makes a folder and those above it, for the user alone.
pub fn create_private_folder(path: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(path)
}

/// Reads without moving the file's position, so that several readers can share one file.
pub fn read_exact_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<()> {
    file.read_exact_at(buffer, offset)
}

/// Makes Ctrl-C or a request to end raise `flag`. If it is raised already, the process ends at
/// once with `exit_code`.
pub fn raise_on_interrupt(flag: &Arc<AtomicBool>, exit_code: i32) -> io::Result<()> {
    for signal in [libc::SIGINT, libc::SIGTERM] {
        signal_hook::flag::register_conditional_shutdown(signal, exit_code, flag.clone())?;
        signal_hook::flag::register(signal, flag.clone())?;
    }
    Ok(())
}

/// Makes the closing of the terminal raise `flag`. That can be announced twice, so a second time
/// changes nothing.
pub fn raise_on_hang_up(flag: &Arc<AtomicBool>) -> io::Result<()> {
    signal_hook::flag::register(libc::SIGHUP, flag.clone())?;
    Ok(())
}

/// Makes a write past `ulimit -f` an error to report. Otherwise it ends the process.
pub fn survive_large_files() -> io::Result<()> {
    signal_hook::flag::register(libc::SIGXFSZ, Arc::default())?;
    Ok(())
}

/// Whether a program in `folder`, which must be ours alone, can be started. On a `noexec` mount
/// none can.
pub fn can_run_programs_in(folder: &Path) -> io::Result<bool> {
    let path = folder.join("probe");
    create_new(&path, 0o700)?.set_permissions(permissions(0o700))?;
    let can_run = rustix::fs::access(&path, rustix::fs::Access::EXEC_OK).is_ok();
    fs::remove_file(path)?;
    Ok(can_run)
}

/// Links to whatever our own standard output and error are redirected to, where there are such.
pub fn own_output_paths() -> [&'static Path; 2] {
    ["/proc/self/fd/1", "/proc/self/fd/2"].map(Path::new)
}

/// Whether `signal` ends a process that touched memory that it may not.
pub fn is_bad_memory_access(signal: i32) -> bool {
    signal == libc::SIGSEGV
}

/// Whether `signal` is one by which a person or the kernel ends a process.
pub fn is_kill(signal: i32) -> bool {
    matches!(
        signal,
        libc::SIGKILL | libc::SIGTERM | libc::SIGINT | libc::SIGHUP
    )
}

/// Whether `signal` ends a process that made a forbidden system call.
pub fn is_trap(signal: i32) -> bool {
    signal == libc::SIGSYS
}

/// Makes `name` a symbolic link to `target`.
pub fn link(target: &Path, name: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, name)
}

/// A name such as `SIGSEGV`, or else the signal's number.
pub fn signal_name(signal: i32) -> String {
    match signal_hook::low_level::signal_name(signal) {
        Some(name) => name.to_owned(),
        None => format!("signal {signal}"),
    }
}

/// Why a program is usually ended by `signal`, in words for its author.
pub fn usual_cause(signal: i32) -> &'static str {
    match signal {
        libc::SIGSEGV => {
            "a bad memory access, such as an index out of range, a null pointer or endless recursion"
        }
        libc::SIGABRT => {
            "it aborted, as after a failed assertion, an uncaught exception or a damaged heap"
        }
        libc::SIGFPE => "an integer division by zero",
        libc::SIGBUS => "a bad memory access",
        libc::SIGILL | libc::SIGTRAP => {
            "an illegal instruction, often from a function that ends without its `return`"
        }
        libc::SIGPIPE => "it wrote to a pipe that nobody reads",
        libc::SIGXFSZ => "it wrote a file that is too large",
        _ => "the program sent that signal itself, or set a timer that did",
    }
}
