//! A scratch folder, and side-by-side timing of commands in it.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

/// How many different mazes the large problems are made of.
const MAZES: usize = 2000;

/// The variable that names the gradekit to measure, in place of the one that Cargo built.
const BINARY_VARIABLE: &str = "GRADEKIT_BENCH_BINARY";

/// A folder that holds `gradekit`, `baselines`, a static C++ `solution` and a pool of mazes.
///
/// Every command runs in that folder. A command is split into words as a shell would split it, but
/// no shell runs it.
pub struct Bench {
    folder: tempfile::TempDir,
    pub cores: usize,
}

/// The full path of a file in this repository.
pub fn repository(path: &str) -> String {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join(path)
        .display()
        .to_string()
}

/// The full path of a solution of the maze problem, such as `accepted/bfs.c`.
pub fn solution(name: &str) -> String {
    repository(&format!("problems/2178/submissions/{name}"))
}

fn measured_binary() -> PathBuf {
    let Some(path) = std::env::var_os(BINARY_VARIABLE) else {
        return env!("CARGO_BIN_EXE_gradekit").into();
    };
    fs::canonicalize(&path)
        .unwrap_or_else(|cause| panic!("{BINARY_VARIABLE} names {}: {cause}", path.display()))
}

fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

impl Bench {
    pub fn new() -> Self {
        let bench = Self {
            folder: tempfile::tempdir().unwrap(),
            cores: std::thread::available_parallelism().unwrap().get(),
        };
        std::os::unix::fs::symlink(measured_binary(), bench.path("gradekit")).unwrap();

        let baselines = repository("benches/speed/baselines.c");
        bench.shell(&format!("cc -O2 -static -o baselines {baselines}"));
        let source = solution("accepted/bfs.cpp");
        bench.shell(&format!("c++ -O2 -static -o solution {source}"));

        let settings = format!(
            "reference = 'builtin:2178'\n\
             [[generate]]\nname = 'm'\ngenerator = 'builtin:2178'\ncount = {MAZES}"
        );
        bench.write("pool/problem.toml", settings);
        bench.shell("./gradekit gen pool");
        bench
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    /// Fills a folder with `0.in`, `1.in` and so on: random mazes with sides from 2 to 100.
    pub fn mazes(&self, folder: &str, count: usize, answer_extension: &str) {
        fs::create_dir_all(self.path(folder)).unwrap();
        for number in 0..count {
            let maze = format!("pool/m-{}", number % MAZES + 1);
            let case = format!("{folder}/{number}");
            self.link(&format!("{maze}.in"), &format!("{case}.in"));
            self.link(
                &format!("{maze}.out"),
                &format!("{case}.{answer_extension}"),
            );
        }
    }

    /// Makes a hard link, unless an earlier part has made it.
    fn link(&self, original: &str, link: &str) {
        if let Err(cause) = fs::hard_link(self.path(original), self.path(link)) {
            assert_eq!(cause.kind(), ErrorKind::AlreadyExists, "{link}: {cause}");
        }
    }

    fn command(&self, line: &str) -> Command {
        let words = shlex::split(line).unwrap();
        let (program, arguments) = words.split_first().unwrap();
        let mut command = if program.starts_with("./") {
            Command::new(self.path(program))
        } else {
            Command::new(program)
        };
        command
            .args(arguments)
            .current_dir(self.path(""))
            .env("GRADEKIT_CACHE", self.path("cache"))
            .stdin(Stdio::null());
        command
    }

    /// What a command prints, whatever its exit code.
    pub fn output(&self, line: &str) -> String {
        let output = self.command(line).stderr(Stdio::null()).output().unwrap();
        String::from_utf8(output.stdout).unwrap()
    }

    /// Runs a script that must succeed.
    pub fn shell(&self, script: &str) {
        self.time(&format!("sh -c {}", shlex::try_quote(script).unwrap()));
    }

    /// The seconds that a command takes. One that fails has not done the work, so it ends the
    /// benchmark.
    pub fn time(&self, line: &str) -> f64 {
        let started = Instant::now();
        let status = self
            .command(line)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .status()
            .unwrap();
        let seconds = started.elapsed().as_secs_f64();
        assert!(status.success(), "`{line}` failed");
        seconds
    }

    /// The median seconds of each command, taking turns. The script `prepare` runs before each
    /// round, untimed.
    pub fn race<const N: usize>(
        &self,
        rounds: usize,
        prepare: &str,
        commands: [&str; N],
    ) -> [f64; N] {
        let mut times = [const { Vec::new() }; N];
        for _ in 0..rounds {
            self.shell(prepare);
            for (index, command) in commands.iter().enumerate() {
                times[index].push(self.time(command));
            }
        }
        times.map(median)
    }

    /// The peak memory of a command's own process, as in "10 MB".
    pub fn peak(&self, line: &str) -> String {
        let printed = self.output(&format!("./baselines peak {line}"));
        let kibibytes: f64 = printed.trim().parse().unwrap();
        format!("{:.0} MB", kibibytes / 1024.0)
    }
}
