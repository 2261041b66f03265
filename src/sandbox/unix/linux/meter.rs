//! What a running program uses, as `/proc` tells it.

use std::collections::HashMap;
use std::time::Duration;

use libc::c_long;
use rustix::param::{clock_ticks_per_second, page_size};
use rustix::process::Signal;

use super::procfs::{self, descendants, labelled_bytes, read_threads};
use crate::sandbox::sys;
use crate::sandbox::unix::kernel::{Meter, Usage};

/// Where the other processes hold less than this part of the largest one's memory, the largest
/// stands for all.
const NEGLIGIBLE_PART: u64 = 25;
/// An inaccessible mapping up to this size is taken for the guard below a thread's stack.
const LARGEST_GUARD: usize = 64 * 1024;

/// The meter of one run.
#[derive(Default)]
pub struct ProcMeter {
    /// Of every process ever seen: one whose parent ignores SIGCHLD leaves no other trace.
    own_cpu: HashMap<i32, Duration>,
    /// What the look before this one counted.
    previous_memory: u64,
    peak_memory: u64,
}

impl Meter for ProcMeter {
    fn measure(&mut self, reaped_cpu: Duration, memory_limit: u64) -> Usage {
        let processes: Vec<_> = descendants()
            .into_iter()
            .filter_map(Process::find)
            .collect();
        let resident = processes.iter().map(|process| process.resident).sum();
        let cpu = self.cpu(&processes, reaped_cpu);
        let memory = self.memory(&processes, resident, memory_limit);
        self.peak_memory = self.peak_memory.max(memory);
        Usage {
            cpu,
            memory,
            resident,
            tasks: processes.iter().map(|process| process.threads).sum(),
            is_stopped: processes.iter().any(|process| process.is_stopped),
        }
    }

    fn time_without_core(&self) -> Duration {
        // The second number of `schedstat` is the nanoseconds that a thread waited for a core.
        let longest = read_every_thread("schedstat")
            .filter_map(|line| line.split(' ').nth(1)?.parse().ok())
            .max();
        Duration::from_nanos(longest.unwrap_or(0))
    }

    fn freeze_and_measure_stack(&self) -> u64 {
        procfs::signal_descendants(Signal::STOP);
        descendants()
            .into_iter()
            .filter_map(|pid| procfs::read(pid, "smaps"))
            .map(|smaps| largest_stack(&smaps))
            .max()
            .unwrap_or(0)
    }

    fn is_reading(&self) -> bool {
        let calls: Vec<_> = read_every_thread("syscall").collect();
        waits_for_input(&calls)
    }
}

impl ProcMeter {
    /// The CPU time so far. Each of two ways to add it up can miss some, so the larger holds.
    fn cpu(&mut self, processes: &[Process], reaped_cpu: Duration) -> Duration {
        let mut with_reaped = reaped_cpu;
        for process in processes {
            if let Some(own) = sys::linux::cpu_time(process.pid) {
                self.own_cpu.insert(process.pid, own);
                with_reaped += own + process.children_cpu;
            }
        }
        let ever_seen = self.own_cpu.values().sum();
        with_reaped.max(ever_seen)
    }

    /// What the processes certainly hold together. `resident` is the sum of what each holds.
    fn memory(&mut self, processes: &[Process], resident: u64, limit: u64) -> u64 {
        let sizes = processes.iter().map(|process| process.resident);
        let largest = sizes.max().unwrap_or(0);
        // Counting shared pages once is slow, so it is done only where it can change the result.
        let may_be_a_record = resident > self.peak_memory.min(limit);
        let others_matter = resident > largest + largest / NEGLIGIBLE_PART;
        if !may_be_a_record || !others_matter {
            self.previous_memory = largest;
            return largest;
        }

        let shares = processes.iter().map(Process::proportional_share).sum();
        let previous = std::mem::replace(&mut self.previous_memory, shares);
        // Shares are read one after the other while processes fork and end, and between `vfork` and
        // `exec` two show the same memory. So only what two looks in a row have seen is believed.
        largest.max(shares.min(previous))
    }
}

/// One process at one moment.
struct Process {
    pid: i32,
    is_stopped: bool,

    /// Of the children that it has reaped.
    children_cpu: Duration,
    threads: u64,

    resident: u64,
}

impl Process {
    // The fields of `stat`, numbered as in proc_pid_stat(5).
    const FIRST_AFTER_NAME: usize = 3;
    const STATE: usize = 3;
    const CHILDREN_USER_TICKS: usize = 16;
    const CHILDREN_SYSTEM_TICKS: usize = 17;
    const THREADS: usize = 20;

    const RESIDENT_PAGES: usize = 24;

    fn find(pid: i32) -> Option<Self> {
        let stat = procfs::read(pid, "stat")?;
        // The name is in parentheses, and may hold anything.
        let (_, after_name) = stat.rsplit_once(") ")?;
        let fields: Vec<_> = after_name.split(' ').collect();
        let field = |number: usize| -> Option<u64> {
            fields.get(number - Self::FIRST_AFTER_NAME)?.parse().ok()
        };

        let ticks = field(Self::CHILDREN_USER_TICKS)? + field(Self::CHILDREN_SYSTEM_TICKS)?;
        let threads = field(Self::THREADS)?;
        let mut resident = field(Self::RESIDENT_PAGES)? * page_size() as u64;
        if resident == 0 && threads > 1 {
            // The first thread has ended, and only the others show the memory.
            resident = read_threads(pid, "status")
                .find_map(|status| labelled_bytes(&status, "VmRSS:"))
                .unwrap_or(0);
        }
        Some(Self {
            pid,
            is_stopped: fields.get(Self::STATE - Self::FIRST_AFTER_NAME) == Some(&"T"),
            children_cpu: Duration::from_millis(ticks * 1000 / clock_ticks_per_second()),
            threads,

            resident,
        })
    }

