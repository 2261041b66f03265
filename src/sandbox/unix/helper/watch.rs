//! Holding one running program to its limits, and keeping count of what it uses.

use std::os::fd::BorrowedFd;
use std::path::Path;
use std::time::{Duration, Instant};

use rustix::process::Pid;

use crate::files::size_under;
use crate::model::Limits;
use crate::sandbox::backend::Backend;
use crate::sandbox::execution::{Breach, Execution, Status};
use crate::sandbox::sys::Reaped;
use crate::sandbox::unix::kernel::{Kernel, Meter, Usage};
use crate::sandbox::unix::{ThisKernel, Unix};
use crate::sandbox::{Disturbance, FOLDER_BYTES, MOST_TASKS, PauseClock};

/// Looks that come sooner than this would take the core from the program.
const SHORTEST_PAUSE: Duration = Duration::from_micros(500);
/// How long a program can be past its time or output limit unnoticed.
const LONGEST_PAUSE: Duration = Duration::from_millis(10);
/// Faster than a program can take memory, in bytes a second.
const FASTEST_GROWTH: f64 = 6e9;
/// Walking the program's folder costs more than a look, so it is done less often.
const FOLDER_CHECK: Duration = Duration::from_millis(40);
/// Waiting for a core extends the wall limit, up to this many times.
const MOST_STARVATION: u32 = 20;

/// One program, from its start to its end.
pub struct Watch<'a> {
    /// Its first process, whose end is the program's end.
    pid: Pid,
    started: Instant,
    limits: &'a Limits,
    /// Its standard output, unless that is a pipe, whose bytes the grader counts.
    stdout: Option<BorrowedFd<'a>>,
    /// The folder to keep within [`FOLDER_BYTES`], unless its file system does that.
    host_folder: Option<&'a Path>,
    meter: Option<Box<dyn Meter>>,
    next_look: Instant,
    next_folder_check: Instant,
    pauses: PauseClock,

    /// `None` until the first process has been reaped.
    status: Option<Status>,
    /// Of the processes that have been reaped.
    reaped_cpu: Duration,
    /// The most that a look has seen.
    measured_cpu: Duration,
    peak_memory: u64,
    deep_stack: bool,
    /// A look found it stopped by a signal.
    was_stopped: bool,
    /// The least room seen on the disk of `host_folder`. Others may fill it and empty it again.
    least_free_disk: Option<u64>,
}

impl<'a> Watch<'a> {
    pub fn new(
        pid: Pid,
        started: Instant,
        limits: &'a Limits,
        stdout: Option<BorrowedFd<'a>>,
        host_folder: Option<&'a Path>,
    ) -> Self {
        Self {
            pid,
            started,
            limits,
            stdout,
            host_folder,
            meter: ThisKernel::meter(),
            next_look: started + pause_between_looks(limits.memory, 0),
            next_folder_check: started + FOLDER_CHECK,
            pauses: PauseClock::since(started),
            status: None,
            reaped_cpu: Duration::ZERO,
            measured_cpu: Duration::ZERO,
            peak_memory: 0,
            deep_stack: false,
            was_stopped: false,
            least_free_disk: host_folder.and_then(Unix::free_disk),
        }
    }

    /// To be called whenever the supervisor wakes, so that a pause shows.
    pub fn tick(&mut self) {
        self.pauses.tick();
    }

    /// Counts a process that has ended.
    pub fn record(&mut self, reaped: &Reaped) {
        self.reaped_cpu += reaped.cpu;
        self.peak_memory = self.peak_memory.max(reaped.peak_memory);
        if reaped.pid == self.pid {
            self.status = Some(reaped.status);
        }
    }

    pub fn has_ended(&self) -> bool {
        self.status.is_some()
    }

    /// Whether the program waits for input. Without a meter, it is taken to.
    pub fn is_reading(&self) -> bool {
        self.meter.as_ref().is_none_or(|meter| meter.is_reading())
    }

    /// The breach to report where the grader stops the program for `reason`. The grader's clock
    /// knows nothing of waiting for a core, so a program that did for a quarter of its time was
    /// starved rather than slow.
    pub fn excuse_starvation(&self, reason: Breach) -> Breach {
        if reason == Breach::Wall && self.time_without_core() > self.started.elapsed() / 4 {
            Breach::Starved
        } else {
            reason
        }
    }

