//! Starts a session that Ctrl-C stops.

use std::path::{Path, PathBuf};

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
    let set = ProblemSet::load(problem, options, purpose, console)?;
    // The first signal lets the work end tidily, and a second ends it at once.
    let cancel = Cancel::default();
    os::raise_on_interrupt(&cancel.flag(), Exit::Interrupted as i32).trying_to("handle Ctrl-C")?;
    if !sandbox::ignores_hang_up() {
        os::raise_on_hang_up(&cancel.flag()).trying_to("handle a closing terminal")?;
    }
    os::survive_large_files().trying_to("handle a limit on the size of files")?;
    Session::start(set, options, private, cancel, console)
}
