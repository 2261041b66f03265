//! Starts a session that Ctrl-C stops.

use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::Exit;
use super::console::Console;
use crate::cancel::Cancel;
use crate::error::{Context, Result};
use crate::workflow::{Options, ProblemSet, Purpose, Session};
use crate::{os, sandbox};

/// `private` is hidden from programs, like the problems themselves.
pub fn session<'a>(
    problem: &Path,
    options: &'a Options,
    purpose: Purpose,
    private: Vec<PathBuf>,
    console: &'a Console,
) -> Result<Session<'a>> {
    let cancel = cancel_on_signals()?;
    let set = ProblemSet::load_until(problem, options, purpose, &cancel, console)?;
    Session::start(set, options, private, cancel, console)
}

/// The first signal lets the work end tidily, and a second ends it at once.
pub fn cancel_on_signals() -> Result<Cancel> {
    let cancel = Cancel::default();
    os::raise_on_interrupt(&cancel.flag(), Exit::Interrupted as i32).trying_to("handle Ctrl-C")?;
    if !sandbox::ignores_hang_up() {
        os::raise_on_hang_up(&cancel.flag()).trying_to("handle a closing terminal")?;
    }
    os::survive_large_files().trying_to("handle a limit on the size of files")?;
    Ok(cancel)
}

/// A problem with no cases and no settings, for a job that the flags say everything about.
pub struct BlankProblem {
    pub folder: PathBuf,
    _removed_on_drop: TempDir,
}

impl BlankProblem {
    /// Reports call it `name`.
    pub fn new(name: &str) -> Result<Self> {
        let parent = TempDir::new().trying_to("make a temporary folder")?;
        let folder = parent.path().join(name);
        std::fs::create_dir(&folder).writing(&folder)?;
        Ok(Self {
            folder,
            _removed_on_drop: parent,
        })
    }
}
