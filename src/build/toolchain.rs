//! Finding compilers and runtimes where users have them, and what they need to see.

use std::collections::HashMap;
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Mutex;

use serde::{Deserialize, Serialize};

use crate::files::{Blob, Cache, file_name};
use crate::fingerprint::Fingerprint;

/// Version managers choose by these.
const SELECTING_VARIABLES: [&str; 9] = [
    "PATH", "PYENV", "RUSTUP", "ASDF", "MISE", "JENV", "VOLTA", "NODENV", "GOROOT",
];
const SELECTING_FILES: [&str; 3] = [
    ".rustup/settings.toml",
    ".tool-versions",
    ".config/mise/config.toml",
];

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct InstalledTool {
    /// The real program, with no shim before it.
    pub path: PathBuf,
    /// What it must be able to read.
    pub needs: Vec<PathBuf>,
    /// Changes when the program does.
    pub identity: String,
}

#[derive(Default)]
pub struct Toolchains(Mutex<HashMap<String, Option<InstalledTool>>>);

impl Toolchains {
    /// `name` is a path, or is looked for on the user's `PATH`.
    pub fn find(&self, name: &str, cache: &Cache) -> Option<InstalledTool> {
        let mut known = self.0.lock().ok()?;
        let search = || {
            which::which_all(name)
                .ok()?
                .find_map(|found| resolve(&found, cache))
        };
        known.entry(name.to_owned()).or_insert_with(search).clone()
    }
}

fn stamp(path: &Path) -> String {
    let facts = path.metadata().map(|it| {
        (
            it.len(),
            it.mtime(),
            it.mtime_nsec(),
            it.ctime(),
            it.ctime_nsec(),
        )
    });
    format!("{} {:?}", path.display(), facts.ok())
}

fn resolve(found: &Path, cache: &Cache) -> Option<InstalledTool> {
    let real = fs::canonicalize(found)
        .ok()
        .filter(|real| file_name(real) != "ccache")?;
    let is_script = || {
        Blob::open(&real)
            .and_then(|blob| blob.head(2))
            .is_ok_and(|start| start == b"#!")
    };
    let name = file_name(found);
    let question: &[&str] = match name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.') {
        "python" | "pypy" => &[
            "-I",
            "-c",
            "import sys; print(sys.executable, sys.prefix, sys.base_prefix, sep='\\n')",
        ],
        "node" => &["-p", "process.execPath"],
        "rustc" => &["--print", "sysroot"],
        "go" => &["env", "GOROOT"],
        "java" if is_script() => &["-XshowSettings:properties", "-version"],
        "javac" if is_script() => &["-J-XshowSettings:properties", "-version"],
        _ => return InstalledTool::at(found, Vec::new()),
    };
    // A shim takes longer to answer than most programs to run, so its answer is kept.
    let key = selection(found);
    if let Some(tool) = cache
        .get_value::<InstalledTool>(&key)
        .filter(|tool| tool.identity == stamp(&tool.path))
    {
        return Some(tool);
    }
    let tool = ask(found, question)?;
    cache.put_value(&key, &tool);
    Some(tool)
}

/// A digest of all that decides where a shim leads.
fn selection(shim: &Path) -> Fingerprint {
    let home = std::env::home_dir().unwrap_or_default();
    let files = SELECTING_FILES
        .iter()
        .map(|file| home.join(file))
        .chain([shim.with_file_name("../version"), shim.to_owned()]);
    let selects = |name: &str| {
        SELECTING_VARIABLES
            .iter()
            .any(|prefix| name.starts_with(prefix))
    };
    let mut variables: Vec<_> = std::env::vars_os()
        .filter(|(name, _)| selects(&name.to_string_lossy()))
        .collect();
    variables.sort();
    Fingerprint::of_result("tool")
        .value(&files.map(|file| stamp(&file)).collect::<Vec<_>>())
        .value(&variables)
        .finish()
}

