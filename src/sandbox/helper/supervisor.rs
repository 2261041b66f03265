//! Watching one program after the other, and holding each to its limits.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::fs::MetadataExt;
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::time::{Duration, Instant, SystemTime};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, Signal, kill_process_group};

use super::launch::Launcher;
use super::stderr::{Capture, Pipe};
use crate::files::size_under;
use crate::model::{Isolation, Limits};
use crate::sandbox::platform::{self, Footprint, Meter};
use crate::sandbox::sys::{self, Reaped, Wait};
use crate::sandbox::wire::{self, Plan, Reply, Request};
use crate::sandbox::{Breach, Execution, FOLDER_BYTES, MOST_TASKS, Status};

const SHORTEST_PAUSE: Duration = Duration::from_micros(500);
const LONGEST_PAUSE: Duration = Duration::from_millis(10);
/// Faster than a program can take memory, in bytes a second.
const FASTEST_GROWTH: f64 = 6e9;
const FOLDER_CHECK: Duration = Duration::from_millis(40);
/// Waiting for a core extends the wall limit, up to this many times.
const MOST_STARVATION: u32 = 20;

pub fn serve(plan: &Plan, socket: &UnixStream) -> io::Result<()> {
    // Away from the terminal, which a program could otherwise type into.
    rustix::process::setsid()?;
    let (child_ended, signal_writer) = UnixStream::pair()?;
    child_ended.set_nonblocking(true)?;
    signal_hook::low_level::pipe::register(libc::SIGCHLD, signal_writer)?;
    let (footprint, stderr) = (Footprint::new(), Pipe::new()?);
    let folders = Folders::new(&platform::build_file_system(plan)?)?;
    let launcher = Launcher::new(plan, footprint, platform::confine(plan)?)?;
    let handle = (plan.level == Isolation::Full).then(|| folders.handles[1].as_fd());
    wire::send(socket, &Reply::Ready, handle.as_slice())?;

    let supervisor = Supervisor {
        plan,
        socket,
        child_ended,
        launcher,
        stderr,
    };
    while let Ok((request, descriptors)) = wire::receive(socket) {
        let reply = match request {
            Request::Run { command, limits } => {
                let execution = supervisor.run(&command, &limits, descriptors)?;
                let clean = folders.are_untouched();
                let used_disk = !clean && plan.level != Isolation::Full;
                Reply::Finished {
                    execution: Execution {
                        used_disk,
                        ..execution
                    },
                    clean,
                }
            }
            // Both crossed with the end of the program.
            Request::Stop(_) => continue,
            Request::AskIfReading => Reply::Reading(false),
        };
        wire::send(socket, &reply, &[])?;
    }
    Ok(())
}

struct Supervisor<'a> {
    plan: &'a Plan,
    socket: &'a UnixStream,
    child_ended: UnixStream,
    launcher: Launcher,
    stderr: Pipe,
}

/// One program, from its start to its end.
struct Watch<'a> {
    limits: &'a Limits,
    pid: Pid,
    started: Instant,
    meter: Meter,
    next_folder_check: Duration,
    /// Of the processes that have ended.
    reaped_cpu: Duration,
    status: Option<Status>,
    execution: Execution,
}

impl Supervisor<'_> {
    fn run(
        &self,
        command: &[OsString],
        limits: &Limits,
        descriptors: Vec<OwnedFd>,
    ) -> io::Result<Execution> {
        let mut stderr = self.stderr.capture()?;
        let mut inherited: Vec<_> = descriptors.iter().map(AsFd::as_fd).collect();
        inherited.insert(2, self.stderr.writer.as_fd());
        let started = Instant::now();
        let pid = self
            .launcher
            .start(command, limits, &inherited)
            .map_err(|cause| {
                io::Error::other(format!(
                    "cannot start {}: {cause}",
                    crate::files::file_name(Path::new(&command[0]))
                ))
            })?;
        let mut watch = Watch {
            limits,
            pid,
            started,
            meter: Meter::default(),
            next_folder_check: FOLDER_CHECK,
            reaped_cpu: Duration::ZERO,
            status: None,
            execution: Execution::default(),
        };
        let output_bytes =
            || rustix::fs::fstat(&descriptors[1]).map_or(0, |file| file.st_size as u64);
        let watched = self.watch(&mut watch, &mut stderr, output_bytes);
        watch.execution.wall = started.elapsed();
        kill_all(Some(pid), |reaped| watch.record(reaped));
        let breach = watched?;
        let Watch {
            execution,
            reaped_cpu,
            status,
            ..
        } = watch;
        let (cpu, status) = (
            execution.cpu.max(reaped_cpu),
            status.unwrap_or(Status::Signaled(libc::SIGKILL)),
        );
        Ok(Execution {
            status,
            breach,
            cpu,
            output_bytes: output_bytes(),
            stderr: stderr.finish(),
            ..execution
        })
    }

    /// Returns when the program has ended or must be stopped.
    fn watch(
        &self,
        watch: &mut Watch<'_>,
        stderr: &mut Capture<'_>,
        output_bytes: impl Fn() -> u64,
    ) -> io::Result<Option<Breach>> {
        let mut next_look = watch.started + watch.pause(0);
        loop {
            let sources = [
                self.child_ended.as_fd(),
                self.stderr.reader.as_fd(),
                self.socket.as_fd(),
            ];
            let mut sources = sources.map(|source| PollFd::from_borrowed_fd(source, PollFlags::IN));
            let timeout =
                Timespec::try_from(next_look.saturating_duration_since(Instant::now())).ok();
            let interrupted = poll(&mut sources, timeout.as_ref()).is_err();
            let [child_ended, wrote_stderr, has_request] =
                sources.map(|source| !source.revents().is_empty());
            if child_ended || interrupted {
                let _ = (&self.child_ended).read(&mut [0; 256]);
                while let Wait::Ended(reaped) = sys::reap(false) {
                    watch.record(reaped);
                }
                if watch.status.is_some() {
                    return Ok(None);
                }
            }
            if wrote_stderr {
                stderr.drain_some();
            }
            if has_request {
                // An error here means that the grader is gone.
                match wire::receive(self.socket)?.0 {
                    Request::Stop(Breach::Wall)
                        if watch.meter.waited() > watch.started.elapsed() / 4 =>
                    {
                        return Ok(Some(Breach::Starved));
                    }
                    Request::Stop(reason) => return Ok(Some(reason)),
                    _ => wire::send(self.socket, &Reply::Reading(platform::is_reading()), &[])?,
                }
            }
            if Instant::now() >= next_look {
                match watch.look(self.plan, output_bytes()) {
                    Ok(pause) => next_look = Instant::now() + pause,
                    Err(breach) => return Ok(Some(breach)),
                }
            }
        }
    }
}

