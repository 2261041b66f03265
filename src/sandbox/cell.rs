//! The grader's end of one helper.

use std::ffi::OsString;
use std::io;
use std::net::Shutdown;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};

use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::view::is_reachable_by_all;
use super::wire::{self, Plan, Reply, Request};
use super::{Breach, Execution, Folder, Sandbox, View, helper};
use crate::cancel::Cancel;
use crate::error::{Context, Error, Result};
use crate::files::make_folder;
use crate::model::{Isolation, Limits};

const CANCEL_CHECK: Timespec = Timespec {
    tv_sec: 0,
    tv_nsec: 25_000_000,
};

pub struct Launch<'a> {
    pub command: Vec<OsString>,
    pub limits: Limits,
    /// Standard input, standard output, then up to three more as `/dev/fd/3` and on.
    pub descriptors: &'a [BorrowedFd<'a>],
}

#[derive(Debug, PartialEq)]
enum State {
    SettingUp,
    Clean,
    Running,
    /// Something was left in its folders, so it serves no other case.
    Used,
}

#[derive(Debug)]
pub struct Cell {
    socket: UnixStream,
    state: State,
    working_folder: PathBuf,
    _working_folder_handle: Option<OwnedFd>,
    _folder: Option<Folder>,
    /// A reply that overtook the answer to a question.
    early: Option<Reply>,
}

impl Cell {
    /// Returns while the helper still sets itself up.
    pub(super) fn open_at(sandbox: &Sandbox, view: &View, level: Isolation) -> Result<Self> {
        let scratch = sandbox.scratch()?;
        let open = || -> io::Result<Self> {
            let own_folder = (level != Isolation::Full)
                .then(|| host_folder(scratch.folder()?, view))
                .transpose()?;
            let folder = own_folder.as_ref().map_or(Path::new("/tmp"), Folder::path);
            let working_folder = if view.users_own {
                std::env::current_dir()?
            } else {
                folder.join("work")
            };
            let hidden = [&sandbox.hidden[..], &[scratch.root().to_owned()]].concat();
            let visible = if level == Isolation::None {
                Vec::new()
            } else {
                view.visible(&hidden)
            };
            let mut needed = view
                .toolchain
                .iter()
                .map(PathBuf::as_path)
                .chain(scratch.root().parent());
            let plan = Plan {
                level,
                folder: folder.into(),
                working_folder: working_folder.clone().into(),
                program: view.program.clone().map(Into::into),
                visible: visible.into_iter().map(Into::into).collect(),
                spool: scratch.spool().into(),
                drops_root: scratch.drops_root && level != Isolation::None,
                needs_traversal: level == Isolation::Partial && !needed.all(is_reachable_by_all),
                env: view.environment(folder),
            };
            let (socket, helpers_end) = UnixStream::pair()?;
            scratch.adopt(
                helper::cell_command()?
                    .stdin(OwnedFd::from(helpers_end))
                    .spawn()?,
            );
            wire::send(&socket, &plan, &[])?;
            let state = State::SettingUp;
            Ok(Self {
                socket,
                state,
                working_folder,
                _working_folder_handle: None,
                _folder: own_folder,
                early: None,
            })
        };
        open().trying_to("start the sandbox")
    }

    pub(super) fn wait_until_ready(&mut self) -> Result<()> {
        if self.state == State::SettingUp {
            self.state = State::Used;
            let (_, mut descriptors) = self.receive()?;
            if let Some(handle) = descriptors.pop() {
                self.working_folder = format!("/proc/self/fd/{}/.", handle.as_raw_fd()).into();
                self._working_folder_handle = Some(handle);
            }
            self.state = State::Clean;
        }
        Ok(())
    }

    /// Where the grader finds the program's working folder.
    pub fn working_folder(&mut self) -> Result<&Path> {
        self.wait_until_ready()?;
        Ok(&self.working_folder)
    }

    /// Whether it can run another case.
    pub fn is_clean(&self) -> bool {
        self.state == State::Clean
    }

    pub fn start(&mut self, launch: Launch<'_>) -> Result<()> {
        self.wait_until_ready()?;
        self.state = State::Running;
        self.send(
            &Request::Run {
                command: launch.command,
                limits: launch.limits,
            },
            launch.descriptors,
        )
    }

    /// Waits for the end of the program and of all that it started.
    pub fn finish(&mut self, cancel: &Cancel) -> Result<Execution> {
        while self.early.is_none()
            && !matches!(
                poll(
                    &mut [PollFd::new(&self.socket, PollFlags::IN)],
                    Some(&CANCEL_CHECK)
                ),
                Ok(1..)
            )
        {
            cancel.check()?;
        }
        let reply = self
            .early
            .take()
            .map_or_else(|| Ok(self.receive()?.0), Ok::<_, Error>);
        // A signal that ends the grader may have reached the program too, and that is no verdict.
        cancel.check()?;
        let Reply::Finished { execution, clean } = reply? else {
            return Err("an answer out of turn").trying_to("run a program");
        };
        self.state = if clean { State::Clean } else { State::Used };
        Ok(execution)
    }

    pub fn stop(&self, reason: Breach) -> Result<()> {
        self.send(&Request::Stop(reason), &[])
    }

    /// Whether the running program waits for its standard input, rather than works or sleeps.
    pub fn is_reading(&mut self) -> Result<bool> {
        self.send(&Request::AskIfReading, &[])?;
        loop {
            match self.receive()?.0 {
                Reply::Reading(reading) => return Ok(reading),
                other => self.early = Some(other),
            }
        }
    }

    /// Whether [`Cell::finish`] has its answer already, though the socket shows nothing.
    pub fn has_finished(&self) -> bool {
        self.early.is_some()
    }

    fn send(&self, request: &Request, descriptors: &[BorrowedFd<'_>]) -> Result<()> {
        wire::send(&self.socket, request, descriptors).trying_to("reach the sandbox")
    }

    fn receive(&self) -> Result<(Reply, Vec<OwnedFd>)> {
        match wire::receive(&self.socket) {
            Ok((Reply::Failed(message), _)) => Err(Error::internal(message)),
            Ok(reply) => Ok(reply),
            Err(cause) => Err(Error::internal(format!(
                "the sandbox ended unexpectedly ({cause})"
            ))),
        }
    }
}

fn host_folder(folder: Folder, view: &View) -> io::Result<Folder> {
    std::fs::set_permissions(
        folder.path(),
        std::os::unix::fs::PermissionsExt::from_mode(0o777),
    )?;
    make_folder(&folder.path().join("work"), 0o777)?;
    if let Some(program) = &view.program {
        std::os::unix::fs::symlink(program, folder.path().join("program"))?;
    }
    Ok(folder)
}

/// Readable once the program has ended.
impl AsFd for Cell {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.socket.as_fd()
    }
}

impl Drop for Cell {
    fn drop(&mut self) {
        // The helper kills the program when its input ends, and closes its own end after that.
        if self.state == State::Running && self.socket.shutdown(Shutdown::Write).is_ok() {
            let _ = io::copy(&mut &self.socket, &mut io::sink());
        }
    }
}