/// The answer's first path is the program or its installation; any others are needed too.
fn ask(shim: &Path, question: &[&str]) -> Option<InstalledTool> {
    // Not from the current folder: a student's `rust-toolchain.toml` could name any program.
    let answer = Command::new(shim)
        .args(question)
        .current_dir("/")
        .stdin(Stdio::null())
        .output()
        .ok()?;
    let text = String::from_utf8_lossy(&[answer.stdout, answer.stderr].join(&b'\n')).into_owned();
    let label = if text.contains("java.home = ") {
        "java.home = "
    } else {
        ""
    };
    let lines = text
        .lines()
        .filter(|_| answer.status.success())
        .filter_map(|line| line.trim().strip_prefix(label));
    let mut paths = lines
        .filter(|line| line.starts_with('/'))
        .map(PathBuf::from);
    let first = paths.next()?;
    let program = if first.is_dir() {
        first.join("bin").join(shim.file_name()?)
    } else {
        first
    };
    let mut tool = InstalledTool::at(
        &program,
        paths
            .filter_map(|path| fs::canonicalize(path).ok())
            .collect(),
    )?;
    // A virtual environment is known by the path that its Python is started by.
    if let Some(folder) = program
        .parent()
        .filter(|bin| bin.with_file_name("pyvenv.cfg").exists())
    {
        tool.path = fs::canonicalize(folder).ok()?.join(program.file_name()?);
        tool.identity = stamp(&tool.path);
    }
    Some(tool)
}

impl InstalledTool {
    fn at(found: &Path, mut installations: Vec<PathBuf>) -> Option<Self> {
        let real = fs::canonicalize(found).ok()?;
        // `clang++` and `clang` are one file, which goes by the name that it is started under.
        let links = std::iter::successors(Some(found.to_owned()), |link| {
            Some(link.parent()?.join(fs::read_link(link).ok()?))
        });
        let mut places = links.filter_map(|link| {
            Some(
                fs::canonicalize(link.parent()?)
                    .ok()?
                    .join(link.file_name()?),
            )
        });
        let path = places.find(|place| place.parent() == real.parent())?;
        installations.extend(
            real.parent()
                .filter(|folder| folder.ends_with("bin"))
                .and_then(Path::parent)
                .map(Path::to_owned),
        );
        installations.extend(conda_prefix(&real).map(Path::to_owned));
        let needs = installations
            .iter()
            .flat_map(|folder| toolchain_parts(folder))
            .chain([path.clone(), real])
            .collect();
        Some(Self {
            identity: stamp(&path),
            path,
            needs,
        })
    }

    /// The program of this name in the same installation: `java` must fit `javac`.
    pub fn sibling(&self, name: &str) -> Option<Self> {
        let path = self.path.with_file_name(name);
        (path == self.path)
            .then(|| self.clone())
            .or_else(|| Self::at(&path, Vec::new()).filter(|_| name == "java"))
    }

    /// The first version number that it prints when asked.
    pub fn version(&self) -> Option<String> {
        let number = regex_lite::Regex::new(r"\d+\.\d+(\.\d+)?").ok()?;
        ["--version", "-version", "version"]
            .into_iter()
            .find_map(|question| {
                let mut command = Command::new(&self.path);
                let answer = command
                    .arg(question)
                    .envs(self.environment())
                    .current_dir("/")
                    .stdin(Stdio::null())
                    .output()
                    .ok()?;
                let text =
                    String::from_utf8_lossy(&[answer.stdout, answer.stderr].concat()).into_owned();
                number
                    .find(&text)
                    .filter(|_| answer.status.success())
                    .map(|found| found.as_str().to_owned())
            })
    }

    /// Conda's launcher scripts find their package by this.
    pub fn environment(&self) -> Option<(String, String)> {
        Some((
            "CONDA_PREFIX".into(),
            conda_prefix(&self.path)?.to_str()?.into(),
        ))
    }
}

fn conda_prefix(program: &Path) -> Option<&Path> {
    program
        .ancestors()
        .find(|folder| folder.join("conda-meta").is_dir())
}

/// All of an installation; but of a folder that holds other things too, such as `~/.local`, only
/// the libraries.
fn toolchain_parts(folder: &Path) -> Vec<PathBuf> {
    let libraries = ["lib", "lib64", "libexec", "pkg", "include"].map(|name| folder.join(name));
    let holds_home = std::env::home_dir()
        .and_then(|home| fs::canonicalize(home).ok())
        .is_some_and(|home| home.starts_with(folder));
    if holds_home || folder.ends_with(".local") || folder.join("pyvenv.cfg").exists() {
        return libraries
            .into_iter()
            .chain([folder.join("pyvenv.cfg")])
            .chain((!holds_home).then(|| folder.join("bin")))
            .collect();
    }
    libraries
        .iter()
        .any(|library| library.is_dir())
        .then(|| folder.to_owned())
        .into_iter()
        .collect()
}
