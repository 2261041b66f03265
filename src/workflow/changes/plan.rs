//! Changes several files so that a kill at any moment can be made good.
//!
//! 1. The plan is written to `.gradekit-change` in the problem's folder, and that file is locked.
//! 2. Each step gets a file beside its target: the new content, or an empty one for a removal.
//! 3. One byte is added to the plan. From then on the change counts as made.
//! 4. Each step is taken, which makes its file go away. Then the plan is removed.
//!
//! A plan that is there and not locked was left by a kill. [`recover`] undoes it if it lacks that
//! byte, and finishes it otherwise. Only a step whose file is there is ever taken, so a plan that
//! came with a stranger's problem cannot touch anything outside that problem.

use std::ffi::OsString;
use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::Change;
use crate::error::{Context, Result, refuse};
use crate::model::MB;
use crate::{files, os};

const PLAN_FILE: &str = ".gradekit-change";
/// Follows the plan's JSON, which never ends so, once every step is ready.
const COMMITTED: &[u8] = b"\n";
/// Room for a step on each file of the largest problem.
const LARGEST_PLAN: u64 = 1024 * MB;

/// Its paths start at the problem's folder, which may have been moved since the kill.
#[derive(Default, Serialize, Deserialize)]
struct Plan {
    /// Keeps the steps' files apart from those of another problem that links to the same folder.
    process: u32,
    /// Each comes after the folder that it lies in.
    new_folders: Vec<OsString>,
    steps: Vec<Step>,
}

#[derive(Serialize, Deserialize)]
struct Step {
    path: OsString,
    removes: bool,
}

/// A step, as it lies on the disk.
struct StepFiles {
    target: PathBuf,
    staged: PathBuf,
    removes: bool,
}

/// What became of a change that a kill had cut short.
pub enum Recovery {
    Finished,
    Undone,
}

/// Makes all of `changes` to the problem at `root`, or none.
pub(super) fn carry_out(root: &Path, changes: &[Change]) -> Result<()> {
    if changes.is_empty() {
        return Ok(());
    }
    let plan = Plan::of(root, changes)?;
    let path = root.join(PLAN_FILE);
    let mut file = create_locked(&path)?;
    // Whatever can fail, such as a full disk, fails here, before the first file is replaced.
    if let Err(failure) = plan.commit(root, changes, &mut file) {
        // Where this fails too, the plan stays for the next command to undo.
        if plan.undo(root).is_ok() {
            let _ = fs::remove_file(&path);
        }
        return Err(failure);
    }
    plan.finish(root)?;
    fs::remove_file(&path).writing(&path)
}

/// Finishes or undoes what a killed command left of a change to the problem at `root`. It waits
/// for a command that is still making its change.
pub fn recover(root: &Path) -> Result<Option<Recovery>> {
    let path = root.join(PLAN_FILE);
    let Some(_lock) = lock_abandoned(&path).writing(&path)? else {
        return Ok(None);
    };
    let content = files::read(&path, LARGEST_PLAN)?;
    // Nothing is staged before the plan is whole, so a torn one has no steps.
    let plan: Plan = serde_json::from_slice(&content).unwrap_or_default();
    let recovery = if content.ends_with(COMMITTED) {
        plan.finish(root)?;
        Recovery::Finished
    } else {
        plan.undo(root)?;
        Recovery::Undone
    };
    fs::remove_file(&path).writing(&path)?;
    Ok(Some(recovery))
}

fn create_locked(path: &Path) -> Result<File> {
    match File::create_new(path) {
        Ok(file) => {
            lock(&file);
            // Until it was locked, another command could take it for an abandoned one.
            if is_still_at(&file, path).writing(path)? {
                return Ok(file);
            }
        }
        Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => {}
        Err(cause) => return Err(cause).writing(path.parent().unwrap_or(path)),
    }
    refuse!(
        "another gradekit is using {}, so no file was changed; run the command again",
        path.display()
    )
}

/// The plan's file, if it is still there once its lock is free.
fn lock_abandoned(path: &Path) -> io::Result<Option<File>> {
    while path.symlink_metadata().is_ok_and(|it| it.is_file()) {
        // Network file systems lock only a file that is open for writing.
        let file = match OpenOptions::new().append(true).open(path) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => continue,
            opened => opened?,
        };
        lock(&file);
        if is_still_at(&file, path)? {
            return Ok(Some(file));
        }
    }
    Ok(None)
}

