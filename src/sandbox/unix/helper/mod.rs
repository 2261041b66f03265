//! The helper processes: how they are started, and what the janitor and the keeper do.
//!
//! A helper is this same executable. A variable in its environment gives it its role, which it
//! takes up before `main`. So a program that uses the library needs no set-up call of its own.

mod diagnosis;
mod launch;
mod reaper;
mod stderr;
mod supervisor;
mod watch;

use std::ffi::OsStr;
use std::io;
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use super::ThisKernel;
use super::kernel::Kernel;
use super::wire::{self, CellSetup, Reply};
use crate::files::remove_tree;
use crate::sandbox::sys;

/// The variable that makes a process a keeper.
const KEEPER: &str = "GRADEKIT_INTERNAL_CELL";
/// The variable that makes a process the janitor of the folder that it names.
const JANITOR: &str = "GRADEKIT_INTERNAL_JANITOR";
/// All that a helper keeps of the user's environment: the executable may not load without them.
const LOADER_VARIABLES: [&str; 2] = ["LD_LIBRARY_PATH", "DYLD_FALLBACK_LIBRARY_PATH"];
/// Programs may still write to the scratch folder while their supervisors stop them, so the
/// janitor keeps trying for five seconds.
const REMOVAL_ATTEMPTS: u32 = 50;
const REMOVAL_PAUSE: Duration = Duration::from_millis(100);

/// Starts a cell. Its standard input must be a socket to the grader.
pub fn keeper_command() -> io::Result<Command> {
    helper_command(KEEPER, OsStr::new("1"))
}

/// Starts a janitor, which removes `scratch` when its standard input closes.
pub fn janitor_command(scratch: &Path) -> io::Result<Command> {
    helper_command(JANITOR, scratch.as_os_str())
}

fn helper_command(role: &str, value: &OsStr) -> io::Result<Command> {
    let mut command = Command::new(ThisKernel::own_executable()?);
    command.arg0("gradekit-sandbox");
    command.env_clear().env(role, value);
    for name in LOADER_VARIABLES {
        if let Some(value) = std::env::var_os(name) {
            command.env(name, value);
        }
    }
    // Out of the terminal's process group: Ctrl-C is for the grader to handle.
    command.process_group(0);
    command.stdout(Stdio::null()).stderr(Stdio::null());
    Ok(command)
}

sys::run_before_main!(take_up_role);

/// Runs in every program that links this crate, and returns unless that is a helper.
extern "C" fn take_up_role() {
    if let Some(scratch) = std::env::var_os(JANITOR) {
        janitor(Path::new(&scratch));
        sys::exit(0);
    }
    if std::env::var_os(KEEPER).is_some() {
        match keeper() {
            Ok(()) => sys::exit(0),
            Err(_) => sys::exit(1),
        }
    }
}

fn janitor(scratch: &Path) {
    sys::ignore_termination();
    // Nothing is ever sent, so this returns when the grader ends.
    let _ = io::copy(&mut io::stdin(), &mut io::sink());
    for _ in 0..REMOVAL_ATTEMPTS {
        remove_tree(scratch);
        if !scratch.exists() {
            return;
        }
        std::thread::sleep(REMOVAL_PAUSE);
    }
}

/// Forks the supervisor, and so returns twice: in the supervisor when the grader has closed the
/// cell, and in the keeper when nothing of the cell is left.
fn keeper() -> io::Result<()> {
    // A program gets the descriptors that are sent, and its standard error.
    sys::reset_inheritance(wire::MOST_DESCRIPTORS + 1)?;
    let socket = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    let setup: CellSetup = wire::receive(&socket)?.message;
    let served = match ThisKernel::fork_supervisor(&setup) {
        Ok(None) => supervisor::serve(&setup, &socket),
        Ok(Some(supervisor)) => {
            reaper::wait_for(supervisor)?;
            // Without isolation, a program can kill its supervisor and live on.
            reaper::kill_all(None, |_| {});
            Ok(())
        }
        Err(cause) => Err(cause),
    };
    if let Err(cause) = served {
        wire::send(&socket, &Reply::Failed(cause.to_string()), &[])?;
    }
    Ok(())
}
