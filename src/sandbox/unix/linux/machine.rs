//! What the machine as a whole has to offer.

use std::collections::HashSet;
use std::fs;

use rustix::thread::CpuSet;

use super::procfs;
use std::path::Path;

/// Free memory, within the control group's limit where there is one.
pub fn available_memory() -> Option<u64> {
    let meminfo = fs::read_to_string("/proc/meminfo").ok()?;
    let mut available = procfs::labelled_bytes(&meminfo, "MemAvailable:")?;
    let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    for limit in groups
        .lines()
        .filter_map(|line| memory_limit_of_group(line, Path::new("/sys/fs/cgroup")))
    {
        available = available.min(limit);
    }
    Some(available)
}

/// The lowest limit on the group in one line of `/proc/self/cgroup`, which reads
/// `id:controllers:path`. The groups above it count too. In a container the path may not exist,
/// and the container's own group is the root of the `mount`.
fn memory_limit_of_group(line: &str, mount: &Path) -> Option<u64> {
    let (_id, rest) = line.split_once(':')?;
    let (controllers, path) = rest.split_once(':')?;
    // Version 2 of control groups names no controller.
    let file = if controllers.is_empty() {
        "memory.max"
    } else if controllers.split(',').any(|name| name == "memory") {
        "memory.limit_in_bytes"
    } else {
        return None;
    };
    let root = mount.join(controllers);
    let groups = Path::new(path.trim_start_matches('/')).ancestors();
    groups
        .filter_map(|group| fs::read_to_string(root.join(group).join(file)).ok())
        .filter_map(|limit| limit.trim().parse().ok())
        .min()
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lowest_limit_from_a_group_up_to_the_mount_holds() {
        let mount = tempfile::tempdir().unwrap();
        for (file, limit) in [
            ("memory/memory.limit_in_bytes", "500\n"),
            ("job/memory.max", "700\n"),
            ("job/step/memory.max", "max\n"),
        ] {
            let path = mount.path().join(file);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, limit).unwrap();
        }
        for (line, limit) in [
            ("4:memory:/docker/0123", Some(500)),
            ("0::/job/step", Some(700)),
            ("0::/", None),
            ("3:cpu,cpuacct:/job", None),
        ] {
            assert_eq!(memory_limit_of_group(line, mount.path()), limit, "{line}");
        }
    }
}
