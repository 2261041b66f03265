//! A temporary folder to work in, and a way to run gradekit there.

use std::fs::{self, Permissions};
use std::io::{Cursor, Write};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use serde_json::Value;

pub const GRADEKIT: &str = env!("CARGO_BIN_EXE_gradekit");
/// Stands for an ordinary user when the tests run as root.
const ORDINARY_USER: u32 = 23456;

pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn is_root() -> bool {
    rustix::process::geteuid().is_root()
}

/// On a user's machine a missing tool skips a test. Under CI it fails it.
pub fn available(is_there: bool, what: &str) -> bool {
    if !is_there {
        assert!(
            std::env::var_os("CI").is_none(),
            "{what} is missing, and CI must have it"
        );
        let _ = writeln!(std::io::stderr(), "skipped: {what} is missing");
    }
    is_there
}

pub fn installed(programs: &[&str]) -> bool {
    programs
        .iter()
        .all(|program| available(which::which(program).is_ok(), program))
}

/// Whether this machine gives `full` isolation.
pub fn isolates() -> bool {
    static IS_FULL: OnceLock<bool> = OnceLock::new();
    let is_full = || {
        Place::new()
            .echo_problem()
            .run("run p right.sh --json -")
            .result()["isolation"]
            == "full"
    };
    available(*IS_FULL.get_or_init(is_full), "full isolation")
}

pub fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(
            started.elapsed() < Duration::from_secs(40),
            "gave up waiting until {what}"
        );
        std::thread::sleep(Duration::from_millis(20));
    }
}

pub fn send(child: &Child, signal: rustix::process::Signal) {
    rustix::process::kill_process(rustix::process::Pid::from_child(child), signal).unwrap();
}

