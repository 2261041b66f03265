//! Finding this process's descendants in `/proc`, and reading the files there. A process can end
//! at any moment, so whatever cannot be read is passed over.

use std::fs;
use std::ops::Range;
use std::path::Path;

use rustix::process::{Pid, Signal, getpid, kill_process};

use crate::files::readable_entries;
use crate::sandbox::sys;

/// One file of a process.
pub fn read(pid: i32, file: &str) -> Option<String> {
    let bytes = fs::read(format!("/proc/{pid}/{file}")).ok()?;
    // A program chooses its own name, which need not be text.
    Some(String::from_utf8_lossy(&bytes).into_owned())
}

/// One file of each thread of a process.
pub fn read_threads(pid: i32, file: &str) -> impl Iterator<Item = String> {
    numbered_entries(&format!("/proc/{pid}/task"))
        .filter_map(move |thread| read(pid, &format!("task/{thread}/{file}")))
}

fn numbered_entries(folder: &str) -> impl Iterator<Item = i32> + use<> {
    readable_entries(Path::new(folder)).filter_map(|entry| entry.file_name().to_str()?.parse().ok())
}

/// The ids of this process's children, their children and so on.
pub fn descendants() -> Vec<i32> {
    let own = getpid();
    // Every other process of a namespace descends from its first.
    if own.is_init() {
        return numbered_entries("/proc").filter(|pid| *pid != 1).collect();
    }
    let mut found = children(own.as_raw_pid());
    let mut next = 0;
    while let Some(&parent) = found.get(next) {
        found.extend(children(parent));
        next += 1;
    }
    found
}

fn children(parent: i32) -> Vec<i32> {
    let mut found = Vec::new();
    for list in read_threads(parent, "children") {
        found.extend(list.split_whitespace().flat_map(str::parse::<i32>));
    }
    found
}

/// Sends `signal` to every descendant; in a namespace, to all at once.
pub fn signal_descendants(signal: Signal) {
    if sys::linux::signal_namespace(signal) {
        return;
    }
    for pid in descendants().into_iter().filter_map(Pid::from_raw) {
        let _ = kill_process(pid, signal);
    }
}

/// The bytes in the first line of `text` that starts with `label`, such as `Pss:   12 kB`.
pub fn labelled_bytes(text: &str, label: &str) -> Option<u64> {
    let value = text.lines().find_map(|line| line.strip_prefix(label))?;
    let kilobytes: u64 = value.split_whitespace().next()?.parse().ok()?;
    Some(kilobytes * 1024)
}

/// The addresses in a line of `maps`, such as `7f10-7f20 r-xp …`.
pub fn address_range(line: &str) -> Option<Range<usize>> {
    let (start, end) = line.split(' ').next()?.split_once('-')?;
    let start = usize::from_str_radix(start, 16).ok()?;
    let end = usize::from_str_radix(end, 16).ok()?;
    Some(start..end)
}
