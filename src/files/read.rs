//! Reading files that may be too large, or not what they seem.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Component, Path};

use crate::error::{Context, Error, Result};
use crate::model::Size;
use crate::text;

/// Reads a whole file, or refuses it at once if it is larger than `limit`.
pub fn read(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let file = File::open(path).reading(path)?;
    let size = file.metadata().reading(path)?.len();
    if size > limit {
        return Err(too_large(path, limit));
    }
    // A pipe states no size, and a file can grow. One byte past the limit shows either.
    let mut bytes = Vec::with_capacity(size as usize + 1);
    file.take(limit + 1).read_to_end(&mut bytes).reading(path)?;
    if bytes.len() as u64 > limit {
        return Err(too_large(path, limit));
    }
    Ok(bytes)
}

fn too_large(path: &Path, limit: u64) -> Error {
    Error::usage(format!(
        "{} is larger than {}, the limit for this kind of file",
        path.display(),
        Size(limit)
    ))
}

/// [`read`], in whatever encoding the file was saved.
pub fn read_text(path: &Path, limit: u64) -> Result<String> {
    Ok(text::decode(&read(path, limit)?).into_owned())
}

/// Opens a plain file that a stranger's program left in `folder`. A link, there or on the way to
/// it, counts as no file.
pub fn open_left_behind(folder: &Path, name: &Path) -> Option<File> {
    let mut path = folder.to_owned();
    let mut is_file = false;
    for part in name.components().filter(|part| *part != Component::CurDir) {
        path.push(part);
        let kind = fs::symlink_metadata(&path).ok()?.file_type();
        is_file = kind.is_file();
        if !is_file && !kind.is_dir() {
            return None;
        }
    }
    if is_file { File::open(path).ok() } else { None }
}