impl Watch<'_> {
    fn record(&mut self, reaped: Reaped) {
        self.reaped_cpu += reaped.cpu;
        self.execution.memory = self.execution.memory.max(reaped.peak_memory);
        if reaped.pid == self.pid {
            self.status = Some(reaped.status);
        }
    }

    /// The nearer the memory limit, the sooner the next look.
    fn pause(&self, resident: u64) -> Duration {
        let headroom = (self.limits.memory + self.limits.memory / 10).saturating_sub(resident);
        Duration::from_secs_f64(headroom as f64 / FASTEST_GROWTH)
            .clamp(SHORTEST_PAUSE, LONGEST_PAUSE)
    }

    /// Checks every limit, and returns how long the next look can wait.
    fn look(&mut self, plan: &Plan, output_bytes: u64) -> Result<Duration, Breach> {
        let (limits, elapsed) = (self.limits, self.started.elapsed());
        let usage = self.meter.measure(self.reaped_cpu, limits.memory);
        self.execution.cpu = self.execution.cpu.max(usage.cpu);
        self.execution.memory = self.execution.memory.max(usage.memory);
        if self.execution.memory > limits.memory {
            self.execution.deep_stack = platform::freeze_and_measure_stack() > limits.memory / 2;
            return Err(Breach::Memory);
        }
        if self.execution.cpu > limits.stop_time() {
            return Err(Breach::Time);
        }
        if output_bytes > limits.output {
            return Err(Breach::Output);
        }
        if usage.tasks > MOST_TASKS {
            return Err(Breach::Tasks);
        }
        if elapsed > limits.wall() && elapsed > limits.wall() + self.meter.waited() {
            return Err(Breach::Wall);
        }
        if elapsed > limits.wall() * MOST_STARVATION {
            return Err(Breach::Starved);
        }
        // At `full` the folder is a file system of that size.
        if plan.level != Isolation::Full && elapsed > self.next_folder_check {
            self.next_folder_check = elapsed + FOLDER_CHECK;
            if size_under(Path::new(&plan.folder)) > FOLDER_BYTES {
                return Err(Breach::Folder);
            }
        }
        Ok(self.pause(usage.resident))
    }
}

/// Kills and reaps every descendant of this process.
pub fn kill_all(group: Option<Pid>, mut record: impl FnMut(Reaped)) {
    let mut block = false;
    loop {
        match sys::reap(block) {
            Wait::Ended(reaped) => record(reaped),
            Wait::Running => {
                group.map(|group| kill_process_group(group, Signal::KILL));
                platform::signal_descendants(Signal::KILL);
                block = true;
                continue;
            }
            Wait::NoChildren => break,
        }
        block = false;
    }
    // Where orphans do not come back to us, the process group is all that leads to them.
    if !platform::ADOPTS_ORPHANS {
        group.map(|group| kill_process_group(group, Signal::KILL));
    }
}

/// The two folders that a program can write to, and how they looked when new.
struct Folders {
    handles: [File; 2],
    fresh: Vec<[i64; 5]>,
}

impl Folders {
    fn new(folder: &Path) -> io::Result<Self> {
        let handles = [File::open(folder)?, File::open(folder.join("work"))?];
        // Time stamps are coarse, but any change moves them away from this one.
        handles
            .iter()
            .try_for_each(|handle| handle.set_modified(SystemTime::UNIX_EPOCH))?;
        let mut folders = Self {
            handles,
            fresh: Vec::new(),
        };
        folders.fresh = folders.state();
        Ok(folders)
    }

    fn state(&self) -> Vec<[i64; 5]> {
        let found = self
            .handles
            .iter()
            .filter_map(|handle| handle.metadata().ok());
        found
            .map(|it| {
                [
                    it.mtime(),
                    it.ctime(),
                    it.ctime_nsec(),
                    it.mode().into(),
                    it.size() as i64,
                ]
            })
            .collect()
    }

    fn are_untouched(&self) -> bool {
        self.state() == self.fresh
    }
}
