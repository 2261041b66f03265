//! Faults of the machine, which never cost a mark. Signals go only to descendants of a gradekit
//! that the test started.

mod ceilings;
mod injection;
mod programs;
mod signals;

use std::fs;
use std::process::{Child, Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};

use crate::support::*;

const LEVELS: [&str; 2] = ["auto", "partial"];

/// A process and all that descend from it, parents first.
fn tree_of(root: &Child) -> Vec<i32> {
    let mut found = vec![root.id() as i32];
    let mut next = 0;
    while let Some(&parent) = found.get(next) {
        for thread in fs::read_dir(format!("/proc/{parent}/task"))
            .into_iter()
            .flatten()
            .flatten()
        {
            let children = fs::read_to_string(thread.path().join("children")).unwrap_or_default();
            found.extend(children.split_whitespace().flat_map(str::parse::<i32>));
        }
        next += 1;
    }
    found
}

/// The descendants whose command line holds `word`.
fn descendants_named(root: &Child, word: &str) -> Vec<i32> {
    let mut found = tree_of(root).split_off(1);
    found.retain(|pid| {
        fs::read_to_string(format!("/proc/{pid}/cmdline")).is_ok_and(|line| line.contains(word))
    });
    found
}

/// A process may have ended meanwhile.
fn signal_all(processes: &[i32], signal: Signal) {
    for pid in processes {
        let _ = kill_process(Pid::from_raw(*pid).unwrap(), signal);
    }
}

fn start_quietly(mut command: Command) -> Child {
    command.stdout(Stdio::null()).stderr(Stdio::null());
    command.spawn().unwrap()
}

fn is_running(child: &mut Child) -> bool {
    child.try_wait().unwrap().is_none()
}

/// `gradekit ARGUMENTS`, after the shell command `first`.
fn after(place: &Place, first: &str, arguments: &str) -> Command {
    let mut shell = place.program("bash".as_ref(), "-c");
    shell.arg(format!(
        "{first} && exec {} {arguments}",
        place.binary().display()
    ));
    shell
}

/// The same, where `small` is a file system with these mount options that only it sees.
fn with_mount(place: &Place, options: &str, first: &str, arguments: &str) -> Command {
    let mount = format!("mkdir -p small && mount -t tmpfs -o {options} none small");
    let flags = if is_root() { "-m sh -c" } else { "-rm sh -c" };
    let mut unshare = place.program("unshare".as_ref(), flags);
    unshare.arg(format!(
        "{mount} && {first} && TMPDIR=$PWD/small exec {GRADEKIT} {arguments}"
    ));
    unshare
}

fn can_mount() -> bool {
    isolates() && installed(&["unshare", "mount"])
}
