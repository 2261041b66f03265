//! The entries of a tar file, compressed or not.

use std::cell::Cell;
use std::io::{self, BufRead, Read};

use bzip2::bufread::MultiBzDecoder;
use flate2::bufread::GzDecoder;
use lzma_rust2::XzReader;
use tar::{Archive, EntryType};

use super::format::Compression;
use super::unpacker::{Entry, Kind, Unpacker, check_length};
use super::{MOST_DECOMPRESSOR_KB, UnpackError};
use crate::model::MB;
use crate::text::{self, Decoder};
use std::collections::HashSet;

/// The library holds an entry's name and attributes in memory, however long they claim to be.
const LONGEST_HEADER: u64 = MB;

pub fn unpack(
    file: impl BufRead,
    compression: Compression,
    decoder: Decoder,
    unpacker: &mut Unpacker<'_>,
) -> Result<(), UnpackError> {
    let room = Cell::new(LONGEST_HEADER);
    let mut archive = Archive::new(Bounded {
        stream: decompressed(file, compression),
        room: &room,
    });
    let mut files = HashSet::new();
    for (index, entry) in archive.entries().map_err(unreadable)?.enumerate() {
        check_length(index + 1)?;
        let mut entry = entry.map_err(unreadable)?;
        // `tar -u` appends a newer copy, and the first must not be taken for the file.
        if entry.header().entry_type().is_file() && !files.insert(name_digest(&entry)) {
            let name = text::one_line(entry.path_bytes());
            let cause = format!("it holds two versions of {name}; unpack it by hand");
            return Err(unreadable(io::Error::other(cause)));
        }
        let header_bytes = LONGEST_HEADER - room.get();
        unpacker.count_decompressed(entry.size().saturating_add(header_bytes))?;
        room.set(entry.size());
        offer(&mut entry, decoder, unpacker)?;
        io::copy(&mut entry, &mut io::sink()).map_err(unreadable)?;
        room.set(LONGEST_HEADER);
    }
    // The checksum comes after the last entry and its padding.
    let mut rest = archive.into_inner().stream.take(LONGEST_HEADER);
    io::copy(&mut rest, &mut io::sink()).map_err(unreadable)?;
    Ok(())
}

/// Stands for a name, which may be too long to keep.
fn name_digest(entry: &tar::Entry<'_, impl Read>) -> blake3::Hash {
    let name = entry.path_bytes();
    blake3::hash(name.strip_prefix(b"./").unwrap_or(&name))
}

fn unreadable(cause: io::Error) -> UnpackError {
    UnpackError::unreadable("tar", cause)
}

fn decompressed<'a>(file: impl BufRead + 'a, compression: Compression) -> Box<dyn Read + 'a> {
    match compression {
        Compression::None => Box::new(file),
        Compression::Gzip => Box::new(GzDecoder::new(file)),
        Compression::Xz => Box::new(XzReader::new_mem_limit(file, true, MOST_DECOMPRESSOR_KB)),
        Compression::Bzip2 => Box::new(MultiBzDecoder::new(file)),
    }
}

fn offer(
    entry: &mut tar::Entry<'_, impl Read>,
    decoder: Decoder,
    unpacker: &mut Unpacker<'_>,
) -> Result<(), UnpackError> {
    let raw_name = entry.path_bytes().into_owned();
    let decoded = decoder.decode(&raw_name);
    unpacker.note_guess(&decoded);
    let name = &decoded.text;
    let size = entry.size();
    match entry.header().entry_type() {
        EntryType::Regular | EntryType::Continuous | EntryType::GNUSparse
            if !name.ends_with('/') =>
        {
            let mode = entry.header().mode().unwrap_or_default();
            let kind = Kind::File { mode };
            unpacker.offer(Entry { name, size, kind }, entry)
        }
        EntryType::Symlink | EntryType::Link => {
            let target = entry.link_name_bytes().unwrap_or_default();
            let kind = Kind::Link;
            unpacker.offer(Entry { name, size, kind }, &mut &*target)
        }
        EntryType::Directory => {
            unpacker.note_folder(name);
            Ok(())
        }
        // Devices, pipes and the archive's own comments.
        _ => Ok(()),
    }
}

/// A stream that fails when `room` is used up. Its owner sets that anew for each part.
struct Bounded<'a> {
    stream: Box<dyn Read + 'a>,
    room: &'a Cell<u64>,
}

impl Read for Bounded<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let room = self.room.get();
        if room == 0 {
            return Err(io::Error::other("an entry's header is too long"));
        }
        let length = self.stream.by_ref().take(room).read(buffer)?;
        self.room.set(room - length as u64);
        Ok(length)
    }
}
