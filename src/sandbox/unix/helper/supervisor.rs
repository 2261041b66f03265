//! The supervisor: it confines itself once, and then runs one program after the other.

use std::ffi::OsString;
use std::io::{self, Read};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::time::Instant;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{FileType, fstat};

use super::diagnosis::{Surroundings, diagnose};
use super::launch::Launcher;
use super::reaper;
use super::stderr::{Capture, StderrPipe};
use super::watch::Watch;
use crate::files::{file_name, size_under};
use crate::model::{Isolation, Limits};
use crate::sandbox::backend::{Backend, Finished};
use crate::sandbox::disturbance::{Ceiling, Resource};
use crate::sandbox::execution::Breach;
use crate::sandbox::sys::{self, Wait};
use crate::sandbox::unix::folders::Folders;
use crate::sandbox::unix::kernel::Kernel;
use crate::sandbox::unix::wire::{self, CellSetup, Received, Reply, Request};
use crate::sandbox::unix::{ThisKernel, Unix, ceilings};

/// Sets the cell up, and answers the grader until it closes the socket.
pub fn serve(setup: &CellSetup, socket: &UnixStream) -> io::Result<()> {
    let supervisor = Supervisor::set_up(setup, socket)?;
    if setup.level == Isolation::Full {
        let working_folder = supervisor.folders.working().as_fd();
        wire::send(socket, &Reply::Ready, &[working_folder])?;
    } else {
        wire::send(socket, &Reply::Ready, &[])?;
    }

    while let Ok(Received {
        message,
        descriptors,
    }) = wire::receive(socket)
    {
        let reply = match message {
            Request::Run { command, limits } => {
                Reply::Finished(supervisor.run(&command, &limits, descriptors)?)
            }
            // These two crossed with the end of the program.
            Request::Stop(_) => continue,
            Request::AskIfReading => Reply::Reading(false),
        };
        wire::send(socket, &reply, &[])?;
    }
    Ok(())
}

struct Supervisor<'a> {
    setup: &'a CellSetup,
    ceilings: Vec<Ceiling>,
    socket: &'a UnixStream,
    /// Gets a byte for each SIGCHLD.
    child_signals: UnixStream,
    stderr: StderrPipe,
    folders: Folders,
    launcher: Launcher,
}

/// What woke the supervisor. With none of these, it was the clock.
struct Events {
    child_ended: bool,
    wrote_stderr: bool,
    has_request: bool,
}

impl<'a> Supervisor<'a> {
    fn set_up(setup: &'a CellSetup, socket: &'a UnixStream) -> io::Result<Self> {
        // Away from the terminal, which a program could otherwise type into.
        rustix::process::setsid()?;
        let (child_signals, signal_writer) = UnixStream::pair()?;
        child_signals.set_nonblocking(true)?;
        signal_hook::low_level::pipe::register(libc::SIGCHLD, signal_writer)?;
        let stderr = StderrPipe::new()?;
        let confined = ThisKernel::confine(setup)?;
        Ok(Self {
            setup,
            ceilings: ceilings::inherited(),
            socket,
            child_signals,
            stderr,
            folders: confined.folders,

            launcher: Launcher::new(setup, confined.for_each_program)?,
        })
    }

