//! Listing, making, measuring and removing folders.

use std::fs::{self, DirEntry, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::names::{file_name, is_litter};
use crate::error::{Context, Result};
use crate::{os, text};

/// Lets a program that runs as another user do anything. The folder above keeps others out.
const OPEN_TO_ALL: u32 = 0o777;
/// The least room that an entry takes on a disk, so that many empty files count too.
const BLOCK_BYTES: u64 = 4096;

/// The visible entries of a folder in natural order; none if there is no such folder.
pub fn children(folder: &Path) -> Result<Vec<PathBuf>> {
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder).reading(folder)? {
        let path = entry.reading(folder)?.path();
        if !is_litter(&file_name(&path)) {
            paths.push(path);
        }
    }
    paths.sort_by(|a, b| text::natural_order(&a.to_string_lossy(), &b.to_string_lossy()));
    Ok(paths)
}

/// The entries of a folder in no order, for work that goes on without those that cannot be read.
pub fn readable_entries(folder: &Path) -> impl Iterator<Item = DirEntry> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten()
}

/// The plain files under `folder`, relative to it. Links are not followed.
pub fn files_under(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut names = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name() {
        let entry = entry?;
        if entry.file_type().is_file() {
            names.push(entry.relative_path().to_owned());
        }
    }
    Ok(names)
}

/// The bytes that the files under `folder` take.
pub fn size_under(folder: &Path) -> u64 {
    WalkDir::new(folder)
        .into_iter()
        .filter_map(|entry| entry.ok()?.metadata().ok())
        .map(|metadata| metadata.len().max(BLOCK_BYTES))
        .sum()
}

/// Writes `content` at `name` under `folder`, so that a program that runs as another user can use it.
pub fn place(folder: &Path, name: &Path, mut content: impl Read) -> io::Result<()> {
    let path = make_parents(folder, name)?;
    let mut file = File::create(path)?;
    io::copy(&mut content, &mut file)?;
    file.set_permissions(os::permissions(OPEN_TO_ALL))
}

/// Makes the folders on the way to `name` under `folder`, and returns the whole path. They are
/// open to all, as `folder` itself guards them.
pub fn make_parents(folder: &Path, name: &Path) -> io::Result<PathBuf> {
    if let Some(parents) = name.parent() {
        make_folders(folder, parents)?;
    }
    Ok(folder.join(name))
}

/// [`make_parents`], and the folder `name` itself.
pub fn make_folders(folder: &Path, name: &Path) -> io::Result<()> {
    let mut path = folder.to_owned();
    for part in name.components() {
        path.push(part);
        if !path.is_dir() {
            make_folder(&path, OPEN_TO_ALL)?;
        }
    }
    Ok(())
}

/// Makes a folder with exactly this mode, whatever the umask.
pub fn make_folder(path: &Path, mode: u32) -> io::Result<()> {
    fs::create_dir(path)?;
    os::set_mode(path, mode)
}

/// Removes a folder even where a program took away the permission to. What still cannot be
/// removed stays.
pub fn remove_tree(folder: &Path) {
    if fs::remove_dir_all(folder).is_err() {
        unlock_folders(folder);
        let _ = fs::remove_dir_all(folder);
    }
}

/// Gives the owner every right to `root` and to each folder under it.
fn unlock_folders(root: &Path) {
    let mut pending = vec![root.to_owned()];
    while let Some(folder) = pending.pop() {
        let _ = os::set_mode(&folder, 0o700);
        for entry in readable_entries(&folder) {
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                pending.push(entry.path());
            }
        }
    }
}
