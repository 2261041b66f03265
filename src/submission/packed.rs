//! A single submission that was named as an archive.

use std::path::Path;

use tempfile::TempDir;

use super::intake::could_be_data;
use super::project::belongs_to_a_project;
use super::tree::{LARGEST_FILE, Links, Tree, is_foreign};
use crate::error::{Context, Result, refuse};
use crate::files::archive::{self, Allowance, Choice, UnpackError};
use crate::problem::Problem;
use crate::text;

/// The files of the archive at `path`, and the folder that holds them until it is dropped.
pub fn unpack(path: &Path, problem: &Problem) -> Result<(Tree, TempDir)> {
    let folder = TempDir::with_prefix("gradekit-").trying_to("make a temporary folder")?;
    let takes_trees = problem.submissions.commands.may_take_trees();
    let choose = |name: &Path, size| {
        let name = name.strip_prefix(".").unwrap_or(name);
        if takes_trees && belongs_to_a_project(&name.to_string_lossy()) {
            if size > LARGEST_FILE && !could_be_data(&name.to_string_lossy()) {
                Choice::Leave
            } else {
                Choice::Take
            }
        } else if takes_trees || is_foreign(&name.to_string_lossy()) {
            Choice::Ignore
        } else if size > LARGEST_FILE && !problem.submissions.languages.is_code(name) {
            Choice::Leave
        } else {
            Choice::Take
        }
    };
    let mut allowance = Allowance::HAND_IN;
    let unpacked = archive::unpack(path, folder.path(), problem.decoder, &mut allowance, choose);
    let unpacked = match unpacked {
        Err(cause @ UnpackError::Disk(_)) => {
            return Err(cause).trying_to(&format!("open {}", path.display()));
        }
        unpacked => unpacked.reading(path)?,
    };

    if takes_trees {
        unpacked.make_folders(folder.path());
    }
    let mut tree = Tree::of_folder(folder.path(), Links::PassOver)?;
    for entry in unpacked.left_out {
        if entry.link.is_none() {
            let name = text::one_line(&entry.name);
            refuse!("cannot use {name} in {}: {}", path.display(), entry.reason);
        }
        tree.links.push(entry.name);
    }
    Ok((tree, folder))
}
