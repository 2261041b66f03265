//! What `/proc` tells about the descendants of this process.

use std::collections::HashMap;
use std::fs;
use std::time::Duration;

use rustix::process::{Pid, Signal, getpid, kill_process};

use crate::sandbox::execution::Usage;
use crate::sandbox::sys;

fn read(pid: i32, file: &str) -> Option<String> {
    // A program chooses its own name, which need not be text.
    fs::read(format!("/proc/{pid}/{file}"))
        .ok()
        .map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
}

fn numbered(folder: &str) -> impl Iterator<Item = i32> + use<> {
    fs::read_dir(folder)
        .into_iter()
        .flatten()
        .filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok())
}

/// One file of each thread of a process.
fn read_threads(pid: i32, file: &str) -> impl Iterator<Item = String> {
    numbered(&format!("/proc/{pid}/task"))
        .filter_map(move |thread| read(pid, &format!("task/{thread}/{file}")))
}

fn descendants() -> Vec<i32> {
    if getpid().is_init() {
        return numbered("/proc").filter(|pid| *pid != 1).collect();
    }
    let mut found = vec![getpid().as_raw_pid()];
    let mut next = 0;
    while let Some(&parent) = found.get(next) {
        next += 1;
        for children in read_threads(parent, "children") {
            found.extend(children.split_whitespace().flat_map(str::parse::<i32>));
        }
    }
    found.split_off(1)
}

pub fn signal_descendants(signal: Signal) {
    if !sys::signal_namespace(signal.as_raw()) {
        descendants()
            .into_iter()
            .filter_map(Pid::from_raw)
            .for_each(|pid| _ = kill_process(pid, signal));
    }
}

/// The bytes in a line such as `Pss:   12 kB`.
pub fn kilobytes(text: &str, label: &str) -> Option<u64> {
    let value = text.lines().find_map(|line| line.strip_prefix(label))?;
    Some(value.split_whitespace().next()?.parse::<u64>().ok()? * 1024)
}

pub fn system_tasks() -> Option<u64> {
    fs::read_to_string("/proc/loadavg")
        .ok()?
        .split_once('/')?
        .1
        .split(' ')
        .next()?
        .parse()
        .ok()
}

struct Process {
    pid: i32,
    parent: i32,
    children_cpu: Duration,
    threads: u64,
    address_space: u64,
    resident: u64,
}

impl Process {
    fn find(pid: i32) -> Option<Self> {
        let stat = read(pid, "stat")?;
        let fields: Vec<_> = stat.rsplit_once(") ")?.1.split(' ').collect();
        // Numbered as in proc_pid_stat(5).
        let field = |number: usize| fields.get(number - 3)?.parse::<u64>().ok();
        let ticks = field(16)? + field(17)?;
        let (threads, mut resident) = (field(20)?, field(24)? * rustix::param::page_size() as u64);
        if resident == 0 && threads > 1 {
            // The first thread has ended, and only the others show the memory.
            resident = read_threads(pid, "status")
                .find_map(|status| kilobytes(&status, "VmRSS:"))
                .unwrap_or(0);
        }
        Some(Self {
            pid,
            parent: field(4)? as i32,
            children_cpu: Duration::from_millis(
                ticks * 1000 / rustix::param::clock_ticks_per_second(),
            ),
            threads,
            address_space: field(23)?,
            resident,
        })
    }

    /// Its share of the pages that it has in common with others.
    fn proportional(&self) -> u64 {
        let share =
            |text: String| Some(kilobytes(&text, "Pss_Anon:")? + kilobytes(&text, "Pss_Shmem:")?);
        read(self.pid, "smaps_rollup")
            .and_then(share)
            .unwrap_or(self.resident)
    }
}

#[derive(Default)]
pub struct Meter {
    /// Of every process ever seen: one whose parent ignores SIGCHLD leaves no other trace.
    own_cpu: HashMap<i32, Duration>,
    last_memory: u64,
    peak: u64,
}