    /// Its memory, with each page divided among the processes that share it.
    fn proportional_share(&self) -> u64 {
        if let Some(rollup) = procfs::read(self.pid, "smaps_rollup")
            && let Some(anonymous) = labelled_bytes(&rollup, "Pss_Anon:")
            && let Some(shared) = labelled_bytes(&rollup, "Pss_Shmem:")
        {
            return anonymous + shared;
        }
        // One that has ended since it was found has left its pages to the others.
        Self::find(self.pid).map_or(0, |now| now.resident)
    }
}

/// One file of each thread of the program.
fn read_every_thread(file: &str) -> impl Iterator<Item = String> {
    descendants()
        .into_iter()
        .flat_map(|pid| read_threads(pid, file))
}

/// The resident bytes of the largest stack in a process's `smaps`.
fn largest_stack(smaps: &str) -> u64 {
    let mut largest = 0;
    let mut is_stack = false;
    let mut end_of_guard = None;
    for line in smaps.lines() {
        if let Some(resident) = labelled_bytes(line, "Rss:") {
            if is_stack {
                largest = largest.max(resident);
            }
        } else if let Some(mapping) = procfs::address_range(line) {
            // A thread's stack has no name, but lies right above a small guard.
            is_stack = line.ends_with("[stack]") || end_of_guard == Some(mapping.start);
            let is_guard = line.contains(" ---p ") && mapping.len() <= LARGEST_GUARD;
            end_of_guard = is_guard.then_some(mapping.end);
        }
    }
    largest
}

/// What one thread does.
#[derive(PartialEq)]
enum Activity {
    ReadsInput,
    RunsOrSleeps,
    Unknown,
}

impl Activity {
    /// `call` is a thread's `syscall` file: `running`, or the number of a call and its arguments.
    fn of(call: &str) -> Self {
        if call.starts_with("running") {
            return Self::RunsOrSleeps;
        }
        let mut words = call.split(' ');
        let number = words.next().and_then(|word| word.parse::<c_long>().ok());
        let first_argument_is_zero = words.next() == Some("0x0");
        match number {
            Some(libc::SYS_read | libc::SYS_readv) if first_argument_is_zero => Self::ReadsInput,
            Some(libc::SYS_nanosleep | libc::SYS_clock_nanosleep) => Self::RunsOrSleeps,
            // Waiting for no descriptor at all is a way to sleep.
            Some(libc::SYS_pselect6) if first_argument_is_zero => Self::RunsOrSleeps,
            _ => Self::Unknown,
        }
    }
}

/// Whether a program whose threads are in these calls is taken to wait for its standard input.
fn waits_for_input(calls: &[String]) -> bool {
    let threads: Vec<_> = calls.iter().map(|call| Activity::of(call)).collect();
    threads.contains(&Activity::ReadsInput) || !threads.contains(&Activity::RunsOrSleeps)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stack_is_named_so_or_lies_right_above_a_small_guard() {
        let heap = "100000-200000 rw-p 0 00:00 0 [heap]\nRss: 900 kB\n";
        let named = "700000-800000 rw-p 0 00:00 0 [stack]\nRss: 8 kB\n";
        let guard = "2ff000-300000 ---p 0 00:00 0\nRss: 0 kB\n";
        let reserve = "200000-300000 ---p 0 00:00 0\nRss: 0 kB\n";
        let unnamed = "300000-400000 rw-p 0 00:00 0\nRss: 64 kB\n";
        for (mappings, kilobytes) in [
            (vec![heap, named], 8),
            (vec![guard, unnamed, named], 64),
            (vec![reserve, unnamed, named], 8),
            (vec![heap], 0),
        ] {
            let found = largest_stack(&mappings.concat());
            assert_eq!(found, kilobytes * 1024, "{mappings:?}");
        }
    }

    #[test]
    fn a_program_waits_for_input_unless_it_plainly_runs_or_sleeps() {
        let running = "running\n";
        let reads_input = &*format!("{} 0x0 0x7ffc 0x1000\n", libc::SYS_read);
        let reads_a_file = &*format!("{} 0x3 0x7ffc 0x1000\n", libc::SYS_read);
        let sleeps = &*format!("{} 0x1 0x0 0x7ffc\n", libc::SYS_clock_nanosleep);
        let waits_for_a_lock = &*format!("{} 0x7ffc 0x80 0x0\n", libc::SYS_futex);
        for (threads, expected) in [
            (vec![reads_input], true),
            (vec![running, reads_input], true),
            (vec![waits_for_a_lock], true),
            (vec![running, reads_a_file], false),
            (vec![sleeps, waits_for_a_lock], false),
        ] {
            let calls: Vec<_> = threads.into_iter().map(String::from).collect();
            assert_eq!(waits_for_input(&calls), expected, "{calls:?}");
        }
    }
}
