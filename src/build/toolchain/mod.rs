//! Finding compilers and runtimes where users have them.

mod installed;
mod packages;
mod shim;

use std::collections::HashMap;

use parking_lot::Mutex;

pub use self::installed::InstalledTool;
pub use self::packages::Packages;
use crate::error::Error;
use crate::files::Cache;
use crate::language::Language;

/// The programs that a language's commands start. A command that starts a compiled program, or
/// that the language does not have, needs none.
#[derive(Debug, Clone)]
pub struct Toolchain {
    pub compiler: Option<InstalledTool>,
    pub runtime: Option<InstalledTool>,
}

impl Toolchain {
    /// Those that there are, the compiler first.
    pub fn tools(&self) -> impl DoubleEndedIterator<Item = &InstalledTool> {
        [&self.compiler, &self.runtime].into_iter().flatten()
    }
}

/// A language needs a command that is not installed.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("{language} needs `{command}`, which was not found; {}", self.advice())]
pub struct MissingTool {
    /// The language's title.
    pub language: String,
    pub command: String,
    /// What to install, where the command is a built-in one.
    pub install: Option<String>,
}

impl MissingTool {
    fn new(language: &Language, command: &str) -> Self {
        let install = if language.has_stock_compiler {
            language.table.install.clone()
        } else {
            None
        };
        Self {
            language: language.title().to_owned(),
            command: command.to_owned(),
            install,
        }
    }

    /// Such as "install Go, for example with `apt install golang-go`".
    pub fn advice(&self) -> String {
        format!("install {}", self.install.as_deref().unwrap_or("it"))
    }
}

impl From<MissingTool> for Error {
    fn from(missing: MissingTool) -> Self {
        Self::internal(missing.to_string())
    }
}

/// The commands that have been looked for, each once.
#[derive(Default)]
pub struct Toolchains(Mutex<HashMap<String, Option<InstalledTool>>>);

impl Toolchains {
    pub fn of(&self, language: &Language, cache: &Cache) -> Result<Toolchain, MissingTool> {
        let require = |name| {
            let mut commands =
                std::iter::once(name).chain(language.stand_ins(name).iter().copied());
            commands
                .find_map(|command| self.find(command, cache))
                .ok_or_else(|| MissingTool::new(language, name))
        };
        let compiler = program_of(language.compile()).map(require).transpose()?;
        let Some(name) = program_of(language.run()) else {
            return Ok(Toolchain {
                compiler,
                runtime: None,
            });
        };
        let runtime = match compiler.as_ref().and_then(|tool| tool.sibling(name)) {
            Some(sibling) => sibling,
            None => require(name)?,
        };
        Ok(Toolchain {
            compiler,
            runtime: Some(runtime),
        })
    }

    /// `name` is a path, or is looked for on the user's `PATH`.
    pub fn find(&self, name: &str, cache: &Cache) -> Option<InstalledTool> {
        let search = || {
            which::which_all(name)
                .ok()?
                .find_map(|found| shim::resolve(&found, cache))
        };
        self.0
            .lock()
            .entry(name.to_owned())
            .or_insert_with(search)
            .clone()
    }
}

/// The installed program that `command` starts, unless that is a placeholder.
fn program_of(command: &[String]) -> Option<&str> {
    command
        .first()
        .map(String::as_str)
        .filter(|name| !name.contains('{'))
}
