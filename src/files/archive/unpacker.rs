//! The rules and limits for the entries of an archive, whatever its format.

use std::collections::HashSet;
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use super::{Allowance, Choice, LeftOut, UnpackError, Unpacked};
use crate::files::names::stays_inside;
use crate::model::Size;
use crate::os;
use crate::text::Decoded;

/// No system takes a longer path as the target of a link.
const LONGEST_LINK: u64 = 4096;
/// The bit of a file's mode that lets its owner run it. It is all that is kept of the mode.
const OWNER_MAY_RUN: u32 = 0o100;

/// No project has more, and each one that is made takes room.
const MOST_FOLDERS: usize = 1000;

/// What an archive says of an entry that is no folder.
pub struct Entry<'a> {
    pub name: &'a str,
    pub size: u64,
    pub kind: Kind,
}

pub enum Kind {
    File {
        mode: u32,
    },
    /// A link, whose content is its target.
    Link,
    /// It has no content to give, for this reason.
    Unreadable(String),
}

/// What became of one entry.
enum Fate {
    Unpacked,
    Left,
    Ignored,
    /// With the reason.
    Refused(String),
    /// A link is never made. This is where it would have pointed.
    Link(PathBuf),
}

/// The unpacking of one archive.
pub struct Unpacker<'a> {
    folder: &'a Path,
    choose: &'a mut dyn FnMut(&Path, u64) -> Choice,
    allowance: &'a mut Allowance,
    allowance_at_start: Allowance,
    seen: HashSet<PathBuf>,
    unpacked: Unpacked,
}

impl<'a> Unpacker<'a> {
    pub fn new(
        folder: &'a Path,
        allowance: &'a mut Allowance,
        choose: &'a mut dyn FnMut(&Path, u64) -> Choice,
    ) -> Self {
        Self {
            folder,
            choose,
            allowance_at_start: *allowance,
            allowance,
            seen: HashSet::new(),
            unpacked: Unpacked::default(),
        }
    }

    pub fn finish(self) -> Unpacked {
        self.unpacked
    }

    /// Remembers the guess, if one was made in decoding these names.
    pub fn note_guess(&mut self, names: &Decoded<'_>) {
        if let Some(guess) = names.guess {
            self.unpacked.guessed_encoding = Some(guess.encoding);
        }
    }

    /// Unpacks one entry if it is wanted and safe. Fails only where the whole archive has to.
    pub fn offer(&mut self, entry: Entry<'_>, content: &mut dyn Read) -> Result<(), UnpackError> {
        let name: String = entry.name.replace('\\', "/").nfc().collect();
        let fate = self.unpack_entry(Path::new(&name), entry, content)?;
        if !matches!(fate, Fate::Ignored) {
            self.count_entry()?;
        }
        let (reason, link) = match fate {
            Fate::Unpacked | Fate::Left | Fate::Ignored => return Ok(()),
            Fate::Refused(reason) => (reason, None),
            Fate::Link(target) => ("it is a link".to_owned(), Some(target)),
        };
        self.unpacked.left_out.push(LeftOut { name, reason, link });
        Ok(())
    }

    /// Remembers a folder that the archive lists. It is not made.
    pub fn note_folder(&mut self, name: &str) {
        let path = PathBuf::from(name.replace('\\', "/").nfc().collect::<String>());
        if stays_inside(&path) && self.unpacked.folders.len() < MOST_FOLDERS {
            self.unpacked.folders.push(path);
        }
    }

    /// Takes from the allowance what has to be decompressed, whether it is wanted or not.
    pub fn count_decompressed(&mut self, bytes: u64) -> Result<(), UnpackError> {
        let Some(left) = self.allowance.decompressed_bytes.checked_sub(bytes) else {
            return Err(too_large(self.allowance_at_start.decompressed_bytes));
        };
        self.allowance.decompressed_bytes = left;
        Ok(())
    }

    fn unpack_entry(
        &mut self,
        path: &Path,
        entry: Entry<'_>,
        content: &mut dyn Read,
    ) -> Result<Fate, UnpackError> {
        if !stays_inside(path) {
            return Ok(Fate::Refused("its path leads out of the archive".into()));
        }
        let mode = match entry.kind {
            Kind::Unreadable(reason) => return Ok(Fate::Refused(reason)),
            Kind::Link => None,
            Kind::File { mode } => Some(mode),
        };
        match (self.choose)(path, entry.size) {
            Choice::Take => {}
            Choice::Leave => return Ok(Fate::Left),
            Choice::Ignore => return Ok(Fate::Ignored),
            Choice::Refuse(reason) => return Ok(Fate::Refused(reason)),
        }
        let Some(mode) = mode else {
            let mut target = String::new();
            let _ = content.take(LONGEST_LINK).read_to_string(&mut target);
            return Ok(Fate::Link(target.into()));
        };
        if !self.seen.insert(path.to_owned()) {
            let reason = "the archive has two files of this name";
            return Ok(Fate::Refused(reason.into()));
        }
        self.count_written(entry.size)?;

        let is_program = mode & OWNER_MAY_RUN != 0;
        let mode = if is_program { 0o755 } else { 0o644 };
        let destination = self.folder.join(path);
        match write_entry(content, entry.size, &destination, mode) {
            Ok(()) => Ok(Fate::Unpacked),
            Err(cause) if is_disk_fault(&cause) => Err(UnpackError::Disk(cause)),
            Err(cause) => {
                let _ = fs::remove_file(destination);
                Ok(Fate::Refused(format!("it cannot be unpacked ({cause})")))
            }
        }
    }

    fn count_entry(&mut self) -> Result<(), UnpackError> {
        let Some(left) = self.allowance.entries.checked_sub(1) else {
            return Err(too_many_entries(self.allowance_at_start.entries));
        };
        self.allowance.entries = left;
        Ok(())
    }

    fn count_written(&mut self, bytes: u64) -> Result<(), UnpackError> {
        let Some(left) = self.allowance.bytes.checked_sub(bytes) else {
            return Err(too_large(self.allowance_at_start.bytes));
        };
        self.allowance.bytes = left;
        Ok(())
    }
}

/// Refuses an archive that lists more entries than any may, even of those that do not count.
pub fn check_length(entries: usize) -> Result<(), UnpackError> {
    if entries > Allowance::DOWNLOAD.entries {
        return Err(too_many_entries(Allowance::DOWNLOAD.entries));
    }
    Ok(())
}

fn too_many_entries(limit: usize) -> UnpackError {
    UnpackError::BadArchive(format!("it has more than {limit} entries"))
}

fn too_large(limit: u64) -> UnpackError {
    UnpackError::BadArchive(format!("it unpacks to more than {}", Size(limit)))
}

fn is_disk_fault(error: &io::Error) -> bool {
    use io::ErrorKind::{PermissionDenied, QuotaExceeded, ReadOnlyFilesystem, StorageFull};
    matches!(
        error.kind(),
        StorageFull | QuotaExceeded | ReadOnlyFilesystem | PermissionDenied
    )
}

fn write_entry(content: &mut dyn Read, size: u64, destination: &Path, mode: u32) -> io::Result<()> {
    fs::create_dir_all(destination.parent().unwrap_or(destination))?;
    let mut file = os::create_new(destination, mode)?;
    // One byte past the stated size shows that it was untrue, and no more is written.
    if io::copy(&mut content.take(size + 1), &mut file)? != size {
        return Err(io::Error::other(
            "its size is not the one that the archive states",
        ));
    }
    Ok(())
}
