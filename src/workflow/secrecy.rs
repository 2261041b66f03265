//! Makes sure that a submission can neither read the answers nor forge its results.
//!
//! Where the sandbox does not shut files off, their permissions still can: when root runs
//! gradekit, programs run as another user. Whether they do is found by trying.

use std::fs;
use std::path::{Path, PathBuf};

use super::Session;
use crate::error::{Context, Error, Result, refuse};
use crate::files::Blob;
use crate::problem::Problem;
use crate::sandbox::{Status, View};

/// Each prints the first of the paths on its standard input that it can open.
const FIND_READABLE: &str =
    r#"while IFS= read -r f; do true < "$f" && printf %s "$f" && break; done 2> /dev/null; exit 0"#;
const FIND_WRITABLE: &str = r#"while IFS= read -r f; do true >> "$f" && printf %s "$f" && break; done 2> /dev/null; exit 0"#;
/// Whoever can make this file beside an export can also replace the export.
const TRIAL_FILE: &str = ".gradekit-trial";
const LONGEST_PATH: u64 = 4096;

const ADVICE: &str = "Without Landlock, run gradekit as root with `--isolation auto`, and close \
                      the folders of the problem and of the exports with `chmod go=`";

/// Fails unless programs are kept from the problems' cases, and from the files in `exports`.
pub fn require(session: &Session<'_>, exports: &[&Path]) -> Result<()> {
    if session
        .engine
        .sandbox()
        .protection()
        .shuts_off_files_and_network
    {
        return Ok(());
    }
    session.engine.sandbox().obey_permissions()?;
    for problem in &session.problems {
        if !problem.rules.checking.compares() {
            refuse!(
                "{} has a checker or an interactor, and here a submission could tamper with it; \
                 that needs the isolation of `--isolation required`",
                problem.name()
            );
        }
        if let Some(path) = first_opened(session, FIND_READABLE, &case_files(problem)?)? {
            refuse!("a submission could read {path}. {ADVICE}");
        }
    }
    for export in exports {
        let export = std::path::absolute(export).writing(export)?;
        let trial = export.with_file_name(TRIAL_FILE);
        let opened = first_opened(session, FIND_WRITABLE, &[trial.clone(), export.clone()]);
        // It is there only if the program could make it.
        let _ = fs::remove_file(trial);
        if opened?.is_some() {
            refuse!("a submission could write {}. {ADVICE}", export.display());
        }
    }
    Ok(())
}

fn case_files(problem: &Problem) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for case in &problem.cases {
        for path in case.files().filter_map(|file| file.stored_at()) {
            paths.push(fs::canonicalize(path).reading(path)?);
        }
    }
    Ok(paths)
}

/// Runs `script` on `paths`, with the rights that a submission has.
fn first_opened(session: &Session<'_>, script: &str, paths: &[PathBuf]) -> Result<Option<String>> {
    let mut lines = Vec::new();
    for path in paths {
        lines.extend(path.as_os_str().as_encoded_bytes());
        lines.push(b'\n');
    }
    let sandbox = session.engine.sandbox();
    let limits = session.problems[0].rules.tool_limits;
    let stdin = sandbox.input_file(&Blob::from(lines))?;
    let stdout = sandbox.output_file(limits.output)?;
    let command = ["/bin/sh", "-c", script].map(Into::into).to_vec();
    let mut cell = sandbox.open(&View::default())?;
    cell.start_on_files(command, limits, &[&stdin, &stdout])?;
    let execution = cell.finish(session.engine.cancel())?;
    if execution.status != Status::Exited(0) {
        return Err(Error::internal(format!(
            "cannot find out what a submission could open: /bin/sh {}",
            execution.status.describe()
        )));
    }
    let task = "find out what a submission could open";
    let printed = Blob::from_file_of_size(stdout, execution.output_bytes).trying_to(task)?;
    let path = printed.head(LONGEST_PATH).trying_to(task)?;
    if path.is_empty() {
        return Ok(None);
    }
    Ok(Some(crate::text::one_line(path)))
}
