//! Starts a session that Ctrl-C stops.

use std::path::{Path, PathBuf};

use super::Exit;
use super::console::Console;
use crate::cancel::Cancel;
use crate::error::{Context, Result};
use crate::os;
use crate::workflow::{Options, ProblemSet, Purpose, Session};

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
    Session::start(set, options, private, cancel, console)
}
