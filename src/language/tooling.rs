//! How toolchains are installed. A user's language may run on any family's commands, so these
//! questions go by a command's name and not by a language.

use std::path::Path;

pub use super::family::Locator;
use super::family::{self, Texts, Tooling};

/// Each JDK and JRE has one of these in the folder above its programs.
const JDK_MARKERS: [&str; 4] = ["release", "lib/modules", "jre", "lib/rt.jar"];
/// The variable by which a Mac's stubs choose among its JDKs.
const JDK_VARIABLE: &str = "JAVA_HOME";

fn all(kind: fn(Tooling) -> Texts) -> impl Iterator<Item = &'static str> {
    family::collect(move |family| kind(family.tooling()))
}

/// How to ask the command of this file name where the real program is, if it can be asked.
pub fn locator(command: &str) -> Option<&'static Locator> {
    family::ALL
        .into_iter()
        .flat_map(|family| family.tooling().locators)
        .find(|locator| locator.command == unversioned(command))
}

/// Such as "python" for "python3.12".
pub(super) fn unversioned(command: &str) -> &str {
    command.trim_end_matches(|it: char| it.is_ascii_digit() || it == '.')
}

/// Whether `program` lies in a JDK. A Mac's `/usr/bin/javac` does not: it is a stub that leads to
/// one, or says that none is installed.
pub fn lies_in_its_installation(program: &Path) -> bool {
    let Some(installation) = program.parent().and_then(Path::parent) else {
        return false;
    };
    JDK_MARKERS
        .iter()
        .any(|marker| installation.join(marker).exists())
}

/// Whether a language's own version manager chooses a toolchain by this variable.
pub fn is_selecting_variable(name: &str) -> bool {
    name == JDK_VARIABLE
        || all(|tooling| tooling.selecting_variables).any(|start| name.starts_with(start))
}

/// The files in the home folder by which those version managers choose.
pub fn selecting_files() -> impl Iterator<Item = &'static str> {
    all(|tooling| tooling.selecting_files)
}

/// Whether a program of this name only stands in front of a real compiler.
pub fn is_wrapper(program: &str) -> bool {
    all(|tooling| tooling.wrappers).any(|wrapper| wrapper == program)
}

/// Whether this runtime must come from the same installation as its compiler.
pub fn is_paired_runtime(command: &str) -> bool {
    all(|tooling| tooling.paired_runtimes).any(|runtime| runtime == command)
}

/// The files that mark a folder as a virtual environment.
pub fn environment_markers() -> impl Iterator<Item = &'static str> {
    all(|tooling| tooling.environment_markers)
}

/// The commands that a package's `build` and `run` scripts may count on, the first first on `PATH`.
pub fn for_scripts() -> impl Iterator<Item = &'static str> {
    all(|tooling| tooling.for_scripts)
}
