//! One HTTP request, bounded in size and time, and whether it can be the extension's.
//!
//! Any web page can make a browser send a request to this machine. But the browser then names the
//! page in `Origin`, and its server in `Host`, and it asks before it sends JSON. We never agree.

use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::time::{Duration, Instant};

use super::task::Task;
use crate::model::MB;

/// A browser adds the cookies of every other program that has served on `localhost`.
const LARGEST_HEAD: usize = 32 * 1024;
const MOST_HEADERS: usize = 64;
const LARGEST_BODY: u64 = 16 * MB;
/// For a whole request. The extension itself gives up after half a second.
const TIME_ALLOWED: Duration = Duration::from_secs(10);
const OWN_HOSTS: [&str; 3] = ["localhost", "127.0.0.1", "[::1]"];
const EXTENSION_SCHEMES: [&str; 3] = ["chrome-extension", "moz-extension", "safari-web-extension"];

/// Why a request made no folder.
#[derive(Debug, Clone, PartialEq)]
pub enum Refusal {
    FromWebPage,
    NotPostOfJson,
    TooLarge,
    Incomplete,
    /// With what is wrong with the JSON.
    NotProblem(String),
}

impl Refusal {
    pub(super) fn status(&self) -> &'static str {
        match self {
            Self::FromWebPage => "403 Forbidden",
            Self::TooLarge => "413 Content Too Large",
            Self::NotPostOfJson | Self::Incomplete | Self::NotProblem(_) => "400 Bad Request",
        }
    }
}

/// A connection whose reads all end by one deadline, however slowly the bytes come.
struct Timed<'a> {
    stream: &'a TcpStream,
    deadline: Instant,
}

impl<'a> Timed<'a> {
    fn new(stream: &'a TcpStream) -> Self {
        let deadline = Instant::now() + TIME_ALLOWED;
        Self { stream, deadline }
    }
}

impl Read for Timed<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        // A timeout of zero is an error, which ends the reading.
        let left = self.deadline.saturating_duration_since(Instant::now());
        self.stream.set_read_timeout(Some(left))?;
        self.stream.read(buffer)
    }
}

/// `None` where nothing was sent, as browsers open connections ahead of need.
pub fn read(stream: &TcpStream) -> Result<Option<Task>, Refusal> {
    let mut connection = Timed::new(stream);
    let mut start = vec![0; LARGEST_HEAD];
    let mut filled = 0;
    while filled < LARGEST_HEAD {
        match connection.read(&mut start[filled..]) {
            Ok(0) | Err(_) if filled == 0 => return Ok(None),
            Ok(0) | Err(_) => return Err(Refusal::Incomplete),
            Ok(length) => filled += length,
        }
        let mut headers = [httparse::EMPTY_HEADER; MOST_HEADERS];
        let mut request = httparse::Request::new(&mut headers);
        let parsed = request.parse(&start[..filled]);
        if let httparse::Status::Complete(end) = parsed.or(Err(Refusal::NotPostOfJson))? {
            let length = body_length(&request)?;
            let mut body = Vec::new();
            let read = start[end..filled]
                .chain(connection)
                .take(length)
                .read_to_end(&mut body);
            if read.is_err() || (body.len() as u64) < length {
                return Err(Refusal::Incomplete);
            }
            return Task::parse(&body).map(Some).map_err(Refusal::NotProblem);
        }
    }
    Err(Refusal::TooLarge)
}

/// The length of the body, if it is one that we want to read.
fn body_length(request: &httparse::Request<'_, '_>) -> Result<u64, Refusal> {
    let header = |name: &str| {
        let found = request
            .headers
            .iter()
            .find(|it| it.name.eq_ignore_ascii_case(name))?;
        Some(String::from_utf8_lossy(found.value).to_ascii_lowercase())
    };
    // A program that is no browser, such as curl, names no origin.
    let is_page = header("origin").is_some_and(|origin| !is_extension(&origin));
    if is_page || !header("host").is_some_and(|host| is_own_host(&host)) {
        return Err(Refusal::FromWebPage);
    }
    let content_type = header("content-type").unwrap_or_default();
    let media_type = content_type.split(';').next().unwrap_or_default().trim();
    if request.method != Some("POST") || media_type != "application/json" {
        return Err(Refusal::NotPostOfJson);
    }
    match header("content-length").and_then(|length| length.parse().ok()) {
        Some(length) if length > LARGEST_BODY => Err(Refusal::TooLarge),
        Some(length) => Ok(length),
        None => Err(Refusal::Incomplete),
    }
}

fn is_extension(origin: &str) -> bool {
    origin
        .split_once("://")
        .is_some_and(|(scheme, _)| EXTENSION_SCHEMES.contains(&scheme))
}

/// A page's own name may have been pointed at this machine, and then shows here.
fn is_own_host(host: &str) -> bool {
    let name = match host.rsplit_once(':') {
        Some((name, port)) if port.parse::<u16>().is_ok() => name,
        _ => host,
    };
    OWN_HOSTS.contains(&name)
}

/// The reply is too short to block. The sender may have stopped waiting for it, which is no failure.
pub fn reply(mut stream: &TcpStream, status: &str) {
    let reply = format!("HTTP/1.1 {status}\r\nContent-Length: 0\r\nConnection: close\r\n\r\n");
    let _ = stream.write_all(reply.as_bytes());
    let _ = stream.shutdown(Shutdown::Write);
}

/// Closing a connection with unread bytes would reset it, and the sender would lose our reply.
pub fn discard_rest(stream: &TcpStream) {
    let _ = io::copy(&mut Timed::new(stream).take(LARGEST_BODY), &mut io::sink());
}
