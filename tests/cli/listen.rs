//! `listen`. Each test talks only to the listener that it starts.

use std::fs::File;
use std::io::{Read, Write};
use std::net::{Ipv4Addr, Ipv6Addr, Shutdown, TcpListener, TcpStream};
use std::process::Child;

use rustix::process::Signal;
use serde_json::{Value, json};

use crate::support::*;

const EXTENSION: &str = "POST / HTTP/1.1\r\nHost: localhost:10043\r\n\
    Origin: chrome-extension://abcdefgh\r\nContent-Type: application/json\r\n";

/// A listener that saves into `c`.
struct Listening {
    place: Place,
    child: Child,
    port: u16,
}

impl Listening {
    fn start() -> Self {
        let place = Place::new();
        let log = File::create(place.path("log")).unwrap();
        let mut command = place.command("listen c --port 0");
        let child = command
            .stderr(log.try_clone().unwrap())
            .stdout(log)
            .spawn()
            .unwrap();
        let mut listening = Self {
            place,
            child,
            port: 0,
        };
        wait_until("it listens", || listening.log().contains("green plus"));
        let log = listening.log();
        let port = log
            .strip_prefix("listening on port ")
            .unwrap()
            .split(';')
            .next();
        listening.port = port.unwrap().parse().unwrap();
        listening
    }

    /// With one blank for each run of white space.
    fn log(&self) -> String {
        self.place
            .read("log")
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
    }

    fn connect(&self) -> TcpStream {
        TcpStream::connect((Ipv4Addr::LOCALHOST, self.port)).unwrap()
    }

    /// Sends a problem as the extension does.
    #[track_caller]
    fn take(&self, problem: &Value) -> &Self {
        assert_eq!(status(self.connect(), &request(EXTENSION, problem)), 200);
        self
    }

    #[track_caller]
    fn refuses(&self, request: &str, code: u16) {
        assert_eq!(status(self.connect(), request), code, "{request}");
        assert_eq!(self.place.snapshot("c"), []);
    }
}

