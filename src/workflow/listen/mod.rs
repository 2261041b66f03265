//! `listen`: a problem folder for each problem that Competitive Companion sends.
//!
//! Each connection has a thread, which reads its request (`request.rs`) into a task (`task.rs`).
//! One thread saves the tasks (`folder.rs`), so two of them never race for a name.

mod folder;
mod request;
mod task;

use std::io::{self, ErrorKind};
use std::net::{Ipv4Addr, Ipv6Addr, TcpListener, TcpStream};
use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread;
use std::time::Duration;

pub use self::folder::Saved;
pub use self::request::Refusal;
pub use self::task::{Remark, Task};
use crate::cancel::Cancel;
use crate::error::{Context, Error, Result, refuse};

/// The extension sends to all of these unasked. Those of popular editors come last.
pub const KNOWN_PORTS: [u16; 7] = [10043, 10042, 6174, 4244, 1327, 10045, 27121];
/// A browser opens six at most. With the bound on a body, this bounds our memory.
const MOST_CONNECTIONS: usize = 32;
/// How soon Ctrl-C is noticed, and how long to wait after a connection could not be accepted.
const PAUSE: Duration = Duration::from_millis(100);
/// A port that is free for IPv4 is seldom taken for IPv6.
const TRIES_FOR_ANY_PORT: usize = 8;

/// What became of one request.
pub enum Arrival<'a> {
    Saved(&'a Task, Saved),
    NotSaved(&'a Task, Error),
    Refused(Refusal),
}

enum Message {
    /// With the connection that waits for the reply.
    Task(Box<Task>, TcpStream),
    Refused(Refusal),
}

/// Accepts connections from this machine only.
pub struct Listener {
    pub port: u16,
    messages: Receiver<Message>,
}

impl Listener {
    /// Port 0 stands for any that is free.
    pub fn open(port: u16) -> Result<Self> {
        let mut bound = bind(port);
        for _ in 0..TRIES_FOR_ANY_PORT {
            if port == 0 && bound.is_err() {
                bound = bind(port);
            }
        }
        let other = KNOWN_PORTS
            .iter()
            .skip_while(|known| **known != port)
            .nth(1);
        let other = other.unwrap_or(&KNOWN_PORTS[0]);
        let (port, sockets) = match bound {
            Ok(bound) => bound,
            Err(cause) if cause.kind() == ErrorKind::AddrInUse => refuse!(
                "port {port} is in use, perhaps by an editor or another `gradekit listen`; close \
                 that, or use `--port {other}`, which Competitive Companion sends to as well"
            ),
            Err(cause) => refuse!("cannot listen on port {port}: {cause}; try `--port {other}`"),
        };
        let (sender, messages) = mpsc::sync_channel(0);
        for socket in sockets {
            let sender = sender.clone();
            thread::Builder::new()
                .spawn(move || accept(&socket, sender))
                .trying_to("start a thread")?;
        }
        Ok(Self { port, messages })
    }

    /// Saves problems in `parent` and tells of each request, until it is cancelled.
    pub fn serve(
        &self,
        parent: &Path,
        cancel: &Cancel,
        mut tell: impl FnMut(Arrival<'_>) -> Result<()>,
    ) -> Result<()> {
        while !cancel.is_cancelled() {
            match self.messages.recv_timeout(PAUSE) {
                Ok(Message::Task(task, stream)) => {
                    let (arrival, status) = match folder::save(&task, parent) {
                        Ok(saved) => (Arrival::Saved(&task, saved), "200 OK"),
                        Err(error) => {
                            (Arrival::NotSaved(&task, error), "500 Internal Server Error")
                        }
                    };
                    tell(arrival)?;
                    request::reply(&stream, status);
                }
                Ok(Message::Refused(refusal)) => tell(Arrival::Refused(refusal))?,
                Err(_) => {}
            }
        }
        Ok(())
    }
}

/// A browser may take `localhost` for either address.
fn bind(port: u16) -> io::Result<(u16, Vec<TcpListener>)> {
    let first = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
    let port = first.local_addr()?.port();
    match TcpListener::bind((Ipv6Addr::LOCALHOST, port)) {
        Ok(second) => Ok((port, vec![first, second])),
        Err(cause) if cause.kind() == ErrorKind::AddrInUse => Err(cause),
        // This machine has no IPv6.
        Err(_) => Ok((port, vec![first])),
    }
}

fn accept(socket: &TcpListener, sender: SyncSender<Message>) {
    // Each open connection holds a clone, which is how they are counted.
    let sender = Arc::new(sender);
    for stream in socket.incoming() {
        let Ok(stream) = stream else {
            thread::sleep(PAUSE);
            continue;
        };
        while Arc::strong_count(&sender) > MOST_CONNECTIONS {
            thread::sleep(PAUSE);
        }
        let sender = Arc::clone(&sender);
        // Without a thread, this connection is closed and the next may have more luck.
        let _ = thread::Builder::new().spawn(move || receive(stream, &sender));
    }
}

/// Sending fails only once the listener has stopped, and then nobody is left to tell.
fn receive(stream: TcpStream, sender: &SyncSender<Message>) {
    match request::read(&stream) {
        Ok(Some(task)) => {
            let _ = sender.send(Message::Task(Box::new(task), stream));
        }
        Ok(None) => {}
        Err(refusal) => {
            let status = refusal.status();
            let _ = sender.send(Message::Refused(refusal));
            request::reply(&stream, status);
            request::discard_rest(&stream);
        }
    }
}
