//! Unpacking zip files that strangers made.

use std::collections::HashSet;
use std::fs::{self, File, OpenOptions};
use std::io::{self, BufReader, Read};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;
use zip::ZipArchive;

use crate::model::{MB, Size};
use crate::text;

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

pub fn is_zip(path: &Path) -> bool {
    path.extension().is_some_and(|extension| {
        ["zip", "kpp"]
            .iter()
            .any(|known| extension.eq_ignore_ascii_case(known))
    })
}

/// Unpacks the entries that `wanted` accepts into `folder`, as plain files only. A wanted entry
/// is given with its size.
pub fn unpack(
    archive: &Path,
    folder: &Path,
    allowance: &mut Allowance,
    mut wanted: impl FnMut(&Path, u64) -> Result<bool, String>,
) -> Result<Vec<LeftOut>, UnpackError> {
    let bad = |cause: &dyn std::fmt::Display| {
        UnpackError::BadArchive(format!("not a readable zip file ({cause})"))
    };
    let file = File::open(archive).map_err(|cause| bad(&cause))?;
    let mut zip = ZipArchive::new(BufReader::new(file)).map_err(|cause| bad(&cause))?;
    let too_many =
        || UnpackError::BadArchive(format!("it has more than {} entries", allowance.entries));
    allowance.entries = allowance
        .entries
        .checked_sub(zip.len())
        .ok_or_else(too_many)?;
    let too_large = format!("it unpacks to more than {}", Size(allowance.bytes));
    fs::create_dir_all(folder).map_err(UnpackError::Disk)?;

    let mut left_out = Vec::new();
    let mut seen = HashSet::new();
    for (index, name) in entry_names(&zip)
        .into_iter()
        .enumerate()
        .filter(|(_, name)| !name.ends_with('/'))
    {
        let mut leave = |reason: &str, link| {
            left_out.push(LeftOut {
                name: name.clone(),
                reason: reason.to_owned(),
                link,
            })
        };
        let path = Path::new(&name);
        if !super::stays_inside(path) {
            leave("its path leads out of the archive", None);
            continue;
        }
        let mut entry = match zip.by_index(index) {
            Ok(entry) => entry,
            Err(cause) => {
                leave(&format!("it cannot be read ({cause})"), None);
                continue;
            }
        };
        match wanted(path, entry.size()) {
            Ok(true) => {}
            Ok(false) => continue,
            Err(reason) => {
                leave(&reason, None);
                continue;
            }
        }
        if entry.is_symlink() {
            let mut target = String::new();
            let _ = entry.take(4096).read_to_string(&mut target);
            leave("it is a link", Some(target.into()));
            continue;
        }
        if !seen.insert(path.to_owned()) {
            leave("the archive has two files of this name", None);
            continue;
        }
        let size = entry.size();
        allowance.bytes = allowance
            .bytes
            .checked_sub(size)
            .ok_or_else(|| UnpackError::BadArchive(too_large.clone()))?;
        let mode = if entry.unix_mode().is_some_and(|mode| mode & 0o100 != 0) {
            0o755
        } else {
            0o644
        };
        let destination = folder.join(path);
        match write_entry(&mut entry, size, &destination, mode) {
            Ok(()) => {}
            Err(cause) if is_disk_fault(&cause) => return Err(UnpackError::Disk(cause)),
            Err(cause) => {
                let _ = fs::remove_file(destination);
                leave(&format!("it cannot be unpacked ({cause})"), None);
            }
        }
    }
    Ok(left_out)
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
    let mut file = OpenOptions::new()
        .write(true)
        .create_new(true)
        .mode(mode)
        .open(destination)?;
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
    let decode = |raw: &[u8]| {
        let name = str::from_utf8(raw)
            .map_or_else(|_| encoding.decode_without_bom_handling(raw).0, Into::into);
        name.replace('\\', "/").nfc().collect()
    };
    zip.file_names_raw().map(decode).collect()
}
