//! A compiler or a runtime on this machine, and what it needs to see in the sandbox.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use regex_lite::Regex;
use serde::{Deserialize, Serialize};

use crate::fingerprint::Fingerprint;
use crate::language::tooling;
use crate::os;

/// The folders of an installation that hold what its programs load.
const LIBRARY_FOLDERS: [&str; 5] = ["lib", "lib64", "libexec", "pkg", "include"];
/// Tools disagree on how to be asked for their version.
const VERSION_ARGUMENTS: [&str; 3] = ["--version", "-version", "version"];

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct InstalledTool {
    /// The real program, with no shim before it.
    pub path: PathBuf,
    /// What it must be able to read.
    pub needs: Vec<PathBuf>,
    /// Changes when the program does.
    pub identity: Fingerprint,
    /// The folders that it is installed in: its own, and any that it builds on.
    pub(super) installations: Vec<PathBuf>,
}

/// Changes when the file at `path` is written, replaced, made or removed.
pub fn identity(path: &Path) -> Fingerprint {
    let stamp = path.metadata().ok().map(|found| os::stamp(&found));
    Fingerprint::of("file").path(path).value(&stamp).finish()
}

impl InstalledTool {
    /// The program that `found` leads to, without asking it anything.
    pub fn as_it_is(found: &Path) -> Option<Self> {
        Self::at(found, Vec::new())
    }

    /// The program that `found` leads to. It needs `installations` besides its own.
    pub(super) fn at(found: &Path, mut installations: Vec<PathBuf>) -> Option<Self> {
        let real = fs::canonicalize(found).ok()?;
        let path = first_name_beside(found, &real)?;
        if let Some(bin) = real.parent()
            && bin.ends_with("bin")
            && let Some(installation) = bin.parent()
        {
            installations.push(installation.to_owned());
        }
        if let Some(prefix) = conda_prefix(&real) {
            installations.push(prefix.to_owned());
        }
        let needs = installations
            .iter()
            .flat_map(|folder| needed_parts(folder))
            .chain([path.clone(), real])
            .collect();
        Some(Self {
            identity: identity(&path),
            path,
            needs,
            installations,
        })
    }

    /// The runtime `name` from this compiler's installation, where it must come from there.
    pub(super) fn sibling(&self, name: &str) -> Option<Self> {
        let path = self.path.with_file_name(name);
        if path == self.path {
            Some(self.clone())
        } else if tooling::is_paired_runtime(name) {
            Self::at(&path, Vec::new())
        } else {
            None
        }
    }

    /// The first version number that it prints when asked.
    pub fn version(&self) -> Option<String> {
        VERSION_ARGUMENTS
            .into_iter()
            .find_map(|argument| self.version_by(argument))
    }

    fn version_by(&self, argument: &str) -> Option<String> {
        let answer = Command::new(&self.path)
            .arg(argument)
            .envs(self.environment())
            .current_dir("/")
            .stdin(Stdio::null())
            .output()
            .ok()?;
        if !answer.status.success() {
            return None;
        }
        let output = [answer.stdout, answer.stderr].concat();
        let number = Regex::new(r"\d+\.\d+(\.\d+)?").expect("the pattern is valid");
        Some(
            number
                .find(&String::from_utf8_lossy(&output))?
                .as_str()
                .to_owned(),
        )
    }

    /// The variable by which conda's launcher scripts find their package.
    pub fn environment(&self) -> Option<(String, String)> {
        let prefix = conda_prefix(&self.path)?.to_str()?;
        Some(("CONDA_PREFIX".into(), prefix.into()))
    }
}

/// The first link on the way from `found` to `real` that lies in the same folder as `real`. One
/// file can be several programs, and goes by the name that it is started under.
fn first_name_beside(found: &Path, real: &Path) -> Option<PathBuf> {
    let mut link = found.to_owned();
    loop {
        let folder = link.parent()?;
        if let Ok(real_folder) = fs::canonicalize(folder)
            && Some(real_folder.as_path()) == real.parent()
        {
            return Some(real_folder.join(link.file_name()?));
        }
        link = folder.join(fs::read_link(&link).ok()?);
    }
}

fn conda_prefix(program: &Path) -> Option<&Path> {
    program
        .ancestors()
        .find(|folder| folder.join("conda-meta").is_dir())
}

pub fn is_virtual_environment(folder: &Path) -> bool {
    tooling::environment_markers().any(|marker| folder.join(marker).exists())
}

/// All of an installation; but of a folder that holds other things too, such as `~/.local`, only
/// the libraries.
fn needed_parts(folder: &Path) -> Vec<PathBuf> {
    let mut parts = LIBRARY_FOLDERS.map(|name| folder.join(name)).to_vec();
    let holds_home = std::env::home_dir()
        .and_then(|home| fs::canonicalize(home).ok())
        .is_some_and(|home| home.starts_with(folder));
    if holds_home || folder.ends_with(".local") || is_virtual_environment(folder) {
        parts.extend(tooling::environment_markers().map(|marker| folder.join(marker)));
        if !holds_home {
            parts.push(folder.join("bin"));
        }
        parts
    } else if parts.iter().any(|library| library.is_dir()) {
        vec![folder.to_owned()]
    } else {
        Vec::new()
    }
}
