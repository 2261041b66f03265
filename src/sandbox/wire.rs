//! What the grader and a helper say to each other.

use std::ffi::OsString;
use std::io::{self, IoSlice, IoSliceMut, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;

use rustix::io::{FdFlags, retry_on_intr};
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Breach, Execution};
use crate::model::{Isolation, Limits};

/// Standard input and output, and three more files.
pub const MOST_DESCRIPTORS: usize = 5;

/// The first message: how to set the cell up.
#[derive(Debug, Serialize, Deserialize)]
pub struct Plan {
    pub level: Isolation,
    /// The only place that the program can write to, as the program sees it.
    pub folder: OsString,
    pub working_folder: OsString,
    pub program: Option<OsString>,
    pub visible: Vec<OsString>,
    pub spool: OsString,
    pub drops_root: bool,
    /// The toolchain lies where only root can get to, and no mount brings it out.
    pub needs_traversal: bool,
    pub env: Vec<(OsString, OsString)>,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Request {
    /// With the descriptors for standard input, standard output, 3, 4 and 5.
    Run {
        command: Vec<OsString>,
        limits: Limits,
    },
    Stop(Breach),
    AskIfReading,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Reply {
    /// With the working folder's descriptor, where no path leads to it.
    Ready,
    /// `clean` tells whether the cell's folders are as they were made.
    Finished {
        execution: Execution,
        clean: bool,
    },
    Reading(bool),
    /// Setting up or starting failed. This is never the program's doing.
    Failed(String),
}

pub fn send(
    mut socket: &UnixStream,
    message: &impl Serialize,
    descriptors: &[BorrowedFd<'_>],
) -> io::Result<()> {
    let mut frame = postcard::to_extend(message, vec![0; 4]).map_err(io::Error::other)?;
    let length = frame.len() as u32 - 4;
    frame[..4].copy_from_slice(&length.to_le_bytes());
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(MOST_DESCRIPTORS))];
    let mut control = SendAncillaryBuffer::new(&mut space);
    if !descriptors.is_empty() {
        control.push(SendAncillaryMessage::ScmRights(descriptors));
    }
    let sent = retry_on_intr(|| {
        rustix::net::sendmsg(
            socket,
            &[IoSlice::new(&frame)],
            &mut control,
            SendFlags::empty(),
        )
    })?;
    socket.write_all(&frame[sent..])
}

pub fn receive<T: DeserializeOwned>(mut socket: &UnixStream) -> io::Result<(T, Vec<OwnedFd>)> {
    let mut length = [0; 4];
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(MOST_DESCRIPTORS))];
    let mut control = RecvAncillaryBuffer::new(&mut space);
    let read = || {
        rustix::net::recvmsg(
            socket,
            &mut [IoSliceMut::new(&mut length)],
            &mut control,
            RecvFlags::empty(),
        )
    };
    let received = retry_on_intr(read)?.bytes;
    let mut descriptors = Vec::new();
    for message in control.drain() {
        if let RecvAncillaryMessage::ScmRights(rights) = message {
            descriptors.extend(rights);
        }
    }
    descriptors
        .iter()
        .try_for_each(|descriptor| rustix::io::fcntl_setfd(descriptor, FdFlags::CLOEXEC))?;
    socket.read_exact(&mut length[received..])?;
    let mut body = vec![0; u32::from_le_bytes(length) as usize];
    socket.read_exact(&mut body)?;
    Ok((
        postcard::from_bytes(&body).map_err(io::Error::other)?,
        descriptors,
    ))
}
