//! Seeing through the shims of version managers, which cannot work inside the sandbox.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::installed::{InstalledTool, identity, is_virtual_environment};
use crate::files::{Blob, Cache, file_name};
use crate::fingerprint::Fingerprint;
use crate::language::tooling::{self, Locator};

/// The starts of the variables by which version managers for any language choose.
const SELECTING_VARIABLES: [&str; 3] = ["PATH", "ASDF", "MISE"];
/// The files in the home folder by which they do.
const SELECTING_FILES: [&str; 2] = [".tool-versions", ".config/mise/config.toml"];

/// The real program behind the command at `found`, or `None` if that is of no use.
pub fn resolve(found: &Path, cache: &Cache) -> Option<InstalledTool> {
    let real = fs::canonicalize(found).ok()?;
    if tooling::is_wrapper(&file_name(&real)) {
        return None;
    }
    let locator = match tooling::locator(&file_name(found)) {
        Some(locator) if may_be_shim(&real, locator) => locator,
        _ => return InstalledTool::at(found, Vec::new()),
    };
    // A shim takes longer to answer than most programs to run, so its answer is kept.
    let key = selection(found);
    if let Some(tool) = cache.get_value::<InstalledTool>(&key)
        && tool.identity == identity(&tool.path)
    {
        return Some(tool);
    }
    let tool = locate(found, locator)?;
    cache.put_value(&key, &tool);
    Some(tool)
}

fn may_be_shim(program: &Path, locator: &Locator) -> bool {
    !locator.only_for_scripts || is_script(program) || !tooling::lies_in_its_installation(program)
}

fn is_script(path: &Path) -> bool {
    Blob::open(path)
        .and_then(|blob| blob.head(2))
        .is_ok_and(|start| start == b"#!")
}

/// Covers all that decides where a shim leads.
fn selection(shim: &Path) -> Fingerprint {
    let mut print = Fingerprint::of_result("tool")
        .part(identity(shim))
        .part(identity(&shim.with_file_name("../version")));
    let home = std::env::home_dir().unwrap_or_default();
    for file in tooling::selecting_files().chain(SELECTING_FILES) {
        print = print.part(identity(&home.join(file)));
    }
    let mut variables: Vec<_> = std::env::vars_os()
        .filter(|(name, _)| is_selecting(&name.to_string_lossy()))
        .collect();
    variables.sort();
    for (name, value) in variables {
        print = print.path(name).path(value);
    }
    print.finish()
}

fn is_selecting(variable: &str) -> bool {
    SELECTING_VARIABLES
        .iter()
        .any(|start| variable.starts_with(start))
        || tooling::is_selecting_variable(variable)
}

fn locate(shim: &Path, locator: &Locator) -> Option<InstalledTool> {
    let paths = ask(shim, locator)?;
    let (first, others) = paths.split_first()?;
    let program = if first.is_dir() {
        first.join("bin").join(shim.file_name()?)
    } else {
        first.clone()
    };
    let others = others.iter().filter_map(|path| fs::canonicalize(path).ok());
    let mut tool = InstalledTool::at(&program, others.collect())?;
    // A virtual environment is known by the path that its program is started by.
    if let Some(bin) = program.parent()
        && bin.parent().is_some_and(is_virtual_environment)
    {
        tool.path = fs::canonicalize(bin).ok()?.join(program.file_name()?);
        tool.identity = identity(&tool.path);
    }
    Some(tool)
}

/// The paths that `shim` answers with.
fn ask(shim: &Path, locator: &Locator) -> Option<Vec<PathBuf>> {
    // Not from the current folder, where a student's file could select any program.
    let answer = Command::new(shim)
        .args(locator.arguments)
        .current_dir("/")
        .stdin(Stdio::null())
        .output()
        .ok()?;
    if !answer.status.success() {
        return None;
    }
    let output = [answer.stdout, answer.stderr].join(&b'\n');
    let paths = String::from_utf8_lossy(&output)
        .lines()
        .filter_map(|line| line.trim().strip_prefix(locator.label))
        .map(PathBuf::from)
        .filter(|path| path.is_absolute())
        .collect();
    Some(paths)
}
