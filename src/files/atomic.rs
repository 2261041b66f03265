//! Replacing a file so that a reader, or a kill, meets either the old content or the new.

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, TempPath};

use crate::error::{Context, Result, refuse};
use crate::os;

/// New content that waits beside its destination, until [`Staged::commit`] moves it into place.
/// Dropping it changes nothing.
pub struct Staged {
    content: TempPath,
    destination: PathBuf,
}

impl Staged {
    /// Writes `content` beside `destination`, with the permissions of the file that is there.
    pub fn new(destination: &Path, mut content: impl Read) -> io::Result<Self> {
        // Writing through a link keeps the link.
        let destination = fs::canonicalize(destination).unwrap_or_else(|_| destination.to_owned());
        let mut file = temporary_file_beside(&destination)?;
        io::copy(&mut content, file.as_file_mut())?;
        if let Ok(old) = fs::metadata(&destination) {
            file.as_file().set_permissions(old.permissions())?;
        }
        Ok(Self {
            content: file.into_temp_path(),
            destination,
        })
    }

    /// Moves the content into place, in one step.
    pub fn commit(self) -> io::Result<()> {
        Ok(self.content.persist(self.destination)?)
    }
}

/// Replaces a file atomically, unless it already holds `content`.
pub fn replace(path: &Path, content: &[u8]) -> io::Result<()> {
    let same_size =
        fs::metadata(path).is_ok_and(|old| old.is_file() && old.len() == content.len() as u64);
    if same_size && fs::read(path).is_ok_and(|old| old == content) {
        return Ok(());
    }
    replace_from(path, content)
}

/// As [`replace`], for content that may not fit into memory. It is written whatever the file holds.
pub fn replace_from(path: &Path, mut content: impl Read) -> io::Result<()> {
    if is_stream(path) {
        return io::copy(&mut content, &mut fs::File::create(path)?).map(drop);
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
    if !is_stream(path) {
        temporary_file_beside(path).writing(path)?;
    }
    Ok(())
}

/// Devices and pipes, such as `/dev/null`, are written to and never replaced.
fn is_stream(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir())
}

/// In the same folder, because a rename is atomic only within one file system.
fn temporary_file_beside(destination: &Path) -> io::Result<NamedTempFile> {
    let folder = match destination.parent() {
        Some(parent) if parent != Path::new("") => parent,
        _ => Path::new("."),
    };
    let created = tempfile::Builder::new()
        .prefix(".gradekit-")
        // As for any new file, the umask decides.
        .permissions(os::permissions(0o666))
        .tempfile_in(folder);
    // The name of our temporary file would only confuse.
    created.map_err(|error| error.kind().into())
}