pub fn zip<N: AsRef<str>, C: AsRef<[u8]>>(entries: impl IntoIterator<Item = (N, C)>) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in entries {
        zip.start_file(name.as_ref(), zip::write::SimpleFileOptions::default())
            .unwrap();
        zip.write_all(content.as_ref()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

pub fn utf16(text: &str) -> Vec<u8> {
    [0xfeff]
        .into_iter()
        .chain(text.encode_utf16())
        .flat_map(u16::to_le_bytes)
        .collect()
}

pub fn cp949(text: &str) -> Vec<u8> {
    encoding_rs::EUC_KR.encode(text).0.into_owned()
}

pub fn script(body: &str) -> String {
    format!("#!/bin/sh\n{body}\n")
}

/// A C program with this as the body of `main`, and two numbers at hand.
pub fn c_main(body: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <stdlib.h>\n#include <unistd.h>\nint main(int argc, char **argv) {{ long a = 0, b = 0; alarm(60); {body} return 0; }}\n"
    )
}

pub struct Place {
    folder: tempfile::TempDir,
    pub user: Option<u32>,
}

impl Place {
    pub fn new() -> Self {
        Self::under(&std::env::temp_dir())
    }

    pub fn under(parent: &Path) -> Self {
        let place = Self {
            folder: tempfile::tempdir_in(parent).unwrap(),
            user: None,
        };
        fs::create_dir(place.path(".tmp")).unwrap();
        place.set_mode("", 0o755).set_mode(".tmp", 0o777);
        place
    }

    /// Commands run without root's rights, whoever runs the tests.
    pub fn as_ordinary_user() -> Self {
        let place = Self {
            user: is_root().then_some(ORDINARY_USER),
            ..Self::new()
        };
        let copy = place.path(".gradekit");
        fs::hard_link(GRADEKIT, &copy)
            .or_else(|_| fs::copy(GRADEKIT, &copy).map(drop))
            .unwrap();
        place
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
        self
    }

    pub fn write_all(&self, files: &[(&str, &str)]) -> &Self {
        files
            .iter()
            .fold(self, |place, (name, content)| place.write(name, content))
    }

    pub fn set_mode(&self, name: &str, mode: u32) -> &Self {
        fs::set_permissions(self.path(name), Permissions::from_mode(mode)).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        String::from_utf8(fs::read(self.path(name)).unwrap()).unwrap()
    }

    pub fn json(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    pub fn remove(&self, name: &str) -> &Self {
        fs::remove_file(self.path(name))
            .or_else(|_| fs::remove_dir_all(self.path(name)))
            .unwrap();
        self
    }

    /// Every file under a folder, with its content.
    pub fn snapshot(&self, folder: &str) -> Vec<(String, Vec<u8>)> {
        let files = walkdir::WalkDir::new(self.path(folder))
            .sort_by_file_name()
            .into_iter()
            .flatten()
            .filter(|entry| entry.file_type().is_file());
        files
            .map(|entry| {
                (
                    entry.relative_path().display().to_string(),
                    fs::read(entry.path()).unwrap(),
                )
            })
            .collect()
    }

    pub fn copy_in(&self, from: &str, to: &str) -> &Self {
        let from = repository(from);
        self.snapshot(from.to_str().unwrap())
            .iter()
            .fold(self, |place, (name, content)| {
                place.write(&format!("{to}/{name}"), content)
            })
    }

    /// A case of the problem `p`.
    pub fn case(&self, name: &str, input: impl AsRef<[u8]>, expected: impl AsRef<[u8]>) -> &Self {
        self.write(&format!("p/{name}.in"), input)
            .write(&format!("p/{name}.out"), expected)
    }

    /// `p`, whose answer is its input, with `right.sh` and `wrong.sh`.
    pub fn echo_problem(&self) -> &Self {
        self.case("sample/1", "1\n", "1\n")
            .case("secret/1", "20\n", "20\n")
            .case("secret/2", "300\n", "300\n");
        self.write("right.sh", script("exec cat"))
            .write("wrong.sh", script("echo 1"))
    }

    /// `p`, which adds two numbers.
    pub fn sum_problem(&self) -> &Self {
        self.case("sample/1", "1 2\n", "3\n")
            .case("secret/1", "20 22\n", "42\n")
    }

    /// Compiles a file of `tests/fixtures` outside gradekit.
    pub fn compile(&self, fixture: &str, name: &str, flags: &[&str]) -> &Self {
        let mut compiler = Command::new("cc");
        compiler
            .args(["-O1", "-w", "-pthread", "-o"])
            .arg(self.path(name))
            .arg(repository(&format!("tests/fixtures/{fixture}")));
        assert!(compiler.args(flags).status().unwrap().success());
        self
    }

    pub fn program(&self, program: &Path, arguments: &str) -> Command {
        let mut command = Command::new(program);
        command
            .args(shlex::split(arguments).unwrap())
            .current_dir(self.path(""))
            .stdin(Stdio::null());
        command
            .env("GRADEKIT_CACHE", self.path(".cache"))
            .env("TMPDIR", self.path(".tmp"))
            .env("COLUMNS", "80");
        command
            .env_remove("NO_COLOR")
            .env_remove("CLICOLOR_FORCE")
            .env_remove("CLICOLOR")
            .env_remove("CI");
        if let Some(user) = self.user {
            for entry in walkdir::WalkDir::new(self.path(""))
                .into_iter()
                .flatten()
                .filter(|entry| entry.file_name() != ".gradekit")
            {
                let _ = std::os::unix::fs::lchown(entry.path(), Some(user), Some(user));
            }
            command
                .uid(user)
                .gid(user)
                .env("HOME", self.path("home"))
                .env("PATH", "/usr/bin:/bin");
        }
        command
    }

    pub fn binary(&self) -> PathBuf {
        if self.user.is_some() {
            self.path(".gradekit")
        } else {
            GRADEKIT.into()
        }
    }

    pub fn command(&self, arguments: &str) -> Command {
        self.program(&self.binary(), arguments)
    }

    pub fn run(&self, arguments: &str) -> Outcome {
        Outcome::of(&mut self.command(arguments))
    }

    pub fn run_with_input(&self, arguments: &str, input: &str) -> Outcome {
        self.write(".stdin", input);
        Outcome::of(
            self.command(arguments)
                .stdin(fs::File::open(self.path(".stdin")).unwrap()),
        )
    }

    /// The result of `gradekit run p ARGUMENTS`.
    pub fn grade(&self, arguments: &str) -> Value {
        self.run(&format!("run p --json - {arguments}")).result()
    }

    /// Saves a source and grades it on `p`.
    pub fn grade_source(&self, name: &str, source: impl AsRef<[u8]>) -> Value {
        self.write(name, source)
            .grade(&shlex::try_quote(&format!("./{name}")).unwrap())
    }
}

pub struct Outcome {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Outcome {
    pub fn of(command: &mut Command) -> Self {
        // Another test's child may hold a program that we have just written.
        let mut output = command.output();
        while output
            .as_ref()
            .is_err_and(|error| error.kind() == std::io::ErrorKind::ExecutableFileBusy)
        {
            output = command.output();
        }
        let output = output.unwrap();
        let outcome = Self {
            code: output.status.code(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        };
        assert!(
            !outcome.stderr.contains("panicked at src"),
            "{}",
            outcome.stderr
        );
        outcome
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{}{}", self.stdout, self.stderr);
        self
    }

    /// Both streams, whatever lines the text was wrapped to.
    fn text(&self) -> String {
        format!("{} {}", self.stdout, self.stderr)
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(
            self.text().contains(text),
            "`{text}` is not in:\n{}{}",
            self.stdout,
            self.stderr
        );
        self
    }

    #[track_caller]
    pub fn never_says(self, text: &str) -> Self {
        assert!(
            !self.text().contains(text),
            "`{text}` is in:\n{}{}",
            self.stdout,
            self.stderr
        );
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|cause| panic!("{cause}:\n{}{}", self.stdout, self.stderr))
    }

    #[track_caller]
    pub fn result(&self) -> Value {
        self.json()["results"][0].take()
    }
}

/// One field of each item of a list, joined by blanks.
pub fn each(list: &Value, field: &str) -> String {
    let text = |item: &Value| {
        item[field]
            .as_str()
            .map_or_else(|| item[field].to_string(), String::from)
    };
    list.as_array()
        .unwrap()
        .iter()
        .map(text)
        .collect::<Vec<_>>()
        .join(" ")
}

pub fn verdicts(result: &Value) -> String {
    each(&result["cases"], "verdict")
}

pub fn hints(result: &Value) -> String {
    each(&result["hints"], "code")
}

#[track_caller]
pub fn assert_verdict(result: &Value, verdict: &str) {
    assert_eq!(result["verdict"], verdict, "{result:#}");
}

#[track_caller]
pub fn assert_mentions(value: &Value, text: &str) {
    assert!(
        value.to_string().contains(text),
        "`{text}` is not in {value:#}"
    );
}
