//! Unpacking zip files that strangers made.

use std::collections::HashSet;
use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;
use zip::ZipArchive;

use super::names::stays_inside;
use crate::model::{MB, Size};
use crate::{os, text};

/// The extensions of zip files; `kpp` is a Kattis problem package.
const ZIP_EXTENSIONS: [&str; 2] = ["zip", "kpp"];
/// No system takes a longer path as the target of a link.
const LONGEST_LINK: u64 = 4096;
/// The bit of a file's mode that lets its owner run it. It is all that is kept of the mode.
const OWNER_MAY_RUN: u32 = 0o100;

/// What may still be unpacked.
#[derive(Debug, Clone, Copy)]
pub struct Allowance {
    pub bytes: u64,
    pub entries: usize,
}

impl Allowance {
    /// For a whole download or problem package.
    pub const DOWNLOAD: Self = Self {
        bytes: 8192 * MB,
        entries: 500_000,
    };
    /// For one student's archive, with the archives in it.
    pub const HAND_IN: Self = Self {
        bytes: 256 * MB,
        entries: 20_000,
    };
}

/// Why an archive could not be unpacked at all.
#[derive(Debug, thiserror::Error)]
pub enum UnpackError {
    #[error("{0}")]
    BadArchive(String),
    /// Our disk failed, which is not the archive's fault.
    #[error("cannot unpack it here: {0}")]
    Disk(io::Error),
}

/// An entry that was not unpacked.
pub struct LeftOut {
    pub name: String,
    pub reason: String,
    /// Where a link would have pointed.
    pub link: Option<PathBuf>,
}

/// Whether `path` is named like a zip file.
pub fn is_zip(path: &Path) -> bool {
    path.extension().is_some_and(|extension| {
        ZIP_EXTENSIONS
            .iter()
            .any(|known| extension.eq_ignore_ascii_case(known))
    })
}

/// Unpacks `archive` into `folder`, as plain files only, and takes that from `allowance`.
///
/// `wanted` is asked about each entry, with its size. It can take it, pass over it in silence, or
/// give a reason to leave it out. The entries that were left out, for any reason, are returned.
pub fn unpack(
    archive: &Path,
    folder: &Path,
    allowance: &mut Allowance,
    wanted: impl FnMut(&Path, u64) -> Result<bool, String>,
) -> Result<Vec<LeftOut>, UnpackError> {
    let file = File::open(archive).map_err(unreadable)?;
    let mut zip = ZipArchive::new(BufReader::new(file)).map_err(unreadable)?;
    let Some(entries_left) = allowance.entries.checked_sub(zip.len()) else {
        let reason = format!("it has more than {} entries", allowance.entries);
        return Err(UnpackError::BadArchive(reason));
    };
    allowance.entries = entries_left;
    fs::create_dir_all(folder).map_err(UnpackError::Disk)?;

    let mut unpacker = Unpacker {
        folder,
        wanted,
        bytes_at_start: allowance.bytes,
        allowance,
        seen: HashSet::new(),
    };
    let mut left_out = Vec::new();
    for (index, name) in entry_names(&zip).into_iter().enumerate() {
        let is_folder = name.ends_with('/');
        if is_folder {
            continue;
        }
        let (reason, link) = match unpacker.unpack_entry(&mut zip, index, Path::new(&name))? {
            Fate::Unpacked | Fate::Unwanted => continue,
            Fate::Refused(reason) => (reason, None),
            Fate::Link(target) => ("it is a link".to_owned(), Some(target)),
        };
        left_out.push(LeftOut { name, reason, link });
    }
    Ok(left_out)
}

fn unreadable(cause: impl Display) -> UnpackError {
    UnpackError::BadArchive(format!("not a readable zip file ({cause})"))
}

/// What became of one entry.
enum Fate {
    Unpacked,
    Unwanted,
    /// With the reason.
    Refused(String),
    /// A link is never made. This is where it would have pointed.
    Link(PathBuf),
}

