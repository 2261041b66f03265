//! What the grader and a cell's helpers say to each other.
//!
//! The grader sends one [`CellSetup`] and then [`Request`]s, and gets [`Reply`]s. A message is its
//! length and then its body, and descriptors travel with its first byte. Both ends are the same
//! executable, so the format has no versions.

use std::ffi::OsString;
use std::io::{self, IoSlice, IoSliceMut, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;

use rustix::io::{FdFlags, fcntl_setfd, retry_on_intr};
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, recvmsg, sendmsg,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::model::{Isolation, Limits};
use crate::sandbox::backend::Finished;
use crate::sandbox::disturbance::Trap;
use crate::sandbox::execution::Breach;

/// Standard input and output, and three more files.
pub const MOST_DESCRIPTORS: usize = 5;
const CONTROL_BYTES: usize = rustix::cmsg_space!(ScmRights(MOST_DESCRIPTORS));
const LENGTH_BYTES: usize = size_of::<u32>();

/// The first message: how to set the cell up. Paths are `OsString`s, because serde refuses a
/// `PathBuf` that is not UTF-8.
#[derive(Debug, Serialize, Deserialize)]
pub struct CellSetup {
    pub level: Isolation,
    /// The only place that the program can write to, as the program sees it.
    pub folder: OsString,
    pub working_folder: OsString,
    /// The program's own files.
    pub program: Option<OsString>,
    /// The files and folders of the machine that it can read.
    pub visible: Vec<OsString>,
    /// Where the standard streams lie that are not kept in memory.
    pub spool: OsString,
    /// We are root, and the program is to run as nobody.
    pub drops_root: bool,
    /// The toolchain lies where only root can get to, and no mount brings it out.
    pub needs_traversal: bool,
    pub env: Vec<(OsString, OsString)>,
    pub trap: Option<Trap>,
    pub keeps_long_stderr: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Request {
    /// Comes with the descriptors for standard input, standard output, 3, 4 and 5. It is answered
    /// by [`Reply::Finished`].
    Run {
        command: Vec<OsString>,
        limits: Limits,
    },
    /// Ends the run early, and has no answer of its own.
    Stop(Breach),
    /// Is answered by [`Reply::Reading`], which the end of the run may overtake.
    AskIfReading,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Reply {
    /// The cell is set up. Comes with the working folder's descriptor, where no path leads to it.
    Ready,
    Finished(Finished),
    Reading(bool),
    /// Setting up or starting failed. This is never the program's doing.
    Failed(String),
}

/// A message, and the descriptors that came with it.
pub struct Received<T> {
    pub message: T,
    pub descriptors: Vec<OwnedFd>,
}

/// Sends `message`, with copies of up to [`MOST_DESCRIPTORS`] descriptors.
pub fn send(
    mut socket: &UnixStream,
    message: &impl Serialize,
    descriptors: &[BorrowedFd<'_>],
) -> io::Result<()> {
    let mut frame =
        postcard::to_extend(message, vec![0; LENGTH_BYTES]).map_err(io::Error::other)?;
    let length = (frame.len() - LENGTH_BYTES) as u32;
    frame[..LENGTH_BYTES].copy_from_slice(&length.to_le_bytes());

    let mut space = [MaybeUninit::uninit(); CONTROL_BYTES];
    let mut control = SendAncillaryBuffer::new(&mut space);
    if !descriptors.is_empty() {
        control.push(SendAncillaryMessage::ScmRights(descriptors));
    }
    let data = [IoSlice::new(&frame)];
    let sent = retry_on_intr(|| sendmsg(socket, &data, &mut control, SendFlags::empty()))?;
    socket.write_all(&frame[sent..])
}

/// Waits for the next message. It is an error if the other end has closed the socket.
pub fn receive<T: DeserializeOwned>(mut socket: &UnixStream) -> io::Result<Received<T>> {
    let mut length = [0; LENGTH_BYTES];
    let mut space = [MaybeUninit::uninit(); CONTROL_BYTES];
    let mut control = RecvAncillaryBuffer::new(&mut space);
    let first_part = retry_on_intr(|| {
        let mut data = [IoSliceMut::new(&mut length)];
        recvmsg(socket, &mut data, &mut control, RecvFlags::empty())
    })?;
    let descriptors = take_descriptors(&mut control)?;

    socket.read_exact(&mut length[first_part.bytes..])?;
    let mut body = vec![0; u32::from_le_bytes(length) as usize];
    socket.read_exact(&mut body)?;
    Ok(Received {
        message: postcard::from_bytes(&body).map_err(io::Error::other)?,
        descriptors,
    })
}

/// The descriptors that arrived, marked so that no program inherits one by accident.
fn take_descriptors(control: &mut RecvAncillaryBuffer<'_>) -> io::Result<Vec<OwnedFd>> {
    let mut descriptors = Vec::new();
    for message in control.drain() {
        if let RecvAncillaryMessage::ScmRights(rights) = message {
            descriptors.extend(rights);
        }
    }
    for descriptor in &descriptors {
        fcntl_setfd(descriptor, FdFlags::CLOEXEC)?;
    }
    Ok(descriptors)
}
