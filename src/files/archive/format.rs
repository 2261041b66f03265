//! Which files are archives, and of which format.

use std::io::{self, BufRead};
use std::path::Path;

/// `kpp` is a Kattis problem package.
const ZIP_EXTENSIONS: [&str; 2] = ["zip", "kpp"];
const TAR_EXTENSIONS: [&str; 5] = ["tar", "tgz", "txz", "tbz", "tbz2"];
/// These compress one file, which need not be a tar file.
const COMPRESSED_EXTENSIONS: [&str; 3] = ["gz", "xz", "bz2"];

/// How a format's files start. A plain tar file starts with the name of its first entry.
const MAGIC: [(&[u8], Format); 5] = [
    (b"PK\x03\x04", Format::Zip),
    (b"7z\xbc\xaf\x27\x1c", Format::SevenZip),
    (b"\x1f\x8b", Format::Tar(Compression::Gzip)),
    (b"\xfd7zXZ\0", Format::Tar(Compression::Xz)),
    (b"BZh", Format::Tar(Compression::Bzip2)),
];

#[derive(Clone, Copy)]
pub enum Format {
    Zip,
    SevenZip,
    Tar(Compression),
}

#[derive(Clone, Copy)]
pub enum Compression {
    None,
    Gzip,
    Xz,
    Bzip2,
}

impl Format {
    /// By its first bytes, since students rename an archive to what the LMS accepts. Else by its
    /// name.
    pub fn of(path: &Path, content: &mut impl BufRead) -> io::Result<Self> {
        let start = content.fill_buf()?;
        for (magic, format) in MAGIC {
            if start.starts_with(magic) {
                return Ok(format);
            }
        }
        Ok(if is_tar(path) {
            Self::Tar(Compression::None)
        } else if has_extension(path, &["7z"]) {
            Self::SevenZip
        } else {
            Self::Zip
        })
    }
}

/// Whether `path` is named like a zip file.
pub fn is_zip(path: &Path) -> bool {
    has_extension(path, &ZIP_EXTENSIONS)
}

/// Whether `path` is named like an archive that can be unpacked.
pub fn is_archive(path: &Path) -> bool {
    is_zip(path) || is_tar(path) || has_extension(path, &["7z"])
}

fn is_tar(path: &Path) -> bool {
    if !has_extension(path, &COMPRESSED_EXTENSIONS) {
        return has_extension(path, &TAR_EXTENSIONS);
    }
    // Canvas and browsers number a second copy as `work.tar-1.gz` or `work.tar (1).gz`.
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    stem.to_lowercase().contains(".tar")
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    let extension = path.extension().unwrap_or_default();
    extensions
        .iter()
        .any(|known| extension.eq_ignore_ascii_case(known))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_archive_is_known_by_its_name() {
        for name in ["a.ZIP", "a.7z", "a.tgz", "a.TAR.XZ", "a.tar-1.gz"] {
            assert!(is_archive(Path::new(name)), "{name}");
        }
        for name in ["words.txt.gz", "a.tar.d/b.gz", "a.rar", "tar"] {
            assert!(!is_archive(Path::new(name)), "{name}");
        }
    }
}