    /// When [`Watch::look`] is due.
    pub fn next_look(&self) -> Instant {
        self.next_look
    }

    /// Measures the program, and returns the first limit that it has broken.
    pub fn look(&mut self) -> Option<Breach> {
        let limits = self.limits;
        let output_bytes = self.output_bytes();
        let now = Instant::now();
        let elapsed = now - self.started;
        let usage = self.measure();
        self.measure_disk();

        if self.peak_memory > limits.memory {
            if let Some(meter) = &self.meter {
                self.deep_stack = meter.freeze_and_measure_stack() > limits.memory / 2;
            }
            return Some(Breach::Memory);
        }
        if self.measured_cpu > limits.stop_time() {
            return Some(Breach::Time);
        }
        if output_bytes > limits.output {
            return Some(Breach::Output);
        }
        if usage.tasks > MOST_TASKS {
            return Some(Breach::Tasks);
        }
        // The first test spares the cost of the second.
        if elapsed > limits.wall() && elapsed > limits.wall() + self.time_without_core() {
            return Some(Breach::Wall);
        }
        if elapsed > limits.wall() * MOST_STARVATION {
            return Some(Breach::Starved);
        }
        if let Some(folder) = self.host_folder
            && now > self.next_folder_check
        {
            self.next_folder_check = now + FOLDER_CHECK;
            if size_under(folder) > FOLDER_BYTES {
                return Some(Breach::Folder);
            }
        }
        self.next_look = Instant::now() + pause_between_looks(limits.memory, usage.resident);
        None
    }

    /// The least room that the disk of its folder had up to now, where that is the machine's.
    pub fn measure_disk(&mut self) -> Option<u64> {
        let free = Unix::free_disk(self.host_folder?)?;
        self.least_free_disk = Some(free.min(self.least_free_disk.unwrap_or(free)));
        self.least_free_disk
    }

    /// What was seen of the run, once all its processes have been recorded.
    pub fn into_execution(self, breach: Option<Breach>, wall: Duration) -> Execution {
        let output_bytes = self.output_bytes();
        let stop = self
            .was_stopped
            .then_some(Disturbance::Signalled(libc::SIGSTOP));
        Execution {
            disturbance: self.pauses.disturbance().or(stop),
            status: self.status.unwrap_or(Status::Signaled(libc::SIGKILL)),
            breach,
            cpu: self.measured_cpu.max(self.reaped_cpu),
            wall,
            memory: self.peak_memory,
            deep_stack: self.deep_stack,
            output_bytes,
            ..Execution::default()
        }
    }

    /// Takes the present usage into the peaks. Without a meter, only ended processes are known.
    fn measure(&mut self) -> Usage {
        let usage = match &mut self.meter {
            Some(meter) => meter.measure(self.reaped_cpu, self.limits.memory),
            None => Usage {
                cpu: self.reaped_cpu,
                ..Usage::default()
            },
        };
        self.measured_cpu = self.measured_cpu.max(usage.cpu);
        self.peak_memory = self.peak_memory.max(usage.memory);
        self.was_stopped |= usage.is_stopped;
        usage
    }

    fn time_without_core(&self) -> Duration {
        match &self.meter {
            Some(meter) => meter.time_without_core(),
            None => Duration::ZERO,
        }
    }

    fn output_bytes(&self) -> u64 {
        let file = self.stdout.and_then(|it| rustix::fs::fstat(it).ok());
        file.map_or(0, |file| file.st_size as u64)
    }
}

/// The time in which a program that holds `resident` bytes cannot get more than a tenth past its
/// memory limit. So the nearer the limit, the sooner the next look.
fn pause_between_looks(memory_limit: u64, resident: u64) -> Duration {
    let headroom = (memory_limit + memory_limit / 10).saturating_sub(resident);
    Duration::from_secs_f64(headroom as f64 / FASTEST_GROWTH).clamp(SHORTEST_PAUSE, LONGEST_PAUSE)
}
