//! Unpacking archives that strangers made.
//!
//! Each format has a file that goes through its entries. It hands them to the one `Unpacker`,
//! which holds all formats to the same rules and limits.

mod format;
mod seven_zip;
mod tar;
mod unpacker;
mod zip;

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};

use self::format::Format;
pub use self::format::{is_archive, is_zip};
use self::unpacker::Unpacker;
use crate::model::MB;
use crate::text::Decoder;

/// An archive says how much memory its decompressor needs. The strongest presets of xz and 7-Zip
/// stay below this.
const MOST_DECOMPRESSOR_KB: u32 = 512 * 1024;

/// What may still be unpacked.
#[derive(Debug, Clone, Copy)]
pub struct Allowance {
    pub bytes: u64,
    pub entries: usize,
    /// A tar or 7z file has to be decompressed whole, with all that is not wanted of it.
    pub decompressed_bytes: u64,
}

impl Allowance {
    /// For a whole download or problem package.
    pub const DOWNLOAD: Self = Self {
        bytes: 8192 * MB,
        entries: 500_000,
        decompressed_bytes: 16_384 * MB,
    };
    /// For one student's archive, with the archives in it.
    pub const HAND_IN: Self = Self {
        bytes: 256 * MB,
        entries: 20_000,
        decompressed_bytes: 2048 * MB,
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

impl UnpackError {
    fn unreadable(format: &str, cause: impl Display) -> Self {
        Self::BadArchive(format!("not a readable {format} file ({cause})"))
    }
}

/// What the caller wants done with an entry.
pub enum Choice {
    Take,
    /// Leave it packed. It counts against the allowance of entries.
    Leave,
    /// Leave it packed and do not count it: tools leave many thousands of files.
    Ignore,
    /// Leave it out, for this reason.
    Refuse(String),
}

/// What is known of an archive once it is unpacked.
#[derive(Default)]
pub struct Unpacked {
    pub left_out: Vec<LeftOut>,
    /// The encoding that was guessed for the entries' names, if any had to be.
    pub guessed_encoding: Option<&'static str>,
    /// The folders that the archive lists, empty or not.
    folders: Vec<PathBuf>,
}

impl Unpacked {
    /// Makes the archive's empty folders too, under the `folder` that it was unpacked into.
    pub fn make_folders(&self, folder: &Path) {
        for name in &self.folders {
            // A file of the same name wins.
            let _ = std::fs::create_dir_all(folder.join(name));
        }
    }
}

/// An entry that was refused, or could not be unpacked.
pub struct LeftOut {
    pub name: String,
    pub reason: String,
    /// Where a link would have pointed.
    pub link: Option<PathBuf>,
}

/// Unpacks `archive` into `folder`, as plain files only, and takes that from `allowance`.
///
/// `decoder` reads the entries' names. `choose` is asked about each entry, with its size.
pub fn unpack(
    archive: &Path,
    folder: &Path,
    decoder: Decoder,
    allowance: &mut Allowance,
    mut choose: impl FnMut(&Path, u64) -> Choice,
) -> Result<Unpacked, UnpackError> {
    let unreadable = |cause| UnpackError::BadArchive(format!("it cannot be read ({cause})"));
    let mut file = BufReader::new(File::open(archive).map_err(unreadable)?);
    let format = Format::of(archive, &mut file).map_err(unreadable)?;
    fs::create_dir_all(folder).map_err(UnpackError::Disk)?;

    let mut unpacker = Unpacker::new(folder, allowance, &mut choose);
    match format {
        Format::Zip => zip::unpack(file, decoder, &mut unpacker)?,
        Format::SevenZip => seven_zip::unpack(file, &mut unpacker)?,
        Format::Tar(compression) => tar::unpack(file, compression, decoder, &mut unpacker)?,
    }
    Ok(unpacker.finish())
}