fn lock(file: &File) {
    // Some network file systems have no locks, and their problems can still be changed.
    let _ = file.lock();
}

fn is_still_at(file: &File, path: &Path) -> io::Result<bool> {
    let own = os::stamp(&file.metadata()?);
    Ok(path.metadata().is_ok_and(|there| os::stamp(&there) == own))
}

impl Plan {
    fn of(root: &Path, changes: &[Change]) -> Result<Self> {
        let mut plan = Self {
            process: std::process::id(),
            ..Self::default()
        };
        for change in changes {
            let path = match change.path.strip_prefix(root) {
                Ok(inside) => inside.to_owned(),
                Err(_) => std::path::absolute(&change.path).writing(&change.path)?,
            };
            let folders = path.ancestors().skip(1);
            let missing = folders.take_while(|folder| !root.join(folder).exists());
            plan.new_folders.extend(missing.map(OsString::from));
            plan.steps.push(Step {
                path: path.into(),
                removes: change.content.is_none(),
            });
        }
        plan.new_folders.sort();
        plan.new_folders.dedup();
        Ok(plan)
    }

    fn step_files(&self, root: &Path) -> Vec<StepFiles> {
        let mut all = Vec::new();
        for (number, step) in self.steps.iter().enumerate() {
            let mut target = root.join(&step.path);
            // Writing through a link keeps the link.
            if !step.removes
                && let Ok(real) = fs::canonicalize(&target)
            {
                target = real;
            }
            all.push(StepFiles {
                // In the same folder, because a rename is atomic only within one file system.
                staged: target.with_file_name(format!(".gradekit-{}-{number}", self.process)),
                target,
                removes: step.removes,
            });
        }
        all
    }

    /// Saves the plan in `file`, makes every step ready, and then marks the plan as committed.
    fn commit(&self, root: &Path, changes: &[Change], file: &mut File) -> Result<()> {
        let json = serde_json::to_vec(self).trying_to("write JSON")?;
        file.write_all(&json).writing(root)?;
        for folder in &self.new_folders {
            let folder = root.join(folder);
            fs::create_dir_all(&folder).writing(&folder)?;
        }
        for (step, change) in self.step_files(root).iter().zip(changes) {
            step.stage(change.content.as_deref())
                .writing(&change.path)?;
        }
        file.write_all(COMMITTED).writing(root)
    }

    fn finish(&self, root: &Path) -> Result<()> {
        for step in self.step_files(root) {
            if step.staged.exists() {
                step.take().writing(&step.target)?;
            }
        }
        Ok(())
    }

    fn undo(&self, root: &Path) -> Result<()> {
        for step in self.step_files(root) {
            if step.staged.exists() {
                fs::remove_file(&step.staged).writing(&step.staged)?;
            }
        }
        for folder in self.new_folders.iter().rev() {
            // One that was never made, or that someone has filled since, is left as it is.
            let _ = fs::remove_dir(root.join(folder));
        }
        Ok(())
    }
}

impl StepFiles {
    /// New content gets the permissions of the file that it replaces.
    fn stage(&self, content: Option<&Path>) -> io::Result<()> {
        if self.target.is_dir() {
            return Err(io::ErrorKind::IsADirectory.into());
        }
        let mut staged = File::create_new(&self.staged)?;
        if let Some(content) = content {
            io::copy(&mut File::open(content)?, &mut staged)?;
            if let Ok(old) = fs::metadata(&self.target) {
                staged.set_permissions(old.permissions())?;
            }
        }
        Ok(())
    }

    /// It may be taken again, after a kill on the way.
    fn take(&self) -> io::Result<()> {
        if !self.removes {
            return fs::rename(&self.staged, &self.target);
        }
        if self.target.symlink_metadata().is_ok() {
            fs::remove_file(&self.target)?;
        }
        fs::remove_file(&self.staged)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_strangers_plan_removes_nothing_outside_its_problem() {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().join("p");
        fs::create_dir(&root).unwrap();
        fs::write(folder.path().join("notes"), "mine").unwrap();
        let plan = Plan {
            steps: vec![Step {
                path: "../notes".into(),
                removes: true,
            }],
            ..Plan::default()
        };
        let content = [&serde_json::to_vec(&plan).unwrap(), COMMITTED].concat();
        fs::write(root.join(PLAN_FILE), content).unwrap();

        assert!(matches!(recover(&root), Ok(Some(Recovery::Finished))));
        assert!(folder.path().join("notes").exists());
    }
}
