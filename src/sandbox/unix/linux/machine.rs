//! What the machine as a whole has to offer.

use std::collections::HashSet;
use std::fs;

use rustix::thread::CpuSet;

use super::procfs;

/// Free memory, within the control group's limit where there is one.
pub fn available_memory() -> Option<u64> {
    let meminfo = fs::read_to_string("/proc/meminfo").ok()?;
    let mut available = procfs::labelled_bytes(&meminfo, "MemAvailable:")?;
    let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    for limit in groups.lines().filter_map(memory_limit_of_group) {
        available = available.min(limit);
    }
    Some(available)
}

/// The limit of the group in one line of `/proc/self/cgroup`, which reads `id:controller:path`.
fn memory_limit_of_group(line: &str) -> Option<u64> {
    let (_id, rest) = line.split_once(':')?;
    let (controller, path) = rest.split_once(':')?;
    let file = match controller {
        // Version 2 of control groups names no controller.
        "" => format!("/sys/fs/cgroup{path}/memory.max"),
        "memory" => format!("/sys/fs/cgroup/memory{path}/memory.limit_in_bytes"),
        _ => return None,
    };
    fs::read_to_string(file).ok()?.trim().parse().ok()
}

/// The cores that we may use, with the hardware threads of one core counted once.
pub fn physical_cores() -> Option<usize> {
    let allowed = rustix::thread::sched_getaffinity(None).ok()?;
    // The threads of one core have the same list of siblings.
    let mut cores = HashSet::new();
    for cpu in 0..CpuSet::MAX_CPU {
        if allowed.is_set(cpu) {
            let siblings =
                format!("/sys/devices/system/cpu/cpu{cpu}/topology/thread_siblings_list");
            cores.insert(fs::read(siblings).ok()?);
        }
    }
    Some(cores.len())
}

/// The processes and threads of all users.
pub fn running_tasks() -> Option<u64> {
    // In `0.20 0.18 0.12 1/80 11206`, there are 80.
    let load = fs::read_to_string("/proc/loadavg").ok()?;
    let (_, after_slash) = load.split_once('/')?;
    after_slash.split(' ').next()?.parse().ok()
}
