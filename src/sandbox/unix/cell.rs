//! The grader's end of one cell: a socket to its supervisor.

use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::net::Shutdown;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::pipes::UnixPipes;
use super::wire::{self, Received, Reply, Request};
use crate::error::{Context, Error, Result};
use crate::model::Limits;
use crate::sandbox::backend::{Awaited, BackendCell, Finished};
use crate::sandbox::execution::Breach;
use crate::sandbox::scratch::Folder;

/// Dropping it closes the socket, at which the helpers end.
#[derive(Debug)]
pub struct UnixCell {
    socket: UnixStream,
    working_folder: PathBuf,
    /// Keeps `working_folder` valid, where that leads through a descriptor.
    working_folder_handle: Option<OwnedFd>,
    /// Removed with the cell. There is none where the cell has a file system of its own.
    _host_folder: Option<Folder>,
    /// The end of the run, where it overtook the answer to a question.
    early_reply: Option<Reply>,
}

impl UnixCell {
    /// A cell whose keeper has been sent its setup.
    pub fn new(socket: UnixStream, working_folder: PathBuf, host_folder: Option<Folder>) -> Self {
        Self {
            socket,
            working_folder,
            working_folder_handle: None,
            _host_folder: host_folder,
            early_reply: None,
        }
    }

    fn start_on_descriptors(
        &self,
        command: Vec<OsString>,
        limits: Limits,
        descriptors: &[BorrowedFd<'_>],
    ) -> Result<()> {
        self.send(&Request::Run { command, limits }, descriptors)
    }

    fn send(&self, request: &Request, descriptors: &[BorrowedFd<'_>]) -> Result<()> {
        wire::send(&self.socket, request, descriptors).trying_to("reach the sandbox")
    }

    /// The next reply. One that tells of a failure becomes an error.
    fn receive(&self) -> Result<Received<Reply>> {
        let received = wire::receive(&self.socket).map_err(|cause| {
            Error::internal(format!("the sandbox ended unexpectedly ({cause})"))
        })?;
        if let Reply::Failed(message) = received.message {
            return Err(Error::internal(message));
        }
        Ok(received)
    }

    /// The event that the program has ended: the supervisor says nothing else unasked.
    fn end_event(&self) -> PollFd<'_> {
        PollFd::new(&self.socket, PollFlags::IN)
    }
}

impl BackendCell for UnixCell {
    type Pipes = UnixPipes;

    fn wait_until_ready(&mut self) -> Result<()> {
        let mut ready = self.receive()?;
        // No path of ours leads into another mount namespace, but an open folder does.
        self.working_folder_handle = ready.descriptors.pop();
        if let Some(handle) = &self.working_folder_handle {
            self.working_folder = format!("/proc/self/fd/{}/.", handle.as_raw_fd()).into();
        }
        Ok(())
    }

    fn working_folder(&self) -> &Path {
        &self.working_folder
    }

    fn start_on_files(
        &mut self,
        command: Vec<OsString>,
        limits: Limits,
        files: &[&File],
    ) -> Result<()> {
        let descriptors: Vec<_> = files.iter().map(AsFd::as_fd).collect();
        self.start_on_descriptors(command, limits, &descriptors)
    }

    fn start_piped(
        &mut self,
        command: Vec<OsString>,
        limits: Limits,
        attached: &[&File],
    ) -> Result<UnixPipes> {
        let (pipes, stdout) = UnixPipes::new().trying_to("connect an interactor")?;
        let mut descriptors = vec![pipes.programs_input(), stdout.as_fd()];
        descriptors.extend(attached.iter().map(AsFd::as_fd));
        self.start_on_descriptors(command, limits, &descriptors)?;
        Ok(pipes)
    }

    fn wait_for_end(&self, timeout: Duration) -> bool {
        self.early_reply.is_some() || wait_for_event(&mut [self.end_event()], timeout)
    }

    fn wait_for_any(programs: &[Awaited<'_, Self>], timeout: Duration) {
        let mut events = Vec::new();
        for program in programs {
            events.extend(program.pipes.output_event());
            let Some(cell) = program.running_in else {
                continue;
            };
            events.push(cell.end_event());
            if program.has_input_waiting
                && let Some(room) = program.pipes.room_event()
            {
                events.push(room);
            }
        }
        wait_for_event(&mut events, timeout);
    }

    fn is_reading(&mut self) -> Result<bool> {
        self.send(&Request::AskIfReading, &[])?;
        loop {
            match self.receive()?.message {
                Reply::Reading(is_reading) => return Ok(is_reading),
                other => self.early_reply = Some(other),
            }
        }
    }

    fn stop(&self, reason: Breach) -> Result<()> {
        self.send(&Request::Stop(reason), &[])
    }

    fn finish(&mut self) -> Result<Finished> {
        let reply = match self.early_reply.take() {
            Some(reply) => reply,
            None => self.receive()?.message,
        };
        match reply {
            Reply::Finished(finished) => Ok(finished),
            _ => Err("an answer out of turn").trying_to("run a program"),
        }
    }

    fn abandon(&mut self) {
        // The supervisor kills the program when its input ends, and closes its own end after that.
        if self.socket.shutdown(Shutdown::Write).is_ok() {
            let _ = io::copy(&mut self.socket, &mut io::sink());
        }
    }
}

/// Whether one of `events` came within `timeout`. A signal only ends the wait early.
fn wait_for_event(events: &mut [PollFd<'_>], timeout: Duration) -> bool {
    let timeout = Timespec::try_from(timeout).ok();
    poll(events, timeout.as_ref()).is_ok_and(|ready| ready > 0)
}