/// The unpacking of one archive.
struct Unpacker<'a, W> {
    folder: &'a Path,
    wanted: W,
    allowance: &'a mut Allowance,
    bytes_at_start: u64,
    seen: HashSet<PathBuf>,
}

impl<W: FnMut(&Path, u64) -> Result<bool, String>> Unpacker<'_, W> {
    fn unpack_entry(
        &mut self,
        zip: &mut ZipArchive<BufReader<File>>,
        index: usize,
        path: &Path,
    ) -> Result<Fate, UnpackError> {
        if !stays_inside(path) {
            return Ok(Fate::Refused("its path leads out of the archive".into()));
        }
        let mut entry = match zip.by_index(index) {
            Ok(entry) => entry,
            Err(cause) => return Ok(Fate::Refused(format!("it cannot be read ({cause})"))),
        };
        let size = entry.size();
        match (self.wanted)(path, size) {
            Ok(true) => {}
            Ok(false) => return Ok(Fate::Unwanted),
            Err(reason) => return Ok(Fate::Refused(reason)),
        }
        if entry.is_symlink() {
            let mut target = String::new();
            let _ = entry.take(LONGEST_LINK).read_to_string(&mut target);
            return Ok(Fate::Link(target.into()));
        }
        if !self.seen.insert(path.to_owned()) {
            let reason = "the archive has two files of this name";
            return Ok(Fate::Refused(reason.into()));
        }
        self.take_from_allowance(size)?;

        let is_program = entry
            .unix_mode()
            .is_some_and(|mode| mode & OWNER_MAY_RUN != 0);
        let mode = if is_program { 0o755 } else { 0o644 };
        let destination = self.folder.join(path);
        match write_entry(&mut entry, size, &destination, mode) {
            Ok(()) => Ok(Fate::Unpacked),
            Err(cause) if is_disk_fault(&cause) => Err(UnpackError::Disk(cause)),
            Err(cause) => {
                let _ = fs::remove_file(destination);
                Ok(Fate::Refused(format!("it cannot be unpacked ({cause})")))
            }
        }
    }

    fn take_from_allowance(&mut self, bytes: u64) -> Result<(), UnpackError> {
        let Some(left) = self.allowance.bytes.checked_sub(bytes) else {
            let reason = format!("it unpacks to more than {}", Size(self.bytes_at_start));
            return Err(UnpackError::BadArchive(reason));
        };
        self.allowance.bytes = left;
        Ok(())
    }
}

fn is_disk_fault(error: &io::Error) -> bool {
    use io::ErrorKind::{PermissionDenied, QuotaExceeded, ReadOnlyFilesystem, StorageFull};
    matches!(
        error.kind(),
        StorageFull | QuotaExceeded | ReadOnlyFilesystem | PermissionDenied
    )
}

fn write_entry(entry: &mut impl Read, size: u64, destination: &Path, mode: u32) -> io::Result<()> {
    fs::create_dir_all(destination.parent().unwrap_or(destination))?;
    let mut file = os::create_new(destination, mode)?;
    // One byte past the stated size shows that it was untrue, and no more is written.
    if io::copy(&mut entry.take(size + 1), &mut file)? != size {
        return Err(io::Error::other(
            "its size is not the one that the archive states",
        ));
    }
    Ok(())
}

/// Windows stores names in the local code page. One guess from all of them beats one for each.
fn entry_names(zip: &ZipArchive<impl Read + io::Seek>) -> Vec<String> {
    let legacy: Vec<_> = zip
        .file_names_raw()
        .filter(|name| str::from_utf8(name).is_err())
        .collect();
    let encoding = text::legacy_encoding(&legacy.join(&b' '));
    let mut names = Vec::new();
    for raw in zip.file_names_raw() {
        let name = match str::from_utf8(raw) {
            Ok(name) => name.into(),
            Err(_) => encoding.decode_without_bom_handling(raw).0,
        };
        names.push(name.replace('\\', "/").nfc().collect());
    }
    names
}
