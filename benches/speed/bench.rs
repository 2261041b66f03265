//! A scratch folder, and side-by-side timing of commands in it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

/// How many different mazes the large problems are made of.
const MAZES: usize = 2000;

pub struct Bench {
    folder: tempfile::TempDir,
    pub cores: usize,
}

pub fn repository(path: &str) -> String {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join(path)
        .display()
        .to_string()
}

pub fn row(work: &str, measured: String, target: &str) {
    println!("| {work} | {measured} | {target} |");
}

/// "1.25× (500 ms against 400 ms)".
pub fn ratio(ours: f64, baseline: f64) -> String {
    let time = |seconds: f64| {
        if seconds < 1.0 {
            format!("{:.1} ms", seconds * 1000.0)
        } else {
            format!("{seconds:.2} s")
        }
    };
    format!(
        "{:.2}× ({} against {})",
        ours / baseline,
        time(ours),
        time(baseline)
    )
}

impl Bench {
    pub fn new() -> Self {
        let bench = Self {
            folder: tempfile::tempdir().unwrap(),
            cores: std::thread::available_parallelism().unwrap().get(),
        };
        std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_gradekit"), bench.path("gradekit")).unwrap();
        bench.shell(&format!(
            "cc -O2 -static -o baselines {}",
            repository("benches/speed/baselines.c")
        ));
        bench.shell(&format!(
            "c++ -O2 -static -o solution {}",
            repository("problems/2178/submissions/accepted/bfs.cpp")
        ));
        let settings = format!(
            "reference = 'builtin:2178'\n[[generate]]\nname = 'm'\ngenerator = 'builtin:2178'\ncount = {MAZES}"
        );
        bench.write("pool/problem.toml", settings);
        bench.shell("./gradekit gen pool");
        bench
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    /// Fills a folder with `0.in`, `1.in` and so on: random mazes with sides from 2 to 100.
    pub fn mazes(&self, folder: &str, count: usize, answer_extension: &str) {
        fs::create_dir_all(self.path(folder)).unwrap();
        for (number, (from, to)) in (0..count)
            .flat_map(|number| [("in", "in"), ("out", answer_extension)].map(|pair| (number, pair)))
        {
            let _ = fs::hard_link(
                self.path(&format!("pool/m-{}.{from}", number % MAZES + 1)),
                self.path(&format!("{folder}/{number}.{to}")),
            );
        }
    }

    fn command(&self, line: &str) -> Command {
        let words = shlex::split(line).unwrap();
        let mut command = Command::new(if words[0].starts_with("./") {
            self.path(&words[0])
        } else {
            words[0].clone().into()
        });
        command
            .args(&words[1..])
            .current_dir(self.path(""))
            .env("GRADEKIT_CACHE", self.path("cache"))
            .stdin(Stdio::null());
        command
    }

    pub fn output(&self, line: &str) -> String {
        String::from_utf8(
            self.command(line)
                .stderr(Stdio::null())
                .output()
                .unwrap()
                .stdout,
        )
        .unwrap()
    }

    pub fn shell(&self, script: &str) {
        self.time(&format!("sh -c {}", shlex::try_quote(script).unwrap()));
    }

    /// Seconds. A command that fails has not done the work, so it ends the benchmark.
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

    /// The median seconds of each command, taking turns. `prepare` runs before each round, untimed.
    pub fn race<const N: usize>(
        &self,
        rounds: usize,
        prepare: &str,
        commands: [&str; N],
    ) -> [f64; N] {
        let round = |_| {
            self.shell(prepare);
            commands.map(|command| self.time(command))
        };
        let times = Vec::from_iter((0..rounds).map(round));
        std::array::from_fn(|command| {
            let mut own = Vec::from_iter(times.iter().map(|round| round[command]));
            own.sort_by(f64::total_cmp);
            own[rounds / 2]
        })
    }

    pub fn peak(&self, line: &str) -> String {
        format!(
            "{:.0} MB",
            self.output(&format!("./baselines peak {line}"))
                .trim()
                .parse::<f64>()
                .unwrap()
                / 1024.0
        )
    }
}
