//! Reading and writing files with care: bounded, atomic, and wary of links.

pub mod archive;
mod blob;
mod cache;

use std::fs::{self, File, Permissions};
use std::io::{self, Read};
use std::os::unix::fs::PermissionsExt;
use std::path::{Component, Path, PathBuf};

use tempfile::{NamedTempFile, TempPath};

pub use blob::Blob;
pub use cache::Cache;

use crate::error::{Context, Result, refuse};
use crate::model::Size;
use crate::text;

/// Reads a whole file, or refuses it at once if it is larger than `limit`.
pub fn read(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let file = File::open(path).reading(path)?;
    let size = file.metadata().reading(path)?.len();
    let mut bytes = Vec::new();
    if size <= limit {
        bytes.reserve(size as usize + 1);
        file.take(limit + 1).read_to_end(&mut bytes).reading(path)?;
    }
    if size.max(bytes.len() as u64) > limit {
        refuse!(
            "{} is larger than {}, the limit for this kind of file",
            path.display(),
            Size(limit)
        );
    }
    Ok(bytes)
}

/// [`read`], in whatever encoding the file was saved.
pub fn read_text(path: &Path, limit: u64) -> Result<String> {
    Ok(text::decode(&read(path, limit)?).into_owned())
}

/// The visible entries of a folder in natural order; none if there is no such folder.
pub fn children(folder: &Path) -> Result<Vec<PathBuf>> {
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let entries = fs::read_dir(folder)
        .reading(folder)?
        .map(|entry| Ok(entry?.path()));
    let mut paths = entries.collect::<io::Result<Vec<_>>>().reading(folder)?;
    paths.retain(|path| !is_litter(&file_name(path)));
    paths.sort_by(|a, b| text::natural_order(&a.to_string_lossy(), &b.to_string_lossy()));
    Ok(paths)
}

pub fn file_name(path: &Path) -> String {
    text::name_of(path.file_name().unwrap_or(path.as_os_str()))
}

/// Hidden files, and what systems and editors leave behind.
pub fn is_litter(name: &str) -> bool {
    name.starts_with('.')
        || name.ends_with('~')
        || ["__MACOSX", "Thumbs.db", "desktop.ini", "__pycache__"]
            .iter()
            .any(|litter| name.eq_ignore_ascii_case(litter))
}

/// Whether `path` stays inside whatever folder it is joined to.
pub fn stays_inside(path: &Path) -> bool {
    path.file_name().is_some()
        && path
            .components()
            .all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
}

/// Opens a plain file that a stranger's program left in `folder`. A link counts as no file.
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
    is_file.then(|| File::open(path).ok())?
}

/// Writes `content` at `name` under `folder`, so that a program that runs as another user can use it.
pub fn place(folder: &Path, name: &Path, mut content: impl Read) -> io::Result<()> {
    let path = make_parents(folder, name)?;
    let mut file = File::create(path)?;
    io::copy(&mut content, &mut file)?;
    file.set_permissions(Permissions::from_mode(0o777))
}

/// Makes the folders on the way to `name`, open to all as `folder` itself guards them.
pub fn make_parents(folder: &Path, name: &Path) -> io::Result<PathBuf> {
    let mut path = folder.to_owned();
    for part in name.parent().into_iter().flat_map(Path::components) {
        path.push(part);
        if !path.is_dir() {
            make_folder(&path, 0o777)?;
        }
    }
    Ok(folder.join(name))
}

/// Makes a folder with exactly this mode, whatever the umask.
pub fn make_folder(path: &Path, mode: u32) -> io::Result<()> {
    fs::create_dir(path)?;
    fs::set_permissions(path, Permissions::from_mode(mode))
}

/// The plain files under `folder`, relative to it. Links are not followed.
pub fn files_under(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut names = Vec::new();
    for entry in walkdir::WalkDir::new(folder).sort_by_file_name() {
        let entry = entry?;
        if entry.file_type().is_file() {
            names.push(entry.relative_path().to_owned());
        }
    }
    Ok(names)
}

/// The bytes that the files under `folder` take.
pub fn size_under(folder: &Path) -> u64 {
    let entries = walkdir::WalkDir::new(folder).into_iter().flatten();
    entries
        .filter_map(|entry| entry.metadata().ok())
        .map(|metadata| metadata.len().max(4096))
        .sum()
}

/// Removes a folder even where a program took away the permission to.
pub fn remove_tree(folder: &Path) {
    if fs::remove_dir_all(folder).is_ok() {
        return;
    }
    let mut pending = vec![folder.to_owned()];
    while let Some(folder) = pending.pop() {
        let _ = fs::set_permissions(&folder, Permissions::from_mode(0o700));
        let entries = fs::read_dir(&folder).into_iter().flatten().flatten();
        pending.extend(
            entries
                .filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()))
                .map(|entry| entry.path()),
        );
    }
    let _ = fs::remove_dir_all(folder);
}

/// New content that waits beside its destination, until [`Staged::commit`] moves it into place.
pub struct Staged {
    content: TempPath,
    destination: PathBuf,
}

impl Staged {
    pub fn new(destination: &Path, mut content: impl Read) -> io::Result<Self> {
        // Writing through a link keeps the link.
        let destination = fs::canonicalize(destination).unwrap_or_else(|_| destination.to_owned());
        let mut file = Self::file_beside(&destination)?;
        io::copy(&mut content, file.as_file_mut())?;
        if let Ok(old) = fs::metadata(&destination) {
            file.as_file().set_permissions(old.permissions())?;
        }
        Ok(Self {
            content: file.into_temp_path(),
            destination,
        })
    }

    fn file_beside(destination: &Path) -> io::Result<NamedTempFile> {
        let folder = destination
            .parent()
            .filter(|parent| parent != &Path::new(""))
            .unwrap_or(Path::new("."));
        let mut builder = tempfile::Builder::new();
        builder
            .prefix(".gradekit-")
            .permissions(Permissions::from_mode(0o666));
        // The name of our temporary file would only confuse.
        builder
            .tempfile_in(folder)
            .map_err(|error| error.kind().into())
    }

    pub fn commit(self) -> io::Result<()> {
        Ok(self.content.persist(self.destination)?)
    }
}

/// Devices and pipes, such as `/dev/null`, are written to and never replaced.
fn is_stream(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir())
}

/// Replaces a file atomically, unless it already holds `content`.
pub fn replace(path: &Path, content: &[u8]) -> io::Result<()> {
    if is_stream(path) {
        return fs::write(path, content);
    }
    let same_size = fs::metadata(path).is_ok_and(|old| old.len() == content.len() as u64);
    if same_size && fs::read(path).is_ok_and(|old| old == content) {
        return Ok(());
    }
    Staged::new(path, content)?.commit()
}

/// Fails where [`replace`] would.
pub fn check_writable(path: &Path) -> Result<()> {
    if path.is_dir() {
        refuse!(
            "cannot write {}: it is a folder; name a file",
            path.display()
        );
    }
    if is_stream(path) {
        Ok(())
    } else {
        Staged::file_beside(path).map(drop).writing(path)
    }
}