    /// One run, from its start until nothing of it is left. `descriptors` are the program's
    /// standard input, its standard output and its other files.
    fn run(
        &self,
        command: &[OsString],
        limits: &Limits,
        mut descriptors: Vec<OwnedFd>,
    ) -> io::Result<Finished> {
        let mut stderr = self.stderr.capture(self.setup.keeps_long_stderr)?;
        let mut inherited: Vec<_> = descriptors.iter().map(AsFd::as_fd).collect();
        inherited.insert(2, self.stderr.writer());

        let started = Instant::now();
        let pid = self
            .launcher
            .start(command, limits, &inherited)
            .map_err(|cause| {
                let name = file_name(Path::new(&command[0]));
                let cure = match cause.kind() {
                    io::ErrorKind::WouldBlock => "; is `ulimit -u` too low?",
                    _ => "",
                };
                io::Error::other(format!("cannot start {name}: {cause}{cure}"))
            })?;
        // Our copy of a pipe would hide from the grader that the program has closed it.
        let stdout = unless_pipe(descriptors.remove(1));
        let stdout = stdout.as_ref().map(AsFd::as_fd);
        let mut watch = Watch::new(pid, started, limits, stdout, self.host_folder());
        let watched = self.watch_until_end(&mut watch, &mut stderr);
        let wall = started.elapsed();
        // Also where watching failed: no process may outlive its run.
        reaper::kill_all(Some(pid), |reaped| watch.record(&reaped));

        let is_clean = self.folders.are_untouched();
        let wrote_to_disk = !is_clean || !Unix::keeps_stream_in_memory(limits.output);
        let surroundings = Surroundings {
            level: self.setup.level,
            ceilings: &self.ceilings,
            free_disk: if wrote_to_disk {
                watch.measure_disk()
            } else {
                None
            },
            folder_bytes: if !is_clean && self.may_cut_files(limits) {
                size_under(Path::new(&self.setup.working_folder))
            } else {
                0
            },
        };
        let mut execution = watch.into_execution(watched?, wall);
        execution.stderr = stderr.finish();
        execution.used_disk = !is_clean && self.host_folder().is_some();
        execution.disturbance = diagnose(&execution, limits, &surroundings);
        Ok(Finished {
            execution,
            is_clean,
        })
    }

    /// The cell's folder, where it lies on the machine's disk and so has no size of its own.
    fn host_folder(&self) -> Option<&Path> {
        (self.setup.level != Isolation::Full).then_some(Path::new(&self.setup.folder))
    }

    /// Whether the user's own limit on the size of a file is lower than ours.
    fn may_cut_files(&self, limits: &Limits) -> bool {
        let mut ceilings = self.ceilings.iter();
        ceilings.any(|it| it.on == Resource::FileSize && ceilings::is_too_low(*it, limits))
    }

    /// Returns `None` when the program has ended, or the reason why it must be stopped.
    fn watch_until_end(
        &self,
        watch: &mut Watch<'_>,
        stderr: &mut Capture<'_>,
    ) -> io::Result<Option<Breach>> {
        loop {
            let events = self.wait_for_events(watch.next_look());
            watch.tick();
            if events.child_ended {
                self.reap_ended_children(watch);
                if watch.has_ended() {
                    return Ok(None);
                }
            }
            if events.wrote_stderr {
                stderr.drain_some();
            }
            if events.has_request {
                // An error here means that the grader is gone.
                if let Request::Stop(reason) = wire::receive(self.socket)?.message {
                    return Ok(Some(watch.excuse_starvation(reason)));
                }
                // The only other request during a run.
                wire::send(self.socket, &Reply::Reading(watch.is_reading()), &[])?;
            }
            if Instant::now() >= watch.next_look()
                && let Some(breach) = watch.look()
            {
                return Ok(Some(breach));
            }
        }
    }

    fn wait_for_events(&self, deadline: Instant) -> Events {
        let sources = [
            self.child_signals.as_fd(),
            self.stderr.reader(),
            self.socket.as_fd(),
        ];
        let mut sources = sources.map(|source| PollFd::from_borrowed_fd(source, PollFlags::IN));
        let timeout = Timespec::try_from(deadline.saturating_duration_since(Instant::now())).ok();
        let was_interrupted = poll(&mut sources, timeout.as_ref()).is_err();
        let [signalled, wrote_stderr, has_request] =
            sources.map(|source| !source.revents().is_empty());
        Events {
            // SIGCHLD is the only signal that we handle.
            child_ended: signalled || was_interrupted,
            wrote_stderr,
            has_request,
        }
    }

    fn reap_ended_children(&self, watch: &mut Watch<'_>) {
        // The bytes only wake us, and any that are left over wake us once more.
        let _ = (&self.child_signals).read(&mut [0; 256]);
        while let Wait::Ended(reaped) = sys::try_reap() {
            watch.record(&reaped);
        }
    }
}

/// Closes `descriptor` if it is a pipe.
fn unless_pipe(descriptor: OwnedFd) -> Option<OwnedFd> {
    match fstat(&descriptor).map(|it| FileType::from_raw_mode(it.st_mode)) {
        Ok(FileType::Fifo) => None,
        _ => Some(descriptor),
    }
}