impl Meter {
    pub fn measure(&mut self, reaped_cpu: Duration, memory_limit: u64) -> Usage {
        let processes: Vec<_> = descendants()
            .into_iter()
            .filter_map(Process::find)
            .collect();
        let mut cpu = reaped_cpu;
        for process in &processes {
            if let Some(own) = sys::cpu_time(process.pid) {
                self.own_cpu.insert(process.pid, own);
                cpu += own + process.children_cpu;
            }
        }
        let resident = processes.iter().map(|process| process.resident).sum();
        let largest = processes
            .iter()
            .map(|process| process.resident)
            .max()
            .unwrap_or(0);
        let mut memory = largest;
        // Counting shared pages once is slow, so it is done only where it can change the result.
        if resident > self.peak.min(memory_limit) && resident > largest + largest / 25 {
            let shares = processes.iter().map(Process::proportional).sum();
            // Between `vfork` and `exec`, parent and child each show all of their one memory.
            let mirrors = |child: &Process| {
                processes
                    .iter()
                    .any(|it| it.pid == child.parent && it.address_space == child.address_space)
            };
            let before = std::mem::replace(&mut self.last_memory, shares);
            memory = largest.max(if processes.iter().any(mirrors) {
                before.min(shares)
            } else {
                shares
            });
        } else {
            self.last_memory = largest;
        }
        self.peak = self.peak.max(memory);
        let tasks = processes.iter().map(|process| process.threads).sum();
        Usage {
            cpu: cpu.max(self.own_cpu.values().sum()),
            memory,
            resident,
            tasks,
        }
    }

    /// The longest that one of the program's threads was ready to run and had no core.
    pub fn waited(&self) -> Duration {
        let statistics = descendants()
            .into_iter()
            .flat_map(|pid| read_threads(pid, "schedstat"));
        Duration::from_nanos(
            statistics
                .filter_map(|line| line.split(' ').nth(1)?.parse().ok())
                .max()
                .unwrap_or(0),
        )
    }
}

/// Stops the program, and returns the resident size of its largest stack.
pub fn freeze_and_measure_stack() -> u64 {
    signal_descendants(Signal::STOP);
    let mut largest = 0;
    for maps in descendants()
        .into_iter()
        .filter_map(|pid| read(pid, "smaps"))
    {
        // A thread's stack has no name, but lies right above a small guard.
        let (mut guard_end, mut is_stack) = (None, false);
        for line in maps.lines() {
            if let Some(resident) = kilobytes(line, "Rss:") {
                largest = if is_stack {
                    largest.max(resident)
                } else {
                    largest
                };
            } else if let Some((start, end)) = address_range(line) {
                is_stack = line.ends_with("[stack]") || guard_end == Some(start);
                guard_end = (line.contains(" ---p ") && end - start <= 64 * 1024).then_some(end);
            }
        }
    }
    largest
}

pub fn address_range(line: &str) -> Option<(u64, u64)> {
    let (start, end) = line.split(' ').next()?.split_once('-')?;
    u64::from_str_radix(start, 16)
        .ok()
        .zip(u64::from_str_radix(end, 16).ok())
}

/// Whether the program waits for input. Unless it plainly runs or sleeps, it is taken to.
pub fn is_reading() -> bool {
    let calls: Vec<_> = descendants()
        .into_iter()
        .flat_map(|pid| read_threads(pid, "syscall"))
        .collect();
    let any_in = |starts: &[String]| {
        calls
            .iter()
            .any(|call| starts.iter().any(|start| call.starts_with(start)))
    };
    let on_first = |call: libc::c_long| format!("{call} 0x0 ");
    let busy = [
        "running".into(),
        format!("{} ", libc::SYS_nanosleep),
        format!("{} ", libc::SYS_clock_nanosleep),
        on_first(libc::SYS_pselect6),
    ];
    any_in(&[on_first(libc::SYS_read), on_first(libc::SYS_readv)]) || !any_in(&busy)
}
