//! The helper processes. They are this same executable, diverted before `main`.
//!
//! A cell is two of them. The *keeper* stays outside the confinement and cleans up. Its child,
//! the *supervisor*, confines itself and then starts and watches one program after the other.

mod launch;
mod stderr;
mod supervisor;

use std::io;
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use rustix::process::{WaitOptions, waitpid};

use super::wire::{self, Plan, Reply};
use super::{platform, sys};
use crate::files::remove_tree;

const CELL: &str = "GRADEKIT_INTERNAL_CELL";
const JANITOR: &str = "GRADEKIT_INTERNAL_JANITOR";

pub fn cell_command() -> io::Result<Command> {
    command(CELL, Path::new("1"))
}

pub fn janitor_command(scratch: &Path) -> io::Result<Command> {
    command(JANITOR, scratch)
}

fn command(role: &str, value: &Path) -> io::Result<Command> {
    use std::os::unix::process::CommandExt;
    let mut command = Command::new(platform::own_executable()?);
    let loader = std::env::vars_os()
        .filter(|(name, _)| name == "LD_LIBRARY_PATH" || name == "DYLD_FALLBACK_LIBRARY_PATH");
    command
        .arg0("gradekit-sandbox")
        .env_clear()
        .envs(loader)
        .env(role, value);
    // Out of the terminal's process group: Ctrl-C is for the grader to handle.
    command
        .process_group(0)
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    Ok(command)
}

/// Runs before `main` in every program that links this crate, and returns unless it is a helper.
pub extern "C" fn divert() {
    if let Some(scratch) = std::env::var_os(JANITOR) {
        janitor(Path::new(&scratch));
        sys::exit(0);
    }
    if std::env::var_os(CELL).is_some() {
        sys::exit(i32::from(keeper().is_err()));
    }
}

fn janitor(scratch: &Path) {
    sys::ignore_termination();
    let _ = io::copy(&mut io::stdin(), &mut io::sink());
    // Programs may still be writing there while their helpers stop them.
    for _ in 0..50 {
        remove_tree(scratch);
        if !scratch.exists() {
            return;
        }
        std::thread::sleep(Duration::from_millis(100));
    }
}

fn keeper() -> io::Result<()> {
    sys::reset_inheritance(wire::MOST_DESCRIPTORS + 1)?;
    let socket = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    let (plan, _): (Plan, _) = wire::receive(&socket)?;
    let served = match platform::fork_supervisor(&plan) {
        Ok(None) => supervisor::serve(&plan, &socket),
        Ok(Some(supervisor)) => {
            rustix::io::retry_on_intr(|| waitpid(Some(supervisor), WaitOptions::empty()))?;
            // Without isolation, a program can kill its supervisor.
            supervisor::kill_all(None, |_| {});
            Ok(())
        }
        Err(cause) => Err(cause),
    };
    served.or_else(|cause| wire::send(&socket, &Reply::Failed(cause.to_string()), &[]))
}