impl Drop for Listening {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn request(head: &str, body: &Value) -> String {
    let body = body.to_string();
    format!("{head}Content-Length: {}\r\n\r\n{body}", body.len())
}

fn status(mut stream: TcpStream, request: &str) -> u16 {
    stream.write_all(request.as_bytes()).unwrap();
    stream.shutdown(Shutdown::Write).unwrap();
    let mut reply = String::new();
    stream.read_to_string(&mut reply).unwrap();
    assert_lacks(&reply, "Access-Control");
    reply.split(' ').nth(1).unwrap().parse().unwrap()
}

fn echo() -> Value {
    json!({
        "name": "A. Echo", "group": "Judge - Round 1", "url": "https://judge.example/1/A",
        "interactive": false, "memoryLimit": 256, "timeLimit": 1500, "testType": "single",
        "tests": [{"input": "1\n", "output": "1\n"}, {"input": "2\n", "output": "2\n"}],
        "input": {"type": "stdin"}, "output": {"type": "stdout"},
        "languages": {"java": {"mainClass": "Main", "taskClass": "AEcho"}},
        "batch": {"id": "one", "size": 1},
    })
}

fn echo_with(key: &str, value: Value) -> Value {
    let mut problem = echo();
    problem[key] = value;
    problem
}

#[test]
fn a_problem_is_graded_by_the_command_that_is_printed() {
    let listening = Listening::start();
    assert_contains(
        &listening.take(&echo()).log(),
        "next: gradekit run c/a-echo PROGRAM",
    );
    let place = listening.place.write("cat.sh", script("cat"));
    place
        .run("run c/a-echo cat.sh -v")
        .exits(0)
        .says("A. Echo")
        .says("sample/2")
        .says("2/2 passed");
}

#[test]
fn the_limits_are_the_judges() {
    let listening = Listening::start();
    listening
        .take(&echo())
        .place
        .run("list c/a-echo")
        .says("1.5 s")
        .says("256 MB");
}

#[test]
fn a_limit_that_was_not_read_is_left_to_the_default() {
    let listening = Listening::start();
    listening.take(&echo_with("timeLimit", Value::Null));
    assert_contains(&listening.log(), "no usable time limit");
    listening.place.run("run c/a-echo -- cat").exits(0);
}

#[test]
fn the_judges_files_are_used() {
    let mut problem = echo_with("input", json!({"type": "file", "fileName": "e.in"}));
    problem["output"] = json!({"type": "file", "fileName": "e.out"});
    let listening = Listening::start();
    let place = listening
        .take(&problem)
        .place
        .write("cp.sh", script("cat e.in > e.out"));
    place.run("run c/a-echo cp.sh").exits(0);
}

#[test]
fn a_file_outside_the_working_folder_is_not_used() {
    let listening = Listening::start();
    listening.take(&echo_with(
        "output",
        json!({"type": "file", "fileName": "../e.out"}),
    ));
    assert_contains(&listening.log(), "file names cannot be used");
    listening.place.run("run c/a-echo -- cat").exits(0);
}

#[test]
fn an_interactive_problem_gets_no_cases() {
    let listening = Listening::start();
    listening.take(&echo_with("interactive", true.into()));
    assert_contains(&listening.log(), "interactive, and cannot be graded");
    listening
        .place
        .run("run c/a-echo -- cat")
        .exits(2)
        .says("has no cases");
}

#[test]
fn the_same_problem_again_changes_nothing() {
    let listening = Listening::start();
    let place = listening
        .take(&echo())
        .place
        .write("c/a-echo/sample/1.out", "mine");
    let before = place
        .edit("c/a-echo/problem.toml", "1500ms", "3s")
        .snapshot("c");
    assert_contains(&listening.take(&echo()).log(), "is there already");
    assert_eq!(place.snapshot("c"), before);
}

#[test]
fn another_problem_of_the_same_name_gets_another_folder() {
    let listening = Listening::start();
    listening
        .take(&echo())
        .take(&echo_with("url", "https://judge.example/2/A".into()));
    assert_contains(&listening.place.read("c/a-echo/problem.toml"), "/1/A");
    assert_contains(&listening.place.read("c/a-echo-2/problem.toml"), "/2/A");
}

#[test]
fn a_contests_problems_are_counted() {
    let listening = Listening::start();
    for name in ["A", "B"] {
        let mut problem = echo_with("batch", json!({"id": "round", "size": 2}));
        problem["name"] = name.into();
        listening.take(&problem);
    }
    assert_contains(&listening.log(), "saved B (2 of 2) in c/b");
}

#[test]
fn a_name_and_an_address_stay_text() {
    let mut problem = echo_with("name", "../\"up'\u{1b}[2J".into());
    problem["url"] = "x\nreference = 'gone'".into();
    let listening = Listening::start();
    assert_lacks(&listening.take(&problem).log(), "\x1b");
    listening.place.run("run c/up-x1b-2j -- cat").exits(0);
}

#[test]
fn firefox_and_plain_clients_are_heard() {
    let listening = Listening::start();
    for origin in ["Origin: moz-extension://1234\r\n", ""] {
        let head = EXTENSION.replace("Origin: chrome-extension://abcdefgh\r\n", origin);
        assert_eq!(status(listening.connect(), &request(&head, &echo())), 200);
    }
}

#[test]
fn localhost_may_be_ipv6() {
    if TcpListener::bind((Ipv6Addr::LOCALHOST, 0)).is_err() {
        return;
    }
    let listening = Listening::start();
    let stream = TcpStream::connect((Ipv6Addr::LOCALHOST, listening.port)).unwrap();
    assert_eq!(status(stream, &request(EXTENSION, &echo())), 200);
}

#[test]
fn what_a_web_page_can_send_is_refused() {
    let listening = Listening::start();
    for (ours, theirs, code) in [
        ("chrome-extension://abcdefgh", "https://page.example", 403),
        ("chrome-extension://abcdefgh", "http://localhost:8000", 403),
        ("chrome-extension://abcdefgh", "null", 403),
        ("localhost:10043", "localhost.page.example:10043", 403),
        ("application/json", "text/plain; application/json", 400),
        ("POST", "OPTIONS", 400),
        ("POST", "GET", 400),
    ] {
        listening.refuses(&request(&EXTENSION.replace(ours, theirs), &echo()), code);
    }
}

#[test]
fn a_request_is_bounded() {
    let listening = Listening::start();
    listening.refuses(&format!("{EXTENSION}Content-Length: 99999999\r\n\r\n"), 413);
    listening.refuses(
        &format!("{EXTENSION}Cookie: {}\r\n\r\n", "a".repeat(40_000)),
        413,
    );
}

#[test]
fn a_broken_request_is_explained_and_the_next_is_heard() {
    let listening = Listening::start();
    listening.refuses(&request(EXTENSION, &json!({"name": "A"})), 400);
    listening.refuses(request(EXTENSION, &echo()).trim_end_matches('}'), 400);
    let log = listening.take(&echo()).log();
    assert_contains(&log, "missing field `tests`");
    assert_contains(&log, "did not arrive whole");
}

#[test]
fn a_stalled_client_holds_up_no_other() {
    let listening = Listening::start();
    let whole = request(EXTENSION, &echo());
    let (start, rest) = whole.split_at(20);
    let mut stalled = listening.connect();
    stalled.write_all(start.as_bytes()).unwrap();
    listening.take(&echo());
    assert_eq!(status(stalled, rest), 200);
}

#[test]
fn a_port_in_use_names_the_fix() {
    let listening = Listening::start();
    let again = format!("listen --port {}", listening.port);
    listening
        .place
        .run(&again)
        .exits(2)
        .says("is in use")
        .says("--port 10043");
}

#[test]
fn ctrl_c_ends_it_even_with_a_client_waiting() {
    let mut listening = Listening::start();
    let _waiting = listening.connect();
    send(&listening.child, Signal::INT);
    assert_eq!(listening.child.wait().unwrap().code(), Some(130));
    assert_lacks(&listening.log(), "error");
}
