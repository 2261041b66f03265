//! The entries of a 7z file.

use std::io::{Read, Seek};

use sevenz_rust2::{ArchiveEntry, ArchiveReader, EntryDecision, Password};

use super::unpacker::{Entry, Kind, Unpacker, check_length};
use super::{MOST_DECOMPRESSOR_KB, UnpackError};

/// Where this bit of an entry's attributes is set, their upper half is a Unix mode.
const HAS_UNIX_MODE: u32 = 0x8000;
/// The bits of a Unix mode that tell the kind of file, and their value for a link.
const FILE_KIND: u32 = 0o170_000;
const LINK: u32 = 0o120_000;

pub fn unpack(file: impl Read + Seek, unpacker: &mut Unpacker<'_>) -> Result<(), UnpackError> {
    let memory = MOST_DECOMPRESSOR_KB as usize;
    let mut reader = ArchiveReader::new_with_memory_limit(file, Password::empty(), memory)
        .map_err(unreadable)?;
    // Each further thread would take as much memory again.
    reader.set_thread_count(1);
    check_length(reader.archive().files.len())?;
    for file in &reader.archive().files {
        unpacker.count_decompressed(file.size)?;
    }

    // The library's callback can fail only with the library's errors, so ours is kept beside it.
    let mut offered = Ok(());
    let read = reader.for_each_entries_with_decision(|file, content| {
        if !file.is_directory && !file.is_anti_item {
            offered = unpacker.offer(entry_of(file), content);
        }
        Ok(match offered {
            Ok(()) => EntryDecision::Continue,
            Err(_) => EntryDecision::Stop,
        })
    });
    offered?;
    read.map_err(unreadable)
}

fn unreadable(cause: sevenz_rust2::Error) -> UnpackError {
    match cause {
        sevenz_rust2::Error::UnsupportedCompressionMethod(method) if method.starts_with("AES") => {
            UnpackError::unreadable("7z", "it has a password")
        }
        other => UnpackError::unreadable("7z", other),
    }
}

fn entry_of(file: &ArchiveEntry) -> Entry<'_> {
    let attributes = file.windows_attributes;
    let mode = if attributes & HAS_UNIX_MODE == 0 {
        0
    } else {
        attributes >> 16
    };
    Entry {
        name: &file.name,
        size: file.size,
        kind: if mode & FILE_KIND == LINK {
            Kind::Link
        } else {
            Kind::File { mode }
        },
    }
}
